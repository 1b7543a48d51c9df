/* With warps of 64, has the checker see where a set of lanes is squeezed into 32 bits: a ballot that is cut,
 * or a bit that is shifted by the lane's number. */
#include "compiler/check/hooks.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/symbols.h"

enum { WORD_BITS = 32 };

static bool is_width(LLVMValueRef value, unsigned bits)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) == bits;
}

static void add_loads(function_set *masks, LLVMValueRef variable)
{
    for_each_use (use, variable)
        if (LLVMIsALoadInst(LLVMGetUser(use)) && is_width(LLVMGetUser(use), 2 * WORD_BITS))
            set_add(masks, LLVMGetUser(use));
}

/* Not into the functions that it is passed to, which others may call with any number. */
static void follow(function_set *masks, LLVMValueRef user)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(user);
    if (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMPHI ||
        opcode == LLVMSelect)
        set_add(masks, user);
    else if (opcode == LLVMRet)
        add_calls(masks, function_of(user));
    else if (opcode == LLVMStore && LLVMIsAAllocaInst(LLVMGetOperand(user, 1)))
        add_loads(masks, LLVMGetOperand(user, 1));
}

/* Such a function takes its masks apart on purpose. */
static bool takes_upper_half(LLVMValueRef user)
{
    LLVMValueRef amount =
        LLVMGetInstructionOpcode(user) == LLVMLShr ? LLVMIsAConstantInt(LLVMGetOperand(user, 1)) : NULL;
    return amount && LLVMConstIntGetZExtValue(amount) == WORD_BITS;
}

static void watch_cuts(struct compilation *compilation)
{
    static const char *const sources[] = {"__heddle_warp_ballot", "__heddle_warp_active",
                                          "__heddle_warp_match", "ompx_ballot_sync"};
    function_set masks = NULL, cuts = NULL, splitting = NULL;
    for_each_function (function, compilation->module)
        if (has_prefix_among(name_of(function), sources, COUNT_OF(sources)))
            add_calls(&masks, function);
    for (ptrdiff_t i = 0; i < hmlen(masks); i++) {
        for_each_use (use, masks[i].key) {
            LLVMValueRef user = LLVMGetUser(use);
            follow(&masks, user);
            if (LLVMIsATruncInst(user) && is_width(user, WORD_BITS))
                set_add(&cuts, user);
            if (takes_upper_half(user))
                set_add(&splitting, function_of(user));
        }
    }
    for (ptrdiff_t i = 0; i < hmlen(cuts); i++) {
        if (set_has(splitting, function_of(cuts[i].key)))
            continue;
        emit_before(compilation, cuts[i].key);
        emit_hook(compilation, "cut_mask", compilation->void_type, VALUES(LLVMGetOperand(cuts[i].key, 0)));
    }
    hmfree(masks);
    hmfree(cuts);
    hmfree(splitting);
}

static void watch_shifts(struct compilation *compilation, LLVMValueRef function)
{
    for_each_instruction_in (shift, function) {
        if (LLVMGetInstructionOpcode(shift) != LLVMShl || !is_width(shift, WORD_BITS) ||
            !LLVMIsAConstantInt(LLVMGetOperand(shift, 0)) || LLVMIsAConstant(LLVMGetOperand(shift, 1)))
            continue;
        emit_before(compilation, shift);
        emit_hook(compilation, "shift_word", compilation->void_type, VALUES(LLVMGetOperand(shift, 1)));
    }
}

void watch_lane_masks(struct compilation *compilation)
{
    if (!compilation->request->check || compilation->warp_size <= WORD_BITS)
        return;
    watch_cuts(compilation);
    for_each_function (function, compilation->module)
        watch_shifts(compilation, function);
}
