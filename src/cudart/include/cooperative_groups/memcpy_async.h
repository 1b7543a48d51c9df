// Copies that a group shares. Each thread does its part at once, so waiting is only a barrier.
#ifndef _CG_MEMCPY_ASYNC_H_
#define _CG_MEMCPY_ASYNC_H_

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups
{

template <class _Group, class _Type, class _Size>
__HEDDLE_DEVICE void memcpy_async(const _Group &__group, _Type *__to, const _Type *__from,
                                  const _Size &__bytes)
{
    typedef typename std::conditional<std::is_void<_Type>::value, char, _Type>::type __element;
    typedef typename __heddle::unsigned_of<alignof(__element)>::type __unit;
    const size_t __units = (size_t)__bytes / sizeof(__unit);
    for (size_t __i = __group.thread_rank(); __i < __units; __i += __group.size())
        ((__unit *)__to)[__i] = ((const __unit *)__from)[__i];
    for (size_t __i = __units * sizeof(__unit) + __group.thread_rank(); __i < (size_t)__bytes;
         __i += __group.size())
        ((char *)__to)[__i] = ((const char *)__from)[__i];
}

template <class _Group, class _Type, class _ToCount, class _FromCount>
__HEDDLE_DEVICE void memcpy_async(const _Group &__group, _Type *__to, const _ToCount &__room,
                                  const _Type *__from, const _FromCount &__count)
{
    memcpy_async(__group, __to, __from, min((size_t)__room, (size_t)__count) * sizeof(_Type));
}

template <class _Group> __HEDDLE_DEVICE void wait(const _Group &__group)
{
    __group.sync();
}

template <unsigned _Stages, class _Group> __HEDDLE_DEVICE void wait_prior(const _Group &__group)
{
    __group.sync();
}

} // namespace cooperative_groups
#endif

#endif
