/* clang makes SPIR-V of this when the tests are built. */
struct tally {
    generic int *place;
    constant int *steps;
};

constant int steps[] = {1, 10, 100, 1000};

__attribute__((noinline)) void advance(struct tally *tally, int index)
{
    *tally->place += tally->steps[index];
}

kernel void run(global atomic_int *totals, local int *tile, read_only image2d_t image, sampler_t sampler)
{
    int id = get_local_id(0), own = 0;
    tile[id] = read_imagei(image, sampler, (int2)(id, 0)).x;
    struct tally in_tile = {tile + id, steps}, in_own = {&own, steps};
    advance(&in_tile, 1);
    advance(&in_own, id % 4);
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = sub_group_reduce_add(tile[63 - id]);
    if (get_sub_group_local_id() == 0)
        atomic_fetch_add_explicit(totals, sum, memory_order_acq_rel, memory_scope_device);
    int seen = 0;
    while (!atomic_compare_exchange_strong_explicit(totals + 1, &seen, seen + own, memory_order_relaxed,
                                                    memory_order_relaxed, memory_scope_device)) {
    }
    atomic_fetch_max_explicit((global atomic_uint *)totals + 2, (uint)-id, memory_order_relaxed,
                              memory_scope_device);
}
