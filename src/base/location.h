/* Where the files of a running program are. */
#ifndef HEDDLE_BASE_LOCATION_H
#define HEDDLE_BASE_LOCATION_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

struct private_path {
    char text[PATH_MAX];
};

/* Heddle's own programs and modules lie beside the runtime, in heddle/ beside the public library. */
struct private_path private_path_of(const char *name);

/* The addresses that a program or library is loaded at. */
struct loaded_range {
    const char *start, *end;
};

/* Of the one that holds this address, or null at both ends. Unlike dladdr, it does not wait for a
 * constructor. */
struct loaded_range find_loaded_range(const void *address);

/* A program or library, as the dynamic loader has it. */
struct loaded_file {
    char path[PATH_MAX]; /* absolute, and with no links */
    uintptr_t load_bias; /* to take from an address, for the one that the file has */
    bool is_library;
};

/* The one that holds this address. False if none does, or the file is gone. */
bool find_loaded_file(const void *address, struct loaded_file *file);

#endif
