#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/settings.h"

void heddle_log(const char *format, ...)
{
    struct heddle_error ignored;
    const struct heddle_settings *settings = heddle_settings_get(&ignored);
    if (!settings || !settings->log)
        return;

    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "heddle: %s\n", message);
}
