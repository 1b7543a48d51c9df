// <ompx.h>, by its C and its C++ names.
#include <cassert>
#include <cstdint>
#include <initializer_list>
#include <omp.h>
#include <ompx.h>

#include "cases.h"

namespace
{

constexpr uint64_t ALL = ~uint64_t{0};
constexpr int WARP = 32;

int linear_thread()
{
    return ompx::thread_id_x() +
           ompx::block_dim_x() * (ompx::thread_id_y() + ompx::block_dim_y() * ompx::thread_id_z());
}

// Warps are filled x first, and run on across rows and planes.
void ids_and_warps()
{
    constexpr int BLOCKS = 2 * 3 * 2, MOST = 256;
    const int shapes[][3] = {{5, 3, 7}, {16, 16, 1}, {1, 1, 64}, {33, 2, 1}, {8, 2, 4}};
    static uint64_t votes[BLOCKS][MOST];
    for (const auto &shape : shapes) {
        int x = shape[0], y = shape[1], z = shape[2], size = x * y * z;
#pragma omp target teams ompx_bare num_teams(2, 3, 2) thread_limit(x, y, z) map(from : votes)
        {
            for (int dimension = ompx::dim_x; dimension <= ompx::dim_z; dimension++) {
                assert(ompx::thread_id(dimension) == ompx_thread_id(dimension));
                assert(ompx::block_id(dimension) < ompx::grid_dim(dimension));
            }
            assert(ompx::block_dim_x() == x && ompx::block_dim_y() == y && ompx::block_dim_z() == z);
            assert(ompx::grid_dim_x() == 2 && ompx::grid_dim_y() == 3 && ompx::grid_dim_z() == 2);
            int block = ompx::block_id_x() + 2 * (ompx::block_id_y() + 3 * ompx::block_id_z());
            votes[block][linear_thread()] =
                ompx::ballot_sync(ALL, (ompx::thread_id_y() + ompx::thread_id_z() + block) & 2);
        }
        for (int block = 0; block < BLOCKS; block++) {
            uint64_t want[MOST / WARP] = {};
            for (int t = 0; t < size; t++)
                want[t / WARP] |= uint64_t{((t / x % y + t / (x * y) + block) & 2) != 0} << t % WARP;
            for (int t = 0; t < size; t++)
                expect("votes", t, votes[block][t], want[t / WARP]);
        }
    }
}

template <typename T> T value_of(int thread)
{
    return sizeof(T) == 8 ? T((thread + 1L) << 33 | thread) : T(thread * 3 - 40);
}

void shuffles()
{
    constexpr int THREADS = 64;
    for (int width = 1; width <= WARP; width *= 2) {
        for (unsigned delta : {0u, 1u, 5u, 16u, 31u}) {
            double got[THREADS][5];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(from : got)
            {
                int t = ompx::thread_id_x();
                got[t][0] = ompx::shfl_down_sync(ALL, value_of<int>(t), delta, width);
                got[t][1] = ompx::shfl_down_sync(0xffffffff, value_of<float>(t), delta, width);
                got[t][2] = static_cast<double>(ompx::shfl_down_sync(ALL, value_of<long>(t), delta, width));
                got[t][3] = ompx::shfl_down_sync(ALL, value_of<double>(t), delta, width);
                got[t][4] = ompx::shfl_down_sync(ALL, t, t % 3);
            }
            for (int t = 0; t < THREADS; t++) {
                int source = t % width + static_cast<int>(delta) < width ? t + static_cast<int>(delta) : t;
                expect("int", t, got[t][0], value_of<int>(source));
                expect("float", t, got[t][1], value_of<float>(source));
                expect("long", t, got[t][2], value_of<long>(source));
                expect("double", t, got[t][3], value_of<double>(source));
                expect("own delta", t, got[t][4], t % WARP + t % 3 < WARP ? t + t % 3 : t);
            }
        }
    }
}

// The halves of a warp go different ways, each with its own mask and its own number of rounds.
void half_warps()
{
    constexpr int THREADS = 96;
    int got[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(from : got)
    {
        int t = ompx::thread_id_x(), value = t;
        if (t % WARP < 16) {
            for (int delta = 8; delta > 0; delta /= 2)
                value += ompx::shfl_down_sync(0xffff, value, delta, 16);
        } else {
            value = 0;
            for (int left = t % 5; ompx::ballot_sync(0xffff0000, left > 0); left--)
                value++;
        }
        got[t] = value;
    }
    for (int t = 0; t < THREADS; t += WARP) {
        expect("sum", t, got[t], 16 * t + 120);
        expect("rounds", t, got[t + 20], 4);
    }
}

void barriers_of_every_order()
{
    constexpr int THREADS = 100;
    int got[THREADS];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(from : got)
    {
        static int shared[THREADS];
#pragma omp allocate(shared) allocator(omp_pteam_mem_alloc)
        int *ring = shared;
        int t = ompx::thread_id_x(), value = t;
        auto pass_on = [&](auto barrier) {
            ring[t] = value;
            barrier();
            value = ring[(t + 37) % THREADS];
            barrier();
        };
        for (int order : {ompx::relaxed, ompx::aquire, ompx::release, ompx::acc_rel, ompx::seq_cst})
            pass_on([order] { ompx::sync_block(order); });
        pass_on([] { ompx::sync_block(); });
        pass_on([] { ompx::sync_block_divergent(); });
        pass_on([] { ompx_sync_block_acq_rel(); });
        got[t] = value;
    }
    for (int t = 0; t < THREADS; t++)
        expect("got", t, got[t], (t + 8 * 37) % THREADS);
}

// Half of the remaining threads return in each round: first whole warps, then lanes.
void fold_and_leave(int *cells)
{
    int t = ompx::thread_id_x();
    for (int half = ompx::block_dim_x() / 2; half > 0; half /= 2) {
        ompx::sync_block();
        if (t >= half)
            return;
        cells[t] += cells[t + half];
    }
}

void exited_threads()
{
    constexpr int THREADS = 256;
    int cells[THREADS];
    for (int t = 0; t < THREADS; t++)
        cells[t] = t;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(THREADS) map(cells)
    fold_and_leave(cells);
    expect_equal(cells[0], 255 * 128);
}

// 48 KiB is what any GPU grants a block.
void dynamic_shared_memory()
{
    constexpr int BLOCKS = 4, THREADS = 64, COUNT = 48 * 1024 / sizeof(double);
    double sums[BLOCKS] = {};
#pragma omp target teams num_teams(BLOCKS) thread_limit(THREADS) ompx_dyn_cgroup_mem(COUNT * sizeof(double)) \
    map(sums)
    {
        auto *cells = static_cast<double *>(llvm_omp_target_dynamic_shared_alloc());
        assert(reinterpret_cast<uintptr_t>(cells) % 16 == 0);
#pragma omp parallel for
        for (int i = 0; i < COUNT; i++)
            cells[i] = ompx::block_id_x() + 1;
        for (int i = 0; i < COUNT; i++)
            sums[omp_get_team_num()] += cells[i];
    }
    for (int block = 0; block < BLOCKS; block++)
        expect("sums", block, sums[block], (block + 1) * COUNT);
}

// OpenMP's regions may use the kernel language too.
void inside_a_parallel_region()
{
    constexpr int TEAMS = 3, THREADS = 128;
    int sums[TEAMS];
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(from : sums)
    {
        int partial[THREADS / WARP];
#pragma omp parallel
        {
            int t = ompx::thread_id_x(), value = t + ompx::block_id_x();
            assert(t == omp_get_thread_num() && ompx::block_dim_x() == THREADS &&
                   ompx::grid_dim_x() == TEAMS);
            for (int delta = WARP / 2; delta > 0; delta /= 2)
                value += ompx::shfl_down_sync(ALL, value, delta);
            if (t % WARP == 0)
                partial[t / WARP] = value;
            ompx::sync_block();
            if (t == 0)
                sums[ompx::block_id_x()] = partial[0] + partial[1] + partial[2] + partial[3];
        }
    }
    for (int team = 0; team < TEAMS; team++)
        expect("sums", team, sums[team], 127 * 64 + THREADS * team);
}

} // namespace

int main(int argc, char **argv)
{
    const test_case cases[] = {
        CASE(ids_and_warps),
        CASE(shuffles),
        CASE(half_warps),
        CASE(barriers_of_every_order),
        CASE(exited_threads),
        CASE(dynamic_shared_memory),
        CASE(inside_a_parallel_region),
    };
    return RUN_CASES(cases, argc, argv);
}
