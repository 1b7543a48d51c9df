/* How the addresses of a load or store lie across the lanes. */
#ifndef HEDDLE_COMPILER_SIMD_ACCESS_PATTERN_H
#define HEDDLE_COMPILER_SIMD_ACCESS_PATTERN_H

#include "compiler/simd/analysis.h"

/* In elements. Past this, moving the gaps too costs more than a gather. */
enum { MAX_FIELDS = 8 };

/* If the address is guarded, all but the last hold only where the guard does. */
enum pattern {
    PATTERN_FLAT,       /* one address for each segment */
    PATTERN_CONTIGUOUS, /* upwards or downwards */
    PATTERN_FIELD,      /* one field of an array of small structs */
    PATTERN_SCATTERED,
};

enum pattern pattern_of(const struct compilation *compilation, const struct analysis *analysis,
                        LLVMValueRef access);
LLVMTypeRef accessed_type(LLVMValueRef access);
int64_t accessed_bytes(const struct compilation *compilation, LLVMValueRef access);

/* Strips the constant steps that LLVM's canonical form puts last, and adds them to `offset`. */
LLVMValueRef root_of_address(LLVMValueRef pointer, int64_t *offset);

/* Whether a vector of the type lies in memory as an array of it does, and may be accessed at once. */
bool suits_vectors(const struct compilation *compilation, LLVMValueRef access);
bool has_masked_moves(const struct compilation *compilation, LLVMValueRef access);
bool has_gathers(const struct compilation *compilation, LLVMValueRef access);

#endif
