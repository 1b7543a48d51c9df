/* The names and the linkage of a module's symbols. */
#ifndef HEDDLE_COMPILER_SUPPORT_SYMBOLS_H
#define HEDDLE_COMPILER_SUPPORT_SYMBOLS_H

#include "compiler/compilation.h"

/* Of the device library. A call opens each turn of a reduction that is combined in place. */
#define THREAD_COMBINES "__heddle_thread_combines"

enum {
    GENERIC_ADDRESS_SPACE = 0,
    GLOBAL_ADDRESS_SPACE = 1,
    SHARED_ADDRESS_SPACE = 3,
    CONSTANT_ADDRESS_SPACE = 4,
    LOCAL_ADDRESS_SPACE = 5,
};

/* While a kernel is optimized, its variables are declarations whose names say where they live. */
#define DEVICE_VARIABLE_PREFIX "heddle.variable." /* and then the offset among the module's variables */
#define USER_SHARED_PREFIX "heddle.shared."
#define LIBRARY_SHARED_PREFIX "heddle.library_shared."
#define DYNAMIC_SHARED "__heddle_dynamic_shared"

#define SLEEF_PREFIX "heddle.sleef."
#define LIBM_PREFIX "heddle.libm."

/* Marks a dispatcher's calls, which a kernel may never make, and whose callees may therefore be missing. */
#define DISPATCHED_ATTRIBUTE "heddle-dispatched"
/* On inline PTX that cannot be lowered: the instruction, and why. */
#define REFUSAL_ATTRIBUTE "heddle-refusal"
/* On a region's wrapper: one letter for each captured value, 'p' for a pointer and 'i' for an integer. */
#define CAPTURES_ATTRIBUTE "heddle-captures"
/* On the function that stands for all threads of a bare kernel. */
#define BARE_KERNEL_ATTRIBUTE "heddle-bare-kernel"
/* On an OpenCL kernel whose sub-groups are not simply warps. */
#define SUB_GROUP_SIZE_ATTRIBUTE "heddle-sub-group-size"
/* A slice's named metadata, each with one number. A front end may give its module the first too. */
#define LANGUAGE_METADATA "heddle.language"
#define WARP_SIZE_METADATA "heddle.warp_size" /* of CUDA and HIP, whose source has it as a constant */
#define KERNEL_MODE_METADATA "heddle.kernel_mode"

/* LLVM's, on a function: what it does with subnormal floats. */
#define SUBNORMALS_ATTRIBUTE "denormal-fp-math-f32"

/* The name as the source has it, from malloc. */
char *demangled(const char *name);
/* "file:line" from malloc, with the file of an instruction or a function. Null if either is unknown. */
char *source_line(LLVMValueRef value, unsigned line);

bool is_shared_variable(LLVMValueRef global);
bool has_prefix_among(const char *name, const char *const *prefixes, size_t count);
/* What clang has the device library call to destroy a task's private objects. */
bool is_task_destructor(LLVMValueRef function);
/* The root, and later the entry. */
bool is_exported(LLVMValueRef function);

/* Keeps the optimizer from assuming anything of a variable's value, unless it is a constant. */
void detach_variable(LLVMValueRef global, const char *name);
/* Does that to every shared variable that is still defined. */
void detach_shared_variables(struct compilation *compilation, const char *prefix);
void make_internal(LLVMValueRef global);

#endif
