#include "compiler/module/initializers.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include "compiler/ir/ir.h"
#include "compiler/support/symbols.h"

enum { WORD_BITS = 64 };

struct evaluation {
    struct compilation *compilation;
    LLVMValueRef variable;
    struct initial_data data;
};

/* number + bases * the address of the module's variables */
struct address {
    uint64_t number;
    int bases;
};

static _Noreturn void fail(const struct evaluation *evaluation, const char *problem)
{
    compiler_fail("the first value of the device variable %s %s. Assign it in a target region instead.",
                  demangled(name_of(evaluation->variable)), problem);
}

static void add_bytes(struct evaluation *evaluation, uint64_t offset, const void *bytes, uint64_t count)
{
    struct initial_data *data = &evaluation->data;
    if (!data->segments || arrlast(data->segments).offset + arrlast(data->segments).bytes != offset)
        arrput(data->segments, ((struct heddle_manifest_segment){offset, 0, arrlen(data->text)}));
    arrlast(data->segments).bytes += count;
    memcpy(arraddnptr(data->text, count), bytes, count);
}

static uint64_t element_offset(LLVMTargetDataRef layout, LLVMTypeRef aggregate, int64_t index)
{
    if (LLVMGetTypeKind(aggregate) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(layout, aggregate, index);
    return index * LLVMABISizeOfType(layout, LLVMGetElementType(aggregate));
}

static uint64_t offset_of_indices(const struct evaluation *evaluation, LLVMValueRef expression)
{
    uint64_t offset = 0;
    LLVMTypeRef type = LLVMArrayType2(LLVMGetGEPSourceElementType(expression), 0);
    for (int i = 1; i < LLVMGetNumOperands(expression); i++) {
        if (!LLVMIsAConstantInt(LLVMGetOperand(expression, i)))
            fail(evaluation, "indexes with an address");
        int64_t index = LLVMConstIntGetSExtValue(LLVMGetOperand(expression, i));
        offset += element_offset(evaluation->compilation->layout, type, index);
        type = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index)
                                                           : LLVMGetElementType(type);
    }
    return offset;
}

static struct address address_of(const struct evaluation *evaluation, LLVMValueRef global)
{
    const struct device_variable *variable = hmgetp_null(evaluation->compilation->whole->variables, global);
    if (variable)
        return (struct address){variable->offset, 1};
    if (is_shared_variable(global))
        fail(evaluation, "points to shared memory, which every block has its own of");
    /* Type information names the C++ library's, which only a dynamic_cast would look at. */
    if (!starts_with(name_of(global), "_ZT") && LLVMGetLinkage(global) != LLVMExternalWeakLinkage)
        fail(evaluation, format_text("points to %s, which the device lacks", demangled(name_of(global))));
    return (struct address){0};
}

static struct address evaluate(const struct evaluation *evaluation, LLVMValueRef value)
{
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return (struct address){0};
    if (LLVMIsAConstantInt(value))
        return (struct address){LLVMConstIntGetZExtValue(value), 0};
    if (LLVMIsAGlobalValue(value))
        return address_of(evaluation, value);
    if (!LLVMIsAConstantExpr(value))
        fail(evaluation, "is the address of a label");

    struct address left = evaluate(evaluation, LLVMGetOperand(value, 0));
    LLVMOpcode opcode = LLVMGetConstOpcode(value);
    if (opcode == LLVMGetElementPtr)
        return (struct address){left.number + offset_of_indices(evaluation, value), left.bases};
    if (LLVMGetNumOperands(value) == 1)
        return left;
    if (opcode != LLVMAdd && opcode != LLVMSub)
        fail(evaluation, "computes with an address");
    struct address right = evaluate(evaluation, LLVMGetOperand(value, 1));
    int sign = opcode == LLVMAdd ? 1 : -1;
    return (struct address){left.number + sign * right.number, left.bases + sign * right.bases};
}

static void add_address(struct evaluation *evaluation, uint64_t offset, LLVMValueRef value, uint64_t bytes)
{
    struct address address = evaluate(evaluation, value);
    if (address.bases == 1 && bytes == sizeof address.number)
        arrput(evaluation->data.relocations, (struct heddle_manifest_relocation){offset});
    else if (address.bases != 0 || bytes > sizeof address.number)
        fail(evaluation, "computes with an address");
    add_bytes(evaluation, offset, &address.number, bytes);
}

/* The builder only folds constants here, and needs no position. */
static void add_number(struct evaluation *evaluation, uint64_t offset, LLVMValueRef value, uint64_t bytes)
{
    struct compilation *compilation = evaluation->compilation;
    unsigned bits = LLVMSizeOfTypeInBits(compilation->layout, LLVMTypeOf(value));
    LLVMTypeRef type = LLVMIntTypeInContext(compilation->context, bits);
    LLVMValueRef number = LLVMConstBitCast(value, type);
    for (unsigned bit = 0; bit < bits; bit += WORD_BITS) {
        LLVMValueRef rest = LLVMBuildLShr(compilation->builder, number, LLVMConstInt(type, bit, false), "");
        uint64_t word = LLVMConstIntGetZExtValue(
            LLVMBuildIntCast2(compilation->builder, rest, compilation->i64, false, ""));
        add_bytes(evaluation, offset + bit / CHAR_BIT, &word, MIN(sizeof word, bytes - bit / CHAR_BIT));
    }
}

static void add_constant(struct evaluation *evaluation, uint64_t offset, LLVMValueRef value)
{
    LLVMTargetDataRef layout = evaluation->compilation->layout;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(value) || LLVMIsUndef(value))
        return;
    if (LLVMIsAConstantDataSequential(value)) {
        size_t count;
        const char *bytes = LLVMGetRawDataValues(value, &count);
        add_bytes(evaluation, offset, bytes, count);
    } else if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMValueRef element;
        for (unsigned i = 0; (element = LLVMGetAggregateElement(value, i)); i++)
            add_constant(evaluation, offset + element_offset(layout, type, i), element);
    } else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        add_number(evaluation, offset, value, LLVMStoreSizeOfType(layout, type));
    } else {
        add_address(evaluation, offset, value, LLVMStoreSizeOfType(layout, type));
    }
}

struct initial_data evaluate_initializers(struct compilation *compilation)
{
    struct evaluation evaluation = {.compilation = compilation};
    for (ptrdiff_t i = 0; i < hmlen(compilation->whole->variables); i++) {
        evaluation.variable = compilation->whole->variables[i].key;
        add_constant(&evaluation, compilation->whole->variables[i].offset,
                     LLVMGetInitializer(evaluation.variable));
    }
    return evaluation.data;
}
