/* Has the device library guard each static local. For a GPU, clang 22 tests and sets a plain flag, so all
 * threads that came at once would run the initializer. clang 19 calls the library, but first looks at the
 * guard itself, and would take a variable that is being initialized for a finished one. */
#include "compiler/passes.h"
#include "compiler/support/emit.h"

/* The C++ ABI's name for the guard of a variable in a function. Those of others are used by one thread. */
static const char guard_prefix[] = "_ZGVZ";

static void replace_test(struct compilation *compilation, LLVMValueRef load, LLVMValueRef guard)
{
    LLVMValueRef is_ready = LLVMConstNull(LLVMTypeOf(load));
    if (!LLVMIsAtomic(load)) {
        emit_before(compilation, load);
        LLVMValueRef is_first =
            emit_call_to(compilation, "__cxa_guard_acquire", compilation->i32, VALUES(guard));
        is_ready = LLVMBuildZExt(compilation->builder, LLVMBuildIsNull(compilation->builder, is_first, ""),
                                 LLVMTypeOf(load), "");
    }
    replace_and_erase(load, is_ready);
}

static void replace_accesses(struct compilation *compilation, LLVMValueRef address, LLVMValueRef guard)
{
    LLVMValueRef *users = users_of(address);
    for_each_item (user, users) {
        if (LLVMIsALoadInst(*user)) {
            replace_test(compilation, *user, guard);
        } else if (LLVMIsAStoreInst(*user)) {
            emit_before(compilation, *user);
            emit_call_to(compilation, "__cxa_guard_release", compilation->void_type, VALUES(guard));
            LLVMInstructionEraseFromParent(*user);
        } else if (LLVMIsAConstantExpr(*user)) {
            replace_accesses(compilation, *user, guard);
        }
    }
    arrfree(users);
}

void guard_static_locals(struct compilation *compilation)
{
    for_each_global (global, compilation->module)
        if (starts_with(name_of(global), guard_prefix))
            replace_accesses(compilation, global, LLVMConstPointerCast(global, compilation->pointer));
}
