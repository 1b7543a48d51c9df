/* nvcc lets a __host__ __device__ function call a host function, in the hope that no kernel gets that far.
 * Here a kernel that does ends with a message. */
#include <string.h>

#include "abi/cuda_image.h"
#include "compiler/kernel/libraries.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static bool is_marked(LLVMValueRef function)
{
    const char *section = LLVMGetSection(function);
    return section && strcmp(section, HEDDLE_CUDA_HOST_SECTION) == 0;
}

static bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv;
}

static void fail_at_calls(struct compilation *compilation, LLVMValueRef function, function_set reached)
{
    char *name = demangled(name_of(function)),
         *what = format_text("it has called %s, which is a host function", name);
    LLVMValueRef *calls = calls_of(function);
    bool has_warned = false;
    for_each_item (call, calls) {
        char *line = source_line(*call, LLVMGetDebugLocLine(*call));
        if (!has_warned && set_has(reached, function_of(*call))) {
            fprintf(stderr, "%s: warning: a kernel that gets here fails, as %s is a host function\n",
                    line ? line : "heddle", name);
            has_warned = true;
        }
        free(line);
        replace_with_failure(compilation, *call, what);
    }
    arrfree(calls);
    free(what);
    free(name);
}

void fail_at_host_calls(struct compilation *compilation)
{
    function_set marked = functions_where(compilation->module, is_marked);
    if (!marked)
        return;
    function_set reached = functions_where(compilation->module, is_kernel);
    add_callees(&reached, NULL);
    LLVMModuleRef library = open_library(compilation, LIBRARY_DIRECT);
    for (ptrdiff_t i = 0; i < hmlen(marked); i++) {
        LLVMValueRef function = marked[i].key;
        LLVMSetSection(function, "");
        if (LLVMIsDeclaration(function) && !LLVMGetNamedFunction(library, name_of(function)))
            fail_at_calls(compilation, function, reached);
    }
    LLVMDisposeModule(library);
    hmfree(reached);
    hmfree(marked);
}
