/* Gives each thread its OpenMP state: a local variable of the root, or of a region on the SIMD engine. */
#include "abi/device.h"
#include "compiler/passes.h"
#include "compiler/simd/simd.h"
#include "compiler/support/emit.h"
#include "compiler/support/hidden_parameter.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

static bool starts_thread(LLVMValueRef function)
{
    return is_exported(function) || is_region(function);
}

static void give_own_state(struct compilation *compilation, LLVMValueRef function)
{
    LLVMValueRef state = NULL;
    for_each_instruction_in (call, function) {
        if (!calls_primitive(call, PRIMITIVE_TASK_STATE))
            continue;
        if (!state) {
            emit_at_start(compilation, function);
            state = emit_local(compilation, HEDDLE_TASK_STATE_BYTES, sizeof(uint64_t));
            LLVMBuildMemSet(compilation->builder, state, LLVMConstNull(compilation->i8),
                            emit_i64(compilation, HEDDLE_TASK_STATE_BYTES), sizeof(uint64_t));
        }
        replace_and_erase(call, state);
    }
}

void pass_task_state(struct compilation *compilation)
{
    make_hidden_parameter(compilation, primitive_name(PRIMITIVE_TASK_STATE), starts_thread);
    for_each_function (function, compilation->module)
        if (starts_thread(function))
            give_own_state(compilation, function);
}
