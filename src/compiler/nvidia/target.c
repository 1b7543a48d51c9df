/* Makes the module one for a given GPU, and optimizes it for that. */
#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#include "abi/device.h"
#include "abi/gpu.h"
#include "compiler/nvidia/passes.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

/* Each with the oldest PTX that has it, but at least clang's 8.0, so that old drivers take it. A driver
 * compiles PTX for any GPU of its architecture or a later one. */
static const struct architecture {
    unsigned number;
    const char *features;
} architectures[] = {
    {HEDDLE_GPU_OLDEST_ARCH, "+ptx80"},
    {86, "+ptx80"},
    {89, "+ptx80"},
    {90, "+ptx80"},
    {100, "+ptx86"},
    {120, "+ptx87"},
};

static const struct architecture *find_architecture(const struct request *request)
{
    char *end = NULL;
    unsigned long number =
        starts_with(request->arch, "sm_") ? strtoul(request->arch + strlen("sm_"), &end, 10) : 0;
    if (number < HEDDLE_GPU_OLDEST_ARCH || *end)
        compiler_fail("--arch takes sm_%d or a later one, such as sm_90, not '%s'.", HEDDLE_GPU_OLDEST_ARCH,
                      request->arch);
    const struct architecture *found = &architectures[COUNT_OF(architectures) - 1];
    while (found->number > number)
        found--;
    return found;
}

unsigned gpu_architecture(const struct request *request)
{
    return find_architecture(request)->number;
}

static LLVMTargetMachineRef create_machine(const struct architecture *architecture)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    const char *triple = gpu_target.triple;
    LLVMTargetRef target;
    char *problem;
    if (LLVMGetTargetFromTriple(triple, &target, &problem))
        compiler_fail("this LLVM cannot compile for NVIDIA's GPUs (%s).", problem);
    char *name = format_text("sm_%u", architecture->number);
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(target, triple, name, architecture->features, LLVMCodeGenLevelAggressive,
                                LLVMRelocDefault, LLVMCodeModelDefault);
    free(name);
    return machine;
}

/* LLVM inlines no function into one that differs in these. */
static void make_alike(LLVMValueRef function, const char *subnormals)
{
    static const char *const differences[] = {
        "target-cpu", "target-features", "frame-pointer", "denormal-fp-math", SUBNORMALS_ATTRIBUTE, "kernel",
        "ssp",        "sspstrong",       "sspreq",
    };
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        remove_attribute(function, FUNCTION_ITSELF, differences[i]);
    if (subnormals)
        set_text_attribute(function, SUBNORMALS_ATTRIBUTE, subnormals);
    /* There is no C library that LLVM could send a loop or a call to. */
    add_attribute(function, FUNCTION_ITSELF, "no-builtins", 0);
    add_attribute(function, FUNCTION_ITSELF, "nounwind", 0);
}

void make_functions_alike(struct compilation *compilation)
{
    const char *subnormals = text_attribute(compilation->root, SUBNORMALS_ATTRIBUTE);
    for_each_function (function, compilation->module)
        if (!LLVMIsDeclaration(function))
            make_alike(function, subnormals);
}

void target_gpu(struct compilation *compilation)
{
    compilation->machine = create_machine(find_architecture(compilation->request));
    fit_module_to_machine(compilation);
    /* With line tables LLVM marks the PTX as a debug build, which the driver does not optimize. */
    LLVMSetCurrentDebugLocation2(compilation->builder, NULL);
    LLVMStripModuleDebugInfo(compilation->module);
    make_functions_alike(compilation);
}

/* As a vector of words, which LLVM can keep in registers. Parts of the task state are only ever saved and
 * restored whole, and would stay on the stack, which on a GPU is slow memory. */
static void copy_by_value(struct compilation *compilation, LLVMValueRef copy)
{
    LLVMValueRef to = LLVMIsAAllocaInst(LLVMGetOperand(copy, 0)),
                 from = LLVMIsAAllocaInst(LLVMGetOperand(copy, 1));
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(copy, 2));
    uint64_t bytes = length ? LLVMConstIntGetZExtValue(length) : 0;
    if (!to || !from || bytes == 0 || bytes > HEDDLE_TASK_STATE_BYTES || bytes % sizeof(uint32_t))
        return;
    emit_before(compilation, copy);
    LLVMValueRef value = LLVMBuildLoad2(compilation->builder,
                                        LLVMVectorType(compilation->i32, bytes / sizeof(uint32_t)), from, "");
    LLVMSetAlignment(value, LLVMGetAlignment(from));
    LLVMSetAlignment(LLVMBuildStore(compilation->builder, value, to), LLVMGetAlignment(to));
    LLVMInstructionEraseFromParent(copy);
}

/* A thread has no lanes to gain by the marks of a `simd` loop, and cpu/private_stores.c has their harm. */
static void unmark_accesses(struct compilation *compilation)
{
    for_each_function (function, compilation->module)
        for_each_instruction_in (instruction, function)
            set_metadata(instruction, ACCESS_GROUP, NULL);
}

void optimize_for_gpu(struct compilation *compilation)
{
    unmark_accesses(compilation);
    run_llvm_passes(compilation, NULL, "default<O3>");
    LLVMValueRef *copies = calls_named(compilation->module, "llvm.memcpy.p0.p0.i64");
    for_each_item (copy, copies)
        copy_by_value(compilation, *copy);
    if (copies)
        run_llvm_passes(compilation, NULL, "function(sroa,adce)");
    arrfree(copies);
}

/* LLVM 22 leaves invalid code when it infers the address space of a masked pointer in a loop, as va_arg
 * makes. */
static void unmask_pointers(struct compilation *compilation)
{
    LLVMBuilderRef builder = compilation->builder;
    LLVMValueRef *calls = calls_named(compilation->module, "llvm.ptrmask.p0.i64");
    for_each_item (call, calls) {
        emit_before(compilation, *call);
        LLVMValueRef pointer = LLVMGetOperand(*call, 0),
                     bits = LLVMBuildPtrToInt(builder, pointer, compilation->i64, "");
        LLVMValueRef step =
            LLVMBuildSub(builder, LLVMBuildAnd(builder, bits, LLVMGetOperand(*call, 1), ""), bits, "");
        replace_and_erase(*call, LLVMBuildGEP2(builder, compilation->i8, pointer, &step, 1, ""));
    }
    arrfree(calls);
}

/* Of the variables, which have only now become offsets. */
void tidy_addresses(struct compilation *compilation)
{
    if (!is_skipped(compilation, "unmask_pointers"))
        unmask_pointers(compilation);
    run_llvm_passes(compilation, NULL,
                    "function(early-cse,infer-address-spaces,instcombine<no-verify-fixpoint>,infer-alignment,"
                    "early-cse,adce),globaldce");
}
