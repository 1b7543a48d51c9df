/* A stand-in for libcuda.so.1. It complains of every call that cuda.h forbids, carries a stream's work out
 * only when the stream is waited for, and interprets kernels. These variables steer it:
 *
 *     STAND_IN_FAIL=FUNCTION:N:RESULT   the function's Nth call and all later ones fail
 *     STAND_IN_TRACE=FILE               gets a line for each call
 *     STAND_IN_PTX=FOLDER               gets each module's text
 *     STAND_IN_MEET=N                   the first launches end only once N of them are under way
 *     STAND_IN_GPUS, _ARCH, _VERSION, _PAGEABLE, _THREADS   what it has; the last is what registers allow
 */
#include "runtime/cuda/driver.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "memory.h"
#include "ptx.h"

#define DECLARE(field, name, suffix, parameters) \
    HEDDLE_EXPORT cuda_result name parameters __asm__(#name suffix);
DRIVER_FUNCTIONS(DECLARE)

enum { MOST_GPUS = 4, MOST_THREADS = 1024, USUAL_SHARED_BYTES = 48 << 10, MOST_SHARED_BYTES = 227 << 10 };
enum { INVALID_VALUE = 1, MEETING_SECONDS = 20 };

struct CUctx_st {
    size_t limits[3];
    bool has_launched;
    cuda_result fault; /* which all later calls give */
};

struct CUfunc_st {
    const struct function *entry;
    cuda_context context; /* null once it is unloaded */
    int max_threads, max_dynamic_bytes;
};

struct CUmod_st {
    struct program program;
    struct CUfunc_st function;
};

struct operation {
    enum { COPY, FILL, LAUNCH } kind;
    char *to, *from;
    size_t bytes;
    unsigned char filling;
    struct grid grid;
};

struct CUstream_st {
    cuda_context context;
    struct operation *pending; /* an array of what it has been given and has not done */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t launched = PTHREAD_COND_INITIALIZER;
static int launches;
static bool has_started;
static struct CUctx_st contexts[MOST_GPUS];
static _Thread_local cuda_context context_stack[MOST_GPUS];
static _Thread_local int context_depth;

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static cuda_result injected_failure(const char *function)
{
    static long calls;
    char *text = getenv("STAND_IN_FAIL");
    if (!text || strncmp(text, function, strlen(function)) != 0 || text[strlen(function)] != ':')
        return DRIVER_SUCCESS;
    long first = strtol(text + strlen(function) + 1, &text, 10);
    return ++calls >= first ? (cuda_result)strtol(text + 1, NULL, 10) : DRIVER_SUCCESS;
}

static __attribute__((format(printf, 2, 3))) void trace(const char *function, const char *format, ...)
{
    const char *path = getenv("STAND_IN_TRACE");
    FILE *file = path ? fopen(path, "a") : NULL;
    if (!file)
        return;
    va_list arguments;
    va_start(arguments, format);
    fprintf(file, "%s", function);
    vfprintf(file, format, arguments);
    fputc('\n', file);
    va_end(arguments);
    fclose(file);
}

static void unlock(pthread_mutex_t **held)
{
    pthread_mutex_unlock(*held);
}

#define REQUIRE(condition) \
    ((condition) ? (void)0 : complain("%s is called, but not %s", __func__, #condition))
/* Each call holds the lock until it returns. */
#define BEGIN(...)                                                  \
    __attribute__((cleanup(unlock))) pthread_mutex_t *held = &lock; \
    pthread_mutex_lock(held);                                       \
    trace(__func__, " " __VA_ARGS__);                               \
    REQUIRE(has_started);                                           \
    cuda_result injected = injected_failure(__func__);              \
    if (injected)                                                   \
    return injected
#define BEGIN_IN_CONTEXT(...)                                \
    BEGIN(__VA_ARGS__);                                      \
    REQUIRE(context_depth > 0);                              \
    cuda_context context = context_stack[context_depth - 1]; \
    if (context->fault)                                      \
    return context->fault

cuda_result cuGetErrorName(cuda_result result, const char **name)
{
#define NAME(start, rest, value)                             \
    if (result == (value) && !strcmp(#start, "CUDA_ERROR_")) \
        *name = #start #rest;
    *name = NULL;
    DRIVER_CONSTANTS(NAME)
    return *name ? DRIVER_SUCCESS : INVALID_VALUE;
}

cuda_result cuGetErrorString(cuda_result result, const char **text)
{
    *text = result == DRIVER_OUT_OF_MEMORY ? "out of memory" : "the driver's words";
    return DRIVER_SUCCESS;
}

cuda_result cuInit(unsigned flags)
{
    has_started = true;
    BEGIN();
    REQUIRE(flags == 0);
    return DRIVER_SUCCESS;
}

cuda_result cuDriverGetVersion(int *version)
{
    BEGIN();
    *version = setting("STAND_IN_VERSION", 13000);
    return DRIVER_SUCCESS;
}

cuda_result cuDeviceGetCount(int *count)
{
    BEGIN();
    *count = setting("STAND_IN_GPUS", 1);
    return DRIVER_SUCCESS;
}

/* A handle is not the ordinal, so that a mix-up shows. */
cuda_result cuDeviceGet(int *device, int ordinal)
{
    BEGIN("%d", ordinal);
    REQUIRE(ordinal >= 0 && ordinal < setting("STAND_IN_GPUS", 1));
    *device = MOST_GPUS + ordinal;
    return DRIVER_SUCCESS;
}

cuda_result cuDeviceGetName(char *name, int room, int device)
{
    BEGIN();
    REQUIRE(device >= MOST_GPUS);
    snprintf(name, (size_t)room, "Stand-in GPU");
    return DRIVER_SUCCESS;
}

cuda_result cuDeviceTotalMem(size_t *bytes, int device)
{
    BEGIN();
    REQUIRE(device >= MOST_GPUS);
    *bytes = (size_t)4 << 30;
    return DRIVER_SUCCESS;
}

cuda_result cuDeviceGetAttribute(int *value, unsigned attribute, int device)
{
    const int values[] = {
        [DRIVER_MAX_THREADS_PER_BLOCK] = MOST_THREADS,
        [DRIVER_MAX_BLOCK_DIM_X] = MOST_THREADS,
        [DRIVER_MAX_BLOCK_DIM_Y] = MOST_THREADS,
        [DRIVER_MAX_BLOCK_DIM_Z] = 64,
        [DRIVER_MAX_GRID_DIM_X] = INT32_MAX,
        [DRIVER_MAX_GRID_DIM_Y] = UINT16_MAX,
        [DRIVER_MAX_GRID_DIM_Z] = UINT16_MAX,
        [DRIVER_MAX_REGISTERS_PER_BLOCK] = 1 << 16,
        [DRIVER_CLOCK_RATE] = 1500000,
        [DRIVER_MULTIPROCESSOR_COUNT] = 2,
        [DRIVER_L2_CACHE_SIZE] = 4 << 20,
        [DRIVER_MAX_THREADS_PER_MULTIPROCESSOR] = 2048,
        [DRIVER_UNIFIED_ADDRESSING] = true,
        [DRIVER_COMPUTE_CAPABILITY_MAJOR] = setting("STAND_IN_ARCH", 90) / 10,
        [DRIVER_COMPUTE_CAPABILITY_MINOR] = setting("STAND_IN_ARCH", 90) % 10,
        [DRIVER_PAGEABLE_MEMORY_ACCESS] = setting("STAND_IN_PAGEABLE", false),
        [DRIVER_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = MOST_SHARED_BYTES,
    };
    BEGIN("%u", attribute);
    REQUIRE(device >= MOST_GPUS && attribute < sizeof values / sizeof *values);
    *value = values[attribute];
    return DRIVER_SUCCESS;
}

cuda_result cuDevicePrimaryCtxRetain(cuda_context *context, int device)
{
    BEGIN("%d", device - MOST_GPUS);
    REQUIRE(device >= MOST_GPUS && device < 2 * MOST_GPUS);
    *context = &contexts[device - MOST_GPUS];
    return DRIVER_SUCCESS;
}

cuda_result cuCtxPushCurrent(cuda_context context)
{
    BEGIN();
    REQUIRE(context && context_depth < MOST_GPUS);
    context_stack[context_depth++] = context;
    return DRIVER_SUCCESS;
}

cuda_result cuCtxPopCurrent(cuda_context *context)
{
    BEGIN();
    REQUIRE(context_depth > 0);
    *context = context_stack[--context_depth];
    return DRIVER_SUCCESS;
}

cuda_result cuCtxGetCurrent(cuda_context *context)
{
    BEGIN();
    *context = context_depth ? context_stack[context_depth - 1] : NULL;
    return DRIVER_SUCCESS;
}

cuda_result cuCtxGetLimit(size_t *bytes, unsigned limit)
{
    BEGIN_IN_CONTEXT("%u", limit);
    REQUIRE(limit <= DRIVER_LIMIT_MALLOC_HEAP_SIZE);
    *bytes = context->limits[limit];
    return DRIVER_SUCCESS;
}

cuda_result cuCtxSetLimit(unsigned limit, size_t bytes)
{
    BEGIN_IN_CONTEXT("%u %zu", limit, bytes);
    REQUIRE(limit == DRIVER_LIMIT_STACK_SIZE ||
            (limit == DRIVER_LIMIT_MALLOC_HEAP_SIZE && !context->has_launched));
    REQUIRE(bytes > context->limits[limit]);
    context->limits[limit] = bytes;
    return DRIVER_SUCCESS;
}

cuda_result cuStreamCreate(cuda_stream *stream, unsigned flags)
{
    BEGIN_IN_CONTEXT();
    REQUIRE(flags == DRIVER_STREAM_NON_BLOCKING);
    *stream = calloc(1, sizeof **stream);
    if (!*stream)
        return DRIVER_OUT_OF_MEMORY;
    (*stream)->context = context;
    return DRIVER_SUCCESS;
}

static void wait_for_other_launches(void)
{
    struct timespec deadline = {.tv_sec = time(NULL) + MEETING_SECONDS};
    while (launches < setting("STAND_IN_MEET", 0))
        if (pthread_cond_timedwait(&launched, &lock, &deadline) != 0)
            complain("no other launch starts while one is under way");
}

cuda_result cuStreamSynchronize(cuda_stream stream)
{
    BEGIN_IN_CONTEXT();
    REQUIRE(stream && stream->context == context);
    for (ptrdiff_t i = 0; i < arrlen(stream->pending) && !context->fault; i++) {
        struct operation *operation = &stream->pending[i];
        if (operation->kind == COPY) {
            memcpy(operation->to, operation->from, operation->bytes);
        } else if (operation->kind == FILL) {
            memset(operation->to, operation->filling, operation->bytes);
        } else {
            wait_for_other_launches();
            context->fault = ptx_run(&operation->grid);
            arrfree(operation->grid.parameters);
        }
    }
    arrfree(stream->pending);
    return context->fault;
}

static cuda_result allocate(cuda_address *address, enum memory_kind kind, size_t bytes)
{
    REQUIRE(bytes > 0);
    *address = memory_allocate(kind, bytes);
    return *address ? DRIVER_SUCCESS : DRIVER_OUT_OF_MEMORY;
}

cuda_result cuMemAlloc(cuda_address *address, size_t bytes)
{
    BEGIN_IN_CONTEXT("%zu", bytes);
    return allocate(address, DEVICE_MEMORY, bytes);
}

cuda_result cuMemAllocManaged(cuda_address *address, size_t bytes, unsigned flags)
{
    BEGIN_IN_CONTEXT("%zu", bytes);
    REQUIRE(flags == DRIVER_MEM_ATTACH_GLOBAL);
    return allocate(address, MANAGED_MEMORY, bytes);
}

cuda_result cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    BEGIN_IN_CONTEXT("%zu", bytes);
    REQUIRE(flags & DRIVER_MEMHOSTALLOC_DEVICEMAP);
    cuda_address address;
    cuda_result result = allocate(&address, PINNED_MEMORY, bytes);
    *memory = (void *)(uintptr_t)address;
    return result;
}

cuda_result cuMemFree(cuda_address address)
{
    BEGIN_IN_CONTEXT();
    REQUIRE(memory_release(DEVICE_MEMORY, address) || memory_release(MANAGED_MEMORY, address));
    return DRIVER_SUCCESS;
}

cuda_result cuMemFreeHost(void *memory)
{
    BEGIN_IN_CONTEXT();
    REQUIRE(memory_release(PINNED_MEMORY, (uintptr_t)memory));
    return DRIVER_SUCCESS;
}

static char *reach_either(cuda_address address, size_t bytes)
{
    return memory_is_drivers(address) ? memory_reach(address, bytes) : (char *)(uintptr_t)address;
}

#define REQUIRE_STREAM(stream) REQUIRE((stream) && (stream)->context == context)

cuda_result cuMemcpyAsync(cuda_address to, cuda_address from, size_t bytes, cuda_stream stream)
{
    BEGIN_IN_CONTEXT("%zu", bytes);
    REQUIRE_STREAM(stream);
    if (!reach_either(to, bytes) || !reach_either(from, bytes))
        return INVALID_VALUE;
    arrput(stream->pending,
           ((struct operation){COPY, reach_either(to, bytes), reach_either(from, bytes), .bytes = bytes}));
    return DRIVER_SUCCESS;
}

cuda_result cuMemsetD8Async(cuda_address to, unsigned char filling, size_t bytes, cuda_stream stream)
{
    BEGIN_IN_CONTEXT("%zu", bytes);
    REQUIRE_STREAM(stream);
    REQUIRE(memory_reach(to, bytes));
    arrput(stream->pending,
           ((struct operation){FILL, memory_reach(to, bytes), .bytes = bytes, .filling = filling}));
    return DRIVER_SUCCESS;
}

static void keep_ptx(const char *text)
{
    static int modules;
    char path[PATH_MAX];
    if (!getenv("STAND_IN_PTX"))
        return;
    snprintf(path, sizeof path, "%s/%d-%d.ptx", getenv("STAND_IN_PTX"), getpid(), modules++);
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        complain("%s cannot be written", path);
}

cuda_result cuModuleLoadDataEx(cuda_module *module, const void *text, unsigned count, unsigned *options,
                               void **values)
{
    void *given[DRIVER_JIT_ERROR_LOG_BUFFER_SIZE_BYTES + 1] = {0};
    for (unsigned i = 0; i < count; i++) {
        REQUIRE(options[i] < sizeof given / sizeof *given);
        given[options[i]] = values[i];
    }
    const char *failure = getenv("STAND_IN_FAIL");
    if (failure && strstr(failure, __func__))
        snprintf(given[DRIVER_JIT_ERROR_LOG_BUFFER], (uintptr_t)given[DRIVER_JIT_ERROR_LOG_BUFFER_SIZE_BYTES],
                 "line 7: a complaint\nand another\n");
    int registers = (int)(uintptr_t)given[DRIVER_JIT_MAX_REGISTERS];
    BEGIN_IN_CONTEXT("%d", registers);
    keep_ptx(text);
    *module = malloc(sizeof **module);
    if (!*module)
        return DRIVER_OUT_OF_MEMORY;
    int max_threads = registers ? (1 << 16) / registers : setting("STAND_IN_THREADS", MOST_THREADS);
    **module = (struct CUmod_st){ptx_read(text), {NULL, context, max_threads, USUAL_SHARED_BYTES}};
    return DRIVER_SUCCESS;
}

cuda_result cuModuleUnload(cuda_module module)
{
    BEGIN_IN_CONTEXT();
    REQUIRE(module->function.context == context);
    module->function.context = NULL;
    return DRIVER_SUCCESS;
}

cuda_result cuModuleGetFunction(cuda_function *function, cuda_module module, const char *name)
{
    BEGIN_IN_CONTEXT();
    *function = &module->function;
    module->function.entry = shget(module->program.functions, name);
    REQUIRE(module->function.context == context && module->function.entry &&
            module->function.entry->is_entry);
    return DRIVER_SUCCESS;
}

cuda_result cuFuncGetAttribute(int *value, unsigned attribute, cuda_function function)
{
    BEGIN_IN_CONTEXT("%u", attribute);
    REQUIRE(function->context == context);
    *value = attribute == DRIVER_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? function->max_threads : 0;
    return DRIVER_SUCCESS;
}

cuda_result cuFuncSetAttribute(cuda_function function, unsigned attribute, int value)
{
    BEGIN_IN_CONTEXT("%u %d", attribute, value);
    REQUIRE(attribute == DRIVER_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value <= MOST_SHARED_BYTES);
    function->max_dynamic_bytes = value;
    return DRIVER_SUCCESS;
}

static char *pack_parameters(const struct function *entry, void **values)
{
    char *packed = NULL;
    for (ptrdiff_t i = 0; i < arrlen(entry->parameters); i++) {
        const struct parameter *parameter = &entry->parameters[i];
        size_t offset = roundup(arrlenu(packed), parameter->alignment);
        while (arrlenu(packed) < offset)
            arrput(packed, 0);
        for (uint64_t byte = 0; byte < parameter->bytes; byte++)
            arrput(packed, ((const char *)values[i])[byte]);
    }
    return packed;
}

cuda_result cuLaunchKernel(cuda_function function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                           unsigned x, unsigned y, unsigned z, unsigned shared_bytes, cuda_stream stream,
                           void **parameters, void **extra)
{
    BEGIN_IN_CONTEXT("%u,%u,%u of %u,%u,%u with %u", blocks_x, blocks_y, blocks_z, x, y, z, shared_bytes);
    REQUIRE_STREAM(stream);
    REQUIRE(function->context == context && parameters && !extra);
    REQUIRE(blocks_x && blocks_y && blocks_z && x && y && z && x * y * z <= (unsigned)function->max_threads);
    REQUIRE(shared_bytes <= (unsigned)function->max_dynamic_bytes);
    struct grid grid = {function->entry,
                        {blocks_x, blocks_y, blocks_z},
                        {x, y, z},
                        shared_bytes,
                        pack_parameters(function->entry, parameters),
                        setting("STAND_IN_PAGEABLE", false)};
    arrput(stream->pending, ((struct operation){LAUNCH, .grid = grid}));
    context->has_launched = true;
    launches++;
    pthread_cond_broadcast(&launched);
    return DRIVER_SUCCESS;
}

__attribute__((destructor)) static void check_at_exit(void)
{
    if (context_depth != 0)
        complain("a context is left on the main thread");
}
