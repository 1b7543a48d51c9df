// The formats of C++'s types, and what kernels do with textures and surfaces.
#ifndef __HEDDLE_TEXTURES_H
#define __HEDDLE_TEXTURES_H

#include "../cuda_runtime_api.h"

extern "C++" {

namespace __heddle
{

template <class _Channel, int _Count> struct channels {
    typedef _Channel channel;
    enum { count = _Count };
};

template <class _Texel> struct texel : channels<_Texel, 1> {
};

#define __HEDDLE_TEXEL(vector, channel, count)                    \
    template <> struct texel<vector> : channels<channel, count> { \
    };
#define __HEDDLE_TEXELS(name, channel)  \
    __HEDDLE_TEXEL(name##1, channel, 1) \
    __HEDDLE_TEXEL(name##2, channel, 2) __HEDDLE_TEXEL(name##4, channel, 4)
__HEDDLE_VECTOR_ELEMENTS(__HEDDLE_TEXELS)

template <class _Channel> static __HEDDLE_INLINE cudaChannelFormatDesc format_of(int __count, int __bits)
{
    return ::cudaCreateChannelDesc(__bits, __count > 1 ? __bits : 0, __count > 2 ? __bits : 0,
                                   __count > 2 ? __bits : 0,
                                   (_Channel)0.5f != (_Channel)0 ? cudaChannelFormatKindFloat
                                   : (_Channel)-1 < (_Channel)1  ? cudaChannelFormatKindSigned
                                                                 : cudaChannelFormatKindUnsigned);
}

} // namespace __heddle

template <class _Texel> static __HEDDLE_INLINE cudaChannelFormatDesc cudaCreateChannelDesc()
{
    typedef typename __heddle::texel<_Texel>::channel __channel;
    return __heddle::format_of<__channel>(__heddle::texel<_Texel>::count, 8 * sizeof(__channel));
}

#define __HEDDLE_HALF_FORMAT(suffix, count)                                          \
    static __HEDDLE_INLINE cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() \
    {                                                                                \
        return __heddle::format_of<float>(count, 16);                                \
    }
// clang-format off
__HEDDLE_HALF_FORMAT(, 1)
__HEDDLE_HALF_FORMAT(1, 1)
__HEDDLE_HALF_FORMAT(2, 2)
__HEDDLE_HALF_FORMAT(4, 4)
// clang-format on

#ifdef __CUDA__
extern "C" {
__device__ unsigned __heddle_sample_image(const void *, unsigned, int, float, float, float, int);
__device__ unsigned __heddle_gather_image(const void *, unsigned, int, float, float);
__device__ unsigned __heddle_fetch_image(const void *, unsigned, int);
__device__ void *__heddle_image_address(const void *, int, int, int, int, bool);
}

namespace __heddle
{

template <class _Channel> __HEDDLE_DEVICE _Channel channel_from(unsigned __bits)
{
    static_assert(sizeof(_Channel) <= sizeof __bits, "a channel has at most 32 bits");
    return (_Channel)__bits;
}

template <> __HEDDLE_DEVICE float channel_from<float>(unsigned __bits)
{
    return __builtin_bit_cast(float, __bits);
}

template <class _Texel>
__HEDDLE_DEVICE _Texel *place_in(cudaSurfaceObject_t __surface, int __x, int __y, int __z,
                                 cudaSurfaceBoundaryMode __mode)
{
    void *__place = __heddle_image_address((const void *)__surface, sizeof(_Texel), __x, __y, __z,
                                           __mode == cudaBoundaryModeClamp);
    if (!__place && __mode == cudaBoundaryModeTrap)
        __builtin_trap();
    return (_Texel *)__place;
}

} // namespace __heddle

#define __HEDDLE_SPREAD(...) __VA_ARGS__
// `bits` are those of channel __i. A texture has one level, so the forms for mipmaps read the same.
#define __HEDDLE_READ(name, bits, ...)                                                                       \
    template <class _Texel>                                                                                  \
    __HEDDLE_DEVICE void name(_Texel *__result, cudaTextureObject_t __texture, __VA_ARGS__)                  \
    {                                                                                                        \
        typedef typename __heddle::texel<_Texel>::channel __channel;                                         \
        const void *__image = (const void *)__texture;                                                       \
        _Pragma("unroll") for (int __i = 0; __i < __heddle::texel<_Texel>::count;                            \
                               __i++)((__channel *)__result)[__i] = __heddle::channel_from<__channel>(bits); \
    }                                                                                                        \
    template <class _Texel> __HEDDLE_DEVICE _Texel name(cudaTextureObject_t __texture, __VA_ARGS__)          \
    {                                                                                                        \
        typedef typename __heddle::texel<_Texel>::channel __channel;                                         \
        const void *__image = (const void *)__texture;                                                       \
        _Texel __result;                                                                                     \
        _Pragma("unroll") for (int __i = 0; __i < __heddle::texel<_Texel>::count; __i++)(                    \
            (__channel *)&__result)[__i] = __heddle::channel_from<__channel>(bits);                          \
        return __result;                                                                                     \
    }
#define __HEDDLE_SAMPLE(name, place, ...)                                                        \
    __HEDDLE_READ(name, __heddle_sample_image(__image, __i, __HEDDLE_SPREAD place), __VA_ARGS__) \
    __HEDDLE_READ(name##Lod, __heddle_sample_image(__image, __i, __HEDDLE_SPREAD place), __VA_ARGS__, float)
#define __HEDDLE_SURFACE(name, place, ...)                                                            \
    template <class _Texel>                                                                           \
    __HEDDLE_DEVICE void name##read(_Texel *__result, cudaSurfaceObject_t __surface, __VA_ARGS__,     \
                                    cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap)            \
    {                                                                                                 \
        const _Texel *__place = __heddle::place_in<_Texel>(__surface, __HEDDLE_SPREAD place, __mode); \
        *__result = __place ? *__place : _Texel();                                                    \
    }                                                                                                 \
    template <class _Texel>                                                                           \
    __HEDDLE_DEVICE _Texel name##read(cudaSurfaceObject_t __surface, __VA_ARGS__,                     \
                                      cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap)          \
    {                                                                                                 \
        const _Texel *__place = __heddle::place_in<_Texel>(__surface, __HEDDLE_SPREAD place, __mode); \
        return __place ? *__place : _Texel();                                                         \
    }                                                                                                 \
    template <class _Texel>                                                                           \
    __HEDDLE_DEVICE void name##write(_Texel __value, cudaSurfaceObject_t __surface, __VA_ARGS__,      \
                                     cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap)           \
    {                                                                                                 \
        if (_Texel *__place = __heddle::place_in<_Texel>(__surface, __HEDDLE_SPREAD place, __mode))   \
            *__place = __value;                                                                       \
    }

// clang-format off
__HEDDLE_READ(tex1Dfetch, __heddle_fetch_image(__image, __i, __x), int __x)
// The corners go round from the lower left.
__HEDDLE_READ(tex2Dgather, __heddle_gather_image(__image, __which, __i ^ (__i < 2 ? 2 : 3), __x, __y),
              float __x, float __y, int __which = 0)
__HEDDLE_SAMPLE(tex1D, (1, __x, 0, 0, 0), float __x)
__HEDDLE_SAMPLE(tex2D, (2, __x, __y, 0, 0), float __x, float __y)
__HEDDLE_SAMPLE(tex3D, (3, __x, __y, __z, 0), float __x, float __y, float __z)
__HEDDLE_SAMPLE(tex1DLayered, (1, __x, 0, 0, __layer), float __x, int __layer)
__HEDDLE_SAMPLE(tex2DLayered, (2, __x, __y, 0, __layer), float __x, float __y, int __layer)
__HEDDLE_SURFACE(surf1D, (__x, 0, 0), int __x)
__HEDDLE_SURFACE(surf2D, (__x, __y, 0), int __x, int __y)
__HEDDLE_SURFACE(surf3D, (__x, __y, __z), int __x, int __y, int __z)
__HEDDLE_SURFACE(surf1DLayered, (__x, 0, __layer), int __x, int __layer)
__HEDDLE_SURFACE(surf2DLayered, (__x, __y, __layer), int __x, int __y, int __layer)
// clang-format on
#endif
}

#endif
