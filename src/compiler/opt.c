#include "compiler/opt.h"

#include <string.h>

#include "compiler/cpu/optimize.h"
#include "compiler/cuda/pack.h"
#include "compiler/fortran/pack.h"
#include "compiler/ir/ir.h"
#include "compiler/nvidia/pipeline.h"
#include "compiler/pipeline.h"
#include "compiler/support/symbols.h"

enum { LIST_COUNT = 6 };

static struct step_list list_at(int number)
{
    return (struct step_list[LIST_COUNT]){
        steps_of_module(),          steps_of_kernel(),  steps_of_gpu(),
        steps_before_vectorizers(), steps_of_packing(), steps_for_flang()}[number];
}

void list_steps(void)
{
    for (int number = 0; number < LIST_COUNT; number++)
        for (size_t i = 0; i < list_at(number).count; i++)
            puts(list_at(number).steps[i].name);
}

/* Returns the number of its list too. */
static const struct step *find_step(const char *name, int *number)
{
    for (*number = 0; *number < LIST_COUNT; ++*number)
        for (size_t i = 0; i < list_at(*number).count; i++)
            if (strcmp(list_at(*number).steps[i].name, name) == 0)
                return &list_at(*number).steps[i];
    compiler_fail("there is no step called '%s'. 'heddle-compile steps' lists them.", name);
}

/* The module does not show these. */
static void print_kernels(const struct whole_module *whole)
{
    static const char *const modes[] = {[HEDDLE_KERNEL_BARE] = "bare",
                                        [HEDDLE_KERNEL_SERIAL] = "serial",
                                        [HEDDLE_KERNEL_SPMD] = "SPMD",
                                        [HEDDLE_KERNEL_GENERIC] = "generic"};
    for_each_item (kernel, whole->kernels)
        printf("; kernel %s: %s, at most %u threads\n", name_of(kernel->function), modes[kernel->mode],
               kernel->max_threads);
}

void run_named_steps(const struct request *request)
{
    struct compilation compilation;
    compilation_open(&compilation, request);
    load_module(&compilation);
    compilation.root = LLVMGetNamedFunction(compilation.module, "heddle.root");
    compilation.execution.mode = number_of(compilation.module, KERNEL_MODE_METADATA, HEDDLE_KERNEL_BARE);
    compilation.execution.engine = request->engine == ENGINE_REFERENCE || request->target->is_gpu
                                       ? HEDDLE_ENGINE_REFERENCE
                                       : HEDDLE_ENGINE_SIMD;
    struct whole_module whole = {0};
    char *names = format_text("%s", request->passes), *rest = names;
    for (const char *name; !compilation.execution.refusal && (name = strsep(&rest, ","));) {
        int list;
        const struct step *step = find_step(name, &list);
        compilation.whole = list == 0 && !compilation.root ? &whole : NULL;
        run_step(&compilation, step);
        if (!compilation.execution.refusal)
            checkpoint(&compilation, name);
    }
    free(names);
    if (compilation.execution.refusal)
        compiler_fail("the engine refuses it, because %s.", compilation.execution.refusal);
    char *text = LLVMPrintModuleToString(compilation.module);
    fputs(text, stdout);
    LLVMDisposeMessage(text);
    print_kernels(&whole);
    arrfree(compilation.execution.teams);
    arrfree(whole.kernels);
    hmfree(whole.variables);
    arrfree(whole.manifest);
    compilation_close(&compilation);
}
