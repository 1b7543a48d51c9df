/* How a program tells the `heddle` command that runs it what happens: by adding events to a file. An event is
 * pairs of a key and a value, each ended by a zero byte, and then an empty key. */
#ifndef HEDDLE_BASE_EVENTS_H
#define HEDDLE_BASE_EVENTS_H

#include <stdio.h>

void event_add(FILE *event, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));
void event_end(FILE *event);

/* Whatever is written between these two stays together, whichever other threads and processes write. Null if
 * the file is out of reach, as after the command has ended. */
FILE *events_open(const char *path);
void events_close(FILE *events);

/* Adds zeros to the file, and maps them for the caller to fill. All who write to that file have to do so this
 * way, with whole pages. Null if the file is out of reach. */
void *events_reserve(const char *path, size_t bytes);

#endif
