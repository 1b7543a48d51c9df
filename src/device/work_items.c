/* The work-item functions, under ROCm's names. OpenCL's own call these. */
#include "abi/kernel.h"
#include "device/platform.h"

int ompx_thread_id(int dimension);
int ompx_block_dim(int dimension);
int ompx_block_id(int dimension);
int ompx_grid_dim(int dimension);

/* The index stays in bounds because the optimizer may ask before it has tested the dimension. */
#define RANGE(field, dimension) \
    __heddle_range_field(offsetof(struct heddle_range, field) + sizeof(uint64_t) * ((dimension) % 3))

static bool has_range(void)
{
    return __heddle_range_kind() != HEDDLE_RANGE_NONE;
}

static bool is_any_range(void)
{
    return __heddle_range_kind() == HEDDLE_RANGE_ANY;
}

EXPANDED size_t __ockl_get_local_id(uint32_t dimension)
{
    return dimension < 3 ? (uint32_t)ompx_thread_id((int)dimension) : 0;
}

EXPANDED size_t __ockl_get_local_size(uint32_t dimension)
{
    return dimension < 3 ? (uint32_t)ompx_block_dim((int)dimension) : 1;
}

EXPANDED size_t __ockl_get_enqueued_local_size(uint32_t dimension)
{
    return dimension < 3 && is_any_range() ? RANGE(enqueued_size, dimension)
                                           : __ockl_get_local_size(dimension);
}

EXPANDED size_t __ockl_get_group_id(uint32_t dimension)
{
    if (dimension >= 3)
        return 0;
    return (uint32_t)ompx_block_id((int)dimension) + (is_any_range() ? RANGE(first_group, dimension) : 0);
}

EXPANDED size_t __ockl_get_num_groups(uint32_t dimension)
{
    if (dimension >= 3)
        return 1;
    return has_range() ? RANGE(group_count, dimension) : (uint32_t)ompx_grid_dim((int)dimension);
}

EXPANDED size_t __ockl_get_global_offset(uint32_t dimension)
{
    return dimension < 3 && is_any_range() ? RANGE(offset, dimension) : 0;
}

EXPANDED size_t __ockl_get_global_size(uint32_t dimension)
{
    if (dimension >= 3)
        return 1;
    if (!has_range())
        return __ockl_get_num_groups(dimension) * __ockl_get_local_size(dimension);
    return RANGE(global_size, dimension) & (is_any_range() ? UINT64_MAX : INT32_MAX);
}

EXPANDED size_t __ockl_get_global_id(uint32_t dimension)
{
    if (dimension >= 3)
        return 0;
    /* Signed arithmetic cannot wrap, so an index stays contiguous whether it is kept as int or as size_t. */
    if (__heddle_range_kind() == HEDDLE_RANGE_SMALL) {
        int id =
            ompx_block_id((int)dimension) * ompx_block_dim((int)dimension) + ompx_thread_id((int)dimension);
        return (size_t)id;
    }
    return __ockl_get_group_id(dimension) * __ockl_get_enqueued_local_size(dimension) +
           __ockl_get_global_offset(dimension) + __ockl_get_local_id(dimension);
}

/* A grid has as many dimensions as it makes use of. */
EXPANDED uint32_t __ockl_get_work_dim(void)
{
    if (has_range())
        return (uint32_t)RANGE(dimensions, 0);
    return __ockl_get_global_size(2) > 1 ? 3 : 1 + (__ockl_get_global_size(1) > 1);
}

EXPANDED size_t __ockl_get_global_linear_id(void)
{
    size_t id = 0;
    for (uint32_t dimension = 3; dimension-- > 0;)
        id = id * __ockl_get_global_size(dimension) +
             (__ockl_get_global_id(dimension) - __ockl_get_global_offset(dimension));
    return id;
}

EXPANDED size_t __ockl_get_local_linear_id(void)
{
    int id =
        (ompx_thread_id(2) * ompx_block_dim(1) + ompx_thread_id(1)) * ompx_block_dim(0) + ompx_thread_id(0);
    return (size_t)id;
}

/* One word for each warp of the block, for OpenCL's collective functions. */
EXPANDED __attribute__((address_space(3))) uint64_t *__heddle_warp_words(void)
{
    static BLOCK_SHARED uint64_t words[HEDDLE_MAX_BLOCK_THREADS / HEDDLE_WARP_SIZE];
    return words;
}
