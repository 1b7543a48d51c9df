/* Makes a message of each trap, of a use of type information, and of a call through a pointer to a function
 * that the device lacks. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static bool is_trap(LLVMValueRef function)
{
    static const char *const traps[] = {"llvm.trap", "llvm.debugtrap", "llvm.ubsantrap"};
    return has_prefix_among(name_of(function), traps, COUNT_OF(traps));
}

/* clang puts a null pointer for each std::type_info, so all types would compare equal. The library's
 * templates have such calls where they are seldom reached, so the kernel is not refused. */
static bool reads_type_information(LLVMValueRef function)
{
    return starts_with(name_of(function), "_ZNKSt9type_info");
}

/* A virtual table names every method, also those that only the host has. */
static void fail_if_dispatched(struct compilation *compilation, LLVMValueRef call)
{
    if (!has_attribute(call, FUNCTION_ITSELF, DISPATCHED_ATTRIBUTE))
        return;
    char *name = demangled(name_of(callee_of(call)));
    char *what = format_text("a function pointer leads to %s, which the device lacks", name);
    replace_with_failure(compilation, call, what);
    free(what);
    free(name);
}

void lower_traps(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        LLVMValueRef *calls =
            LLVMIsDeclaration(function) || reads_type_information(function) ? calls_of(function) : NULL;
        for_each_item (call, calls) {
            if (is_trap(function))
                replace_with_failure(compilation, *call, "a trap was reached");
            else if (reads_type_information(function))
                replace_with_failure(compilation, *call,
                                     "it uses typeid, for which clang gives device code no data. Tell types "
                                     "apart by a virtual function");
            else
                fail_if_dispatched(compilation, *call);
        }
        arrfree(calls);
    }
}
