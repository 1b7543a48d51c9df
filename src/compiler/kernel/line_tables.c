/* Reduces the debug information to source lines, which go into the object also without -g, for debuggers and
 * profilers. Optimized and vectorized, variables are nowhere that a debugger could show. */
#include <llvm-c/DebugInfo.h>

#include <stdlib.h>
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/debug_info.h"

/* LLVM's pass gives each line the file of its function. So the lines of a fragment that is included in a body
 * get a function of the same name in their own file, as if that had been inlined. */
static void keep_files_of_fragments(struct compilation *compilation, LLVMValueRef function)
{
    LLVMContextRef context = compilation->context;
    LLVMDIBuilderRef builder = compilation->debug_builder;
    LLVMMetadataRef outer = LLVMGetSubprogram(function), fragment = NULL;
    for_each_instruction_in (instruction, function) {
        LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
        LLVMMetadataRef file = place ? LLVMDIScopeGetFile(LLVMDILocationGetScope(place)) : NULL;
        if (!outer || !file || file == LLVMDIScopeGetFile(outer) || LLVMDILocationGetInlinedAt(place))
            continue;
        if (!fragment || LLVMDIScopeGetFile(fragment) != file) {
            char *name = metadata_text(context, outer, SUBPROGRAM_NAME);
            fragment = LLVMDIBuilderCreateFunction(
                builder, file, name, strlen(name), "", 0, file, 0,
                LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero), true, true, 0,
                LLVMDIFlagZero, true);
            LLVMDIBuilderFinalizeSubprogram(builder, fragment);
            free(name);
        }
        LLVMInstructionSetDebugLoc(
            instruction, LLVMDIBuilderCreateDebugLocation(
                             context, LLVMDILocationGetLine(place), LLVMDILocationGetColumn(place), fragment,
                             LLVMDIBuilderCreateDebugLocation(context, 0, 0, outer, NULL)));
    }
}

void keep_only_line_tables(struct compilation *compilation)
{
    if (!compilation->debug_builder || compilation->is_debugged)
        return;
    for_each_function (function, compilation->module)
        keep_files_of_fragments(compilation, function);
    /* The pass replaces every compile unit, the builder's too. */
    LLVMDisposeDIBuilder(compilation->debug_builder);
    compilation->debug_builder = NULL;
    run_llvm_passes(compilation, NULL, "strip-nonlinetable-debuginfo");
}
