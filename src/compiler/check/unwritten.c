#include "compiler/check/unwritten.h"

#include <limits.h>
#include <llvm-c/DebugInfo.h>

#include "compiler/ir/graph.h"
#include "compiler/support/call_graph.h"

/* Clearing the companion of a larger one would cost each thread more than its work. */
enum { LARGEST_WATCHED = 1024 };

static LLVMValueRef unchecked(const struct compilation *compilation, LLVMValueRef access)
{
    set_metadata(access, UNCHECKED_METADATA, LLVMMDNodeInContext(compilation->context, NULL, 0));
    return access;
}

static void emit_fill(struct compilation *compilation, LLVMValueRef flags, uint64_t bytes, bool is_written)
{
    if (bytes > sizeof(uint64_t)) {
        unchecked(compilation,
                  LLVMBuildMemSet(compilation->builder, flags,
                                  LLVMConstInt(compilation->i8, is_written ? UINT8_MAX : 0, false),
                                  emit_i64(compilation, bytes), 1));
        return;
    }
    LLVMTypeRef type = LLVMIntTypeInContext(compilation->context, (unsigned)bytes * CHAR_BIT);
    LLVMValueRef store = LLVMBuildStore(compilation->builder,
                                        is_written ? LLVMConstAllOnes(type) : LLVMConstNull(type), flags);
    LLVMSetAlignment(unchecked(compilation, store), 1);
}

struct companion add_companion(struct compilation *compilation, LLVMValueRef variable)
{
    struct companion companion = {variable, .bytes = bytes_of_variable(compilation, variable)};
    emit_at_start(compilation, function_of(variable));
    companion.flags = emit_local(compilation, companion.bytes, LLVMGetAlignment(variable));
    emit_fill(compilation, companion.flags, companion.bytes, false);
    LLVMValueRef *users = users_of(variable);
    for_each_item (user, users) {
        if (calls_prefix(*user, "llvm.lifetime.start")) {
            emit_before(compilation, *user);
            emit_fill(compilation, companion.flags, companion.bytes, false);
        }
    }
    arrfree(users);
    return companion;
}

/* An address that is out of bounds is another check's to report. */
static LLVMValueRef emit_flags_of(struct compilation *compilation, struct companion companion,
                                  LLVMValueRef address, uint64_t bytes)
{
    struct place place = place_of(compilation, address);
    if (is_within_variable(compilation, place, bytes))
        return emit_offset(compilation, companion.flags, (uint64_t)place.offset);
    LLVMValueRef offset = emit_intrinsic(compilation, "llvm.umin", compilation->i64,
                                         VALUES(emit_distance(compilation, companion.variable, address),
                                                emit_i64(compilation, companion.bytes - bytes)));
    return LLVMBuildInBoundsGEP2(compilation->builder, compilation->i8, companion.flags, &offset, 1, "");
}

void emit_note_of_write(struct compilation *compilation, struct companion companion, LLVMValueRef address,
                        uint64_t bytes)
{
    if (bytes == 0 || bytes >= companion.bytes)
        emit_fill(compilation, companion.flags, companion.bytes, true);
    else
        emit_fill(compilation, emit_flags_of(compilation, companion, address, bytes), bytes, true);
}

LLVMValueRef emit_is_unwritten(struct compilation *compilation, struct companion companion,
                               LLVMValueRef address)
{
    LLVMValueRef flag = LLVMBuildLoad2(compilation->builder, compilation->i8,
                                       emit_flags_of(compilation, companion, address, 1), "");
    return LLVMBuildIsNull(compilation->builder, unchecked(compilation, flag), "");
}

/* False if the address goes anywhere else. */
static bool find_accesses(LLVMValueRef address, LLVMValueRef **accesses)
{
    for_each_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
            if (!find_accesses(user, accesses))
                return false;
        } else if (LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address) ||
                   (LLVMIsAMemIntrinsic(user) && LLVMGetOperand(user, 0) == address)) {
            arrput(*accesses, user);
        } else if (!LLVMIsAMemIntrinsic(user) && !calls_prefix(user, "llvm.lifetime.")) {
            return false;
        }
    }
    return true;
}

/* GPU code often hands on a value that only some threads have set, as to a shuffle. */
static bool is_computed_with(const struct compilation *compilation, LLVMValueRef load)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(load);
    if (!LLVMIsALoadInst(load) || !is_used(compilation, load) || (location && is_in_system_header(location)))
        return false;
    for_each_use (use, load) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_handed_on = LLVMIsAPHINode(user) || LLVMIsAReturnInst(user) || LLVMIsASelectInst(user) ||
                            (LLVMIsACallInst(user) && !LLVMIsAIntrinsicInst(user)) ||
                            (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == load &&
                             !LLVMIsALoadInst(place_of(compilation, LLVMGetOperand(user, 1)).base));
        if (!is_handed_on)
            return true;
    }
    return false;
}

/* 0 if it is not a constant. */
static uint64_t bytes_written_by(const struct compilation *compilation, LLVMValueRef access)
{
    if (LLVMIsAStoreInst(access))
        return LLVMStoreSizeOfType(compilation->layout, LLVMTypeOf(LLVMGetOperand(access, 0)));
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(access, 2));
    return length ? LLVMConstIntGetZExtValue(length) : 0;
}

static bool comes_before(const struct graph *graph, LLVMValueRef first, LLVMValueRef second)
{
    int from = node_of(graph, first), to = node_of(graph, second);
    if (from != to || to == NO_NODE)
        return to == NO_NODE || (from != NO_NODE && dominates(graph, from, to));
    while (first && first != second)
        first = LLVMGetNextInstruction(first);
    return first;
}

/* Most variables start with a value. Uses are listed from the last to the first. */
static bool needs_test(const struct compilation *compilation, const struct graph *graph,
                       LLVMValueRef *accesses, uint64_t bytes, LLVMValueRef load)
{
    enum { MOST_TRIES = 4 };
    if (!is_computed_with(compilation, load))
        return false;
    int tries = 0;
    for (ptrdiff_t i = arrlen(accesses); i-- > 0 && tries < MOST_TRIES;) {
        if (LLVMIsALoadInst(accesses[i]) || bytes_written_by(compilation, accesses[i]) < bytes)
            continue;
        tries++;
        if (comes_before(graph, accesses[i], load))
            return false;
    }
    return true;
}

static void watch(struct compilation *compilation, const struct graph *graph, LLVMValueRef variable,
                  LLVMValueRef *accesses, LLVMValueRef name)
{
    uint64_t bytes = bytes_of_variable(compilation, variable);
    struct companion companion = {0};
    for_each_item (load, accesses) {
        if (!needs_test(compilation, graph, accesses, bytes, *load))
            continue;
        companion = companion.flags ? companion : add_companion(compilation, variable);
        emit_before(compilation, *load);
        emit_mistake(compilation, emit_is_unwritten(compilation, companion, LLVMGetOperand(*load, 0)),
                     HEDDLE_USES_UNWRITTEN_VARIABLE, name);
    }
    for_each_item (write, accesses) {
        if (!companion.flags || LLVMIsALoadInst(*write))
            continue;
        emit_before(compilation, *write);
        emit_note_of_write(compilation, companion, LLVMGetOperand(*write, LLVMIsAStoreInst(*write) != NULL),
                           bytes_written_by(compilation, *write));
    }
}

void watch_unwritten_locals(struct compilation *compilation, LLVMValueRef function, struct local_name *names)
{
    LLVMValueRef *variables = NULL;
    for_each_instruction (variable, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(variable) && !metadata_of(variable, TRACKED_METADATA) &&
            bytes_of_variable(compilation, variable) - 1 < LARGEST_WATCHED)
            arrput(variables, variable);
    struct graph graph = graph_of(function);
    for_each_item (variable, variables) {
        LLVMValueRef *accesses = NULL;
        if (find_accesses(*variable, &accesses))
            watch(compilation, &graph, *variable, accesses, hmget(names, *variable));
        arrfree(accesses);
    }
    graph_free(&graph);
    arrfree(variables);
}
