/* A local variable stays on the stack if each access to it shows which variable it is for. Any other becomes
 * an object of the checker's, with margins and a record of its accesses, since other threads may reach it
 * too. */
#include <llvm-c/DebugInfo.h>

#include "compiler/check/hooks.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/debug_info.h"

enum { VARIABLE_NAME = 1, LARGEST_NATURAL_ALIGNMENT = 64 };

/* Anything smaller may be a scalar that clang copies into a region whether or not it has a value. */
enum { SMALLEST_TEAM_ARRAY = 32 };

struct local_name *name_locals(struct compilation *compilation, LLVMValueRef function)
{
    struct local_name *names = NULL;
    hmdefault(names, LLVMConstNull(compilation->pointer));
    for_each_instruction_in (instruction, function) {
        FOR_EACH_IN_LIST(LLVMDbgRecordRef, record, LLVMGetFirstDbgRecord(instruction), LLVMGetNextDbgRecord)
        {
            LLVMValueRef variable = LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare
                                        ? LLVMDbgVariableRecordGetValue(record, 0)
                                        : NULL;
            if (!variable)
                continue;
            char *name =
                metadata_text(compilation->context, LLVMDbgVariableRecordGetVariable(record), VARIABLE_NAME);
            hmput(names, variable, emit_text(compilation, name));
            free(name);
        }
    }
    return names;
}

/* A copy may bring unwritten bytes with it, which have to be followed. */
static bool is_plain_bulk_access(const struct compilation *compilation, LLVMValueRef call,
                                 LLVMValueRef address)
{
    LLVMValueRef bytes = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    if (!bytes ||
        !is_within_variable(compilation, place_of(compilation, address), LLVMConstIntGetZExtValue(bytes)))
        return false;
    return calls_prefix(call, "llvm.memset") || LLVMGetOperand(call, 0) != address ||
           (LLVMIsAConstant(LLVMGetOperand(call, 1)) &&
            bytes_of_variable(compilation, place_of(compilation, LLVMGetOperand(call, 1)).base));
}

static bool gets_around(const struct compilation *compilation, LLVMValueRef address)
{
    for_each_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_seen;
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user))
            is_seen = !gets_around(compilation, user);
        else if (LLVMIsAStoreInst(user))
            is_seen = LLVMGetOperand(user, 0) != address;
        else if (LLVMIsAMemIntrinsic(user))
            is_seen = is_plain_bulk_access(compilation, user, address);
        else /* What clang hands to the OpenMP library, later passes want to find as it is. */
            is_seen = LLVMIsALoadInst(user) || calls_prefix(user, "llvm.lifetime.") ||
                      calls_prefix(user, "__kmpc_");
        if (!is_seen)
            return true;
    }
    return false;
}

static void mark_for_screening(struct compilation *compilation, LLVMValueRef variable, uint64_t bytes,
                               bool is_teams)
{
    LLVMValueRef mark = LLVMMDNodeInContext(compilation->context, NULL, 0), local = variable;
    if (!LLVMIsAAllocaInst(variable)) {
        emit_at_start(compilation, function_of(variable));
        local = emit_local(compilation, bytes, LARGEST_NATURAL_ALIGNMENT);
        replace_and_erase(variable, local);
    }
    set_metadata(local, TRACKED_METADATA, mark);
    set_metadata(local, UNWRITTEN_METADATA, is_teams ? mark : NULL);
}

static void hand_over(struct compilation *compilation, LLVMValueRef variable, uint64_t bytes,
                      uint64_t alignment, LLVMValueRef name)
{
    bool is_teams = !LLVMIsAAllocaInst(variable) && bytes >= SMALLEST_TEAM_ARRAY;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(variable);
    LLVMValueRef *users = users_of(variable);
    for_each_item (user, users) {
        if (calls_prefix(*user, "llvm.lifetime.start") && !location)
            location = LLVMInstructionGetDebugLoc(*user);
        if (calls_prefix(*user, "llvm.lifetime.") || is_call_to(*user, "__kmpc_free_shared"))
            LLVMInstructionEraseFromParent(*user);
    }
    arrfree(users);
    if (is_screened(compilation)) {
        mark_for_screening(compilation, variable, bytes, is_teams);
        return;
    }
    emit_at_start(compilation, function_of(variable));
    if (location)
        LLVMSetCurrentDebugLocation2(compilation->builder, location);
    replace_and_erase(variable,
                      emit_hook(compilation, "local", compilation->pointer,
                                VALUES(emit_i64(compilation, bytes), emit_i64(compilation, alignment),
                                       emit_i64(compilation, is_teams), name)));
}

static bool is_fixed_shared_local(LLVMValueRef instruction)
{
    return is_call_to(instruction, "__kmpc_alloc_shared") &&
           LLVMIsAConstantInt(LLVMGetOperand(instruction, 0));
}

void track_locals(struct compilation *compilation, LLVMValueRef function, struct local_name *names)
{
    LLVMValueRef *tracked = NULL;
    for_each_instruction_in (variable, function)
        if (is_fixed_shared_local(variable) ||
            (LLVMIsAAllocaInst(variable) && !is_dynamic_local(variable) &&
             bytes_of_variable(compilation, variable) && gets_around(compilation, variable)))
            arrput(tracked, variable);
    for_each_item (variable, tracked) {
        bool is_on_stack = LLVMIsAAllocaInst(*variable);
        hand_over(compilation, *variable,
                  is_on_stack ? bytes_of_variable(compilation, *variable)
                              : LLVMConstIntGetZExtValue(LLVMGetOperand(*variable, 0)),
                  is_on_stack ? LLVMGetAlignment(*variable) : LARGEST_NATURAL_ALIGNMENT,
                  hmget(names, *variable));
    }
    for_each_block (block, function) {
        if (!tracked || is_screened(compilation) || !LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            continue;
        emit_before(compilation, LLVMGetBasicBlockTerminator(block));
        emit_hook(compilation, "drop_locals", compilation->void_type,
                  VALUES(emit_i64(compilation, arrlen(tracked))));
    }
    arrfree(tracked);
}
