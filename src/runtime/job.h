/* One run of clang or llvm-link, in a folder of its own below the cache's. The folder's name must not reach
 * the bitcode, whose hash is the key to the kernels. */
#ifndef HEDDLE_RUNTIME_JOB_H
#define HEDDLE_RUNTIME_JOB_H

#include "runtime/source.h"

/* It owns all its strings. */
struct job {
    char *folder;
    char *input;  /* the file for standard input, or null */
    char **words; /* of the command, up to a null */
    size_t word_count;
    char **includes; /* of job_list_includes, or null */
    struct heddle_error *error;
};

/* Returns the word. Null is a failure. */
char *job_add_word(struct job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* To a path below the job's folder, with the folders on the way. A file that exists stays as it is. */
bool job_write_file(struct job *job, char *path, const char *opening, const struct heddle_file *file);

/* Has clang list what the source includes. `*paths` gets those outside the job's folder, from malloc: each
 * with a terminator, up to an empty one. */
bool job_list_includes(struct job *job, char **paths);

/* Writes the files, and all of the command but its output. */
typedef bool job_preparation(struct job *job, const void *order);

/* Succeeds also if the tool refuses its input. */
bool job_run(const char *cache, job_preparation *prepare, const void *order,
             struct heddle_translation *result, struct heddle_error *error);

#endif
