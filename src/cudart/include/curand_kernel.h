// cuRAND for kernels. Every kind of state is Philox.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "cuda_runtime.h"
#include "curand.h"
#include "heddle/philox.h"

namespace __heddle
{

// The kinds are types of their own, as programs overload on them.
template <int _Kind> struct random_state {
    unsigned long long seed, sequence, place;
    uint4 block; // that holds the place, unless that is its first
};

} // namespace __heddle

typedef __heddle::random_state<0> curandState, curandState_t, curandStateXORWOW, curandStateXORWOW_t;
typedef __heddle::random_state<1> curandStatePhilox4_32_10, curandStatePhilox4_32_10_t;
typedef __heddle::random_state<2> curandStateMRG32k3a, curandStateMRG32k3a_t;

#define __HEDDLE_RANDOM(result, name, ...) template <int _Kind> __HEDDLE_BOTH result name(__VA_ARGS__)
#define __HEDDLE_STATE __heddle::random_state<_Kind> *__state

__HEDDLE_RANDOM(void, skipahead, unsigned long long __count, __HEDDLE_STATE)
{
    __state->place += __count;
    __state->block = __heddle_philox(__state->seed, __state->sequence, __state->place / 4);
}

__HEDDLE_RANDOM(void, skipahead_sequence, unsigned long long __count, __HEDDLE_STATE)
{
    __state->sequence += __count;
    skipahead(0, __state);
}

__HEDDLE_RANDOM(void, curand_init, unsigned long long __seed, unsigned long long __sequence,
                unsigned long long __offset, __HEDDLE_STATE)
{
    __state->seed = __seed;
    __state->sequence = __sequence;
    __state->place = 0;
    skipahead(__offset, __state);
}

__HEDDLE_RANDOM(unsigned, curand, __HEDDLE_STATE)
{
    const unsigned __index = __state->place % 4;
    if (__index == 0)
        skipahead(0, __state);
    __state->place++;
    const uint4 __block = __state->block;
    return __index == 0 ? __block.x : __index == 1 ? __block.y : __index == 2 ? __block.z : __block.w;
}

__HEDDLE_RANDOM(uint4, curand4, __HEDDLE_STATE)
{
    return uint4{curand(__state), curand(__state), curand(__state), curand(__state)};
}

__HEDDLE_RANDOM(float, curand_uniform, __HEDDLE_STATE)
{
    return __heddle_uniform(curand(__state));
}

__HEDDLE_RANDOM(float4, curand_uniform4, __HEDDLE_STATE)
{
    return float4{curand_uniform(__state), curand_uniform(__state), curand_uniform(__state),
                  curand_uniform(__state)};
}

__HEDDLE_RANDOM(double, curand_uniform_double, __HEDDLE_STATE)
{
    const unsigned __low = curand(__state);
    return __heddle_uniform_double(__low, curand(__state));
}

__HEDDLE_RANDOM(double2, curand_uniform2_double, __HEDDLE_STATE)
{
    return double2{curand_uniform_double(__state), curand_uniform_double(__state)};
}

__HEDDLE_RANDOM(float2, curand_normal2, __HEDDLE_STATE)
{
    const unsigned __first = curand(__state);
    return __heddle_normals(__first, curand(__state));
}

__HEDDLE_RANDOM(float4, curand_normal4, __HEDDLE_STATE)
{
    const float2 __first = curand_normal2(__state), __second = curand_normal2(__state);
    return float4{__first.x, __first.y, __second.x, __second.y};
}

__HEDDLE_RANDOM(float, curand_normal, __HEDDLE_STATE)
{
    return curand_normal2(__state).x;
}

__HEDDLE_RANDOM(double2, curand_normal2_double, __HEDDLE_STATE)
{
    return __heddle_normal_doubles(curand4(__state));
}

__HEDDLE_RANDOM(double, curand_normal_double, __HEDDLE_STATE)
{
    return curand_normal2_double(__state).x;
}

__HEDDLE_RANDOM(float, curand_log_normal, __HEDDLE_STATE, float __mean, float __deviation)
{
    return expf(__mean + __deviation * curand_normal(__state));
}

__HEDDLE_RANDOM(double, curand_log_normal_double, __HEDDLE_STATE, double __mean, double __deviation)
{
    return exp(__mean + __deviation * curand_normal_double(__state));
}

#endif
