/* What every call of the API does: refuse bad arguments, and answer questions. */
#ifndef HEDDLE_OPENCL_API_H
#define HEDDLE_OPENCL_API_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl_icd.h>

#include "base/bounds.h"
#include "base/log.h"
#include "runtime/runtime.h"

/* Logs the reason, a sentence in printf's form, and is the error code. */
#define REFUSAL(code, ...) (heddle_log(#code ": " __VA_ARGS__), code)
#define REQUIRE(condition, code, ...)           \
    do {                                        \
        if (!(condition)) {                     \
            heddle_log(#code ": " __VA_ARGS__); \
            return code;                        \
        }                                       \
    } while (0)
#define REQUIRE_MEMORY(pointer) REQUIRE(pointer, CL_OUT_OF_HOST_MEMORY, "the host has run out of memory.")
#define TRY(call)                  \
    do {                           \
        cl_int outcome = (call);   \
        if (outcome != CL_SUCCESS) \
            return outcome;        \
    } while (0)

/* The end of a call that returns an object and reports through a pointer. */
static inline void *deliver(void *object, cl_int status, cl_int *status_place)
{
    if (status_place)
        *status_place = status;
    return status == CL_SUCCESS ? object : NULL;
}

/* A function that a program finds by its name. Each list ends with a null name. */
struct named_function {
    const char *name;
    void *function;
};

/* The last three arguments of each clGet...Info. */
struct question {
    size_t room;
    void *value;
    size_t *bytes;
};

cl_int answer(struct question question, const void *value, size_t bytes);
/* Null counts as empty. */
cl_int answer_text(struct question question, const char *text);
cl_int refuse_question(cl_uint name);
#define ANSWER(question, type, value) answer(question, &(type){value}, sizeof(type))

/* A copy of a list of properties, with its final zero. */
struct properties {
    cl_properties *list; /* null if the call had none */
    size_t bytes;
};

cl_int copy_properties(struct properties *copy, const cl_properties *list);

#endif
