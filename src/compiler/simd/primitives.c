#include "compiler/simd/primitives.h"

#include <string.h>

#include "compiler/simd/simd.h"
#include "compiler/support/emit.h"
#include "compiler/support/observers.h"
#include "compiler/support/symbols.h"

enum { NO_MEMORY_EFFECTS = 0, MAX_POINTER_STEPS = 8, MAX_COPY_STEPS = 2, FIBER_ENTRY_OPERAND = 1 };

bool is_barrier(LLVMValueRef value)
{
    return calls_primitive_that(value, IS_BARRIER);
}

bool is_warp_operation(LLVMValueRef value)
{
    return calls_primitive_that(value, IS_EXCHANGE | SEES_LANES);
}

bool is_exchange(LLVMValueRef value)
{
    return calls_primitive_that(value, IS_EXCHANGE);
}

bool is_thread_exit(LLVMValueRef value)
{
    return calls_primitive(value, PRIMITIVE_EXIT_THREAD);
}

static bool is_expected_at(LLVMValueRef value, LLVMValueRef address, int steps)
{
    for_each_use (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAAtomicCmpXchgInst(user)
                ? address_of(user) == address && LLVMGetOperand(user, 1) == value
                : steps > 0 && (LLVMIsAPHINode(user) || LLVMIsABitCastInst(user)) &&
                      is_expected_at(user, address, steps - 1))
            return true;
    }
    return false;
}

/* Code that has a compare-exchange confirm what it has read does not take that to be up to date. */
static bool is_tentative_read(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) &&
           is_expected_at(instruction, address_of(instruction), MAX_COPY_STEPS);
}

static bool is_in_step_access(LLVMValueRef instruction)
{
    return is_public_volatile_access(instruction) && !is_tentative_read(instruction);
}

bool counts_on_lockstep(LLVMValueRef instruction)
{
    if (calls_primitive(instruction, PRIMITIVE_RUN_ON_FIBER))
        return function_reaches(LLVMGetOperand(instruction, FIBER_ENTRY_OPERAND), is_in_step_access);
    return calls_primitive_that(instruction, SEES_LANES) || is_in_step_access(instruction);
}

bool is_thread_query(LLVMValueRef value)
{
    return calls_primitive_that(value, DIFFERS_BY_THREAD);
}

bool is_region(LLVMValueRef function)
{
    return has_attribute(function, LLVMAttributeFunctionIndex, REGION_ATTRIBUTE);
}

bool function_reaches(LLVMValueRef function, bool (*is_wanted)(LLVMValueRef instruction))
{
    struct {
        LLVMValueRef key;
    } *seen = NULL;
    hmputs(seen, (__typeof__(*seen)){function});
    bool found = false;
    for (ptrdiff_t i = 0; i < hmlen(seen) && !found; i++)
        for_each_instruction_in (instruction, seen[i].key) {
            found |= is_wanted(instruction);
            LLVMValueRef callee = callee_of(instruction);
            if (callee && !LLVMIsDeclaration(callee) && !is_region(callee))
                hmputs(seen, (__typeof__(*seen)){callee});
        }
    hmfree(seen);
    return found;
}

static bool is_pure_call(LLVMValueRef call)
{
    /* A function with a body may ask which thread runs it. */
    LLVMValueRef callee = callee_of(call);
    if (!callee || !LLVMIsDeclaration(callee))
        return false;
    LLVMAttributeRef effects = LLVMGetEnumAttributeAtIndex(
        callee, LLVMAttributeFunctionIndex, LLVMGetEnumAttributeKindForName("memory", strlen("memory")));
    return effects && LLVMGetEnumAttributeValue(effects) == NO_MEMORY_EFFECTS;
}

bool is_pure(LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
        return is_pure_call(instruction);
    case LLVMFNeg:
    case LLVMICmp:
    case LLVMFCmp:
    case LLVMSelect:
    case LLVMFreeze:
    case LLVMGetElementPtr:
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
        return true;
    default:
        return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction);
    }
}

bool is_scalar_type(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMVectorTypeKind;
}

bool is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

bool is_ordered_access(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
           (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic);
}

LLVMValueRef address_of(LLVMValueRef access)
{
    return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

bool points_to_shared_memory(LLVMValueRef pointer)
{
    for (int step = 0; step < MAX_POINTER_STEPS; step++) {
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SHARED_ADDRESS_SPACE)
            return true;
        LLVMOpcode opcode =
            LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : LLVMGetInstructionOpcode(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast)
            break;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return false;
}

bool points_into_frame(LLVMValueRef pointer)
{
    while (LLVMIsAGetElementPtrInst(pointer))
        pointer = LLVMGetOperand(pointer, 0);
    return calls_primitive(pointer, PRIMITIVE_FRAME);
}

LLVMValueRef build_constant_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                                 LLVMValueRef argument)
{
    LLVMModuleRef module = module_at(builder);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) {
        LLVMTypeRef parameter = argument ? LLVMTypeOf(argument) : NULL;
        function =
            LLVMAddFunction(module, name, LLVMFunctionType(result, &parameter, argument != NULL, false));
        add_attribute(function, LLVMAttributeFunctionIndex, "memory", NO_MEMORY_EFFECTS);
        add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
        add_attribute(function, LLVMAttributeFunctionIndex, "willreturn", 0);
        add_attribute(function, LLVMAttributeFunctionIndex, "speculatable", 0);
    }
    return build_call(builder, function, &argument, argument != NULL);
}

LLVMValueRef build_marker(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef marker = LLVMAddFunction(module_at(builder), name, signature_for(result, arguments, count));
    return build_call(builder, marker, arguments, count);
}

LLVMValueRef build_frame_address(LLVMBuilderRef builder, uint64_t offset)
{
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMValueRef frame = build_constant_call(builder, primitive_name(PRIMITIVE_FRAME),
                                             LLVMPointerTypeInContext(context, 0), NULL);
    LLVMValueRef bytes = LLVMConstInt(LLVMInt64TypeInContext(context), offset, false);
    return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context), frame, &bytes, 1, "");
}
