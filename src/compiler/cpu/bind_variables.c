/* Lays out the block's shared memory, and replaces each shared or device variable with its address. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compiler/check/hooks.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

enum { CACHE_LINE_BYTES = 64 };

struct binding {
    struct compilation *compilation;
    struct {
        LLVMValueRef key;
        uint64_t value;
    } *offsets;
    /* For the function at hand: each constant that has been looked at, and what stands for it. */
    struct {
        LLVMValueRef key, value;
    } *bound;
};

static uint64_t next_shared_offset(const struct compilation *compilation, uint64_t alignment)
{
    return compilation->request->check ? heddle_spaced_offset(compilation->object.shared_bytes)
                                       : roundup(compilation->object.shared_bytes, alignment);
}

static void place_shared_variable(struct binding *binding, LLVMValueRef global)
{
    struct compilation *compilation = binding->compilation;
    uint64_t bytes = LLVMABISizeOfType(compilation->layout, LLVMGlobalGetValueType(global));
    uint64_t alignment = MAX(LLVMGetAlignment(global), bytes >= CACHE_LINE_BYTES ? CACHE_LINE_BYTES : 1);
    if (alignment > HEDDLE_MEMORY_ALIGNMENT)
        compiler_fail("a shared variable asks for an alignment of %u bytes; the limit is %d.",
                      LLVMGetAlignment(global), HEDDLE_MEMORY_ALIGNMENT);
    uint64_t offset = next_shared_offset(compilation, alignment);
    hmput(binding->offsets, global, offset);
    compilation->object.shared_bytes = offset + bytes;
    bool is_users = starts_with(name_of(global), USER_SHARED_PREFIX);
    if (is_users)
        compilation->object.user_shared_bytes += bytes;
    if (compilation->request->check)
        arrput(
            compilation->object.checked_shared,
            ((struct heddle_shared_variable){
                is_users ? source_name(name_of(global) + strlen(USER_SHARED_PREFIX)) : NULL, offset, bytes}));
}

static void find_offsets(struct binding *binding)
{
    struct compilation *compilation = binding->compilation;
    LLVMValueRef dynamic = LLVMGetNamedGlobal(compilation->module, DYNAMIC_SHARED);
    for_each_global (global, compilation->module) {
        const char *name = name_of(global);
        if (starts_with(name, DEVICE_VARIABLE_PREFIX))
            hmput(binding->offsets, global, strtoull(name + strlen(DEVICE_VARIABLE_PREFIX), NULL, 10));
        else if (is_shared_variable(global) && global != dynamic)
            place_shared_variable(binding, global);
    }
    compilation->object.shared_bytes = next_shared_offset(compilation, HEDDLE_MEMORY_ALIGNMENT);
    if (dynamic)
        hmput(binding->offsets, dynamic, compilation->object.shared_bytes);
}

static LLVMValueRef emit_address(struct binding *binding, LLVMValueRef global)
{
    struct compilation *compilation = binding->compilation;
    LLVMValueRef base =
        is_shared_variable(global)
            ? emit_call_to(compilation, primitive_name(PRIMITIVE_SHARED), compilation->pointer, NO_VALUES)
            : emit_call_to(compilation, primitive_name(PRIMITIVE_BLOCK_POINTER), compilation->pointer,
                           VALUES(emit_i64(compilation, offsetof(struct heddle_block, globals))));
    LLVMValueRef address = emit_offset(compilation, base, hmget(binding->offsets, global));
    return LLVMBuildPointerCast(compilation->builder, address, LLVMTypeOf(global), "");
}

static LLVMValueRef emit_aggregate(struct compilation *compilation, LLVMValueRef constant,
                                   LLVMValueRef *elements)
{
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(constant));
    for (unsigned i = 0; i < arrlen(elements); i++)
        result = LLVMIsAConstantVector(constant)
                     ? LLVMBuildInsertElement(compilation->builder, result, elements[i],
                                              emit_i32(compilation, i), "")
                     : LLVMBuildInsertValue(compilation->builder, result, elements[i], i, "");
    return result;
}

static LLVMValueRef emit_like(struct compilation *compilation, LLVMValueRef constant, LLVMValueRef *operands)
{
    LLVMBuilderRef builder = compilation->builder;
    if (!LLVMIsAConstantExpr(constant))
        return emit_aggregate(compilation, constant, operands);
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEPWithNoWrapFlags(builder, LLVMGetGEPSourceElementType(constant), operands[0],
                                           operands + 1, arrlen(operands) - 1, "",
                                           LLVMGEPGetNoWrapFlags(constant));
    if (opcode == LLVMExtractElement)
        return LLVMBuildExtractElement(builder, operands[0], operands[1], "");
    if (arrlen(operands) == 1)
        return LLVMBuildCast(builder, opcode, operands[0], LLVMTypeOf(constant), "");
    if (opcode != LLVMAdd && opcode != LLVMSub && opcode != LLVMXor)
        compiler_fail("a constant holds a variable's address in an unknown way. This is a bug in Heddle.");
    return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
}

static LLVMValueRef bind(struct binding *binding, LLVMValueRef value);

static LLVMValueRef bind_parts(struct binding *binding, LLVMValueRef constant)
{
    LLVMValueRef *operands = NULL;
    bool changed = false;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
        LLVMValueRef operand = bind(binding, LLVMGetOperand(constant, i));
        changed |= operand != LLVMGetOperand(constant, i);
        arrput(operands, operand);
    }
    LLVMValueRef result = changed ? emit_like(binding->compilation, constant, operands) : constant;
    arrfree(operands);
    return result;
}

static LLVMValueRef bind(struct binding *binding, LLVMValueRef value)
{
    bool is_variable = LLVMIsAGlobalVariable(value) && hmgeti(binding->offsets, value) >= 0;
    bool has_parts = LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value) && LLVMGetNumOperands(value) > 0;
    if (!is_variable && !has_parts)
        return value;
    LLVMValueRef result = hmget(binding->bound, value);
    if (!result) {
        result = is_variable ? emit_address(binding, value) : bind_parts(binding, value);
        hmput(binding->bound, value, result);
    }
    return result;
}

void bind_variables(struct compilation *compilation)
{
    run_llvm_passes(compilation, NULL, "elim-avail-extern,globaldce");
    struct binding binding = {.compilation = compilation};
    find_offsets(&binding);
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function))
            continue;
        emit_at_start(compilation, function);
        for_each_instruction_in (instruction, function)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                if (bind(&binding, LLVMGetOperand(instruction, i)) != LLVMGetOperand(instruction, i))
                    LLVMSetOperand(instruction, i, bind(&binding, LLVMGetOperand(instruction, i)));
        hmfree(binding.bound);
    }
    hmfree(binding.offsets);
}
