/* One kernel on its way from bitcode to an object: the state that all passes share. */
#ifndef HEDDLE_COMPILER_COMPILATION_H
#define HEDDLE_COMPILER_COMPILATION_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stdint.h>

#include "abi/kernel.h"
#include "abi/manifest.h"

enum isa { ISA_SSE42, ISA_AVX2, ISA_AVX512 };

struct compilation {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    enum isa isa;
    enum heddle_kernel_mode mode;
    uint32_t block[3];    /* the launch's block, or zeros if the object must run any */
    LLVMValueRef root;    /* void(void): the kernel, with its arguments loaded from the block */
    uint64_t frame_bytes; /* what has been set aside in the frame so far */
};

/* Prints one sentence to standard error and exits with status 1. */
_Noreturn void compiler_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs LLVM's passes, named as for `opt -passes=`, on one function or, if that is null, on the module. */
void run_llvm_passes(struct compilation *compilation, LLVMValueRef function, const char *passes);

/* Verifies the module after the named step, and dumps it if that was asked for. */
void checkpoint(struct compilation *compilation, const char *step);

/* Gives a new function the target's attributes. */
void set_target_attributes(const struct compilation *compilation, LLVMValueRef function);

/* The SLEEF function for a "heddle.sleef." import, on `lanes` lanes: 1, or as many as fill a register. */
LLVMValueRef sleef_function(struct compilation *compilation, LLVMValueRef import, unsigned lanes);

#endif
