#include "job.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POISON = 0xff, GUARD_BYTES = 256 };

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("heddle-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void *allocate(size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory)
        fail("there is no memory for %zu bytes of data.", bytes);
    return memory;
}

/* The high half of Knuth's 64-bit linear congruential generator. */
uint32_t random_word(struct job *job)
{
    job->random = job->random * 6364136223846793005U + 1442695040888963407U;
    return job->random >> 32;
}

int random_integer(struct job *job, int lowest, int highest)
{
    return lowest + (int)((uint64_t)random_word(job) * (highest - lowest + 1) >> 32);
}

float random_real(struct job *job, float low, float high)
{
    return low + (high - low) * (float)(random_word(job) * 0x1p-32);
}

static void add(struct job *job, enum argument_kind kind, size_t bytes, union value value)
{
    if (job->argument_count == MAX_ARGUMENTS)
        fail("%s has over %d arguments. Raise MAX_ARGUMENTS.", job->name, MAX_ARGUMENTS);
    job->arguments[job->argument_count] = (struct argument){.kind = kind, .bytes = bytes};
    job->values[job->argument_count++] = value;
}

void *add_input(struct job *job, size_t bytes)
{
    void *memory = allocate(bytes);
    add(job, INPUT, bytes, (union value){.pointer = memory});
    return memory;
}

void add_random_words(struct job *job, size_t count)
{
    uint32_t *words = add_input(job, count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = random_word(job);
}

void add_random_floats(struct job *job, size_t count, float low, float high)
{
    float *floats = add_input(job, count * sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = random_real(job, low, high);
}

void add_whole_floats(struct job *job, size_t count, int lowest, int highest)
{
    float *floats = add_input(job, count * sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)random_integer(job, lowest, highest);
}

void add_output(struct job *job, size_t bytes)
{
    add(job, OUTPUT, bytes + GUARD_BYTES, (union value){.pointer = allocate(bytes + GUARD_BYTES)});
}

void add_shared(struct job *job, size_t bytes)
{
    add(job, SHARED, bytes, (union value){0});
}

void add_integer(struct job *job, int value)
{
    add(job, SCALAR, sizeof value, (union value){.integer = value});
}

void add_real(struct job *job, float value)
{
    add(job, SCALAR, sizeof value, (union value){.real = value});
}

void clear_before_each_run(struct job *job, size_t bytes)
{
    job->arguments[job->argument_count - 1].cleared_bytes = bytes;
}

void cover_with(struct job *job, int width, int height, int block_width, int block_height)
{
    job->block[0] = block_width;
    job->block[1] = block_height;
    job->grid[0] = (width + block_width - 1) / block_width;
    job->grid[1] = (height + block_height - 1) / block_height;
}

void cover_line(struct job *job, int length)
{
    cover_with(job, length, 1, BLOCK, 1);
}

void cover_plane(struct job *job, int width, int height)
{
    cover_with(job, width, height, TILE, TILE);
}

bool is_buffer(const struct argument *argument)
{
    return argument->kind == INPUT || argument->kind == OUTPUT;
}

void poison_outputs(const struct job *job)
{
    for (int i = 0; i < job->argument_count; i++)
        if (job->arguments[i].kind == OUTPUT)
            memset(job->values[i].pointer, POISON, job->arguments[i].bytes);
}

bool guards_are_intact(const struct job *job)
{
    for (int i = 0; i < job->argument_count; i++) {
        if (job->arguments[i].kind != OUTPUT)
            continue;
        const unsigned char *bytes = job->values[i].pointer;
        for (size_t at = job->arguments[i].bytes - GUARD_BYTES; at < job->arguments[i].bytes; at++) {
            if (bytes[at] != POISON) {
                fprintf(stderr, "the kernel wrote past the end of argument %d\n", i);
                return false;
            }
        }
    }
    return true;
}

void free_job(struct job *job)
{
    for (int i = 0; i < job->argument_count; i++)
        if (is_buffer(&job->arguments[i]))
            free(job->values[i].pointer);
}

bool is_close(long index, double got, double want, double tolerance)
{
    if (fabs(got - want) <= tolerance)
        return true;
    fprintf(stderr, "element %ld is %.10g, not %.10g\n", index, got, want);
    return false;
}
