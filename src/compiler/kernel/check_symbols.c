/* Rejects a kernel that needs something that the device lacks. In the object, an undefined symbol would bind
 * to whatever the host's process has under that name. */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

#define NVVM_PREFIX "__heddle_nvvm_"
#define FORTRAN_PREFIX "_FortranA"

static bool is_missing(LLVMValueRef global)
{
    static const char *const provided[] = {"llvm.", "heddle.", "__heddle_"};
    const char *name = name_of(global);
    return LLVMIsDeclaration(global) &&
           (starts_with(name, NVVM_PREFIX) || !has_prefix_among(name, provided, COUNT_OF(provided)));
}

/* The inline assembly or missing symbol that a value stands for or is made of, if any. */
static LLVMValueRef culprit_in(LLVMValueRef value)
{
    if (LLVMIsAInlineAsm(value))
        return value;
    if (LLVMIsAGlobalValue(value))
        return is_missing(value) ? value : NULL;
    LLVMValueRef culprit = NULL;
    for (int i = 0; !culprit && LLVMIsAConstant(value) && i < LLVMGetNumOperands(value); i++)
        culprit = culprit_in(LLVMGetOperand(value, i));
    return culprit;
}

struct finding {
    LLVMValueRef instruction;
    LLVMValueRef culprit;
};

/* A GPU runs inline PTX as it is. */
static bool is_lacking(const struct compilation *compilation, LLVMValueRef operand)
{
    return culprit_in(operand) && !(compilation->target->is_gpu && LLVMIsAInlineAsm(operand));
}

static struct finding find_culprit(const struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        for_each_instruction_in (instruction, function)
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                if (is_lacking(compilation, LLVMGetOperand(instruction, i)))
                    return (struct finding){instruction, culprit_in(LLVMGetOperand(instruction, i))};
    return (struct finding){0};
}

static _Noreturn void report(const struct compilation *compilation, struct finding finding)
{
    const char *line = source_line(finding.instruction, LLVMGetDebugLocLine(finding.instruction));
    const char *where = line ? format_text(" at %s", line) : "";
    const char *instead =
        is_cuda_or_hip(compilation) ? "CUDA's intrinsics or plain C++" : "<gpuintrin.h> or plain C";
    if (LLVMIsAInlineAsm(finding.culprit)) {
        unsigned length;
        LLVMAttributeRef refusal = LLVMGetCallSiteStringAttribute(
            finding.instruction, FUNCTION_ITSELF, REFUSAL_ATTRIBUTE, strlen(REFUSAL_ATTRIBUTE));
        compiler_fail("it has inline assembly%s that a CPU cannot run %s. Use %s.", where,
                      refusal ? LLVMGetStringAttributeValue(refusal, &length) : "(asm goto)", instead);
    }
    const char *name = name_of(finding.culprit);
    if (starts_with(name, NVVM_PREFIX))
        compiler_fail("it uses __nvvm_%s%s, which Heddle does not have. Use %s.", name + strlen(NVVM_PREFIX),
                      where, instead);
    if (starts_with(name, FORTRAN_PREFIX))
        compiler_fail("it needs %s%s, which is a part of Fortran's runtime that the device lacks. Write that "
                      "as a loop, or do it on the host.",
                      name + strlen(FORTRAN_PREFIX), where);
    compiler_fail("it %s %s%s, which the device lacks. %s",
                  LLVMIsAFunction(finding.culprit) ? "calls" : "uses", demangled(name), where,
                  is_cuda_or_hip(compilation)
                      ? "Define it as __device__ in the same source file, or in another and compile both "
                        "with -rdc=true."
                      : "Define it under `#pragma omp declare target` in the same program or library, as "
                        "device code does not cross shared libraries, or use it only on the host.");
}

void check_symbols(struct compilation *compilation)
{
    if (!find_culprit(compilation).culprit)
        return;
    /* Programs count on an optimizer to remove what only the host runs. */
    run_llvm_passes(compilation, NULL,
                    "cgscc(inline,function(sroa,early-cse,instsimplify,simplifycfg)),ipsccp,"
                    "function(sccp,simplifycfg,adce),globaldce");
    struct finding finding = find_culprit(compilation);
    if (finding.culprit)
        report(compilation, finding);
}
