#include "compiler/support/call_graph.h"

void set_add(function_set *set, LLVMValueRef function)
{
    hmputs(*set, (struct member){function});
}

bool set_has(function_set set, LLVMValueRef function)
{
    return set && hmgeti(set, function) >= 0;
}

function_set functions_where(LLVMModuleRef module, function_test *test)
{
    function_set set = NULL;
    for_each_function (function, module)
        if (test(function))
            set_add(&set, function);
    return set;
}

static void add_unless(function_set *set, LLVMValueRef function, function_test *excluded)
{
    if (!set_has(*set, function) && !(excluded && excluded(function)))
        set_add(set, function);
}

void add_callers(function_set *set, function_test *excluded)
{
    for (ptrdiff_t i = 0; i < hmlen(*set); i++)
        for_each_use (use, (*set)[i].key)
            if (LLVMIsAInstruction(LLVMGetUser(use)))
                add_unless(set, function_of(LLVMGetUser(use)), excluded);
}

void add_callees(function_set *set, function_test *excluded)
{
    for (ptrdiff_t i = 0; i < hmlen(*set); i++)
        for_each_instruction_in (instruction, (*set)[i].key)
            for (int operand = 0; operand < LLVMGetNumOperands(instruction); operand++)
                if (LLVMIsAFunction(LLVMGetOperand(instruction, operand)))
                    add_unless(set, LLVMGetOperand(instruction, operand), excluded);
}

bool calls_prefix(LLVMValueRef value, const char *prefix)
{
    return callee_of(value) && starts_with(name_of(callee_of(value)), prefix);
}

bool is_callee(LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMIsACallInst(user) && LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1) == use;
}

bool is_address_taken(LLVMValueRef function)
{
    for_each_use (use, function)
        if (!is_callee(use) && !LLVMIsABlockAddress(LLVMGetUser(use)))
            return true;
    return false;
}

LLVMValueRef *calls_of(LLVMValueRef function)
{
    LLVMValueRef *calls = NULL;
    if (function)
        for_each_use (use, function)
            if (is_callee(use))
                arrput(calls, LLVMGetUser(use));
    return calls;
}

LLVMValueRef *calls_named(LLVMModuleRef module, const char *name)
{
    return calls_of(LLVMGetNamedFunction(module, name));
}

void add_calls(function_set *set, LLVMValueRef function)
{
    for_each_use (use, function)
        if (is_callee(use))
            set_add(set, LLVMGetUser(use));
}

void replace_calls(LLVMModuleRef module, const char *name, LLVMValueRef value)
{
    LLVMValueRef *calls = calls_named(module, name);
    for_each_item (call, calls)
        replace_and_erase(*call, value);
    arrfree(calls);
}

bool is_recursive(LLVMValueRef function)
{
    function_set callers = NULL;
    LLVMValueRef *calls = calls_of(function);
    for_each_item (call, calls)
        set_add(&callers, function_of(*call));
    add_callers(&callers, NULL);
    bool is_own_caller = set_has(callers, function);
    arrfree(calls);
    hmfree(callers);
    return is_own_caller;
}

bool is_dynamic_local(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) &&
           (!LLVMIsAConstantInt(LLVMGetOperand(value, 0)) ||
            LLVMGetInstructionParent(value) != LLVMGetEntryBasicBlock(function_of(value)));
}

static bool grows_its_frame(LLVMValueRef function)
{
    for_each_instruction_in (local, function)
        if (is_dynamic_local(local))
            return true;
    return false;
}

bool has_unbounded_stack(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && (is_recursive(function) || grows_its_frame(function));
}
