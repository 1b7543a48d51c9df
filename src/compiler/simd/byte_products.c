/* Dot products of bytes, in emitted code. Two bytes that lie 16 bits apart in each lane's word can be widened
 * together, and one instruction then multiplies both and adds the products. */
#include "compiler/simd/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { BYTE_BITS = 8, HALF_BITS = 16, WORD_BITS = 32, BYTE_MASK = 0xff, MOST_TERMS = 64 };

/* A byte of each lane's word, or one narrow scalar for all lanes. */
struct factor {
    LLVMValueRef word, scalar;
    unsigned shift;
    bool is_signed;
    unsigned mask; /* of an unsigned one */
};

static bool is_words(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
           LLVMGetElementType(type) == LLVMInt32TypeInContext(LLVMGetTypeContext(type));
}

/* The second operand of such an instruction if that is one constant in all lanes, and else -1. */
static int64_t constant_of(LLVMValueRef value, LLVMOpcode opcode)
{
    LLVMValueRef vector =
        LLVMGetInstructionOpcode(value) == opcode ? LLVMIsAConstant(LLVMGetOperand(value, 1)) : NULL;
    LLVMValueRef first = vector ? LLVMGetAggregateElement(vector, 0) : NULL;
    for (unsigned i = 1; first && i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++)
        if (LLVMGetAggregateElement(vector, i) != first)
            return -1;
    return first && LLVMIsAConstantInt(first) ? (int64_t)LLVMConstIntGetZExtValue(first) : -1;
}

static struct factor low_byte_of(LLVMValueRef value, bool is_signed, unsigned mask)
{
    int64_t shift = constant_of(value, LLVMLShr);
    if (!is_words(LLVMTypeOf(value)))
        return (struct factor){0};
    bool is_shifted = shift >= 0 && shift < WORD_BITS && shift % BYTE_BITS == 0;
    return (struct factor){.word = is_shifted ? LLVMGetOperand(value, 0) : value,
                           .shift = is_shifted ? shift : 0,
                           .is_signed = is_signed,
                           .mask = mask};
}

static bool extends_byte(LLVMValueRef value)
{
    if (!LLVMIsASExtInst(value) && !LLVMIsAZExtInst(value))
        return false;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(value, 0));
    return LLVMGetIntTypeWidth(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type)
                                                                           : type) == BYTE_BITS;
}

static LLVMValueRef scalar_in_all_lanes(LLVMValueRef value)
{
    LLVMValueRef insertion =
        LLVMIsAShuffleVectorInst(value) ? LLVMIsAInsertElementInst(LLVMGetOperand(value, 0)) : NULL;
    for (unsigned i = 0; insertion && i < LLVMGetNumMaskElements(value); i++)
        if (LLVMGetMaskValue(value, i) != 0)
            return NULL;
    return insertion && LLVMIsAConstant(LLVMGetOperand(insertion, 2)) &&
                   LLVMIsNull(LLVMGetOperand(insertion, 2))
               ? LLVMGetOperand(insertion, 1)
               : NULL;
}

/* All null if it is neither kind. */
static struct factor factor_of(LLVMValueRef value)
{
    LLVMValueRef scalar = scalar_in_all_lanes(value);
    if (scalar)
        return (struct factor){.scalar = extends_byte(scalar) ? scalar : NULL};
    if (extends_byte(value) && LLVMIsATruncInst(LLVMGetOperand(value, 0)))
        return low_byte_of(LLVMGetOperand(LLVMGetOperand(value, 0), 0), LLVMIsASExtInst(value), BYTE_MASK);
    int64_t mask = constant_of(value, LLVMAnd);
    if (mask > 0 && mask <= BYTE_MASK)
        return low_byte_of(LLVMGetOperand(value, 0), false, (unsigned)mask);
    if (constant_of(value, LLVMLShr) == WORD_BITS - BYTE_BITS)
        return low_byte_of(value, false, BYTE_MASK);
    if (constant_of(value, LLVMAShr) != WORD_BITS - BYTE_BITS)
        return (struct factor){0};
    LLVMValueRef word = LLVMGetOperand(value, 0);
    int64_t raised = constant_of(word, LLVMShl);
    bool is_raised = raised > 0 && raised < WORD_BITS && raised % BYTE_BITS == 0;
    return (struct factor){.word = is_raised ? LLVMGetOperand(word, 0) : word,
                           .shift = WORD_BITS - BYTE_BITS - (is_raised ? raised : 0),
                           .is_signed = true};
}

/* The emitter takes a word out of its record anew for each field. */
static bool are_same(LLVMValueRef a, LLVMValueRef b)
{
    return a == b ||
           (LLVMIsAExtractValueInst(a) && LLVMIsAExtractValueInst(b) && LLVMGetNumIndices(a) == 1 &&
            LLVMGetOperand(a, 0) == LLVMGetOperand(b, 0) && *LLVMGetIndices(a) == *LLVMGetIndices(b));
}

static bool fit_one_word(struct factor low, struct factor high)
{
    return (low.scalar && high.scalar) ||
           (low.word && high.word && are_same(low.word, high.word) && low.shift + HALF_BITS == high.shift &&
            low.is_signed == high.is_signed);
}

static LLVMValueRef splat(struct compilation *compilation, LLVMValueRef scalar, unsigned lanes)
{
    LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    LLVMValueRef first =
        LLVMBuildInsertElement(compilation->builder, poison, scalar, emit_i32(compilation, 0), "");
    return LLVMBuildShuffleVector(compilation->builder, first, poison,
                                  LLVMConstNull(LLVMVectorType(compilation->i32, lanes)), "");
}

/* A vector of twice the lanes, in 16 bits. */
static LLVMValueRef emit_halves(struct compilation *compilation, struct factor low, struct factor high,
                                unsigned lanes)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef half = LLVMInt16TypeInContext(compilation->context), halves = LLVMVectorType(half, 2 * lanes);
    if (low.scalar) {
        LLVMValueRef both =
            LLVMBuildOr(builder, LLVMBuildAnd(builder, low.scalar, emit_i32(compilation, UINT16_MAX), ""),
                        LLVMBuildShl(builder, high.scalar, emit_i32(compilation, HALF_BITS), ""), "");
        return LLVMBuildBitCast(builder, splat(compilation, both, lanes), halves, "");
    }
    if (!low.is_signed) {
        LLVMValueRef shifted =
            LLVMBuildLShr(builder, low.word, splat(compilation, emit_i32(compilation, low.shift), lanes), "");
        LLVMValueRef masks =
            splat(compilation, emit_i32(compilation, low.mask | high.mask << HALF_BITS), lanes);
        return LLVMBuildBitCast(builder, LLVMBuildAnd(builder, shifted, masks, ""), halves, "");
    }
    LLVMValueRef raised =
        LLVMBuildShl(builder, LLVMBuildBitCast(builder, low.word, halves, ""),
                     splat(compilation, LLVMConstInt(half, BYTE_BITS - low.shift, false), 2 * lanes), "");
    return LLVMBuildAShr(builder, raised, splat(compilation, LLVMConstInt(half, BYTE_BITS, false), 2 * lanes),
                         "");
}

/* The sums of neighbouring products, in the form that LLVM takes for one instruction. */
static LLVMValueRef emit_paired_sums(struct compilation *compilation, LLVMValueRef a, LLVMValueRef b,
                                     unsigned lanes)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef wide = LLVMVectorType(compilation->i32, 2 * lanes);
    LLVMValueRef products =
        LLVMBuildMul(builder, LLVMBuildSExt(builder, a, wide, ""), LLVMBuildSExt(builder, b, wide, ""), "");
    LLVMValueRef sides[2], indices[MAX_LANES];
    for (unsigned side = 0; side < 2; side++) {
        for (unsigned lane = 0; lane < lanes; lane++)
            indices[lane] = emit_i32(compilation, 2 * lane + side);
        sides[side] = LLVMBuildShuffleVector(builder, products, LLVMGetPoison(wide),
                                             LLVMConstVector(indices, lanes), "");
    }
    return LLVMBuildAdd(builder, sides[0], sides[1], "");
}

/* Null unless the two are products that pair in this order. */
static LLVMValueRef emit_pair(struct compilation *compilation, LLVMValueRef low, LLVMValueRef high)
{
    if (!low || !high || LLVMGetInstructionOpcode(low) != LLVMMul ||
        LLVMGetInstructionOpcode(high) != LLVMMul)
        return NULL;
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(low));
    struct factor a = factor_of(LLVMGetOperand(low, 0)), b = factor_of(LLVMGetOperand(low, 1));
    for (unsigned side = 0; side < 2 && (a.word || b.word); side++) {
        struct factor c = factor_of(LLVMGetOperand(high, side)),
                      d = factor_of(LLVMGetOperand(high, 1 - side));
        if (fit_one_word(a, c) && fit_one_word(b, d))
            return emit_paired_sums(compilation, emit_halves(compilation, a, c, lanes),
                                    emit_halves(compilation, b, d, lanes), lanes);
    }
    return NULL;
}

static bool is_partial_sum(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetInstructionOpcode(value) == LLVMAdd ? LLVMGetFirstUse(value) : NULL;
    return use && !LLVMGetNextUse(use) && LLVMGetInstructionOpcode(LLVMGetUser(use)) == LLVMAdd &&
           LLVMGetInstructionParent(LLVMGetUser(use)) == LLVMGetInstructionParent(value);
}

static void pair_terms(struct compilation *compilation, LLVMValueRef sum)
{
    LLVMValueRef terms[MOST_TERMS] = {LLVMGetOperand(sum, 0), LLVMGetOperand(sum, 1)};
    int count = 2, pairs = 0;
    for (int i = 0; i < count; i++) {
        for (; count < MOST_TERMS && is_partial_sum(terms[i]); terms[i] = LLVMGetOperand(terms[i], 0))
            terms[count++] = LLVMGetOperand(terms[i], 1);
    }
    emit_before(compilation, sum);
    for (int low = 0; low < count; low++) {
        for (int high = 0; high < count; high++) {
            LLVMValueRef both = emit_pair(compilation, terms[low], terms[high]);
            if (both) {
                terms[low] = both;
                terms[high] = NULL;
                pairs++;
            }
        }
    }
    LLVMValueRef total = NULL;
    for (int i = 0; pairs > 0 && i < count; i++)
        if (terms[i])
            total = total ? LLVMBuildAdd(compilation->builder, total, terms[i], "") : terms[i];
    if (total)
        replace_and_erase(sum, total);
}

void pair_byte_products(struct compilation *compilation, LLVMValueRef region)
{
    for_each_instruction_in (sum, region)
        if (LLVMGetInstructionOpcode(sum) == LLVMAdd && is_words(LLVMTypeOf(sum)) &&
            LLVMGetVectorSize(LLVMTypeOf(sum)) <= MAX_LANES && !is_partial_sum(sum))
            pair_terms(compilation, sum);
}
