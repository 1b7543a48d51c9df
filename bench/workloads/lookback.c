/* A prefix sum of a whole array in one launch, by Merrill and Garland's decoupled look-back.
 *
 * Blocks take their tiles by ticket, so each waits only for one that has begun. The tickets go on from launch
 * to launch. A tile's status is one word: a stamp that tells this launch from the last, whether the sum takes
 * in all earlier tiles, and the sum. */
#include "workload.h"

enum { COUNT = 4000037, TILES = (COUNT + BLOCK - 1) / BLOCK };
enum { OUT, IN, STATUS, TICKETS, N };

#define SUM_BITS 0x1fffffffU
#define HAS_PREFIX 0x20000000U
#define STAMP_BITS 0xc0000000U

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint32_t[COUNT]));
    add_random_words(job, COUNT);
    add_input(job, sizeof(uint32_t[TILES]));
    add_input(job, sizeof(uint32_t));
    add_integer(job, COUNT);
    cover_line(job, COUNT);
}

static uint32_t look_back(uint32_t *status, int tile, uint32_t stamp, uint32_t own_sum)
{
    __atomic_store_n(&status[tile], stamp | own_sum, __ATOMIC_RELAXED);
    uint32_t before = 0, word = 0;
    for (int other = tile - 1; other >= 0 && !(word & HAS_PREFIX); other--) {
        do
            word = __atomic_load_n(&status[other], __ATOMIC_RELAXED);
        while ((word & STAMP_BITS) != stamp);
        before += word & SUM_BITS;
    }
    __atomic_store_n(&status[tile], stamp | HAS_PREFIX | (before + own_sum), __ATOMIC_RELAXED);
    return before;
}

static void launch(const struct job *job)
{
    uint32_t *out = job->values[OUT].pointer, *status = job->values[STATUS].pointer,
             *tickets = job->values[TICKETS].pointer;
    const uint32_t *in = job->values[IN].pointer;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(out, in, status, tickets)
    {
        static uint32_t sums[BLOCK], ticket, before;
#pragma omp allocate(sums, ticket, before) allocator(omp_pteam_mem_alloc)
        int thread = ompx_thread_id_x();
        if (thread == 0)
            ticket = __atomic_fetch_add(tickets, 1, __ATOMIC_RELAXED);
        ompx_sync_block_acq_rel();

        int tiles = ompx_grid_dim_x(), tile = (int)(ticket % tiles), i = tile * BLOCK + thread;
        sums[thread] = i < n ? in[i] & 63 : 0;
        ompx_sync_block_acq_rel();
        for (int offset = 1; offset < BLOCK; offset <<= 1) {
            uint32_t left = thread >= offset ? sums[thread - offset] : 0;
            ompx_sync_block_acq_rel();
            sums[thread] += left;
            ompx_sync_block_acq_rel();
        }

        if (thread == 0)
            before = look_back(status, tile, (1 + ticket / tiles % 2) << 30, sums[BLOCK - 1]);
        ompx_sync_block_acq_rel();
        if (i < n)
            out[i] = before + sums[thread];
    }
}

static bool check(const struct job *job)
{
    const uint32_t *out = job->values[OUT].pointer, *in = job->values[IN].pointer;
    for (int i = 0; i < COUNT; i++)
        if (!is_close(i, out[i], (in[i] & 63) + (i ? out[i - 1] : 0), 0))
            return false;
    return true;
}

const struct workload lookback_workload = {"lookback", prepare, launch, check, .opencl_twin = "lookback"};
