#include "cli/files.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"

struct mapped_file map_file(const char *path)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0)
        heddle_die("cannot read %s: %s.", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        heddle_die("%s is not a plain file.", path);
    const char *content = status.st_size ? mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    if (content == MAP_FAILED)
        heddle_die("cannot read %s: %s.", path, strerror(errno));
    close(file);
    return (struct mapped_file){content, status.st_size};
}

/* By a path through this process, since the program may close the descriptors that it inherits. */
struct shared_file create_shared_file(void)
{
    int descriptor = memfd_create("heddle", MFD_CLOEXEC);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "a+");
    if (!stream)
        heddle_die("cannot make a temporary file: %s.", strerror(errno));
    return (struct shared_file){stream, format_or_die("/proc/%d/fd/%d", getpid(), descriptor)};
}

void refuse_to_replace_program(const char *path)
{
    char start[SELFMAG] = "";
    struct stat status;
    int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    bool is_program = read(file, start, sizeof start) > 0 &&
                      (memcmp(start, ELFMAG, SELFMAG) == 0 || memcmp(start, "#!", 2) == 0);
    close(file);
    if (is_program)
        refuse_usage("%s is a program, and the output would replace it. Name another file to write.", path);
}

FILE *create_output(const char *path)
{
    refuse_to_replace_program(path);
    FILE *output = fopen(path, "we");
    if (!output)
        heddle_die("cannot write %s: %s.", path, strerror(errno));
    return output;
}

void finish_output(FILE *output, const char *path)
{
    bool has_failed = ferror(output);
    if (fclose(output) != 0 || has_failed)
        heddle_die("cannot write %s: %s.", path, strerror(errno));
}

void flush_standard_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        heddle_die("cannot write to standard output: %s.", strerror(errno));
}
