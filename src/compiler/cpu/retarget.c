/* Makes the module one for this CPU. Types have the same layout on nvptx64, x86-64 and AArch64. */
#include "compiler/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"

#define INITIALIZE(back_end)                                                       \
    (LLVMInitialize##back_end##TargetInfo(), LLVMInitialize##back_end##Target(),   \
     LLVMInitialize##back_end##TargetMC(), LLVMInitialize##back_end##AsmPrinter(), \
     LLVMInitialize##back_end##AsmParser())

void retarget(struct compilation *compilation)
{
    const char *triple = compilation->target->triple;
    if (starts_with(triple, "aarch64"))
        INITIALIZE(AArch64);
    else
        INITIALIZE(X86);
    LLVMTargetRef target;
    char *problem;
    if (LLVMGetTargetFromTriple(triple, &target, &problem))
        compiler_fail("this LLVM cannot compile for %s (%s).", triple, problem);
    compilation->machine = LLVMCreateTargetMachine(target, triple, compilation->target->llvm_cpu, "",
                                                   LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
    fit_module_to_machine(compilation);
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function))
            set_target_attributes(compilation, function);
}

/* So that a large frame cannot step over the guard below the stack. The runtime makes room for all other
 * frames, and a probe would make the whole of a vast, sparsely used array take memory. */
void probe_unbounded_stacks(struct compilation *compilation)
{
    function_set deep = functions_where(compilation->module, has_unbounded_stack);
    add_callees(&deep, NULL);
    for (ptrdiff_t i = 0; i < hmlen(deep); i++)
        set_text_attribute(deep[i].key, "probe-stack", "inline-asm");
    hmfree(deep);
}
