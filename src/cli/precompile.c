/* `heddle precompile`: compiles all of a program's kernels into a bundle beside it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "abi/bundle.h"
#include "cli/commands.h"
#include "cli/device_code.h"
#include "cli/files.h"
#include "cli/run.h"
#include "runtime/bundle/precompile.h"
#include "runtime/runtime.h"

static const char usage[] =
    "precompile takes [--for SELECTOR]... [--run] [--output FILE] PROGRAM [ARGUMENTS...]";

struct request {
    struct heddle_bundle_order order;
    bool runs;
    const char *output;
};

static void report_failure(const char *message)
{
    fprintf(stderr, "heddle: %s\n", message);
}

static struct request read_options(int count, char **arguments)
{
    static const struct option options[] = {{"for", required_argument, NULL, 'f'},
                                            {"run", no_argument, NULL, 'r'},
                                            {"output", required_argument, NULL, 'o'},
                                            {0}};
    char **selectors = allocated(calloc((size_t)count + 1, sizeof *selectors));
    struct request request = {.order = {.selectors = selectors, .report_failure = report_failure}};
    for (int option; (option = next_option(count, arguments, "+o:", options, usage)) != -1;) {
        struct heddle_error error;
        if (option == 'r')
            request.runs = true;
        else if (option == 'o')
            request.output = optarg;
        else if (heddle_bundle_check_target(optarg, &error))
            selectors[request.order.selector_count++] = optarg;
        else
            refuse_usage("--for '%.200s': %s", optarg, error.message);
    }
    return request;
}

/* By a rename, so that a program which starts meanwhile finds the old bundle or the new. */
static void save(const struct heddle_bundle *bundle, const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        heddle_die(
            "%s is not a plain file, and the bundle would replace it. Name another place with --output.",
            path);
    char *draft = format_or_die("%s.XXXXXX", path);
    int file = mkstemp(draft);
    FILE *stream = file < 0 ? NULL : fdopen(file, "w");
    mode_t mask = umask(0);
    bool written = stream && fchmod(file, (S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH) & ~mask) == 0 &&
                   fwrite(bundle->content, 1, bundle->bytes, stream) == bundle->bytes;
    if ((stream && fclose(stream) != 0) || !written || rename(draft, path) != 0) {
        int cause = errno;
        unlink(draft);
        heddle_die("cannot write %s: %s. Name another place with --output.", path, strerror(cause));
    }
    free(draft);
}

static void record_run(struct shared_file journal, char **command)
{
    setenv(JOURNAL_VARIABLE, journal.path, true);
    int status = run_and_wait(command, NULL, NULL);
    unsetenv(JOURNAL_VARIABLE);
    if (status != 0)
        heddle_die("%s ended with status %d, so it may not have built all its kernels. No bundle is written.",
                   command[0], status);
}

int command_precompile(int count, char **arguments)
{
    struct heddle_error error;
    if (!heddle_runtime_start(&error))
        heddle_die("%s", error.message);
    struct request request = read_options(count, arguments);
    if (request.output)
        refuse_to_replace_program(request.output);
    char **command = operands_after_options(arguments, usage), *program = realpath(command[0], NULL);
    if (!program && !request.output)
        heddle_die("cannot read %s: %s.", command[0], strerror(errno));

    struct shared_file journal = create_shared_file();
    size_t modules = program ? add_device_code_to_journal(program, journal.stream) : 0;
    if (fflush(journal.stream) != 0)
        heddle_die("there is no memory left.");
    if (modules > 0 && !request.runs && command[1])
        refuse_usage("'%s' follows the program, which is not run. Put options before it, or add --run.",
                     command[1]);
    if (program && !strchr(command[0], '/'))
        command[0] = program;
    if (modules == 0 || request.runs)
        record_run(journal, command);

    struct mapped_file records = map_file(journal.path);
    request.order.journal = records.content;
    request.order.journal_bytes = records.bytes;
    struct heddle_bundle bundle;
    if (!heddle_bundle_make(&request.order, &bundle, &error))
        heddle_die("%s", error.message);
    if (bundle.kernels == 0)
        heddle_die("%s has no kernels: it holds no device code from Heddle's compilers, and built no OpenCL "
                   "program.",
                   command[0]);
    const char *path = request.output ? request.output : format_or_die("%s" HEDDLE_BUNDLE_SUFFIX, program);
    save(&bundle, path);
    printf("%s: %zu kernel%s in %zu image%s, %zu KiB\n", path, bundle.kernels, bundle.kernels == 1 ? "" : "s",
           bundle.images, bundle.images == 1 ? "" : "s", (bundle.bytes + 1023) / 1024);
    flush_standard_output();
    exit(bundle.failures ? EXIT_FAILURE : EXIT_SUCCESS);
}
