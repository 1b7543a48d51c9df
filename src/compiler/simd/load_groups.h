/* Loads of neighbouring fields from an address that is scattered over the lanes. Each lane reads its whole
 * record at once, which costs no more than one field would. */
#ifndef HEDDLE_COMPILER_SIMD_LOAD_GROUPS_H
#define HEDDLE_COMPILER_SIMD_LOAD_GROUPS_H

#include "compiler/simd/access_pattern.h"
#include "compiler/support/call_graph.h"

/* A record fits the narrowest vector register. */
enum { MAX_RECORD_BYTES = 16 };

struct load_group {
    struct grouped_load {
        LLVMValueRef load;
        unsigned offset; /* in the record */
    } members[MAX_RECORD_BYTES];
    unsigned count;
    int64_t start; /* of the record, from the address of the first member */
    /* The record is so many words, and no member lies in two. A load that stays alone is its own word. */
    unsigned word_bytes, words;
};

/* Whether the load is made as part of a group, if only of one. */
bool is_loaded_by_lane(const struct compilation *compilation, const struct analysis *analysis,
                       LLVMValueRef load);

/* The group of such a load with later ones that are not `taken`. It adds them all to that set.
 */
struct load_group take_load_group(const struct compilation *compilation, const struct analysis *analysis,
                                  LLVMValueRef load, function_set *taken);

/* Whether the lanes' records lie side by side, wherever the address's guard holds. */
static inline bool is_stretch(const struct load_group *group, struct shape address)
{
    return address.stride == (int64_t)group->words * group->word_bytes;
}

#endif
