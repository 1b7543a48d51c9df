/* The extensions and the features of OpenCL C that are announced to programs and to the compiler. */
#ifndef HEDDLE_OPENCL_EXTENSIONS_H
#define HEDDLE_OPENCL_EXTENSIONS_H

#include "opencl/api.h"

#define OPENCL_3_0 CL_MAKE_VERSION(3, 0, 0)

enum { MOST_EXTENSIONS = 64 };

enum extension_trait {
    OF_API = 1,
    OF_LANGUAGE = 2, /* an extension of OpenCL C */
    IS_FEATURE = 4,
    NEEDS_CPU = 8,
    NEEDS_TRANSLATOR = 16,
    /* On a device that calls itself a GPU, programs take it to mean one of Intel's. */
    NOT_AS_GPU = 32,
};

/* Those that the device has, of any of these first three traits. Returns how many. */
size_t list_extensions(unsigned traits, cl_name_version list[MOST_EXTENSIONS]);

#endif
