/* cl_intel_subgroups: shuffles of vectors and across two values, and reads and writes of a block of words. */
#include "../groups.clh"

#define INTEL_SHUFFLES(type)                                                                         \
    BUILT_IN type intel_sub_group_shuffle(type value, uint member)                                   \
    {                                                                                                \
        return FROM_MEMBER(value, member);                                                           \
    }                                                                                                \
    BUILT_IN type intel_sub_group_shuffle_xor(type value, uint bits)                                 \
    {                                                                                                \
        return FROM_MEMBER(value, own_member() ^ bits);                                              \
    }                                                                                                \
    BUILT_IN type intel_sub_group_shuffle_down(type current, type next, uint distance)               \
    {                                                                                                \
        uint size = get_max_sub_group_size(), source = own_member() + distance;                      \
        type near = FROM_MEMBER(current, source), far = FROM_MEMBER(next, source - size);            \
        return source < size ? near : far;                                                           \
    }                                                                                                \
    BUILT_IN type intel_sub_group_shuffle_up(type previous, type current, uint distance)             \
    {                                                                                                \
        return intel_sub_group_shuffle_down(previous, current, get_max_sub_group_size() - distance); \
    }
#define OF_ONE_VECTOR(width, type, name) \
    BUILT_IN type##width name(type##width x, uint operand) ELEMENTWISE(type, width, name(x[i], operand))
#define OF_TWO_VECTORS(width, type, name)                                 \
    BUILT_IN type##width name(type##width x, type##width y, uint operand) \
        ELEMENTWISE(type, width, name(x[i], y[i], operand))
#define WITH_VECTORS(type)                                         \
    INTEL_SHUFFLES(type)                                           \
    FOR_WIDTHS(OF_ONE_VECTOR, type, intel_sub_group_shuffle)       \
    FOR_WIDTHS(OF_ONE_VECTOR, type, intel_sub_group_shuffle_xor)   \
    FOR_WIDTHS(OF_TWO_VECTORS, type, intel_sub_group_shuffle_down) \
    FOR_WIDTHS(OF_TWO_VECTORS, type, intel_sub_group_shuffle_up)

WITH_VECTORS(int)
WITH_VECTORS(uint)
WITH_VECTORS(float)
INTEL_SHUFFLES(long)
INTEL_SHUFFLES(ulong)
INTEL_SHUFFLES(half)
INTEL_SHUFFLES(double)

uint *__heddle_image_word(ulong slot, int byte, int y, int clamps);

HELPER uint *word_in(ulong image, int2 at, int row, bool clamps)
{
    return __heddle_image_word(image, at.x + (int)(own_member() * sizeof(uint)), at.y + row, clamps);
}

#define IMAGE_BLOCK_READ(width, count, access)                                              \
    BUILT_IN uint##width intel_sub_group_block_read##width(access image2d_t image, int2 at) \
    {                                                                                       \
        uint##width words;                                                                  \
        _Pragma("unroll") for (int i = 0; i < count; i++)                                   \
        {                                                                                   \
            const uint *word = word_in(SLOT_OF(image), at, i, true);                        \
            ((uint *)&words)[i] = word ? *word : 0;                                         \
        }                                                                                   \
        return words;                                                                       \
    }
#define IMAGE_BLOCK_WRITE(width, count, access)                                                          \
    BUILT_IN void intel_sub_group_block_write##width(access image2d_t image, int2 at, uint##width words) \
    {                                                                                                    \
        _Pragma("unroll") for (int i = 0; i < count; i++)                                                \
        {                                                                                                \
            uint *word = word_in(SLOT_OF(image), at, i, false);                                          \
            if (word)                                                                                    \
                *word = ((uint *)&words)[i];                                                             \
        }                                                                                                \
    }
#define BLOCKS(width, count)                                                                \
    BUILT_IN uint##width intel_sub_group_block_read##width(const global uint *block)        \
    {                                                                                       \
        uint##width words;                                                                  \
        _Pragma("unroll") for (uint i = 0; i < count; i++)((uint *)&words)[i] =             \
            block[i * get_max_sub_group_size() + own_member()];                             \
        return words;                                                                       \
    }                                                                                       \
    BUILT_IN void intel_sub_group_block_write##width(global uint *block, uint##width words) \
    {                                                                                       \
        _Pragma("unroll") for (uint i = 0; i < count; i++)                                  \
            block[i * get_max_sub_group_size() + own_member()] = ((uint *)&words)[i];       \
    }                                                                                       \
    IMAGE_BLOCK_READ(width, count, read_only)                                               \
    IMAGE_BLOCK_READ(width, count, read_write)                                              \
    IMAGE_BLOCK_WRITE(width, count, write_only)                                             \
    IMAGE_BLOCK_WRITE(width, count, read_write)

BLOCKS(, 1)
BLOCKS(2, 2)
BLOCKS(4, 4)
BLOCKS(8, 8)
