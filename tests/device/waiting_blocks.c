// Blocks that wait for blocks which have not begun, and keep their memory meanwhile.
#include <omp.h>
#include <ompx.h>

#include "cases.h"

enum { BLOCKS = 150, THREADS = 40 };

static void each_waits_for_the_next(void)
{
    int sums[BLOCKS + 1] = {[BLOCKS] = 1}, got[BLOCKS][THREADS];
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(sums) map(from : got)
    {
        static int cells[THREADS];
#pragma omp allocate(cells) allocator(omp_pteam_mem_alloc)
        int block = ompx_block_id_x(), thread = ompx_thread_id_x(), sum;
        cells[thread] = block * thread;
        while (!(sum = __atomic_load_n(&sums[block + 1], __ATOMIC_ACQUIRE))) {
        }
        ompx_sync_block_acq_rel();
        if (thread == 0)
            __atomic_store_n(&sums[block], sum + 1, __ATOMIC_RELEASE);
        got[block][thread] = sum + cells[THREADS - 1 - thread];
    }
    for (int block = 0; block < BLOCKS; block++)
        for (int thread = 0; thread < THREADS; thread++)
            expect("got", block, got[block][thread], BLOCKS - block + block * (THREADS - 1 - thread));
}

// No thread loops between two barriers.
static void wait_with_a_barrier_in_each_turn(void)
{
    int arrived = 0, got[BLOCKS];
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(arrived) map(from : got)
    {
        static int seen;
#pragma omp allocate(seen) allocator(omp_pteam_mem_alloc)
        if (ompx_thread_id_x() == 0)
            __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
        do {
            ompx_sync_block_acq_rel();
            if (ompx_thread_id_x() == 0)
                seen = __atomic_load_n(&arrived, __ATOMIC_RELAXED);
            ompx_sync_block_acq_rel();
        } while (seen < BLOCKS);
        if (ompx_thread_id_x() == THREADS - 1)
            got[ompx_block_id_x()] = seen;
    }
    for (int block = 0; block < BLOCKS; block++)
        expect("got", block, got[block], BLOCKS);
}

// It looks like work, as each turn reads another address.
static void look_at_every_flag_in_turn(void)
{
    int flags[BLOCKS] = {0}, sums[BLOCKS];
#pragma omp target teams ompx_bare num_teams(BLOCKS) thread_limit(THREADS) map(flags) map(from : sums)
    if (ompx_thread_id_x() == 1) {
        __atomic_store_n(&flags[ompx_block_id_x()], ompx_block_id_x() + 1, __ATOMIC_RELAXED);
        int sum = 0;
        for (int block = 0; block < BLOCKS;) {
            int flag = __atomic_load_n(&flags[block], __ATOMIC_RELAXED);
            sum += flag;
            block += flag != 0;
        }
        sums[ompx_block_id_x()] = sum;
    }
    for (int block = 0; block < BLOCKS; block++)
        expect("sums", block, sums[block], BLOCKS * (BLOCKS + 1) / 2);
}

static void serial_code_of_teams_meets(void)
{
    int arrived = 0, passed = 0, teams = 0;
#pragma omp target teams num_teams(BLOCKS) map(arrived, passed, teams)
    {
        __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
        while (__atomic_load_n(&arrived, __ATOMIC_RELAXED) < omp_get_num_teams()) {
        }
        __atomic_store_n(&teams, omp_get_num_teams(), __ATOMIC_RELAXED);
        __atomic_fetch_add(&passed, 1, __ATOMIC_RELAXED);
    }
    expect_equal(teams, BLOCKS);
    expect_equal(passed, BLOCKS);
}

// The loop that waits is in the serial code, and what it observes is in a region.
static void serial_code_asks_a_region(void)
{
    enum { TEAMS = 6 };
    int arrived = 0, passed = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(arrived, passed)
    {
        __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
        for (int seen = 0; seen < omp_get_num_teams();) {
#pragma omp parallel
#pragma omp masked
            seen = __atomic_load_n(&arrived, __ATOMIC_RELAXED);
        }
        __atomic_fetch_add(&passed, 1, __ATOMIC_RELAXED);
    }
    expect_equal(passed, TEAMS);
}

// The idle blocks make one worker claim many at once. The other may then fill the device with later blocks,
// which all wait for those.
static void later_blocks_keep_out_no_earlier_one(void)
{
    enum { COUNT = 700, IDLE = 100, DELAY = 300000 };
    int arrived[COUNT / 2] = {0}, done[COUNT] = {[IDLE - 1] = 1};
#pragma omp target teams ompx_bare num_teams(COUNT) thread_limit(1024) map(arrived, done)
    if (ompx_thread_id_x() == 0 && ompx_block_id_x() >= IDLE) {
        int block = ompx_block_id_x(), before;
        for (volatile int i = 0; block < IDLE + 4 && i < DELAY; i++) {
        }
        __atomic_fetch_add(&arrived[block / 2], 1, __ATOMIC_RELAXED);
        while (__atomic_load_n(&arrived[block / 2], __ATOMIC_RELAXED) < 2) {
        }
        while (!(before = __atomic_load_n(&done[block - 1], __ATOMIC_RELAXED))) {
        }
        __atomic_store_n(&done[block], before + 1, __ATOMIC_RELAXED);
    }
    expect_equal(done[COUNT - 1], COUNT - IDLE + 1);
}

int main(int argc, char **argv)
{
    const struct test_case cases[] = {
        CASE(each_waits_for_the_next),    CASE(wait_with_a_barrier_in_each_turn),
        CASE(look_at_every_flag_in_turn), CASE(serial_code_of_teams_meets),
        CASE(serial_code_asks_a_region),  CASE(later_blocks_keep_out_no_earlier_one),
    };
    return RUN_CASES(cases, argc, argv);
}
