/* The str functions of <string.h> and <strings.h> that keep no state. */
#include <stdint.h>

#include "device/libc/libc.h"

size_t strnlen(const char *text, size_t limit)
{
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

size_t strlen(const char *text)
{
    return strnlen(text, SIZE_MAX);
}

int strncmp(const char *left, const char *right, size_t limit)
{
    for (size_t i = 0; i < limit; i++)
        if (left[i] != right[i] || !left[i])
            return (unsigned char)left[i] - (unsigned char)right[i];
    return 0;
}

int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, SIZE_MAX);
}

int strncasecmp(const char *left, const char *right, size_t limit)
{
    for (size_t i = 0; i < limit; i++) {
        int difference = tolower((unsigned char)left[i]) - tolower((unsigned char)right[i]);
        if (difference || !left[i])
            return difference;
    }
    return 0;
}

int strcasecmp(const char *left, const char *right)
{
    return strncasecmp(left, right, SIZE_MAX);
}

/* Returns the end of the copy, which it does not terminate. */
static char *copy_characters(char *restrict destination, const char *restrict source, size_t limit)
{
    for (; limit && *source; limit--)
        *destination++ = *source++;
    return destination;
}

char *stpcpy(char *restrict destination, const char *restrict source)
{
    char *end = copy_characters(destination, source, SIZE_MAX);
    *end = 0;
    return end;
}

char *strcpy(char *restrict destination, const char *restrict source)
{
    stpcpy(destination, source);
    return destination;
}

char *strncpy(char *restrict destination, const char *restrict source, size_t bytes)
{
    for (char *end = copy_characters(destination, source, bytes); end < destination + bytes; end++)
        *end = 0;
    return destination;
}

char *strncat(char *restrict destination, const char *restrict source, size_t limit)
{
    *copy_characters(destination + strlen(destination), source, limit) = 0;
    return destination;
}

char *strcat(char *restrict destination, const char *restrict source)
{
    return strncat(destination, source, SIZE_MAX);
}

char *strndup(const char *text, size_t limit)
{
    char *copy = malloc(strnlen(text, limit) + 1);
    if (copy)
        *copy_characters(copy, text, limit) = 0;
    return copy;
}

char *strdup(const char *text)
{
    return strndup(text, SIZE_MAX);
}

char *strchr(const char *text, int c)
{
    for (; *text != (char)c; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strrchr(const char *text, int c)
{
    const char *last = NULL;
    do {
        if (*text == (char)c)
            last = text;
    } while (*text++);
    return (char *)last;
}

char *strstr(const char *text, const char *part)
{
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

size_t strspn(const char *text, const char *accepted)
{
    size_t length = 0;
    while (text[length] && strchr(accepted, text[length]))
        length++;
    return length;
}

size_t strcspn(const char *text, const char *rejected)
{
    size_t length = 0;
    while (!strchr(rejected, text[length]))
        length++;
    return length;
}

char *strpbrk(const char *text, const char *wanted)
{
    text += strcspn(text, wanted);
    return *text ? (char *)text : NULL;
}
