#include "checks.clh"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

TEST(half_rounds_once)
{
    half one = OPAQUE(1.0h), tiny = as_half((ushort)OPAQUE(1));
    CHECK((half)2048 * one + one == 2048 && fma(one + HALF_EPSILON, one - HALF_EPSILON, -one) == -0x1p-20h);
    CHECK(convert_half(OPAQUE(1 + 0x1p-11 + 0x1p-40)) == 1 + HALF_EPSILON &&
          convert_half_rtz(OPAQUE(70000)) == HALF_MAX);
    CHECK(convert_half_rtp(OPAQUE(1e-30f)) == tiny && nextafter(0 * one, -one) == -tiny && !isnormal(tiny));
    CHECK(convert_uchar_sat_rte(300 * one) == 255 && convert_int_sat(one * NAN) == 0 &&
          convert_int_rtn(-one / 2) == -1);
    int2 exponents;
    CHECK(all(frexp((half2)(tiny, 3), &exponents) == (half2)(0.5h, 0.75h)) &&
          all(exponents == (int2)(-23, 2)));
    CHECK(all(isless((half2)(one, 2), (half2)2) == (short2)(-1, 0)) &&
          length((half2)(300, 400) * one) == 500);
    CHECK(exp2(3 * one) == 8 && all(shuffle((half2)(one, 2), (ushort2)(3, 0)) == (half2)(2, 1)));
    CHECK(work_group_reduce_add(one) == get_local_size(0));
}

TEST(dot_products)
{
    CHECK(dot((uchar4)(OPAQUE(255)), (char4)(-128, 1, 2, 3)) == 255 * -122);
    CHECK(dot_acc_sat_4x8packed_ss_int(OPAQUE(0x80808080), 0x80808080, INT_MAX - 5) == INT_MAX);
}

TEST(atomics_on_reals)
{
    local atomic_float sum;
    local atomic_double least;
    if (get_local_id(0) == 0) {
        atomic_init(&sum, 0);
        atomic_init(&least, 9);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_fetch_add(&sum, 0.5f);
    atomic_fetch_min_explicit(&least, 1.0 - get_local_id(0), memory_order_relaxed);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(atomic_load(&sum) == get_local_size(0) / 2.0f && atomic_load(&least) == 2.0 - get_local_size(0));
}

TEST(among_the_active)
{
    uint lane = get_sub_group_local_id(), count = (get_sub_group_size() + 1) / 3, rank = lane / 3;
    CHECK(sub_group_reduce_max((char)lane) == get_sub_group_size() - 1);
    if (lane % 3 != 1)
        return;
    CHECK(sub_group_elect() == (lane == 1) && sub_group_non_uniform_all_equal(lane % 3));
    CHECK(sub_group_non_uniform_reduce_add(2.0f) == 2 * count &&
          sub_group_non_uniform_scan_exclusive_mul(2L) == 1L << rank);
    CHECK(sub_group_non_uniform_scan_inclusive_logical_xor(5) == !(rank % 2));
    CHECK(sub_group_clustered_reduce_min(lane, 4) == (lane % 4 == 3 ? lane - 3 : lane));
}

#ifdef cl_intel_subgroups
__attribute__((intel_reqd_sub_group_size(8))) TEST(narrow_sub_groups)
{
    uint id = get_local_id(0), first = id & ~7, size = min(8U, (uint)get_local_size(0) - first);
    CHECK(get_sub_group_size() == size && get_sub_group_id() == id / 8 && get_sub_group_local_id() == id % 8);
    CHECK(work_group_scan_exclusive_add(1U) == id && sub_group_ballot(true).x == (1 << size) - 1);
    if (get_sub_group_id() % 2 && size == 8) {
        CHECK(sub_group_reduce_add(id) == 8 * first + 28 && sub_group_rotate(id, 3) == first + (id + 3) % 8);
        CHECK(intel_sub_group_shuffle_down(id, id + 8, 3) == id + 3 &&
              intel_sub_group_shuffle_up(id - 8, id, 2) == id - 2);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (get_global_id(0) < 8) {
        intel_sub_group_block_write2((global uint *)scratch, (uint2)(id, 100 + id));
        sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
        CHECK(((global uint *)scratch)[15 - id] == 107 - id);
    }
}
#endif
