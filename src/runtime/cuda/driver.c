#include "runtime/cuda/driver.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/bounds.h"

/* The first that compiles the PTX 8.0 of clang's device code. */
enum { OLDEST_VERSION = 12000, VERSION_MAJOR = 1000, VERSION_MINOR = 10 };

struct cuda_driver cuda;

#define OR_THE_CPU "or unset HEDDLE_DEVICE to run on the CPU"
#define FIND_THE_BUG "Run the program on the CPU with `heddle check` to find the cause"

static const struct {
    cuda_result result;
    const char *remedy;
} remedies[] = {
    {DRIVER_OUT_OF_MEMORY, "Use less data at a time, or stop other programs that use the GPU"},
    {DRIVER_NOT_INITIALIZED, "A process cannot use the GPU if it was forked from one that has"},
    {DRIVER_DEINITIALIZED, "Finish all work on the GPU before the program exits"},
    {DRIVER_STUB_LIBRARY, "Take the toolkit's stubs folder out of LD_LIBRARY_PATH"},
    {DRIVER_DEVICE_UNAVAILABLE,
     "Wait for the program that holds the GPU, or pick another with CUDA_VISIBLE_DEVICES"},
    {DRIVER_NO_DEVICE, "Check CUDA_VISIBLE_DEVICES and nvidia-smi, " OR_THE_CPU},
    {DRIVER_INVALID_PTX,
     "Unless the kernel's own inline PTX is at fault, please report this as a bug in Heddle"},
    {DRIVER_JIT_COMPILER_NOT_FOUND, "Install the driver's libnvidia-ptxjitcompiler"},
    {DRIVER_UNSUPPORTED_PTX_VERSION, "Update the NVIDIA driver, or precompile for an older GPU"},
    {DRIVER_ILLEGAL_ADDRESS, FIND_THE_BUG},
    {DRIVER_LAUNCH_OUT_OF_RESOURCES, "Use fewer threads per block"},
    {DRIVER_LAUNCH_TIMEOUT, "Split the work into shorter kernels, or use a GPU that drives no display"},
    {DRIVER_HARDWARE_STACK_ERROR, "Recurse less deeply, or use smaller private arrays"},
    {DRIVER_ILLEGAL_INSTRUCTION, FIND_THE_BUG},
    {DRIVER_MISALIGNED_ADDRESS, "Unlike a CPU, a GPU needs each value aligned as its type is"},
    {DRIVER_INVALID_ADDRESS_SPACE, FIND_THE_BUG},
    {DRIVER_LAUNCH_FAILED, "This or an earlier kernel has crashed. " FIND_THE_BUG},
    {DRIVER_SYSTEM_DRIVER_MISMATCH, "Restart the machine, or install the NVIDIA driver again"},
};

static const char *remedy_for(cuda_result result)
{
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (remedies[i].result == result)
            return remedies[i].remedy;
    return "Check the GPU with nvidia-smi, " OR_THE_CPU;
}

bool cuda_check(cuda_result result, struct heddle_error *error, const char *format, ...)
{
    if (result == DRIVER_SUCCESS)
        return true;
    char what[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    const char *name = NULL, *text = NULL;
    if (cuda.error_name(result, &name) != DRIVER_SUCCESS || cuda.error_text(result, &text) != DRIVER_SUCCESS)
        return heddle_fail(error, "%s: the NVIDIA driver gives error %u. %s.", what, result,
                           remedy_for(result));
    return heddle_fail(error, "%s: %s (%s). %s.", what, text, name, remedy_for(result));
}

static bool find_functions(void *library, struct heddle_error *error)
{
#define SYMBOL(field, name, suffix, parameters) {#name suffix, (void **)&cuda.field},
    static const struct {
        const char *name;
        void **place;
    } symbols[] = {DRIVER_FUNCTIONS(SYMBOL)};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        *symbols[i].place = dlsym(library, symbols[i].name);
        if (!*symbols[i].place)
            return heddle_fail(error, "the NVIDIA driver lacks %s. Update it, " OR_THE_CPU ".",
                               symbols[i].name);
    }
    return true;
}

bool cuda_driver_load(struct heddle_error *error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return heddle_fail(error, "the NVIDIA driver does not load (%s). Install it, " OR_THE_CPU ".",
                           dlerror());
    int version = 0;
    if (!find_functions(library, error) ||
        !cuda_check(cuda.start(0), error, "the NVIDIA driver does not start") ||
        !cuda_check(cuda.version(&version), error, "the NVIDIA driver does not tell its version"))
        return false;
    return version >= OLDEST_VERSION ||
           heddle_fail(error,
                       "the NVIDIA driver is for CUDA %d.%d, and Heddle needs %d.0. Update it, " OR_THE_CPU
                       ".",
                       version / VERSION_MAJOR, version % VERSION_MAJOR / VERSION_MINOR,
                       OLDEST_VERSION / VERSION_MAJOR);
}

bool cuda_has_shut_down(void)
{
    cuda_context context;
    return cuda.current_context(&context) == DRIVER_DEINITIALIZED;
}
