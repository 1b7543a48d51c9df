/* A call that was not inlined runs lane by lane, each to its end. One that may have to stop half way, to wait
 * or to exit, runs on a fiber for each lane instead:
 *
 *     do state = run_on_fiber(entry, &record); while (state == SUSPENDED);
 *
 * That is a loop that could wait like any other, so its lanes take turns, and can be parked. */
#include <llvm-c/DebugInfo.h>

#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/emit.h"

/* The record holds these, the arguments and the result. FIBER_ENTRY_ATTRIBUTE tells why the frame is first.
 */
enum { FIELD_FRAME, FIELD_FIBER, FIRST_ARGUMENT_FIELD };

static bool stops_thread(LLVMValueRef instruction)
{
    return calls_primitive(instruction, PRIMITIVE_POLL) || calls_primitive(instruction, PRIMITIVE_YIELD) ||
           calls_primitive(instruction, PRIMITIVE_EXIT_THREAD);
}

static bool has_result(LLVMValueRef call)
{
    return LLVMGetFirstUse(call) != NULL;
}

static LLVMTypeRef record_type_for(const struct compilation *compilation, LLVMValueRef call)
{
    LLVMTypeRef *fields = NULL;
    for (int i = 0; i < FIRST_ARGUMENT_FIELD; i++)
        arrput(fields, compilation->pointer);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        arrput(fields, LLVMTypeOf(LLVMGetOperand(call, i)));
    if (has_result(call))
        arrput(fields, LLVMTypeOf(call));
    LLVMTypeRef type = LLVMStructTypeInContext(compilation->context, fields, arrlen(fields), false);
    arrfree(fields);
    return type;
}

static LLVMValueRef emit_field(struct compilation *compilation, LLVMTypeRef type, LLVMValueRef record,
                               unsigned field)
{
    return emit_offset(compilation, record, LLVMOffsetOfElement(compilation->layout, type, field));
}

static LLVMValueRef make_fiber_entry(struct compilation *compilation, LLVMValueRef call, LLVMTypeRef type)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef entry = emit_function(compilation, "heddle.fiber", entry_type(compilation));
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    add_attribute(entry, FUNCTION_ITSELF, FIBER_ENTRY_ATTRIBUTE, 0);
    LLVMValueRef record = LLVMGetParam(entry, PARAMETER_FRAME), copy = LLVMInstructionClone(call);
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(copy, i,
                       LLVMBuildLoad2(builder, LLVMTypeOf(LLVMGetOperand(call, i)),
                                      emit_field(compilation, type, record, FIRST_ARGUMENT_FIELD + i), ""));
    LLVMInsertIntoBuilder(builder, copy);
    LLVMInstructionSetDebugLoc(copy, location_for(NULL, entry));
    if (has_result(call))
        LLVMBuildStore(builder, copy, emit_field(compilation, type, record, FIRST_ARGUMENT_FIELD + count));
    LLVMBuildRetVoid(builder);
    return entry;
}

static LLVMValueRef emit_is(struct compilation *compilation, LLVMValueRef state,
                            enum heddle_fiber_state wanted)
{
    return LLVMBuildICmp(compilation->builder, LLVMIntEQ, state, emit_i32(compilation, wanted), "");
}

static void move_to_fiber(struct compilation *compilation, LLVMValueRef call)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMTypeRef type = record_type_for(compilation, call);
    LLVMValueRef entry = make_fiber_entry(compilation, call, type), region = function_of(call);
    emit_at_start(compilation, region);
    LLVMValueRef record = LLVMBuildAlloca(builder, type, "");

    emit_before(compilation, call);
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef fiber = emit_field(compilation, type, record, FIELD_FIBER);
    LLVMBuildStore(builder, build_frame_address(builder, 0),
                   emit_field(compilation, type, record, FIELD_FRAME));
    LLVMBuildStore(builder, LLVMConstNull(compilation->pointer), fiber);
    for (unsigned i = 0; i < count; i++)
        LLVMBuildStore(builder, LLVMGetOperand(call, i),
                       emit_field(compilation, type, record, FIRST_ARGUMENT_FIELD + i));
    LLVMValueRef shared =
        build_constant_call(builder, primitive_name(PRIMITIVE_SHARED), compilation->pointer, NULL);

    LLVMBasicBlockRef loop = split_block_before(call), returned = split_block_before(call);
    LLVMBasicBlockRef ended = LLVMAppendBasicBlockInContext(compilation->context, region, "");
    LLVMBasicBlockRef exited = LLVMAppendBasicBlockInContext(compilation->context, region, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(loop));
    LLVMPositionBuilderAtEnd(builder, loop);
    LLVMValueRef state = emit_call_to(compilation, primitive_name(PRIMITIVE_RUN_ON_FIBER), compilation->i32,
                                      VALUES(fiber, entry, shared, record, emit_i32(compilation, 0)));
    LLVMBuildCondBr(builder, emit_is(compilation, state, HEDDLE_FIBER_SUSPENDED), loop, ended);
    LLVMPositionBuilderAtEnd(builder, ended);
    LLVMValueRef may_exit = function_reaches(callee_of(call), is_thread_exit)
                                ? emit_is(compilation, state, HEDDLE_FIBER_EXITED)
                                : LLVMConstNull(LLVMInt1TypeInContext(compilation->context));
    LLVMBuildCondBr(builder, may_exit, exited, returned);
    LLVMPositionBuilderAtEnd(builder, exited);
    LLVMBuildRetVoid(builder);

    emit_before(compilation, call);
    if (has_result(call))
        LLVMReplaceAllUsesWith(
            call, LLVMBuildLoad2(builder, LLVMTypeOf(call),
                                 emit_field(compilation, type, record, FIRST_ARGUMENT_FIELD + count), ""));
    LLVMInstructionEraseFromParent(call);
}

void move_calls_to_fibers(struct compilation *compilation, LLVMValueRef region)
{
    LLVMValueRef *calls = NULL;
    for_each_instruction_in (instruction, region)
        if (callee_of(instruction) && function_reaches(callee_of(instruction), stops_thread))
            arrput(calls, instruction);
    for_each_item (call, calls)
        move_to_fiber(compilation, *call);
    arrfree(calls);
}
