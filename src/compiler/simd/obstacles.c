/* What lanes in lockstep cannot do: meet inside a call that runs lane by lane. */
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"

static const char *obstacle_in_region(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    if (!callee || LLVMIsDeclaration(callee))
        return NULL;
    if (function_reaches(callee, is_barrier))
        return "it has a barrier under recursion";
    if (function_reaches(callee, is_warp_operation))
        return "it has a warp operation under recursion";
    return NULL;
}

const char *find_obstacle(struct compilation *compilation)
{
    for_each_function (function, compilation->module) {
        if (!is_region(function))
            continue;
        for_each_instruction_in (instruction, function) {
            const char *obstacle = obstacle_in_region(instruction);
            if (obstacle)
                return obstacle;
        }
    }
    return NULL;
}
