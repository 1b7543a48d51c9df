/* `heddle check`: runs a program under the checker, and prints what that finds. */
#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "check/kinds.h"
#include "cli/commands.h"
#include "cli/event_reader.h"
#include "cli/reports.h"
#include "cli/run.h"
#include "cli/source_lines.h"

enum { EXIT_FOUND_BUG = 66, JSON_VERSION = 1 };

static const char usage[] =
    "check takes [--json FILE] [--only KINDS] [--skip KINDS] [--shuffle SEED] PROGRAM [ARGUMENTS...]";

struct request {
    unsigned only, skipped; /* a bit for each kind */
    bool shuffles;
    unsigned long long seed;
    const char *json;
    char **command;
};

struct results {
    json_t *reports; /* in order, by kind and location */
    long long launches, failed_launches;
};

static unsigned parse_kinds(const char *option, char *list)
{
    unsigned kinds = 0;
    for (char *name; (name = strsep(&list, ", \t\r\n"));) {
        for (char *underscore = name; (underscore = strchr(underscore, '_'));)
            *underscore = '-';
        size_t kind = 0;
        while (bug_names[kind] && strcasecmp(bug_names[kind], name) != 0)
            kind++;
        if (bug_names[kind])
            kinds |= 1U << kind;
        else if (*name)
            refuse_usage("%s: '%s' is no kind of bug. Did you mean '%s'? The kinds are %s.", option, name,
                         nearest_name(name, strlen(name), bug_names), list_names(bug_names).text);
    }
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
                                            {"only", required_argument, NULL, 'o'},
                                            {"skip", required_argument, NULL, 's'},
                                            {"shuffle", required_argument, NULL, 'r'},
                                            {0}};
    struct request request = {0};
    for (int option; (option = next_option(count, arguments, "+", options, usage)) != -1;) {
        if (option == 'j')
            request.json = optarg;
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
    if (!event_text(event, "kind") || !event_text(event, "location"))
        return;
    char *key =
        format_or_die("%s %s", event_text(event, "kind"), path_from_here(event_text(event, "location")));
    json_t *report = json_object_get(results->reports, key), *count = json_object_get(report, "count");
    if (report) {
        json_integer_set(count, json_integer_value(count) + event_number(event, "count"));
    } else {
        json_object_set_new(results->reports, key, report = report_from_event(event));
        print_report(stderr, report);
        fflush(stderr);
    }
    free(key);
}

static void print_summary(const struct results *results, int status)
{
    size_t bugs = json_object_size(results->reports);
    const char *launches = results->launches == 1 ? "launch" : "launches";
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
    if ((bugs || results->failed_launches) && status)
        fprintf(stderr, "The program's own exit status was %d.\n", status);
}

static void write_json(const struct results *results, int status, FILE *output)
{
    json_t *list = json_array(), *report;
    const char *key;
    json_object_foreach(results->reports, key, report) json_array_append(list, report);
    json_t *whole = allocated(json_pack("{s:i,s:i,s:I,s:I,s:o}", "version", JSON_VERSION, "program_status",
                                        status, "launches", (json_int_t)results->launches, "failed_launches",
                                        (json_int_t)results->failed_launches, "reports", list));
    json_dumpf(whole, output, JSON_INDENT(2));
    fputc('\n', output);
    json_decref(whole);
}

int command_check(int count, char **arguments)
{
    struct request request = read_options(count, arguments);
    FILE *output = request.json ? create_output(request.json) : NULL;
    struct results results = {.reports = allocated(json_object())};
    struct event_reader reader = {create_shared_file(), take_event, &results, 0};
    unsigned wanted = (request.only ? request.only : (1U << BUG_KIND_COUNT) - 1) & ~request.skipped;
    char *setting =
        format_or_die(CHECK_SETTING_FORMAT, wanted, request.shuffles, request.seed, reader.file.path);
    setenv("HEDDLE_CHECK", setting, true);
    free(setting);
    /* A report is written in one piece, as the program may be writing too. */
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);

    int status = run_and_wait(request.command, read_new_events, &reader);
    read_new_events(&reader);
    if (results.launches || json_object_size(results.reports) || !is_status_of_failed_start(status))
        print_summary(&results, status);
    fflush(stderr);
    if (output) {
        write_json(&results, status, output);
        finish_output(output, request.json);
    }
    bool found_bug = json_object_size(results.reports) > 0;
    json_decref(results.reports);
    return found_bug ? EXIT_FOUND_BUG : status;
}
