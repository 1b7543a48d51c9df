#include "compiler/check/hooks.h"

#include <ctype.h>
#include <string.h>

#include "compiler/support/symbols.h"

LLVMValueRef emit_hook(struct compilation *compilation, const char *name, LLVMTypeRef result,
                       LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef *all = NULL;
    for (unsigned i = 0; i < count; i++) {
        bool is_pointer = LLVMGetTypeKind(LLVMTypeOf(arguments[i])) == LLVMPointerTypeKind;
        arrput(all, is_pointer
                        ? LLVMBuildPointerCast(compilation->builder, arguments[i], compilation->pointer, "")
                        : LLVMBuildZExtOrBitCast(compilation->builder, arguments[i], compilation->i64, ""));
    }
    arrput(all, LLVMConstNull(compilation->pointer));
    char *symbol = format_text(CHECK_PREFIX "%s", name);
    LLVMValueRef call = emit_call_to(compilation, symbol, result, all, count + 1);
    /* Merged calls would lose their source lines. */
    add_attribute(callee_of(call), FUNCTION_ITSELF, "nomerge", 0);
    free(symbol);
    arrfree(all);
    return call;
}

static LLVMOpcode opcode_of(LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        return LLVMGetInstructionOpcode(value);
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMUserOp1;
}

static void add_indices(const struct compilation *compilation, LLVMValueRef step, struct place *place)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(step);
    for (int i = 1; place->has_known_offset && i < LLVMGetNumOperands(step); i++) {
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(step, i));
        int64_t number = index ? LLVMConstIntGetSExtValue(index) : 0, bytes;
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            bytes = (int64_t)LLVMOffsetOfElement(compilation->layout, type, (unsigned)number);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
            number = 1;
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            bytes = (int64_t)LLVMABISizeOfType(compilation->layout, type);
        }
        place->has_known_offset = index && !__builtin_mul_overflow(number, bytes, &bytes) &&
                                  !__builtin_add_overflow(place->offset, bytes, &place->offset);
    }
}

struct place place_of(const struct compilation *compilation, LLVMValueRef address)
{
    struct place place = {address, true, 0};
    for (;; place.base = LLVMGetOperand(place.base, 0)) {
        if (opcode_of(place.base) == LLVMGetElementPtr)
            add_indices(compilation, place.base, &place);
        else if (opcode_of(place.base) != LLVMAddrSpaceCast)
            return place;
    }
}

uint64_t bytes_of_variable(const struct compilation *compilation, LLVMValueRef base)
{
    if (LLVMIsAAllocaInst(base) && LLVMIsAConstantInt(LLVMGetOperand(base, 0)))
        return LLVMConstIntGetZExtValue(LLVMGetOperand(base, 0)) *
               LLVMABISizeOfType(compilation->layout, LLVMGetAllocatedType(base));
    bool is_constant = LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) &&
                       !LLVMIsDeclaration(base) && !starts_with(name_of(base), DEVICE_VARIABLE_PREFIX);
    return is_constant ? LLVMABISizeOfType(compilation->layout, LLVMGlobalGetValueType(base)) : 0;
}

bool is_within_variable(const struct compilation *compilation, struct place place, uint64_t bytes)
{
    uint64_t room = bytes_of_variable(compilation, place.base);
    return place.has_known_offset && (uint64_t)place.offset <= room && bytes <= room - (uint64_t)place.offset;
}

/* clang puts a function's name before that of its static variable, and a number after one that repeats. */
char *source_name(const char *symbol)
{
    char *plain = format_text("%s", symbol);
    for (char *dot; (dot = strrchr(plain, '.')) && isdigit((unsigned char)dot[1]);)
        *dot = '\0';
    char *full = demangled(plain), *last = full + strlen(full);
    while (last > full && last[-1] != '.' && last[-1] != ':')
        last--;
    char *name = format_text("%s", last);
    free(full);
    free(plain);
    return name;
}
