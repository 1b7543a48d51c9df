// y = W * x, where W is stored in blocks of 32 four-bit weights with one half-precision
// scale. A work-group takes a row, and two work-items share each block.
#define GROUP 64

typedef struct {
    ushort scale;
    uchar nibbles[16]; // byte i holds weights i and i + 16, offset by 8
} Block;

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
q4_matvec(__global float *y, __global const Block *weights, __global const float *x, int blocks_per_row)
{
    __local float partial[GROUP];
    index_t row = get_group_id(0), lid = get_local_id(0);
    index_t offset = lid % 2 * 8;

    float sum = 0.0f;
    for (index_t b = lid / 2; b < blocks_per_row; b += GROUP / 2) {
        __global const Block *block = weights + row * blocks_per_row + b;
        __global const float *inputs = x + 32 * b + offset;
        float products = 0.0f;
#pragma unroll
        for (int i = 0; i < 8; i++) {
            uchar pair = block->nibbles[offset + i];
            products += ((pair & 15) - 8) * inputs[i] + ((pair >> 4) - 8) * inputs[i + 16];
        }
        sum += products * vload_half(0, (__global const half *)&block->scale);
    }

    partial[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        if (lid < stride)
            partial[lid] += partial[lid + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0)
        y[row] = partial[0];
}
