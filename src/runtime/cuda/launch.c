#include "runtime/cuda/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "runtime/cuda/code.h"

enum { INLINE_PARAMETERS = 64 };

/* One launch on its way to the driver. */
struct dispatch {
    struct gpu *gpu;
    struct gpu_code *code;
    const struct heddle_launch *launch;
    struct heddle_gpu_launch context;
    void **parameters;
    struct stream *stream;
};

static void *pinned_zeros(struct gpu *gpu, size_t bytes, struct heddle_error *error)
{
    void *memory = heddle_memory_allocate_common(&gpu->device, HEDDLE_MEMORY_PINNED, bytes, error);
    return memory ? memset(memory, 0, bytes) : NULL;
}

static bool equip_stream(struct dispatch *dispatch, struct heddle_error *error)
{
    struct stream *stream = dispatch->stream;
    bool prints = dispatch->code->needs & HEDDLE_GPU_NEEDS_OUTPUT;
    if (!stream->scratch)
        stream->scratch = device_allocate(
            (struct memory_request){&dispatch->gpu->device, HEDDLE_GPU_SCRATCH_BYTES, .is_zeroed = true},
            error);
    if (stream->scratch && !stream->failure)
        stream->failure = pinned_zeros(dispatch->gpu, sizeof *stream->failure, error);
    if (stream->failure && prints && !stream->output)
        stream->output = pinned_zeros(dispatch->gpu, sizeof *stream->output, error);
    dispatch->context.scratch = stream->scratch;
    dispatch->context.failure = stream->failure;
    dispatch->context.output = prints ? stream->output : NULL;
    return stream->failure && (!prints || stream->output);
}

/* The driver reads as many bytes as each parameter has, and a slot's low bytes come first. */
static void point_to_parameters(struct dispatch *dispatch)
{
    const struct heddle_kernel_info *kernel = dispatch->code->kernel;
    dispatch->parameters[0] = &dispatch->context;
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        const uint64_t *slot = &dispatch->launch->arguments[i];
        bool is_by_address = kernel->parameters && kernel->parameters[i].is_by_address;
        dispatch->parameters[i + 1] = is_by_address ? (void *)(uintptr_t)*slot : (void *)slot;
    }
}

static bool cannot_start(struct heddle_error *error)
{
    return heddle_fail(error, "cannot start: %s", error->message);
}

static bool run(struct dispatch *dispatch, struct heddle_error *error)
{
    const uint32_t *grid = dispatch->launch->grid, *block = dispatch->launch->block;
    const struct gpu_code *code = dispatch->code;
    /* OpenMP lets a team be smaller than was asked for, which leaves room for its main thread. */
    uint32_t width =
        MIN(block[0] + (uint32_t)code->extra_threads, dispatch->gpu->device.info.max_block_threads);
    const struct build *build =
        build_for_block(dispatch->gpu, dispatch->code, width * block[1] * block[2], error);
    if (!build || !equip_stream(dispatch, error))
        return cannot_start(error);
    uint64_t shared_bytes = code->shared_bytes + dispatch->launch->dynamic_shared_bytes;
    if (shared_bytes > build->max_dynamic_bytes)
        return heddle_fail(error,
                           "needs %" PRIu64 " bytes of shared memory per block, %" PRIu64
                           " of them for Heddle and the team's variables; the limit is %" PRIu64
                           ". Make its shared arrays smaller.",
                           shared_bytes, code->shared_bytes - code->code.static_shared_bytes,
                           build->max_dynamic_bytes);
    point_to_parameters(dispatch);
    struct stream *stream = dispatch->stream;
    /* A stream has room for the reports of one launch. */
    if (stream->kernel && !gpu_wait_for_batch(&dispatch->gpu->device, error))
        return cannot_start(error);
    if (!cuda_check(cuda.launch(build->function, grid[0], grid[1], grid[2], width, block[1], block[2],
                                (unsigned)shared_bytes, stream->handle, dispatch->parameters, NULL),
                    error, "cannot start on device %d", dispatch->gpu->device.number))
        return false;
    stream->kernel = code->kernel;
    return gpu_conclude(dispatch->gpu, stream, error);
}

static bool run_in_stream(struct dispatch *dispatch, struct heddle_error *error)
{
    dispatch->stream = gpu_enter(dispatch->gpu, error);
    if (!dispatch->stream)
        return cannot_start(error);
    bool has_run = run(dispatch, error);
    gpu_leave(dispatch->gpu, dispatch->stream);
    return has_run;
}

bool gpu_launch(struct heddle_device *device, const struct device_code *code, void *globals,
                const struct heddle_launch *launch, struct heddle_error *error)
{
    struct dispatch dispatch = {
        .gpu = gpu_of(device),
        .code = (struct gpu_code *)code,
        .launch = launch,
        .context = {.globals = globals,
                    .rounds_teams = gpu_of(device)->rounds_teams,
                    .device_number = device->number,
                    .device_count = heddle_device_count(),
                    .teams_limit = launch->teams_limit},
    };
    if (!dispatch.code->ptx)
        return true;
    if (launch->range)
        dispatch.context.range = *launch->range;
    void *inline_parameters[INLINE_PARAMETERS];
    size_t count = (size_t)dispatch.code->kernel->parameter_count + 1;
    dispatch.parameters =
        count <= INLINE_PARAMETERS ? inline_parameters : (void **)calloc(count, sizeof(void *));
    if (!dispatch.parameters)
        return heddle_out_of_memory(error) || cannot_start(error);
    bool has_run = run_in_stream(&dispatch, error);
    if (dispatch.parameters != inline_parameters)
        free((void *)dispatch.parameters);
    return has_run;
}
