/* The reference engine's part of the compiler. Each thread runs the kernel as it is, on a fiber, and the
 * runtime does all the rest; it only has to be told where threads may wait for each other. */
#include "compiler/check/hooks.h"
#include "compiler/ir/graph.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"

static bool sees_lanes(LLVMValueRef function)
{
    return traits_of(function) & SEES_LANES;
}

/* Lanes are together only if they came by the same calls, so each path needs a site of its own. */
static void inline_paths_to_active_masks(struct compilation *compilation)
{
    function_set paths = functions_where(compilation->module, sees_lanes);
    if (!paths)
        return;
    add_callers(&paths, NULL);
    for (ptrdiff_t i = 0; i < hmlen(paths); i++) {
        forget_debugging(paths[i].key);
        if (!LLVMIsDeclaration(paths[i].key))
            force_inlining(paths[i].key);
    }
    hmfree(paths);
    run_llvm_passes(compilation, NULL, "always-inline,globaldce");
}

static void number_sites(struct compilation *compilation, LLVMValueRef function, uint32_t *sites)
{
    struct graph graph = graph_of(function);
    for_each_item (node, graph.nodes)
        for_each_instruction (call, node->block)
            if (calls_primitive_that(call, SEES_LANES))
                LLVMSetOperand(call, 0, emit_i32(compilation, ++*sites));
    graph_free(&graph);
}

static bool may_be_polling(LLVMValueRef instruction)
{
    bool is_access = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    return LLVMIsAtomic(instruction) || (is_access && LLVMGetVolatile(instruction));
}

/* No other thread may run between the checker's look at an access and the access. */
static LLVMValueRef start_of_access(const struct compilation *compilation, LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction))
        return instruction;
    LLVMValueRef base =
        place_of(compilation, LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) != NULL)).base;
    return is_call_to(base, CHECK_PREFIX "access") ? base : instruction;
}

static void add_polls(struct compilation *compilation, LLVMValueRef function)
{
    for_each_instruction_in (instruction, function) {
        if (may_be_polling(instruction)) {
            emit_before(compilation, start_of_access(compilation, instruction));
            emit_call_to(compilation, primitive_name(PRIMITIVE_POLL), compilation->void_type, NO_VALUES);
        }
    }
}

void lower_for_reference_engine(struct compilation *compilation)
{
    inline_paths_to_active_masks(compilation);
    /* What is left in other functions is under recursion, and counts as earlier than the root's. */
    uint32_t sites = lanes_reconverge(compilation) ? HEDDLE_SITE_ALWAYS_CONVERGES : 0;
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function))
            continue;
        add_polls(compilation, function);
        if (function != compilation->root)
            number_sites(compilation, function, &sites);
    }
    number_sites(compilation, compilation->root, &sites);
}
