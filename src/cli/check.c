/* `heddle check`: runs a program under the checker, and prints what that finds. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/names.h"
#include "check/kinds.h"
#include "cli/commands.h"
#include "cli/event_reader.h"
#include "cli/reports.h"
#include "cli/run.h"
#include "cli/sarif.h"
#include "cli/source_lines.h"
#include "cli/suppressions.h"

enum { EXIT_FOUND_BUG = 66, JSON_VERSION = 1 };

static const char usage[] = "check takes [--json FILE] [--sarif FILE] [--only KINDS] [--skip KINDS] "
                            "[--suppressions FILE] [--shuffle SEED] "
                            "PROGRAM [ARGUMENTS...]";

struct request {
    unsigned only, skipped; /* a bit for each kind */
    bool shuffles;
    unsigned long long seed;
    const char *json, *sarif;
    json_t *suppressions;
    char **command;
};

struct results {
    const struct request *request;
    json_t *reports, *suppressed; /* in order, by kind and location */
    json_t *processes;            /* that have launched a kernel */
    bool misses_host;             /* one of those was compiled without --check */
    long long launches, failed_launches;
};

static unsigned parse_kinds(const char *option, char *list)
{
    unsigned kinds = 0;
    for (char *name; (name = strsep(&list, ", \t\r\n"));)
        kinds |= *name ? parse_kind(option, name) : 0;
    if (!kinds)
        refuse_usage("%s takes one or more of %s.", option, list_names(bug_names).text);
    return kinds;
}

static unsigned long long parse_seed(const char *text)
{
    char *end;
    errno = 0;
    unsigned long long seed = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno)
        refuse_usage("--shuffle takes a seed from 0 to 2^64 - 1, not '%s'.", text);
    return seed;
}

static struct request read_options(int count, char **arguments)
{
    static const struct option options[] = {{"json", required_argument, NULL, 'j'},
                                            {"sarif", required_argument, NULL, 'f'},
                                            {"suppressions", required_argument, NULL, 'q'},
                                            {"only", required_argument, NULL, 'o'},
                                            {"skip", required_argument, NULL, 's'},
                                            {"shuffle", required_argument, NULL, 'r'},
                                            {0}};
    struct request request = {.suppressions = allocated(json_array())};
    for (int option; (option = next_option(count, arguments, "+", options, usage)) != -1;) {
        if (option == 'j')
            request.json = optarg;
        else if (option == 'f')
            request.sarif = optarg;
        else if (option == 'q')
            read_suppressions(request.suppressions, optarg);
        else if (option == 'o')
            request.only |= parse_kinds("--only", optarg);
        else if (option == 's')
            request.skipped |= parse_kinds("--skip", optarg);
        else
            request.seed = parse_seed(optarg);
        request.shuffles |= option == 'r';
    }
    request.command = operands_after_options(arguments, usage);
    return request;
}

static void take_event(void *state, json_t *event)
{
    struct results *results = state;
    results->launches += event_number(event, "launches");
    results->failed_launches += event_number(event, "failed_launches");
    if (event_number(event, "launches")) {
        json_object_set(results->processes, event_text(event, "process"), json_true());
        results->misses_host |= !event_number(event, "sees_host");
    }
    if (!event_text(event, "kind") || !event_text(event, "location"))
        return;
    char *key =
        format_or_die("%s %s", event_text(event, "kind"), source_line_of(event_text(event, "location")));
    json_t *count = json_object_get(json_object_get(results->reports, key), "count");
    if (count) {
        json_integer_set(count, json_integer_value(count) + event_number(event, "count"));
    } else if (!json_object_get(results->suppressed, key)) {
        json_t *report = report_from_event(event);
        bool is_quiet = is_suppressed(results->request->suppressions, report);
        const char *program = event_text(event, "program");
        json_object_set_new(is_quiet ? results->suppressed : results->reports, key, report);
        if (!is_quiet)
            print_report(stderr, report, program && strcmp(program, results->request->command[0]) != 0);
        fflush(stderr);
    }
    free(key);
}

static void print_summary(const struct results *results, int status)
{
    size_t bugs = json_object_size(results->reports);
    size_t processes = json_object_size(results->processes),
           suppressed = json_object_size(results->suppressed);
    char launches[sizeof "launches of 18446744073709551615 processes"];
    snprintf(launches, sizeof launches, processes > 1 ? "%s of %zu processes" : "%s",
             results->launches == 1 ? "launch" : "launches", processes);
    if (bugs)
        fprintf(stderr, "heddle: found %zu bug%s in %lld %s:\n", bugs, bugs == 1 ? "" : "s",
                results->launches, launches);
    else if (results->failed_launches)
        fprintf(stderr, "heddle: %lld of %lld %s failed, with no bug of the kinds that were looked for.\n",
                results->failed_launches, results->launches, launches);
    else if (results->launches)
        fprintf(stderr, "heddle: found nothing in %lld %s%s.\n", results->launches, launches,
                status > STATUS_SIGNAL && status < STATUS_SIGNAL + NSIG
                    ? ", but the program did not reach its end"
                    : "");
    else
        fputs("heddle: the program launched no kernel on Heddle, so nothing was checked.\n", stderr);
    const char *key;
    json_t *report;
    json_object_foreach(results->reports, key, report)
        fprintf(stderr, "  %10lld x %s\n", json_integer_value(json_object_get(report, "count")), key);
    if (suppressed)
        fprintf(stderr, "%zu report%s suppressed.\n", suppressed, suppressed == 1 ? " was" : "s were");
    if (results->misses_host && !bugs)
        fputs("The host's own reads and writes were not seen. Compile with --check to find those of stale "
              "copies, of "
              "buffers in flight and of device memory.\n",
              stderr);
    if ((bugs || results->failed_launches) && status)
        fprintf(stderr, "The program's own exit status was %d.\n", status);
}

static void write_file(json_t *content, FILE *output, const char *path)
{
    if (output) {
        json_dumpf(content, output, JSON_INDENT(2));
        fputc('\n', output);
        finish_output(output, path);
    }
    json_decref(content);
}

static void write_files(const struct results *results, int status, FILE *json, FILE *sarif)
{
    json_t *list = json_array(), *report;
    const char *key;
    json_object_foreach(results->reports, key, report) json_array_append(list, report);
    write_file(sarif_from_reports(list), sarif, results->request->sarif);
    write_file(allocated(json_pack("{s:i,s:i,s:I,s:I,s:o,s:I,s:I}", "version", JSON_VERSION, "program_status",
                                   status, "launches", (json_int_t)results->launches, "failed_launches",
                                   (json_int_t)results->failed_launches, "reports", list, "processes",
                                   (json_int_t)json_object_size(results->processes), "suppressed",
                                   (json_int_t)json_object_size(results->suppressed))),
               json, results->request->json);
}

static void put_first(const char *variable, const char *item)
{
    const char *rest = getenv(variable);
    char *list = format_or_die("%s%s%s", item, rest && *rest ? ":" : "", rest ? rest : "");
    setenv(variable, list, true);
    free(list);
}

/* By a descriptor, since LD_PRELOAD cannot hold a path with a space. */
static void preload_host_library(void)
{
    char *folder = private_folder(), *path = format_or_die("%s/libheddle-host-check.so", folder);
    int library = open(path, O_RDONLY | O_CLOEXEC);
    if (library < 0)
        heddle_die("cannot open %s (%s). Build or install Heddle again.", path, strerror(errno));
    char *name = format_or_die("/proc/%d/fd/%d", getpid(), library);
    put_first("LD_PRELOAD", name);
    /* gcc's AddressSanitizer would refuse to come second. */
    put_first("ASAN_OPTIONS", "verify_asan_link_order=0");
    free(name);
    free(path);
    free(folder);
}

int command_check(int count, char **arguments)
{
    struct request request = read_options(count, arguments);
    FILE *output = request.json ? create_output(request.json) : NULL;
    FILE *sarif = request.sarif ? create_output(request.sarif) : NULL;
    struct results results = {&request, allocated(json_object()), allocated(json_object()),
                              .processes = allocated(json_object())};
    struct event_reader reader = {create_shared_file(), take_event, &results, 0};
    unsigned wanted = (request.only ? request.only : (1U << BUG_KIND_COUNT) - 1) & ~request.skipped;
    char *setting =
        format_or_die(CHECK_SETTING_FORMAT, wanted, request.shuffles, request.seed, reader.file.path);
    setenv("HEDDLE_CHECK", setting, true);
    free(setting);
    preload_host_library();
    /* A report is written in one piece, as the program may be writing too. */
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);

    int status = run_and_wait(request.command, read_new_events, &reader);
    read_new_events(&reader);
    if (results.launches || json_object_size(results.reports) || !is_status_of_failed_start(status))
        print_summary(&results, status);
    fflush(stderr);
    write_files(&results, status, output, sarif);
    bool found_bug = json_object_size(results.reports) > 0;
    json_decref(results.reports);
    json_decref(results.suppressed);
    json_decref(results.processes);
    json_decref(request.suppressions);
    return found_bug ? EXIT_FOUND_BUG : status;
}
