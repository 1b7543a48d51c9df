#include "check/host/leftovers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <utlist.h>

#include "check/findings.h"
#include "check/host/watch.h"

enum { MOST_LEFTOVERS = 32 };

struct leftover {
    enum bug_kind kind;
    const char *begin;
    uint64_t bytes, wrong_count;
    bool *is_wrong;
    char *values;      /* code that is not instrumented may write there unseen */
    const void *block; /* as remember_block has it */
    char *name, *directive;
    struct leftover *prev, *next;
};

static struct leftover *leftovers; /* oldest first */
static unsigned count;

static void drop(struct leftover *leftover)
{
    watch_range(leftover->begin, leftover->bytes, -1);
    DL_DELETE(leftovers, leftover); /* NOLINT(clang-analyzer-core.NullDereference): it is in the list */
    count--;
    free(leftover->is_wrong);
    free(leftover->values);
    free(leftover->name);
    free(leftover->directive);
    free(leftover);
}

static void leave(enum bug_kind kind, const struct object *object, uint64_t offset, uint64_t bytes,
                  enum byte_state state, const char *directive)
{
    if (!is_host_instrumented() || !is_wanted(kind) || !directive || !object->states ||
        !memchr(object->states + offset, state, bytes))
        return;
    overwrite_leftovers(object->host + offset, bytes);
    if (leftovers && count == MOST_LEFTOVERS)
        drop(leftovers);
    struct leftover *leftover = zeroed(1, sizeof *leftover);
    *leftover = (struct leftover){kind,
                                  object->host + offset,
                                  bytes,
                                  .is_wrong = zeroed(bytes, sizeof(bool)),
                                  .values = memcpy(zeroed(bytes, 1), object->host + offset, bytes),
                                  .block = object->host_block,
                                  .name = copy_of(object->name ? object->name : ""),
                                  .directive = copy_of(directive)};
    for (uint64_t i = offset; i < offset + bytes; i++) {
        leftover->is_wrong[i - offset] =
            object->states[i] == state && (state == BYTE_UNWRITTEN || object->start[i] != object->host[i]);
        leftover->wrong_count += leftover->is_wrong[i - offset];
    }
    DL_APPEND(leftovers, leftover);
    count++;
    watch_range(leftover->begin, bytes, 1);
}

void leave_unwritten(const struct object *object, uint64_t offset, uint64_t bytes)
{
    leave(BUG_UNINITIALIZED, object, offset, bytes, BYTE_UNWRITTEN, running_directive());
}

void leave_outdated(const struct object *object)
{
    leave(BUG_STALE_DATA, object, 0, object->host_bytes, BYTE_WRITTEN, object->made.line);
}

void overwrite_leftovers(const char *begin, uint64_t bytes)
{
    struct leftover *leftover, *following;
    DL_FOREACH_SAFE(leftovers, leftover, following)
    {
        const char *end = MIN(begin + bytes, leftover->begin + leftover->bytes);
        for (const char *byte = MAX(begin, leftover->begin); byte < end; byte++) {
            leftover->wrong_count -= leftover->is_wrong[byte - leftover->begin];
            leftover->is_wrong[byte - leftover->begin] = false;
        }
        if (leftover->wrong_count == 0)
            drop(leftover);
    }
}

static void report(const struct leftover *leftover, const char *place)
{
    FILE *event = begin_finding(leftover->kind, NULL, NULL, leftover->directive);
    if (!event)
        return;
    bool is_lost = leftover->kind == BUG_STALE_DATA;
    event_add(event, "what",
              is_lost
                  ? "a kernel's changes to '%s' are not copied back, and the host then reads the old values"
                  : "bytes of '%s' that nothing has written are copied back, and the host then reads them",
              leftover->name);
    event_add(event, "cause", is_lost ? "lost-result" : "unwritten-copy");
    event_add(event, "call", "read %s", place_of_host(place).text);
}

void read_leftovers(const char *begin, uint64_t bytes, const char *place)
{
    struct leftover *leftover, *following;
    DL_FOREACH_SAFE(leftovers, leftover, following)
    {
        uint64_t offset = (uintptr_t)begin - (uintptr_t)leftover->begin;
        if (offset >= leftover->bytes || bytes > leftover->bytes - offset)
            continue;
        /* A value of which a part is written may be a struct with padding. */
        bool is_wrong = leftover->kind == BUG_STALE_DATA
                            ? memchr(leftover->is_wrong + offset, true, bytes) != NULL
                            : !memchr(leftover->is_wrong + offset, false, bytes);
        if (!is_wrong)
            continue;
        if (is_still_allocated(leftover->block) && memcmp(begin, leftover->values + offset, bytes) == 0)
            report(leftover, place);
        /* Zeros that such code has put there look like those that were. */
        drop(leftover);
    }
}
