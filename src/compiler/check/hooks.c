#include "compiler/check/hooks.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "base/system_files.h"
#include "compiler/support/debug_info.h"
#include "compiler/support/symbols.h"

void keep_from_program_memory(LLVMValueRef function)
{
    /* LLVM's encoding of memory(inaccessiblemem: readwrite). */
    add_attribute(function, FUNCTION_ITSELF, "memory", 3 << 2);
    add_attribute(function, FUNCTION_ITSELF, "nounwind", 0);
}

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
    if (is_screened(compilation))
        keep_from_program_memory(callee_of(call));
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

/* Gives each index of a step the bytes that it counts in. One into a struct stands for its offset. */
static LLVMValueRef read_index(const struct compilation *compilation, LLVMValueRef step, int operand,
                               LLVMTypeRef *type, int64_t *bytes)
{
    LLVMValueRef index = LLVMGetOperand(step, operand);
    if (operand > 1 && LLVMGetTypeKind(*type) == LLVMStructTypeKind) {
        unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
        *bytes = (int64_t)LLVMOffsetOfElement(compilation->layout, *type, member);
        *type = LLVMStructGetTypeAtIndex(*type, member);
        return emit_i64(compilation, 1);
    }
    *type = operand > 1 ? LLVMGetElementType(*type) : *type;
    *bytes = (int64_t)LLVMABISizeOfType(compilation->layout, *type);
    return index;
}

/* A difference of the addresses would keep a variable out of registers. */
LLVMValueRef emit_distance(struct compilation *compilation, LLVMValueRef from, LLVMValueRef to)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef sum = emit_i64(compilation, 0);
    for (; to != from; to = LLVMGetOperand(to, 0)) {
        LLVMTypeRef type = opcode_of(to) == LLVMGetElementPtr ? LLVMGetGEPSourceElementType(to) : NULL;
        for (int i = 1; type && i < LLVMGetNumOperands(to); i++) {
            int64_t bytes;
            LLVMValueRef index = LLVMBuildIntCast2(builder, read_index(compilation, to, i, &type, &bytes),
                                                   compilation->i64, true, "");
            sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, index, emit_i64(compilation, bytes), ""),
                               "");
        }
    }
    return sum;
}

static void add_indices(const struct compilation *compilation, LLVMValueRef step, struct place *place)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(step);
    for (int i = 1; place->has_known_offset && i < LLVMGetNumOperands(step); i++) {
        int64_t bytes;
        LLVMValueRef index = LLVMIsAConstantInt(read_index(compilation, step, i, &type, &bytes));
        int64_t number = index ? LLVMConstIntGetSExtValue(index) : 0;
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

void emit_mistake(struct compilation *compilation, LLVMValueRef is_made, enum heddle_mistake mistake,
                  LLVMValueRef name)
{
    emit_hook(compilation, "mistake", compilation->void_type,
              VALUES(is_made, emit_i64(compilation, mistake), name));
}

void emit_suspicion(struct compilation *compilation, LLVMValueRef is_raised)
{
    emit_mistake(compilation, is_raised, HEDDLE_LEAVES_MEMBER, LLVMConstNull(compilation->pointer));
}

void emit_bounds_test(struct compilation *compilation, LLVMValueRef address, LLVMValueRef bytes)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef base = place_of(compilation, address).base,
                 offset = emit_distance(compilation, base, address),
                 room = emit_i64(compilation, bytes_of_variable(compilation, base));
    LLVMValueRef is_outside = LLVMBuildOr(
        builder, LLVMBuildICmp(builder, LLVMIntUGT, bytes, room, ""),
        LLVMBuildICmp(builder, LLVMIntUGT, offset, LLVMBuildSub(builder, room, bytes, ""), ""), "");
    if (!LLVMIsAConstantInt(is_outside) || !LLVMIsNull(is_outside))
        emit_suspicion(compilation, is_outside);
}

LLVMValueRef emit_room(struct compilation *compilation, LLVMValueRef instruction, LLVMTypeRef type)
{
    LLVMPositionBuilderBefore(compilation->builder, first_in_function(function_of(instruction)));
    LLVMValueRef room = LLVMBuildAlloca(compilation->builder, type, "");
    emit_before(compilation, instruction);
    return room;
}

static LLVMValueRef only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

/* clang sets a bit-field, or part of a vector, by loading the whole, changing it, and storing it. */
static bool is_stored_back(LLVMValueRef load)
{
    LLVMValueRef user = only_user(load);
    if (!user || !(LLVMIsAInsertElementInst(user) || LLVMIsAShuffleVectorInst(user) ||
                   (LLVMGetInstructionOpcode(user) == LLVMAnd && LLVMIsAConstant(LLVMGetOperand(user, 1)))))
        return false;
    user = only_user(user);
    if (user && LLVMGetInstructionOpcode(user) == LLVMOr)
        user = only_user(user);
    return user && LLVMIsAStoreInst(user) && LLVMGetOperand(user, 1) == LLVMGetOperand(load, 0);
}

/* Structs and single bytes are how padding gets copied. */
bool is_used(const struct compilation *compilation, LLVMValueRef load)
{
    /* It hands on every field of a task, whether or not the task has a use for it. */
    if (strstr(name_of(function_of(load)), "omp_task_entry"))
        return false;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(load));
    if (!LLVMGetFirstUse(load) || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind ||
        is_stored_back(load))
        return false;
    return LLVMTypeOf(load) != compilation->i8 || !only_user(load) || !LLVMIsAStoreInst(only_user(load));
}

bool is_in_system_header(LLVMMetadataRef location)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    char *path = file ? path_of_file(file) : NULL;
    bool is_system = path && is_header_of_others(path);
    free(path);
    return is_system;
}
