/* One run of a kernel, described once for every implementation: its arguments and its shape. */
#ifndef HEDDLE_BENCH_JOB_H
#define HEDDLE_BENCH_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 8 };

enum argument_kind { INPUT, OUTPUT, SHARED, SCALAR };

union value {
    void *pointer;
    int integer;
    float real;
};

struct argument {
    enum argument_kind kind;
    size_t bytes;
    size_t cleared_bytes; /* at its start, before each run */
};

struct job {
    const char *name;
    struct argument arguments[MAX_ARGUMENTS]; /* in the order of the OpenCL kernel's parameters */
    union value values[MAX_ARGUMENTS];        /* pointers are to host memory */
    int argument_count;
    int grid[2], block[2];
    /* A run may be several launches. The function then sets the scalars and the grid for each. */
    int further_steps;
    void (*adapt_to_step)(struct job *job, int step);
    uint64_t random;
};

/* Prints a message and exits with status 2. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Zeroed memory. */
void *allocate(size_t bytes);

uint32_t random_word(struct job *job);
int random_integer(struct job *job, int lowest, int highest);
float random_real(struct job *job, float low, float high);

/* Each of these adds the next argument. An input is copied once, and a kernel may keep state in it. */
void *add_input(struct job *job, size_t bytes);
void add_random_words(struct job *job, size_t count);
void add_random_floats(struct job *job, size_t count, float low, float high);
void add_whole_floats(struct job *job, size_t count, int lowest, int highest); /* their sums are exact */
void add_output(struct job *job, size_t bytes);
void add_shared(struct job *job, size_t bytes);
void add_integer(struct job *job, int value);
void add_real(struct job *job, float value);

/* For the buffer that was added last. Only OpenCL kernels may ask for this, or for further steps. */
void clear_before_each_run(struct job *job, size_t bytes);

/* A thread for each item, rounded up to blocks of BLOCK threads, or of TILE x TILE. */
enum { BLOCK = 256, TILE = 16 };
void cover_line(struct job *job, int length);
void cover_plane(struct job *job, int width, int height);
void cover_with(struct job *job, int width, int height, int block_width, int block_height);

bool is_buffer(const struct argument *argument);
/* Fills the outputs with what no kernel computes: NaNs, or the largest count. */
void poison_outputs(const struct job *job);
/* Whether the bytes just past each output are still poisoned. */
bool guards_are_intact(const struct job *job);
void free_job(struct job *job);

/* Says so on standard error if element `index` of an output is not close enough. */
bool is_close(long index, double got, double want, double tolerance);

#endif
