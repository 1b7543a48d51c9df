#include "compiler/opencl/signatures.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "compiler/module/manifest_text.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static const char required_sub_group_size[] = "intel_reqd_sub_group_size";

static LLVMTypeRef value_type(LLVMValueRef kernel, unsigned parameter)
{
    LLVMTypeRef by_value = type_passed_by_value(kernel, parameter);
    return by_value ? by_value : LLVMTypeOf(LLVMGetParam(kernel, parameter));
}

bool is_passed_by_address(const struct compilation *compilation, LLVMValueRef kernel, unsigned parameter)
{
    return has_attribute(kernel, parameter + 1, "byval") ||
           LLVMABISizeOfType(compilation->layout, value_type(kernel, parameter)) > sizeof(uint64_t);
}

/* Item `index` of the kernel's metadata of this name, or null. */
static LLVMValueRef annotation(LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMContextRef context = LLVMGetValueContext(kernel);
    unsigned kind = LLVMGetMDKindIDInContext(context, name, strlen(name));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef item = NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind && index < LLVMGetMDNodeNumOperands(node))
            item = LLVMGetOperand(node, index);
    }
    LLVMDisposeValueMetadataEntries(entries);
    return item;
}

static uint64_t add_annotation(char **text, LLVMValueRef kernel, const char *name, unsigned index)
{
    LLVMValueRef item = annotation(kernel, name, index);
    unsigned length = 0;
    const char *string = item ? LLVMGetMDString(item, &length) : NULL;
    return add_string(text, string, length);
}

static bool annotation_is(LLVMValueRef kernel, const char *name, unsigned index, const char *text)
{
    LLVMValueRef item = annotation(kernel, name, index);
    unsigned length = 0;
    const char *string = item ? LLVMGetMDString(item, &length) : NULL;
    return string && length == strlen(text) && memcmp(string, text, length) == 0;
}

static enum heddle_parameter_space space_of(LLVMValueRef kernel, unsigned index)
{
    static const char *const accesses[] = {"read_only", "write_only", "read_write"};
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    if (annotation_is(kernel, "kernel_arg_base_type", index, "sampler_t"))
        return HEDDLE_PARAMETER_SAMPLER;
    for (size_t i = 0; i < COUNT_OF(accesses); i++)
        if (annotation_is(kernel, "kernel_arg_access_qual", index, accesses[i]))
            return HEDDLE_PARAMETER_READ_IMAGE + i;
    switch (LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : 0) {
    case GLOBAL_ADDRESS_SPACE:
        return HEDDLE_PARAMETER_GLOBAL;
    case SHARED_ADDRESS_SPACE:
        return HEDDLE_PARAMETER_SHARED;
    case CONSTANT_ADDRESS_SPACE:
        return HEDDLE_PARAMETER_CONSTANT;
    default:
        return HEDDLE_PARAMETER_VALUE;
    }
}

struct heddle_manifest_parameter describe_parameter(const struct compilation *compilation,
                                                    LLVMValueRef kernel, unsigned index, char **text)
{
    struct heddle_manifest_parameter parameter = {
        .bytes = LLVMABISizeOfType(compilation->layout, value_type(kernel, index)),
        .space = space_of(kernel, index),
        .is_by_address = is_passed_by_address(compilation, kernel, index),
    };
    /* SPIR-V has only the parameter's own name. */
    const char *name = is_opencl(compilation) ? name_of(LLVMGetParam(kernel, index)) : "";
    parameter.name = annotation(kernel, "kernel_arg_name", index)
                         ? add_annotation(text, kernel, "kernel_arg_name", index)
                         : add_string(text, name, strlen(name));
    parameter.type = add_annotation(text, kernel, "kernel_arg_type", index);
    parameter.qualifiers = add_annotation(text, kernel, "kernel_arg_type_qual", index);
    return parameter;
}

static void print_size_attribute(FILE *stream, LLVMValueRef kernel, const char *name, uint32_t size[3])
{
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef item = annotation(kernel, name, axis);
        size[axis] = item ? (uint32_t)LLVMConstIntGetZExtValue(item) : 0;
    }
    if (size[0])
        fprintf(stream, " %s(%u,%u,%u)", name, size[0], size[1], size[2]);
}

static void print_type_hint(FILE *stream, LLVMValueRef kernel)
{
    static const char name[] = "vec_type_hint", *const integers[] = {"char", "short", "int", "long"};
    LLVMValueRef sample = annotation(kernel, name, 0);
    if (!sample)
        return;
    LLVMTypeRef type = LLVMTypeOf(sample);
    bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    LLVMTypeRef element = is_vector ? LLVMGetElementType(type) : type;
    char *real = LLVMPrintTypeToString(element);
    if (LLVMGetTypeKind(element) == LLVMIntegerTypeKind)
        fprintf(stream, " %s(%s%s", name, LLVMIsNull(annotation(kernel, name, 1)) ? "u" : "",
                integers[__builtin_ctz(LLVMGetIntTypeWidth(element) / 8) % COUNT_OF(integers)]);
    else
        fprintf(stream, " %s(%s", name, real);
    fprintf(stream, "%.0u)", is_vector ? LLVMGetVectorSize(type) : 0);
    LLVMDisposeMessage(real);
}

static void describe_attributes(LLVMValueRef kernel, struct heddle_manifest_kernel *entry, char **text)
{
    char attributes[256] = "";
    FILE *stream = fmemopen(attributes, sizeof attributes, "w");
    if (!stream)
        compiler_fail("the compiler has run out of memory.");
    print_size_attribute(stream, kernel, "reqd_work_group_size", entry->required_block);
    print_size_attribute(stream, kernel, "work_group_size_hint", (uint32_t[3]){0});
    print_type_hint(stream, kernel);
    if (entry->flags & HEDDLE_KERNEL_NAMES_SUB_GROUP_SIZE)
        fprintf(stream, " %s(%u)", required_sub_group_size, entry->flags >> HEDDLE_KERNEL_SUB_GROUP_SHIFT);
    fclose(stream);
    const char *first = attributes + (*attributes == ' ');
    entry->attributes = add_string(text, first, strlen(first));
}

static bool tells_of_groups(LLVMValueRef function)
{
    static const char *const words[] = {"local", "group", "barrier", "__ockl_", "ompx_", "llvm.nvvm."};
    for (size_t i = 0; LLVMIsDeclaration(function) && i < COUNT_OF(words); i++)
        if (strstr(name_of(function), words[i]))
            return true;
    return false;
}

/* Adds the loads of a local variable. False if it is anything else, or could be read in another way. */
static bool add_loads(function_set *copies, LLVMValueRef place)
{
    for_each_use (use, place) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsALoadInst(user))
            set_add(copies, user);
        else if (!calls_prefix(user, "llvm.lifetime.") &&
                 !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != place))
            return false;
    }
    return LLVMIsAAllocaInst(place);
}

/* Adds what the value becomes in its user. False if the user does more than pass it on. */
static bool add_copies(function_set *copies, LLVMValueRef value, LLVMValueRef user)
{
    if (LLVMIsAStoreInst(user))
        return LLVMGetOperand(user, 1) != value && add_loads(copies, LLVMGetOperand(user, 1));
    if (LLVMIsACastInst(user) || LLVMIsABinaryOperator(user)) {
        set_add(copies, user);
        return true;
    }
    LLVMValueRef callee = callee_of(user);
    if (!callee || LLVMIsDeclaration(callee) || LLVMCountParams(callee) != LLVMGetNumArgOperands(user))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        if (LLVMGetOperand(user, i) == value)
            set_add(copies, LLVMGetParam(callee, i));
    return true;
}

/* The code has not been optimized, so an unused value is still stored in variables and handed to functions.
 */
static bool is_unused(LLVMValueRef value)
{
    function_set copies = NULL;
    set_add(&copies, value);
    bool is_only_copied = true;
    for (ptrdiff_t i = 0; i < hmlen(copies) && is_only_copied; i++)
        for_each_use (use, copies[i].key)
            is_only_copied &= add_copies(&copies, copies[i].key, LLVMGetUser(use));
    hmfree(copies);
    return is_only_copied;
}

static bool depends_on_group(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && tells_of_groups(callee) && !(strstr(name_of(callee), "get_") && is_unused(instruction));
}

static void add_shared_variables(function_set *variables, LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value) && is_shared_variable(value))
        set_add(variables, value);
    for (int i = 0; LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value) && i < LLVMGetNumOperands(value);
         i++)
        add_shared_variables(variables, LLVMGetOperand(value, i));
}

void survey_kernel(const struct compilation *compilation, LLVMValueRef kernel,
                   struct heddle_manifest_kernel *entry)
{
    function_set reached = NULL, variables = NULL;
    set_add(&reached, kernel);
    add_callees(&reached, NULL);
    bool sees_groups = false;
    for (ptrdiff_t f = 0; f < hmlen(reached); f++) {
        entry->flags |=
            strcmp(name_of(reached[f].key), is_opencl(compilation) ? OPENCL_PRINTF : "vprintf") == 0
                ? HEDDLE_KERNEL_PRINTS
                : 0;
        for_each_instruction_in (instruction, reached[f].key) {
            sees_groups |= depends_on_group(instruction);
            LLVMTypeRef local = LLVMIsAAllocaInst(instruction) ? LLVMGetAllocatedType(instruction) : NULL;
            /* Scalars end up in registers. */
            if (local &&
                (LLVMGetTypeKind(local) == LLVMArrayTypeKind || LLVMGetTypeKind(local) == LLVMStructTypeKind))
                entry->private_bytes += LLVMABISizeOfType(compilation->layout, local);
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                add_shared_variables(&variables, LLVMGetOperand(instruction, i));
                sees_groups |= LLVMIsAInlineAsm(LLVMGetOperand(instruction, i)) != NULL;
            }
        }
    }
    for (ptrdiff_t i = 0; i < hmlen(variables); i++)
        entry->shared_bytes +=
            LLVMABISizeOfType(compilation->layout, LLVMGlobalGetValueType(variables[i].key));
    entry->flags |= sees_groups || variables ? HEDDLE_KERNEL_SEES_GROUPS : 0;
    hmfree(reached);
    hmfree(variables);
}

static bool uses_intel_sub_groups(LLVMValueRef kernel)
{
    function_set reached = NULL;
    set_add(&reached, kernel);
    add_callees(&reached, NULL);
    bool uses = false;
    for (ptrdiff_t i = 0; i < hmlen(reached); i++)
        uses |= LLVMIsDeclaration(reached[i].key) && strstr(name_of(reached[i].key), "intel_sub_group_");
    hmfree(reached);
    return uses;
}

/* Code for Intel's devices counts on a short row of its work-group being a sub-group, as it is there. */
static void choose_sub_group_size(LLVMValueRef kernel, struct heddle_manifest_kernel *entry)
{
    LLVMValueRef named = annotation(kernel, required_sub_group_size, 0),
                 row = annotation(kernel, "reqd_work_group_size", 0);
    uint64_t size = named || row ? LLVMConstIntGetZExtValue(named ? named : row) : 0;
    if (!named && !((size == 8 || size == 16) && uses_intel_sub_groups(kernel)))
        return;
    if (size == 0 || size > HEDDLE_WAVEFRONT_SIZE || !powerof2(size))
        compiler_fail("%s asks for sub-groups of %lu, which is no power of two up to a warp.",
                      name_of(kernel), size);
    char *text = format_text("%lu", size);
    set_text_attribute(kernel, SUB_GROUP_SIZE_ATTRIBUTE, text);
    free(text);
    entry->flags |= size << HEDDLE_KERNEL_SUB_GROUP_SHIFT | (named ? HEDDLE_KERNEL_NAMES_SUB_GROUP_SIZE : 0);
}

void describe_opencl_kernel(const struct compilation *compilation, LLVMValueRef kernel,
                            struct heddle_manifest_kernel *entry,
                            const struct heddle_manifest_parameter *parameters, char **text)
{
    const char *uniform = text_attribute(kernel, "uniform-work-group-size");
    entry->flags |= HEDDLE_KERNEL_OPENCL;
    if (uniform && strcmp(uniform, "false") != 0)
        entry->flags |= HEDDLE_KERNEL_NEEDS_WHOLE_GROUPS;
    const char *subnormals = text_attribute(kernel, SUBNORMALS_ATTRIBUTE);
    if (subnormals && starts_with(subnormals, "preserve-sign"))
        entry->flags |= HEDDLE_KERNEL_FLUSHES_SUBNORMALS;
    for (unsigned i = 0; i < entry->parameter_count; i++) {
        enum heddle_parameter_space space = parameters[entry->first_parameter + i].space;
        entry->flags |= (space == HEDDLE_PARAMETER_SHARED ? HEDDLE_KERNEL_SEES_GROUPS : 0) |
                        (space >= HEDDLE_PARAMETER_SAMPLER ? HEDDLE_KERNEL_HAS_TAGS : 0);
    }
    choose_sub_group_size(kernel, entry);
    describe_attributes(kernel, entry, text);
    survey_kernel(compilation, kernel, entry);
}
