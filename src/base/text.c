#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

char *heddle_format(struct heddle_error *error, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0)
        return text;
    heddle_out_of_memory(error);
    return NULL;
}
