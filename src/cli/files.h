/* The files that commands read and write. Any failure ends the program. */
#ifndef HEDDLE_CLI_FILES_H
#define HEDDLE_CLI_FILES_H

#include <stdio.h>

struct mapped_file {
    const char *content;
    size_t bytes;
};

struct mapped_file map_file(const char *path);

/* A file in memory, which the programs that this one starts can open and add to. */
struct shared_file {
    FILE *stream;
    const char *path;
};

struct shared_file create_shared_file(void);

/* An option whose file was left out takes the program's name in its place. */
void refuse_to_replace_program(const char *path);

/* Opened before the program runs, so that a bad path is refused at once. */
FILE *create_output(const char *path);
void finish_output(FILE *output, const char *path);

void flush_standard_output(void);

#endif
