/* `heddle gdb`: gdb with Heddle's extension, and with Heddle as the program's OpenCL platform. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/run.h"

int command_gdb(int count, char **arguments)
{
    struct command_line line = {0};
    /* A kernel is loaded at its first launch, long after its breakpoints are set. */
    LINE_ADD(&line, "gdb", "-iex", "set breakpoint pending on", "-ix",
             format_or_die("%s/heddle_gdb.py", private_folder()));
    line_add_all(&line, (const char *const *)arguments, (size_t)count);
    line_add(&line, NULL);
    return execute((char **)line.words);
}
