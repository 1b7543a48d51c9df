// c = a * b for row-major n x n matrices; n is a multiple of 128. A work-group makes
// 64 x 128 elements, and each work-item keeps four rows of eight in registers.
#define SIDE 16
#define TILE_ROWS 64
#define TILE_DEPTH 16

__kernel __attribute__((reqd_work_group_size(SIDE, SIDE, 1))) void
gemm(__global float8 *c, __global const float4 *a, __global const float8 *b, int n)
{
    __local float a_tile[TILE_DEPTH][TILE_ROWS + 4]; // transposed and padded
    __local float8 b_tile[TILE_DEPTH][SIDE];
    index_t tx = get_local_id(0), ty = get_local_id(1);
    index_t column = get_global_id(0);
    index_t first_row = get_group_id(1) * TILE_ROWS;
    index_t load_row = (ty * SIDE + tx) / 4, load_quad = tx % 4;

    float8 sum[4] = {0.0f, 0.0f, 0.0f, 0.0f};
    for (int base = 0; base < n; base += TILE_DEPTH) {
        float4 quad = a[((first_row + load_row) * n + base) / 4 + load_quad];
        a_tile[4 * load_quad + 0][load_row] = quad.x;
        a_tile[4 * load_quad + 1][load_row] = quad.y;
        a_tile[4 * load_quad + 2][load_row] = quad.z;
        a_tile[4 * load_quad + 3][load_row] = quad.w;
        b_tile[ty][tx] = b[(base + ty) * (n / 8) + column];
        barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
        for (int k = 0; k < TILE_DEPTH; k++) {
            float4 left = vload4(ty, a_tile[k]);
            float8 right = b_tile[k][tx];
            sum[0] += left.x * right;
            sum[1] += left.y * right;
            sum[2] += left.z * right;
            sum[3] += left.w * right;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

#pragma unroll
    for (int i = 0; i < 4; i++)
        c[(first_row + 4 * ty + i) * (n / 8) + column] = sum[i];
}
