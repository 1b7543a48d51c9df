/* Writes the PTX, under the line that abi/gpu.h describes. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "abi/gpu.h"
#include "compiler/nvidia/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

static unsigned find_needs(LLVMModuleRef module)
{
    unsigned needs = 0;
    for_each_function (function, module) {
        if (starts_with(name_of(function), "__heddle_record_output"))
            needs |= HEDDLE_GPU_NEEDS_OUTPUT;
        if (has_unbounded_stack(function))
            needs |= HEDDLE_GPU_NEEDS_DEEP_STACK;
    }
    return needs;
}

static void rename_as(LLVMValueRef global, const char *prefix, const char *stem)
{
    char *name = format_text("%s%s", prefix, stem);
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    set_name(global, name);
    free(name);
}

/* The program's names may be PTX's own words, or the driver's functions. Profilers show the entry's. */
static void name_symbols(struct compilation *compilation)
{
    for_each_global (global, compilation->module)
        if (!LLVMIsDeclaration(global))
            rename_as(global, "data_", name_of(global));
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function))
            rename_as(function, "code_", name_of(function));
    for_each_function (function, compilation->module)
        if (starts_with(name_of(function), DRIVER_PREFIX))
            rename_as(function, "", name_of(function) + strlen(DRIVER_PREFIX));
    rename_as(compilation->root, "heddle_", compilation->request->kernel);
}

void emit_ptx(struct compilation *compilation)
{
    unsigned needs = find_needs(compilation->module);
    name_symbols(compilation);
    char *problem;
    LLVMMemoryBufferRef ptx;
    if (LLVMTargetMachineEmitToMemoryBuffer(compilation->machine, compilation->module, LLVMAssemblyFile,
                                            &problem, &ptx))
        compiler_fail("LLVM generates no code for it (%s).", problem);
    const char *path = compilation->request->output;
    FILE *file = fopen(path, "w");
    bool is_written =
        file &&
        fprintf(file,
                HEDDLE_GPU_SIGNATURE " entry=%s extra_threads=%u shared_bytes=%" PRIu64
                                     " user_shared_bytes=%" PRIu64 " needs=%u\n",
                name_of(compilation->root), extra_threads(compilation), compilation->object.shared_bytes,
                compilation->object.user_shared_bytes, needs) > 0 &&
        fwrite(LLVMGetBufferStart(ptx), LLVMGetBufferSize(ptx), 1, file) == 1;
    if (!file || fclose(file) != 0 || !is_written)
        compiler_fail("the compiler cannot write %s (%s).", path, strerror(errno));
    LLVMDisposeMemoryBuffer(ptx);
}
