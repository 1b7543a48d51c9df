/* heddle-compile, which the runtime starts for whatever needs LLVM. */
#include <getopt.h>
#include <limits.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/cuda/pack.h"
#include "compiler/fortran/pack.h"
#include "compiler/ir/ir.h"
#include "compiler/nvidia/pipeline.h"
#include "compiler/opt.h"
#include "compiler/pipeline.h"
#include "compiler/spirv/import.h"
#include "compiler/watch/coverage.h"

static const char usage[] =
    "usage: heddle-compile cut [--places exact|lines|movable] [--first N] [--bundle] [--check] [--debug]\n"
    "                      IN.bc OUT\n"
    "       heddle-compile kernel --name NAME [--engine auto|simd|reference] [--isa "
    "avx512|avx2|sse4.2|neon]\n"
    "                      [--block X,Y,Z] [--range none|small|any] [--lanes 1|8|16|32] [--check]\n"
    "                      [--warp-size 32|64] [--tags PARAMETER=TAG,...] [--count-warps] SLICE.bc OUT.so\n"
    "       heddle-compile ptx --name NAME --arch sm_N [--range none|small|any] SLICE.bc OUT\n"
    "       heddle-compile pack CUDA.bc OUT.bc\n"
    "       heddle-compile cover [--arcs STEM] DEVICE.bc HOST.bc\n"
    "       heddle-compile fortran [--arcs STEM] FLANG.bc OUT.bc\n"
    "       heddle-compile spirv --translator LIBRARY IN.spv -o OUT.bc\n"
    "       heddle-compile opt --passes STEP,... [the options above] IN.ll [OUT]\n"
    "       heddle-compile steps\n"
    "Each also takes --dump STEP|all and --skip STEP.";

static int choose(const char *option, const char *value, const char *const names[static 3])
{
    for (int i = 0; i < 3; i++)
        if (strcmp(value, names[i]) == 0)
            return i;
    compiler_fail("--%s takes %s, %s or %s, not '%s'.", option, names[0], names[1], names[2], value);
}

static const struct target *choose_target(const char *name)
{
    for (const struct target *target = cpu_targets; target < cpu_targets + CPU_TARGET_COUNT; target++)
        if (strcmp(name, target->name) == 0)
            return target;
    compiler_fail("--isa takes sse4.2, avx2, avx512 or neon, not '%s'.", name);
}

static void parse_block(const char *text, uint32_t block[3])
{
    const char *next = text;
    unsigned long threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        unsigned long size = strtoul(next, &end, 10);
        if (size < 1 || size > HEDDLE_MAX_BLOCK_THREADS / threads || *end != (axis < 2 ? ',' : '\0'))
            compiler_fail("--block takes X,Y,Z with a product from 1 to %d, not '%s'.",
                          HEDDLE_MAX_BLOCK_THREADS, text);
        block[axis] = (uint32_t)size;
        threads *= size;
        next = end + 1;
    }
}

static unsigned parse_lanes(const char *text)
{
    static const char *const choices[] = {"1", "8", "16", "32"};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (strcmp(text, choices[i]) == 0)
            return (unsigned)strtoul(text, NULL, 10);
    compiler_fail("--lanes takes 1, 8, 16 or 32, not '%s'.", text);
}

static unsigned parse_warp_size(const char *text)
{
    if (strcmp(text, "32") != 0 && strcmp(text, "64") != 0)
        compiler_fail("--warp-size takes 32 or 64, not '%s'.", text);
    return (unsigned)strtoul(text, NULL, 10);
}

static void parse_tags(const char *text, struct request *request)
{
    for (char *end = (char *)text; *end; end += *end == ',') {
        unsigned long parameter = strtoul(end, &end, 10),
                      value = *end == '=' ? strtoul(end + 1, &end, 10) : ULONG_MAX;
        if (value > UINT16_MAX || parameter > UINT16_MAX || request->tag_count == HEDDLE_MAX_KNOWN_TAGS)
            compiler_fail("--tags takes up to %d of PARAMETER=TAG, not '%s'.", HEDDLE_MAX_KNOWN_TAGS, text);
        request->tags[request->tag_count++] = (struct tag){parameter, value};
    }
}

/* The first word is the command. */
static struct request parse_request(int count, char **words)
{
    static const char *const engines[] = {
        [ENGINE_AUTO] = "auto", [ENGINE_SIMD] = "simd", [ENGINE_REFERENCE] = "reference"};
    static const char *const ranges[] = {
        [HEDDLE_RANGE_NONE] = "none", [HEDDLE_RANGE_SMALL] = "small", [HEDDLE_RANGE_ANY] = "any"};
    static const char *const places[] = {
        [PLACES_EXACT] = "exact", [PLACES_LINES_ONLY] = "lines", [PLACES_MOVABLE] = "movable"};
    static const struct option options[] = {
        {"places", required_argument, NULL, 'p'},    {"first", required_argument, NULL, 'f'},
        {"passes", required_argument, NULL, 'P'},    {"skip", required_argument, NULL, 's'},
        {"bundle", no_argument, NULL, 'u'},          {"name", required_argument, NULL, 'n'},
        {"engine", required_argument, NULL, 'e'},    {"isa", required_argument, NULL, 'i'},
        {"block", required_argument, NULL, 'b'},     {"dump", required_argument, NULL, 'd'},
        {"range", required_argument, NULL, 'r'},     {"check", no_argument, NULL, 'c'},
        {"debug", no_argument, NULL, 'g'},           {"count-warps", no_argument, NULL, 'W'},
        {"arch", required_argument, NULL, 'a'},      {"lanes", required_argument, NULL, 'l'},
        {"warp-size", required_argument, NULL, 'w'}, {"arcs", required_argument, NULL, 'A'},
        {"tags", required_argument, NULL, 't'},      {0},
    };
    struct request request = {
        .engine = ENGINE_AUTO, .target = oldest_native_target(), .warp_size = HEDDLE_WARP_SIZE};
    opterr = 0;
    for (int option; (option = getopt_long(count, words, "", options, NULL)) != -1;) {
        switch (option) {
        case 'n':
            request.kernel = optarg;
            break;
        case 'e':
            request.engine = choose("engine", optarg, engines);
            break;
        case 'i':
            request.target = choose_target(optarg);
            break;
        case 'b':
            parse_block(optarg, request.block);
            break;
        case 'l':
            request.lanes = parse_lanes(optarg);
            break;
        case 'w':
            request.warp_size = parse_warp_size(optarg);
            break;
        case 't':
            parse_tags(optarg, &request);
            break;
        case 'r':
            request.range = choose("range", optarg, ranges);
            break;
        case 'p':
            request.places = choose("places", optarg, places);
            break;
        case 'f':
            request.first_kernel = strtoull(optarg, NULL, 10);
            break;
        case 'P':
            request.passes = optarg;
            break;
        case 's':
            request.skip = optarg;
            break;
        case 'u':
            request.is_for_bundle = true;
            break;
        case 'a':
            request.arch = optarg;
            break;
        case 'A':
            request.arcs = optarg;
            break;
        case 'c':
            request.check = true;
            break;
        case 'g':
            request.debug = true;
            break;
        case 'W':
            request.counts_warps = true;
            break;
        case 'd':
            request.dump = optarg;
            break;
        default:
            compiler_fail("%s", usage);
        }
    }
    if (count - optind != 2 && !(request.passes && count - optind == 1))
        compiler_fail("%s", usage);
    if (request.arch)
        request.target = &gpu_target;
    request.input = words[optind];
    request.output = words[optind + 1];
    return request;
}

static void report_fatal_error(const char *reason)
{
    compiler_fail("LLVM gives up (%.*s). Please report this as a bug in Heddle.", (int)strcspn(reason, "\n"),
                  reason);
}

static const char *const llvm_options[] = {
    "heddle-compile",
    "-expand-variadics-override=lowering",
    /* They hold hashes of names, which abi/placement.h lets change. */
    "-accel-tables=Disable",
};

static const char *const cpu_options[] = {
    "heddle-compile",
    /* A thread's loops are short, so unrolling those of unknown length only adds branches to mispredict. */
    "-unroll-runtime=false",
    /* Both take time with the square of a block's length, and gain an out-of-order processor next to nothing.
     */
    "-enable-misched=false",
    "-enable-mem-access-versioning=false",
    /* Unrolled vector code has thousands of stores, and a search past the nearest finds none that is dead. */
    "-dse-memoryssa-scanlimit=32",
};

static const char *const gpu_options[] = {
    "heddle-compile",
    /* There is no library that could convert between 128-bit integers and floating point. */
    "-expand-fp-convert-bits=64",
    /* A loop over a grid is worth a division for its length: unrolled, it has several loads under way. */
    "-scev-cheap-expansion-budget=32",
};

int main(int argc, char **argv)
{
    if (argc < 2)
        compiler_fail("%s", usage);
    if (strcmp(argv[1], "steps") == 0) {
        list_steps();
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "spirv") == 0) {
        if (argc != 7 || strcmp(argv[2], "--translator") != 0 || strcmp(argv[5], "-o") != 0)
            compiler_fail("%s", usage);
        import_spirv(&(struct request){argv[4], argv[6], .target = oldest_native_target()}, argv[3]);
        return EXIT_SUCCESS;
    }
    struct request request = parse_request(argc - 1, argv + 1);

    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
    /* It is part of the usual pipeline, and drops stores that a team's regions make. */
    if (!is_skipped_by(&request, "disable_openmp_optimizer"))
        LLVMParseCommandLineOptions(2, (const char *const[]){"heddle-compile", "-openmp-opt-disable"}, NULL);
    if (request.arch)
        LLVMParseCommandLineOptions(COUNT_OF(gpu_options), gpu_options, NULL);
    else
        LLVMParseCommandLineOptions(COUNT_OF(cpu_options), cpu_options, NULL);
    LLVMInstallFatalErrorHandler(report_fatal_error);

    if (strcmp(argv[1], "opt") == 0 && request.passes)
        run_named_steps(&request);
    else if (strcmp(argv[1], "cut") == 0 && !request.kernel)
        cut_module(&request);
    else if (strcmp(argv[1], "fortran") == 0)
        pack_fortran_module(&request);
    else if (strcmp(argv[1], "cover") == 0)
        split_off_coverage(&request);
    else if (strcmp(argv[1], "pack") == 0)
        pack_cuda_module(&request);
    else if (strcmp(argv[1], "kernel") == 0 && request.kernel && !request.arch)
        compile_kernel(&request);
    else if (strcmp(argv[1], "ptx") == 0 && request.kernel && request.arch && !request.block[0] &&
             !request.check)
        compile_ptx(&request);
    else
        compiler_fail("%s", usage);
    return EXIT_SUCCESS;
}
