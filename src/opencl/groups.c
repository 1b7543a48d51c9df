#include "opencl/groups.h"

#include <sys/param.h>

#include "opencl/platform.h"

enum {
    USUAL_GROUP = 256,
    /* A row this long makes up for the cost of starting a group. */
    LONG_ROW = 64,
    /* Past this, a ragged end is too small a part of a row to matter. */
    LONGEST_EXACT_ROW = 4096,
    GROUPS_PER_WORKER = 4,
};

static uint64_t product_of(const uint64_t sizes[3])
{
    uint64_t product;
    if (__builtin_mul_overflow(sizes[0], sizes[1], &product) ||
        __builtin_mul_overflow(product, sizes[2], &product))
        return UINT64_MAX;
    return product;
}

static cl_int check_groups(const struct heddle_kernel_info *kernel, const struct heddle_range *range)
{
    const struct heddle_device_info *limits = device_limits();
    const uint64_t *local = range->enqueued_size;
    const uint32_t *required = kernel->required_block;
    for (int i = 0; i < 3; i++) {
        REQUIRE(local[i] > 0, CL_INVALID_WORK_GROUP_SIZE, "the local size is 0 in dimension %d.", i);
        REQUIRE(!required[0] || local[i] == required[i], CL_INVALID_WORK_GROUP_SIZE,
                "%s requires a local size of %u x %u x %u.", kernel->name, required[0], required[1],
                required[2]);
    }
    REQUIRE(product_of(local) <= limits->max_block_threads, CL_INVALID_WORK_GROUP_SIZE,
            "a work-group of %lu x %lu x %lu has more than %u work-items.", local[0], local[1], local[2],
            limits->max_block_threads);
    for (int i = 0; i < 3; i++) {
        REQUIRE(local[i] <= limits->max_block[i], CL_INVALID_WORK_ITEM_SIZE,
                "the local size is %lu in dimension %d; the limit is %u.", local[i], i, limits->max_block[i]);
        REQUIRE(!(kernel->flags & HEDDLE_KERNEL_NEEDS_WHOLE_GROUPS) || range->global_size[i] % local[i] == 0,
                CL_INVALID_WORK_GROUP_SIZE,
                "the local size %lu does not divide the global size %lu. Only -cl-std=CL3.0 allows that.",
                local[i], range->global_size[i]);
    }
    return CL_SUCCESS;
}

static uint64_t power_of_two_up_to(uint64_t value)
{
    return UINT64_C(1) << (63 - __builtin_clzl(value));
}

/* Powers of two come first, because each size has its own compiled code. */
static uint64_t fit(uint64_t global, uint64_t room, bool may_be_ragged)
{
    if (global <= room)
        return global;
    uint64_t most = power_of_two_up_to(room), even = MIN(global & -global, most);
    if (even >= MIN(most, LONG_ROW))
        return even;
    uint64_t least = !may_be_ragged ? 1 : global > LONGEST_EXACT_ROW ? room + 1 : room / 4 + 1;
    for (uint64_t size = room; size >= least; size--)
        if (global % size == 0)
            return size;
    return most;
}

/* A kernel that cannot tell how it is grouped gets long rows, in which memory is contiguous, and enough
 * groups for all cores. The others get groups that do not depend on the machine. */
static void choose_groups(struct heddle_range *range, bool is_blind)
{
    const struct heddle_device_info *limits = device_limits();
    uint64_t room = USUAL_GROUP;
    if (is_blind) {
        uint64_t share = product_of(range->global_size) / limits->workers / GROUPS_PER_WORKER;
        room = power_of_two_up_to(MIN(MAX(share, limits->warp_size), USUAL_GROUP));
    }
    for (int i = 0; i < 3; i++) {
        uint64_t size = range->enqueued_size[i] =
            fit(range->global_size[i], MIN(room, limits->max_block[i]), is_blind);
        room = is_blind && size >= LONG_ROW && limits->kind == HEDDLE_DEVICE_CPU ? 1 : room / size;
    }
}

/* A few work-items in groups of their own are meant to have a core each. On a GPU the program's choice of
 * rows stands. */
static bool deserves_other_groups(const struct heddle_range *range)
{
    const struct heddle_device_info *limits = device_limits();
    return limits->kind == HEDDLE_DEVICE_CPU && range->enqueued_size[0] < LONG_ROW &&
           product_of(range->global_size) >=
               (uint64_t)GROUPS_PER_WORKER * limits->workers * limits->warp_size;
}

cl_int plan_range(const struct heddle_kernel_info *kernel, cl_uint dimensions, const size_t *offset,
                  const size_t *global, const size_t *local, struct heddle_range *range)
{
    REQUIRE(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION,
            "a range has 1 to 3 dimensions, not %u.", dimensions);
    *range =
        (struct heddle_range){.dimensions = dimensions, .global_size = {1, 1, 1}, .enqueued_size = {1, 1, 1}};
    for (cl_uint i = 0; i < dimensions; i++) {
        range->offset[i] = offset ? offset[i] : 0;
        range->global_size[i] = global ? global[i] : 0;
        range->enqueued_size[i] = local ? local[i] : kernel->required_block[i];
        REQUIRE(range->global_size[i] <= SIZE_MAX - range->offset[i], CL_INVALID_GLOBAL_OFFSET,
                "the global offset and size overflow in dimension %u.", i);
    }
    bool is_named = local || kernel->required_block[0],
         is_blind = !(kernel->flags & HEDDLE_KERNEL_SEES_GROUPS);
    if (!range->global_size[0] || !range->global_size[1] || !range->global_size[2])
        return CL_SUCCESS;
    if (is_named)
        TRY(check_groups(kernel, range));
    if (!is_named || (is_blind && deserves_other_groups(range)))
        choose_groups(range, is_blind);
    for (int i = 0; i < 3; i++)
        range->group_count[i] = (range->global_size[i] - 1) / range->enqueued_size[i] + 1;
    return CL_SUCCESS;
}
