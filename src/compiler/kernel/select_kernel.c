/* Makes the root, which calls the kernel with the launch's arguments. */
#include <string.h>
#include <sys/param.h>

#include "compiler/nvidia/passes.h"
#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

/* Each thread gets a copy of a struct parameter. Knowing this, LLVM leaves out a copy that is only read. */
static void describe_as_constant(const struct compilation *compilation, LLVMValueRef function,
                                 unsigned parameter, LLVMTypeRef type)
{
    if (compilation->target->is_gpu)
        return;
    add_attribute(function, parameter + 1, "noalias", 0);
    add_attribute(function, parameter + 1, "readonly", 0);
    add_attribute(function, parameter + 1, "align", HEDDLE_VALUE_ALIGNMENT);
    add_attribute(function, parameter + 1, "dereferenceable",
                  MAX(LLVMABISizeOfType(compilation->layout, type), 1));
}

/* The value goes on as it is, but LLVM can tell its top bits wherever it is inlined to. */
static LLVMValueRef with_known_tag(struct compilation *compilation, LLVMValueRef slot, unsigned tag)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef rest = LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, slot, compilation->i64, ""),
                                     emit_i64(compilation, (UINT64_C(1) << HEDDLE_TAG_SHIFT) - 1), "");
    return LLVMBuildIntToPtr(
        builder, LLVMBuildOr(builder, rest, emit_i64(compilation, (uint64_t)tag << HEDDLE_TAG_SHIFT), ""),
        LLVMTypeOf(slot), "");
}

static LLVMValueRef wrap_bare_kernel(struct compilation *compilation, LLVMValueRef kernel)
{
    LLVMValueRef wrapper = emit_function(compilation, "heddle.bare_kernel", LLVMGlobalGetValueType(kernel));
    add_attribute(wrapper, FUNCTION_ITSELF, BARE_KERNEL_ATTRIBUTE, 0);
    emit_call_to(compilation, "__heddle_enter_bare_kernel", compilation->void_type, NO_VALUES);
    LLVMValueRef *parameters = parameters_of(wrapper);
    for (unsigned i = 0; i < arrlen(parameters); i++)
        if (type_passed_by_value(kernel, i))
            describe_as_constant(compilation, wrapper, i, type_passed_by_value(kernel, i));
    const struct request *request = compilation->request;
    for (const struct tag *tag = request->tags; tag < request->tags + request->tag_count; tag++) {
        if (tag->parameter >= arrlen(parameters) ||
            LLVMGetTypeKind(LLVMTypeOf(parameters[tag->parameter])) != LLVMPointerTypeKind)
            compiler_fail("its parameter %u has no tag.", tag->parameter);
        parameters[tag->parameter] = with_known_tag(compilation, parameters[tag->parameter], tag->value);
    }
    build_call(compilation->builder, kernel, parameters, arrlen(parameters));
    LLVMBuildRetVoid(compilation->builder);
    arrfree(parameters);
    return wrapper;
}

/* Follows struct heddle_manifest_parameter. */
static LLVMValueRef emit_argument(struct compilation *compilation, LLVMValueRef kernel, LLVMValueRef slots,
                                  unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    uint64_t slot = index * sizeof(uint64_t);
    if (is_opencl(compilation) && LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
        LLVMGetPointerAddressSpace(type) == SHARED_ADDRESS_SPACE)
        return LLVMBuildInBoundsGEP2(
            compilation->builder, compilation->i8, LLVMGetNamedGlobal(compilation->module, DYNAMIC_SHARED),
            VALUES(emit_invariant_load(compilation, compilation->i64, slots, slot)), "");
    if (LLVMABISizeOfType(compilation->layout, type) <= sizeof(uint64_t))
        return emit_invariant_load(compilation, type, slots, slot);
    if (compilation->language == HEDDLE_LANGUAGE_OPENMP)
        compiler_fail("its parameter %u is larger than 8 bytes. Pass a pointer to the value.", index);
    return emit_invariant_load(compilation, type,
                               emit_invariant_load(compilation, compilation->pointer, slots, slot), 0);
}

static LLVMValueRef make_root(struct compilation *compilation, LLVMValueRef kernel, LLVMValueRef callee)
{
    LLVMValueRef root =
        emit_function(compilation, "heddle.root", LLVMFunctionType(compilation->void_type, NULL, 0, false));
    LLVMSetLinkage(root, LLVMExternalLinkage);
    LLVMValueRef slots =
        emit_call_to(compilation, primitive_name(PRIMITIVE_BLOCK_POINTER), compilation->pointer,
                     VALUES(emit_i64(compilation, offsetof(struct heddle_block, arguments))));
    LLVMValueRef *arguments = parameters_of(callee);
    for (unsigned i = 0; i < arrlen(arguments); i++)
        arguments[i] = emit_argument(compilation, kernel, slots, i);
    build_call(compilation->builder, callee, arguments, arrlen(arguments));
    LLVMBuildRetVoid(compilation->builder);
    arrfree(arguments);
    return root;
}

/* A definition that is merely "available externally" stays so for now, since the device library's is better.
 * But in OpenCL C the library's names are the program's to use. */
static bool is_own_definition(const struct compilation *compilation, LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) &&
           (LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage || is_opencl(compilation));
}

void select_kernel(struct compilation *compilation)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(compilation->module, compilation->request->kernel);
    if (!kernel)
        compiler_fail("the device code has no kernel called %s.", compilation->request->kernel);
    for_each_function (function, compilation->module)
        if (is_own_definition(compilation, function))
            make_internal(function);
    for_each_function (function, compilation->module)
        if (!compilation->is_debugged)
            forget_debugging(function);
    for_each_global (global, compilation->module)
        if (is_own_definition(compilation, global))
            make_internal(global);

    const char *sub_group_size = text_attribute(kernel, SUB_GROUP_SIZE_ATTRIBUTE);
    compilation->execution.sub_group_size =
        sub_group_size ? MIN(strtoul(sub_group_size, NULL, 10), compilation->warp_size) : 0;
    LLVMValueRef function = kernel;
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    force_inlining(function);
    if (compilation->is_debugged && compilation->execution.engine == HEDDLE_ENGINE_SIMD)
        compilation->execution.refusal = "it is being debugged";
    compilation->execution.mode = number_of(compilation->module, KERNEL_MODE_METADATA, HEDDLE_KERNEL_BARE);
    if (compilation->execution.mode == HEDDLE_KERNEL_BARE)
        function = wrap_bare_kernel(compilation, function);
    compilation->root = compilation->target->is_gpu ? make_gpu_entry(compilation, kernel, function)
                                                    : make_root(compilation, kernel, function);
    run_llvm_passes(compilation, NULL, "globaldce");
}
