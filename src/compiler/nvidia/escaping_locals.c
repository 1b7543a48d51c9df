/* A GPU thread's stack is its own: under the same address, another thread finds its own stack. So this moves
 * the local variables that other threads may see to shared memory, or to the heap.
 *
 * OpenMP shows a thread's variable to others in two ways: to the workers of a region that a main thread
 * opens, and through copyprivate. The variable then belongs to a call that is under way, and its address has
 * escaped. clang's own choice of such variables leaves some out, so it is not used. */
#include <sys/param.h>

#include "compiler/nvidia/lending.h"
#include "compiler/nvidia/passes.h"
#include "compiler/openmp/parallel_call.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

/* More would leave a multiprocessor with very few teams. */
enum { MOST_SHARED_BYTES = 32 << 10 };
/* The driver sets a stack aside for every thread that the GPU can hold, also if one thread of each team uses
 * it. */
enum { MOST_SERIAL_STACK_BYTES = 8 << 10 };

static bool keeps_address_to_itself(LLVMValueRef function)
{
    static const char *const prefixes[] = {
        "llvm.lifetime.",   "llvm.mem",      "__kmpc_for_static_", "__kmpc_distribute_static_",
        "__kmpc_dispatch_", "__kmpc_nvptx_", "__kmpc_parallel_",   OUTERMOST_PARALLEL,
        NESTED_PARALLEL,    "vprintf",
    };
    return function && has_prefix_among(name_of(function), prefixes, COUNT_OF(prefixes));
}

static bool escapes(LLVMValueRef address)
{
    for_each_use (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_harmless = LLVMIsALoadInst(user) || LLVMIsAICmpInst(user) ||
                           (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != address) ||
                           (LLVMIsAGetElementPtrInst(user) && !escapes(user)) ||
                           keeps_address_to_itself(callee_of(user));
        if (!is_harmless)
            return true;
    }
    return false;
}

/* Only a variable on the stack may have a lifetime marked. */
static void replace_local(LLVMValueRef local, LLVMValueRef address)
{
    LLVMValueRef *users = users_of(local);
    for_each_item (user, users)
        if (calls_prefix(*user, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(*user);
    arrfree(users);
    replace_and_erase(local, address);
}

static uint64_t element_bytes(const struct compilation *compilation, LLVMValueRef local)
{
    return LLVMABISizeOfType(compilation->layout, LLVMGetAllocatedType(local));
}

static bool move_to_shared_memory(struct compilation *compilation, LLVMValueRef local, uint64_t *room)
{
    uint64_t bytes = element_bytes(compilation, local);
    if (LLVMGetOperand(local, 0) != emit_i32(compilation, 1) || bytes > *room ||
        LLVMGetAlignment(local) > HEDDLE_MEMORY_ALIGNMENT ||
        LLVMGetInstructionParent(local) != LLVMGetEntryBasicBlock(compilation->root))
        return false;
    *room -= bytes;
    LLVMTypeRef type = LLVMGetAllocatedType(local);
    LLVMValueRef variable =
        LLVMAddGlobalInAddressSpace(compilation->module, type, "heddle.team_variable", SHARED_ADDRESS_SPACE);
    LLVMSetInitializer(variable, LLVMGetUndef(type));
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetAlignment(variable, LLVMGetAlignment(local));
    replace_local(local, LLVMConstAddrSpaceCast(variable, compilation->pointer));
    return true;
}

/* What the function takes from the heap, which it releases as it returns. */
static LLVMValueRef add_chain(struct compilation *compilation, LLVMValueRef function, LLVMValueRef *start)
{
    emit_at_start(compilation, function);
    LLVMValueRef chain = LLVMBuildAlloca(compilation->builder, compilation->pointer, "");
    *start = LLVMBuildStore(compilation->builder, LLVMConstNull(compilation->pointer), chain);
    for_each_instruction_in (instruction, function) {
        if (LLVMIsAReturnInst(instruction)) {
            emit_before(compilation, instruction);
            emit_call_to(compilation, "__heddle_release_locals", compilation->void_type, &chain, 1);
        }
    }
    return chain;
}

static bool precedes(LLVMValueRef local, LLVMValueRef instruction)
{
    while (LLVMIsAAllocaInst(local))
        local = LLVMGetNextInstruction(local);
    return local == instruction;
}

static void move_to_heap(struct compilation *compilation, LLVMValueRef function, LLVMValueRef *locals)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef start, chain = add_chain(compilation, function, &start);
    for_each_item (local, locals) {
        emit_before(compilation, precedes(*local, start) ? LLVMGetNextInstruction(start) : *local);
        LLVMValueRef count =
            LLVMBuildIntCast2(builder, LLVMGetOperand(*local, 0), compilation->i64, false, "");
        LLVMValueRef bytes =
            LLVMBuildMul(builder, count, emit_i64(compilation, element_bytes(compilation, *local)), "");
        replace_local(*local,
                      emit_call_to(compilation, "__heddle_allocate_local", compilation->pointer,
                                   VALUES(chain, bytes, emit_i64(compilation, LLVMGetAlignment(*local)))));
    }
}

static bool is_large_and_serial(const struct compilation *compilation, LLVMValueRef local)
{
    bool is_serial = compilation->execution.mode == HEDDLE_KERNEL_SERIAL ||
                     (compilation->execution.has_main_thread && function_of(local) == compilation->root);
    return is_serial && element_bytes(compilation, local) > MOST_SERIAL_STACK_BYTES;
}

/* A team has one call of the root. It may have any number of calls of another function. */
static void move_locals(struct compilation *compilation, LLVMValueRef function, bool is_exposed)
{
    uint64_t room = MOST_SHARED_BYTES;
    bool runs_once = function == compilation->root && compilation->execution.has_main_thread;
    LLVMValueRef *escaping = NULL, *left = NULL;
    for_each_instruction_in (local, function)
        if (LLVMIsAAllocaInst(local) &&
            ((is_exposed && escapes(local)) || is_large_and_serial(compilation, local)))
            arrput(escaping, local);
    for_each_item (local, escaping)
        if (!runs_once || !move_to_shared_memory(compilation, *local, &room))
            arrput(left, *local);
    if (left)
        move_to_heap(compilation, function, left);
    arrfree(escaping);
    arrfree(left);
}

static unsigned parameter_alignment(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef alignment =
        LLVMGetEnumAttributeAtIndex(function, parameter + 1, attribute_kind("align"));
    return alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 1;
}

/* A struct that is passed by value lies on the stack too, where it cannot be moved. Its copy can, and one
 * that stays on the stack is optimized away. */
static void copy_struct_parameters(struct compilation *compilation, LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = type_passed_by_value(function, i);
        LLVMValueRef parameter = LLVMGetParam(function, i);
        if (!type || !escapes(parameter))
            continue;
        emit_at_start(compilation, function);
        LLVMValueRef copy = LLVMBuildAlloca(compilation->builder, type, "");
        LLVMSetAlignment(copy, MAX(LLVMGetAlignment(copy), parameter_alignment(function, i)));
        LLVMReplaceAllUsesWith(parameter, copy);
        LLVMBuildMemCpy(compilation->builder, copy, LLVMGetAlignment(copy), parameter,
                        parameter_alignment(function, i),
                        emit_i64(compilation, element_bytes(compilation, copy)));
    }
}

static bool may_start_workers(LLVMValueRef function)
{
    return opens_parallel_region(function) || starts_with(name_of(function), OUTERMOST_PARALLEL);
}

static bool copies_private_variables(LLVMValueRef function)
{
    return starts_with(name_of(function), "__kmpc_copyprivate");
}

void share_escaping_locals(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        if (compilation->execution.mode != HEDDLE_KERNEL_BARE && !LLVMIsDeclaration(function))
            copy_struct_parameters(compilation, function);
    function_set exposed = compilation->execution.has_main_thread
                               ? functions_where(compilation->module, may_start_workers)
                               : NULL;
    for_each_function (function, compilation->module)
        if (copies_private_variables(function))
            set_add(&exposed, function);
    add_callers(&exposed, NULL);
    for_each_function (function, compilation->module)
        move_locals(compilation, function, set_has(exposed, function));
    hmfree(exposed);
}

static LLVMValueRef *lent_locals_of(LLVMValueRef function)
{
    LLVMValueRef *lent = NULL;
    for_each_instruction_in (local, function)
        if (LLVMIsAAllocaInst(local) && may_be_lent(local))
            arrput(lent, local);
    return lent;
}

static bool lends_locals(LLVMValueRef function)
{
    LLVMValueRef *lent = lent_locals_of(function);
    bool lends = lent;
    arrfree(lent);
    return lends;
}

/* OpenMP leaves it open what a thread finds behind a pointer to another's private variable, but under LLVM
 * and on the CPU it finds the variable. In a bare kernel it does not, as in CUDA. */
void share_lent_locals(struct compilation *compilation)
{
    function_set suspects = compilation->execution.mode == HEDDLE_KERNEL_BARE
                                ? NULL
                                : functions_where(compilation->module, lends_locals);
    if (!suspects)
        return;
    hmfree(suspects);
    /* The heap is slow, and most suspects only give an address to a constructor of another local. */
    run_llvm_passes(compilation, NULL,
                    "cgscc(inline,function(sroa,early-cse,instsimplify,simplifycfg)),globaldce");
    for_each_function (function, compilation->module) {
        LLVMValueRef *lent = lent_locals_of(function);
        if (lent)
            move_to_heap(compilation, function, lent);
        arrfree(lent);
    }
}
