/* The HEDDLE_ environment variables. Space and quotes around a value do not count, and an empty one is unset.
 */
#ifndef HEDDLE_BASE_SETTINGS_H
#define HEDDLE_BASE_SETTINGS_H

#include <heddle/context.h>
#include <heddle/parallel.h>
#include <limits.h>

#include "base/error.h"
#include "base/isa.h"

enum { HEDDLE_MAX_CPU_DEVICES = 32 };

enum heddle_engine_choice { HEDDLE_CHOOSE_AUTO, HEDDLE_CHOOSE_SIMD, HEDDLE_CHOOSE_REFERENCE };

/* What the OpenCL device answers to. With the last it calls itself a CPU. */
enum heddle_opencl_type { HEDDLE_OPENCL_CPU, HEDDLE_OPENCL_GPU, HEDDLE_OPENCL_ANY };

struct heddle_settings {
    enum heddle_engine_choice engine;
    enum heddle_isa isa_cap;
    const char *profile; /* the file for the events of `heddle profile`, or null */
    const char *check;   /* what `heddle check` asks of the checker, or null */
    enum heddle_opencl_type opencl_type;
    int threads;    /* 0 if unset */
    unsigned lanes; /* 0 unless a number is asked for */
    bool measures_lanes;
    unsigned warp_size;
    int cpu_devices;
    uint64_t cache_bytes;
    bool round_teams;
    bool log;
    bool explain;
    bool has_debugger;
    bool debug;       /* kernels that were built for a debugger keep their variables */
    bool profile_gpu; /* `heddle profile --gpu` runs */
    bool unpack;      /* a bundle's CPU images go into the cache, where profilers can read their symbols */
    bool cache_directory_was_named; /* by HEDDLE_CACHE_DIR */
    char cache_directory[PATH_MAX]; /* the default if unset; empty if there is no home for that either */
    char bundle[PATH_MAX];          /* empty if unset */
    char spirv_prefix[PATH_MAX];    /* likewise */
    char coverage[PATH_MAX];        /* the folder for OpenCL's; likewise */
    char backend[NAME_MAX];         /* the threading layer judges it */
    char device[HEDDLE_MAX_SELECTOR_BYTES + 1]; /* empty if unset, and under the checker */
};

/* Reads the environment as it is now. */
bool heddle_settings_read(struct heddle_settings *settings, struct heddle_error *error);

/* The settings as the first call found them, or null, at every call, if one is bad. */
const struct heddle_settings *heddle_settings_get(struct heddle_error *error);

/* For a variable that is not the runtime's. `text` stays as it is if that is unset. */
bool heddle_setting_read_text(const char *variable, char *text, size_t room, struct heddle_error *error);

/* As the variables spell them. */
const char *heddle_engine_choice_name(enum heddle_engine_choice engine);
const char *heddle_isa_name(enum heddle_isa isa);

#endif
