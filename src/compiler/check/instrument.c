/* Has the checker see every access to memory, and every operation at which threads meet.
 *
 * The program's code is instrumented as the front end wrote it, so that no optimizer has moved a load to
 * where the source has none. A second run takes the device library, whose locks and barriers order accesses
 * too. */
#include <string.h>

#include "compiler/check/flows.h"
#include "compiler/check/hooks.h"
#include "compiler/check/unwritten.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

static const char done_attribute[] = "heddle-checked";

struct instrumenter {
    struct compilation *compilation;
    struct local_name *names; /* of the function at hand */
    bool is_program;
    function_set guesses, decisions; /* as flows.h has them */
};

struct operation {
    LLVMValueRef instruction;
    unsigned address_operand;
    LLVMTypeRef type;
    LLVMValueRef value; /* that it stores, or expects; may be null */
    unsigned flags;
};

static unsigned synchronization_of(LLVMValueRef instruction)
{
    if (!LLVMIsAtomic(instruction))
        return LLVMGetVolatile(instruction) ? HEDDLE_SYNCHRONIZES | HEDDLE_MEETS_ATOMICS : 0;
    LLVMAtomicOrdering order = LLVMIsAAtomicCmpXchgInst(instruction)
                                   ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                   : LLVMGetOrdering(instruction);
    return HEDDLE_SYNCHRONIZES | HEDDLE_MEETS_ATOMICS |
           (order >= LLVMAtomicOrderingRelease ? HEDDLE_RELEASES : 0);
}

static struct operation describe(const struct instrumenter *instrumenter, LLVMValueRef instruction)
{
    unsigned flags = synchronization_of(instruction);
    if (flags && instrumenter->is_program && !LLVMIsAtomic(instruction) &&
        !set_has(instrumenter->decisions, instruction))
        flags |= HEDDLE_IS_LOOSE;
    if (LLVMIsALoadInst(instruction)) {
        flags |= HEDDLE_READS | (is_used(instrumenter->compilation, instruction) ? HEDDLE_USES : 0) |
                 (set_has(instrumenter->guesses, instruction) ? HEDDLE_MEETS_ATOMICS : 0);
        return (struct operation){instruction, 0, LLVMTypeOf(instruction), NULL, flags};
    }
    if (LLVMIsAStoreInst(instruction)) {
        LLVMValueRef value = LLVMGetOperand(instruction, 0);
        return (struct operation){instruction, 1, LLVMTypeOf(value), value,
                                  flags | HEDDLE_WRITES | HEDDLE_HAS_VALUE};
    }
    LLVMValueRef value = LLVMGetOperand(instruction, 1);
    flags |= HEDDLE_READS | HEDDLE_WRITES;
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return (struct operation){instruction, 0, LLVMTypeOf(value), value,
                                  flags | HEDDLE_USES | HEDDLE_COMPARES};
    return (struct operation){
        instruction, 0, LLVMTypeOf(value), NULL,
        flags | (LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg ? 0 : HEDDLE_USES)};
}

/* Null if it does not fit. */
static LLVMValueRef emit_bits(struct compilation *compilation, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
        return LLVMBuildPtrToInt(compilation->builder, value, compilation->i64, "");
    uint64_t bits = LLVMSizeOfTypeInBits(compilation->layout, type);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind ||
        bits > 64 ||
        (LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
         LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMPointerTypeKind))
        return NULL;
    return LLVMBuildBitCast(compilation->builder, value,
                            LLVMIntTypeInContext(compilation->context, (unsigned)bits), "");
}

/* The checker has to see the value, to tell whether another thread stored the same. */
static void store_by_copy(struct compilation *compilation, const struct operation *store, uint64_t bytes)
{
    LLVMValueRef room = emit_room(compilation, store->instruction, store->type);
    LLVMBuildStore(compilation->builder, store->value, room);
    emit_hook(compilation, "copy", compilation->void_type,
              VALUES(LLVMGetOperand(store->instruction, 1), room, emit_i64(compilation, bytes)));
    LLVMInstructionEraseFromParent(store->instruction);
}

static bool is_librarys_own(LLVMValueRef base)
{
    return calls_primitive(base, PRIMITIVE_TASK_STATE) ||
           (LLVMIsAGlobalVariable(base) && starts_with(name_of(base), LIBRARY_SHARED_PREFIX));
}

static LLVMValueRef name_of_variable(struct instrumenter *instrumenter, LLVMValueRef variable)
{
    if (!LLVMIsAGlobalVariable(variable))
        return hmget(instrumenter->names, variable);
    char *name = source_name(name_of(variable));
    LLVMValueRef text = emit_text(instrumenter->compilation, name);
    free(name);
    return text;
}

static void emit_screening(struct compilation *compilation, LLVMValueRef address, LLVMValueRef bytes,
                           unsigned flags, LLVMValueRef bits)
{
    emit_hook(compilation, "screen", compilation->void_type,
              VALUES(address, bytes, emit_i64(compilation, bits ? flags : flags & ~HEDDLE_HAS_VALUE),
                     bits ? bits : emit_i64(compilation, 0)));
}

static void screen_operation(struct compilation *compilation, const struct operation *operation,
                             uint64_t bytes, bool is_in_variable)
{
    LLVMValueRef address = LLVMGetOperand(operation->instruction, operation->address_operand);
    if (is_in_variable)
        emit_bounds_test(compilation, address, emit_i64(compilation, bytes));
    else
        emit_screening(compilation, address, emit_i64(compilation, bytes), operation->flags,
                       operation->flags & HEDDLE_HAS_VALUE ? emit_bits(compilation, operation->value) : NULL);
}

static void instrument_access(struct instrumenter *instrumenter, struct operation operation)
{
    struct compilation *compilation = instrumenter->compilation;
    LLVMValueRef address = LLVMGetOperand(operation.instruction, operation.address_operand), checked;
    struct place place = place_of(compilation, address);
    uint64_t bytes = LLVMStoreSizeOfType(compilation->layout, operation.type),
             room = bytes_of_variable(compilation, place.base);
    bool is_constant = LLVMIsAGlobalVariable(place.base) && room > 0;
    if (is_constant && (operation.flags & HEDDLE_WRITES))
        room = 0;
    if (instrumenter->is_program)
        check_members(compilation, operation.instruction, address);
    /* For screening, such a variable is still on the stack. */
    if (LLVMIsAAllocaInst(place.base) && metadata_of(place.base, TRACKED_METADATA))
        room = 0;
    if (bytes == 0 || (room && is_within_variable(compilation, place, bytes)) ||
        (is_librarys_own(place.base) && (!LLVMIsAtomic(operation.instruction) || is_screened(compilation))))
        return;
    emit_before(compilation, operation.instruction);
    if (is_screened(compilation)) {
        screen_operation(compilation, &operation, bytes, room > 0);
        return;
    }
    if (room) {
        checked = emit_hook(compilation, "bounded", compilation->pointer,
                            VALUES(address, emit_i64(compilation, bytes),
                                   emit_i64(compilation, operation.flags), place.base,
                                   emit_i64(compilation, room), name_of_variable(instrumenter, place.base)));
    } else {
        LLVMValueRef bits = operation.value ? emit_bits(compilation, operation.value) : NULL;
        if (!bits && operation.flags == (HEDDLE_WRITES | HEDDLE_HAS_VALUE)) {
            store_by_copy(compilation, &operation, bytes);
            return;
        }
        unsigned flags = bits ? operation.flags : operation.flags & ~(HEDDLE_HAS_VALUE | HEDDLE_COMPARES);
        checked = emit_hook(compilation, "access", compilation->pointer,
                            VALUES(address, emit_i64(compilation, bytes), emit_i64(compilation, flags),
                                   bits ? bits : emit_i64(compilation, 0)));
    }
    LLVMSetOperand(operation.instruction, operation.address_operand,
                   LLVMBuildPointerCast(compilation->builder, checked, LLVMTypeOf(address), ""));
}

static bool is_safe_operand(const struct compilation *compilation, LLVMValueRef call, unsigned operand)
{
    struct place place = place_of(compilation, LLVMGetOperand(call, operand));
    LLVMValueRef bytes = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    return is_librarys_own(place.base) ||
           (bytes && is_within_variable(compilation, place, LLVMConstIntGetZExtValue(bytes)) &&
            !(LLVMIsAAllocaInst(place.base) && metadata_of(place.base, TRACKED_METADATA)));
}

static void instrument_bulk_access(struct compilation *compilation, LLVMValueRef call)
{
    bool fills = LLVMIsAMemSetInst(call);
    if (is_safe_operand(compilation, call, 0) && (fills || is_safe_operand(compilation, call, 1)))
        return;
    emit_before(compilation, call);
    if (is_screened(compilation)) {
        if (!fills && !is_safe_operand(compilation, call, 1))
            emit_screening(compilation, LLVMGetOperand(call, 1), LLVMGetOperand(call, 2),
                           HEDDLE_READS | HEDDLE_COPIES, NULL);
        if (!is_safe_operand(compilation, call, 0))
            emit_screening(compilation, LLVMGetOperand(call, 0), LLVMGetOperand(call, 2), HEDDLE_WRITES,
                           NULL);
        return;
    }
    emit_hook(compilation, fills ? "fill" : "copy", compilation->void_type,
              VALUES(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), LLVMGetOperand(call, 2)));
    LLVMInstructionEraseFromParent(call);
}

/* The call itself would copy such a struct, unseen. */
static void copy_structs_passed_by_value(struct compilation *compilation, LLVMValueRef call)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMAttributeRef by_value = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("byval"));
        if (!by_value)
            continue;
        LLVMValueRef source = LLVMGetOperand(call, i);
        LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
        uint64_t bytes = LLVMABISizeOfType(compilation->layout, type);
        if (is_within_variable(compilation, place_of(compilation, source), bytes))
            continue;
        if (is_screened(compilation)) {
            emit_before(compilation, call);
            emit_screening(compilation, source, emit_i64(compilation, bytes), HEDDLE_READS, NULL);
            continue;
        }
        LLVMValueRef room = emit_room(compilation, call, type);
        LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("align"));
        if (alignment)
            LLVMSetAlignment(room, (unsigned)LLVMGetEnumAttributeValue(alignment));
        emit_hook(compilation, "copy", compilation->void_type,
                  VALUES(room, source, emit_i64(compilation, bytes)));
        LLVMSetOperand(call, i, LLVMBuildPointerCast(compilation->builder, room, LLVMTypeOf(source), ""));
    }
}

static void instrument_call(struct compilation *compilation, LLVMValueRef call)
{
    enum heddle_place place;
    if (calls_primitive(call, PRIMITIVE_ALIGNED_BARRIER))
        place = HEDDLE_AT_ALIGNED_BARRIER;
    else if (calls_primitive_that(call, IS_BARRIER | IS_EXCHANGE | USES_HEAP))
        place = HEDDLE_AT_OPERATION;
    else if (is_call_to(call, "ompx_sync_block_divergent"))
        place = HEDDLE_AT_DIVERGENT_CALL;
    else
        return;
    emit_before(compilation, call);
    emit_hook(compilation, "at", compilation->void_type, VALUES(emit_i64(compilation, place)));
}

static void instrument_function(struct instrumenter *instrumenter, LLVMValueRef function)
{
    struct compilation *compilation = instrumenter->compilation;
    for_each_instruction_in (instruction, function) {
        if (metadata_of(instruction, UNCHECKED_METADATA))
            continue;
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) ||
            LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) {
            instrument_access(instrumenter, describe(instrumenter, instruction));
        } else if (LLVMIsAMemIntrinsic(instruction)) {
            instrument_bulk_access(compilation, instruction);
        } else if (LLVMIsAFenceInst(instruction)) {
            emit_before(compilation, instruction);
            emit_hook(compilation, "fence", compilation->void_type, NO_VALUES);
        } else if (LLVMIsACallInst(instruction)) {
            copy_structs_passed_by_value(compilation, instruction);
            if (!is_screened(compilation))
                instrument_call(compilation, instruction);
        }
    }
}

static bool exchanges(LLVMValueRef function)
{
    for_each_instruction_in (instruction, function)
        if (LLVMIsAAtomicCmpXchgInst(instruction))
            return true;
    return starts_with(name_of(function), "__atomic_compare_exchange");
}

static bool has_volatile_load(LLVMValueRef function)
{
    for_each_instruction_in (instruction, function)
        if (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction))
            return true;
    return false;
}

static void instrument_all(struct compilation *compilation, bool is_program)
{
    function_set exchanging = functions_where(compilation->module, exchanges);
    add_callers(&exchanging, NULL);
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function) || starts_with(name_of(function), "heddle.") ||
            has_attribute(function, FUNCTION_ITSELF, done_attribute))
            continue;
        add_attribute(function, FUNCTION_ITSELF, done_attribute, 0);
        struct instrumenter instrumenter = {
            compilation, name_locals(compilation, function), is_program,
            set_has(exchanging, function) ? values_that_guess(function, exchanging) : NULL,
            has_volatile_load(function) ? values_that_decide(compilation, function) : NULL};
        if (is_program) {
            track_locals(compilation, function, instrumenter.names);
            watch_unwritten_locals(compilation, function, instrumenter.names);
        }
        instrument_function(&instrumenter, function);
        hmfree(instrumenter.guesses);
        hmfree(instrumenter.decisions);
        hmfree(instrumenter.names);
    }
    hmfree(exchanging);
}

void instrument_program(struct compilation *compilation)
{
    if (compilation->request->check)
        instrument_all(compilation, true);
}

/* Private variables that the checker keeps are not on the stack. */
static void widen_test_for_private_memory(struct compilation *compilation)
{
    LLVMValueRef test = LLVMGetNamedFunction(compilation->module, "__heddle_nvvm_isspacep_local");
    LLVMValueRef global_test = LLVMGetNamedFunction(compilation->module, "__heddle_nvvm_isspacep_global");
    const LLVMValueRef tests[] = {test, global_test};
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        LLVMValueRef *calls = calls_of(tests[i]);
        for_each_item (call, calls) {
            LLVMBuilderRef builder = compilation->builder;
            emit_before(compilation, *call);
            LLVMValueRef address = LLVMGetOperand(*call, 0),
                         answer = build_call(builder, tests[i], &address, 1);
            LLVMValueRef is_kept = LLVMBuildIsNotNull(
                builder, emit_hook(compilation, "is_local", compilation->i64, &address, 1), "");
            replace_and_erase(*call,
                              LLVMBuildSelect(builder, is_kept,
                                              LLVMConstInt(LLVMTypeOf(answer), tests[i] == test, false),
                                              answer, ""));
        }
        arrfree(calls);
    }
}

void instrument_library(struct compilation *compilation)
{
    if (!compilation->request->check)
        return;
    instrument_all(compilation, false);
    widen_test_for_private_memory(compilation);
}
