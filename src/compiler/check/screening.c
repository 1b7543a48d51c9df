#include "compiler/check/screening.h"

#include "compiler/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/call_graph.h"

static LLVMValueRef emit_marker(struct compilation *compilation, const char *name, LLVMTypeRef result,
                                LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = emit_call_to(compilation, name, result, arguments, count);
    keep_from_program_memory(callee_of(call));
    return call;
}

static LLVMValueRef emit_thread(struct compilation *compilation)
{
    return build_constant_call(compilation->builder, primitive_name(PRIMITIVE_THREAD_INDEX), compilation->i32,
                               NULL);
}

static void emit_event(struct compilation *compilation, LLVMValueRef event, LLVMValueRef number)
{
    emit_marker(compilation, SCREEN_EVENT, compilation->void_type,
                VALUES(event, emit_thread(compilation),
                       LLVMBuildZExtOrBitCast(compilation->builder, number, compilation->i64, "")));
}

LLVMValueRef emit_screened_local(struct compilation *compilation, uint64_t bytes, bool is_teams)
{
    return emit_marker(
        compilation, SCREEN_PREFIX "local", compilation->pointer,
        VALUES(emit_i64(compilation, compilation->object.screened_locals++),
               LLVMBuildZExt(compilation->builder, emit_thread(compilation), compilation->i64, ""),
               emit_i64(compilation, bytes), emit_i64(compilation, is_teams)));
}

static void fail_before(struct compilation *compilation, LLVMValueRef instruction, LLVMValueRef condition)
{
    if (LLVMIsAConstantInt(condition) && LLVMIsNull(condition))
        return;
    LLVMBasicBlockRef head = LLVMGetInstructionParent(instruction), rest = split_block_before(instruction),
                      failure = LLVMInsertBasicBlockInContext(compilation->context, rest, "");
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(head);
    emit_before(compilation, instruction);
    LLVMPositionBuilderAtEnd(compilation->builder, failure);
    emit_failure(compilation, "an index, a private variable or a mask may be wrong");
    LLVMBuildUnreachable(compilation->builder);
    emit_before(compilation, branch);
    /* A value that was never set must not let the optimizer drop the test. */
    LLVMBuildCondBr(compilation->builder, LLVMBuildFreeze(compilation->builder, condition, ""), failure,
                    rest);
    LLVMInstructionEraseFromParent(branch);
}

static void fail_above(struct compilation *compilation, const char *hook, uint64_t most)
{
    LLVMValueRef *calls = calls_named(compilation->module, hook);
    for_each_item (call, calls) {
        emit_before(compilation, *call);
        fail_before(compilation, *call,
                    LLVMBuildICmp(compilation->builder, LLVMIntUGT, LLVMGetOperand(*call, 0),
                                  emit_i64(compilation, most), ""));
        LLVMInstructionEraseFromParent(*call);
    }
    arrfree(calls);
}

static void test_own_lane(struct compilation *compilation, LLVMValueRef operation)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef mask = LLVMGetOperand(operation, 0);
    emit_before(compilation, operation);
    LLVMValueRef lane = build_constant_call(builder, primitive_name(PRIMITIVE_LANE), compilation->i32, NULL);
    LLVMValueRef bit = LLVMBuildLShr(builder, mask, LLVMBuildZExt(builder, lane, LLVMTypeOf(mask), ""), "");
    fail_before(compilation, operation,
                LLVMBuildNot(builder,
                             LLVMBuildTrunc(builder, bit, LLVMInt1TypeInContext(compilation->context), ""),
                             ""));
}

void lower_suspicions(struct compilation *compilation)
{
    fail_above(compilation, CHECK_PREFIX "mistake", 0);
    fail_above(compilation, CHECK_PREFIX "cut_mask", UINT32_MAX);
    fail_above(compilation, CHECK_PREFIX "shift_word", HEDDLE_WARP_SIZE - 1);
    LLVMValueRef *tests = calls_named(compilation->module, CHECK_PREFIX "is_local");
    if (tests && compilation->object.screened_locals)
        compilation->execution.refusal = "it asks whether a variable that gets around is private";
    arrfree(tests);
    replace_calls(compilation->module, CHECK_PREFIX "is_local", emit_i64(compilation, 0));

    const enum primitive exchanges[] = {PRIMITIVE_SHUFFLE, PRIMITIVE_BALLOT};
    uint64_t all_lanes = UINT64_MAX >> (HEDDLE_WAVEFRONT_SIZE - compilation->warp_size);
    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        LLVMValueRef *calls = calls_named(compilation->module, primitive_name(exchanges[i]));
        for_each_item (call, calls) {
            LLVMValueRef mask = LLVMIsAConstantInt(LLVMGetOperand(*call, 0));
            if (!mask || (~LLVMConstIntGetZExtValue(mask) & all_lanes))
                test_own_lane(compilation, *call);
        }
        arrfree(calls);
    }
}

static void mark_access(struct compilation *compilation, LLVMValueRef hook)
{
    if (LLVMIsAAllocaInst(place_of(compilation, LLVMGetOperand(hook, 0)).base))
        return;
    uint64_t site = compilation->object.screened_sites++ << HEDDLE_SITE_SHIFT |
                    LLVMConstIntGetZExtValue(LLVMGetOperand(hook, 2));
    emit_marker(compilation, SCREEN_ACCESS, compilation->void_type,
                VALUES(emit_i64(compilation, site), emit_thread(compilation), LLVMGetOperand(hook, 0),
                       LLVMGetOperand(hook, 1), LLVMGetOperand(hook, 3)));
}

static void mark_barrier(struct compilation *compilation, LLVMValueRef barrier, uint64_t *barriers)
{
    if (!LLVMIsAConstantInt(LLVMGetOperand(barrier, 0)) || !LLVMIsNull(LLVMGetOperand(barrier, 0)) ||
        !LLVMIsAConstantInt(LLVMGetOperand(barrier, 1)) || !LLVMIsNull(LLVMGetOperand(barrier, 1)))
        compilation->execution.refusal = "it has a barrier for a part of the block";
    emit_event(compilation, emit_i64(compilation, HEDDLE_ARRIVE),
               emit_i64(compilation, calls_primitive(barrier, PRIMITIVE_ALIGNED_BARRIER) ? ++*barriers : 0));
    emit_before(compilation, LLVMGetNextInstruction(barrier));
    emit_event(compilation, emit_i64(compilation, HEDDLE_DEPART), emit_i64(compilation, 0));
}

static void mark_meeting(struct compilation *compilation, LLVMValueRef call, uint64_t *barriers)
{
    bool is_in_region = is_region(function_of(call));
    if (is_in_region && is_barrier(call)) {
        mark_barrier(compilation, call, barriers);
    } else if (is_in_region && is_exchange(call)) {
        emit_before(compilation, LLVMGetNextInstruction(call));
        emit_event(compilation, emit_i64(compilation, HEDDLE_WARP_HAS_MET), LLVMGetOperand(call, 0));
    } else if (is_region(callee_of(call)) && compilation->execution.mode != HEDDLE_KERNEL_BARE) {
        emit_event(compilation, emit_i64(compilation, HEDDLE_CHANGE_TEAM), LLVMGetOperand(call, 0));
        emit_before(compilation, LLVMGetNextInstruction(call));
        emit_event(compilation, emit_i64(compilation, HEDDLE_CHANGE_TEAM), emit_i64(compilation, 0));
    }
}

void add_screening_markers(struct compilation *compilation)
{
    uint64_t barriers = 0;
    for_each_function (function, compilation->module) {
        for_each_instruction_in (call, function) {
            if (!callee_of(call))
                continue;
            emit_before(compilation, call);
            if (is_call_to(call, CHECK_PREFIX "screen"))
                mark_access(compilation, call);
            else if (is_call_to(call, CHECK_PREFIX "strand"))
                emit_event(compilation, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
            else if (is_call_to(call, CHECK_PREFIX "fence"))
                emit_event(compilation, emit_i64(compilation, HEDDLE_FENCE), emit_i64(compilation, 0));
            else
                mark_meeting(compilation, call, &barriers);
            if (calls_prefix(call, CHECK_PREFIX))
                LLVMInstructionEraseFromParent(call);
        }
    }
}

static LLVMValueRef build_field(LLVMBuilderRef builder, LLVMTypeRef type, size_t offset, LLVMValueRef *screen)
{
    LLVMContextRef context = LLVMGetBuilderContext(builder);
    LLVMTypeRef word = LLVMInt64TypeInContext(context);
    *screen = build_constant_call(builder, primitive_name(PRIMITIVE_BLOCK_POINTER),
                                  LLVMPointerTypeInContext(context, 0),
                                  LLVMConstInt(word, offsetof(struct heddle_block, screen), false));
    return LLVMBuildLoad2(builder, type,
                          LLVMBuildInBoundsGEP2(builder, LLVMInt8TypeInContext(context), *screen,
                                                VALUES(LLVMConstInt(word, offset, false)), ""),
                          "");
}

LLVMValueRef build_screen_call(LLVMBuilderRef builder, size_t offset, LLVMTypeRef result,
                               LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef screen, *all = NULL;
    LLVMValueRef function =
        build_field(builder, LLVMPointerTypeInContext(LLVMGetBuilderContext(builder), 0), offset, &screen);
    arrput(all, screen);
    for (unsigned i = 0; i < count; i++)
        arrput(all, arguments[i]);
    LLVMValueRef call =
        LLVMBuildCall2(builder, signature_for(result, all, count + 1), function, all, count + 1, "");
    add_attribute(call, FUNCTION_ITSELF, "nounwind", 0);
    arrfree(all);
    return call;
}

bool has_clear_range(LLVMValueRef marker)
{
    return is_call_to(marker, SCREEN_ACCESS) && LLVMIsAConstantInt(LLVMGetOperand(marker, SCREEN_BYTES)) &&
           !(LLVMConstIntGetZExtValue(LLVMGetOperand(marker, SCREEN_WHAT)) & HEDDLE_WRITES);
}

static LLVMValueRef build_like(LLVMBuilderRef builder, LLVMValueRef scalar, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return scalar;
    LLVMTypeRef index = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef one = LLVMBuildInsertElement(builder, LLVMGetPoison(type), scalar, LLVMConstNull(index), "");
    return LLVMBuildShuffleVector(builder, one, one,
                                  LLVMConstNull(LLVMVectorType(index, LLVMGetVectorSize(type))), "");
}

LLVMValueRef build_is_clear(LLVMBuilderRef builder, LLVMValueRef marker, LLVMValueRef address)
{
    size_t range = offsetof(struct heddle_screen, clear) +
                   (LLVMConstIntGetZExtValue(LLVMGetOperand(marker, SCREEN_WHAT)) >> HEDDLE_SITE_SHIFT) *
                       sizeof(struct heddle_clear_range);
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetBuilderContext(builder)), type = LLVMTypeOf(address);
    LLVMValueRef screen,
        first = build_field(builder, word, range + offsetof(struct heddle_clear_range, first), &screen),
        count = build_field(builder, word, range + offsetof(struct heddle_clear_range, count), &screen);
    return LLVMBuildICmp(builder, LLVMIntULT,
                         LLVMBuildSub(builder, address, build_like(builder, first, type), ""),
                         build_like(builder, count, type), "");
}

static LLVMValueRef emit_in_memory(struct compilation *compilation, LLVMValueRef marker, LLVMValueRef value)
{
    LLVMValueRef room = emit_room(compilation, marker, LLVMTypeOf(value));
    LLVMBuildStore(compilation->builder, value, room);
    return room;
}

static void bind_access(struct compilation *compilation, LLVMValueRef marker)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef address =
        LLVMBuildPtrToInt(builder, LLVMGetOperand(marker, SCREEN_ADDRESS), compilation->i64, "");
    if (has_clear_range(marker)) {
        LLVMValueRef is_clear = build_is_clear(builder, marker, address);
        LLVMBasicBlockRef head = LLVMGetInstructionParent(marker), slow = split_block_before(marker),
                          rest = split_block_before(LLVMGetNextInstruction(marker));
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
        LLVMPositionBuilderAtEnd(builder, head);
        LLVMBuildCondBr(builder, is_clear, rest, slow);
    }
    LLVMValueRef threads = emit_in_memory(compilation, marker, LLVMGetOperand(marker, SCREEN_THREAD)),
                 addresses = emit_in_memory(compilation, marker, address);
    build_screen_call(builder, offsetof(struct heddle_screen, access), compilation->void_type,
                      VALUES(LLVMGetOperand(marker, SCREEN_WHAT), emit_i64(compilation, 1), threads,
                             addresses, LLVMGetOperand(marker, SCREEN_BYTES),
                             LLVMGetOperand(marker, SCREEN_VALUE)));
}

static void bind_marker(struct compilation *compilation, LLVMValueRef marker)
{
    emit_before(compilation, marker);
    if (is_call_to(marker, SCREEN_ACCESS)) {
        bind_access(compilation, marker);
    } else if (is_call_to(marker, SCREEN_EVENT)) {
        LLVMValueRef threads = emit_in_memory(compilation, marker, LLVMGetOperand(marker, SCREEN_THREAD));
        build_screen_call(compilation->builder, offsetof(struct heddle_screen, event), compilation->void_type,
                          VALUES(LLVMGetOperand(marker, SCREEN_WHAT), emit_i64(compilation, 1), threads,
                                 LLVMGetOperand(marker, SCREEN_NUMBER)));
    } else {
        LLVMValueRef *arguments = arguments_of(marker);
        LLVMReplaceAllUsesWith(marker,
                               build_screen_call(compilation->builder, offsetof(struct heddle_screen, local),
                                                 compilation->pointer, arguments, arrlen(arguments)));
        arrfree(arguments);
    }
    LLVMInstructionEraseFromParent(marker);
}

void bind_screening(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        LLVMValueRef *markers = starts_with(name_of(function), SCREEN_PREFIX) ? calls_of(function) : NULL;
        for_each_item (marker, markers)
            bind_marker(compilation, *marker);
        arrfree(markers);
    }
}
