#include "compiler/compilation.h"

#include <errno.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ir/ir.h"
#include "compiler/support/masked_loads.h"

void compilation_open(struct compilation *compilation, const struct request *request)
{
    LLVMContextRef context = LLVMContextCreate();
    *compilation = (struct compilation){
        .request = request,
        .context = context,
        .target = request->target,
        .warp_size = request->warp_size,
        .execution.block = {request->block[0], request->block[1], request->block[2]},
        .builder = LLVMCreateBuilderInContext(context),
        .void_type = LLVMVoidTypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
    };
    compilation->object.explanation_stream =
        open_memstream(&compilation->object.explanation, &compilation->object.explanation_bytes);
    if (!compilation->object.explanation_stream)
        compiler_fail("the compiler has run out of memory.");
}

void compilation_close(struct compilation *compilation)
{
    fclose(compilation->object.explanation_stream);
    free(compilation->object.explanation);
    arrfree(compilation->object.counter_ids);
    arrfree(compilation->object.counted_lines);
    if (compilation->debug_builder)
        LLVMDisposeDIBuilder(compilation->debug_builder);
    LLVMDisposeBuilder(compilation->builder);
    LLVMContextDispose(compilation->context);
    if (compilation->machine)
        LLVMDisposeTargetMachine(compilation->machine);
}

void write_bitcode(const struct compilation *compilation)
{
    const char *path = compilation->request->output;
    if (LLVMWriteBitcodeToFile(compilation->module, path) != 0)
        compiler_fail("the compiler cannot write %s (%s).", path, strerror(errno));
}

bool is_skipped_by(const struct request *request, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = request->skip; at && *at; at += strspn(at, ",")) {
        if (strcspn(at, ",") == length && strncmp(at, name, length) == 0)
            return true;
        at += strcspn(at, ",");
    }
    return false;
}

static void pin_loads(const struct compilation *compilation, LLVMValueRef function)
{
    if (is_skipped(compilation, "pin_masked_loads"))
        return;
    if (function)
        pin_masked_loads(function);
    else
        for_each_function (each, compilation->module)
            pin_masked_loads(each);
}

void run_llvm_passes(struct compilation *compilation, LLVMValueRef function, const char *passes)
{
    pin_loads(compilation, function);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, passes, compilation->machine, options)
                                  : LLVMRunPasses(compilation->module, passes, compilation->machine, options);
    if (error)
        compiler_fail("LLVM does not run the passes %s (%s). This is a bug in Heddle.", passes,
                      LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

void checkpoint(struct compilation *compilation, const char *step)
{
    const char *dump = compilation->request->dump;
    if (dump && (strcmp(dump, "all") == 0 || strcmp(dump, step) == 0)) {
        char *text = LLVMPrintModuleToString(compilation->module);
        printf("; after %s\n%s\n", step, text);
        fflush(stdout);
        LLVMDisposeMessage(text);
    }
    char *problem;
    if (LLVMVerifyModule(compilation->module, LLVMReturnStatusAction, &problem))
        compiler_fail(
            "the compiler's step %s left invalid code. This is a bug in Heddle: please report it with "
            "the output of HEDDLE_LOG=1.\n%s",
            step, problem);
    LLVMDisposeMessage(problem);
}

void fit_module_to_machine(struct compilation *compilation)
{
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(compilation->machine);
    LLVMSetTarget(compilation->module, compilation->target->triple);
    LLVMSetModuleDataLayout(compilation->module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetModuleInlineAsm2(compilation->module, "", 0);
    compilation->layout = LLVMGetModuleDataLayout(compilation->module);
}
