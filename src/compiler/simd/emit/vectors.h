/* Types, constants and rearrangements. */
#ifndef HEDDLE_COMPILER_SIMD_EMIT_VECTORS_H
#define HEDDLE_COMPILER_SIMD_EMIT_VECTORS_H

#include "compiler/simd/emit/emitter.h"

/* A vector for a scalar type. An aggregate has each member widened, and a vector becomes such an array. */
LLVMTypeRef wide_type(const struct emitter *e, LLVMTypeRef type);
unsigned member_count(LLVMTypeRef type); /* 0 for a scalar */
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);

LLVMValueRef build_member(struct emitter *e, LLVMValueRef whole, unsigned index);
LLVMValueRef build_with_member(struct emitter *e, LLVMValueRef whole, unsigned index, LLVMValueRef member);
unsigned lanes_in(LLVMValueRef vector);
unsigned register_bytes(const struct emitter *e);
LLVMValueRef const_i32(const struct emitter *e, int64_t value);
LLVMValueRef const_i64(const struct emitter *e, int64_t value);
LLVMValueRef const_steps(LLVMTypeRef element, unsigned count, int64_t first, int64_t step);
/* Adds a number of bytes to one address, or to a vector of them. */
LLVMValueRef build_step(struct emitter *e, LLVMValueRef address, int64_t bytes);
LLVMValueRef build_splat(struct emitter *e, LLVMValueRef scalar, unsigned count);
/* Lanes `first`, `first + step` and so on. Those past the end are zero. */
LLVMValueRef build_slice(struct emitter *e, LLVMValueRef vector, int first, int step, unsigned count);
/* Indices count through `a` and then `b`, or zeros if that is null. */
LLVMValueRef build_shuffle(struct emitter *e, LLVMValueRef a, LLVMValueRef b, const int *indices,
                           unsigned count);
/* Joins a power of two of like vectors or wide aggregates. It overwrites `pieces`. */
LLVMValueRef build_concatenation(struct emitter *e, LLVMValueRef *pieces, unsigned count);
LLVMValueRef build_blend(struct emitter *e, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no);
LLVMValueRef build_intrinsic(struct emitter *e, const char *name, LLVMTypeRef *overloads,
                             unsigned overload_count, LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_mask_bits(struct emitter *e, LLVMValueRef mask); /* a lane_set */
LLVMValueRef build_mask_from_bits(struct emitter *e, LLVMValueRef bits);
LLVMValueRef build_any(struct emitter *e, LLVMValueRef mask);
LLVMValueRef build_all(struct emitter *e, LLVMValueRef mask);
LLVMValueRef build_active_and(struct emitter *e, LLVMValueRef condition);
/* Both give an i32. The set is not empty. */
LLVMValueRef build_lowest_lane(struct emitter *e, LLVMValueRef set);
LLVMValueRef build_last_active_lane(struct emitter *e);
bool mask_is_full(const struct emitter *e);
LLVMValueRef build_local(struct emitter *e, LLVMTypeRef type);
LLVMBasicBlockRef new_block(struct emitter *e);

/* Two ways to compute one value, or none: begin_likely, the first, begin_unlikely, the second, end_choice. */
struct choice {
    LLVMBasicBlockRef unlikely, join, likely_end;
    LLVMValueRef likely_value;
};
struct choice begin_likely(struct emitter *e, LLVMValueRef condition);
void begin_unlikely(struct emitter *e, struct choice *choice, LLVMValueRef likely_value);
LLVMValueRef end_choice(struct emitter *e, struct choice *choice, LLVMValueRef unlikely_value);

void copy_fast_math(LLVMValueRef from, LLVMValueRef to);

void expect_successor(struct emitter *e, LLVMValueRef branch, unsigned successor);

#endif
