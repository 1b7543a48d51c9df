/* Wraps each outlined region in a function that takes the array of its captured values, so that the device
 * library can call any of them. Then finds out which regions are outermost and which are nested: the library
 * could tell as it runs, but every region would be compiled both ways. */
#include <string.h>

#include "compiler/openmp/parallel_call.h"
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

/* Later passes look for a region's code in its wrapper. With -g, clang outlines it a second time. */
static void inline_outlined(LLVMValueRef outlined)
{
    force_inlining(outlined);
    for_each_instruction_in (call, outlined)
        if (callee_of(call) && strstr(name_of(callee_of(call)), "omp_outlined_debug__"))
            force_inlining(callee_of(call));
}

static LLVMValueRef make_wrapper(struct compilation *compilation, LLVMValueRef outlined)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef *arguments = parameters_of(outlined);
    if (arrlen(arguments) < FIRST_CAPTURE)
        compiler_fail(
            "its parallel regions are not as clang makes them. Compile the program with heddle cc.");
    LLVMValueRef wrapper =
        emit_function(compilation, "heddle.region_body",
                      LLVMFunctionType(compilation->void_type, &compilation->pointer, 1, false));
    arguments[0] = LLVMBuildAlloca(builder, compilation->i32, "");
    arguments[1] = LLVMBuildAlloca(builder, compilation->i32, "");
    LLVMValueRef thread = emit_call_to(compilation, "__kmpc_global_thread_num", compilation->i32,
                                       VALUES(LLVMConstNull(compilation->pointer)));
    LLVMBuildStore(builder, thread, arguments[0]);
    LLVMBuildStore(builder, emit_i32(compilation, 0), arguments[1]);
    char *captures = NULL;
    for (ptrdiff_t i = FIRST_CAPTURE; i < arrlen(arguments); i++) {
        LLVMTypeRef type = LLVMTypeOf(arguments[i]);
        LLVMValueRef slot =
            emit_offset(compilation, LLVMGetParam(wrapper, 0), (i - FIRST_CAPTURE) * sizeof(void *));
        arguments[i] = LLVMBuildLoad2(builder, type, slot, "");
        arrput(captures, LLVMGetTypeKind(type) == LLVMPointerTypeKind ? 'p' : 'i');
    }
    arrput(captures, '\0');
    set_text_attribute(wrapper, CAPTURES_ATTRIBUTE, captures);
    inline_outlined(outlined);
    build_call(builder, outlined, arguments, arrlen(arguments));
    LLVMBuildRetVoid(builder);
    arrfree(captures);
    arrfree(arguments);
    return wrapper;
}

/* The library calls a region or a task through its address, and all code within one is nested. */
static bool starts_nested_code(LLVMValueRef function)
{
    return is_address_taken(function) || has_attribute(function, FUNCTION_ITSELF, BARE_KERNEL_ATTRIBUTE);
}

/* Afterwards only a recursive function can open a region both from serial and from nested code. */
static void inline_paths_to_regions(struct compilation *compilation)
{
    function_set paths = functions_where(compilation->module, opens_parallel_region);
    add_callers(&paths, NULL);
    for (ptrdiff_t i = 0; i < hmlen(paths); i++) {
        LLVMValueRef function = paths[i].key;
        if (starts_nested_code(function))
            remove_attribute(function, FUNCTION_ITSELF, "alwaysinline");
        else if (!LLVMIsDeclaration(function) && function != compilation->root)
            force_inlining(function);
    }
    hmfree(paths);
    run_llvm_passes(compilation, NULL, "always-inline,function(sroa),globaldce");
}

static void call_instead(struct compilation *compilation, LLVMValueRef call, const char *name)
{
    LLVMValueRef *arguments = arguments_of(call);
    arguments[PARALLEL_USEFUL_THREADS] = emit_i32(compilation, HEDDLE_MAX_BLOCK_THREADS);
    emit_before(compilation, call);
    emit_call_to(compilation, name, compilation->void_type, arguments, arrlen(arguments));
    LLVMInstructionEraseFromParent(call);
    arrfree(arguments);
}

static void settle_nesting(struct compilation *compilation)
{
    function_set serial = NULL, nested = functions_where(compilation->module, starts_nested_code);
    set_add(&serial, compilation->root);
    add_callees(&serial, starts_nested_code);
    add_callees(&nested, NULL);
    LLVMValueRef *calls = parallel_calls(compilation->module);
    for_each_item (call, calls) {
        if (!set_has(serial, function_of(*call)))
            call_instead(compilation, *call, NESTED_PARALLEL);
        else if (!set_has(nested, function_of(*call)))
            call_instead(compilation, *call, OUTERMOST_PARALLEL);
    }
    arrfree(calls);
    hmfree(serial);
    hmfree(nested);
}

void wrap_parallel_regions(struct compilation *compilation)
{
    LLVMValueRef *calls = parallel_calls(compilation->module);
    for_each_item (call, calls) {
        LLVMValueRef outlined = LLVMIsAFunction(LLVMGetOperand(*call, PARALLEL_BODY));
        if (!outlined)
            compiler_fail("its device code has been optimized already. Compile the program with heddle cc.");
        LLVMSetOperand(*call, PARALLEL_BODY, make_wrapper(compilation, outlined));
        LLVMSetOperand(*call, PARALLEL_WRAPPER, LLVMConstNull(compilation->pointer));
    }
    if (calls) {
        run_llvm_passes(compilation, NULL, "globaldce");
        inline_paths_to_regions(compilation);
        settle_nesting(compilation);
    }
    arrfree(calls);
}
