/* The passes for an NVIDIA GPU. pipeline.c has their order, and each one's file says what it does. */
#ifndef HEDDLE_COMPILER_NVIDIA_PASSES_H
#define HEDDLE_COMPILER_NVIDIA_PASSES_H

#include "compiler/passes.h"

/* What the device library calls the functions that the driver supplies. */
#define DRIVER_PREFIX "heddle.driver."

pass make_functions_alike, share_escaping_locals, share_lent_locals, send_workers_off_first, link_gpu_library,
    link_libdevice, answer_reflection, bind_failures, target_gpu, bind_launch, optimize_for_gpu,
    bind_gpu_memory, leave_constant_space, tidy_addresses, guard_local_atomics, fence_atomics, emit_ptx;

/* The root: a PTX entry that calls `callee`, which has the parameters of `kernel`. */
LLVMValueRef make_gpu_entry(struct compilation *compilation, LLVMValueRef kernel, LLVMValueRef callee);

/* Such as 90: the newest that the requested one can run. */
unsigned gpu_architecture(const struct request *request);

static inline unsigned space_of_pointer(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

#endif
