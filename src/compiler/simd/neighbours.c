/* Two accesses may be a constant apart, though the constant lies deep in their indices, as in `tile[(first |
 * k) + 15 * t]`. The later address then becomes the earlier one plus that constant, which shows that they can
 * share a move (load_groups.h, emit/records.c), and saves the arithmetic. Both are accessed, so neither has
 * broken a promise not to wrap round. */
#include "compiler/simd/access_pattern.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/shape.h"
#include "compiler/support/emit.h"

enum { MOST_TERMS = 8, MOST_DEPTH = 6, MOST_EARLIER = 16, MOST_DISTANCE = 256 };

struct term {
    LLVMValueRef value;
    enum view view; /* in which it is extended to 64 bits */
    uint64_t factor;
};

/* An address, modulo 2^64. */
struct sum {
    LLVMValueRef address;
    struct term terms[MOST_TERMS];
    unsigned count; /* may be more than there is room for */
    uint64_t constant;
};

static uint64_t constant_in(LLVMValueRef constant, enum view view)
{
    return view == VIEW_SIGNED ? (uint64_t)LLVMConstIntGetSExtValue(constant)
                               : LLVMConstIntGetZExtValue(constant);
}

/* Whether extending the result is the same as extending the operands. */
static bool is_exact(LLVMValueRef operation, enum view view)
{
    if (LLVMGetInstructionOpcode(operation) == LLVMOr)
        return LLVMGetIsDisjoint(operation);
    return linear_bits(LLVMTypeOf(operation)) == 64 ||
           (view == VIEW_SIGNED ? LLVMGetNSW : LLVMGetNUW)(operation);
}

static void add_term(struct sum *sum, struct term term)
{
    if (sum->count < MOST_TERMS)
        sum->terms[sum->count] = term;
    sum->count++;
}

static void add_index(struct sum *sum, struct term index, int depth)
{
    LLVMValueRef value = index.value;
    unsigned bits = linear_bits(LLVMTypeOf(value));
    if (!bits || depth == MOST_DEPTH) {
        add_term(sum, index);
        return;
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    LLVMValueRef second =
        opcode == LLVMMul || opcode == LLVMShl ? LLVMIsAConstantInt(LLVMGetOperand(value, 1)) : NULL;
    if (LLVMIsAConstantInt(value)) {
        sum->constant += index.factor * constant_in(value, index.view);
    } else if ((opcode == LLVMSExt || opcode == LLVMZExt) && bits == 64) {
        add_index(sum,
                  (struct term){LLVMGetOperand(value, 0), opcode == LLVMSExt ? VIEW_SIGNED : VIEW_UNSIGNED,
                                index.factor},
                  depth + 1);
    } else if ((opcode == LLVMAdd || opcode == LLVMOr) && is_exact(value, index.view)) {
        for (int side = 0; side < 2; side++)
            add_index(sum, (struct term){LLVMGetOperand(value, side), index.view, index.factor}, depth + 1);
    } else if (second && is_exact(value, index.view) &&
               (opcode == LLVMMul || LLVMConstIntGetZExtValue(second) < bits - 1)) {
        uint64_t factor = opcode == LLVMMul ? constant_in(second, index.view)
                                            : UINT64_C(1) << LLVMConstIntGetZExtValue(second);
        add_index(sum, (struct term){LLVMGetOperand(value, 0), index.view, index.factor * factor}, depth + 1);
    } else {
        add_term(sum, index);
    }
}

static struct sum sum_of(const struct compilation *compilation, LLVMValueRef address)
{
    struct sum sum = {.address = address};
    for (; LLVMIsAGetElementPtrInst(address) && LLVMGetNumOperands(address) == 2 &&
           LLVMTypeOf(LLVMGetOperand(address, 1)) == compilation->i64;
         address = LLVMGetOperand(address, 0))
        add_index(&sum,
                  (struct term){LLVMGetOperand(address, 1), VIEW_SIGNED,
                                LLVMABISizeOfType(compilation->layout, LLVMGetGEPSourceElementType(address))},
                  0);
    add_term(&sum, (struct term){address, VIEW_SIGNED, 1});
    return sum;
}

static uint64_t factor_in(const struct sum *sum, const struct term *wanted)
{
    uint64_t factor = 0;
    for (const struct term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->value == wanted->value && term->view == wanted->view)
            factor += term->factor;
    return factor;
}

static bool has_terms_of(const struct sum *sum, const struct sum *other)
{
    for (const struct term *term = other->terms; term < other->terms + other->count; term++)
        if (factor_in(sum, term) != factor_in(other, term))
            return false;
    return true;
}

/* May be null. */
static const struct sum *find_neighbour(const struct sum *earlier, const struct sum *sum)
{
    for (ptrdiff_t i = arrlen(earlier) - 1; i >= 0 && i >= arrlen(earlier) - MOST_EARLIER; i--)
        if (sum->constant - earlier[i].constant + MOST_DISTANCE <= UINT64_C(2) * MOST_DISTANCE &&
            has_terms_of(sum, &earlier[i]) && has_terms_of(&earlier[i], sum))
            return &earlier[i];
    return NULL;
}

static void relate_in_block(struct compilation *compilation, LLVMBasicBlockRef block)
{
    struct sum *earlier = NULL;
    for_each_instruction (access, block) {
        /* An address would have to be saved across a barrier. */
        if (LLVMIsACallInst(access) && !is_pure(access))
            arrfree(earlier);
        if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
            continue;
        struct sum sum = sum_of(compilation, address_of(access));
        const struct sum *neighbour = sum.count <= MOST_TERMS ? find_neighbour(earlier, &sum) : NULL;
        int64_t offset = 0;
        if (neighbour &&
            root_of_address(neighbour->address, &offset) != root_of_address(sum.address, &offset)) {
            position_before(compilation->builder, access);
            LLVMValueRef distance = emit_i64(compilation, sum.constant - neighbour->constant);
            LLVMSetOperand(access, LLVMIsAStoreInst(access) != NULL,
                           LLVMBuildGEP2(compilation->builder, LLVMInt8TypeInContext(compilation->context),
                                         neighbour->address, &distance, 1, ""));
        } else if (!neighbour && sum.count <= MOST_TERMS) {
            arrput(earlier, sum);
        }
    }
    arrfree(earlier);
}

void relate_neighbours(struct compilation *compilation, LLVMValueRef code)
{
    for_each_block (block, code)
        relate_in_block(compilation, block);
}
