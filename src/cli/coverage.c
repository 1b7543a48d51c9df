#include "cli/coverage.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/plan.h"

static const char notes_option[] = "-coverage-notes-file=";

bool asks_for_arcs(const struct command_line *options)
{
    return line_has(options, "--coverage") || line_has(options, "-coverage") ||
           (line_has(options, "-fprofile-arcs") && line_has(options, "-ftest-coverage"));
}

bool asks_for_coverage(const struct command_line *options)
{
    return asks_for_arcs(options) || line_has(options, "-fcoverage-mapping");
}

const char *stem_for_arcs(const char *object)
{
    const char *stem = without_ending(object);
    return *stem == '/' ? stem : format_or_die("%s/%s", (char *)allocated(getcwd(NULL, 0)), stem);
}

static void add_escaped(struct command_line *line, const char *escape, const char *option)
{
    if (escape)
        line_add(line, escape);
    line_add(line, option);
}

void add_arc_files(struct command_line *line, const char *escape, const char *stem)
{
    add_escaped(line, escape, format_or_die("%s%s.gcno", notes_option, stem));
    add_escaped(line, escape, format_or_die("-coverage-data-file=%s.gcda", stem));
}

void add_device_coverage(struct command_line *line, const char *escape, const char *stem)
{
    if (stem) {
        add_arc_files(line, escape, format_or_die("%s.device", stem));
    } else {
        add_escaped(line, escape, "-fprofile-instrument=clang");
        add_escaped(line, escape, "-fcoverage-mapping");
    }
}

struct command_line command_to_cover(const char *device_code, const char *for_host)
{
    struct command_line command = {0};
    LINE_ADD(&command, format_or_die("%s/heddle-compile", private_folder()), "cover", device_code, for_host);
    return command;
}

/* What follows the prefix in the first word that has it, or null. */
static const char *value_in(const struct command_line *job, const char *prefix)
{
    for (size_t i = 0; i < job->count; i++)
        if (strncmp(job->words[i], prefix, strlen(prefix)) == 0)
            return job->words[i] + strlen(prefix);
    return NULL;
}

static bool makes_device_code(const struct command_line *job)
{
    return line_has(job, "-fopenmp-is-target-device") && line_has(job, "-emit-llvm-bc");
}

static void make_device_code(struct command_line *job, const struct command_line *of_host,
                             const char *for_host)
{
    const char *notes = value_in(of_host, notes_option);
    for (size_t i = 0; i < of_host->count; i++)
        if (strncmp(of_host->words[i], "-fcoverage-", strlen("-fcoverage-")) == 0 &&
            strchr(of_host->words[i], '='))
            line_add(job, of_host->words[i]);
    size_t output = job->count - 1;
    while (output > 0 && strcmp(job->words[output - 1], "-o") != 0)
        output--;
    add_device_coverage(job, NULL,
                        notes ? format_or_die("%.*s", (int)(strlen(notes) - strlen(".gcno")), notes) : NULL);
    run_directly(job, NULL);
    struct command_line cover = command_to_cover(job->words[output], for_host);
    run_directly(&cover, NULL);
}

/* For each source the host's front end runs, then the device's, and last the host's back end. */
void build_with_coverage(const struct command_line *driver)
{
    struct plan plan = ask_for_plan(driver, false);
    bool has_device_code = false;
    for (size_t i = 0; i < plan.count; i++)
        has_device_code |= makes_device_code(&plan.jobs[i]);
    if (!has_device_code)
        return;
    const char *for_host = format_or_die("%s/coverage.bc", plan.folder);
    for (struct command_line *job = plan.jobs; job < plan.jobs + plan.count; job++) {
        if (makes_device_code(job)) {
            make_device_code(job, job - 1, for_host);
            continue;
        }
        if (value_in(job, "-fembed-offload-object="))
            LINE_ADD(job, "-mlink-bitcode-file", for_host);
        run_directly(job, NULL);
    }
    exit(EXIT_SUCCESS);
}
