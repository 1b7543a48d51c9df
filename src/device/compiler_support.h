/* What the compiler supplies to the device library on every kind of device. */
#ifndef HEDDLE_DEVICE_COMPILER_SUPPORT_H
#define HEDDLE_DEVICE_COMPILER_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "abi/manifest.h"
#include "abi/range.h"

#define CONSTANT __attribute__((const))
/* For functions that the compiler has to see through before it optimizes anything. */
#define EXPANDED __attribute__((always_inline))
/* One for each block, with no first value. */
#define BLOCK_SHARED __attribute__((address_space(3), loader_uninitialized))

/* These are constants in each kernel. An SPMD kernel has a main thread too if its team has variables. */
CONSTANT enum heddle_kernel_mode __heddle_kernel_mode(void);
CONSTANT bool __heddle_has_main_thread(void);
CONSTANT uint32_t __heddle_warp_size(void);
CONSTANT enum heddle_range_kind __heddle_range_kind(void);
/* Whether the kernel may have a dynamic or guided loop whose chunks have to go to whichever thread asks. */
CONSTANT bool __heddle_deals_on_demand(void);
CONSTANT bool __heddle_has_ordered_loops(void);

/* Loads of what the runtime has set up for a whole launch. The checker does not see them. */
CONSTANT void *__heddle_invariant_pointer(void *const *place);
CONSTANT uint64_t __heddle_invariant_long(const uint64_t *place);
CONSTANT int32_t __heddle_invariant_int(const int32_t *place);

/* The calling thread's HEDDLE_TASK_STATE_BYTES, zero at first. Being a local variable of the kernel, the
 * state mostly dissolves into constants. */
CONSTANT void *__heddle_task_state(void);

/* Ends the launch with an error. Where `where` is null, the compiler fills in the caller's source line. */
_Noreturn void __heddle_fail(const char *what, const char *where);

#endif
