// Products of small matrices that a warp holds together. The lanes hold the elements as for PTX's mma.sync,
// of which a product is made.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"

#if defined(__cplusplus) && defined(__CUDACC__)

namespace nvcuda
{
namespace wmma
{

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

} // namespace wmma
} // namespace nvcuda

namespace __heddle
{

template <class _Type> struct stored : identity<_Type> {
};
template <> struct stored<nvcuda::wmma::precision::tf32> : identity<float> {
};

template <class, class> struct are_same {
    enum { value = false };
};
template <class _Type> struct are_same<_Type, _Type> {
    enum { value = true };
};

__HEDDLE_DEVICE int tile_row()
{
    return (int)__nvvm_read_ptx_sreg_laneid() / 4;
}

__HEDDLE_DEVICE int tile_place()
{
    return (int)__nvvm_read_ptx_sreg_laneid() % 4;
}

// mma.sync takes 16 lines of one matrix, here the tall one, and 8 of the other. So for 8 x 32 they swap
// roles.
template <int _M, int _N> struct product_shape {
    enum {
        is_swapped = _M < _N,
        height = _M * _N == 64 ? 1 : 2, // in tiles of 8 lines
        tall_blocks = (is_swapped ? _N : _M) / (8 * height),
        thin_blocks = (is_swapped ? _M : _N) / 8,
    };

    static __HEDDLE_DEVICE unsigned offset_of_sum(int __i, unsigned __pitch, nvcuda::wmma::layout_t __layout)
    {
        const int __block = __i / (2 * height);
        const unsigned __tall = 8 * (__block / thin_blocks * height + __i / 2 % height) + tile_row();
        const unsigned __thin = 8 * (__block % thin_blocks) + 2 * tile_place() + __i % 2;
        return (__layout == nvcuda::wmma::mem_row_major) != (bool)is_swapped ? __tall * __pitch + __thin
                                                                             : __thin * __pitch + __tall;
    }
};

// A line is a row of A or a column of B.
template <class _Use, int _M, int _N, int _K, class _Type> struct factor_shape {
    typedef product_shape<_M, _N> product;
    enum {
        is_a = are_same<_Use, nvcuda::wmma::matrix_a>::value,
        count = (is_a ? _M : _N) * _K / warpSize,
        height = (bool)is_a != (bool)product::is_swapped ? product::height : 1,
        per_register = sizeof(_Type) < 4 ? 4 / sizeof(_Type) : 1,
        steps = _K / (4 * per_register),
    };

    static __HEDDLE_DEVICE unsigned offset_of(int __i, unsigned __pitch, bool __has_rows)
    {
        const int __register = __i / per_register;
        const unsigned __line =
            8 * (__register / (steps * height) * height + __register % height) + tile_row();
        const unsigned __k =
            (__register / height % steps * 4 + tile_place()) * per_register + __i % per_register;
        return __has_rows == (bool)is_a ? __line * __pitch + __k : __k * __pitch + __line;
    }
};

template <class _Type> __HEDDLE_DEVICE unsigned register_at(const _Type *__elements, int __index)
{
    unsigned __word;
    __builtin_memcpy(&__word, (const char *)__elements + 4 * __index, sizeof __word);
    return __word;
}

#define __HEDDLE_MULTIPLY(type, sum, constraint, instruction, tall, thin, ...)                           \
    __HEDDLE_DEVICE void multiply_block(sum *__sums, const type *__a, const type *__b)                   \
    {                                                                                                    \
        asm volatile(                                                                                    \
            "mma.sync.aligned." instruction " {%0, %1, %2, %3}, " tall ", " thin ", {%0, %1, %2, %3};"   \
            : constraint(__sums[0]), constraint(__sums[1]), constraint(__sums[2]), constraint(__sums[3]) \
            : __VA_ARGS__);                                                                              \
    }
#define __HEDDLE_MULTIPLY_REALS(type, instruction)                                                  \
    __HEDDLE_MULTIPLY(type, float, "+f", instruction, "{%4, %5, %6, %7}", "{%8, %9}",               \
                      "r"(register_at(__a, 0)), "r"(register_at(__a, 1)), "r"(register_at(__a, 2)), \
                      "r"(register_at(__a, 3)), "r"(register_at(__b, 0)), "r"(register_at(__b, 1)))
#define __HEDDLE_MULTIPLY_BYTES(type, instruction)                                                \
    __HEDDLE_MULTIPLY(type, int, "+r", instruction, "{%4, %5}", "{%6}", "r"(register_at(__a, 0)), \
                      "r"(register_at(__a, 1)), "r"(register_at(__b, 0)))

__HEDDLE_MULTIPLY_REALS(__half, "m16n8k16.row.col.f32.f16.f16.f32")
__HEDDLE_MULTIPLY_REALS(__nv_bfloat16, "m16n8k16.row.col.f32.bf16.bf16.f32")
__HEDDLE_MULTIPLY_REALS(float, "m16n8k8.row.col.f32.tf32.tf32.f32")
__HEDDLE_MULTIPLY_BYTES(signed char, "m16n8k16.row.col.s32.s8.s8.s32")
__HEDDLE_MULTIPLY_BYTES(unsigned char, "m16n8k16.row.col.s32.u8.u8.s32")

__HEDDLE_DEVICE void multiply_block(double *__sums, const double *__a, const double *__b)
{
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(__sums[0]), "+d"(__sums[1])
                 : "d"(*__a), "d"(*__b));
}

template <class _Type> struct summed : identity<_Type> {
};
template <> struct summed<__half> : identity<float> {
};

// With `satf`, a sum saturates, and a NaN becomes 0.
template <class _Type> struct sum_limits;
template <> struct sum_limits<__half> {
    static constexpr double least = -65504, most = 65504;
};
template <> struct sum_limits<float> {
    static constexpr double least = -__FLT_MAX__, most = __FLT_MAX__;
};
template <> struct sum_limits<double> {
    static constexpr double least = -__DBL_MAX__, most = __DBL_MAX__;
};
template <> struct sum_limits<int> {
    static constexpr double least = -__INT_MAX__ - 1, most = __INT_MAX__;
};

template <class _Type> __HEDDLE_DEVICE double saturated_sum(double __sum)
{
    return __sum != __sum ? 0 : fmin(fmax(__sum, +sum_limits<_Type>::least), +sum_limits<_Type>::most);
}

} // namespace __heddle

namespace nvcuda
{
namespace wmma
{

// As on a GPU, a factor of halves has 16 elements, of which some repeat the others.
template <class _Use, int _M, int _N, int _K, class _Type, class _Layout = void> struct fragment {
    typedef _Type element_type;
    typedef typename __heddle::stored<_Type>::type storage_element_type;
    enum {
        num_elements = __heddle::are_same<_Use, accumulator>::value ? _M * _N / warpSize
                       : __heddle::are_same<_Type, __half>::value   ? 16
                       : __heddle::are_same<_Use, matrix_a>::value  ? _M * _K / warpSize
                                                                    : _N * _K / warpSize,
        num_storage_elements = num_elements,
    };
    alignas(4) alignas(storage_element_type) storage_element_type x[num_elements];
};

__HEDDLE_DEVICE float __float_to_tf32(float __x)
{
    asm("cvt.rna.tf32.f32 %0, %0;" : "+f"(__x));
    return __x;
}

template <class _Use, int _M, int _N, int _K, class _Type, class _Layout>
__HEDDLE_DEVICE void fill_fragment(fragment<_Use, _M, _N, _K, _Type, _Layout> &__all,
                                   const typename __heddle::stored<_Type>::type &__value)
{
#pragma unroll
    for (auto &__element : __all.x)
        __element = __value;
}

template <class _Use, int _M, int _N, int _K, class _Type, class _Layout>
__HEDDLE_DEVICE void load_matrix_sync(fragment<_Use, _M, _N, _K, _Type, _Layout> &__factor,
                                      const typename __heddle::stored<_Type>::type *__matrix,
                                      unsigned __pitch)
{
    typedef __heddle::factor_shape<_Use, _M, _N, _K, typename __heddle::stored<_Type>::type> __shape;
    __syncwarp();
#pragma unroll
    for (int __i = 0; __i < __factor.num_elements; __i++)
        __factor.x[__i] =
            __i < __shape::count
                ? __matrix[__shape::offset_of(__i, __pitch, __heddle::are_same<_Layout, row_major>::value)]
                : __factor.x[__i % __shape::count];
}

template <int _M, int _N, int _K, class _Type>
__HEDDLE_DEVICE void load_matrix_sync(fragment<accumulator, _M, _N, _K, _Type> &__sums, const _Type *__matrix,
                                      unsigned __pitch, layout_t __layout)
{
    __syncwarp();
#pragma unroll
    for (int __i = 0; __i < __sums.num_elements; __i++)
        __sums.x[__i] = __matrix[__heddle::product_shape<_M, _N>::offset_of_sum(__i, __pitch, __layout)];
}

template <int _M, int _N, int _K, class _Type>
__HEDDLE_DEVICE void store_matrix_sync(_Type *__matrix,
                                       const fragment<accumulator, _M, _N, _K, _Type> &__sums,
                                       unsigned __pitch, layout_t __layout)
{
    __syncwarp();
#pragma unroll
    for (int __i = 0; __i < __sums.num_elements; __i++)
        __matrix[__heddle::product_shape<_M, _N>::offset_of_sum(__i, __pitch, __layout)] = __sums.x[__i];
    __syncwarp();
}

template <int _M, int _N, int _K, class _Result, class _Start, class _Type, class _LayoutA, class _LayoutB>
__HEDDLE_DEVICE void mma_sync(fragment<accumulator, _M, _N, _K, _Result> &__d,
                              const fragment<matrix_a, _M, _N, _K, _Type, _LayoutA> &__a,
                              const fragment<matrix_b, _M, _N, _K, _Type, _LayoutB> &__b,
                              const fragment<accumulator, _M, _N, _K, _Start> &__c, bool __saturates = false)
{
    typedef __heddle::product_shape<_M, _N> __shape;
    typedef typename __heddle::summed<_Result>::type __sum;
    const auto *__tall = __shape::is_swapped ? +__b.x : +__a.x,
               *__thin = __shape::is_swapped ? +__a.x : +__b.x;
    const int __each = 2 * __shape::height, __per_tile = 8 * _K / warpSize;
#pragma unroll
    for (int __block = 0; __block < __shape::tall_blocks * __shape::thin_blocks; __block++) {
        __sum __sums[__each];
#pragma unroll
        for (int __i = 0; __i < __each; __i++)
            __sums[__i] = __saturates ? 0 : (__sum)__c.x[__block * __each + __i];
        __heddle::multiply_block(__sums,
                                 __tall + __block / __shape::thin_blocks * __shape::height * __per_tile,
                                 __thin + __block % __shape::thin_blocks * __per_tile);
#pragma unroll
        for (int __i = 0; __i < __each; __i++) {
            const double __start = (__sum)__c.x[__block * __each + __i];
            __d.x[__block * __each + __i] =
                (_Result)(__saturates ? (__sum)__heddle::saturated_sum<_Result>(__start + __sums[__i])
                                      : __sums[__i]);
        }
    }
}

} // namespace wmma
} // namespace nvcuda

#endif
#endif
