/* Turns inline PTX into ordinary code, which is then vectorized and checked like any other. A statement that
 * cannot be lowered stays, with the reason, for check_symbols to report if anything still leads to it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/kernel/reflection.h"
#include "compiler/passes.h"
#include "compiler/ptx/lowering.h"
#include "compiler/support/symbols.h"

/* What heddle cc has clang compile for. */
enum { ARCHITECTURE = 80 };
enum { MOST_REGISTERS = 4096 };

/* The blocks that take the place of an `asm`. */
struct detour {
    LLVMValueRef call;
    LLVMBasicBlockRef first, last;
};

static void continue_in(struct lowering *ptx, LLVMBasicBlockRef block)
{
    LLVMPositionBuilderAtEnd(ptx->builder, block);
}

static void branch_to(struct lowering *ptx, LLVMBasicBlockRef block)
{
    LLVMBuildBr(ptx->builder, block);
    continue_in(ptx, block);
}

static void declare(struct lowering *ptx, char *name, LLVMValueRef local, LLVMBasicBlockRef block)
{
    arrput(ptx->symbols, ((struct symbol){name, ptx->depth, local, block}));
}

static void declare_registers(struct lowering *ptx)
{
    struct ptx_text name = ptx->statement->name;
    unsigned bits = width_of(take_type(ptx, ANY_NUMBER | KIND_PREDICATE));
    if (!has_operand(ptx, 0)) {
        declare(ptx, strndup(name.start, name.length), new_register(ptx, bits), NULL);
        return;
    }
    uint64_t count = read_constant(ptx, 0);
    if (count > MOST_REGISTERS)
        refuse(ptx, "it declares more than %d registers", MOST_REGISTERS);
    for (unsigned i = 0; i < count; i++)
        declare(ptx, format_text("%.*s%u", name.length, name.start, i), new_register(ptx, bits), NULL);
}

/* Those of the scope that starts there, as a branch may go forward. */
static void declare_labels(struct lowering *ptx, const struct ptx_statement *statement)
{
    const struct ptx_statement *end = ptx->program.statements + arrlen(ptx->program.statements);
    for (int depth = 0; statement < end && depth >= 0; statement++) {
        depth += (statement->kind == PTX_OPEN) - (statement->kind == PTX_CLOSE);
        if (statement->kind == PTX_LABEL && depth == 0)
            declare(ptx, strndup(statement->name.start, statement->name.length), NULL, append_block(ptx));
    }
}

static void forget_symbols(struct lowering *ptx, unsigned from_depth, bool only_labels)
{
    ptrdiff_t kept = 0;
    for_each_item (symbol, ptx->symbols) {
        if (symbol->depth >= from_depth && (symbol->block || !only_labels))
            free(symbol->name);
        else
            ptx->symbols[kept++] = *symbol;
    }
    arrsetlen(ptx->symbols, kept);
}

static LLVMBasicBlockRef label_named(struct lowering *ptx, struct ptx_text name)
{
    struct symbol *label = find_symbol(ptx, name);
    if (!label || !label->block)
        refuse(ptx, "its label has to be in the same statement");
    return label->block;
}

static void lower_branch(struct lowering *ptx, int variant)
{
    (void)variant;
    take(ptx, "uni");
    LLVMBuildBr(ptx->builder, label_named(ptx, take_operand(ptx, 0)->name));
    continue_in(ptx, append_block(ptx));
}

static const struct instruction *find_instruction(struct lowering *ptx)
{
    static const struct instruction branches[] = {{"bra", lower_branch, 0}, {0}};
    /* Integers and reals share some opcodes. */
    const struct instruction *const tables[] = {has_real_type(ptx) ? real_instructions : integer_instructions,
                                                bit_instructions,
                                                video_instructions,
                                                comparison_instructions,
                                                conversion_instructions,
                                                memory_instructions,
                                                thread_instructions,
                                                matrix_instructions,
                                                branches};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct instruction *row = tables[i]; row->opcode; row++)
            if (ptx_text_is(ptx->statement->name, row->opcode))
                return row;
    refuse(ptx, "Heddle does not have this instruction");
}

static void lower_instruction(struct lowering *ptx)
{
    const struct instruction *instruction = find_instruction(ptx);
    LLVMBasicBlockRef after = NULL;
    if (ptx->statement->guard != PTX_NONE) {
        LLVMValueRef holds = read_term(ptx, &ptx->program.terms[ptx->statement->guard], type_named("pred"));
        LLVMBasicBlockRef guarded = append_block(ptx);
        after = append_block(ptx);
        LLVMBuildCondBr(ptx->builder, holds, guarded, after);
        continue_in(ptx, guarded);
    }
    instruction->lower(ptx, instruction->variant);
    if (after)
        branch_to(ptx, after);
}

static void lower_statement(struct lowering *ptx, const struct ptx_statement *statement)
{
    ptx->statement = statement;
    ptx->modifiers_taken = ptx->operands_taken = 0;
    switch (statement->kind) {
    case PTX_OPEN:
        ptx->depth++;
        declare_labels(ptx, statement + 1);
        break;
    case PTX_CLOSE:
        if (!ptx->depth)
            refuse(ptx, "it closes a scope that is not open");
        forget_symbols(ptx, ptx->depth--, false);
        break;
    case PTX_LABEL:
        if (LLVMGetFirstInstruction(label_named(ptx, statement->name)) ||
            LLVMGetInsertBlock(ptx->builder) == label_named(ptx, statement->name))
            refuse(ptx, "the label is there twice");
        branch_to(ptx, label_named(ptx, statement->name));
        break;
    case PTX_REGISTER:
        declare_registers(ptx);
        break;
    case PTX_INSTRUCTION:
        lower_instruction(ptx);
        break;
    }
    for (int i = 0; i < statement->modifier_count; i++)
        if (!(ptx->modifiers_taken >> i & 1))
            refuse(ptx, "Heddle does not have it with .%.*s", statement->modifiers[i].length,
                   statement->modifiers[i].start);
    if (ptx->operands_taken != (1U << statement->operand_count) - 1)
        refuse(ptx, "it has too many operands");
}

static bool has_several_results(LLVMValueRef call)
{
    return LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind;
}

static LLVMTypeRef result_type(LLVMValueRef call, unsigned index)
{
    return has_several_results(call) ? LLVMStructGetTypeAtIndex(LLVMTypeOf(call), index) : LLVMTypeOf(call);
}

static unsigned register_bits(struct lowering *ptx, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        refuse(ptx, "an operand does not fit a register");
    return (unsigned)LLVMSizeOfTypeInBits(ptx->compilation->layout, type);
}

/* The constraints are like "=r,=f,l,n,0,~{memory}": results, then inputs, of which a number is the first
 * value of that result. Gives the number of results. */
static unsigned bind_operands(struct lowering *ptx, LLVMValueRef call)
{
    size_t length;
    const char *constraint = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    unsigned results = 0, inputs = 0;
    if (length && strpbrk(constraint, "*!"))
        refuse(ptx, "its operands have to be registers or constants");
    for (; length && *constraint && *constraint != '~'; constraint += *constraint == ',') {
        struct asm_operand operand = {.is_immediate = *constraint == 'n' || *constraint == 'i'};
        if (*constraint == '=') {
            operand.local = new_register(ptx, register_bits(ptx, result_type(call, results++)));
            LLVMBuildStore(ptx->builder, LLVMConstNull(LLVMGetAllocatedType(operand.local)), operand.local);
        } else {
            operand.value = LLVMGetOperand(call, inputs++);
            register_bits(ptx, LLVMTypeOf(operand.value));
        }
        if (isdigit((unsigned char)*constraint)) {
            operand.local = ptx->operands[strtoul(constraint, NULL, 10)].local;
            unsigned bits = LLVMGetIntTypeWidth(LLVMGetAllocatedType(operand.local));
            LLVMBuildStore(ptx->builder, resize(ptx, as_bits(ptx, operand.value), bits, false),
                           operand.local);
        }
        arrput(ptx->operands, operand);
        constraint += strcspn(constraint, ",");
    }
    return results;
}

static void replace_results(struct lowering *ptx, LLVMValueRef call, unsigned count)
{
    LLVMValueRef all = count ? LLVMGetPoison(LLVMTypeOf(call)) : NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef local = ptx->operands[i].local;
        LLVMTypeRef type = result_type(call, i);
        LLVMValueRef value = LLVMBuildCast(
            ptx->builder, LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMIntToPtr : LLVMBitCast,
            LLVMBuildLoad2(ptx->builder, LLVMGetAllocatedType(local), local, ""), type, "");
        all = has_several_results(call) ? LLVMBuildInsertValue(ptx->builder, all, value, i, "") : value;
    }
    if (all)
        LLVMReplaceAllUsesWith(call, all);
}

static bool lower_program(struct lowering *ptx, LLVMValueRef call)
{
    if (setjmp(ptx->escape))
        return false;
    if (ptx->program.error)
        refuse(ptx, "%s", ptx->program.error);
    unsigned results = bind_operands(ptx, call);
    make_destinations_writable(ptx);
    /* An empty statement is there to keep the compiler from moving accesses. */
    if (!ptx->program.statements && !results)
        LLVMBuildFence(ptx->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
    if (ptx->program.statements)
        declare_labels(ptx, ptx->program.statements);
    for_each_item (statement, ptx->program.statements)
        lower_statement(ptx, statement);
    replace_results(ptx, call, results);
    return true;
}

/* They may use the statement's inputs, and each other. */
static void delete_blocks_from(LLVMBasicBlockRef first)
{
    for (LLVMBasicBlockRef block = first; block; block = LLVMGetNextBasicBlock(block)) {
        for_each_instruction (instruction, block) {
            if (LLVMGetFirstUse(instruction))
                LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
            LLVMInstructionEraseFromParent(instruction);
        }
    }
    FOR_EACH_IN_LIST(LLVMBasicBlockRef, block, first, LLVMGetNextBasicBlock)
    LLVMDeleteBasicBlock(block);
}

/* Its call is null if the statement was refused. */
static struct detour lower_call(struct lowering *ptx, LLVMValueRef call)
{
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
    text = length ? text : "";
    ptx->program = ptx_parse(text);
    if (!ptx->program.error)
        ptx->program.error_source = (struct ptx_text){text, (int)strcspn(text, "\n")};
    ptx->statement = NULL;
    struct detour detour = {call, append_block(ptx), NULL};
    emit_before(ptx->compilation, call);
    continue_in(ptx, detour.first);
    if (lower_program(ptx, call)) {
        detour.last = LLVMGetInsertBlock(ptx->builder);
    } else {
        LLVMAddCallSiteAttribute(call, FUNCTION_ITSELF,
                                 LLVMCreateStringAttribute(ptx->compilation->context, REFUSAL_ATTRIBUTE,
                                                           strlen(REFUSAL_ATTRIBUTE), ptx->refusal,
                                                           strlen(ptx->refusal)));
        free(ptx->refusal);
        delete_blocks_from(detour.first);
        detour.call = NULL;
    }
    forget_symbols(ptx, 0, true);
    arrfree(ptx->operands);
    ptx_free(&ptx->program);
    return detour;
}

static void insert_detour(struct lowering *ptx, struct detour detour)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(detour.call), after = split_block_before(detour.call);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, detour.first);
    emit_before(ptx->compilation, detour.call);
    continue_in(ptx, detour.last);
    LLVMBuildBr(ptx->builder, after);
    LLVMInstructionEraseFromParent(detour.call);
}

static void lower_function(struct compilation *compilation, LLVMValueRef function)
{
    struct lowering ptx = {.compilation = compilation, .builder = compilation->builder, .function = function};
    struct detour *detours = NULL;
    for_each_instruction_in (call, function)
        if (LLVMIsACallInst(call) && LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
            arrput(detours, ((struct detour){.call = call}));
    for_each_item (detour, detours)
        *detour = lower_call(&ptx, detour->call);
    /* From the last, so that no instruction moves to a new block twice. */
    for (ptrdiff_t i = arrlen(detours) - 1; i >= 0; i--)
        if (detours[i].call)
            insert_detour(&ptx, detours[i]);
    if (detours)
        run_llvm_passes(compilation, function, "mem2reg,unreachableblockelim,instsimplify");
    forget_symbols(&ptx, 0, false);
    arrfree(ptx.symbols);
    arrfree(detours);
}

void lower_assembly(struct compilation *compilation)
{
    /* clang's headers choose their assembly by it. */
    answer_reflection_as(compilation, ARCHITECTURE);
    for_each_function (function, compilation->module)
        lower_function(compilation, function);
}
