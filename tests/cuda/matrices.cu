// WMMA in every shape, and the matrix instructions of PTX that it does not use.
#include <mma.h>

#include "support.h"

using namespace nvcuda::wmma;

enum { PITCH = 48, ELEMENTS = PITCH * PITCH };

template <int M, int N, int K, class Kind, class Factor, class Sum>
__global__ void multiply(const Factor *a, const Factor *b, Sum *c)
{
    fragment<matrix_a, M, N, K, Kind, col_major> left;
    fragment<matrix_b, M, N, K, Kind, row_major> right;
    fragment<accumulator, M, N, K, Sum> sum;
    load_matrix_sync(left, a, PITCH);
    load_matrix_sync(right, b, PITCH);
    load_matrix_sync(sum, c, PITCH, mem_row_major);
    mma_sync(sum, left, right, sum);
    store_matrix_sync(c + ELEMENTS, sum, PITCH, mem_col_major);
}

__host__ __device__ int element(int i)
{
    return i * i / 7 % 9 - 4;
}

template <int M, int N, int K, class Kind, class Factor, class Sum> static void test_product(const char *name)
{
    auto *a = managed<Factor>(ELEMENTS), *b = managed<Factor>(ELEMENTS);
    auto *c = managed<Sum>(2UL * ELEMENTS);
    for (int i = 0; i < ELEMENTS; i++)
        a[i] = (Factor)element(i), b[i] = (Factor)element(i + 3), c[i] = (Sum)element(i + 5);
    multiply<M, N, K, Kind><<<1, warpSize>>>(a, b, c);
    finish();
    for (int i = 0; i < M * N; i++) {
        const int row = i / N, column = i % N;
        int want = element(row * PITCH + column + 5);
        for (int k = 0; k < K; k++)
            want += element(k * PITCH + row) * element(k * PITCH + column + 3);
        expect(name, i, (float)c[ELEMENTS + column * PITCH + row], want);
    }
}

// Each element of the two tiles is its own index.
__global__ void load_tiles(unsigned (*out)[2])
{
    __shared__ alignas(16) unsigned short tiles[16][8];
    for (unsigned i = threadIdx.x; i < 128; i += warpSize)
        tiles[i / 8][i % 8] = i;
    __syncwarp();
    const unsigned row = __cvta_generic_to_shared(tiles[threadIdx.x % 16]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(out[threadIdx.x][0]), "=r"(out[threadIdx.x][1])
                 : "r"(row)
                 : "memory");
}

// Lanes 0 to 3 and 16 to 19 each hold a row of A and a column of B, and so on for three more products.
__global__ void in_quads(unsigned (*out)[4])
{
    __half line[2][4];
    for (int k = 0; k < 8; k++)
        line[k / 4][k % 4] = element(8 * (int)threadIdx.x + k);
    unsigned in[4], *d = out[threadIdx.x];
    memcpy(in, line, sizeof in);
    asm volatile(
        "mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {%0, %1, %2, %3}, {%4, %5}, {%6, %7}, {0, 0, 0, 0};"
        : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])
        : "r"(in[0]), "r"(in[1]), "r"(in[2]), "r"(in[3]));
}

static void test_instructions()
{
    auto *tiles = managed<unsigned[2]>(warpSize);
    auto *sums = managed<__half[8]>(warpSize);
    load_tiles<<<1, warpSize>>>(tiles);
    in_quads<<<1, warpSize>>>((unsigned (*)[4])sums);
    finish();
    for (int lane = 0; lane < warpSize; lane++) {
        for (int tile = 0; tile < 2; tile++) {
            const int first = 64 * tile + 16 * (lane % 4) + lane / 4;
            expect("transposed", lane, tiles[lane][tile], first | (first + 8) << 16);
        }
        for (int column = 0; column < 8; column++) {
            int want = 0;
            for (int k = 0; k < 4; k++)
                want +=
                    element(8 * lane + k) * element(8 * ((lane & 12) + column % 4 + column / 4 * 16) + 4 + k);
            expect("m8n8k4", lane, (float)sums[lane][column], want);
        }
    }
}

int main()
{
    test_product<16, 16, 16, __half, __half, __half>("halves");
    test_product<32, 8, 16, __nv_bfloat16, __nv_bfloat16, float>("bfloat16");
    test_product<8, 32, 16, signed char, signed char, int>("bytes");
    test_product<16, 16, 8, precision::tf32, float, float>("tf32");
    test_product<8, 8, 4, double, double, double>("doubles");
    test_instructions();
    return expect_status();
}
