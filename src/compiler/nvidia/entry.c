/* The PTX entry, whose parameters are the launch and then the kernel's own, and the ways from the rest of the
 * code to those. */
#include <string.h>

#include "abi/gpu.h"
#include "compiler/nvidia/passes.h"
#include "compiler/opencl/signatures.h"
#include "compiler/support/emit.h"
#include "compiler/support/hidden_parameter.h"
#include "compiler/support/primitives.h"
#include "compiler/support/symbols.h"

enum { PARAMETER_LAUNCH, FIRST_OWN_PARAMETER };

static const char launch_primitive[] = "__heddle_launch";

static bool points_into(LLVMValueRef value, unsigned space)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind && space_of_pointer(value) == space;
}

/* The host knows no shared address, and has constant data in global memory. */
static LLVMTypeRef type_from_host(const struct compilation *compilation, LLVMValueRef parameter)
{
    bool is_number =
        points_into(parameter, SHARED_ADDRESS_SPACE) || points_into(parameter, CONSTANT_ADDRESS_SPACE);
    return is_number ? compilation->i64 : LLVMTypeOf(parameter);
}

static LLVMValueRef emit_argument(struct compilation *compilation, LLVMValueRef given, LLVMValueRef parameter)
{
    if (points_into(parameter, SHARED_ADDRESS_SPACE))
        return LLVMBuildInBoundsGEP2(compilation->builder, compilation->i8,
                                     LLVMGetNamedGlobal(compilation->module, DYNAMIC_SHARED), &given, 1, "");
    if (points_into(parameter, CONSTANT_ADDRESS_SPACE))
        return LLVMBuildIntToPtr(compilation->builder, given, LLVMTypeOf(parameter), "");
    return given;
}

/* As a grid constant it stays where it is, also if a function is given its address. */
static void describe_launch(const struct compilation *compilation, LLVMValueRef entry)
{
    const LLVMAttributeIndex index = PARAMETER_LAUNCH + 1;
    LLVMTypeRef type = LLVMArrayType2(compilation->i8, sizeof(struct heddle_gpu_launch));
    LLVMAddAttributeAtIndex(entry, index,
                            LLVMCreateTypeAttribute(compilation->context, attribute_kind("byval"), type));
    add_attribute(entry, index, "align", _Alignof(struct heddle_gpu_launch));
    add_attribute(entry, index, "noalias", 0);
    add_attribute(entry, index, "readonly", 0);
    static const char constant[] = "nvvm.grid_constant";
    LLVMAddAttributeAtIndex(
        entry, index, LLVMCreateStringAttribute(compilation->context, constant, strlen(constant), "", 0));
}

/* What a restrict pointer only reads, the GPU may fetch through a faster path. */
static void add_parameter_attributes(LLVMValueRef entry, LLVMValueRef kernel, unsigned parameter)
{
    const LLVMAttributeIndex own = parameter + 1, index = own + FIRST_OWN_PARAMETER;
    if (LLVMTypeOf(LLVMGetParam(entry, index - 1)) != LLVMTypeOf(LLVMGetParam(kernel, parameter)))
        return;
    if (has_attribute(kernel, own, "byval"))
        copy_attributes(entry, index, kernel, own);
    else if (has_attribute(kernel, own, "noalias"))
        add_attribute(entry, index, "noalias", 0);
}

LLVMValueRef make_gpu_entry(struct compilation *compilation, LLVMValueRef kernel, LLVMValueRef callee)
{
    LLVMValueRef *arguments = parameters_of(kernel);
    LLVMTypeRef *types = NULL;
    arrput(types, compilation->pointer);
    for_each_item (parameter, arguments)
        arrput(types, type_from_host(compilation, *parameter));
    LLVMValueRef entry = emit_function(compilation, "heddle.root",
                                       LLVMFunctionType(compilation->void_type, types, arrlen(types), false));
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    if (is_opencl(compilation) && text_attribute(kernel, SUBNORMALS_ATTRIBUTE))
        set_text_attribute(entry, SUBNORMALS_ATTRIBUTE, text_attribute(kernel, SUBNORMALS_ATTRIBUTE));
    describe_launch(compilation, entry);
    for (unsigned i = 0; i < arrlen(arguments); i++) {
        add_parameter_attributes(entry, kernel, i);
        arguments[i] = emit_argument(compilation, LLVMGetParam(entry, FIRST_OWN_PARAMETER + i), arguments[i]);
    }
    build_call(compilation->builder, callee, arguments, arrlen(arguments));
    LLVMBuildRetVoid(compilation->builder);
    arrfree(types);
    arrfree(arguments);
    return entry;
}

void bind_launch(struct compilation *compilation)
{
    hand_down(compilation, launch_primitive, LLVMGetParam(compilation->root, PARAMETER_LAUNCH));
}

/* Loaded as a global address, so that accesses through it need not be generic ones. */
static void bind_globals(struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, primitive_name(PRIMITIVE_BLOCK_POINTER));
    for_each_item (call, calls) {
        emit_before(compilation, *call);
        LLVMValueRef launch = emit_call_to(compilation, launch_primitive, compilation->pointer, NO_VALUES);
        LLVMValueRef globals = emit_invariant_load(
            compilation, LLVMPointerTypeInContext(compilation->context, GLOBAL_ADDRESS_SPACE), launch,
            offsetof(struct heddle_gpu_launch, globals));
        replace_and_erase(*call,
                          LLVMBuildAddrSpaceCast(compilation->builder, globals, compilation->pointer, ""));
    }
    arrfree(calls);
    bind_launch(compilation);
}

/* The program's dynamic shared memory is what its variables leave of the launch's. */
static void correct_dynamic_size(struct compilation *compilation)
{
    LLVMValueRef *calls = calls_named(compilation->module, "llvm.nvvm.read.ptx.sreg.dynamic_smem_size");
    for_each_item (call, calls) {
        emit_before(compilation, *call);
        LLVMValueRef all = build_call(compilation->builder, callee_of(*call), NO_VALUES);
        replace_and_erase(*call, LLVMBuildSub(compilation->builder, all,
                                              emit_i32(compilation, compilation->object.shared_bytes), ""));
    }
    arrfree(calls);
}

/* Supplies the two addresses that bind_variables counts from. Shared variables lie in dynamic shared memory,
 * as static shared memory stops at 48 KiB. */
void bind_gpu_memory(struct compilation *compilation)
{
    LLVMValueRef shared = LLVMAddGlobalInAddressSpace(compilation->module, LLVMArrayType2(compilation->i8, 0),
                                                      "__heddle_block_memory", SHARED_ADDRESS_SPACE);
    LLVMSetAlignment(shared, HEDDLE_MEMORY_ALIGNMENT);
    replace_calls(compilation->module, primitive_name(PRIMITIVE_SHARED),
                  LLVMConstAddrSpaceCast(shared, compilation->pointer));
    correct_dynamic_size(compilation);
    bind_globals(compilation);
}
