/* CUDA's intrinsics. Device code gets this file before its first line.
 *
 * Nothing here is declared under the name that programs call. The plugin finds __heddle_offered_NAME for a
 * NAME that is declared nowhere else, so every name stays free for the program. */
#ifndef __HEDDLE_INTRINSICS_H
#define __HEDDLE_INTRINSICS_H
#pragma clang system_header

/* CUDA source has its own forms of these three. */
#ifndef __HEDDLE_OFFER_AS
#define __HEDDLE_OFFER_AS(result, name, symbol, parameters) \
    __attribute__((__nothrow__)) result __heddle_offered_##name parameters __asm__("__nv_" #symbol);
#define __HEDDLE_FAST(result, name, parameters) __HEDDLE_OFFER_AS(result, __##name, fast_##name, parameters)
#define __HEDDLE_INSTRUCTION(result, name, parameters, statement)                                  \
    static __inline__ __attribute__((__always_inline__)) result __heddle_offered_##name parameters \
    {                                                                                              \
        statement;                                                                                 \
    }
#endif

#define __HEDDLE_INTRINSIC(result, name, parameters) __HEDDLE_OFFER_AS(result, __##name, name, parameters)
#define __HEDDLE_ROUNDED(result, name, parameters)    \
    __HEDDLE_INTRINSIC(result, name##_rn, parameters) \
    __HEDDLE_INTRINSIC(result, name##_rz, parameters) \
    __HEDDLE_INTRINSIC(result, name##_rd, parameters) \
    __HEDDLE_INTRINSIC(result, name##_ru, parameters)
#define __HEDDLE_ARITHMETIC(type, letter)             \
    __HEDDLE_ROUNDED(type, letter##add, (type, type)) \
    __HEDDLE_ROUNDED(type, letter##sub, (type, type)) \
    __HEDDLE_ROUNDED(type, letter##mul, (type, type)) \
    __HEDDLE_ROUNDED(type, letter##div, (type, type)) \
    __HEDDLE_ROUNDED(type, letter##rcp, (type))       \
    __HEDDLE_ROUNDED(type, letter##sqrt, (type))
#define __HEDDLE_TO_INTEGERS(name, type)           \
    __HEDDLE_ROUNDED(int, name##int, (type))       \
    __HEDDLE_ROUNDED(unsigned, name##uint, (type)) \
    __HEDDLE_ROUNDED(long long, name##ll, (type))  \
    __HEDDLE_ROUNDED(unsigned long long, name##ull, (type))
#define __HEDDLE_WIDENING(prefix, sign)                                                   \
    __HEDDLE_INTRINSIC(sign int, prefix##hadd, (sign int, sign int))                      \
    __HEDDLE_INTRINSIC(sign int, prefix##rhadd, (sign int, sign int))                     \
    __HEDDLE_INTRINSIC(sign int, prefix##mulhi, (sign int, sign int))                     \
    __HEDDLE_INTRINSIC(sign int, prefix##mul24, (sign int, sign int))                     \
    __HEDDLE_INTRINSIC(sign long long, prefix##mul64hi, (sign long long, sign long long)) \
    __HEDDLE_INTRINSIC(unsigned, prefix##sad, (sign int, sign int, unsigned))

/* clang-format off */
__HEDDLE_FAST(float, sinf, (float))
__HEDDLE_FAST(float, cosf, (float))
__HEDDLE_FAST(float, tanf, (float))
__HEDDLE_FAST(float, expf, (float))
__HEDDLE_FAST(float, exp10f, (float))
__HEDDLE_FAST(float, logf, (float))
__HEDDLE_FAST(float, log2f, (float))
__HEDDLE_FAST(float, log10f, (float))
__HEDDLE_FAST(float, powf, (float, float))
__HEDDLE_FAST(float, fdividef, (float, float))
__HEDDLE_FAST(void, sincosf, (float, float *, float *))

__HEDDLE_ARITHMETIC(float, f)
__HEDDLE_ARITHMETIC(double, d)
__HEDDLE_ROUNDED(float, fmaf, (float, float, float))
__HEDDLE_ROUNDED(float, fmaf_ieee, (float, float, float))
__HEDDLE_ROUNDED(double, fma, (double, double, double))
__HEDDLE_INTRINSIC(float, frsqrt_rn, (float))
__HEDDLE_INTRINSIC(float, saturatef, (float))

__HEDDLE_TO_INTEGERS(float2, float)
__HEDDLE_TO_INTEGERS(double2, double)
__HEDDLE_ROUNDED(float, double2float, (double))
__HEDDLE_ROUNDED(float, int2float, (int))
__HEDDLE_ROUNDED(float, uint2float, (unsigned))
__HEDDLE_ROUNDED(float, ll2float, (long long))
__HEDDLE_ROUNDED(float, ull2float, (unsigned long long))
__HEDDLE_ROUNDED(double, ll2double, (long long))
__HEDDLE_ROUNDED(double, ull2double, (unsigned long long))
__HEDDLE_INTRINSIC(double, int2double_rn, (int))
__HEDDLE_INTRINSIC(double, uint2double_rn, (unsigned))

__HEDDLE_INTRINSIC(int, float_as_int, (float))
__HEDDLE_INTRINSIC(unsigned, float_as_uint, (float))
__HEDDLE_INTRINSIC(float, int_as_float, (int))
__HEDDLE_INTRINSIC(float, uint_as_float, (unsigned))
__HEDDLE_INTRINSIC(long long, double_as_longlong, (double))
__HEDDLE_INTRINSIC(double, longlong_as_double, (long long))
__HEDDLE_INTRINSIC(int, double2hiint, (double))
__HEDDLE_INTRINSIC(int, double2loint, (double))
__HEDDLE_INTRINSIC(double, hiloint2double, (int, int))

__HEDDLE_INTRINSIC(unsigned, brev, (unsigned))
__HEDDLE_INTRINSIC(unsigned long long, brevll, (unsigned long long))
__HEDDLE_INTRINSIC(int, clz, (int))
__HEDDLE_INTRINSIC(int, clzll, (long long))
__HEDDLE_INTRINSIC(int, ffs, (int))
__HEDDLE_INTRINSIC(int, ffsll, (long long))
__HEDDLE_INTRINSIC(int, popc, (unsigned))
__HEDDLE_INTRINSIC(int, popcll, (unsigned long long))
__HEDDLE_INTRINSIC(unsigned, byte_perm, (unsigned, unsigned, unsigned))
__HEDDLE_WIDENING(, signed)
__HEDDLE_WIDENING(u, unsigned)

__HEDDLE_INSTRUCTION(void, __threadfence_block, (void), __nvvm_membar_cta())
__HEDDLE_INSTRUCTION(void, __threadfence, (void), __nvvm_membar_gl())
__HEDDLE_INSTRUCTION(void, __threadfence_system, (void), __nvvm_membar_sys())
__HEDDLE_INSTRUCTION(int, __syncthreads_and, (int __vote), return __nvvm_bar0_and(__vote))
__HEDDLE_INSTRUCTION(int, __syncthreads_or, (int __vote), return __nvvm_bar0_or(__vote))
__HEDDLE_INSTRUCTION(int, __syncthreads_count, (int __vote), return __nvvm_bar0_popc(__vote))
__HEDDLE_INSTRUCTION(long long, clock64, (void), return __nvvm_read_ptx_sreg_clock64())
__HEDDLE_INSTRUCTION(void, __trap, (void), __builtin_trap())
/* clang-format on */

#endif
