/* Finds Khronos's translator of SPIR-V, which is optional. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/location.h"
#include "base/settings.h"
#include "base/system_files.h"
#include "runtime/source.h"

static char found[PATH_MAX];

static bool is_at(const char *folder, const char *below)
{
    int length = snprintf(found, sizeof found, "%s%s/%s", folder ? folder : "", below, HEDDLE_SPIRV_LIBRARY);
    return folder && *folder == '/' && length < (int)sizeof found && access(found, R_OK) == 0;
}

static void search(void)
{
    const char *named = heddle_settings_get(&(struct heddle_error){0})->spirv_prefix;
    bool exists = *named ? is_at(named, "/lib")
                         : is_at(private_path_of("spirv").text, "") ||
                               is_at(secure_getenv("CONDA_PREFIX"), "/lib") || is_at(llvm_prefix(), "/lib") ||
                               is_at(HEDDLE_SYSTEM_LIBRARIES, "");
    if (!exists && *named)
        fprintf(stderr,
                "heddle: HEDDLE_SPIRV_PREFIX is no absolute path with lib/%s below it, so SPIR-V is off.\n",
                HEDDLE_SPIRV_LIBRARY);
    if (!exists)
        *found = '\0';
}

const char *heddle_spirv_translator(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search);
    return *found ? found : NULL;
}
