/* Makes the file that abi/manifest.h describes. */
#include <llvm-c/DebugInfo.h>
#include <stdio.h>
#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/module/initializers.h"
#include "compiler/module/manifest_text.h"
#include "compiler/module/slice_names.h"
#include "compiler/opencl/signatures.h"
#include "compiler/passes.h"
#include "compiler/support/debug_info.h"
#include "compiler/support/symbols.h"

static char *location_of(LLVMValueRef kernel)
{
    struct kernel_name name = parse_kernel_name(name_of(kernel));
    if (!name.function)
        return demangled(name.whole);
    unsigned line = name.line;
    char *location = source_line(kernel, line);
    if (location)
        return location;

    char *symbol = format_text("%.*s", name.function_length, name.function), *function = demangled(symbol);
    static const char anonymous[] = "(anonymous namespace)::";
    const char *shown = starts_with(function, anonymous) ? function + strlen(anonymous) : function;
    location = format_text("%.*s:%u", (int)strcspn(shown, "("), shown, line);
    free(function);
    free(symbol);
    return location;
}

/* Of a kernel that has a name in the source. With line tables alone, that of a template has its arguments
 * too. */
static char *location_with_name(LLVMValueRef kernel)
{
    char *line = source_line(kernel, LLVMGetDebugLocLine(kernel));
    if (!line)
        return demangled(name_of(kernel));
    char *name = metadata_text(LLVMGetValueContext(kernel), LLVMGetSubprogram(kernel), SUBPROGRAM_NAME);
    char *location = format_text("%s (%s)", line, name);
    free(name);
    free(line);
    return location;
}

static struct heddle_manifest_kernel *describe_kernels(const struct compilation *compilation,
                                                       struct heddle_manifest_parameter **parameters,
                                                       char **text)
{
    struct heddle_manifest_kernel *kernels = NULL;
    for_each_item (kernel, compilation->whole->kernels) {
        char *location = compilation->language == HEDDLE_LANGUAGE_OPENMP
                             ? location_of(kernel->function)
                             : location_with_name(kernel->function);
        struct heddle_manifest_kernel entry = {
            .mode = kernel->mode,
            .parameter_count = LLVMCountParams(kernel->function),
            .max_threads = kernel->max_threads,
            .max_teams = kernel->max_teams,
            .flags = HEDDLE_KERNEL_LISTS_PARAMETERS,
            .first_parameter = arrlen(*parameters),
        };
        entry.name = add_string(text, name_of(kernel->function), strlen(name_of(kernel->function)));
        entry.location = add_string(text, location, strlen(location));
        for (unsigned i = 0; i < entry.parameter_count; i++)
            arrput(*parameters, describe_parameter(compilation, kernel->function, i, text));
        if (is_opencl(compilation) && kernel->mode == HEDDLE_KERNEL_BARE)
            describe_opencl_kernel(compilation, kernel->function, &entry, *parameters, text);
        else
            entry.flags |= compilation->language << HEDDLE_KERNEL_LANGUAGE_SHIFT;
        if (is_cuda_or_hip(compilation))
            survey_kernel(compilation, kernel->function, &entry);
        arrput(kernels, entry);
        free(location);
    }
    return kernels;
}

static struct heddle_manifest_variable *describe_variables(const struct compilation *compilation, char **text)
{
    struct heddle_manifest_variable *variables = NULL;
    for (ptrdiff_t i = 0; i < hmlen(compilation->whole->variables); i++) {
        const struct device_variable *variable = &compilation->whole->variables[i];
        if (LLVMGetLinkage(variable->key) == LLVMPrivateLinkage && !compilation->request->check)
            continue;
        uint64_t name = add_string(text, name_of(variable->key), strlen(name_of(variable->key)));
        arrput(variables, ((struct heddle_manifest_variable){name, variable->offset, variable->bytes}));
    }
    return variables;
}

static void put(char **file, const void *items, size_t bytes)
{
    if (bytes > 0)
        memcpy(arraddnptr(*file, bytes), items, bytes);
}

#define PUT_ARRAY(file, array) put(file, array, arrlenu(array) * sizeof *(array))

void make_manifest(struct compilation *compilation)
{
    struct initial_data data = evaluate_initializers(compilation);
    struct heddle_manifest_variable *variables = describe_variables(compilation, &data.text);
    struct heddle_manifest_parameter *parameters = NULL;
    struct heddle_manifest_kernel *kernels = describe_kernels(compilation, &parameters, &data.text);
    const struct heddle_manifest_header header = {
        .globals_bytes = compilation->whole->globals_bytes,
        .globals_alignment = compilation->whole->globals_alignment,
        .variable_count = arrlen(variables),
        .kernel_count = arrlen(kernels),
        .segment_count = arrlen(data.segments),
        .relocation_count = arrlen(data.relocations),
        .text_bytes = arrlen(data.text),
        .parameter_count = arrlen(parameters),
    };
    char **file = &compilation->whole->manifest;
    put(file, &header, sizeof header);
    PUT_ARRAY(file, variables);
    PUT_ARRAY(file, kernels);
    PUT_ARRAY(file, data.segments);
    PUT_ARRAY(file, data.relocations);
    PUT_ARRAY(file, parameters);
    PUT_ARRAY(file, data.text);
    arrfree(variables);
    arrfree(kernels);
    arrfree(parameters);
    arrfree(data.segments);
    arrfree(data.relocations);
    arrfree(data.text);
}
