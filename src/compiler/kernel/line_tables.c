/* Reduces the debug information to source lines, which go into the object also without -g, for debuggers and
 * profilers. Optimized and vectorized, variables are nowhere that a debugger could show. */
#include <llvm-c/DebugInfo.h>

#include "compiler/passes.h"

void keep_only_line_tables(struct compilation *compilation)
{
    if (!compilation->debug_builder)
        return;
    /* The pass replaces every compile unit, the builder's too. */
    LLVMDisposeDIBuilder(compilation->debug_builder);
    compilation->debug_builder = NULL;
    run_llvm_passes(compilation, NULL, "strip-nonlinetable-debuginfo");
}
