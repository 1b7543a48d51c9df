/* clang allocates the local variables that other threads may see with __kmpc_alloc_shared, since a GPU's
 * stacks are private. A CPU's are not, so those of a fixed size go back on the stack. For a GPU,
 * nvidia/escaping_locals.c then makes its own choice. */
#include <string.h>
#include <sys/param.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { LEAST_ALIGNMENT = 16, WIDEST_VECTOR = 64 };

/* clang asks for the same alignment for every variable, and then counts on the declared one. A type's divides
 * its size. The plugin keeps a variable with its own `alignas` from coming here, but in older programs one
 * may. */
static unsigned alignment_for(uint64_t bytes)
{
    return MAX(bytes >= 2 * LEAST_ALIGNMENT ? WIDEST_VECTOR : LEAST_ALIGNMENT,
               MIN(bytes & -bytes, HEDDLE_MEMORY_ALIGNMENT));
}

static void move_to_stack(struct compilation *compilation, LLVMValueRef allocation)
{
    LLVMValueRef *users = users_of(allocation);
    for_each_item (user, users)
        if (is_call_to(*user, "__kmpc_free_shared"))
            LLVMInstructionEraseFromParent(*user);
    arrfree(users);
    uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(allocation, 0));
    emit_at_start(compilation, function_of(allocation));
    replace_and_erase(allocation, emit_local(compilation, bytes, alignment_for(bytes)));
}

void put_shared_locals_on_stack(struct compilation *compilation)
{
    /* This leaves each __kmpc_free_shared with the very value that was allocated. */
    run_llvm_passes(compilation, NULL, "function(sroa)");
    LLVMValueRef *calls = calls_named(compilation->module, "__kmpc_alloc_shared");
    for_each_item (call, calls)
        if (LLVMIsAConstantInt(LLVMGetOperand(*call, 0)))
            move_to_stack(compilation, *call);
    arrfree(calls);
}
