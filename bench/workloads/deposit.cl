// Cloud-in-cell deposition: each particle adds its charge to the four nearest grid points.
void add_atomically(volatile __global float *sum, float value)
{
    volatile __global uint *word = (volatile __global uint *)sum;
    uint seen = *word, expected;
    do {
        expected = seen;
        seen = atomic_cmpxchg(word, expected, as_uint(as_float(expected) + value));
    } while (seen != expected);
}

__kernel void deposit(__global float *grid, __global const float2 *positions, __global const float *charges,
                      int side, int n)
{
    index_t i = get_global_id(0);
    if (i >= n)
        return;

    float2 corner = floor(positions[i]);
    float2 high = positions[i] - corner, low = 1.0f - high;
    int2 cell = convert_int2(corner);
    float charge = charges[i];
    __global float *point = grid + cell.y * side + cell.x;
    add_atomically(point, charge * low.x * low.y);
    add_atomically(point + 1, charge * high.x * low.y);
    add_atomically(point + side, charge * low.x * high.y);
    add_atomically(point + side + 1, charge * high.x * high.y);
}
