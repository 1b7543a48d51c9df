/* From source text to the bitcode that heddle_module_load takes, for front ends that compile at run time. */
#ifndef HEDDLE_RUNTIME_SOURCE_H
#define HEDDLE_RUNTIME_SOURCE_H

#include "runtime/runtime.h"

struct heddle_file {
    const char *name;
    const char *content;
    size_t bytes;
};

/* Both are from malloc. */
struct heddle_translation {
    char *bitcode; /* null if the input has errors */
    size_t bytes;
    char *log; /* the diagnostics */
};

/* clang's, up to a null. */
struct heddle_options {
    const char **words;
    size_t own_count;    /* The first ones are Heddle's, and may differ in the release that reads a bundle. */
    const char *prelude; /* declarations that come before all else; Heddle's too */
};

/* Runs clang unless the cache has the result. The headers come first on the include path, and of two with one
 * name the first counts. */
HEDDLE_EXPORT bool heddle_source_compile(struct heddle_device *device, struct heddle_options options,
                                         const struct heddle_file *source, const struct heddle_file *headers,
                                         size_t header_count, struct heddle_translation *result,
                                         struct heddle_error *error);

/* For coverage. The first keeps the source in the folder, under a name that depends on it and on the options,
 * which a null ends. It returns the path, from malloc, or null. The second makes code that was compiled with
 * that path in its line tables count, in gcov's files beside it. */
HEDDLE_EXPORT char *heddle_source_save(const char *folder, const struct heddle_file *source,
                                       const char *const *options, struct heddle_error *error);
HEDDLE_EXPORT bool heddle_source_cover(const char *saved, struct heddle_translation *code,
                                       struct heddle_error *error);

/* The library of Khronos's translator, or null if there is none. */
HEDDLE_EXPORT const char *heddle_spirv_translator(void);
/* The words are in the host's order. */
HEDDLE_EXPORT bool heddle_source_import(struct heddle_device *device, const struct heddle_file *spirv,
                                        struct heddle_translation *result, struct heddle_error *error);

/* The parts need no names. */
HEDDLE_EXPORT bool heddle_source_link(struct heddle_device *device, const struct heddle_file *parts,
                                      size_t count, struct heddle_translation *result,
                                      struct heddle_error *error);

#endif
