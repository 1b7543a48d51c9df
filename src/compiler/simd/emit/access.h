/* One load or store of the thread's code, and the moves that work for any address. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_ACCESS_H
#define HEDDLE_COMPILER_SIMD_EMIT_ACCESS_H

#include "compiler/simd/emit/emitter.h"

struct access {
    struct emitter *e;
    LLVMValueRef instruction;
    LLVMTypeRef type;
    int64_t bytes;
    struct lanes address;
};

struct access describe_access(struct emitter *e, LLVMValueRef instruction);

/* `address` is one pointer or a vector of them. `value` is null for a load. */
LLVMValueRef build_move(const struct access *access, LLVMValueRef address, LLVMValueRef value,
                        LLVMValueRef mask);

/* Null for a load. */
LLVMValueRef stored_vector(const struct access *access);

/* A gather or a scatter. Like the next, it returns null for a store. */
LLVMValueRef move_by_addresses(const struct access *access);

/* Works for any address, in little code. */
LLVMValueRef move_anywhere(const struct access *access);

/* For code that takes one lane after another: the vector of what differs between their addresses, and from
 * that one lane's address. */
LLVMValueRef build_indices(const struct access *access);
/* The indices may be null if the address is linear. */
LLVMValueRef build_lane_address(const struct access *access, LLVMValueRef indices, unsigned lane);

/* Most guards fail at rare edges, but that of a butterfly does in all its narrow steps. */
bool often_fails_guard(const struct access *access);

/* Grants one more access code for each lane, unless the region has had its share. Such code is faster than a
 * loop, but takes time to compile. */
bool may_unroll_lanes(struct emitter *e);

/* What has to hold at run time for a whole vector to be moved at once, or null if nothing. */
LLVMValueRef build_whole_vector_test(const struct access *access);

#endif
