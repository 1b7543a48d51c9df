/* The instruction sets that kernels can use on this machine's architecture. Each includes those before it. */
#ifndef HEDDLE_BASE_ISA_H
#define HEDDLE_BASE_ISA_H

#ifdef __aarch64__
enum heddle_isa { HEDDLE_ISA_NEON };
#define HEDDLE_ISA_WIDEST HEDDLE_ISA_NEON
#define HEDDLE_ISA_NAMES "neon"
#define HEDDLE_ARCH "aarch64"
#else
enum heddle_isa { HEDDLE_ISA_SSE42, HEDDLE_ISA_AVX2, HEDDLE_ISA_AVX512 };
#define HEDDLE_ISA_WIDEST HEDDLE_ISA_AVX512
#define HEDDLE_ISA_NAMES "sse4.2", "avx2", "avx512"
#define HEDDLE_ARCH "x86_64"
#endif

static inline unsigned heddle_isa_vector_bytes(enum heddle_isa isa)
{
    return 16U << isa;
}

#endif
