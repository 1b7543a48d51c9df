/* Gravity between all pairs of bodies, through tiles in shared memory. A body is x, y, z and mass. */
#include "workload.h"

enum { COUNT = 8192 };
enum { ACCELERATIONS, BODIES, SHARED_TILE, SOFTENING, N };

typedef float float4 __attribute__((ext_vector_type(4)));

static void prepare(struct job *job)
{
    add_output(job, sizeof(float4[COUNT]));
    add_random_floats(job, 4 * COUNT, 0.1F, 2);
    add_shared(job, sizeof(float4[BLOCK]));
    add_real(job, 0.01F);
    add_integer(job, COUNT);
    cover_line(job, COUNT);
}

static void launch(const struct job *job)
{
    float4 *accelerations = job->values[ACCELERATIONS].pointer;
    const float4 *bodies = job->values[BODIES].pointer;
    float softening = job->values[SOFTENING].real;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(accelerations, bodies) \
    ompx_dyn_cgroup_mem(job -> arguments[SHARED_TILE].bytes)
    {
        float4 *tile = llvm_omp_target_dynamic_shared_alloc();
        int i = global_id_x(), thread = ompx_thread_id_x(), size = ompx_block_dim_x();
        float4 self = bodies[i];
        float ax = 0, ay = 0, az = 0;

        for (int base = 0; base < n; base += size) {
            tile[thread] = bodies[base + thread];
            ompx_sync_block_acq_rel();

            for (int j = 0; j < size; j++) {
                float4 other = tile[j];
                float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
                float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + softening);
                float pull = other.w * inverse * inverse * inverse;
                ax += dx * pull;
                ay += dy * pull;
                az += dz * pull;
            }
            ompx_sync_block_acq_rel();
        }
        accelerations[i] = (float4){ax, ay, az, 0};
    }
}

/* The pulls may cancel, so the sum of their magnitudes scales the tolerance. */
static bool check(const struct job *job)
{
    const float4 *accelerations = job->values[ACCELERATIONS].pointer, *bodies = job->values[BODIES].pointer;
    for (int i = 0; i < COUNT; i++) {
        double want[4] = {0}, magnitude = 0;
        for (int j = 0; j < COUNT; j++) {
            float4 d = bodies[j] - bodies[i];
            double square =
                (double)d.x * d.x + (double)d.y * d.y + (double)d.z * d.z + job->values[SOFTENING].real;
            double distance = sqrt(square), pull = bodies[j].w / (square * distance);
            for (int axis = 0; axis < 3; axis++)
                want[axis] += d[axis] * pull;
            magnitude += pull * distance;
        }
        for (int axis = 0; axis < 4; axis++)
            if (!is_close(4 * i + axis, accelerations[i][axis], want[axis], 1e-5 * magnitude))
                return false;
    }
    return true;
}

const struct workload nbody_workload = {"nbody", prepare, launch, check, .opencl_twin = "nbody"};
