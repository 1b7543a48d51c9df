/* Tells the checker where OpenMP's iterations and tasks begin and end. */
#include <string.h>

#include "compiler/check/hooks.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/symbols.h"

enum { TASK_IS_FINAL = 0x02, TASK_HAS_DESTRUCTORS = 0x08, TASK_IS_DETACHED = 0x40 };

/* `is_shared` is an i1, or null for true. The last two may be null too. */
static void emit_event(struct compilation *compilation, enum heddle_strand_event event,
                       LLVMValueRef is_shared, LLVMValueRef number, LLVMValueRef address)
{
    LLVMValueRef which = emit_i64(compilation, event), zero = emit_i64(compilation, 0);
    emit_hook(compilation, "strand", compilation->void_type,
              VALUES(is_shared ? LLVMBuildSelect(compilation->builder, is_shared, which, zero, "") : which,
                     number ? number : zero, address ? address : LLVMConstNull(compilation->pointer)));
}

static void emit_event_at(struct compilation *compilation, LLVMValueRef instruction,
                          enum heddle_strand_event event, LLVMValueRef is_shared)
{
    emit_before(compilation, instruction);
    emit_event(compilation, event, is_shared, NULL, NULL);
}

/* A program that knows who runs an iteration may give each thread or team a place of its own. */
static bool may_know_runner(LLVMModuleRef module, const char *query)
{
    const char *const queries[] = {query,     "omp_get_ancestor_thread_num",
                                   "ompx_",   "llvm.nvvm.read.ptx.sreg.",
                                   "__ockl_", "__heddle_warp_"};
    for_each_function (function, module)
        if (LLVMGetFirstUse(function) && has_prefix_among(name_of(function), queries, COUNT_OF(queries)))
            return true;
    return false;
}

/* With one thread, or one team, the iterations do run in order. */
static LLVMValueRef emit_is_shared(struct compilation *compilation, LLVMValueRef start, bool among_teams)
{
    emit_before(compilation, start);
    return LLVMBuildICmp(compilation->builder, LLVMIntUGT,
                         emit_call_to(compilation, "__heddle_sharers_of_loop", compilation->i32,
                                      VALUES(emit_i32(compilation, among_teams))),
                         emit_i32(compilation, 1), "");
}

/* The variable that gets the lower bound of each chunk, or null. */
static LLVMValueRef counter_of(LLVMValueRef start)
{
    for_each_use (use, LLVMGetOperand(start, LOOP_LOWER)) {
        LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
        LLVMValueRef user = load && LLVMGetFirstUse(load) ? LLVMGetUser(LLVMGetFirstUse(load)) : NULL;
        if (user && LLVMIsAStoreInst(user))
            return LLVMGetOperand(user, 1);
    }
    return NULL;
}

static bool ends_static_loop(LLVMValueRef instruction)
{
    return is_call_to(instruction, "__kmpc_for_static_fini") ||
           is_call_to(instruction, "__kmpc_distribute_static_fini");
}

/* clang has more than one end for a loop that can be cancelled. Loops of a function do not nest. */
static void mark_ends(struct compilation *compilation, LLVMValueRef start, enum heddle_strand_event event,
                      LLVMValueRef is_shared)
{
    struct graph graph = graph_of(function_of(start));
    bool *is_inside = zeroed_array(graph.count, sizeof(bool));
    int first = node_of(&graph, start);
    is_inside[first] = true;
    for (int n = first; n < graph.count; n++) {
        LLVMValueRef end = n == first ? start : LLVMGetFirstInstruction(graph.nodes[n].block);
        while (end && !ends_static_loop(end))
            end = LLVMGetNextInstruction(end);
        if (is_inside[n] && end)
            emit_event_at(compilation, end, event, dominates(&graph, first, n) ? is_shared : NULL);
        for_each_item (successor, graph.nodes[n].successors)
            is_inside[*successor] |= is_inside[n] && !end;
    }
    arrfree(is_inside);
    graph_free(&graph);
}

/* The iterations of one chunk that the program has asked for run in order. */
static void mark_static_loop(struct compilation *compilation, LLVMValueRef start, bool among_teams)
{
    enum heddle_strand_event begin = among_teams ? HEDDLE_BEGIN_DISTRIBUTE : HEDDLE_BEGIN_LOOP;
    int32_t schedule = loop_schedule(start);
    LLVMValueRef counter = counter_of(start), chunk = LLVMIsAConstantInt(LLVMGetOperand(start, LOOP_CHUNK));
    if (!counter || (schedule >= HEDDLE_SCHEDULE_DISTRIBUTE_CHUNKED) != among_teams)
        return;
    bool goes_by_chunks = schedule != HEDDLE_SCHEDULE_STATIC && schedule != HEDDLE_SCHEDULE_DISTRIBUTE &&
                          !(chunk && LLVMConstIntGetZExtValue(chunk) == 1);
    LLVMValueRef is_shared = emit_is_shared(compilation, start, among_teams), *users = users_of(counter);
    emit_event(compilation, begin, is_shared, NULL, NULL);
    for_each_item (store, users)
        if (LLVMIsAStoreInst(*store) &&
            (goes_by_chunks ? is_load_of(LLVMGetOperand(*store, 0), LLVMGetOperand(start, LOOP_LOWER))
                            : LLVMIsABinaryOperator(LLVMGetOperand(*store, 0)) != NULL))
            emit_event_at(compilation, *store, begin + 1, is_shared);
    arrfree(users);
    mark_ends(compilation, start, begin + 2, is_shared);
}

static void mark_dynamic_loop(struct compilation *compilation, LLVMValueRef start)
{
    LLVMValueRef request = request_after(start);
    if (!request ||
        (loop_schedule(start) != HEDDLE_SCHEDULE_DYNAMIC && loop_schedule(start) != HEDDLE_SCHEDULE_GUIDED))
        return;
    LLVMValueRef is_shared = emit_is_shared(compilation, start, false);
    emit_before(compilation, LLVMGetNextInstruction(request));
    emit_event(compilation, HEDDLE_TAKE_CHUNK, is_shared, request, NULL);
}

/* The first value that the loop's hint of this name has, the hint itself if it has none, or null. */
static LLVMValueRef hint_of(LLVMValueRef back_branch, const char *name)
{
    LLVMValueRef loop = metadata_of(back_branch, "llvm.loop");
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++) {
        LLVMValueRef hint = LLVMIsAMDNode(LLVMGetOperand(loop, i));
        unsigned count = hint ? LLVMGetMDNodeNumOperands(hint) : 0, length = 0;
        const char *text =
            count && LLVMGetOperand(hint, 0) ? LLVMGetMDString(LLVMGetOperand(hint, 0), &length) : NULL;
        if (text && length == strlen(name) && memcmp(text, name, length) == 0)
            return count > 1 ? LLVMGetOperand(hint, 1) : hint;
    }
    return NULL;
}

/* clang makes a function of each `ordered simd` region. */
static bool has_ordered_region(const struct graph *graph, int header)
{
    for (int n = header; n < graph->nodes[header].loop_end; n++)
        for_each_instruction (instruction, graph->nodes[n].block)
            if (calls_prefix(instruction, "__captured_stmt"))
                return true;
    return false;
}

/* `#pragma clang loop` gives the same hints, but to a loop of the language's own, which has to make progress.
 */
static void mark_simd_loop(struct compilation *compilation, const struct graph *graph, int header)
{
    const int *predecessors = graph->nodes[header].predecessors, test = test_of_loop(graph, header);
    if (arrlen(predecessors) != 2 || test == NO_NODE)
        return;
    bool is_latch_first = loop_contains(graph, header, predecessors[0]);
    LLVMValueRef back = LLVMGetBasicBlockTerminator(graph->nodes[predecessors[!is_latch_first]].block),
                 entry = LLVMGetBasicBlockTerminator(graph->nodes[predecessors[is_latch_first]].block);
    const struct node *after = &graph->nodes[graph->nodes[test].successors[1]];
    LLVMValueRef is_enabled = hint_of(back, "llvm.loop.vectorize.enable"),
                 is_parallel = hint_of(back, "llvm.loop.parallel_accesses"),
                 safe_length = is_parallel ? NULL : hint_of(back, "llvm.loop.vectorize.width");
    if (!is_enabled || LLVMIsNull(is_enabled) || !(is_parallel || safe_length) ||
        hint_of(back, "llvm.loop.mustprogress") || LLVMGetNumSuccessors(entry) != 1 ||
        arrlen(after->predecessors) != 1 || has_ordered_region(graph, header))
        return;
    emit_before(compilation, entry);
    emit_event(compilation, HEDDLE_BEGIN_SIMD, NULL, safe_length, NULL);
    emit_event_at(compilation, back, HEDDLE_NEXT_LANE, NULL);
    emit_event_at(compilation, first_after_phis(after->block), HEDDLE_END_SIMD, NULL);
}

static void mark_task_call(struct compilation *compilation, LLVMValueRef call)
{
    /* The operand is that of the number of dependences, which their list follows. */
    static const struct {
        const char *prefix;
        enum heddle_strand_event event;
        unsigned operand;
    } calls[] = {
        {"__kmpc_omp_task_with_deps", HEDDLE_DEPEND, 3},
        {"__kmpc_omp_task_begin_if0", HEDDLE_UNDEFERRED, 0},
        {"__kmpc_omp_taskwait_deps", HEDDLE_WAIT_FOR_DEPENDENCES, 2},
        {"__kmpc_omp_wait_deps", HEDDLE_WAIT_FOR_DEPENDENCES, 2},
        {"__kmpc_omp_taskwait", HEDDLE_WAIT_FOR_CHILDREN, 0},
        {"__kmpc_taskgroup", HEDDLE_BEGIN_GROUP, 0},
        {"__kmpc_end_taskgroup", HEDDLE_END_GROUP, 0},
    };
    emit_before(compilation, call);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        unsigned operand = calls[i].operand;
        if (!calls_prefix(call, calls[i].prefix))
            continue;
        emit_event(compilation, calls[i].event, NULL, operand ? LLVMGetOperand(call, operand) : NULL,
                   operand ? LLVMGetOperand(call, operand + 1) : NULL);
        return;
    }
    LLVMValueRef is_special = NULL;
    if (is_call_to(call, "__kmpc_omp_task_alloc"))
        is_special =
            LLVMBuildAnd(compilation->builder, LLVMGetOperand(call, 2),
                         emit_i32(compilation, TASK_IS_FINAL | TASK_HAS_DESTRUCTORS | TASK_IS_DETACHED), "");
    else if (calls_prefix(call, "__kmpc_taskloop"))
        is_special = LLVMBuildIsNull(compilation->builder, LLVMGetOperand(call, 3), "");
    else if (calls_prefix(call, "__kmpc_taskred") || calls_prefix(call, "__kmpc_task_reduction"))
        is_special = emit_i32(compilation, 1);
    if (is_special)
        emit_event(compilation, HEDDLE_IGNORE_TASKS, NULL, is_special, NULL);
}

static void mark_tasks(struct compilation *compilation, LLVMValueRef function)
{
    bool is_task = strstr(name_of(function), "omp_task_entry") && LLVMCountParams(function) == 2;
    for_each_instruction_in (instruction, function) {
        if (calls_prefix(instruction, "__kmpc_"))
            mark_task_call(compilation, instruction);
        else if (is_task && LLVMIsAReturnInst(instruction))
            emit_event_at(compilation, instruction, HEDDLE_END_TASK, NULL);
    }
    if (!is_task)
        return;
    emit_at_start(compilation, function);
    emit_event(compilation, HEDDLE_BEGIN_TASK, NULL, NULL, LLVMGetParam(function, 1));
}

static void mark_shared_loops(struct compilation *compilation, bool knows_thread)
{
    LLVMModuleRef module = compilation->module;
    LLVMValueRef *among_threads = knows_thread ? NULL : static_loop_starts(module),
                 *dynamic = knows_thread ? NULL : dispatched_loop_starts(module),
                 *among_teams =
                     may_know_runner(module, "omp_get_team_num") ? NULL : distribute_loop_starts(module);
    for_each_item (start, among_threads)
        mark_static_loop(compilation, *start, false);
    for_each_item (start, dynamic)
        mark_dynamic_loop(compilation, *start);
    for_each_item (start, among_teams)
        if (!hands_chunks_to_region(*start))
            mark_static_loop(compilation, *start, true);
    arrfree(among_threads);
    arrfree(dynamic);
    arrfree(among_teams);
}

void mark_strands(struct compilation *compilation)
{
    if (!compilation->request->check || compilation->language != HEDDLE_LANGUAGE_OPENMP)
        return;
    bool knows_thread = may_know_runner(compilation->module, "omp_get_thread_num");
    mark_shared_loops(compilation, knows_thread);
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (!knows_thread)
            mark_tasks(compilation, function);
        struct graph graph = graph_of(function);
        for (int n = 0; n < graph.count; n++)
            if (is_loop_header(&graph, n))
                mark_simd_loop(compilation, &graph, n);
        graph_free(&graph);
    }
}
