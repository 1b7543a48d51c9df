/* A module on its way to a cut, or a slice on its way to an object: the state that passes share. */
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
#include "compiler/cpu/linker.h"
#include "compiler/support/failure.h"
#include "compiler/target.h"

/* On a function that is to keep its variables, and on a slice whose kernel is one. */
#define DEBUGGED_ATTRIBUTE "heddle-debugged"
#define DEBUGGED_METADATA "heddle.debugged"

/* What a slice says of where its source is. */
enum places {
    PLACES_EXACT,
    PLACES_LINES_ONLY, /* and the files' names, but no folders */
    PLACES_MOVABLE,    /* see abi/placement.h */
};

/* What the command line asks for. */
struct request {
    const char *input;
    const char *output;
    const char *kernel;
    const char *passes; /* for `opt`: names, with commas between them */
    const char *skip;   /* likewise, of steps and workarounds that are to be left out; may be null */
    const char *dump;   /* a step's name, "all" or null */
    enum { ENGINE_AUTO, ENGINE_SIMD, ENGINE_REFERENCE } engine;
    const struct target *target;
    uint32_t block[3];
    enum heddle_range_kind range;
    struct tag {
        unsigned parameter, value;
    } tags[HEDDLE_MAX_KNOWN_TAGS];
    unsigned tag_count;
    unsigned lanes;     /* for the regions that may have any number; 0 for an estimate */
    unsigned warp_size; /* unless the module has its own */
    const char *arch;   /* of a GPU, such as "sm_90"; null for a CPU */
    const char *arcs; /* gcov's files, without their endings, for a module that does not name them; or null */
    /* Of a cut. */
    enum places places;
    uint64_t first_kernel;
    bool is_for_bundle;
    bool debug; /* kernels that were built for a debugger keep their variables */

    bool may_be_of_host; /* the module */
    bool counts_warps;   /* for `heddle profile --gpu` */
    bool check;          /* instrument it for `heddle check` */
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

/* What the passes over a whole module find out, before it is cut. */
struct whole_module {
    uint64_t bitcode_bytes, bitcode_hash;
    struct kernel *kernels;            /* an array */
    struct device_variable *variables; /* a hash table */
    uint64_t globals_bytes;
    uint64_t globals_alignment;
    char *manifest; /* an array */
};

/* What the SIMD engine estimates to be best for a region. */
struct width {
    unsigned lanes;
    unsigned others; /* the sum of the numbers of lanes that might be better after all */
    char *reason;    /* for a single lane: the explanation, from malloc */
};

/* A `parallel for` that cannot tell the size of its team, which is therefore one vector. */
struct narrowed_team {
    bool reduces;
    struct width width; /* zeros for the usual one */
};

/* How one kernel is going to run. The passes before the engine's lowering decide it. */
struct execution {
    enum heddle_engine engine;
    const char *refusal; /* why this engine cannot run the kernel; it ends the pipeline */
    /* A team's size is a constant from early on, but the best width shows late. So a first attempt may end
     * with only that, and hand `teams`, an array, to the next. */
    bool may_start_over, starts_over;
    struct narrowed_team *teams;
    bool shows_width; /* its results may depend on the number of lanes; this is handed on too */
    enum heddle_kernel_mode mode;
    uint32_t block[3];       /* the launch's block, or zeros if the object must run any */
    unsigned sub_group_size; /* 0 for that of a warp */
    bool has_main_thread;
    bool is_blind;                           /* the program's own code is known not to watch other threads */
    bool deals_on_demand, has_ordered_loops; /* as device/compiler_support.h has them */
};

/* What the kernel's object will need, and will tell the runtime. The passes from the lowering on add to it.
 */
struct object_facts {
    const char *fallback_reason; /* the refusal of the engine that was tried before */
    uint64_t frame_bytes;
    uint64_t shared_bytes;
    uint64_t user_shared_bytes;
    struct heddle_shared_variable *checked_shared; /* an array, with names from malloc */
    uint64_t screened_sites, screened_locals;
    LLVMValueRef *counter_ids, *counted_lines; /* arrays of constants */
    uint64_t most_extra_blocks;
    unsigned other_lanes;
    int64_t site_count; /* of the regions that have been vectorized */
    bool blocks_never_wait;
    bool is_all_vector_code;
    struct linker linker;     /* all zero until it has been started */
    FILE *explanation_stream; /* which writes to the next two */
    char *explanation;
    size_t explanation_bytes;
};

struct compilation {
    const struct request *request;
    enum heddle_language language;
    unsigned warp_size;
    bool is_debugged; /* of a slice */
    const struct target *target;

    /* The code, and the tools for changing it. */
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef root; /* void(void): the kernel, with its arguments loaded from the block */
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder; /* for any pass; it has no position when the pass starts */
    LLVMTypeRef void_type, i8, i32, i64, pointer;
    LLVMDIBuilderRef debug_builder; /* null until a new function needs line information */
    LLVMMetadataRef debug_file;

    /* One part for each stage. A module that is being cut has only the first, and a slice only the others. */
    struct whole_module *whole;
    struct execution execution;
    struct object_facts object;
};

static inline bool has_stopped(const struct compilation *compilation)
{
    return compilation->execution.refusal || compilation->execution.starts_over;
}

static inline bool is_opencl(const struct compilation *compilation)
{
    return compilation->language == HEDDLE_LANGUAGE_OPENCL;
}

static inline bool is_hip(const struct compilation *compilation)
{
    return compilation->language == HEDDLE_LANGUAGE_HIP;
}

static inline bool is_cuda_or_hip(const struct compilation *compilation)
{
    return compilation->language == HEDDLE_LANGUAGE_CUDA || is_hip(compilation);
}

/* Whether the language promises that the lanes of a warp meet again after a branch. */
static inline bool lanes_reconverge(const struct compilation *compilation)
{
    return is_opencl(compilation) || is_hip(compilation);
}

/* Those that run beside the ones that the launch asks for: a warp for a team's main thread, or none. */
static inline unsigned extra_threads(const struct compilation *compilation)
{
    return compilation->execution.has_main_thread ? compilation->warp_size : 0;
}

void compilation_open(struct compilation *compilation, const struct request *request);
void compilation_close(struct compilation *compilation);

/* Runs LLVM's passes, named as for `opt -passes=`, on one function or, if that is null, on the module. */
void run_llvm_passes(struct compilation *compilation, LLVMValueRef function, const char *passes);

/* Whether --skip names it. Tests use that to show that a workaround is still needed. */
bool is_skipped_by(const struct request *request, const char *name);

static inline bool is_skipped(const struct compilation *compilation, const char *name)
{
    return is_skipped_by(compilation->request, name);
}

/* Verifies the module after the named step, and dumps it if that was asked for. */
void checkpoint(struct compilation *compilation, const char *step);

/* To the request's output. */
void write_bitcode(const struct compilation *compilation);

/* Gives the module the target's triple and the data layout of `machine`, and drops its top-level assembly. */
void fit_module_to_machine(struct compilation *compilation);

/* The SLEEF function for a "heddle.sleef." import, on `lanes` lanes: 1, or as many as fill a register. */
LLVMValueRef sleef_function(struct compilation *compilation, LLVMValueRef import, unsigned lanes);

#endif
