/* OpenCL's built-in functions come from device/opencl, and the rest of them from libclc. That and the
 * extensions are large, so they are opened only for a function that is still missing. */
#include <string.h>

#include "abi/counts.h"
#include "compiler/kernel/libraries.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/symbols.h"

static bool is_undefined(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && !starts_with(name_of(function), "llvm.");
}

static bool is_undefined_overload(LLVMValueRef function)
{
    return is_undefined(function) && starts_with(name_of(function), "_Z");
}

static bool link_if_needed(struct compilation *compilation, enum library library)
{
    function_set missing = functions_where(compilation->module, is_undefined_overload);
    bool is_needed = missing;
    hmfree(missing);
    if (is_needed)
        link_library(compilation, library);
    return is_needed;
}

void link_opencl_builtins(struct compilation *compilation)
{
    if (!is_opencl(compilation))
        return;
    link_library(compilation, LIBRARY_OPENCL);
    link_if_needed(compilation, LIBRARY_COMMON_CLC);
    /* The extensions call the others. */
    if (link_if_needed(compilation, LIBRARY_OPENCL_EXTENSIONS) && link_if_needed(compilation, LIBRARY_OPENCL))
        link_if_needed(compilation, LIBRARY_COMMON_CLC);
    link_if_needed(compilation, LIBRARY_CLC);
}

static void strike_off(struct compilation *compilation, LLVMValueRef **missing, enum library which)
{
    if (arrlen(*missing) == 0)
        return;
    LLVMModuleRef library = open_library(compilation, which);
    for (ptrdiff_t i = arrlen(*missing); i-- > 0;) {
        LLVMValueRef definition = LLVMGetNamedFunction(library, name_of((*missing)[i]));
        if (definition && !LLVMIsDeclaration(definition))
            arrdel(*missing, i);
    }
    LLVMDisposeModule(library);
}

/* OpenCL wants this found when the program is built, and not at a kernel's first launch. */
void check_opencl_symbols(struct compilation *compilation)
{
    if (!is_opencl(compilation))
        return;
    function_set reached = NULL;
    for_each_item (kernel, compilation->whole->kernels)
        set_add(&reached, kernel->function);
    add_callees(&reached, NULL);
    LLVMValueRef *missing = NULL;
    for (ptrdiff_t i = 0; i < hmlen(reached); i++)
        if (is_undefined(reached[i].key))
            arrput(missing, reached[i].key);
    for_each_global (global, compilation->module)
        if (LLVMIsDeclaration(global) && LLVMGetFirstUse(global))
            compiler_fail("it uses %s, which it does not define.", name_of(global));
    strike_off(compilation, &missing, LIBRARY_OPENCL);
    strike_off(compilation, &missing, LIBRARY_COMMON_CLC);
    strike_off(compilation, &missing, LIBRARY_OPENCL_EXTENSIONS);
    strike_off(compilation, &missing, LIBRARY_CLC);
    for_each_item (function, missing)
        if (!starts_with(name_of(*function), "__ockl_get_") && strcmp(name_of(*function), HEDDLE_COUNT) != 0)
            compiler_fail(
                "it calls %s, which it does not define and which is no built-in function of this device.",
                demangled(name_of(*function)));
    arrfree(missing);
    hmfree(reached);
}
