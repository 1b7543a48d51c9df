#include "runtime/compiler.h"

#include <stdlib.h>
#include <string.h>

#include "base/location.h"
#include "runtime/identity.h"

static const char program[] = "heddle-compile";

bool compiler_identify(XXH128_hash_t *identity, struct heddle_error *error)
{
    return identify_file(private_path_of(program).text, identity, error);
}

static bool judge(const struct tool_outcome *outcome, const char *input, struct heddle_error *error)
{
    const char *printed = outcome->printed;
    int first_line = (int)strcspn(printed, "\n");
    if (outcome->status == 0)
        return true;
    if (outcome->status == TOOL_REFUSED && first_line > 0)
        return heddle_fail(error, "%.*s%s", first_line, printed, printed[first_line - 1] == '.' ? "" : ".");
    char cause[64];
    tool_describe_end(outcome->status, cause, sizeof cause);
    return heddle_fail(error,
                       "the compiler crashed (%s). This is a bug in Heddle: please report it with %s and the "
                       "output of HEDDLE_LOG=1. On the CPU, HEDDLE_ENGINE=reference may get round it.",
                       cause, input);
}

bool compiler_run(const char *const *options, const char *input, const char *output, const char *subject,
                  _Atomic pid_t *process_group, struct heddle_error *error)
{
    enum { OTHER_WORDS = 4 };
    struct private_path path = private_path_of(program);
    const char *command[COMPILER_MAX_OPTIONS + OTHER_WORDS] = {path.text};
    int count = 1;
    while (*options)
        command[count++] = *options++;
    command[count++] = input;
    command[count] = output;
    struct tool_outcome outcome;
    bool compiled = (process_group ? tool_run_apart(command, process_group, &outcome, error)
                                   : tool_run(command, NULL, subject, &outcome, error)) &&
                    judge(&outcome, input, error);
    free(outcome.printed);
    return compiled;
}
