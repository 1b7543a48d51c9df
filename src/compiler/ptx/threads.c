/* PTX's instructions between the threads of a warp or a block, and those that stop one. Most are intrinsics
 * of LLVM, which the device library has. */
#include "compiler/ptx/lowering.h"

static LLVMValueRef active_lanes(struct lowering *ptx)
{
    return call_named(ptx, NULL, NO_VALUES, "llvm.nvvm.activemask");
}

/* The forms without a mask are from before Volta. */
static LLVMValueRef read_lanes(struct lowering *ptx, int index)
{
    return take(ptx, "sync") ? read_word(ptx, index) : active_lanes(ptx);
}

static void write_pair(struct lowering *ptx, LLVMValueRef pair)
{
    LLVMValueRef first = LLVMBuildExtractValue(ptx->builder, pair, 0, "");
    write_results(ptx, first, LLVMBuildExtractValue(ptx->builder, pair, 1, ""));
}

static void lower_shuffle(struct lowering *ptx, int variant)
{
    (void)variant;
    static const char *const modes[] = {"up", "down", "bfly", "idx"};
    take_one(ptx, "b32");
    LLVMValueRef value = read_word(ptx, 1), lane = read_word(ptx, 2), control = read_word(ptx, 3),
                 lanes = read_lanes(ptx, 4);
    write_pair(ptx, call_named(ptx, NULL, VALUES(lanes, value, lane, control), "llvm.nvvm.shfl.sync.%s.i32p",
                               modes[take_one(ptx, "up down bfly idx")]));
}

static void lower_vote(struct lowering *ptx, int variant)
{
    (void)variant;
    static const char *const modes[] = {"all", "any", "uni", "ballot"};
    take_one(ptx, "pred b32");
    LLVMValueRef vote = read_predicate(ptx, 1), lanes = read_lanes(ptx, 2);
    write_result(ptx, call_named(ptx, NULL, VALUES(lanes, vote), "llvm.nvvm.vote.%s.sync",
                                 modes[take_one(ptx, "all any uni ballot")]));
}

static void lower_match(struct lowering *ptx, int variant)
{
    (void)variant;
    struct ptx_type type = take_scalar(ptx, KIND_BITS, WORD_BITS, LONG_BITS);
    LLVMValueRef value = read_as(ptx, 1, type), lanes = read_lanes(ptx, 2);
    if (take_one(ptx, "any all"))
        write_pair(ptx,
                   call_named(ptx, NULL, VALUES(lanes, value), "llvm.nvvm.match.all.sync.i%up", type.bits));
    else
        write_result(ptx,
                     call_named(ptx, NULL, VALUES(lanes, value), "llvm.nvvm.match.any.sync.i%u", type.bits));
}

static void lower_reduction(struct lowering *ptx, int variant)
{
    (void)variant;
    static const char *const operations[] = {"min", "max", "add", "and", "or", "xor"};
    int operation = take_one(ptx, "min max add and or xor");
    bool is_signed = is_signed_type(take_scalar(ptx, ANY_INTEGER, WORD_BITS, WORD_BITS));
    LLVMValueRef value = read_word(ptx, 1), lanes = read_lanes(ptx, 2);
    write_result(ptx, call_named(ptx, NULL, VALUES(value, lanes), "llvm.nvvm.redux.sync.%s%s",
                                 operation < 2 && !is_signed ? "u" : "", operations[operation]));
}

static void lower_active_mask(struct lowering *ptx, int variant)
{
    (void)variant;
    take_one(ptx, "b32");
    write_result(ptx, active_lanes(ptx));
}

static void lower_election(struct lowering *ptx, int variant)
{
    (void)variant;
    LLVMValueRef lanes = read_lanes(ptx, 1);
    lanes = call_named(ptx, NULL, VALUES(lanes, number(ptx, 1, 1)), "llvm.nvvm.vote.ballot.sync");
    LLVMValueRef leader =
        emit_intrinsic(ptx->compilation, "llvm.cttz", LLVMTypeOf(lanes), VALUES(lanes, number(ptx, 1, 0)));
    LLVMValueRef lane = call_named(ptx, NULL, NO_VALUES, "llvm.nvvm.read.ptx.sreg.laneid");
    write_results(ptx, leader, LLVMBuildICmp(ptx->builder, LLVMIntEQ, lane, leader, ""));
}

static void lower_barrier(struct lowering *ptx, int is_aligned)
{
    static const char *const reductions[] = {"popc", "and", "or"};
    take(ptx, "cta");
    const char *aligned = take(ptx, "aligned") || is_aligned ? ".aligned" : "";
    bool reduces = take_one(ptx, "sync red");
    LLVMValueRef operands[2] = {read_word(ptx, reduces)};
    if (reduces) {
        take_one(ptx, "u32 pred");
        if (has_operand(ptx, 3))
            refuse(ptx, "Heddle has it only for a whole block");
        operands[1] = read_predicate(ptx, 2);
        write_result(ptx, call_named(ptx, NULL, operands, 2, "llvm.nvvm.barrier.cta.red.%s%s.all",
                                     reductions[take_one(ptx, "popc and or")], aligned));
    } else if (take(ptx, "warp")) {
        call_named(ptx, NULL, operands, 1, "llvm.nvvm.bar.warp.sync");
    } else {
        bool has_count = has_operand(ptx, 1);
        operands[1] = has_count ? read_word(ptx, 1) : NULL;
        call_named(ptx, NULL, operands, 1 + has_count, "llvm.nvvm.barrier.cta.sync%s.%s", aligned,
                   has_count ? "count" : "all");
    }
}

LLVMValueRef arrive_at(struct lowering *ptx, LLVMValueRef barrier, LLVMValueRef count, bool drops_out)
{
    return call_named(ptx, ptx->compilation->i64, VALUES(barrier, count, number(ptx, WORD_BITS, drops_out)),
                      "__heddle_ptx_arrive");
}

/* device/cpu/ptx.c has the layout: the phase is the top bit, and the pending count the low word. */
static void lower_memory_barrier(struct lowering *ptx, int variant)
{
    (void)variant;
    enum { INITIALIZE, INVALIDATE, PENDING, ARRIVE, DROP_OUT, TEST, TRY };
    int operation = take_one(ptx, "init inval pending_count arrive arrive_drop test_wait try_wait");
    take_one(ptx, "b64");
    take_order(ptx, LLVMAtomicOrderingNotAtomic);
    if (operation == PENDING) {
        write_result(ptx, read_word(ptx, 1));
        return;
    }
    LLVMValueRef barrier = read_address(ptx, operation >= ARRIVE, take_space(ptx));
    if (operation == INITIALIZE) {
        LLVMValueRef count = read_word(ptx, 1);
        LLVMBuildStore(ptx->builder, join(ptx, VALUES(count, count)), barrier);
    } else if (operation == ARRIVE || operation == DROP_OUT) {
        take(ptx, "noComplete");
        write_result(ptx, arrive_at(ptx, barrier,
                                    has_operand(ptx, 2) ? read_word(ptx, 2) : number(ptx, WORD_BITS, 1),
                                    operation == DROP_OUT));
    } else if (operation >= TEST) {
        LLVMValueRef phase = take(ptx, "parity")
                                 ? part_of(ptx, read_word(ptx, 2), 1, 0)
                                 : part_of(ptx, read_as(ptx, 2, type_named("b64")), 1, LONG_BITS - 1);
        LLVMValueRef state = LLVMBuildLoad2(ptx->builder, ptx->compilation->i64, barrier, "");
        LLVMSetOrdering(state, LLVMAtomicOrderingAcquire);
        if (operation == TRY && has_operand(ptx, 3))
            take_operand(ptx, 3);
        write_result(ptx, combine(ptx, phase, LLVMXor, part_of(ptx, state, 1, LONG_BITS - 1)));
    }
}

static void lower_sleep(struct lowering *ptx, int variant)
{
    (void)variant;
    take_one(ptx, "u32");
    LLVMValueRef time = read_word(ptx, 0);
    call_named(ptx, NULL, VALUES(time), "llvm.nvvm.nanosleep");
}

static void lower_stop(struct lowering *ptx, int is_trap)
{
    call_named(ptx, NULL, NO_VALUES, "llvm.%s", is_trap ? "trap" : "nvvm.exit");
}

// clang-format off
const struct instruction thread_instructions[] = {
    {"shfl", lower_shuffle, 0},
    {"vote", lower_vote, 0},
    {"match", lower_match, 0},
    {"redux", lower_reduction, 0},
    {"activemask", lower_active_mask, 0},
    {"elect", lower_election, 0},
    {"bar", lower_barrier, true},
    {"barrier", lower_barrier, false},
    {"mbarrier", lower_memory_barrier, 0},
    {"nanosleep", lower_sleep, 0},
    {"exit", lower_stop, false},
    {"trap", lower_stop, true},
    {"brkpt", lower_stop, true},
    {0},
};
// clang-format on
