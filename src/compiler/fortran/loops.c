/* flang outlines the body of a shared loop, and hands it to one call of the runtime. This writes the loop out
 * as clang does, with its counter in memory, so that the later passes know it. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "abi/fortran.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/openmp/parallel_call.h"
#include "compiler/openmp/team_awareness.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { CALL_IDENT, CALL_BODY, CALL_DATA, CALL_COUNT };
enum { MARK_SCHEDULE, MARK_THREAD_CHUNK, MARK_TEAM_CHUNK };

struct loop {
    struct compilation *compilation;
    LLVMValueRef call;
    LLVMTypeRef type; /* of the counter */
    int32_t schedule;
    bool has_barrier;
    LLVMValueRef thread_chunk, team_chunk;               /* of 64 bits */
    LLVMValueRef is_last, lower, upper, stride, counter; /* variables */
};

static bool is_among_teams(LLVMValueRef call)
{
    return calls_prefix(call, "__kmpc_distribute_static_loop_");
}

static bool is_composite(LLVMValueRef call)
{
    return calls_prefix(call, "__kmpc_distribute_for_static_loop_");
}

static bool is_loop_call(LLVMValueRef value)
{
    return is_among_teams(value) || is_composite(value) || calls_prefix(value, "__kmpc_for_static_loop_");
}

/* Null for a loop that flang has made late, as for `workshare`. */
static LLVMValueRef find_mark(LLVMValueRef call)
{
    struct graph graph = graph_of(function_of(call));
    int node = node_of(&graph, call);
    LLVMValueRef at = node == NO_NODE ? NULL : LLVMGetPreviousInstruction(call);
    while (node != NO_NODE && !(at && (is_call_to(at, HEDDLE_LOOP_MARK) || is_loop_call(at)))) {
        if (at) {
            at = LLVMGetPreviousInstruction(at);
        } else {
            node = node == 0 ? NO_NODE : graph.nodes[node].dominator;
            at = node == NO_NODE ? NULL : LLVMGetLastInstruction(graph.nodes[node].block);
        }
    }
    graph_free(&graph);
    return at && !is_loop_call(at) ? at : NULL;
}

/* Later passes know a combined construct by the one place that its two calls have. flang gives the region's
 * call the place of whatever comes first in it. */
static void place_region(struct compilation *compilation, LLVMValueRef call, bool is_one_construct)
{
    for_each_use (use, function_of(call)) {
        LLVMValueRef opener = LLVMGetUser(use);
        LLVMMetadataRef place = callee_of(opener) && opens_parallel_region(callee_of(opener))
                                    ? LLVMInstructionGetDebugLoc(opener)
                                    : NULL;
        if (place && is_combined(opener, call) != is_one_construct)
            LLVMInstructionSetDebugLoc(
                opener, LLVMDIBuilderCreateDebugLocation(compilation->context, LLVMGetDebugLocLine(call),
                                                         is_one_construct ? LLVMGetDebugLocColumn(call) : 0,
                                                         LLVMDILocationGetScope(place),
                                                         LLVMDILocationGetInlinedAt(place)));
    }
}

static struct loop describe(struct compilation *compilation, LLVMValueRef call)
{
    LLVMValueRef mark = find_mark(call), none = emit_i64(compilation, 0);
    uint64_t schedule =
        mark ? LLVMConstIntGetZExtValue(LLVMGetOperand(mark, MARK_SCHEDULE)) : HEDDLE_SCHEDULE_STATIC_CHUNKED;
    /* The end of its region is the barrier of a combined loop. */
    uint64_t flags = HEDDLE_LOOP_HAS_NO_BARRIER | HEDDLE_LOOP_IS_COMBINED;
    if (!is_among_teams(call))
        place_region(compilation, call, schedule & HEDDLE_LOOP_IS_COMBINED);
    return (struct loop){compilation,
                         call,
                         LLVMTypeOf(LLVMGetOperand(call, CALL_COUNT)),
                         (int32_t)(schedule & ~flags),
                         !(schedule & flags) && !is_among_teams(call) && !is_composite(call),
                         mark ? LLVMGetOperand(mark, MARK_THREAD_CHUNK) : none,
                         .team_chunk = mark ? LLVMGetOperand(mark, MARK_TEAM_CHUNK) : none};
}

static LLVMBasicBlockRef add_block(const struct loop *loop)
{
    return LLVMInsertBasicBlockInContext(loop->compilation->context, LLVMGetInstructionParent(loop->call),
                                         "");
}

/* Goes on in a new block if the condition holds, and returns the block for when it does not. */
static LLVMBasicBlockRef emit_guard(const struct loop *loop, LLVMValueRef condition)
{
    LLVMBasicBlockRef inside = add_block(loop), after = add_block(loop);
    LLVMBuildCondBr(loop->compilation->builder, condition, inside, after);
    LLVMPositionBuilderAtEnd(loop->compilation->builder, inside);
    return after;
}

static void emit_jump(const struct loop *loop, LLVMBasicBlockRef to, LLVMBasicBlockRef next)
{
    LLVMBuildBr(loop->compilation->builder, to);
    LLVMPositionBuilderAtEnd(loop->compilation->builder, next);
}

static LLVMBasicBlockRef emit_header(const struct loop *loop)
{
    LLVMBasicBlockRef header = add_block(loop);
    emit_jump(loop, header, header);
    return header;
}

static LLVMValueRef emit_load(const struct loop *loop, LLVMValueRef variable)
{
    return LLVMBuildLoad2(loop->compilation->builder, loop->type, variable, "");
}

static LLVMValueRef number(const struct loop *loop, uint64_t value)
{
    return LLVMConstInt(loop->type, value, false);
}

/* Its first two arguments are added here. With `is_sized`, its name ends with the counter's type. */
static LLVMValueRef emit_runtime(const struct loop *loop, const char *name, bool is_sized, LLVMTypeRef result,
                                 LLVMValueRef *rest, unsigned count)
{
    LLVMValueRef *arguments = NULL;
    arrput(arguments, LLVMGetOperand(loop->call, CALL_IDENT));
    arrput(arguments, emit_i32(loop->compilation, 0));
    for (unsigned i = 0; i < count; i++)
        arrput(arguments, rest[i]);
    char *whole = is_sized ? format_text("__kmpc_%s_%uu", name, LLVMGetIntTypeWidth(loop->type) / 8)
                           : format_text("__kmpc_%s", name);
    LLVMValueRef call = emit_call_to(loop->compilation, whole, result ? result : loop->compilation->void_type,
                                     arguments, arrlen(arguments));
    free(whole);
    arrfree(arguments);
    return call;
}

/* From the lower bound to `last`. A null step is the stride. */
static void emit_iterations(const struct loop *loop, LLVMValueRef last, LLVMValueRef step)
{
    LLVMBuilderRef builder = loop->compilation->builder;
    LLVMBuildStore(builder, emit_load(loop, loop->lower), loop->counter);
    LLVMBasicBlockRef header = emit_header(loop);
    LLVMValueRef index = emit_load(loop, loop->counter);
    LLVMBasicBlockRef after = emit_guard(loop, LLVMBuildICmp(builder, LLVMIntULE, index, last, ""));
    LLVMValueRef body = LLVMGetOperand(loop->call, CALL_BODY);
    force_inlining(body);
    build_call(builder, body, (LLVMValueRef[]){index, LLVMGetOperand(loop->call, CALL_DATA)},
               LLVMCountParams(body));
    if (heddle_schedule_is_ordered(loop->schedule))
        emit_runtime(loop, "dispatch_fini", true, NULL, NO_VALUES);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, index, step ? step : emit_load(loop, loop->stride), ""),
                   loop->counter);
    emit_jump(loop, header, after);
}

static void emit_chunks(const struct loop *loop, LLVMValueRef last)
{
    LLVMBuilderRef builder = loop->compilation->builder;
    LLVMBasicBlockRef header = emit_header(loop);
    LLVMBasicBlockRef after =
        emit_guard(loop, LLVMBuildICmp(builder, LLVMIntULE, emit_load(loop, loop->lower), last, ""));
    emit_iterations(loop,
                    emit_intrinsic(loop->compilation, "llvm.umin", loop->type,
                                   VALUES(emit_load(loop, loop->upper), last)),
                    number(loop, 1));
    const LLVMValueRef bounds[] = {loop->lower, loop->upper};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        LLVMValueRef bound = emit_load(loop, bounds[i]);
        LLVMBuildStore(builder, LLVMBuildAdd(builder, bound, emit_load(loop, loop->stride), ""), bounds[i]);
    }
    emit_jump(loop, header, after);
}

static void emit_static_loop(const struct loop *loop, int32_t schedule, LLVMValueRef chunk,
                             LLVMValueRef first, LLVMValueRef last)
{
    bool of_teams = schedule >= HEDDLE_SCHEDULE_DISTRIBUTE_CHUNKED;
    LLVMBuildStore(loop->compilation->builder, first, loop->lower);
    LLVMBuildStore(loop->compilation->builder, last, loop->upper);
    LLVMValueRef start =
        emit_runtime(loop, of_teams ? "distribute_static_init" : "for_static_init", true, NULL,
                     VALUES(emit_i32(loop->compilation, schedule), loop->is_last, loop->lower, loop->upper,
                            loop->stride, number(loop, 1), chunk));
    if (deals_single_iterations(start))
        emit_iterations(loop, last, NULL);
    else
        emit_chunks(loop, last);
    emit_runtime(loop, of_teams ? "distribute_static_fini" : "for_static_fini", false, NULL, NO_VALUES);
}

static void emit_among_threads(const struct loop *loop, LLVMValueRef first, LLVMValueRef last)
{
    struct compilation *compilation = loop->compilation;
    LLVMValueRef chunk = LLVMIsNull(loop->thread_chunk)
                             ? number(loop, 1)
                             : LLVMBuildTrunc(compilation->builder, loop->thread_chunk, loop->type, "");
    if (heddle_schedule_is_static(loop->schedule)) {
        emit_static_loop(loop, loop->schedule, chunk, first, last);
        return;
    }
    emit_runtime(loop, "dispatch_init", true, NULL,
                 VALUES(emit_i32(compilation, loop->schedule), first, last, number(loop, 1), chunk));
    LLVMBasicBlockRef header = emit_header(loop);
    LLVMValueRef has_more = emit_runtime(loop, "dispatch_next", true, compilation->i32,
                                         VALUES(loop->is_last, loop->lower, loop->upper, loop->stride));
    LLVMBasicBlockRef after = emit_guard(loop, LLVMBuildIsNotNull(compilation->builder, has_more, ""));
    emit_iterations(loop, emit_load(loop, loop->upper), number(loop, 1));
    emit_jump(loop, header, after);
}

/* Here the region is outside the loop over the team's chunks. By default a team has only one. */
static void emit_composite(const struct loop *loop, LLVMValueRef count)
{
    struct compilation *compilation = loop->compilation;
    LLVMBuilderRef builder = compilation->builder;
    bool has_many = !LLVMIsNull(loop->team_chunk);
    count = LLVMBuildZExt(builder, count, compilation->i64, "");
    LLVMValueRef chunk = emit_call_to(compilation, "__heddle_chunk_for_team", compilation->i64,
                                      VALUES(count, loop->team_chunk));
    LLVMValueRef start = emit_call_to(compilation, "__heddle_start_of_team", compilation->i64, VALUES(chunk));
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), header = emit_header(loop);
    LLVMValueRef first = LLVMBuildPhi(builder, compilation->i64, "");
    LLVMAddIncoming(first, &start, &before, 1);
    LLVMBasicBlockRef after = emit_guard(loop, LLVMBuildICmp(builder, LLVMIntULT, first, count, ""));
    LLVMValueRef end = emit_intrinsic(compilation, "llvm.umin", compilation->i64,
                                      VALUES(LLVMBuildAdd(builder, first, chunk, ""), count));
    emit_among_threads(
        loop, LLVMBuildTrunc(builder, first, loop->type, ""),
        LLVMBuildSub(builder, LLVMBuildTrunc(builder, end, loop->type, ""), number(loop, 1), ""));
    if (has_many) {
        LLVMValueRef next =
            emit_call_to(compilation, "__heddle_next_for_team", compilation->i64, VALUES(first, chunk));
        LLVMAddIncoming(first, &next, (LLVMBasicBlockRef[]){LLVMGetInsertBlock(builder)}, 1);
    }
    emit_jump(loop, has_many ? header : after, after);
}

static void write_out(struct loop *loop)
{
    struct compilation *compilation = loop->compilation;
    LLVMBuilderRef builder = compilation->builder;
    emit_at_start(compilation, function_of(loop->call));
    LLVMValueRef *const variables[] = {&loop->is_last, &loop->lower, &loop->upper, &loop->stride,
                                       &loop->counter};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        *variables[i] = LLVMBuildAlloca(builder, loop->type, "");
    LLVMBasicBlockRef before = LLVMGetInstructionParent(loop->call), rest = split_block_before(loop->call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    emit_before(compilation, loop->call);
    LLVMPositionBuilderAtEnd(builder, before);

    LLVMValueRef count = LLVMGetOperand(loop->call, CALL_COUNT),
                 last = LLVMBuildSub(builder, count, number(loop, 1), "");
    LLVMBasicBlockRef after = emit_guard(loop, LLVMBuildIsNotNull(builder, count, ""));
    if (is_composite(loop->call))
        emit_composite(loop, count);
    else if (is_among_teams(loop->call))
        emit_static_loop(loop,
                         LLVMIsNull(loop->team_chunk) ? HEDDLE_SCHEDULE_DISTRIBUTE
                                                      : HEDDLE_SCHEDULE_DISTRIBUTE_CHUNKED,
                         LLVMBuildTrunc(builder, loop->team_chunk, loop->type, ""), number(loop, 0), last);
    else
        emit_among_threads(loop, number(loop, 0), last);
    emit_jump(loop, after, after);
    if (loop->has_barrier)
        emit_runtime(loop, "barrier", false, NULL, NO_VALUES);
    LLVMBuildBr(builder, rest);
}

/* The call takes the size of the team, which would count as the program's asking for it. */
static void erase_with_operands(LLVMValueRef instruction)
{
    LLVMValueRef *operands = NULL;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (LLVMIsACastInst(LLVMGetOperand(instruction, i)) ||
            is_call_to(LLVMGetOperand(instruction, i), "omp_get_num_threads"))
            arrput(operands, LLVMGetOperand(instruction, i));
    LLVMInstructionEraseFromParent(instruction);
    for_each_item (operand, operands)
        if (!LLVMGetFirstUse(*operand))
            erase_with_operands(*operand);
    arrfree(operands);
}

void rewrite_flang_loops(struct compilation *compilation)
{
    /* Those of `teams` and `distribute` are simply called. */
    for_each_function (function, compilation->module)
        if (strstr(name_of(function), "..omp_par") && !is_address_taken(function))
            force_inlining(function);
    run_llvm_passes(compilation, NULL, "always-inline");
    struct loop *loops = NULL;
    for_each_function (function, compilation->module)
        for_each_instruction_in (call, function)
            if (is_loop_call(call))
                arrput(loops, describe(compilation, call));
    for_each_item (loop, loops) {
        write_out(loop);
        erase_with_operands(loop->call);
    }
    arrfree(loops);
    replace_calls(compilation->module, HEDDLE_LOOP_MARK, NULL);
    run_llvm_passes(compilation, NULL, "always-inline,globaldce");
}
