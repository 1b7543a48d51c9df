#include "compiler/support/emit.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/support/primitives.h"

LLVMValueRef emit_i32(const struct compilation *compilation, uint64_t value)
{
    return LLVMConstInt(compilation->i32, value, false);
}

LLVMValueRef emit_i64(const struct compilation *compilation, uint64_t value)
{
    return LLVMConstInt(compilation->i64, value, false);
}

LLVMValueRef emit_constant(struct compilation *compilation, LLVMValueRef content)
{
    LLVMValueRef global = LLVMAddGlobal(compilation->module, LLVMTypeOf(content), "heddle.constant");
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef emit_text(struct compilation *compilation, const char *text)
{
    LLVMValueRef content = LLVMConstStringInContext2(compilation->context, text, strlen(text), false);
    LLVMValueRef global = LLVMAddGlobal(compilation->module, LLVMTypeOf(content), "heddle.text");
    LLVMSetInitializer(global, content);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

static LLVMMetadataRef new_subprogram(struct compilation *compilation, const char *name)
{
    if (!compilation->debug_builder) {
        static const char file[] = "<heddle>";
        compilation->debug_builder = LLVMCreateDIBuilderDisallowUnresolved(compilation->module);
        compilation->debug_file =
            LLVMDIBuilderCreateFile(compilation->debug_builder, file, strlen(file), "", 0);
        LLVMDIBuilderCreateCompileUnit(compilation->debug_builder, LLVMDWARFSourceLanguageC11,
                                       compilation->debug_file, "", 0, true, "", 0, 0, "", 0,
                                       LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
    }
    LLVMDIBuilderRef builder = compilation->debug_builder;
    LLVMMetadataRef file = compilation->debug_file;
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
    return LLVMDIBuilderCreateFunction(builder, file, name, strlen(name), "", 0, file, 0, type, true, true, 0,
                                       LLVMDIFlagArtificial, true);
}

/* Line 0 of the function, if it has lines. */
static void leave_source_line(struct compilation *compilation, LLVMValueRef function)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    LLVMSetCurrentDebugLocation2(
        compilation->builder,
        scope ? LLVMDIBuilderCreateDebugLocation(compilation->context, 0, 0, scope, NULL) : NULL);
}

LLVMValueRef emit_function(struct compilation *compilation, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(compilation->module, name, type);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, FUNCTION_ITSELF, "nounwind", 0);
    add_attribute(function, FUNCTION_ITSELF, "convergent", 0);
    if (compilation->machine)
        set_target_attributes(compilation, function);
    if (LLVMGetNamedMetadataNumOperands(compilation->module, "llvm.dbg.cu") > 0)
        LLVMSetSubprogram(function, new_subprogram(compilation, name));
    LLVMPositionBuilderAtEnd(compilation->builder,
                             LLVMAppendBasicBlockInContext(compilation->context, function, ""));
    leave_source_line(compilation, function);
    return function;
}

LLVMTypeRef signature_for(LLVMTypeRef result, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef *types = NULL;
    for (unsigned i = 0; i < count; i++)
        arrput(types, LLVMTypeOf(arguments[i]));
    LLVMTypeRef signature = LLVMFunctionType(result, types, count, false);
    arrfree(types);
    return signature;
}

void emit_at_start(struct compilation *compilation, LLVMValueRef function)
{
    LLVMValueRef first = first_in_function(function);
    while (LLVMIsAAllocaInst(first) && LLVMIsAConstantInt(LLVMGetOperand(first, 0)))
        first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(compilation->builder, first);
    leave_source_line(compilation, function);
}

void emit_before(struct compilation *compilation, LLVMValueRef instruction)
{
    position_before(compilation->builder, instruction);
    if (!LLVMInstructionGetDebugLoc(instruction))
        leave_source_line(compilation, function_of(instruction));
}

LLVMValueRef build_call_to(LLVMBuilderRef builder, const char *name, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef type = signature_for(result, arguments, count);
    LLVMValueRef function = LLVMGetNamedFunction(module_at(builder), name);
    if (!function) {
        function = LLVMAddFunction(module_at(builder), name, type);
        add_attribute(function, FUNCTION_ITSELF, "nounwind", 0);
    }
    return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

LLVMValueRef emit_call_to(struct compilation *compilation, const char *name, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count)
{
    return build_call_to(compilation->builder, name, result, arguments, count);
}

LLVMValueRef emit_intrinsic(struct compilation *compilation, const char *name, LLVMTypeRef overload,
                            LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        compilation->module, LLVMLookupIntrinsicID(name, strlen(name)), &overload, overload ? 1 : 0);
    return build_call(compilation->builder, function, arguments, count);
}

LLVMValueRef emit_failure(struct compilation *compilation, const char *what)
{
    LLVMValueRef call =
        emit_call_to(compilation, primitive_name(PRIMITIVE_FAIL), compilation->void_type,
                     VALUES(emit_text(compilation, what), LLVMConstNull(compilation->pointer)));
    add_attribute(callee_of(call), FUNCTION_ITSELF, "noreturn", 0);
    return call;
}

void replace_with_failure(struct compilation *compilation, LLVMValueRef call, const char *what)
{
    emit_before(compilation, call);
    emit_failure(compilation, what);
    if (LLVMTypeOf(call) != compilation->void_type)
        LLVMReplaceAllUsesWith(call, LLVMGetPoison(LLVMTypeOf(call)));
    LLVMInstructionEraseFromParent(call);
}

LLVMValueRef emit_offset(struct compilation *compilation, LLVMValueRef base, uint64_t bytes)
{
    LLVMValueRef offset = emit_i64(compilation, bytes);
    return bytes ? LLVMBuildInBoundsGEP2(compilation->builder, compilation->i8, base, &offset, 1, "") : base;
}

LLVMValueRef emit_local(struct compilation *compilation, uint64_t bytes, unsigned alignment)
{
    LLVMValueRef local = LLVMBuildAlloca(compilation->builder, LLVMArrayType2(compilation->i8, bytes), "");
    LLVMSetAlignment(local, alignment);
    return local;
}

LLVMValueRef emit_invariant_load(struct compilation *compilation, LLVMTypeRef type, LLVMValueRef base,
                                 uint64_t offset)
{
    LLVMContextRef context = compilation->context;
    LLVMValueRef load =
        LLVMBuildLoad2(compilation->builder, type, emit_offset(compilation, base, offset), "");
    set_metadata(load, "invariant.load",
                 LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
    return load;
}

LLVMValueRef *arguments_of(LLVMValueRef call)
{
    LLVMValueRef *arguments = NULL;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        arrput(arguments, LLVMGetOperand(call, i));
    return arguments;
}

LLVMValueRef *parameters_of(LLVMValueRef function)
{
    LLVMValueRef *parameters = NULL;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        arrput(parameters, LLVMGetParam(function, i));
    return parameters;
}

void set_callee(LLVMValueRef call, LLVMValueRef function)
{
    LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, function);
}

void set_name(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMTypeRef type_passed_by_value(LLVMValueRef function, unsigned parameter)
{
    LLVMAttributeRef by_value = LLVMGetEnumAttributeAtIndex(function, parameter + 1, attribute_kind("byval"));
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

void copy_attributes(LLVMValueRef to, LLVMAttributeIndex to_index, LLVMValueRef from,
                     LLVMAttributeIndex from_index)
{
    unsigned count = LLVMIsAFunction(from) ? LLVMGetAttributeCountAtIndex(from, from_index)
                                           : LLVMGetCallSiteAttributeCount(from, from_index);
    if (count == 0)
        return;
    LLVMAttributeRef attributes[count];
    if (LLVMIsAFunction(from))
        LLVMGetAttributesAtIndex(from, from_index, attributes);
    else
        LLVMGetCallSiteAttributes(from, from_index, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsAFunction(to))
            LLVMAddAttributeAtIndex(to, to_index, attributes[i]);
        else
            LLVMAddCallSiteAttribute(to, to_index, attributes[i]);
    }
}

void set_text_attribute(LLVMValueRef function, const char *name, const char *text)
{
    LLVMAddAttributeAtIndex(
        function, FUNCTION_ITSELF,
        LLVMCreateStringAttribute(LLVMGetValueContext(function), name, strlen(name), text, strlen(text)));
}

const char *text_attribute(LLVMValueRef function, const char *name)
{
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, FUNCTION_ITSELF, name, strlen(name));
    if (!attribute)
        return NULL;
    unsigned length;
    const char *text = LLVMGetStringAttributeValue(attribute, &length);
    return length ? text : "";
}

void forget_debugging(LLVMValueRef function)
{
    LLVMRemoveStringAttributeAtIndex(function, FUNCTION_ITSELF, DEBUGGED_ATTRIBUTE,
                                     strlen(DEBUGGED_ATTRIBUTE));
}

void force_inlining(LLVMValueRef function)
{
    if (has_attribute(function, FUNCTION_ITSELF, DEBUGGED_ATTRIBUTE))
        return;
    remove_attribute(function, FUNCTION_ITSELF, "optnone");
    remove_attribute(function, FUNCTION_ITSELF, "noinline");
    add_attribute(function, FUNCTION_ITSELF, "alwaysinline", 0);
}

void set_target_attributes(const struct compilation *compilation, LLVMValueRef function)
{
    static const char *const foreign[] = {"target-features", "frame-pointer", "kernel", "ssp",
                                          "sspstrong",       "sspreq"};
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        remove_attribute(function, FUNCTION_ITSELF, foreign[i]);
    char *bits = format_text("%u", compilation->target->register_bits);
    set_text_attribute(function, "target-cpu", compilation->target->llvm_cpu);
    set_text_attribute(function, "prefer-vector-width", bits);
    set_text_attribute(function, "min-legal-vector-width", bits);
    free(bits);
    /* Under fast math, x86's estimate with one step of refinement is off by 3 ulp, and OpenCL allows 2.5. */
    set_text_attribute(function, "reciprocal-estimates", "!divf,!vec-divf");
    /* The device's printf or malloc is not the C library's, and LLVM must not trade one for another. */
    add_attribute(function, FUNCTION_ITSELF, "no-builtins", 0);
    add_attribute(function, FUNCTION_ITSELF, "nounwind", 0);

    /* So that debuggers and profilers can walk the stack. */
    add_attribute(function, FUNCTION_ITSELF, "uwtable", 2);
}
