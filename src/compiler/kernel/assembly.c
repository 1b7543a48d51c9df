/* Replaces the little inline PTX that has a meaning on a CPU, and answers __nvvm_reflect, with which clang's
 * headers choose it. check_symbols rejects the rest. */
#include <string.h>

#include "compiler/kernel/reflection.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"

/* What heddle cc has clang compile for. */
enum { ARCHITECTURE = 80 };

/* `mov.u32 %0, %%laneid` and its kin. */
static bool read_register(struct compilation *compilation, LLVMValueRef call, const char *text)
{
    char name[64] = "llvm.nvvm.read.ptx.sreg.";
    if (sscanf(text, "mov.%*[usb]%*[2346] $0 , %%%30[a-z_0-9.]", name + strlen(name)) != 1 ||
        !LLVMLookupIntrinsicID(name, strlen(name)) ||
        LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMIntegerTypeKind)
        return false;
    emit_before(compilation, call);
    LLVMValueRef value = emit_intrinsic(compilation, name, NULL, NO_VALUES);
    replace_and_erase(call, LLVMBuildIntCast2(compilation->builder, value, LLVMTypeOf(call), false, ""));
    return true;
}

/* Only single statements. */
static void lower_statement(struct compilation *compilation, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    text = length ? text + strspn(text, " \t\n") : "";
    const char *rest = text + strcspn(text, ";");
    if (rest[strspn(rest, "; \t\n")] || read_register(compilation, call, text) ||
        LLVMTypeOf(call) != compilation->void_type)
        return;
    emit_before(compilation, call);
    if (!*text || starts_with(text, "membar.cta"))
        LLVMBuildFence(compilation->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    else if (starts_with(text, "membar.") || starts_with(text, "fence."))
        LLVMBuildFence(compilation->builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    else if (starts_with(text, "nanosleep."))
        emit_intrinsic(compilation, "llvm.nvvm.nanosleep", NULL, VALUES(emit_i32(compilation, 0)));
    else
        return;
    LLVMInstructionEraseFromParent(call);
}

void lower_assembly(struct compilation *compilation)
{
    answer_reflection_as(compilation, ARCHITECTURE);
    for_each_function (function, compilation->module)
        for_each_instruction_in (call, function)
            if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
                lower_statement(compilation, call);
}
