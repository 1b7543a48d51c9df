#include "base/caller.h"

#include <execinfo.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/bounds.h"
#include "base/location.h"

void caller_note(struct caller *caller)
{
    *caller = (struct caller){0};
    backtrace(caller->frames, CALLER_FRAMES);
}

static bool is_runtime_library(const char *path)
{
    static const char *const names[] = {"libheddle", "libomp", "libOpenCL"};
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strncmp(slash ? slash + 1 : path, names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

struct caller_text caller_describe(const struct caller *caller)
{
    struct caller_text result = {""};
    for (int i = 0; i < CALLER_FRAMES && caller->frames[i]; i++) {
        struct loaded_file file;
        if (!find_loaded_file(caller->frames[i], &file) || is_runtime_library(file.path))
            continue;
        /* A frame has the address after the call. */
        snprintf(result.text, sizeof result.text, "@%#" PRIxPTR " %s",
                 (uintptr_t)caller->frames[i] - 1 - file.load_bias, file.path);
        break;
    }
    return result;
}
