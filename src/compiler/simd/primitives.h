/* The names of device/cpu/primitives.h that the SIMD engine implements or calls. */
#ifndef HEDDLE_COMPILER_SIMD_PRIMITIVES_H
#define HEDDLE_COMPILER_SIMD_PRIMITIVES_H

#include "compiler/ir/ir.h"
#include "compiler/simd/simd.h"

#define THREAD_ID "__heddle_thread_id"
#define THREAD_INDEX "__heddle_thread_index"
#define THREAD_LANE "__heddle_lane"
#define BLOCK_SIZE "__heddle_block_size"
#define BLOCK_WORD "__heddle_block_word"
#define BLOCK_FRAME "__heddle_frame"
#define DIVERGENT_BARRIER "__heddle_barrier"
#define WARP_SHUFFLE "__heddle_shuffle"
#define WARP_BALLOT "__heddle_ballot"
#define WARP_ACTIVE_MASK "__heddle_active_mask"
#define THREAD_YIELD "__heddle_yield"
#define THREAD_EXIT "__heddle_exit_thread"
#define THREAD_STACK_TOP "__heddle_thread_stack_top"
#define BLOCK_SHARED_MEMORY "__heddle_shared"

/* Services of abi/kernel.h that only the compiler calls. */
#define THREAD_POLL "__heddle_poll"
#define THREAD_STACK "__heddle_thread_stack"
#define RUN_ON_FIBER "__heddle_run_on_fiber"
#define PARK "__heddle_park"
#define UNPARK "__heddle_unpark"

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
