#include "compiler/openmp/carried_values.h"

#include "compiler/check/hooks.h"
#include "compiler/ir/graph.h"
#include "compiler/openmp/loop_call.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/symbols.h"

struct loop {
    LLVMValueRef start;
    bool must_be_sure;
    struct graph graph;
    int header;
};

/* What happens to a variable that is in memory. */
struct history {
    bool is_set_before, is_changed_within;
    bool is_runtimes; /* one of the loop's bounds, or a reduction's copy */
};

/* The loop's counter starts as a load of the lower bound, and a private variable with no value. */
static bool is_carried_in_register(const struct loop *loop, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef first = LLVMGetIncomingValue(phi, i);
        int from = node_of_block(&loop->graph, LLVMGetIncomingBlock(phi, i));
        bool is_counter =
            starts_static_loop(loop->start) && is_load_of(first, LLVMGetOperand(loop->start, LOOP_LOWER));
        if (!loop_contains(&loop->graph, loop->header, from) && !is_counter && !LLVMIsUndef(first))
            return true;
    }
    return false;
}

static bool derives_address(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsAPHINode(user) ||
           LLVMIsASelectInst(user);
}

static bool only_reads(LLVMValueRef user, LLVMValueRef address)
{
    return LLVMIsALoadInst(user) || LLVMIsAICmpInst(user) || calls_prefix(user, "llvm.lifetime.") ||
           (LLVMIsAMemIntrinsic(user) && LLVMGetOperand(user, 0) != address);
}

static bool stores_address(LLVMValueRef user, LLVMValueRef address)
{
    return LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == address;
}

/* Adds the values that the address becomes in this user. False if the user may write there itself. */
static bool follow(const struct loop *loop, function_set *addresses, LLVMValueRef user, LLVMValueRef address)
{
    LLVMValueRef callee = callee_of(user);
    if (derives_address(user)) {
        set_add(addresses, user);
        return true;
    }
    if (LLVMIsAReturnInst(user)) {
        add_calls(addresses, function_of(user));
        return true;
    }
    if (stores_address(user, address))
        return !loop->must_be_sure;
    if (!callee || LLVMIsDeclaration(callee) || LLVMCountParams(callee) != LLVMGetNumArgOperands(user))
        return only_reads(user, address);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        if (LLVMGetOperand(user, i) == address && !type_passed_by_value(callee, i))
            set_add(addresses, LLVMGetParam(callee, i));
    return true;
}

/* Calls are followed, since a function object is a common private variable, and is seldom changed. */
static bool may_write(const struct loop *loop, LLVMValueRef user, LLVMValueRef address)
{
    function_set addresses = NULL;
    bool writes = !follow(loop, &addresses, user, address);
    for (ptrdiff_t i = 0; i < hmlen(addresses) && !writes; i++)
        for_each_use (use, addresses[i].key)
            writes |= !follow(loop, &addresses, LLVMGetUser(use), addresses[i].key);
    hmfree(addresses);
    return writes;
}

static bool is_in_combiner(const struct graph *graph, int node)
{
    for (int loop = graph->nodes[node].loop; loop != NO_NODE; loop = graph->nodes[loop].outer_loop)
        for_each_instruction (instruction, graph->nodes[loop].block)
            if (is_call_to(instruction, THREAD_COMBINES))
                return true;
    return false;
}

static void note_use(const struct loop *loop, struct history *history, LLVMValueRef user,
                     LLVMValueRef address)
{
    int node = node_of(&loop->graph, user);
    if (node == NO_NODE)
        return;
    bool is_before = node < loop->header, is_within = loop_contains(&loop->graph, loop->header, node);
    /* After the loop, clang lists the addresses of a reduction's copies, unless they are combined in place.
     */
    history->is_runtimes |= user == loop->start || calls_prefix(user, "__kmpc_dispatch_next_") ||
                            (stores_address(user, address) && !is_before && !is_within) ||
                            is_in_combiner(&loop->graph, node);
    if (!may_write(loop, user, address))
        return;
    history->is_set_before |= is_before;
    history->is_changed_within |= is_within || (is_before && stores_address(user, address));
}

static bool is_carried_in_memory(const struct loop *loop, LLVMValueRef variable)
{
    struct history history = {0};
    function_set addresses = NULL;
    set_add(&addresses, variable);
    for (ptrdiff_t i = 0; i < hmlen(addresses); i++) {
        for_each_use (use, addresses[i].key) {
            if (derives_address(LLVMGetUser(use)))
                set_add(&addresses, LLVMGetUser(use));
            else
                note_use(loop, &history, LLVMGetUser(use), addresses[i].key);
        }
    }
    hmfree(addresses);
    return history.is_set_before && history.is_changed_within && !history.is_runtimes;
}

static bool is_private_variable(LLVMValueRef instruction)
{
    return LLVMIsAAllocaInst(instruction) || is_call_to(instruction, "__kmpc_alloc_shared") ||
           is_call_to(instruction, CHECK_PREFIX "local");
}

bool carries_private_values(LLVMValueRef start, LLVMValueRef turn, bool must_be_sure)
{
    struct loop loop = {start, must_be_sure, .graph = graph_of(function_of(start))};
    int node = node_of(&loop.graph, turn);
    loop.header = node == NO_NODE ? NO_NODE : loop.graph.nodes[node].loop;
    bool carries = false;
    if (loop.header != NO_NODE) {
        for_each_phi (phi, loop.graph.nodes[loop.header].block)
            carries |= is_carried_in_register(&loop, phi);
        for_each_instruction_in (variable, function_of(start))
            carries |= is_private_variable(variable) && is_carried_in_memory(&loop, variable);
    }
    graph_free(&loop.graph);
    return carries;
}
