#include "cli/event_reader.h"

#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"

json_t *json_from_bytes(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    char *plain = allocated(strdup(text));
    for (char *letter = plain; *letter; letter++)
        if (*letter & 0x80)
            *letter = '?';
    string = allocated(json_string(plain));
    free(plain);
    return string;
}

/* Null if the file ends first. */
static json_t *read_event(FILE *stream)
{
    int first;
    while ((first = getc(stream)) == '\0')
        ; /* empty events */
    ungetc(first, stream);
    json_t *event = allocated(json_object());
    char *key = NULL, *value = NULL;
    size_t key_room = 0, value_room = 0;
    ssize_t length;
    while ((length = getdelim(&key, &key_room, '\0', stream)) > 0 && *key &&
           getdelim(&value, &value_room, '\0', stream) > 0) {
        if (!json_object_get(event, key))
            json_object_set_new(event, key, json_array());
        json_array_append_new(json_object_get(event, key), json_from_bytes(value));
    }
    bool is_whole = length > 0 && !*key;
    free(key);
    free(value);
    if (is_whole)
        return event;
    json_decref(event);
    return NULL;
}

void read_new_events(void *event_reader)
{
    struct event_reader *reader = event_reader;
    FILE *stream = reader->file.stream;
    if (fseek(stream, reader->position, SEEK_SET) != 0)
        return;
    for (json_t *event; (event = read_event(stream));) {
        reader->position = ftell(stream);
        reader->handle(reader->state, event);
        json_decref(event);
    }
}

const char *event_text(const json_t *event, const char *key)
{
    return json_string_value(json_array_get(json_object_get(event, key), 0));
}

long long event_number(const json_t *event, const char *key)
{
    return event_text(event, key) ? strtoll(event_text(event, key), NULL, 10) : 0;
}
