/* Tells the optimizer what the primitives do. clang calls every device function convergent, which forbids
 * much; only those are that lead to an operation between threads. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

/* From `lowest` up to `bound`, or anything if that is 0. */
struct bounds {
    uint64_t lowest, bound;
};

static struct bounds bounds_of(unsigned warp_size, enum primitive_range range)
{
    uint64_t most_threads = HEDDLE_MAX_BLOCK_THREADS + warp_size;
    const struct bounds bounds[] = {
        [ANY_RESULT] = {0, 0},
        [RESULT_IS_SIZE] = {1, most_threads + 1},
        [RESULT_IS_THREAD] = {0, most_threads},
        [RESULT_IS_LANE] = {0, warp_size},
        [RESULT_IS_MASK] = {0, UINT64_C(2) << (warp_size - 1)},
        [RESULT_IS_NOT_NEGATIVE] = {0, (uint64_t)INT32_MAX + 1},
    };
    return bounds[range];
}

static void describe_query(LLVMValueRef function)
{
    add_attribute(function, FUNCTION_ITSELF, "memory", 0);
    add_attribute(function, FUNCTION_ITSELF, "nosync", 0);
    add_attribute(function, FUNCTION_ITSELF, "speculatable", 0);
    add_attribute(function, FUNCTION_ITSELF, "willreturn", 0);
    add_attribute(function, LLVMAttributeReturnIndex, "noundef", 0);
}

static void describe_result(LLVMValueRef function, struct bounds result)
{
    if (result.bound == 0)
        return;
    unsigned kind = attribute_kind("range");
    unsigned bits = LLVMGetIntTypeWidth(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    LLVMAddAttributeAtIndex(function, LLVMAttributeReturnIndex,
                            LLVMCreateConstantRangeAttribute(LLVMGetValueContext(function), kind, bits,
                                                             &result.lowest, &result.bound));
}

static bool is_collective(LLVMValueRef function)
{
    return traits_of(function) & IS_CONVERGENT;
}

void describe_primitives(struct compilation *compilation)
{
    for (const struct primitive_row *row = primitives; row < primitives + PRIMITIVE_COUNT; row++) {
        LLVMValueRef function = LLVMGetNamedFunction(compilation->module, row->name);
        if (function && (row->traits & IS_QUERY))
            describe_query(function);
        if (function)
            describe_result(function, bounds_of(compilation->warp_size, row->range));
    }
    function_set convergent = functions_where(compilation->module, is_collective);
    add_callers(&convergent, NULL);
    for_each_function (function, compilation->module) {
        if (set_has(convergent, function))
            add_attribute(function, FUNCTION_ITSELF, "convergent", 0);
        else
            remove_attribute(function, FUNCTION_ITSELF, "convergent");
        LLVMValueRef *calls = calls_of(function);
        for_each_item (call, calls)
            remove_attribute(*call, FUNCTION_ITSELF, "convergent");
        arrfree(calls);
    }
    hmfree(convergent);
}
