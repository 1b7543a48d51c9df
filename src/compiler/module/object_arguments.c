/* clang for NVIDIA passes every struct `byval`, which copies its bytes, even an object that C++ has to pass
 * in place: the callee then moves from or changes a copy, and the caller destroys a stale original.
 *
 * C++ code makes a temporary for each such argument anyway, so in a module with C++ no struct stays `byval`.
 * A caller in C may pass the variable itself, and makes the copy that the attribute stood for. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

enum { UNIT_OF_SUBPROGRAM = 5 };

/* The C API does not give a unit's language. */
static bool is_cxx_unit(LLVMValueRef unit)
{
    char *text = LLVMPrintValueToString(unit);
    bool is_cxx = strstr(text, "DICompileUnit(language: DW_LANG_C_plus_plus");
    LLVMDisposeMessage(text);
    return is_cxx;
}

static function_set find_cxx_units(LLVMModuleRef module)
{
    static const char list[] = "llvm.dbg.cu";
    LLVMValueRef *units = zeroed_array(LLVMGetNamedMetadataNumOperands(module, list), sizeof *units);
    LLVMGetNamedMetadataOperands(module, list, units);
    function_set cxx_units = NULL;
    for_each_item (unit, units)
        if (is_cxx_unit(*unit))
            set_add(&cxx_units, *unit);
    arrfree(units);
    return cxx_units;
}

static bool is_from(function_set units, LLVMValueRef function)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
    return subprogram &&
           set_has(units, LLVMGetOperand(LLVMMetadataAsValue(LLVMGetValueContext(function), subprogram),
                                         UNIT_OF_SUBPROGRAM));
}

/* Complex numbers, which the device library takes `byval` too, are structs without a name. */
static bool is_named_struct(LLVMTypeRef type)
{
    return type && LLVMGetTypeKind(type) == LLVMStructTypeKind && !LLVMIsLiteralStruct(type);
}

static LLVMValueRef emit_copy(struct compilation *compilation, LLVMValueRef call, LLVMValueRef original,
                              LLVMTypeRef type, unsigned alignment)
{
    uint64_t bytes = LLVMABISizeOfType(compilation->layout, type);
    emit_at_start(compilation, function_of(call));
    LLVMValueRef copy = emit_local(compilation, bytes, alignment);
    emit_before(compilation, call);
    LLVMBuildMemCpy(compilation->builder, copy, alignment, original, alignment, emit_i64(compilation, bytes));
    return copy;
}

static void pass_in_place(struct compilation *compilation, LLVMValueRef call, bool makes_temporaries)
{
    LLVMValueRef callee = callee_of(call);
    if (callee && LLVMIsDeclaration(callee))
        return;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMAttributeRef by_value = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("byval"));
        LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
        if (!is_named_struct(type))
            continue;
        LLVMValueRef argument = LLVMGetOperand(call, i);
        LLVMAttributeRef declared = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_kind("align"));
        unsigned alignment = declared ? (unsigned)LLVMGetEnumAttributeValue(declared) : 1;
        if (!makes_temporaries)
            LLVMSetOperand(call, i, emit_copy(compilation, call, argument, type, alignment));
        remove_attribute(call, i + 1, "byval");
    }
}

void pass_objects_in_place(struct compilation *compilation)
{
    function_set cxx_units = find_cxx_units(compilation->module);
    if (!cxx_units && !is_cuda_or_hip(compilation))
        return;
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function))
            continue;
        bool is_cxx = is_cuda_or_hip(compilation) || is_from(cxx_units, function);
        for_each_instruction_in (call, function)
            if (LLVMIsACallInst(call))
                pass_in_place(compilation, call, is_cxx);
        /* No caller makes a copy for each thread of a kernel. */
        if (LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv)
            continue;
        for (unsigned i = 0; i < LLVMCountParams(function); i++)
            if (is_named_struct(type_passed_by_value(function, i)))
                remove_attribute(function, i + 1, "byval");
    }
    hmfree(cxx_units);
}
