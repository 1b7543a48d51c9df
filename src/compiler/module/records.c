/* Makes code reach a variable through its record (abi/repairs.h), where that is not a constant. The runtime
 * can then give several modules one copy of the variable. */
#include <string.h>

#include "abi/repairs.h"
#include "compiler/ir/constants.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"

/* Null unless `global` is a record that may change. */
static LLVMValueRef variable_of(LLVMValueRef global)
{
    const char *suffix = strrchr(name_of(global), '.');
    if (!suffix || strcmp(suffix, HEDDLE_RECORD_SUFFIX) != 0 ||
        LLVMGetLinkage(global) != LLVMWeakAnyLinkage || LLVMIsGlobalConstant(global))
        return NULL;
    LLVMValueRef address = LLVMGetAggregateElement(LLVMGetInitializer(global), 0);
    return LLVMIsAGlobalVariable(LLVMIsAConstantExpr(address) ? LLVMGetOperand(address, 0) : address);
}

static bool starts_other_variable(LLVMValueRef constant, LLVMValueRef record)
{
    for_each_use (use, constant) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalVariable(user) ? user != record
                                        : LLVMIsAConstant(user) && starts_other_variable(user, record))
            return true;
    }
    return false;
}

static void follow(struct compilation *compilation, LLVMValueRef record, LLVMValueRef variable)
{
    expand_constant_users(variable);
    LLVMValueRef *users = users_of(variable);
    for_each_item (user, users) {
        if (!LLVMIsAInstruction(*user))
            continue;
        emit_at_start(compilation, function_of(*user));
        LLVMValueRef address = emit_invariant_load(compilation, compilation->pointer, record, 0);
        replace_operand(*user, variable,
                        LLVMBuildPointerCast(compilation->builder, address, LLVMTypeOf(variable), ""));
    }
    arrfree(users);
}

void follow_records(struct compilation *compilation)
{
    for_each_global (record, compilation->module) {
        LLVMValueRef variable = variable_of(record);
        if (!variable)
            continue;
        /* An address in an initializer would not follow. The runtime must then not find the record. */
        if (starts_other_variable(variable, record))
            set_name(record, "heddle.unused_record");
        else
            follow(compilation, record, variable);
    }
}
