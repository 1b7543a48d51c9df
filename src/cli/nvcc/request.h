/* What a command line of nvcc or hipcc asks for. All of it lasts as long as the process. */
#ifndef HEDDLE_CLI_NVCC_REQUEST_H
#define HEDDLE_CLI_NVCC_REQUEST_H

#include "cli/arguments.h"

enum phase {
    PHASE_LINK,
    PHASE_RUN,
    PHASE_COMPILE,
    PHASE_DEVICE_LINK,
    PHASE_LIBRARY,
    PHASE_PREPROCESS,
    PHASE_DEPENDENCIES,
    PHASE_HELP,
    PHASE_VERSION,
    PHASE_LIST_ARCHITECTURES,
    PHASE_LIST_CODES,
};

struct nvcc_request {
    enum phase phase;
    bool is_hip, is_relocatable, is_verbose, is_dry_run, lacks_runtime, checks_host;
    const char *output, *output_folder, *language, *host_compiler, *standard;

    struct command_line inputs;       /* files, and between them the linker's options */
    struct command_line everywhere;   /* flags for every compilation */
    struct command_line cuda, device; /* for both of clang's passes over CUDA source, and for the device's */
    struct command_line host;         /* for all host code, and the link */
    struct command_line dependencies; /* -M or its kin, without the next two */
    const char *dependency_file, *dependency_target;
    struct command_line library_folders, libraries, run_arguments;
};

/* They end the program if an option is unknown or lacks its value. */
struct nvcc_request read_nvcc_options(int count, char **arguments);
struct nvcc_request read_hipcc_options(int count, char **arguments);

#endif
