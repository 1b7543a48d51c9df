/* Decides whether the kernel's serial code needs a main thread, where teams are real threads.
 *
 * clang's SPMD code is meant to run on every thread, but that gives each its own copy of the team's
 * variables. It is right only if no region sees such a variable, or sees it only as the place for a
 * reduction's result: thread 0 writes that, and it is thread 0 that goes on to reduce across teams.
 *
 * It also takes serial code that does nothing but open one region. But clang overlooks the declarations of
 * unused variables, whatever their constructors do, and calls kernels SPMD whose serial code is a loop of the
 * program's: `simd`, `distribute simd`, and `teams loop` inside a separate `target`. */
#include "compiler/ir/graph.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/openmp/parallel_call.h"
#include "compiler/passes.h"
#include "compiler/support/origins.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

/* The loads and stores through an array of captured values. */
struct access {
    LLVMValueRef instruction;
    uint64_t slot;
};

/* clang indexes a [N x ptr] with 0 and the slot, and the wrappers add bytes. */
static uint64_t slot_of(LLVMValueRef address)
{
    int last = LLVMGetNumOperands(address) - 1;
    if (!LLVMIsAConstantInt(LLVMGetOperand(address, last)))
        return UINT64_MAX;
    uint64_t index = LLVMConstIntGetZExtValue(LLVMGetOperand(address, last));
    return last == 1 ? index / sizeof(void *) : index;
}

static void collect_accesses(LLVMValueRef address, uint64_t slot, struct access **accesses)
{
    for_each_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user))
            collect_accesses(user, slot_of(user), accesses);
        else if (LLVMIsALoadInst(user) || LLVMIsAStoreInst(user))
            arrput(*accesses, ((struct access){user, slot}));
    }
}

/* Whether only the thread comes here to which a reduction has returned 1. */
static bool starts_combining(const struct graph *graph, int node)
{
    if (arrlen(graph->nodes[node].predecessors) != 1)
        return false;
    const struct node *from = &graph->nodes[graph->nodes[node].predecessors[0]];
    LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(from->block));
    LLVMValueRef test =
        branch && LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    return test && from->successors[0] == node && calls_prefix(LLVMGetOperand(test, 0), "__kmpc_nvptx_");
}

static bool combines_result(const struct graph *graph, LLVMValueRef instruction)
{
    int node = node_of(graph, instruction);
    if (node == NO_NODE)
        return true;
    for (int before = node; before != 0; before = graph->nodes[before].dominator)
        if (starts_combining(graph, before))
            return true;
    return false;
}

static bool only_takes_result(LLVMValueRef body, uint64_t slot)
{
    struct graph graph = graph_of(body);
    struct access *loads = NULL;
    collect_accesses(LLVMGetParam(body, 0), 0, &loads);
    bool only = true;
    for_each_item (load, loads)
        if (load->slot == slot)
            for_each_use (use, load->instruction)
                only = only && combines_result(&graph, LLVMGetUser(use));
    arrfree(loads);
    graph_free(&graph);
    return only;
}

/* Whether all threads that compute this value get the same. A launch argument is loaded from the block, or on
 * a GPU is a parameter of the root. */
static bool is_common(LLVMValueRef value)
{
    while (LLVMIsAGetElementPtrInst(value) || LLVMIsAAddrSpaceCastInst(value) || LLVMIsALoadInst(value))
        value = LLVMGetOperand(value, 0);
    return LLVMIsAConstant(value) || LLVMIsAIntToPtrInst(value) ||
           (LLVMIsAArgument(value) && is_exported(LLVMGetParamParent(value))) ||
           calls_primitive(value, PRIMITIVE_BLOCK_POINTER);
}

static bool sees_team_variable(LLVMValueRef call)
{
    LLVMValueRef captures = LLVMGetOperand(call, PARALLEL_CAPTURES);
    if (LLVMIsAConstant(captures))
        return false;
    struct access *stores = NULL;
    collect_accesses(captures, 0, &stores);
    bool sees = false;
    for_each_item (store, stores)
        sees = sees || !(is_common(LLVMGetOperand(store->instruction, 0)) ||
                         (store->slot != UINT64_MAX &&
                          only_takes_result(LLVMGetOperand(call, PARALLEL_BODY), store->slot)));
    arrfree(stores);
    return sees;
}

static bool is_local(LLVMValueRef address)
{
    function_set locals = NULL;
    bool is_local = add_locals_behind(&locals, address);
    hmfree(locals);
    return is_local;
}

/* Whether all threads may do this in place of one. They all give a mapped lambda the same captures. */
static bool bears_repeating(LLVMValueRef instruction)
{
    static const char *const harmless[] = {"llvm.", "__kmpc_", "omp_get_", "__nv_", OUTERMOST_PARALLEL};
    if (LLVMIsAStoreInst(instruction))
        return is_local(LLVMGetOperand(instruction, 1)) || is_common(LLVMGetOperand(instruction, 0));
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
        LLVMIsAMemIntrinsic(instruction))
        return is_local(LLVMGetOperand(instruction, 0));
    LLVMValueRef callee = callee_of(instruction);
    if (!callee)
        return !LLVMIsACallInst(instruction);
    return !LLVMIsDeclaration(callee) || has_prefix_among(name_of(callee), harmless, COUNT_OF(harmless));
}

static bool has_effects(LLVMValueRef root)
{
    function_set serial = NULL;
    set_add(&serial, root);
    bool has = false;
    for (ptrdiff_t i = 0; i < hmlen(serial) && !has; i++) {
        struct graph graph = graph_of(serial[i].key);
        for_each_instruction_in (instruction, serial[i].key) {
            if (combines_result(&graph, instruction))
                continue;
            has |= !bears_repeating(instruction);
            if (callee_of(instruction) && !LLVMIsDeclaration(callee_of(instruction)))
                set_add(&serial, callee_of(instruction));
        }
        graph_free(&graph);
    }
    hmfree(serial);
    return has;
}

static bool is_in_loop(LLVMValueRef instruction)
{
    struct graph graph = graph_of(function_of(instruction));
    int node = node_of(&graph, instruction);
    bool is_in = node != NO_NODE && graph.nodes[node].loop != NO_NODE;
    graph_free(&graph);
    return is_in;
}

static bool only_opens_region(const struct compilation *compilation, LLVMValueRef call)
{
    LLVMValueRef *loops = distribute_loop_starts(compilation->module);
    bool only = function_of(call) == compilation->root &&
                (loops ? hands_chunks_to_region(loops[0]) : !is_in_loop(call)) &&
                !has_effects(compilation->root);
    arrfree(loops);
    return only;
}

static bool all_may_run_serial_code(const struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, OUTERMOST_PARALLEL);
    bool may =
        arrlen(calls) == 1 && only_opens_region(compilation, calls[0]) && !sees_team_variable(calls[0]);
    arrfree(calls);
    return may;
}

void find_team_variables(struct compilation *compilation)
{
    if (compilation->execution.engine == HEDDLE_ENGINE_SIMD)
        return;
    compilation->execution.has_main_thread =
        compilation->execution.mode == HEDDLE_KERNEL_GENERIC ||
        (compilation->execution.mode == HEDDLE_KERNEL_SPMD && !all_may_run_serial_code(compilation));
}
