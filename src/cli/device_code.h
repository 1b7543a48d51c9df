/* The device code that `heddle cc` has put in a program and in the libraries that it links. */
#ifndef HEDDLE_CLI_DEVICE_CODE_H
#define HEDDLE_CLI_DEVICE_CODE_H

#include <stdio.h>

#include "abi/cuda_image.h"
#include "cli/files.h"

/* Returns how many modules it added. */
size_t add_device_code_to_journal(const char *program, FILE *journal);

/* The image that follows `previous`, or the first if that is null, in a file of any kind. Null if there is
 * none. */
const char *next_cuda_image(struct mapped_file file, const char *previous, struct heddle_cuda_image *image);

#endif
