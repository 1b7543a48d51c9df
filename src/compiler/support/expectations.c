#include "compiler/support/expectations.h"

#include "compiler/support/call_graph.h"

LLVMValueRef expected_value(LLVMValueRef value)
{
    return is_call_to(value, EXPECTATION) ? LLVMIsAConstantInt(LLVMGetOperand(value, 1)) : NULL;
}

bool drop_settled_expectations(LLVMModuleRef module)
{
    bool has_changed = false;
    LLVMValueRef *calls = calls_named(module, EXPECTATION);
    for_each_item (call, calls) {
        if (LLVMIsAConstant(LLVMGetOperand(*call, 0))) {
            replace_and_erase(*call, LLVMGetOperand(*call, 0));
            has_changed = true;
        }
    }
    arrfree(calls);
    return has_changed;
}
