/* Where the CUDA toolkit's math library is. The compiler links it, and the cache's keys depend on it. */
#ifndef HEDDLE_BASE_TOOLKIT_H
#define HEDDLE_BASE_TOOLKIT_H

#include <stdlib.h>

#define LIBDEVICE_IN_TOOLKIT "nvvm/libdevice/libdevice.10.bc"

static inline const char *toolkit_folder(void)
{
    const char *folder = getenv("CUDA_HOME");
    if (!folder || !*folder)
        folder = getenv("CUDA_PATH");
    return folder && *folder ? folder : "/usr/local/cuda";
}

#endif
