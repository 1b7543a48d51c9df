/* LLVM's optimizer, on a kernel that has become plain code for a CPU. */
#include "compiler/passes.h"

void optimize_bound_kernel(struct compilation *compilation)
{
    run_llvm_passes(compilation, NULL, "default<O2>");
}
