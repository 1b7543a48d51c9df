#ifndef HEDDLE_RUNTIME_CPU_LIST_REAL_H
#define HEDDLE_RUNTIME_CPU_LIST_REAL_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* As flang's list-directed output has a real: in the fewest digits that tell it from all others. Returns as
 * fprintf does. */
static inline int print_list_real(FILE *stream, double value, bool is_single)
{
    static const char zeros[] = "0000000000000000";
    if (!isfinite(value))
        return fprintf(stream, "%s", isnan(value) ? "NaN" : value < 0 ? "-Inf" : "Inf");
    char text[sizeof "1.2345678901234567e+308"];
    double size = fabs(value);
    int decimals = -1;
    do
        snprintf(text, sizeof text, "%#.*e", ++decimals, size);
    while (decimals < DBL_DECIMAL_DIG - 1 && (is_single ? strtof(text, NULL) : strtod(text, NULL)) != size);
    const char *sign = signbit(value) ? "-" : "", *exponent = strchr(text, 'e'),
               *fraction = exponent - decimals;
    int whole_digits = (int)strtol(exponent + 1, NULL, 10) + 1;
    if (whole_digits < 0 || whole_digits > (is_single ? FLT_DIG : DBL_DIG))
        return fprintf(stream, "%s%c.%.*sE%s", sign, *text, decimals, fraction, exponent + 1);
    if (whole_digits == 0)
        return fprintf(stream, "%s.%c%.*s", sign, *text, decimals, fraction);
    int before = whole_digits - 1 < decimals ? whole_digits - 1 : decimals;
    return fprintf(stream, "%s%c%.*s%.*s.%.*s", sign, *text, before, fraction, whole_digits - 1 - before,
                   zeros, decimals - before, fraction + before);
}

#endif
