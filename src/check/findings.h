/* The bugs that have been found, as events for `heddle check`. Each kind and source line is described once,
 * and counted after that. */
#ifndef HEDDLE_CHECK_FINDINGS_H
#define HEDDLE_CHECK_FINDINGS_H

#include <stdio.h>

#include "base/events.h"
#include "check/access.h"

/* Counts a bug of this thread, or of the host if that is null. If it is new, returns its event, which has the
 * kind, place and stack, for the caller to add "what" and more to. `location` may be null for the site's. */
FILE *begin_finding(enum bug_kind kind, const struct checked_thread *thread, const struct heddle_site *site,
                    const char *location);
void describe_object(FILE *event, const struct object *object);

struct line_text {
    char text[512];
};

/* "file:line", or the kernel's name if there are no lines. */
struct line_text line_of(const struct checked_thread *thread, const struct heddle_site *site);

/* The place itself if it is not null, else the running directive's, else the caller's on the stack. */
struct caller_text place_of_host(const char *place);
/* Of the calling thread; null for none. */
void set_running_directive(const char *place);
const char *running_directive(void);

/* `how` follows "a read of 4 bytes". It returns as begin_finding does. */
FILE *report_access(enum bug_kind kind, const struct object *object, const struct access *access,
                    const char *how, ...) __attribute__((format(printf, 4, 5)));
/* The access lies outside the object. */
void report_stray(const struct object *object, const struct access *access);
void report_race(const struct object *object, const struct access *access, struct record rival,
                 const char *cause);

void note_host_origin(struct origin *origin, const char *verb);

/* New findings go at once, and counts now and then. */
void send_findings(void);
void send_new_findings(void);
void send_all_findings(void);
/* A program may mean a kernel to use a variable's first value, if it has given one and sends another later.
 * So that finding waits for the program's end, unless the object is sent. */
void withdraw_findings(const struct object *object);
void send_last_findings(void);
/* For the middle of a launch, which may never end. */
void send_overdue_findings(void);
/* At a launch's start, as a crash may keep it from ending. */
void count_launch(void);
void count_failed_launch(void);

#endif
