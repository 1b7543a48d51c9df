#include "runtime/bundle/record.h"

#include <stdlib.h>
#include <string.h>

#include "base/events.h"
#include "runtime/bundle/precompile.h"

enum { RECORD_ALIGNMENT = 8 };

_Static_assert(sizeof(struct heddle_record_head) == 56 && sizeof(struct heddle_bundle_header) == 16,
               "the format is stored");

static const char *take(const char **at, const char *end, uint64_t bytes)
{
    const char *start = *at;
    *at = start && bytes <= (uint64_t)(end - start) ? start + bytes : NULL;
    return *at ? start : NULL;
}

static const char *take_text(const char **at, const char *end, uint64_t bytes)
{
    const char *text = take(at, end, bytes);
    return text && bytes > 0 && !text[bytes - 1] ? text : NULL;
}

static size_t padding_after(const struct heddle_record_head *head)
{
    return -(head->name_bytes + head->selector_bytes + head->content_bytes) % RECORD_ALIGNMENT;
}

bool record_read(const char **at, const char *end, struct record *record)
{
    struct heddle_record_head head;
    const char *next = *at;
    if (!take(&next, end, sizeof head))
        return false;
    memcpy(&head, *at, sizeof head);
    *record = (struct record){
        .kind = head.kind,
        .subject = {head.subject[0], head.subject[1]},
        .specialization = {{head.block[0], head.block[1], head.block[2]}, .range = head.range},
        .bytes = head.content_bytes};
    record->name = take_text(&next, end, head.name_bytes);
    record->selector = take_text(&next, end, head.selector_bytes);
    record->content = take(&next, end, head.content_bytes);
    if (!take(&next, end, padding_after(&head)) || !record->name || !record->selector)
        return false;
    *at = next;
    return true;
}

static void put(FILE *stream, const void *content, size_t bytes)
{
    if (bytes)
        (void)fwrite(content, bytes, 1, stream); /* NOLINT(cert-err33-c): the caller asks ferror */
}

void record_write(FILE *stream, const struct record *record)
{
    const char *name = record->name ? record->name : "", *selector = record->selector ? record->selector : "";
    const uint32_t *block = record->specialization.block;
    const struct heddle_record_head head = {
        .subject = {record->subject.low64, record->subject.high64},
        .kind = record->kind,
        .range = record->specialization.range,
        .block = {block[0], block[1], block[2]},
        .name_bytes = (uint32_t)strlen(name) + 1,
        .selector_bytes = strlen(selector) + 1,
        .content_bytes = record->bytes,
    };
    put(stream, &head, sizeof head);
    put(stream, name, head.name_bytes);
    put(stream, selector, head.selector_bytes);
    put(stream, record->content, record->bytes);
    put(stream, (char[RECORD_ALIGNMENT]){0}, padding_after(&head));
}

void record_in_journal(const struct record *record)
{
    const char *path = secure_getenv(JOURNAL_VARIABLE);
    FILE *journal = path ? events_open(path) : NULL;
    if (!journal)
        return;
    record_write(journal, record);
    events_close(journal);
}
