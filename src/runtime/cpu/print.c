/* The C library does the formatting, one conversion at a time. */
#include "runtime/cpu/print.h"

#include <ctype.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "abi/fortran.h"
#include "runtime/cpu/list_real.h"

#include "base/bounds.h"

static const char flag_letters[] = "-+ #0'";

struct printer {
    FILE *stream;
    const char *format; /* what is left of it */
    const char *arguments;
    size_t offset; /* of the next argument */
    int64_t printed;
};

struct conversion {
    char flags[sizeof flag_letters];
    int width;
    int precision;     /* negative if there is none */
    unsigned elements; /* of an OpenCL vector; else 0 */
    size_t integer_bytes;
    char letter;
};

static void take_argument(struct printer *printer, void *value, size_t bytes)
{
    printer->offset = roundup(printer->offset, bytes);
    /* A call with too few arguments may have none at all. */
    if (printer->arguments)
        memcpy(value, printer->arguments + printer->offset, bytes);
    printer->offset += bytes;
}

static bool skip(struct printer *printer, const char *text)
{
    size_t length = strlen(text);
    if (strncmp(printer->format, text, length) != 0)
        return false;
    printer->format += length;
    return true;
}

static int parse_amount(struct printer *printer)
{
    int amount = 0;
    if (skip(printer, "*")) {
        take_argument(printer, &amount, sizeof amount);
    } else if (isdigit((unsigned char)*printer->format)) {
        long written = strtol(printer->format, (char **)&printer->format, 10);
        amount = (int)MIN(written, INT_MAX);
    }
    return amount;
}

static size_t parse_length(struct printer *printer)
{
    static const struct {
        const char *text;
        size_t bytes;
    } lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8},
                   {"j", 8},  {"z", 8},  {"t", 8}, {"L", 8},  {"q", 8}};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (skip(printer, lengths[i].text))
            return lengths[i].bytes;
    return sizeof(int);
}

static struct conversion parse_conversion(struct printer *printer)
{
    struct conversion conversion = {0};
    for (; *printer->format && strchr(flag_letters, *printer->format); printer->format++)
        if (!strchr(conversion.flags, *printer->format))
            conversion.flags[strlen(conversion.flags)] = *printer->format;
    conversion.width = parse_amount(printer);
    conversion.precision = skip(printer, ".") ? parse_amount(printer) : -1;
    if (*printer->format == 'v' && isdigit((unsigned char)printer->format[1]) && skip(printer, "v"))
        conversion.elements = (unsigned)parse_amount(printer);
    conversion.integer_bytes = parse_length(printer);
    conversion.letter = *printer->format;
    if (conversion.letter)
        printer->format++;
    return conversion;
}

/* Prints the next argument as `type`, with this length modifier. */
#define PRINT_AS(type, modifier)                                                                         \
    do {                                                                                                 \
        type value = 0;                                                                                  \
        take_argument(printer, &value, sizeof(type));                                                    \
        char single[sizeof "%*.*hhd" + sizeof conversion->flags];                                        \
        snprintf(single, sizeof single, "%%%s*.*%s%c", conversion->flags, modifier, conversion->letter); \
        return fprintf(printer->stream, single, conversion->width, conversion->precision, value);        \
    } while (0)

static int store_count(struct printer *printer, size_t bytes)
{
    void *count = NULL;
    take_argument(printer, &count, sizeof count);
    if (count)
        memcpy(count, &printer->printed, bytes);
    return 0;
}

static int print_text(struct printer *printer, const char *start)
{
    size_t length = (size_t)(printer->format - start);
    return fwrite(start, 1, length, printer->stream) == length ? (int)length : -1;
}

static int print_conversion(struct printer *printer, const struct conversion *conversion, const char *start)
{
    bool is_long = conversion->integer_bytes == sizeof(long);
    if (!conversion->letter)
        return print_text(printer, start);
    if (strchr("diouxXbB", conversion->letter)) {
        if (is_long)
            PRINT_AS(long, "l");
        if (conversion->integer_bytes == sizeof(int))
            PRINT_AS(int, "");
        PRINT_AS(int, conversion->integer_bytes == sizeof(short) ? "h" : "hh");
    }
    if (strchr("fFeEgGaA", conversion->letter))
        PRINT_AS(double, "");
    if (conversion->letter == HEDDLE_LIST_REAL) {
        double value = 0;
        take_argument(printer, &value, sizeof value);
        return print_list_real(printer->stream, value, !is_long);
    }
    if (strchr("cC", conversion->letter))
        PRINT_AS(int, is_long ? "l" : "");
    if (strchr("sSp", conversion->letter))
        PRINT_AS(void *, is_long ? "l" : "");
    if (conversion->letter == 'n')
        return store_count(printer, conversion->integer_bytes);
    if (conversion->letter == '%')
        return fputc('%', printer->stream) == EOF ? -1 : 1;
    return print_text(printer, start);
}

/* A vector's elements are not promoted. One of three takes the room of four. */
static int print_vector(struct printer *printer, const struct conversion *conversion, const char *start)
{
    enum { MAX_ELEMENTS = 16 };
    size_t bytes = conversion->integer_bytes, room = conversion->elements + (conversion->elements == 3);
    bool is_real = strchr("fFeEgGaA", conversion->letter);
    if (!conversion->letter || room > MAX_ELEMENTS || !powerof2(room) ||
        (is_real ? bytes < sizeof(_Float16) : !strchr("diouxX", conversion->letter)))
        return print_text(printer, start);
    char vector[sizeof(double[MAX_ELEMENTS])] = {0};
    take_argument(printer, vector, room * bytes);
    int printed = 0;
    for (unsigned i = 0; i < conversion->elements; i++) {
        union {
            _Float16 half;
            float narrow;
            double wide;
        } element = {.wide = 0};
        memcpy(&element, vector + i * bytes, bytes);
        if (is_real && bytes < sizeof(double))
            element.wide = bytes == sizeof(float) ? element.narrow : (float)element.half;
        struct printer single = {
            .stream = printer->stream, .format = printer->format, .arguments = (const char *)&element};
        int length =
            i > 0 && fputc(',', printer->stream) == EOF ? -1 : print_conversion(&single, conversion, start);
        if (length < 0)
            return -1;
        printed += length + (i > 0);
    }
    return printed;
}

static int print_piece(struct printer *printer)
{
    const char *start = printer->format;
    if (!skip(printer, "%")) {
        printer->format = strchrnul(start, '%');
        return print_text(printer, start);
    }
    struct conversion conversion = parse_conversion(printer);
    return conversion.elements ? print_vector(printer, &conversion, start)
                               : print_conversion(printer, &conversion, start);
}

int print_packed(FILE *stream, const char *format, const void *arguments)
{
    if (!format)
        return -1;
    struct printer printer = {.stream = stream, .format = format, .arguments = arguments};
    int piece = 0;
    /* Locked throughout, so that the text of different blocks does not mix. */
    flockfile(stream);
    while (*printer.format && (piece = print_piece(&printer)) >= 0)
        printer.printed += piece;
    funlockfile(stream);
    return piece < 0 || printer.printed > INT_MAX ? -1 : (int)printer.printed;
}
