/* The few operations that the CPU engines implement. The files beside this one build NVIDIA's intrinsics on
 * them: the compiler turns a call of llvm.nvvm.a.b into one of __heddle_nvvm_a_b. */
#ifndef HEDDLE_DEVICE_CPU_PRIMITIVES_H
#define HEDDLE_DEVICE_CPU_PRIMITIVES_H

#include "abi/kernel.h"
#include "device/platform.h"

/* Fields of the running struct heddle_block. Unlike loads, these calls can be moved and repeated freely. */
CONSTANT uint32_t __heddle_block_word(uint64_t offset);
CONSTANT uint64_t __heddle_block_long(uint64_t offset);
CONSTANT void *__heddle_block_pointer(uint64_t offset);
#define BLOCK_WORD(field) __heddle_block_word(offsetof(struct heddle_block, field))
#define BLOCK_POINTER(field) __heddle_block_pointer(offsetof(struct heddle_block, field))

CONSTANT uint32_t __heddle_block_size(uint32_t dimension);
CONSTANT uint32_t __heddle_thread_id(uint32_t dimension);
CONSTANT uint32_t __heddle_thread_index(void); /* x first */
CONSTANT uint32_t __heddle_lane(void);

/* The block's memory. Private variables are in the frame or on the stack. */
CONSTANT char *__heddle_shared(void);
CONSTANT char *__heddle_frame(void);
CONSTANT uint64_t __heddle_frame_bytes(void);
CONSTANT char *__heddle_stack_top(void);
CONSTANT char *__heddle_stack_bottom(void);
/* Of HEDDLE_THREAD_STACK_BYTES for alloca, if the thread has those apart from the stack. Else null. */
CONSTANT char *__heddle_thread_stack_top(void);

/* struct heddle_services describes these. At an aligned barrier all threads are at the same call. */
int32_t __heddle_print(uint32_t is_error, const char *format, const void *arguments);
__attribute__((malloc)) void *__heddle_allocate(uint64_t bytes, uint64_t alignment);
void __heddle_release(void *memory);
uint64_t __heddle_nanoseconds(void);
void __heddle_barrier(uint32_t id, uint32_t threads);
void __heddle_aligned_barrier(uint32_t id, uint32_t threads);
uint32_t __heddle_shuffle(uint64_t lanes, uint32_t value, uint32_t source_lane);
uint64_t __heddle_ballot(uint64_t lanes, uint32_t vote);
uint64_t __heddle_active_mask(uint32_t site); /* the compiler numbers the sites */
void __heddle_yield(void);
uint32_t __heddle_launch_child(const struct heddle_child_launch *child);
_Noreturn void __heddle_exit_thread(void);

/* To NVIDIA's instructions, each half of a warp of 64 is a warp. */
static inline uint32_t lane_in_half(void)
{
    return __heddle_lane() % HEDDLE_WARP_SIZE;
}

#endif
