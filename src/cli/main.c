/* The `heddle` command: finds the command that was asked for, by the program's name or its first argument. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bounds.h"
#include "cli/commands.h"
#include "cli/files.h"

struct command {
    const char *name;
    const char *usage;
    const char *summary;
    const char *options; /* null if `--help` goes to the compiler */
    int (*run)(int count, char **arguments);
};

static const struct command commands[] = {
    {"cc", "cc ARGUMENTS...", "compile and link C with OpenMP offload; takes clang's arguments", NULL,
     command_cc},
    {"c++", "c++ ARGUMENTS...", "the same for C++", NULL, command_cxx},
    {"fortran", "fortran ARGUMENTS...", "the same for Fortran; takes flang's arguments", NULL,
     command_fortran},
    {"nvcc", "nvcc ARGUMENTS...", "compile and link CUDA; takes nvcc's arguments", NULL, command_nvcc},
    {"hipcc", "hipcc ARGUMENTS...", "compile and link HIP; takes hipcc's arguments", NULL, command_hipcc},
    {"run", "run PROGRAM...", "run a program with Heddle as its only OpenCL platform", "", command_run},
    {"check", "check PROGRAM...", "run it under the checker, which finds races and mapping bugs",
     "  --only KINDS         report only these kinds\n"
     "  --skip KINDS         report all but these\n"
     "  --shuffle SEED       permute the order of blocks and threads\n"
     "  --suppressions FILE  keep quiet about the reports that it names\n"
     "  --json FILE          also write the reports there\n"
     "  --sarif FILE         the same, for code review tools\n",
     command_check},
    {"profile", "profile PROGRAM...", "run it, and show its kernels and transfers by source line",
     "  --gpu              count, for each line, what would be slow on a GPU\n"
     "  --html FILE        also write a page with a timeline and the source\n"
     "  --trace FILE       also write a timeline that Perfetto opens\n",
     command_profile},
    {"gdb", "gdb ARGUMENTS...", "run gdb, with commands for a block's threads; takes gdb's arguments", NULL,
     command_gdb},
    {"explain", "explain PROGRAM...", "show how each kernel is vectorized; also takes a .cl file",
     "  --block X,Y,Z      after a .cl file: the block for kernels that require none\n", command_explain},
    {"precompile", "precompile PROGRAM...", "compile its kernels ahead of time, into a bundle beside it",
     "  --for SELECTOR     a target, such as device={arch(x86_64),isa(avx2)}; may be repeated\n"
     "  --run              run the program once, and bundle what it builds\n"
     "  -o, --output FILE  write the bundle there\n",
     command_precompile},
    {"variant", "variant SELECTOR...", "match and score OpenMP context selectors",
     "  --context TEXT     match against this context, and not this machine's\n"
     "  --target TRIPLE    match against this target\n"
     "  --host, --nohost   say whether that target is the host\n",
     command_variant},
    {"cache", "cache [clear]", "show or clear the kernel cache", "", command_cache},
    {"info", "info", "show the devices, their limits, the instruction set and the cache", "", command_info},
};

enum { COMMAND_COUNT = COUNT_OF(commands) };

static const struct command *find_command(const char *name)
{
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

/* A link named heddle-cc stands for `heddle cc`, since build systems want a compiler to be one word. In a
 * toolkit they look for plain nvcc or hipcc. */
static const struct command *command_in_program_name(void)
{
    static const char prefix[] = "heddle-";
    const char *name = program_invocation_short_name;
    if (strcmp(name, "nvcc") == 0 || strcmp(name, "hipcc") == 0)
        return find_command(name);
    /* CMake refuses a HIP compiler that has "hipcc" in its name. */
    if (strcmp(name, "heddle-hip") == 0 || strcmp(name, "amdclang++") == 0)
        return find_command("hipcc");
    return strncmp(name, prefix, strlen(prefix)) == 0 ? find_command(name + strlen(prefix)) : NULL;
}

static void print_help(FILE *stream)
{
    fputs("Heddle runs GPU programs on the CPU's vector lanes.\n\n"
          "Usage: heddle COMMAND [ARGUMENTS...]\n\n"
          "Commands:\n",
          stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-23s%s\n", commands[i].usage, commands[i].summary);
    fputs("\nOptions:\n"
          "  -h, --help             show this text\n"
          "  --version              show the version\n\n"
          "Example:\n"
          "  heddle cc -O2 reduce.c -o reduce && ./reduce\n",
          stream);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int run(int argc, char **argv)
{
    const struct command *command = command_in_program_name();
    if (command)
        return command->run(argc - 1, argv + 1);
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (asks_for_help(argv[1])) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("heddle " HEDDLE_VERSION);
        return EXIT_SUCCESS;
    }
    command = find_command(argv[1]);
    if (command && command->options && argc > 2 && asks_for_help(argv[2])) {
        printf("heddle %s: %s\n%s", command->usage, command->summary, command->options);
        return EXIT_SUCCESS;
    }
    if (command)
        return command->run(argc - 2, argv + 2);
    fprintf(stderr, "heddle: there is no %s '%s'. Run 'heddle --help' for the list.\n",
            argv[1][0] == '-' ? "option" : "command", argv[1]);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    int status = run(argc, argv);
    flush_standard_output();
    return status;
}
