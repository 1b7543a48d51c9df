/* flang takes the temporary of an array expression from the heap, for which all threads would queue. A small
 * one goes on the stack. */
#include <sys/param.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { MOST_KNOWN_BYTES = 4096, BYTES_IF_UNKNOWN = 256, ALIGNMENT = 16 };

/* An array of the calls that free this very value, as only those of a temporary do. */
static LLVMValueRef *releases_of(LLVMValueRef allocation)
{
    LLVMValueRef *releases = NULL;
    for_each_use (use, allocation)
        if (is_call_to(LLVMGetUser(use), "free"))
            arrput(releases, LLVMGetUser(use));
    return releases;
}

static void move_to_stack(struct compilation *compilation, LLVMValueRef allocation, LLVMValueRef *releases)
{
    LLVMValueRef bytes = LLVMGetOperand(allocation, 0);
    uint64_t room = LLVMIsAConstantInt(bytes) ? LLVMConstIntGetZExtValue(bytes) : BYTES_IF_UNKNOWN;
    if (room > MOST_KNOWN_BYTES)
        return;
    emit_at_start(compilation, function_of(allocation));
    LLVMValueRef local = emit_local(compilation, MAX(room, 1), ALIGNMENT), fits = emit_i64(compilation, room),
                 memory = local;
    emit_before(compilation, allocation);
    if (!LLVMIsAConstantInt(bytes))
        memory = emit_call_to(compilation, "__heddle_take_temporary", compilation->pointer,
                              VALUES(bytes, fits, local));
    for_each_item (release, releases) {
        emit_before(compilation, *release);
        if (memory != local)
            emit_call_to(compilation, "__heddle_drop_temporary", compilation->void_type,
                         VALUES(bytes, fits, memory));
        LLVMInstructionEraseFromParent(*release);
    }
    replace_and_erase(allocation, memory);
}

void keep_temporaries_on_stack(struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, "malloc");
    /* flang frees what it takes back out of a descriptor. */
    function_set functions = NULL;
    for_each_item (call, calls)
        set_add(&functions, function_of(*call));
    for (ptrdiff_t i = 0; i < hmlen(functions); i++)
        run_llvm_passes(compilation, functions[i].key, "instsimplify");
    hmfree(functions);
    arrfree(calls);
    calls = calls_named(compilation->module, "malloc");
    for_each_item (call, calls) {
        LLVMValueRef *releases = releases_of(*call);
        if (releases)
            move_to_stack(compilation, *call, releases);
        arrfree(releases);
    }
    arrfree(calls);
}
