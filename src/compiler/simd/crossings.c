#include "compiler/simd/crossings.h"

#include "compiler/ir/graph.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/shape.h"

enum {
    /* The most instructions worth repeating behind each cut to save one slot. */
    RECOMPUTING_BUDGET = 24,
    NO_CUT = -1,
};

struct search {
    struct graph graph;
    int *cut_before;       /* for each node */
    LLVMValueRef *live_in; /* for each node: the last value found to be live there */
};

static int *nodes_that_use(const struct graph *graph, LLVMValueRef value)
{
    int *nodes = NULL;
    for_each_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAPHINode(user))
            arrput(nodes, node_of(graph, user));
        for (unsigned i = 0; LLVMIsAPHINode(user) && i < LLVMCountIncoming(user); i++)
            if (LLVMGetIncomingValue(user, i) == value)
                arrput(nodes, node_of_block(graph, LLVMGetIncomingBlock(user, i)));
    }
    return nodes;
}

static int *cuts_crossed_by(struct search *search, LLVMValueRef value)
{
    int *cuts = NULL, *work = nodes_that_use(&search->graph, value), home = node_of(&search->graph, value);
    while (arrlen(work) > 0) {
        int n = arrpop(work);
        if (n == home || search->live_in[n] == value)
            continue;
        search->live_in[n] = value;
        if (search->cut_before[n] != NO_CUT)
            arrput(cuts, search->cut_before[n]);
        for_each_item (from, search->graph.nodes[n].predecessors)
            arrput(work, *from);
    }
    arrfree(work);
    return cuts;
}

struct crossing *find_crossings(LLVMValueRef function, const LLVMBasicBlockRef *starts)
{
    struct search search = {.graph = graph_of(function)};
    search.live_in = zeroed_array(search.graph.count, sizeof *search.live_in);
    search.cut_before = zeroed_array(search.graph.count, sizeof *search.cut_before);
    for_each_item (cut, search.cut_before)
        *cut = NO_CUT;
    for (int cut = 0; cut < arrlen(starts); cut++)
        search.cut_before[node_of_block(&search.graph, starts[cut])] = cut;
    struct crossing *crossings = NULL;
    for_each_instruction_in (instruction, function) {
        struct crossing crossing = {instruction, cuts_crossed_by(&search, instruction)};
        if (crossing.cuts)
            arrput(crossings, crossing);
    }
    arrfree(search.cut_before);
    arrfree(search.live_in);
    graph_free(&search.graph);
    return crossings;
}

void crossings_free(struct crossing *crossings)
{
    for_each_item (crossing, crossings)
        arrfree(crossing->cuts);
    arrfree(crossings);
}

LLVMBasicBlockRef add_prologue(LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMBasicBlockRef prologue = LLVMInsertBasicBlockInContext(context, entry, "");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, prologue);
    LLVMBuildBr(builder, entry);
    LLVMDisposeBuilder(builder);
    return prologue;
}

static bool fits_budget(LLVMValueRef value, int *budget)
{
    if (!LLVMIsAInstruction(value))
        return true;
    if (--*budget < 0 || !is_pure(value) ||
        (is_division(value) && !LLVMIsAConstantInt(LLVMGetOperand(value, 1))))
        return false;
    /* Math is dear, and each copy of a freeze may choose another value. */
    if (LLVMIsAFreezeInst(value) || (callee_of(value) && !linear_bits(LLVMTypeOf(value))))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!fits_budget(LLVMGetOperand(value, i), budget))
            return false;
    return true;
}

bool can_recompute(LLVMValueRef value)
{
    return fits_budget(value, &(int){RECOMPUTING_BUDGET});
}

void move_to_prologue(LLVMBuilderRef builder, LLVMValueRef value, LLVMBasicBlockRef prologue)
{
    if (!LLVMIsAInstruction(value) || LLVMGetInstructionParent(value) == prologue)
        return;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        move_to_prologue(builder, LLVMGetOperand(value, i), prologue);
    LLVMInstructionRemoveFromParent(value);
    position_before(builder, LLVMGetBasicBlockTerminator(prologue));
    LLVMInsertIntoBuilder(builder, value);
}

void reload_at_uses(LLVMBuilderRef builder, LLVMValueRef value, reloader *reload, const void *context)
{
    LLVMValueRef *users = users_of(value);
    for_each_item (user, users)
        for (int i = 0; i < LLVMGetNumOperands(*user); i++) {
            if (LLVMGetOperand(*user, i) != value)
                continue;
            position_before(builder, LLVMIsAPHINode(*user)
                                         ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(*user, i))
                                         : *user);
            LLVMSetOperand(*user, i, reload(builder, context));
        }
    arrfree(users);
    position_before(builder, first_that_may_use(value));
}
