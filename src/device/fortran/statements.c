/* `stop`, and list-directed output. A statement gathers a format and its arguments for one printf, so that
 * the lines of different threads do not mix. */
#include "abi/fortran.h"
#include "device/fortran/descriptor.h"

EXPANDED _Noreturn void _FortranAStopStatement(int code, bool is_error, bool is_quiet)
{
    if (code && !is_quiet)
        __heddle_print_error(is_error ? "ERROR STOP %d\n" : "STOP %d\n", &code);
    __heddle_fail("it has reached a stop statement", NULL);
}

EXPANDED _Noreturn void _FortranAStopStatementText(const char *text, size_t length, bool is_error,
                                                   bool is_quiet)
{
    struct {
        int length;
        const char *text;
    } arguments = {(int)length, text};
    if (!is_quiet)
        __heddle_print_error(is_error ? "ERROR STOP %.*s\n" : "STOP %.*s\n", &arguments);
    __heddle_fail("it has reached a stop statement", NULL);
}

EXPANDED _Noreturn void _FortranAReportFatalUserError(const char *message, const char *, int)
{
    __heddle_fail(message, NULL);
}

enum {
    ERROR_UNIT = 0,
    OUTPUT_UNIT = 6,
    DEFAULT_UNIT = -1,
    MOST_ITEMS = 64,
    FORMAT_BYTES = 1024,
    LONGEST_PIECE = 16
};

struct statement {
    bool is_error, follows_text;
    uint32_t length, count;
    uint64_t arguments[MOST_ITEMS];
    char format[FORMAT_BYTES];
};

static void send(struct statement *statement)
{
    statement->format[statement->length] = '\0';
    if (statement->is_error)
        __heddle_print_error(statement->format, statement->arguments);
    else
        vprintf(statement->format, statement->arguments);
    statement->length = statement->count = 0;
}

static __attribute__((noinline)) void append(struct statement *statement, const char *piece,
                                             bool has_argument, uint64_t argument)
{
    if (statement->length + LONGEST_PIECE > FORMAT_BYTES || statement->count == MOST_ITEMS)
        send(statement);
    while (*piece)
        statement->format[statement->length++] = *piece++;
    if (has_argument)
        statement->arguments[statement->count++] = argument;
    statement->follows_text = false;
}

struct statement *_FortranAioBeginExternalListOutput(int unit, const char *, int)
{
    struct statement *statement = malloc(sizeof *statement);
    if (!statement)
        __heddle_fail("there is no memory left to print", NULL);
    if (unit != ERROR_UNIT && unit != OUTPUT_UNIT && unit != DEFAULT_UNIT)
        __heddle_fail("a kernel can write only to the units 0 and 6", NULL);
    statement->is_error = unit == ERROR_UNIT;
    statement->follows_text = false;
    statement->length = statement->count = 0;
    return statement;
}

int _FortranAioEndIoStatement(struct statement *statement)
{
    append(statement, "\n", false, 0);
    send(statement);
    free(statement);
    return 0;
}

bool _FortranAioOutputAscii(struct statement *statement, const char *text, size_t length)
{
    append(statement, statement->follows_text ? "" : " ", false, 0);
    for (size_t i = 0; i < length; i++)
        append(statement, text[i] == '%' ? "%%" : (const char[]){text[i], '\0'}, false, 0);
    statement->follows_text = true;
    return true;
}

bool _FortranAioOutputLogical(struct statement *statement, bool truth)
{
    append(statement, truth ? " T" : " F", false, 0);
    return true;
}

#define OUTPUT_INTEGER(bits)                                                              \
    bool _FortranAioOutputInteger##bits(struct statement *statement, int##bits##_t value) \
    {                                                                                     \
        append(statement, " %ld", true, (uint64_t)(int64_t)value);                        \
        return true;                                                                      \
    }

OUTPUT_INTEGER(8)
OUTPUT_INTEGER(16)
OUTPUT_INTEGER(32)
OUTPUT_INTEGER(64)

static void append_real(struct statement *statement, char before, double value, bool is_single)
{
    append(statement, (const char[]){before, '%', is_single ? 'h' : 'l', HEDDLE_LIST_REAL, '\0'}, true,
           __builtin_bit_cast(uint64_t, value));
}

#define OUTPUT_REAL(bits, type)                                                                 \
    bool _FortranAioOutputReal##bits(struct statement *statement, type value)                   \
    {                                                                                           \
        append_real(statement, ' ', value, sizeof value == sizeof(float));                      \
        return true;                                                                            \
    }                                                                                           \
    bool _FortranAioOutputComplex##bits(struct statement *statement, type real, type imaginary) \
    {                                                                                           \
        append(statement, " ", false, 0);                                                       \
        append_real(statement, '(', real, sizeof real == sizeof(float));                        \
        append_real(statement, ',', imaginary, sizeof real == sizeof(float));                   \
        append(statement, ")", false, 0);                                                       \
        return true;                                                                            \
    }

OUTPUT_REAL(32, float)
OUTPUT_REAL(64, double)

static bool output_element(struct statement *statement, enum type_code type, const void *element,
                           size_t bytes)
{
    const float *single = element;
    const double *wide = element;
    int64_t whole = 0;
    switch (type) {
    case TYPE_REAL_4:
        return _FortranAioOutputReal32(statement, *single);
    case TYPE_REAL_8:
        return _FortranAioOutputReal64(statement, *wide);
    case TYPE_COMPLEX_4:
        return _FortranAioOutputComplex32(statement, single[0], single[1]);
    case TYPE_COMPLEX_8:
        return _FortranAioOutputComplex64(statement, wide[0], wide[1]);
    case TYPE_CHARACTER:
        return _FortranAioOutputAscii(statement, element, bytes);
    case TYPE_LOGICAL_1:
    case TYPE_LOGICAL_2 ... TYPE_LOGICAL_8:
        return _FortranAioOutputLogical(statement, *(const char *)element);
    case TYPE_INTEGER_1 ... TYPE_INTEGER_8:
        __builtin_memcpy((char *)&whole + sizeof whole - bytes, element, bytes);
        return _FortranAioOutputInteger64(statement, whole >> 8 * (sizeof whole - bytes));
    default:
        __heddle_fail("a kernel cannot print a value of this type", NULL);
    }
}

bool _FortranAioOutputDescriptor(struct statement *statement, const struct descriptor *array)
{
#pragma nounroll
    for (int64_t i = 0; i < count_elements(array); i++)
        output_element(statement, array->type, element_at(array, i), array->element_bytes);
    return true;
}
