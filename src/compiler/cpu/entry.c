/* Makes the function that the runtime calls, a heddle_kernel_entry, and hands its parameters down to wherever
 * they are needed. It is the root from here on. */
#include <dlfcn.h>

#include "compiler/passes.h"
#include "compiler/simd/simd.h"
#include "compiler/support/emit.h"
#include "compiler/support/hidden_parameter.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

/* Like a parameter, this is known to an entry alone. */
enum { STACK_TOP = -1 };

static void describe_parameters(const struct compilation *compilation, LLVMValueRef entry)
{
    add_attribute(entry, PARAMETER_BLOCK + 1, "dereferenceable", sizeof(struct heddle_block));
    add_attribute(entry, PARAMETER_BLOCK + 1, "align", _Alignof(struct heddle_block));
    /* On the reference engine other threads run, and write shared memory, during this call. */
    if (compilation->execution.engine != HEDDLE_ENGINE_SIMD)
        return;
    const uint64_t bytes[] = {[PARAMETER_SHARED] = compilation->object.shared_bytes,
                              [PARAMETER_FRAME] = compilation->object.frame_bytes};
    for (unsigned parameter = PARAMETER_SHARED; parameter <= PARAMETER_FRAME; parameter++) {
        add_attribute(entry, parameter + 1, "noalias", 0);
        add_attribute(entry, parameter + 1, "align", HEDDLE_MEMORY_ALIGNMENT);
        if (bytes[parameter])
            add_attribute(entry, parameter + 1, "dereferenceable", bytes[parameter]);
    }
}

/* The kernel's own, for debuggers and profilers, unless an OpenCL kernel has a name that is not its to take.
 * The code generator calls memcpy, fmaf and the like by name, and the linker has meanings for _init and
 * others. */
static char *name_entry(const char *kernel)
{
    bool is_taken = dlsym(RTLD_DEFAULT, kernel) || starts_with(kernel, "heddle_") ||
                    (kernel[0] == '_' && !starts_with(kernel, "__omp_") && !starts_with(kernel, "_Z"));
    return format_text("%s%s", kernel, is_taken ? ".kernel" : "");
}

static bool is_fiber_entry(LLVMValueRef function)
{
    return has_attribute(function, FUNCTION_ITSELF, FIBER_ENTRY_ATTRIBUTE);
}

static LLVMValueRef emit_given(struct compilation *compilation, LLVMValueRef entry, int parameter)
{
    if (parameter == STACK_TOP)
        return emit_intrinsic(compilation, "llvm.addressofreturnaddress", compilation->pointer, NO_VALUES);
    LLVMValueRef given = LLVMGetParam(entry, parameter);
    return parameter == PARAMETER_FRAME && is_fiber_entry(entry)
               ? LLVMBuildLoad2(compilation->builder, compilation->pointer, given, "")
               : given;
}

static void hand_down_from_entries(struct compilation *compilation, const char *primitive, int parameter)
{
    make_hidden_parameter(compilation, primitive, is_exported);
    LLVMValueRef *calls = calls_named(compilation->module, primitive);
    for_each_item (call, calls) {
        emit_before(compilation, *call);
        replace_and_erase(*call, emit_given(compilation, function_of(*call), parameter));
    }
    arrfree(calls);
}

void add_entry(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        if (is_region(function))
            remove_attribute(function, FUNCTION_ITSELF, "noinline");
    make_internal(compilation->root);
    force_inlining(compilation->root);

    char *name = name_entry(compilation->request->kernel);
    LLVMValueRef entry = emit_function(compilation, name, entry_type(compilation));
    free(name);
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    LLVMSetVisibility(entry, LLVMHiddenVisibility);
    describe_parameters(compilation, entry);
    build_call(compilation->builder, compilation->root, NO_VALUES);
    LLVMBuildRetVoid(compilation->builder);
    compilation->root = entry;

    hand_down_from_entries(compilation, primitive_name(PRIMITIVE_STACK_TOP), STACK_TOP);
    hand_down_from_entries(compilation, primitive_name(PRIMITIVE_THREAD_INDEX), PARAMETER_THREAD);
    hand_down_from_entries(compilation, primitive_name(PRIMITIVE_FRAME), PARAMETER_FRAME);
    hand_down_from_entries(compilation, primitive_name(PRIMITIVE_SHARED), PARAMETER_SHARED);
    hand_down_from_entries(compilation, primitive_name(PRIMITIVE_BLOCK), PARAMETER_BLOCK);
    for_each_function (function, compilation->module)
        if (is_fiber_entry(function))
            make_internal(function);
}
