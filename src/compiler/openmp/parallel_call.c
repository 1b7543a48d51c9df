#include "compiler/openmp/parallel_call.h"

#include "compiler/support/call_graph.h"

LLVMValueRef *parallel_calls(LLVMModuleRef module)
{
    LLVMValueRef *calls = NULL;
    for_each_function (function, module)
        if (opens_parallel_region(function))
            for_each_use (use, function)
                if (is_callee(use) && LLVMGetNumArgOperands(LLVMGetUser(use)) > PARALLEL_CAPTURES)
                    arrput(calls, LLVMGetUser(use));
    return calls;
}
