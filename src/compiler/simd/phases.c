#include "compiler/simd/phases.h"

#include "compiler/ir/clone.h"
#include "compiler/ir/graph.h"
#include "compiler/simd/crossings.h"
#include "compiler/simd/primitives.h"

#define SLOT_LOAD "heddle.slot_load."
#define SLOT_STORE "heddle.slot_store."

struct splitter {
    struct compilation *compilation;
    LLVMBuilderRef builder;
    LLVMValueRef region;
    LLVMBasicBlockRef prologue;       /* a new entry block, with which every phase starts */
    LLVMBasicBlockRef *ends, *starts; /* the blocks before and behind each barrier */
    struct phases phases;
};

static int number_in_call(LLVMValueRef instruction, const char *prefix)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && starts_with(name_of(callee), prefix)
               ? (int)LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0))
               : -1;
}

int slot_loaded_by(LLVMValueRef instruction)
{
    return number_in_call(instruction, SLOT_LOAD);
}

int slot_stored_by(LLVMValueRef instruction)
{
    return number_in_call(instruction, SLOT_STORE);
}

int phase_awaited_by(LLVMValueRef instruction)
{
    return number_in_call(instruction, PHASE_WAIT);
}

/* Calls a function that stands for an operation on the numbered slot or phase. */
static LLVMValueRef build_numbered(LLVMBuilderRef builder, const char *name, ptrdiff_t number,
                                   LLVMTypeRef result, LLVMValueRef argument)
{
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMValueRef arguments[] = {LLVMConstInt(LLVMInt32TypeInContext(context), number, false), argument};
    return build_marker(builder, name, result ? result : LLVMVoidTypeInContext(context), arguments,
                        argument ? 2 : 1);
}

LLVMValueRef build_slot_load(LLVMBuilderRef builder, const struct phases *phases, int slot)
{
    return build_numbered(builder, SLOT_LOAD, slot, phases->slot_types[slot], NULL);
}

void build_slot_store(LLVMBuilderRef builder, int slot, LLVMValueRef value)
{
    build_numbered(builder, SLOT_STORE, slot, NULL, value);
}

static void cut_blocks(struct splitter *splitter)
{
    splitter->prologue = add_prologue(splitter->region);
    LLVMValueRef *barriers = NULL;
    for_each_instruction_in (instruction, splitter->region)
        if (is_barrier(instruction))
            arrput(barriers, instruction);
    /* From the last, so that each instruction of a long block moves only once. */
    for (ptrdiff_t i = arrlen(barriers) - 1; i >= 0; i--)
        split_block_before(barriers[i]);
    for_each_item (barrier, barriers) {
        arrput(splitter->starts, LLVMGetInstructionParent(*barrier));
        arrput(splitter->ends, only_predecessor(LLVMGetInstructionParent(*barrier)));
        LLVMInstructionEraseFromParent(*barrier);
    }
    arrfree(barriers);
}

static LLVMValueRef load_variable(LLVMBuilderRef builder, const void *context)
{
    LLVMValueRef variable = *(const LLVMValueRef *)context;
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(variable), variable, "");
}

/* The value goes through a variable, from which each phase gets its own SSA form back. */
static void pass_through_slot(struct splitter *splitter, const struct crossing *crossing)
{
    LLVMBuilderRef builder = splitter->builder;
    LLVMTypeRef type = LLVMTypeOf(crossing->value);
    int slot = (int)arrlen(splitter->phases.slot_types);
    arrput(splitter->phases.slot_types, type);
    position_before(builder, LLVMGetFirstInstruction(splitter->prologue));
    LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
    reload_at_uses(builder, crossing->value, load_variable, (const void *)&variable);
    LLVMBuildStore(builder, crossing->value, variable);
    for_each_item (cut, crossing->cuts) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each cut has an end */
        position_before(builder, LLVMGetBasicBlockTerminator(splitter->ends[*cut]));
        build_slot_store(builder, slot, LLVMBuildLoad2(builder, type, variable, ""));
        position_before(builder, LLVMGetFirstInstruction(splitter->starts[*cut]));
        LLVMBuildStore(builder, build_slot_load(builder, &splitter->phases, slot), variable);
    }
}

static void carry_live_values(struct splitter *splitter)
{
    struct crossing *crossings = find_crossings(splitter->region, splitter->starts);
    for_each_item (crossing, crossings)
        if (can_recompute(crossing->value))
            move_to_prologue(splitter->builder, crossing->value, splitter->prologue);
    for_each_item (crossing, crossings)
        if (LLVMGetInstructionParent(crossing->value) != splitter->prologue)
            pass_through_slot(splitter, crossing);
    crossings_free(crossings);
}

static void end_phases_at_cuts(struct splitter *splitter)
{
    for (int i = 0; i < arrlen(splitter->ends); i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(splitter->ends[i]);
        position_before(splitter->builder, branch);
        build_numbered(splitter->builder, PHASE_WAIT, i + 1, NULL, NULL);
        LLVMBuildRetVoid(splitter->builder);
        LLVMInstructionEraseFromParent(branch);
    }
}

static void drop_idle_slot_stores(LLVMValueRef phase)
{
    for_each_instruction_in (instruction, phase) {
        int slot = slot_stored_by(instruction);
        if (slot >= 0 && (slot_loaded_by(value_stored_in_slot(instruction)) == slot ||
                          LLVMIsUndef(value_stored_in_slot(instruction))))
            LLVMInstructionEraseFromParent(instruction);
    }
}

static bool is_reducible(LLVMValueRef function)
{
    struct graph graph = graph_of(function);
    bool reducible = true;
    for (int n = 0; n < graph.count; n++)
        for_each_item (to, graph.nodes[n].successors)
            reducible &= *to > n || dominates(&graph, *to, n);
    graph_free(&graph);
    return reducible;
}

void make_reducible(struct compilation *compilation, LLVMValueRef function)
{
    run_llvm_passes(compilation, function, "lower-switch");
    /* LLVM 22 loses values if both edges of one branch lead to entries of such a cycle. */
    if (!is_reducible(function))
        run_llvm_passes(compilation, function, "break-crit-edges");
    run_llvm_passes(compilation, function, "fix-irreducible");
}

/* Extracts a phase, and then those that its threads go on to. */
static void extract_phase(struct splitter *splitter, int number, LLVMBasicBlockRef start)
{
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(splitter->prologue), 0, start);
    LLVMValueRef phase = clone_reachable_code(splitter->region, "heddle.phase");
    splitter->phases.functions[number] = phase;
    run_llvm_passes(splitter->compilation, phase, "mem2reg,early-cse,simplifycfg,adce");
    drop_idle_slot_stores(phase);
    make_reducible(splitter->compilation, phase);
    run_llvm_passes(splitter->compilation, phase, "loop-simplify,lcssa");
    for_each_instruction_in (instruction, phase) {
        int next = phase_awaited_by(instruction);
        if (next >= 0 && !splitter->phases.functions[next])
            extract_phase(splitter, next, splitter->starts[next - 1]);
    }
}

struct phases split_at_barriers(struct compilation *compilation, LLVMValueRef region)
{
    struct splitter splitter = {.compilation = compilation,
                                .builder = LLVMCreateBuilderInContext(compilation->context),
                                .region = region,
                                .starts = zeroed_array(0, sizeof(LLVMBasicBlockRef))};
    cut_blocks(&splitter);
    if (arrlen(splitter.starts) > 0)
        carry_live_values(&splitter);
    end_phases_at_cuts(&splitter);
    splitter.phases.functions = zeroed_array(arrlen(splitter.starts) + 1, sizeof(LLVMValueRef));
    extract_phase(&splitter, 0, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(splitter.prologue), 0));
    arrfree(splitter.ends);
    arrfree(splitter.starts);
    LLVMDisposeBuilder(splitter.builder);
    return splitter.phases;
}

void phases_free(struct phases *phases)
{
    for_each_item (function, phases->functions)
        if (*function)
            LLVMDeleteFunction(*function);
    arrfree(phases->functions);
    arrfree(phases->slot_types);
}
