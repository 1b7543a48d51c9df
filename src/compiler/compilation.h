/* One kernel on its way from bitcode to an object: the state that all passes share. */
#ifndef HEDDLE_COMPILER_COMPILATION_H
#define HEDDLE_COMPILER_COMPILATION_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "abi/kernel.h"
#include "abi/manifest.h"

enum isa { ISA_SSE42, ISA_AVX2, ISA_AVX512 };

/* What the command line asks for. */
struct request {
    const char *input;
    const char *output;
    const char *kernel;
    const char *dump; /* a step's name, "all" or null */
    enum { ENGINE_AUTO, ENGINE_SIMD, ENGINE_REFERENCE } engine;
    enum isa isa;
    uint32_t block[3];
    enum heddle_range_kind range;
    const char *arch; /* of a GPU, such as "sm_90"; null for a CPU */
    bool check;       /* instrument it for `heddle check` */
};

struct kernel {
    LLVMValueRef function;
    enum heddle_kernel_mode mode;
    uint32_t max_threads;
    uint32_t max_teams;
    uint32_t asked_threads; /* the most that a region may want, if that is more than clang allows for */
};

/* A device variable, and its place among the module's. */
struct device_variable {
    LLVMValueRef key;
    uint64_t offset;
    uint64_t bytes;
};

struct compilation {
    const struct request *request;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    enum isa isa;
    enum heddle_kernel_mode mode;
    uint32_t block[3];    /* the launch's block, or zeros if the object must run any */
    LLVMValueRef root;    /* void(void): the kernel, with its arguments loaded from the block */
    uint64_t frame_bytes; /* what has been set aside in the frame so far */

    LLVMBuilderRef builder; /* for any pass; it has no position when the pass starts */
    LLVMTypeRef void_type, i8, i32, i64, pointer;
    LLVMDIBuilderRef debug_builder; /* null until a new function needs line information */
    LLVMMetadataRef debug_file;

    /* Of the whole module, the same for each of its kernels. The values die when one kernel is selected. */
    struct kernel *kernels;
    struct device_variable *variables; /* a hash table */
    uint64_t globals_bytes;
    uint64_t globals_alignment;
    uint64_t module_hash;
    uint64_t function_indices; /* how many have been given out */

    enum heddle_engine engine;
    bool has_main_thread;
    bool deals_on_demand, has_ordered_loops; /* as device/compiler_support.h has them */
    bool is_all_vector_code;
    const char *refusal;         /* why this engine cannot run the kernel; it ends the pipeline */
    const char *fallback_reason; /* the refusal of the engine that was tried before */
    uint64_t shared_bytes;
    uint64_t user_shared_bytes;
    struct heddle_shared_variable *checked_shared; /* an array, with names from malloc */
    uint64_t most_extra_blocks;
    int64_t site_count;       /* of the regions that have been vectorized */
    FILE *explanation_stream; /* which writes to the next two */
    char *explanation;
    size_t explanation_bytes;
};

void compilation_open(struct compilation *compilation, const struct request *request);
void compilation_close(struct compilation *compilation);

/* What printf would print, from malloc. */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints one sentence to standard error and exits with status 1. */
_Noreturn void compiler_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Runs LLVM's passes, named as for `opt -passes=`, on one function or, if that is null, on the module. */
void run_llvm_passes(struct compilation *compilation, LLVMValueRef function, const char *passes);

/* Verifies the module after the named step, and dumps it if that was asked for. */
void checkpoint(struct compilation *compilation, const char *step);

/* Gives the module the triple and the data layout of `machine`, and drops its top-level assembly. */
void fit_module_to_machine(struct compilation *compilation, const char *triple);

/* Gives a new function the target's attributes. */
void set_target_attributes(const struct compilation *compilation, LLVMValueRef function);

/* The SLEEF function for a "heddle.sleef." import, on `lanes` lanes: 1, or as many as fill a register. */
LLVMValueRef sleef_function(struct compilation *compilation, LLVMValueRef import, unsigned lanes);

#endif
