/* The SIMD engine's part of the compiler.
 *
 * It takes a retargeted module with no indirect calls and no task state left. The root is serial code, which
 * runs once for each block. It calls regions: noinline void functions with the attribute REGION_ATTRIBUTE,
 * written for one thread, each of which calls __heddle_region_threads(i32 count) once, unconditionally, in
 * its entry block. A bare kernel is one region with the block's shape; any other region is a row of `count`
 * threads, and has that number as its first parameter. Shared and device variables are still globals, the
 * shared ones in address space 3.
 *
 * Afterwards one call of a region runs all its threads, and of device/cpu/primitives.h only those that do not
 * depend on the thread are left. */
#ifndef HEDDLE_COMPILER_SIMD_SIMD_H
#define HEDDLE_COMPILER_SIMD_SIMD_H

#include "compiler/compilation.h"

#define REGION_ATTRIBUTE "heddle-region"

/* On a function of entry_type that the runtime runs on a fiber. In place of the frame it gets a record, which
 * starts with the frame's address. It stays exported until add_entry. */
#define FIBER_ENTRY_ATTRIBUTE "heddle-fiber-entry"

bool is_region(LLVMValueRef function);

/* heddle_kernel_entry */
enum { PARAMETER_BLOCK, PARAMETER_SHARED, PARAMETER_FRAME, PARAMETER_THREAD };
static inline LLVMTypeRef entry_type(const struct compilation *compilation)
{
    LLVMTypeRef parameters[] = {compilation->pointer, compilation->pointer, compilation->pointer,
                                compilation->i32};
    return LLVMFunctionType(compilation->void_type, parameters, PARAMETER_THREAD + 1, false);
}

/* Unless the request says otherwise, two registers of 32-bit lanes, which hides latency and halves the scalar
 * overhead. */
static inline unsigned preferred_lanes(const struct compilation *compilation)
{
    /* The lanes of a vector share each call of the checker. */
    if (compilation->request->check && !compilation->request->lanes)
        return HEDDLE_WARP_SIZE;
    return compilation->request->lanes ? compilation->request->lanes
                                       : 2 * compilation->target->register_bits / 32;
}

/* Returns null, or why the kernel needs the reference engine, as a clause such as "it has a barrier in a
 * recursive function". The module is then of no further use. */
const char *lower_for_simd_engine(struct compilation *compilation);

#endif
