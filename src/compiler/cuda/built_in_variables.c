/* threadIdx and its kin are variables to clang, so that programs can copy them and bind references to them.
 * This makes each load a read of a register, and gives any other use a copy of the function's own. */
#include <string.h>

#include "compiler/ir/constants.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

static const char prefix[] = "heddle.builtin."; /* and then the register's name */

enum { AXES = 3, WORD = sizeof(uint32_t) };

static LLVMValueRef emit_register(struct compilation *compilation, LLVMValueRef variable, unsigned axis)
{
    char *name =
        format_text("llvm.nvvm.read.ptx.sreg.%s.%c", name_of(variable) + strlen(prefix), "xyz"[axis]);
    LLVMValueRef value = emit_intrinsic(compilation, name, NULL, NO_VALUES);
    free(name);
    return value;
}

/* Which member the address is that of, or AXES if it is not known. */
static unsigned axis_of(const struct compilation *compilation, LLVMValueRef element)
{
    LLVMValueRef last = LLVMGetOperand(element, LLVMGetNumOperands(element) - 1);
    bool is_member =
        LLVMGetNumOperands(element) == 3 && LLVMIsNull(LLVMGetOperand(element, 1)) &&
        LLVMGetTypeKind(LLVMGetGEPSourceElementType(element)) == LLVMStructTypeKind &&
        LLVMABISizeOfType(compilation->layout, LLVMGetGEPSourceElementType(element)) == (size_t)AXES * WORD;
    return is_member ? (unsigned)LLVMConstIntGetZExtValue(last) : AXES;
}

static void replace_loads(struct compilation *compilation, LLVMValueRef variable, LLVMValueRef address,
                          unsigned axis)
{
    LLVMValueRef *users = users_of(address);
    for_each_item (user, users) {
        if (LLVMIsALoadInst(*user) && LLVMTypeOf(*user) == compilation->i32 && axis < AXES) {
            emit_before(compilation, *user);
            replace_and_erase(*user, emit_register(compilation, variable, axis));
        } else if (LLVMIsAAddrSpaceCastInst(*user) || (LLVMIsAGetElementPtrInst(*user) && axis == 0)) {
            replace_loads(compilation, variable, *user,
                          LLVMIsACastInst(*user) ? axis : axis_of(compilation, *user));
            if (!LLVMGetFirstUse(*user))
                LLVMInstructionEraseFromParent(*user);
        }
    }
    arrfree(users);
}

static void give_copy(struct compilation *compilation, LLVMValueRef variable, LLVMValueRef user)
{
    emit_at_start(compilation, function_of(user));
    LLVMValueRef copy = emit_local(compilation, (size_t)AXES * WORD, WORD);
    for (unsigned axis = 0; axis < AXES; axis++)
        LLVMBuildStore(compilation->builder, emit_register(compilation, variable, axis),
                       emit_offset(compilation, copy, (size_t)axis * WORD));
    if (LLVMIsAAddrSpaceCastInst(user))
        replace_and_erase(user, copy);
    else
        replace_operand(user, variable,
                        LLVMBuildPointerCast(compilation->builder, copy, LLVMTypeOf(variable), ""));
}

void read_built_in_variables(struct compilation *compilation)
{
    for_each_global (variable, compilation->module) {
        if (!starts_with(name_of(variable), prefix))
            continue;
        expand_constant_users(variable);
        replace_loads(compilation, variable, variable, 0);
        LLVMValueRef *users = users_of(variable);
        for_each_item (user, users) {
            if (!LLVMIsAInstruction(*user))
                compiler_fail("a variable starts as the address of a built-in variable, which has none.");
            give_copy(compilation, variable, *user);
        }
        arrfree(users);
        LLVMDeleteGlobal(variable);
    }
}
