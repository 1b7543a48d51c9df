#include "check/findings.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define uthash_fatal(message) out_of_memory()
#include <uthash.h>

#include "base/bounds.h"
#include "base/settings.h"
#include "check/host/watch.h"
#include "check/order.h"

static const double SECONDS_BETWEEN_COUNTS = 0.1, OVERDUE_SECONDS = 1;

struct finding {
    char *location;
    char *rival_location;         /* of a race */
    uint64_t count;               /* that has not been sent */
    FILE *description;            /* until it is sent */
    const struct object *awaited; /* it stands only if the host never sends this */
    char *text;
    size_t text_bytes;
    UT_hash_handle hh;
};

static struct {
    struct finding *by_location[BUG_KIND_COUNT];
    bool has_new, has_counts;
    uint64_t launches, failed_launches; /* that have not been sent */
    double sent_at, found_at;
} findings;

static _Thread_local struct line_text directive;

void set_running_directive(const char *place)
{
    snprintf(directive.text, sizeof directive.text, "%s", place ? place : "");
}

const char *running_directive(void)
{
    return *directive.text ? directive.text : NULL;
}

struct caller_text place_of_host(const char *place)
{
    struct caller_text text = {""};
    place = place ? place : running_directive();
    if (!place) {
        struct caller caller;
        caller_note(&caller);
        text = caller_describe(&caller);
    }
    if (!*text.text)
        snprintf(text.text, sizeof text.text, "%s", place ? place : "the host");
    return text;
}

struct line_text line_of(const struct checked_thread *thread, const struct heddle_site *site)
{
    struct line_text line;
    site = own_site(thread, site);
    if (site && site->own)
        snprintf(line.text, sizeof line.text, "%s:%" PRIu64, site->own->file, site->own->line);
    else
        snprintf(line.text, sizeof line.text, "%s", checker.launch.location);
    return line;
}

static void add_frames(FILE *event, const char *key, const struct heddle_site *site)
{
    for (uint64_t i = 0; site && i < site->frame_count; i++)
        event_add(event, key, "%" PRIu64 " %s\n%s", site->frames[i].line, site->frames[i].function,
                  site->frames[i].file);
}

static void add_position(FILE *event, const char *key, uint64_t number, const uint32_t extent[3])
{
    event_add(event, key, "%" PRIu64 " %" PRIu64 " %" PRIu64, number % extent[0],
              number / extent[0] % extent[1], number / extent[0] / extent[1]);
}

static void add_thread(FILE *event, const char *block_key, uint64_t block, const char *thread_key,
                       uint32_t thread)
{
    const uint32_t *size = checker.launch.block;
    if (block != UNKNOWN_BLOCK)
        add_position(event, block_key, block, checker.launch.grid);
    /* Serial code is thread 0's, as far as the program knows. */
    add_position(event, thread_key, thread < size[0] * size[1] * size[2] ? thread : 0, size);
}

void note_host_origin(struct origin *origin, const char *verb)
{
    origin->verb = verb;
    caller_note(&origin->caller);
}

/* The verb, and then a place for source_line_of. */
static void add_origin(FILE *event, const char *key, const struct origin *origin)
{
    struct caller_text caller = caller_describe(&origin->caller);
    if (origin->verb && (origin->line || *caller.text))
        event_add(event, key, "%s %s", origin->verb, origin->line ? origin->line : caller.text);
}

static struct finding *find(enum bug_kind kind, const char *location)
{
    struct finding *finding;
    HASH_FIND_STR(findings.by_location[kind], location, finding);
    return finding;
}

static void count(struct finding *finding)
{
    enum { REPEATS_PER_LOOK = 1 << 12 };
    findings.has_counts = true;
    if (++finding->count % REPEATS_PER_LOOK == 0)
        send_overdue_findings();
}

static void describe_place(FILE *event, const struct checked_thread *thread, const struct heddle_site *site)
{
    event_add(event, "language", "%d", checker.language);
    event_add(event, "program", "%s", program_invocation_name);
    if (!thread)
        return;
    event_add(event, "kernel", "%s", checker.launch.location);
    if (checker.launch.has_teams)
        event_add(event, "teams", "1");
    add_thread(event, "block", thread->block->number, "thread", thread->number);
    add_frames(event, "stack", site);
    for (uint32_t depth = MIN(thread->depth, KEPT_CALLS); depth > 0; depth--)
        add_frames(event, "stack", thread->calls[depth - 1]);
}

/* The host's stale copy may yet turn out to be harmless. */
static void stop_in_debugger(enum bug_kind kind, const struct checked_thread *thread, const char *location)
{
    if (!heddle_settings_get(&(struct heddle_error){0})->has_debugger || (kind == BUG_STALE_DATA && !thread))
        return;
    fprintf(stderr, "heddle: %s%s%s. The report follows when the program goes on.\n", bug_names[kind],
            thread ? " at " : "", thread ? location : "");
    raise(SIGTRAP);
}

FILE *begin_finding(enum bug_kind kind, const struct checked_thread *thread, const struct heddle_site *site,
                    const char *location)
{
    if (!is_wanted(kind))
        return NULL;
    struct line_text line;
    struct caller_text caller;
    bool is_call = !thread && !location;
    if (is_call) {
        caller = place_of_host(NULL);
        location = caller.text;
    } else if (!location) {
        line = line_of(thread, site);
        location = line.text;
    }
    struct finding *finding = find(kind, location);
    if (finding) {
        count(finding);
        return NULL;
    }
    stop_in_debugger(kind, thread, location);
    finding = zeroed(1, sizeof *finding);
    finding->location = copy_of(location);
    finding->count = 1;
    HASH_ADD_STR(findings.by_location[kind], location, finding);
    finding->description = open_memstream(&finding->text, &finding->text_bytes);
    if (!finding->description)
        out_of_memory();
    if (!findings.has_new)
        findings.found_at = seconds_now();
    findings.has_new = findings.has_counts = true;
    describe_place(finding->description, thread, site);
    if (is_call)
        event_add(finding->description, "call", "called %s", location);
    return finding->description;
}

void describe_object(FILE *event, const struct object *object)
{
    static const char *const spaces[] = {[OBJECT_GLOBAL] = "global",
                                         [OBJECT_SHARED] = "shared",
                                         [OBJECT_PRIVATE] = "private",
                                         [OBJECT_LIBRARY] = "shared"};
    if (!object || object->kind == OBJECT_CONTAINER)
        return;
    event_add(event, "space", "%s", spaces[object->kind]);
    event_add(event, "size", "%" PRIu64, object->bytes);
    if (object->name && *object->name)
        event_add(event, "variable", "%s", object->name);
    const struct heddle_frame *frame = object->declaration ? object->declaration->own : NULL;
    if (frame)
        event_add(event, "history", "declared %s:%" PRIu64, frame->file, frame->line);
    add_origin(event, "history", &object->made);
    add_origin(event, "history", &object->freed);
}

static const char *name_access(bool writes, bool is_atomic)
{
    if (is_atomic)
        return writes ? "an atomic write" : "an atomic read";
    return writes ? "a write" : "a read";
}

static FILE *describe_access(enum bug_kind kind, const struct object *object, const struct access *access,
                             const char *how)
{
    const char *location = kind == BUG_STALE_DATA ? checker.launch.location : NULL;
    FILE *event = begin_finding(kind, checker.thread, access->site, location);
    if (!event)
        return NULL;
    if (kind == BUG_STALE_DATA && object->has_own_first_value)
        find(kind, location)->awaited = object;
    event_add(event, "what", "%s of %" PRIu64 " byte%s %s",
              name_access(access->flags & HEDDLE_WRITES,
                          (access->flags & (HEDDLE_SYNCHRONIZES | HEDDLE_IS_LOOSE)) == HEDDLE_SYNCHRONIZES),
              access->bytes, access->bytes == 1 ? "" : "s", how);
    describe_object(event, object);
    if (object && object->kind != OBJECT_CONTAINER)
        event_add(event, "offset", "%td", access->address - object->start);
    return event;
}

FILE *report_access(enum bug_kind kind, const struct object *object, const struct access *access,
                    const char *how, ...)
{
    struct line_text clause;
    va_list arguments;
    va_start(arguments, how);
    vsnprintf(clause.text, sizeof clause.text, how, arguments);
    va_end(arguments);
    return describe_access(kind, object, access, clause.text);
}

void report_stray(const struct object *object, const struct access *access)
{
    ptrdiff_t offset = object ? access->address - object->start : 0;
    if (!object || object->kind == OBJECT_CONTAINER)
        report_access(BUG_OUT_OF_BOUNDS, NULL, access, "at %p, which is far from any allocation",
                      access->address);
    else if (offset < 0)
        report_access(BUG_OUT_OF_BOUNDS, object, access, "that starts %td before the beginning", -offset);
    else
        report_access(BUG_OUT_OF_BOUNDS, object, access, "that goes %" PRIu64 " past the end",
                      offset + access->bytes - object->bytes);
}

static const char *describe_distance(const char *cause, bool is_same_block)
{
    static const char *const phrases[][2] = {
        {"iterations",
         "races with another iteration, which this run happened to give to the same thread or team"},
        {"nowait",
         "races with code that no barrier parts from a dynamic loop, whose iterations any thread may get"},
        {"simd", "depends on an earlier iteration of a simd loop"},
        {"tasks", "races with a task that need not have ended"},
    };
    for (size_t i = 0; cause && i < COUNT_OF(phrases); i++)
        if (strcmp(cause, phrases[i][0]) == 0)
            return phrases[i][1];
    return is_same_block ? "races with another thread of its block" : "races with another block";
}

/* Threads that all begin by writing one small variable each want their own. */
static const char *guess_use(const struct object *object, const struct access *access, struct record rival)
{
    enum { LARGEST_TEMPORARY = 256 };
    bool writes = access->flags & HEDDLE_WRITES;
    if (writes && rival.is_write && !rival.meets_atomics && !(access->flags & HEDDLE_SYNCHRONIZES) &&
        object->bytes <= LARGEST_TEMPORARY && checker.launch.has_teams)
        return "shared-temporary";
    if (!writes && object->bytes == access->bytes && rival.site == access->site->number)
        return "accumulator";
    return NULL;
}

void report_race(const struct object *object, const struct access *access, struct record rival,
                 const char *cause)
{
    const struct heddle_check_descriptor *kernel = checker.launch.kernel;
    const struct heddle_site *site = rival.site < (1 << SITE_BITS) - 1 ? kernel->sites[rival.site] : NULL;
    struct line_text here = line_of(checker.thread, access->site),
                     there = line_of(&(struct checked_thread){0}, site);
    /* The same two lines in the other order are the same race. */
    struct finding *mirror = find(BUG_DATA_RACE, there.text);
    if (mirror && mirror->rival_location && strcmp(mirror->rival_location, here.text) == 0) {
        count(mirror);
        return;
    }
    uint64_t block = block_at_time(rival.time);
    bool is_same_block = block == checker.thread->block->number;
    FILE *event = describe_access(BUG_DATA_RACE, object, access, describe_distance(cause, is_same_block));
    if (!event)
        return;
    find(BUG_DATA_RACE, here.text)->rival_location = copy_of(there.text);
    /* What the variable is for says more than that two iterations share it. */
    const char *use = !cause || strcmp(cause, "iterations") == 0 ? guess_use(object, access, rival) : NULL;
    cause = use ? use : cause || is_same_block ? cause : "blocks";
    if (cause)
        event_add(event, "cause", "%s", cause);
    event_add(event, "other_access", "%s",
              name_access(rival.is_write, rival.is_write && rival.meets_atomics && !rival.is_loose));
    event_add(event, "other_location", "%s", there.text);
    add_thread(event, "other_block", block, "other_thread", rival.thread);
    add_frames(event, "other_stack", site);
}

static void send(FILE *events, enum bug_kind kind, struct finding *finding)
{
    event_add(events, "kind", "%s", bug_names[kind]);
    event_add(events, "location", "%s", finding->location);
    event_add(events, "count", "%" PRIu64, finding->count);
    if (finding->description && fclose(finding->description) == 0)
        /* NOLINTNEXTLINE(cert-err33-c): nobody is there to tell */
        (void)fwrite(finding->text, 1, finding->text_bytes, events);
    event_end(events);
    free(finding->text);
    finding->description = NULL;
    finding->text = NULL;
    finding->count = 0;
}

void send_all_findings(void)
{
    FILE *events = findings.has_counts ? events_open(checker.events_path) : NULL;
    if (!events)
        return;
    for (enum bug_kind kind = 0; kind < BUG_KIND_COUNT; kind++)
        for (struct finding *finding = findings.by_location[kind]; finding; finding = finding->hh.next)
            if (finding->count && !finding->awaited)
                send(events, kind, finding);
    event_add(events, "process", "%d", getpid());
    event_add(events, "sees_host", "%d", is_host_instrumented());
    event_add(events, "launches", "%" PRIu64, findings.launches);
    event_add(events, "failed_launches", "%" PRIu64, findings.failed_launches);
    event_end(events);
    events_close(events);
    findings.launches = findings.failed_launches = 0;
    findings.has_new = findings.has_counts = false;
    findings.sent_at = seconds_now();
}

void withdraw_findings(const struct object *object)
{
    struct finding *finding, *following;
    HASH_ITER(hh, findings.by_location[BUG_STALE_DATA], finding, following)
    {
        if (finding->awaited != object)
            continue;
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it loses track of the table */
        HASH_DEL(findings.by_location[BUG_STALE_DATA], finding);
        fclose(finding->description);
        free(finding->text);
        free(finding->location);
        free(finding);
    }
}

void send_last_findings(void)
{
    for (struct finding *finding = findings.by_location[BUG_STALE_DATA]; finding;
         finding = finding->hh.next) {
        findings.has_counts |= finding->awaited != NULL;
        finding->awaited = NULL;
    }
    send_all_findings();
}

void send_findings(void)
{
    if (findings.has_new || seconds_now() - findings.sent_at > SECONDS_BETWEEN_COUNTS)
        send_all_findings();
}

void send_new_findings(void)
{
    if (findings.has_new)
        send_all_findings();
}

void send_overdue_findings(void)
{
    if (findings.has_new && seconds_now() - findings.found_at > OVERDUE_SECONDS)
        send_all_findings();
}

void count_launch(void)
{
    findings.launches++;
    findings.has_counts = true;
    send_findings();
}

void count_failed_launch(void)
{
    findings.failed_launches++;
    findings.has_counts = true;
    /* A failure may end the program, with no exit handlers. */
    send_all_findings();
}
