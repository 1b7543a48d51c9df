/* OpenCL's float4, on the host. */
#ifndef HEDDLE_BENCH_WORKLOADS_QUAD_H
#define HEDDLE_BENCH_WORKLOADS_QUAD_H

struct quad {
    float s[4];
};

#endif
