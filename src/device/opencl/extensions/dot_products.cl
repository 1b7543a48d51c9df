/* cl_khr_integer_dot_product. */
#include "../overloads.clh"

#define DOT_PRODUCTS(result, left, right, signs)                                         \
    BUILT_IN result dot(left##4 x, right##4 y)                                           \
    {                                                                                    \
        return (result)(x.s0 * y.s0 + x.s1 * y.s1 + x.s2 * y.s2 + x.s3 * y.s3);          \
    }                                                                                    \
    BUILT_IN result dot_acc_sat(left##4 x, right##4 y, result sum)                       \
    {                                                                                    \
        return __builtin_elementwise_add_sat(dot(x, y), sum);                            \
    }                                                                                    \
    BUILT_IN result dot_4x8packed_##signs##_##result(uint x, uint y)                     \
    {                                                                                    \
        return dot(as_##left##4(x), as_##right##4(y));                                   \
    }                                                                                    \
    BUILT_IN result dot_acc_sat_4x8packed_##signs##_##result(uint x, uint y, result sum) \
    {                                                                                    \
        return dot_acc_sat(as_##left##4(x), as_##right##4(y), sum);                      \
    }

DOT_PRODUCTS(uint, uchar, uchar, uu)
DOT_PRODUCTS(int, char, char, ss)
DOT_PRODUCTS(int, uchar, char, us)
DOT_PRODUCTS(int, char, uchar, su)
