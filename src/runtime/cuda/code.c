#include "runtime/cuda/code.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/bounds.h"
#include "base/log.h"
#include "runtime/images.h"

/* The driver sets a stack aside for every thread that the GPU can hold. */
enum { DEEP_STACK_BYTES = 16 << 10, STACK_SHARE_OF_MEMORY = 16, STACK_ALIGNMENT = 16 };
enum { LOG_BYTES = 400 };

static bool skip(const char **text, const char *expected)
{
    bool is_next = strncmp(*text, expected, strlen(expected)) == 0;
    *text += is_next ? strlen(expected) : 0;
    return is_next;
}

static bool read_number(const char **text, const char *label, uint64_t *number)
{
    if (!skip(text, label))
        return false;
    const char *digits = *text;
    *number = strtoull(digits, (char **)text, 10);
    return *text != digits && *number <= INT64_MAX;
}

static bool read_first_line(struct gpu_code *code, struct heddle_error *error)
{
    const char *text = code->ptx;
    if (skip(&text, HEDDLE_GPU_SIGNATURE " entry=")) {
        code->entry = strndup(text, strcspn(text, " "));
        if (!code->entry)
            return heddle_out_of_memory(error);
        text += strlen(code->entry);
    }
    return (code->entry && read_number(&text, " extra_threads=", &code->extra_threads) &&
            read_number(&text, " shared_bytes=", &code->shared_bytes) &&
            read_number(&text, " user_shared_bytes=", &code->code.static_shared_bytes) &&
            read_number(&text, " needs=", &code->needs) && skip(&text, "\n")) ||
           heddle_fail(error, "its PTX is from another version of Heddle. Run heddle precompile again.");
}

static bool load_module(const struct gpu_code *code, uintptr_t registers, cuda_module *module,
                        struct heddle_error *error)
{
    char log[LOG_BYTES] = "";
    unsigned options[] = {DRIVER_JIT_ERROR_LOG_BUFFER, DRIVER_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                          DRIVER_JIT_MAX_REGISTERS};
    void *values[] = {log, (void *)(sizeof log - 1), (void *)registers};
    unsigned count = COUNT_OF(options) - (registers == 0);
    cuda_result result = cuda.load_module(module, code->ptx, count, options, values);
    return cuda_check(result, error, "the NVIDIA driver does not take its PTX%s%.*s%s", *log ? " (" : "",
                      (int)strcspn(log, "\n"), log, *log ? ")" : "");
}

/* The driver sizes the stack itself where it can tell how deep the calls go. */
static cuda_result deepen_stack(const struct gpu *gpu, cuda_function function)
{
    int fixed_bytes;
    cuda_result result =
        cuda.function_attribute(&fixed_bytes, DRIVER_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function);
    if (result != DRIVER_SUCCESS)
        return result;
    uint64_t affordable = gpu->device.info.memory_bytes / STACK_SHARE_OF_MEMORY / gpu->resident_threads;
    return gpu_raise_limit(
        DRIVER_LIMIT_STACK_SIZE,
        roundup((uint64_t)fixed_bytes + MIN(affordable, DEEP_STACK_BYTES), STACK_ALIGNMENT));
}

/* A function gets more than 48 KiB of shared memory only if it asks beforehand. */
static cuda_result prepare_function(const struct gpu *gpu, const struct gpu_code *code, struct build *build)
{
    int threads = 0, static_bytes = 0;
    cuda_result result = cuda.find_function(&build->function, build->module, code->entry);
    if (result == DRIVER_SUCCESS)
        result =
            cuda.function_attribute(&threads, DRIVER_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, build->function);
    if (result == DRIVER_SUCCESS)
        result =
            cuda.function_attribute(&static_bytes, DRIVER_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, build->function);
    build->max_threads = (uint32_t)threads;
    build->max_dynamic_bytes = gpu->device.info.max_shared_bytes - (uint64_t)static_bytes;
    if (result == DRIVER_SUCCESS)
        result =
            cuda.set_function_attribute(build->function, DRIVER_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                        (int)build->max_dynamic_bytes);
    if (result == DRIVER_SUCCESS && code->needs & HEDDLE_GPU_NEEDS_DEEP_STACK)
        result = deepen_stack(gpu, build->function);
    return result;
}

/* With at most that many registers for a thread, unless it is 0. */
static bool make_build(const struct gpu *gpu, const struct gpu_code *code, uint32_t registers,
                       struct build *build, struct heddle_error *error)
{
    struct build made = {0};
    if (!load_module(code, registers, &made.module, error))
        return false;
    if (!cuda_check(prepare_function(gpu, code, &made), error, "the NVIDIA driver cannot set it up")) {
        cuda.unload_module(made.module);
        return false;
    }
    *build = made;
    return true;
}

const struct build *build_for_block(const struct gpu *gpu, struct gpu_code *code, uint32_t threads,
                                    struct heddle_error *error)
{
    if (threads <= code->usual.max_threads)
        return &code->usual;
    uint32_t registers = gpu->block_registers / gpu->device.info.max_block_threads;
    pthread_mutex_lock(&code->lock);
    bool is_built = code->lean.module || make_build(gpu, code, registers, &code->lean, error);
    pthread_mutex_unlock(&code->lock);
    return is_built ? &code->lean : NULL;
}

/* A module's destructors may be due after the driver's exit handler, which has taken their variables along.
 */
static bool comes_too_late(const struct heddle_kernel_info *kernel)
{
    if (strcmp(kernel->name, HEDDLE_DESTRUCTORS_KERNEL) != 0 || !cuda_has_shut_down())
        return false;
    heddle_log("the device's destructors do not run, as the NVIDIA driver has shut down");
    return true;
}

static bool fetch_ptx(struct gpu *gpu, struct module_code *module,
                      const struct specialization *specialization, struct gpu_code *code,
                      struct heddle_error *error)
{
    struct image image;
    struct image_order order = {module, code->kernel->name, code->kernel->location,
                                .specialization = *specialization};
    if (!image_fetch(&gpu->device, &order, &image, error))
        return false;
    code->ptx = strndup(image.file.content, image.file.bytes);
    heddle_log("kernel at %s runs on the %s from %s", code->kernel->location, gpu->name,
               image.file.path ? image.file.path : "a bundle");
    cache_entry_free(&image.file);
    return code->ptx ? read_first_line(code, error) : heddle_out_of_memory(error);
}

static bool make_usual_build(struct gpu *gpu, struct gpu_code *code, struct heddle_error *error)
{
    struct stream *stream = gpu_enter(gpu, error);
    if (!stream)
        return false;
    bool is_built = make_build(gpu, code, 0, &code->usual, error);
    gpu_leave(gpu, stream);
    return is_built;
}

static void explain(const struct gpu *gpu, const struct gpu_code *code)
{
    printf("kernel at %s: %s, %s%s\n", code->kernel->location, gpu->name, gpu->isa,
           code->extra_threads ? ", with a main thread for its serial code" : "");
    fflush(stdout);
}

struct device_code *gpu_load_code(struct heddle_device *device, struct module_code *module,
                                  const struct heddle_kernel_info *kernel,
                                  const struct specialization *specialization, struct heddle_error *error)
{
    struct gpu *gpu = gpu_of(device);
    struct gpu_code *code = malloc(sizeof *code);
    if (!code) {
        heddle_out_of_memory(error);
        return NULL;
    }
    *code = (struct gpu_code){.kernel = kernel, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (comes_too_late(kernel))
        return &code->code;
    if (!fetch_ptx(gpu, module, specialization, code, error) || !make_usual_build(gpu, code, error)) {
        gpu_unload_code(device, &code->code);
        return NULL;
    }
    if (device->info.explains)
        explain(gpu, code);
    return &code->code;
}

void gpu_unload_code(struct heddle_device *device, struct device_code *loaded)
{
    struct gpu_code *code = (struct gpu_code *)loaded;
    struct stream *stream = code->usual.module ? gpu_enter(gpu_of(device), &(struct heddle_error){0}) : NULL;
    if (stream) {
        cuda.unload_module(code->usual.module);
        if (code->lean.module)
            cuda.unload_module(code->lean.module);
        gpu_leave(gpu_of(device), stream);
    }
    pthread_mutex_destroy(&code->lock);
    free(code->entry);
    free(code->ptx);
    free(code);
}
