/* In the host's code, flang tells the runtime a directive's line but not its file, or neither. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "abi/fortran.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

/* Where flang has given a line, it is the directive's own. That of the call may be the statement's before. */
static unsigned line_of(LLVMValueRef call)
{
    enum { IDENT_TEXT = 4 };
    LLVMValueRef ident = LLVMIsAGlobalVariable(LLVMGetOperand(call, 0));
    size_t length;
    const char *text =
        ident
            ? LLVMGetAsString(
                  LLVMGetInitializer(LLVMGetAggregateElement(LLVMGetInitializer(ident), IDENT_TEXT)), &length)
            : NULL;
    for (int field = 0; text && field < 2; field++)
        text = strchr(text + 1, ';');
    unsigned line = text ? strtoul(text + 1, NULL, 10) : 0;
    return line ? line : LLVMGetDebugLocLine(call);
}

/* libomp's ident_t. */
static LLVMValueRef ident_for(struct compilation *compilation, LLVMValueRef call)
{
    enum { IS_FROM_C_INTERFACE = 2 };
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(call, &length);
    char *text = format_text(";%.*s;%s;%u;%u;;", (int)length, file, name_of(function_of(call)), line_of(call),
                             LLVMGetDebugLocColumn(call));
    LLVMValueRef zero = emit_i32(compilation, 0);
    LLVMValueRef fields = LLVMConstStructInContext(
        compilation->context,
        VALUES(zero, emit_i32(compilation, IS_FROM_C_INTERFACE), zero, emit_i32(compilation, strlen(text)),
               emit_constant(compilation,
                             LLVMConstStringInContext2(compilation->context, text, strlen(text), false))),
        false);
    free(text);
    return emit_constant(compilation, fields);
}

void locate_flang_directives(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        for_each_instruction_in (call, function) {
            if (calls_prefix(call, "__tgt_target_") && LLVMGetDebugLocLine(call) != 0) {
                LLVMSetOperand(call, 0, ident_for(compilation, call));
            } else if (is_call_to(call, HEDDLE_FLUSH_OUTPUT)) {
                emit_before(compilation, call);
                emit_call_to(compilation, "fflush", compilation->i32,
                             VALUES(LLVMConstNull(compilation->pointer)));
                LLVMInstructionEraseFromParent(call);
            }
        }
    }
}
