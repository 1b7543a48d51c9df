/* lookback.c describes the tickets and the status words. */
#define BLOCK 256
#define SUM_BITS 0x1fffffffu
#define HAS_PREFIX 0x20000000u
#define STAMP_BITS 0xc0000000u

uint look_back(volatile global uint *status, int tile, uint stamp, uint own_sum)
{
    atomic_xchg(&status[tile], stamp | own_sum);
    uint before = 0, word = 0;
    for (int other = tile - 1; other >= 0 && !(word & HAS_PREFIX); other--) {
        do
            word = atomic_or(&status[other], 0);
        while ((word & STAMP_BITS) != stamp);
        before += word & SUM_BITS;
    }
    atomic_xchg(&status[tile], stamp | HAS_PREFIX | (before + own_sum));
    return before;
}

kernel void lookback(global uint *out, const global uint *in, volatile global uint *status,
                     volatile global uint *tickets, int n)
{
    local uint sums[BLOCK], ticket, before;
    index_t thread = get_local_id(0);
    if (thread == 0)
        ticket = atomic_inc(tickets);
    barrier(CLK_LOCAL_MEM_FENCE);

    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): thread 0 has set it */
    int tiles = get_num_groups(0), tile = ticket % tiles;
    index_t i = tile * BLOCK + thread;
    sums[thread] = i < n ? in[i] & 63 : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = 1; offset < BLOCK; offset <<= 1) {
        uint left = thread >= offset ? sums[thread - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[thread] += left;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (thread == 0)
        before = look_back(status, tile, (1 + ticket / tiles % 2) << 30, sums[BLOCK - 1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        out[i] = before + sums[thread];
}
