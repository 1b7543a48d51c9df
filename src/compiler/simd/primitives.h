/* The kinds of instructions that the SIMD engine tells apart, and the calls that it makes. */
#ifndef HEDDLE_COMPILER_SIMD_PRIMITIVES_H
#define HEDDLE_COMPILER_SIMD_PRIMITIVES_H

#include "compiler/ir/ir.h"
#include "compiler/simd/simd.h"
#include "compiler/support/primitives.h"

bool is_barrier(LLVMValueRef value);
bool is_warp_operation(LLVMValueRef value);
/* A warp operation that waits for the lanes in its mask. */
bool is_exchange(LLVMValueRef value);
bool is_thread_query(LLVMValueRef value);
bool is_thread_exit(LLVMValueRef value);
/* Whether it shows which lanes of the warp run together, as older code uses volatile accesses to. */
bool counts_on_lockstep(LLVMValueRef instruction);

/* Whether the function, or one that it calls, has such an instruction. Calls of regions are not followed. */
bool function_reaches(LLVMValueRef function, bool (*is_wanted)(LLVMValueRef instruction));

/* Whether the instruction's result follows from its operands alone, and it has no other effect. */
bool is_pure(LLVMValueRef instruction);
bool is_division(LLVMValueRef instruction);
bool is_scalar_type(LLVMTypeRef type);

/* Whether a load or store is volatile or atomic. */
bool is_ordered_access(LLVMValueRef instruction);
LLVMValueRef address_of(LLVMValueRef access);
bool points_to_shared_memory(LLVMValueRef pointer);
bool points_into_frame(LLVMValueRef pointer);

/* Calls a function of integers whose result never changes for a thread, declaring it if need be. */
LLVMValueRef build_constant_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                 LLVMValueRef argument);
/* Calls a new function whose name starts so, and which stands for something that the emitter does. */
LLVMValueRef build_marker(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_frame_address(LLVMBuilderRef builder, uint64_t offset);

#endif
