#include "context/processor.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/bounds.h"

#define FEATURE(name, level) {name, HEDDLE_ISA_##level, __builtin_cpu_supports(name)}
#define ARM_FEATURE(name, word, bit) {name, HEDDLE_ISA_NEON, getauxval(AT_##word) & word##_##bit}

struct feature_list processor_features(enum heddle_isa cap)
{
#ifdef __x86_64__
    /* It may be called from a constructor. */
    __builtin_cpu_init();
#endif
    const struct {
        const char *name;
        enum heddle_isa level;
        bool is_present;
    } features[] = {
#ifdef __aarch64__
        ARM_FEATURE("neon", HWCAP, ASIMD),      ARM_FEATURE("aes", HWCAP, AES),
        ARM_FEATURE("sha2", HWCAP, SHA2),       ARM_FEATURE("sha3", HWCAP, SHA3),
        ARM_FEATURE("crc", HWCAP, CRC32),       ARM_FEATURE("lse", HWCAP, ATOMICS),
        ARM_FEATURE("rcpc", HWCAP, LRCPC),      ARM_FEATURE("fullfp16", HWCAP, ASIMDHP),
        ARM_FEATURE("dotprod", HWCAP, ASIMDDP), ARM_FEATURE("sve", HWCAP, SVE),
        ARM_FEATURE("sve2", HWCAP2, SVE2),      ARM_FEATURE("i8mm", HWCAP2, I8MM),
        ARM_FEATURE("bf16", HWCAP2, BF16),
#else
        FEATURE("sse", SSE42),
        FEATURE("sse2", SSE42),
        FEATURE("sse3", SSE42),
        FEATURE("ssse3", SSE42),
        FEATURE("sse4.1", SSE42),
        FEATURE("sse4.2", SSE42),
        FEATURE("popcnt", SSE42),
        FEATURE("aes", SSE42),
        FEATURE("pclmul", SSE42),
        FEATURE("sha", SSE42),
        FEATURE("x86-64-v2", SSE42),
        FEATURE("avx", AVX2),
        FEATURE("avx2", AVX2),
        FEATURE("fma", AVX2),
        FEATURE("f16c", AVX2),
        FEATURE("bmi", AVX2),
        FEATURE("bmi2", AVX2),
        FEATURE("lzcnt", AVX2),
        FEATURE("movbe", AVX2),
        FEATURE("adx", AVX2),
        FEATURE("gfni", AVX2),
        FEATURE("vaes", AVX2),
        FEATURE("vpclmulqdq", AVX2),
        FEATURE("avxvnni", AVX2),
        FEATURE("x86-64-v3", AVX2),
        FEATURE("avx512f", AVX512),
        FEATURE("avx512cd", AVX512),
        FEATURE("avx512bw", AVX512),
        FEATURE("avx512dq", AVX512),
        FEATURE("avx512vl", AVX512),
        FEATURE("avx512ifma", AVX512),
        FEATURE("avx512vbmi", AVX512),
        FEATURE("avx512vbmi2", AVX512),
        FEATURE("avx512vnni", AVX512),
        FEATURE("avx512bitalg", AVX512),
        FEATURE("avx512vpopcntdq", AVX512),
        FEATURE("avx512bf16", AVX512),
        FEATURE("avx512fp16", AVX512),
        FEATURE("amx-tile", AVX512),
        FEATURE("amx-int8", AVX512),
        FEATURE("amx-bf16", AVX512),
        FEATURE("x86-64-v4", AVX512),
        /* As HEDDLE_ISA spells it. */
        {"avx512", HEDDLE_ISA_AVX512, __builtin_cpu_supports("x86-64-v4")},
#endif
    };
    struct feature_list list = {""};
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        size_t used = strlen(list.text);
        if (features[i].is_present && features[i].level <= cap)
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? "," : "", features[i].name);
    }
    return list;
}
