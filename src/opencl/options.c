/* Only the options that OpenCL defines reach clang, which has others that write files and load code. */
#include "opencl/options.h"

#include <stdlib.h>
#include <string.h>

#include "abi/device.h"
#include "base/words.h"
#include "opencl/platform.h"

static const char *const own_words[] = {
    "-x",
    "cl",
    "--target=nvptx64-nvidia-cuda",
    "-march=sm_80",
    "--cuda-feature=+ptx80",
    "--cuda-path=/nonexistent",
    "-nogpulib",
    "-c",
    "-emit-llvm",
    "-fno-crash-diagnostics",
    "-cl-std=CL1.2",
    "-cl-kernel-arg-info",
    /* Kernels are optimized at their first launch, but this gives them type information and inline functions.
     */
    "-O2",
    "-Xclang",
    "-disable-llvm-passes",
    /* Other drivers, on older compilers, only warn of these. */
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-gline-tables-only",
    "-fdebug-compilation-dir=.",
    "-D__OPENCL_VERSION__=300",
    /* Programs take these to mean that they may use CUDA or PTX. */
    "-U__CUDA_ARCH__",
    "-U__NVPTX__",
    "-U__PTX__",
};

/* clang declares these only in a header that takes longer to read than a kernel does to compile. */
static const char prelude[] =
    "#ifdef cl_intel_subgroups\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#define __F(T, name, ...) T __attribute__((overloadable, convergent)) "
    "intel_sub_group_##name(__VA_ARGS__);\n"
    "#define __SHUFFLES(T) __F(T, shuffle, T, uint) __F(T, shuffle_xor, T, uint) "
    "__F(T, shuffle_up, T, T, uint) __F(T, shuffle_down, T, T, uint)\n"
    "#define __VECTORS(T) __SHUFFLES(T) __SHUFFLES(T##2) __SHUFFLES(T##3) __SHUFFLES(T##4) __SHUFFLES(T##8) "
    "__SHUFFLES(T##16)\n"
    "#if __OPENCL_C_VERSION__ >= 200\n"
    "#define __IF_READ_WRITE(x) x\n"
    "#else\n"
    "#define __IF_READ_WRITE(x)\n"
    "#endif\n"
    "#define __BLOCKS(n) __F(uint##n, block_read##n, const __global uint *) __F(void, block_write##n, "
    "__global uint *, uint##n) "
    "__F(uint##n, block_read##n, __read_only image2d_t, int2) __F(void, block_write##n, __write_only "
    "image2d_t, int2, uint##n) "
    "__IF_READ_WRITE(__F(uint##n, block_read##n, __read_write image2d_t, int2)) "
    "__IF_READ_WRITE(__F(void, block_write##n, __read_write image2d_t, int2, uint##n))\n"
    "__VECTORS(int) __VECTORS(uint) __VECTORS(float) __SHUFFLES(long) __SHUFFLES(ulong) __SHUFFLES(half) "
    "__SHUFFLES(double)\n"
    "__BLOCKS() __BLOCKS(2) __BLOCKS(4) __BLOCKS(8)\n"
    "#undef __F\n#undef __SHUFFLES\n#undef __VECTORS\n#undef __IF_READ_WRITE\n#undef __BLOCKS\n"
    "#pragma OPENCL EXTENSION cl_khr_fp16 : disable\n"
    "#pragma OPENCL EXTENSION cl_khr_fp64 : disable\n"
    "#endif\n";

static const char *const passed_on[] = {
    "-w",
    "-Werror",
    "-cl-single-precision-constant",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-uniform-work-group-size",
    "-cl-std=CL1.0",
    "-cl-std=CL1.1",
    "-cl-std=CL1.2",
    "-cl-std=CL2.0",
    "-cl-std=CL3.0",
};

/* Hints, what holds anyway, and what matters only to a debugger. */
static const char *const ignored[] = {
    "-g",
    "-cl-opt-disable",
    "-cl-strict-aliasing",
    "-cl-kernel-arg-info",
    "-cl-no-subgroup-ifp",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-O0",
    "-O1",
    "-O2",
    "-O3",
};

static const char *const linker_hints[] = {
    "-cl-denorms-are-zero", "-cl-no-signed-zeros",   "-cl-no-signed-zeroes", "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only", "-cl-fast-relaxed-math", "-cl-no-subgroup-ifp",
};

#define IS_AMONG(word, list) is_among(word, list, COUNT_OF(list))

static bool is_among(const char *word, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(word, list[i]) == 0)
            return true;
    return false;
}

enum { DEVICE_WORDS = 2, ADDED_WORDS = 2 };

/* The options that ask for these have more letters than they are words. */
static const char *const for_debugger[] = {"-Xclang=-debug-info-kind=constructor",
                                           "-Xclang=-default-function-attr", "-Xclang", HEDDLE_DEBUGGABLE};

/* Returns how many words it has added. */
static size_t describe_device(struct compiler_options *options, const char **words)
{
    cl_name_version list[MOST_EXTENSIONS];
    size_t count = list_extensions(OF_LANGUAGE | IS_FEATURE, list);
    char *end = stpcpy(options->extensions, "-Xclang=-cl-ext=-all");
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, ",+"), list[i].name);
    words[0] = options->extensions;
    words[1] = is_cpu() ? "-D__IMAGE_SUPPORT__=1" : "-U__IMAGE_SUPPORT__";
    return DEVICE_WORDS;
}

static bool takes_value(const char *word)
{
    return word[0] == '-' && word[1] && strchr("DUI", word[1]);
}

/* An option and its value make one word, so that clang cannot take the value for anything else. */
static char *next_word(struct splitter *splitter)
{
    char *word = splitter->room;
    if (!splitter_append_word(splitter))
        return NULL;
    if (takes_value(word) && !word[2])
        splitter_append_word(splitter);
    splitter->room++;
    return word;
}

bool parse_compiler_options(const char *text, struct compiler_options *options, struct heddle_error *problem)
{
    size_t length = strlen(text), count = COUNT_OF(own_words);
    options->text = malloc(length + 1);
    options->clang.words =
        calloc(count + DEVICE_WORDS + length + ADDED_WORDS + 1, sizeof *options->clang.words);
    if (!options->text || !options->clang.words)
        return heddle_out_of_memory(problem);
    memcpy(options->clang.words, own_words, sizeof own_words);
    count += describe_device(options, options->clang.words + count);
    options->clang.own_count = count;
    options->clang.prelude = prelude;
    struct splitter splitter = {text, options->text, 0};
    bool has_information = false, is_optimized = true;
    for (const char *word; (word = next_word(&splitter));) {
        has_information |= strcmp(word, "-g") == 0;
        is_optimized &= strcmp(word, "-cl-opt-disable") != 0 && strcmp(word, "-O0") != 0;
        if (splitter.open_quote)
            return heddle_fail(problem, "the option '%s' lacks a closing %c.", word, splitter.open_quote);
        if (takes_value(word) && !word[2])
            return heddle_fail(problem, "the option %s needs a value.", word);
        if (takes_value(word) || IS_AMONG(word, passed_on))
            options->clang.words[count++] = word;
        else if (strcmp(word, "-cl-denorms-are-zero") == 0) /* which clang ignores for this target */
            options->clang.words[count++] = "-Xclang=-fdenormal-fp-math-f32=preserve-sign";
        else if (!IS_AMONG(word, ignored))
            return heddle_fail(problem, "'%s' is no option of OpenCL's compiler.", word);
    }
    if (has_information && !is_optimized)
        memcpy(options->clang.words + count, for_debugger, sizeof for_debugger);
    return true;
}

void compiler_options_add(struct compiler_options *options, const char *option, const char *value)
{
    const char **end = options->clang.words;
    while (*end)
        end++;
    memcpy(end, (const char *[]){option, value}, ADDED_WORDS * sizeof *end);
}

void compiler_options_free(struct compiler_options *options)
{
    free(options->clang.words);
    free(options->text);
}

bool parse_linker_options(const char *text, bool *makes_library, struct heddle_error *problem)
{
    char *room = malloc(strlen(text) + 1);
    if (!room)
        return heddle_out_of_memory(problem);
    struct splitter splitter = {text, room, 0};
    bool is_valid = true, passes_options_on = false;
    *makes_library = false;
    for (const char *word; is_valid && (word = next_word(&splitter));) {
        if (strcmp(word, "-create-library") == 0)
            *makes_library = true;
        else if (strcmp(word, "-enable-link-options") == 0)
            passes_options_on = true;
        else if (!IS_AMONG(word, linker_hints))
            is_valid = heddle_fail(problem, "'%s' is no option of OpenCL's linker.", word);
    }
    free(room);
    if (is_valid && passes_options_on && !*makes_library)
        return heddle_fail(problem, "-enable-link-options needs -create-library.");
    return is_valid;
}
