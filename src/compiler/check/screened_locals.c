/* For screening, a variable whose address gets around stays where it is until everything has been inlined.
 * Most then turn out to be private after all, and their accesses need at most a test of their bounds. */
#include "compiler/check/screening.h"
#include "compiler/check/unwritten.h"
#include "compiler/passes.h"
#include "compiler/simd/passes.h"
#include "compiler/support/call_graph.h"

enum { MARKER_ADDRESS, MARKER_BYTES, MARKER_FLAGS };

static bool is_marker(LLVMValueRef value)
{
    return is_call_to(value, CHECK_PREFIX "screen");
}

/* Returns whether the address goes nowhere but to accesses. */
static bool find_markers(LLVMValueRef address, LLVMValueRef **markers, LLVMValueRef **others)
{
    bool is_private = true;
    for_each_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user))
            is_private &= find_markers(user, markers, others);
        else if (is_marker(user))
            arrput(*markers, user);
        else if (LLVMIsALoadInst(user) || LLVMIsAMemIntrinsic(user) || calls_prefix(user, "llvm.lifetime.") ||
                 (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address) ||
                 ((LLVMIsAAtomicRMWInst(user) || LLVMIsAAtomicCmpXchgInst(user)) &&
                  LLVMGetOperand(user, 1) != address &&
                  LLVMGetOperand(user, LLVMGetNumOperands(user) - 1) != address))
            arrput(*others, user);
        else
            is_private &= LLVMIsAICmpInst(user) != NULL;
    }
    return is_private;
}

/* An i1 that says whether the variable's function has returned, or its scope has ended. Null if it cannot. */
static LLVMValueRef add_end_flag(struct compilation *compilation, LLVMValueRef variable, LLVMValueRef *others)
{
    LLVMTypeRef bit = LLVMInt1TypeInContext(compilation->context);
    LLVMValueRef flag = NULL;
    for_each_item (call, others) {
        if (!calls_prefix(*call, "llvm.lifetime."))
            continue;
        if (!flag) {
            emit_at_start(compilation, function_of(variable));
            flag = emit_local(compilation, 1, 1);
            LLVMBuildStore(compilation->builder, LLVMConstNull(bit), flag);
        }
        emit_before(compilation, *call);
        LLVMBuildStore(compilation->builder,
                       LLVMConstInt(bit, calls_prefix(*call, "llvm.lifetime.end"), false), flag);
    }
    return flag;
}

static void check_privately(struct compilation *compilation, LLVMValueRef variable, LLVMValueRef *markers,
                            LLVMValueRef *others)
{
    LLVMValueRef has_ended = add_end_flag(compilation, variable, others);
    struct companion companion = {0};
    if (starts_unwritten(variable))
        companion = add_companion(compilation, variable);
    for_each_item (marker, markers) {
        LLVMValueRef address = LLVMGetOperand(*marker, MARKER_ADDRESS),
                     bytes = LLVMGetOperand(*marker, MARKER_BYTES);
        uint64_t flags = LLVMConstIntGetZExtValue(LLVMGetOperand(*marker, MARKER_FLAGS));
        emit_before(compilation, *marker);
        emit_bounds_test(compilation, address, bytes);
        if (has_ended)
            emit_suspicion(compilation,
                           LLVMBuildLoad2(compilation->builder, LLVMInt1TypeInContext(compilation->context),
                                          has_ended, ""));
        if (companion.flags && (flags & HEDDLE_READS))
            emit_suspicion(compilation, emit_is_unwritten(compilation, companion, address));
        if (companion.flags && (flags & HEDDLE_WRITES))
            emit_note_of_write(compilation, companion, address,
                               LLVMIsAConstantInt(bytes) ? LLVMConstIntGetZExtValue(bytes) : 0);
    }
    set_metadata(variable, TRACKED_METADATA, NULL);
}

/* Returns whether it has changed anything. The trace does not check a variable that is not tracked either. */
static bool settle(struct compilation *compilation, LLVMValueRef variable)
{
    LLVMValueRef *markers = NULL, *others = NULL;
    bool is_private = find_markers(variable, &markers, &others),
         is_tracked = metadata_of(variable, TRACKED_METADATA);
    bool changes = markers && (is_private || !is_tracked);
    if (is_private && is_tracked)
        check_privately(compilation, variable, markers, others);
    for_each_item (marker, markers)
        if (changes)
            LLVMInstructionEraseFromParent(*marker);
    arrfree(markers);
    arrfree(others);
    return changes;
}

static LLVMValueRef *variables_of(LLVMValueRef function)
{
    LLVMValueRef *variables = NULL;
    for_each_instruction_in (variable, function)
        if (LLVMIsAAllocaInst(variable))
            arrput(variables, variable);
    return variables;
}

static void hand_over(struct compilation *compilation, LLVMValueRef variable)
{
    if (is_recursive(function_of(variable)) || LLVMGetAlignment(variable) > HEDDLE_MEMORY_ALIGNMENT)
        compilation->execution.refusal = "it passes on the address of a variable under recursion";
    LLVMValueRef *users = users_of(variable);
    for_each_item (user, users)
        if (calls_prefix(*user, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(*user);
    arrfree(users);
    emit_at_start(compilation, function_of(variable));
    replace_and_erase(variable, emit_screened_local(compilation, bytes_of_variable(compilation, variable),
                                                    starts_unwritten(variable)));
}

static void settle_function(struct compilation *compilation, LLVMValueRef function)
{
    /* Each variable that goes into registers shows where the pointers in it lead. */
    for (bool has_changed = true; has_changed;) {
        run_llvm_passes(compilation, function, "sroa,instsimplify");
        LLVMValueRef *variables = variables_of(function);
        has_changed = false;
        for_each_item (variable, variables)
            has_changed |= settle(compilation, *variable);
        arrfree(variables);
    }
    LLVMValueRef *variables = variables_of(function);
    for_each_item (variable, variables)
        if (metadata_of(*variable, TRACKED_METADATA))
            hand_over(compilation, *variable);
    arrfree(variables);
}

void settle_screened_locals(struct compilation *compilation)
{
    if (!is_screened(compilation))
        return;
    choose_functions_to_inline(compilation);
    run_llvm_passes(compilation, NULL, "always-inline,globaldce");
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function))
            settle_function(compilation, function);
    lower_suspicions(compilation);
}
