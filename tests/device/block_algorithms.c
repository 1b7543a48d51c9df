// Algorithms as they are ported from CUDA to the kernel language, line by line.
#include <omp.h>
#include <ompx.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "cases.h"

enum { WARP = 32, N = 2048 };
#define ALL 0xffffffffu

static int data[N];

static void matrix_product_with_ragged_edges(void)
{
    enum { TILE = 16, ROWS = 37, INNER = 21, COLUMNS = 50 };
    int rows = ROWS, inner = INNER, columns = COLUMNS;
    float product[ROWS * COLUMNS];
#pragma omp target teams ompx_bare num_teams((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE) \
    thread_limit(TILE, TILE) map(to : data) map(from : product)
    {
        static float left[TILE][TILE], right[TILE][TILE + 1];
#pragma omp allocate(left, right) allocator(omp_pteam_mem_alloc)
        int x = ompx_thread_id_x(), y = ompx_thread_id_y();
        int row = ompx_block_id_y() * TILE + y, column = ompx_block_id_x() * TILE + x;
        float sum = 0;
        for (int start = 0; start < inner; start += TILE) {
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): thread_limit bounds x and y.
            left[y][x] = row < rows && start + x < inner ? (float)data[row * inner + start + x] : 0;
            right[y][x] =
                column < columns && start + y < inner ? (float)data[(start + y) * columns + column] : 0;
            ompx_sync_block_acq_rel();
            for (int k = 0; k < TILE; k++)
                sum += left[y][k] * right[k][x];
            ompx_sync_block_acq_rel();
        }
        if (row < rows && column < columns)
            product[row * columns + column] = sum;
    }
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        int sum = 0;
        for (int k = 0; k < INNER; k++)
            sum += data[i / COLUMNS * INNER + k] * data[k * COLUMNS + i % COLUMNS];
        expect("product", i, product[i], sum);
    }
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static void bitonic_sort(void)
{
    enum { SIZE = 1024 };
    int got[N], want[N];
#pragma omp target teams ompx_bare num_teams(N / SIZE) thread_limit(SIZE) map(to : data) map(from : got)
    {
        static int keys[SIZE];
#pragma omp allocate(keys) allocator(omp_pteam_mem_alloc)
        unsigned t = ompx_thread_id_x();
        keys[t] = data[ompx_block_id_x() * SIZE + t];
        ompx_sync_block_acq_rel();
        for (unsigned run = 2; run <= SIZE; run <<= 1) {
            for (unsigned distance = run >> 1; distance > 0; distance >>= 1) {
                unsigned partner = t ^ distance;
                if (partner > t && (keys[t] > keys[partner]) == !(t & run)) {
                    int key = keys[t];
                    keys[t] = keys[partner];
                    keys[partner] = key;
                }
                ompx_sync_block_acq_rel();
            }
        }
        got[ompx_block_id_x() * SIZE + t] = keys[t];
    }
    memcpy(want, data, sizeof want);
    for (int first = 0; first < N; first += SIZE)
        qsort(want + first, SIZE, sizeof *want, compare);
    for (int i = 0; i < N; i++)
        expect("sorted", i, got[i], want[i]);
}

static double warp_sum(double value)
{
    for (int delta = WARP / 2; delta > 0; delta /= 2)
        value += ompx_shfl_down_sync_d(ALL, value, delta, WARP);
    return value;
}

static double block_sum(double value)
{
    static double partial[WARP];
#pragma omp allocate(partial) allocator(omp_pteam_mem_alloc)
    int lane = ompx_thread_id_x() % WARP, warp = ompx_thread_id_x() / WARP;
    value = warp_sum(value);
    ompx_sync_block_acq_rel();
    if (lane == 0)
        partial[warp] = value;
    ompx_sync_block_acq_rel();
    if (warp == 0)
        value = warp_sum(lane < ompx_block_dim_x() / WARP ? partial[lane] : 0);
    return value;
}

static void two_sums_over_the_grid(void)
{
    double want[2] = {0};
    int count = N - 7;
    for (int i = 0; i < count; i++)
        want[0] += data[i], want[1] += data[i] * data[i];
    for (int threads = WARP; threads <= 1024; threads *= 3) {
        double got[2] = {0};
#pragma omp target teams ompx_bare num_teams(3) thread_limit(threads) map(to : data) map(got)
        {
            double sum = 0, squares = 0;
            for (int i = ompx_block_id_x() * ompx_block_dim_x() + ompx_thread_id_x(); i < count;
                 i += ompx_block_dim_x() * ompx_grid_dim_x())
                sum += data[i], squares += data[i] * data[i];
            sum = block_sum(sum);
            squares = block_sum(squares);
            if (ompx_thread_id_x() == 0) {
#pragma omp atomic
                got[0] += sum;
#pragma omp atomic
                got[1] += squares;
            }
        }
        expect("sum", threads, got[0], want[0]);
        expect("squares", threads, got[1], want[1]);
    }
}

// A warp for each row of a sparse matrix. Warps past the last row leave early.
static void multiply_row(const int *starts, int rows, const int *values, double *result)
{
    int thread = ompx_block_id_x() * ompx_block_dim_x() + ompx_thread_id_x(), row = thread / WARP;
    if (row >= rows)
        return;
    double sum = 0;
    for (int k = starts[row] + thread % WARP; k < starts[row + 1]; k += WARP)
        sum += values[k] * values[values[k]];
    sum = warp_sum(sum);
    if (thread % WARP == 0)
        result[row] = sum;
}

static void sparse_product(void)
{
    enum { ROWS = 19 };
    int starts[ROWS + 1] = {0};
    double got[ROWS];
    for (int row = 0; row < ROWS; row++)
        starts[row + 1] = starts[row] + row * 29 % 100;
#pragma omp target teams ompx_bare num_teams(5) thread_limit(128) map(to : data, starts) map(from : got)
    multiply_row(starts, ROWS, data, got);
    for (int row = 0; row < ROWS; row++) {
        int sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += data[k] * data[data[k]];
        expect("row", row, got[row], sum);
    }
}

// One atomic for each warp reserves room for all its lanes that keep their element.
static void compaction(void)
{
    int kept[N], count = 0, seen[N] = {0};
#pragma omp target teams ompx_bare num_teams(N / 256) thread_limit(256) map(to : data) map(kept, count)
    {
        static int bases[256 / WARP];
#pragma omp allocate(bases) allocator(omp_pteam_mem_alloc)
        int t = ompx_thread_id_x(), i = ompx_block_id_x() * 256 + t, lane = t % WARP;
        bool keep = data[i] % 3 == 0;
        unsigned keepers = (unsigned)ompx_ballot_sync(ALL, keep);
        if (keep && lane == __builtin_ctz(keepers))
            bases[t / WARP] = __atomic_fetch_add(&count, __builtin_popcount(keepers), __ATOMIC_RELAXED);
        ompx_sync_block_acq_rel();
        if (keep)
            kept[bases[t / WARP] + __builtin_popcount(keepers & ((1u << lane) - 1))] = i;
    }
    for (int k = 0; k < count; k++)
        seen[kept[k]]++;
    for (int i = 0; i < N; i++)
        expect("seen", i, seen[i], data[i] % 3 == 0);
}

// Planes pass through registers and a tile with a halo, as in a finite-difference code.
static void marching_stencil(void)
{
    enum { WIDTH = 24, HEIGHT = 8, DEPTH = 10, PLANE = WIDTH * HEIGHT, TILE_X = 8, TILE_Y = 4 };
    int got[DEPTH * PLANE] = {0};
#pragma omp target teams ompx_bare num_teams(WIDTH / TILE_X, HEIGHT / TILE_Y) thread_limit(TILE_X, TILE_Y) \
    map(to : data) map(got)
    {
        static int tile[TILE_Y][TILE_X + 2];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
        int tx = ompx_thread_id_x(), ty = ompx_thread_id_y(), x = ompx_block_id_x() * TILE_X + tx;
        size_t at = (size_t)(ompx_block_id_y() * TILE_Y + ty) * WIDTH + x;
        int column[3] = {0, data[at], data[at + PLANE]};
        for (int z = 1; z < DEPTH - 1; z++) {
            at += PLANE;
            for (int k = 0; k < 2; k++)
                column[k] = column[k + 1];
            column[2] = data[at + PLANE];
            ompx_sync_block_acq_rel();
            tile[ty][tx + 1] = column[1];
            if (tx == 0) {
                tile[ty][0] = x > 0 ? data[at - 1] : 0;
                tile[ty][TILE_X + 1] = x + TILE_X < WIDTH ? data[at + TILE_X] : 0;
            }
            ompx_sync_block_acq_rel();
            got[at] = column[0] + column[2] + tile[ty][tx] + tile[ty][tx + 2] - 4 * column[1];
        }
    }
    for (int i = PLANE; i < (DEPTH - 1) * PLANE; i++)
        expect("stencil", i, got[i],
               data[i - PLANE] + data[i + PLANE] + (i % WIDTH ? data[i - 1] : 0) +
                   ((i + 1) % WIDTH ? data[i + 1] : 0) - 4 * data[i]);
}

// Older code leaves the barriers out of the last warp's steps, and counts on volatile and lockstep instead.
// Here the steps are separated by votes, which is how such code was mended.
static void last_warp_without_barriers(void)
{
    enum { THREADS = 256 };
    int got[N / THREADS];
#pragma omp target teams ompx_bare num_teams(N / THREADS) thread_limit(THREADS) map(to : data) \
    map(from : got) ompx_dyn_cgroup_mem(THREADS * sizeof(int))
    {
        volatile int *cells = llvm_omp_target_dynamic_shared_alloc();
        int t = ompx_thread_id_x();
        cells[t] = data[ompx_block_id_x() * THREADS + t];
        ompx_sync_block_acq_rel();
        for (int half = ompx_block_dim_x() / 2; half > WARP; half >>= 1) {
            if (t < half)
                cells[t] += cells[t + half];
            ompx_sync_block_acq_rel();
        }
        if (t < WARP) {
            for (int half = WARP; half > 0; half >>= 1) {
                int sum = cells[t] + cells[t + half];
                ompx_ballot_sync(ALL, 1);
                cells[t] = sum;
                ompx_ballot_sync(ALL, 1);
            }
        }
        if (t == 0)
            got[ompx_block_id_x()] = cells[0];
    }
    for (int block = 0; block < N / THREADS; block++) {
        int sum = 0;
        for (int t = 0; t < THREADS; t++)
            sum += data[block * THREADS + t];
        expect("sum", block, got[block], sum);
    }
}

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++)
        data[i] = (i * i + 31 * i) % 251;
    const struct test_case cases[] = {
        CASE(matrix_product_with_ragged_edges),
        CASE(bitonic_sort),
        CASE(two_sums_over_the_grid),
        CASE(sparse_product),
        CASE(compaction),
        CASE(marching_stencil),
        CASE(last_warp_without_barriers),
    };
    return RUN_CASES(cases, argc, argv);
}
