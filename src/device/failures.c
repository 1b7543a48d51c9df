/* The ways in which device code gives up: abort, exit, assert and OpenMP's error directive. */
#include "abi/device.h"
#include "device/platform.h"

enum { TEXT_BYTES = 400, SEVERITY_WARNING = 1, DECIMAL = 10 };

struct text {
    char characters[TEXT_BYTES];
    uint32_t length;
};

static __attribute__((noinline)) void append(struct text *text, const char *part)
{
    while (*part && text->length < TEXT_BYTES - 1)
        text->characters[text->length++] = *part++;
    text->characters[text->length] = '\0';
}

static void append_number(struct text *text, uint32_t number)
{
    char digits[sizeof "4294967295"] = {0};
    char *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + number % DECIMAL);
    while (number /= DECIMAL);
    append(text, first);
}

_Noreturn EXPANDED void abort(void)
{
    __heddle_fail("abort was called", NULL);
}

_Noreturn EXPANDED void exit(int)
{
    __heddle_fail("exit was called", NULL);
}

_Noreturn __attribute__((noinline)) void __assert_fail(const char *condition, const char *file, unsigned line,
                                                       const char *)
{
    struct text what = {0}, where = {0};
    append(&what, HEDDLE_ASSERTION_PREFIX);
    append(&what, condition);
    append(&what, "` failed");
    append(&where, file);
    append(&where, ":");
    append_number(&where, line);
    __heddle_fail(what.characters, where.characters);
}

EXPANDED void __kmpc_error(void *, int severity, const char *message)
{
    if (!message)
        message = "an error directive was reached";
    if (severity != SEVERITY_WARNING)
        __heddle_fail(message, NULL);
    /* NOLINTNEXTLINE(clang-analyzer-security.VAList): the device's vprintf takes packed arguments */
    vprintf("warning: %s\n", (void *)&message);
}
