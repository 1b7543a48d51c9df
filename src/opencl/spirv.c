#include "opencl/spirv.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC = 0x07230203, HEADER_WORDS = 5, DECORATION_SPEC_ID = 1 };

enum opcode {
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_DECORATE = 71,
};

static uint32_t length_of(const uint32_t *instruction)
{
    return *instruction >> 16;
}

static bool is_at_least(const uint32_t *instruction, enum opcode opcode, uint32_t length)
{
    return (*instruction & UINT16_MAX) == opcode && length_of(instruction) >= length;
}

static bool is_whole(const uint32_t *words, size_t count)
{
    size_t at = HEADER_WORDS;
    while (at < count && length_of(words + at) > 0)
        at += length_of(words + at);
    return *words == MAGIC && at == count;
}

cl_int spirv_read(const void *module, size_t bytes, uint32_t **words)
{
    size_t count = bytes / sizeof **words;
    REQUIRE(module && count > HEADER_WORDS && bytes % sizeof **words == 0, CL_INVALID_VALUE,
            "%zu bytes are no module of SPIR-V.", bytes);
    uint32_t *copy = malloc(bytes);
    REQUIRE_MEMORY(copy);
    memcpy(copy, module, bytes);
    bool is_swapped = *copy == __builtin_bswap32(MAGIC);
    for (size_t i = 0; is_swapped && i < count; i++)
        copy[i] = __builtin_bswap32(copy[i]);
    if (is_whole(copy, count)) {
        *words = copy;
        return CL_SUCCESS;
    }
    free(copy);
    return REFUSAL(CL_INVALID_VALUE, "the module is no SPIR-V, or is cut short.");
}

/* All that matters here comes before the first function. */
#define for_each_declaration(at, words, count)    \
    for (uint32_t *(at) = (words) + HEADER_WORDS; \
         (at) < (words) + (count) && !is_at_least(at, OP_FUNCTION, 1); (at) += length_of(at))

/* 0 if it is no number. */
static size_t bytes_of_type(uint32_t *words, size_t count, uint32_t type)
{
    for_each_declaration(at, words,
                         count) if ((is_at_least(at, OP_TYPE_INT, 3) || is_at_least(at, OP_TYPE_FLOAT, 3)) &&
                                    at[1] == type) return at[2] /
        CHAR_BIT;
    return 0;
}

static cl_int set_constant(uint32_t *words, size_t count, uint32_t result, size_t bytes, const void *value)
{
    for_each_declaration(at, words, count)
    {
        bool is_truth =
            is_at_least(at, OP_SPEC_CONSTANT_TRUE, 3) || is_at_least(at, OP_SPEC_CONSTANT_FALSE, 3);
        if (!(is_truth || is_at_least(at, OP_SPEC_CONSTANT, 4)) || at[2] != result)
            continue;
        size_t wanted = is_truth ? 1 : bytes_of_type(words, count, at[1]),
               room = (length_of(at) - 3) * sizeof *at;
        REQUIRE(value && bytes == wanted && (is_truth || bytes <= room), CL_INVALID_VALUE,
                "the value is null, or has %zu bytes and not %zu.", bytes, wanted);
        if (is_truth)
            *at =
                length_of(at) << 16 | (*(const char *)value ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE);
        else
            memcpy(memset(at + 3, 0, room), value, bytes);
    }
    return CL_SUCCESS;
}

cl_int spirv_specialize(uint32_t *words, size_t count, cl_uint id, size_t bytes, const void *value)
{
    bool exists = false;
    for_each_declaration(at, words, count)
    {
        if (!is_at_least(at, OP_DECORATE, 4) || at[2] != DECORATION_SPEC_ID || at[3] != id)
            continue;
        TRY(set_constant(words, count, at[1], bytes, value));
        exists = true;
    }
    REQUIRE(exists, CL_INVALID_SPEC_ID, "the module has no specialization constant %u.", id);
    return CL_SUCCESS;
}
