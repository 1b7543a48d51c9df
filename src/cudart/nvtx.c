/* What <nvtx3/nvToolsExt.h> calls. */
#include <stdatomic.h>
#include <stdio.h>
#include <wchar.h>

#include "runtime/runtime.h"

/* Either text may be null. Returns the id of a range that starts. */
HEDDLE_EXPORT uint64_t __heddle_nvtx(char phase, const char *text, const wchar_t *wide_text, uint64_t id)
{
    static _Atomic uint64_t ranges;
    /* A program's first range mostly comes before its first call of CUDA, which starts the runtime. */
    if (heddle_device_count() == 0 || !heddle_is_profiling())
        return 0;
    char converted[256] = "";
    if (wide_text)
        snprintf(converted, sizeof converted, "%.255ls", wide_text);
    id = phase == 'b' ? ++ranges : id;
    heddle_profile_mark(phase, text ? text : converted, id);
    return id;
}
