#include "base/events.h"

#include <errno.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

void event_add(FILE *event, const char *key, const char *format, ...)
{
    fprintf(event, "%s%c", key, '\0');
    va_list arguments;
    va_start(arguments, format);
    vfprintf(event, format, arguments);
    va_end(arguments);
    fputc('\0', event);
}

void event_end(FILE *event)
{
    fputc('\0', event);
}

FILE *events_open(const char *path)
{
    FILE *events = fopen(path, "a+e");
    if (events)
        TEMP_FAILURE_RETRY(flock(fileno(events), LOCK_EX));
    return events;
}

void events_close(FILE *events)
{
    fflush(events);
    /* Closing is not enough if another thread has forked meanwhile. */
    flock(fileno(events), LOCK_UN);
    fclose(events);
}

void *events_reserve(const char *path, size_t bytes)
{
    FILE *events = events_open(path);
    if (!events)
        return NULL;
    int file = fileno(events);
    off_t end = lseek(file, 0, SEEK_END);
    void *stretch = end >= 0 && ftruncate(file, end + (off_t)bytes) == 0
                        ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, end)
                        : MAP_FAILED;
    events_close(events);
    return stretch == MAP_FAILED ? NULL : stretch;
}
