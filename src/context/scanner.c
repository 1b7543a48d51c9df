#include "context/scanner.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>

#include "base/names.h"
#include "base/status.h"

enum { LONGEST_QUOTE = 40 };

/* Not <ctype.h>, whose answers depend on the program's locale. */
static bool is_word_letter(char letter)
{
    return (letter >= '0' && letter <= '9') || letter == '_' ||
           ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

static bool is_name_letter(char letter)
{
    return is_word_letter(letter) || letter == '.' || letter == '-' || letter == '+';
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

bool scanner_fail(const struct scanner *scanner, const char *where, const char *format, ...)
{
    int column = 1;
    for (const char *byte = scanner->text; byte < where; byte++)
        column += !continues_character(*byte);
    struct heddle_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    heddle_refuse(HEDDLE_BAD_ARGUMENT, "column %d: %s", column, cause.message);
    return false;
}

bool scanner_expected(struct scanner *scanner, const char *what)
{
    const char *at = skip_space(scanner);
    if (!*at)
        return scanner_fail(scanner, at, "expected %s, but the text ends.", what);
    int length = 1;
    while (length < LONGEST_QUOTE &&
           (is_word_letter(*at) ? is_word_letter(at[length]) : continues_character(at[length])))
        length++;
    return scanner_fail(scanner, at, "expected %s, but found '%.*s'.", what, length, at);
}

/* The length of the first of these, which end with null, that the text starts with; else 0. */
static size_t length_of_any(const char *text, const char *const *choices)
{
    for (; *choices; choices++)
        if (strncmp(text, *choices, strlen(*choices)) == 0)
            return strlen(*choices);
    return 0;
}

const char *skip_space(struct scanner *scanner)
{
    /* With a pragma's line breaks, and the no-break space and byte order mark that come with pasted text. */
    static const char *const spaces[] = {" ",    "\t",     "\n",       "\r",           "\f", "\v",
                                         "\\\n", "\\\r\n", "\xc2\xa0", "\xef\xbb\xbf", NULL};
    for (size_t length; (length = length_of_any(scanner->at, spaces));)
        scanner->at += length;
    return scanner->at;
}

bool accept_sign(struct scanner *scanner, const char *sign)
{
    if (strncmp(skip_space(scanner), sign, strlen(sign)) != 0)
        return false;
    scanner->at += strlen(sign);
    return true;
}

bool expect_sign(struct scanner *scanner, const char *sign)
{
    char quoted[sizeof "'&&'"];
    snprintf(quoted, sizeof quoted, "'%s'", sign);
    return accept_sign(scanner, sign) || scanner_expected(scanner, quoted);
}

bool accept_call(struct scanner *scanner, const char *word)
{
    const char *start = skip_space(scanner);
    if (strncasecmp(start, word, strlen(word)) != 0)
        return false;
    scanner->at += strlen(word);
    if (accept_sign(scanner, "("))
        return true;
    scanner->at = start;
    return false;
}

static const char *end_name(struct scanner *scanner, const char *name)
{
    *scanner->room++ = '\0';
    return name;
}

const char *scan_name(struct scanner *scanner, const char *what)
{
    static const char *const quotes[] = {"\"", "'", "“", "”", "‘", "’", NULL};
    const char *start = skip_space(scanner), *name = scanner->room;
    size_t quote = length_of_any(start, quotes);
    for (scanner->at += quote;; scanner->at++) {
        char letter = *scanner->at;
        if (quote ? (unsigned char)letter < ' ' || length_of_any(scanner->at, quotes)
                  : !is_name_letter(letter))
            break;
        *scanner->room++ = (char)(letter >= 'A' && letter <= 'Z' ? letter | 0x20 : letter);
    }
    if (quote && !length_of_any(scanner->at, quotes)) {
        scanner_fail(scanner, start, "this quote is never closed.");
        return NULL;
    }
    if (scanner->room == name) {
        scanner_expected(scanner, what);
        return NULL;
    }
    if (quote)
        scanner->at += length_of_any(scanner->at, quotes);
    return end_name(scanner, name);
}

const char *scan_choice(struct scanner *scanner, const char *what, const char *const *names)
{
    const char *start = skip_space(scanner), *name = scan_name(scanner, what);
    for (const char *const *valid = names; name && *valid; valid++)
        if (strcmp(*valid, name) == 0)
            return *valid;
    if (name)
        scanner_fail(scanner, start, "'%.*s' is not %s. Did you mean '%s'? The valid names are %s.",
                     LONGEST_QUOTE, name, what, nearest_name(name, strlen(name), names),
                     list_names(names).text);
    return NULL;
}

/* Whether two bytes would become one word or one character without the space between them. */
static bool would_join(char first, char second)
{
    return (is_word_letter(first) && is_word_letter(second)) || continues_character(second);
}

const char *scan_text(struct scanner *scanner, const char *ends, const char *what)
{
    const char *text = scanner->room;
    for (int depth = 0;;) {
        const char *before = scanner->at;
        char letter = *skip_space(scanner);
        if (!letter || strchr("{}", letter) || (depth == 0 && (strchr(")]", letter) || strchr(ends, letter))))
            break;
        if (scanner->at > before && scanner->room > text && would_join(scanner->room[-1], letter))
            *scanner->room++ = ' ';
        depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
        *scanner->room++ = *scanner->at++;
    }
    if (scanner->room > text)
        return end_name(scanner, text);
    scanner_expected(scanner, what);
    return NULL;
}
