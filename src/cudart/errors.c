/* Each thread's last error, and the names of errors. */
#include <stdarg.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/log.h"
#include "cudart/api.h"

_Thread_local struct calling_thread calling_thread;

void note_error(cudaError_t code, const char *function, const char *format, ...)
{
    struct heddle_error reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason.message, sizeof reason.message, format, arguments);
    va_end(arguments);
    heddle_log("%s gives %s: %s", function, cudaGetErrorName(code), reason.message);
    calling_thread.last_error = code;
}

void *required(void *memory)
{
    if (!memory)
        heddle_die("there is no memory left for the program's kernels and graphs.");
    return memory;
}

static const struct error_row {
    cudaError_t code;
    const char *name, *text;
} errors[] = {
#define ERROR_ROW(name, number, text) {cuda##name, "cuda" #name, text},
    __HEDDLE_ERRORS(ERROR_ROW){.name = "unrecognized error code", .text = "unrecognized error code"},
};

static const struct error_row *find_error(cudaError_t code)
{
    const struct error_row *row = errors;
    while (row->code != code && row < &errors[COUNT_OF(errors) - 1])
        row++;
    return row;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return find_error(error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return find_error(error)->text;
}
