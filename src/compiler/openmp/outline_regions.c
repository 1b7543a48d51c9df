/* Makes the regions that simd/simd.h asks for: one for a bare kernel, and one for each __heddle_fork. A
 * region takes all that it needs by value, so that constants flow into it and nothing of the caller's
 * escapes. */
#include <string.h>

#include "compiler/openmp/narrowed_team.h"
#include "compiler/passes.h"
#include "compiler/simd/simd.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

/* The operands of __heddle_fork, in device/team/direct.c. */
enum { FORK_SIZE, FORK_ENTER, FORK_CONTROLS, FORK_CONTROL_BYTES, FORK_BODY, FORK_CAPTURES };

/* LLVM's encoding of memory(inaccessiblemem: readwrite). */
enum { ONLY_INACCESSIBLE_MEMORY = 3 << 2 };

static void start_region(struct compilation *compilation, LLVMValueRef region, LLVMValueRef threads)
{
    add_attribute(region, FUNCTION_ITSELF, REGION_ATTRIBUTE, 0);
    add_attribute(region, FUNCTION_ITSELF, "noinline", 0);
    LLVMValueRef marker = callee_of(emit_call_to(compilation, primitive_name(PRIMITIVE_REGION_THREADS),
                                                 compilation->void_type, VALUES(threads)));
    add_attribute(marker, FUNCTION_ITSELF, "memory", ONLY_INACCESSIBLE_MEMORY);
    add_attribute(marker, FUNCTION_ITSELF, "willreturn", 0);
}

static void start_bare_region(struct compilation *compilation, LLVMValueRef region)
{
    emit_at_start(compilation, region);
    LLVMValueRef threads = emit_i32(compilation, 1);
    for (int axis = 0; axis < 3; axis++) {
        LLVMValueRef size = compilation->execution.block[axis]
                                ? emit_i32(compilation, compilation->execution.block[axis])
                                : emit_call_to(compilation, primitive_name(PRIMITIVE_BLOCK_SIZE),
                                               compilation->i32, VALUES(emit_i32(compilation, axis)));
        threads = LLVMBuildNUWMul(compilation->builder, threads, size, "");
    }
    start_region(compilation, region, threads);
}

static LLVMValueRef emit_slot_load(struct compilation *compilation, LLVMTypeRef type, LLVMValueRef array,
                                   size_t slot)
{
    LLVMValueRef address =
        emit_offset(compilation, array, slot * LLVMABISizeOfType(compilation->layout, type));
    return LLVMBuildLoad2(compilation->builder, type, address, "");
}

static void emit_stores(struct compilation *compilation, LLVMValueRef array, LLVMValueRef *values,
                        size_t count, size_t slot_bytes)
{
    for (size_t i = 0; i < count; i++)
        LLVMBuildStore(compilation->builder, values[i], emit_offset(compilation, array, i * slot_bytes));
}

/* Its parameters are the size, the words of the control variables, and the captured values. */
static LLVMValueRef make_region(struct compilation *compilation, LLVMValueRef fork, LLVMTypeRef type,
                                size_t words)
{
    LLVMValueRef region = emit_function(compilation, "heddle.region", type);
    LLVMValueRef *parameters = parameters_of(region), size = LLVMGetParam(region, 0);
    size_t capture_count = arrlen(parameters) - 1 - words;
    LLVMValueRef controls = emit_local(compilation, words * sizeof(uint32_t), sizeof(uint64_t));
    LLVMValueRef captures = emit_local(compilation, capture_count * sizeof(uint64_t), sizeof(uint64_t));
    start_region(compilation, region, size);
    emit_stores(compilation, controls, parameters + 1, words, sizeof(uint32_t));
    emit_stores(compilation, captures, parameters + 1 + words, capture_count, sizeof(uint64_t));
    build_call(compilation->builder, LLVMGetOperand(fork, FORK_ENTER), VALUES(size, controls));
    build_call(compilation->builder, LLVMGetOperand(fork, FORK_BODY), VALUES(captures));
    LLVMBuildRetVoid(compilation->builder);
    const char *team = text_attribute(LLVMGetOperand(fork, FORK_BODY), NARROWED_TEAM_ATTRIBUTE);
    if (team)
        set_text_attribute(region, NARROWED_TEAM_ATTRIBUTE, team);
    force_inlining(LLVMGetOperand(fork, FORK_ENTER));
    force_inlining(LLVMGetOperand(fork, FORK_BODY));
    arrfree(parameters);
    return region;
}

static void outline(struct compilation *compilation, LLVMValueRef fork)
{
    const char *captures = text_attribute(LLVMGetOperand(fork, FORK_BODY), CAPTURES_ATTRIBUTE);
    size_t words = LLVMConstIntGetZExtValue(LLVMGetOperand(fork, FORK_CONTROL_BYTES)) / sizeof(uint32_t);
    emit_before(compilation, fork);
    LLVMValueRef *arguments = NULL;
    arrput(arguments, LLVMGetOperand(fork, FORK_SIZE));
    for (size_t i = 0; i < words; i++)
        arrput(arguments,
               emit_slot_load(compilation, compilation->i32, LLVMGetOperand(fork, FORK_CONTROLS), i));
    for (size_t i = 0; captures[i]; i++)
        arrput(arguments,
               emit_slot_load(compilation, captures[i] == 'p' ? compilation->pointer : compilation->i64,
                              LLVMGetOperand(fork, FORK_CAPTURES), i));
    LLVMValueRef region = make_region(
        compilation, fork, signature_for(compilation->void_type, arguments, arrlen(arguments)), words);
    emit_before(compilation, fork);
    build_call(compilation->builder, region, arguments, arrlen(arguments));
    LLVMInstructionEraseFromParent(fork);
    arrfree(arguments);
}

static bool has_region_in_region(LLVMModuleRef module)
{
    function_set inside = functions_where(module, is_region);
    ptrdiff_t regions = hmlen(inside);
    add_callees(&inside, NULL);
    bool found = false;
    for (ptrdiff_t i = 0; i < regions; i++)
        for_each_use (use, inside[i].key)
            found |= set_has(inside, function_of(LLVMGetUser(use)));
    hmfree(inside);
    return found;
}

void outline_regions(struct compilation *compilation)
{
    if (compilation->execution.engine != HEDDLE_ENGINE_SIMD)
        return;
    for_each_function (function, compilation->module)
        if (has_attribute(function, FUNCTION_ITSELF, BARE_KERNEL_ATTRIBUTE))
            start_bare_region(compilation, function);
    LLVMValueRef *forks = calls_named(compilation->module, "__heddle_fork");
    for_each_item (fork, forks)
        outline(compilation, *fork);
    arrfree(forks);
    if (has_region_in_region(compilation->module))
        compilation->execution.refusal = "it opens parallel regions recursively";
}
