/* `heddle profile`: where a program's time on the device goes, or what would be slow on a GPU, by source
 * line. */
#include <stdlib.h>
#include <string.h>

#include "cli/profile/page.h"
#include "cli/run.h"

static const char usage[] = "profile takes [--gpu] [--html FILE] [--trace FILE] PROGRAM [ARGUMENTS...]";

struct profile {
    bool is_for_gpu;
    struct rows rows;
    struct lines lines;
    struct timeline timeline;
};

static void take_event(void *state, json_t *event)
{
    struct profile *profile = state;
    const char *what = event_text(event, "what");
    if (!what || !event_text(event, "whole"))
        return;
    if (strcmp(what, "line") == 0)
        count_line(&profile->lines, event);
    else
        timeline_add(&profile->timeline, event,
                     strcmp(what, "mark") == 0 ? NULL : count_event(&profile->rows, event)->label);
}

/* From malloc. The times of a run that counts mean nothing. */
static char *summarize(struct profile *profile)
{
    char *text;
    size_t bytes;
    FILE *stream = allocated(open_memstream(&text, &bytes));
    if (!profile->is_for_gpu)
        print_rows(stream, &profile->rows);
    else if (profile->lines.table)
        print_lines(stream, &profile->lines);
    else if (profile->rows.kernels)
        fputs("heddle: the kernels have no source lines to count for. Add -g.\n", stream);
    return allocated(fclose(stream) == 0 ? text : NULL);
}

int command_profile(int count, char **arguments)
{
    static const struct option options[] = {{"trace", required_argument, NULL, 't'},
                                            {"html", required_argument, NULL, 'p'},
                                            {"gpu", no_argument, NULL, 'g'},
                                            {0}};
    static struct profile profile;
    const char *trace_path = NULL, *page_path = NULL;
    for (int option; (option = next_option(count, arguments, "+", options, usage)) != -1;) {
        if (option == 'g')
            profile.is_for_gpu = true;
        else
            *(option == 't' ? &trace_path : &page_path) = optarg;
    }
    char **command = operands_after_options(arguments, usage);
    FILE *trace = trace_path ? create_output(trace_path) : NULL,
         *page = page_path ? create_output(page_path) : NULL;
    profile.rows.contents = allocated(json_object());
    profile.timeline = (struct timeline){trace, .first = page ? allocated(json_array()) : NULL};
    if (trace)
        fputs("{\"traceEvents\":[", trace);
    struct event_reader reader = {create_shared_file(), take_event, &profile, 0};
    setenv("HEDDLE_PROFILE", reader.file.path, true);
    if (profile.is_for_gpu)
        setenv("HEDDLE_PROFILE_GPU", "1", true);

    /* The events wait until the end, so that reading them takes no core from the program. */
    int status = run_and_wait(command, NULL, NULL);
    read_new_events(&reader);
    if (!profile.rows.kernels && !profile.rows.transfers && !is_status_of_failed_start(status))
        fputs("heddle: the program did nothing on a device of Heddle's.\n", stderr);
    char *summary = summarize(&profile);
    fputs(summary, stderr);
    if (trace) {
        fputs("\n]}\n", trace);
        finish_output(trace, trace_path);
    }
    if (page) {
        write_page(page, command[0], summary, &profile.timeline, &profile.lines);
        finish_output(page, page_path);
    }
    free(summary);
    return status;
}
