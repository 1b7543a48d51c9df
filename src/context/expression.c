/* Constant integer expressions, by precedence climbing. */
#include <string.h>
#include <strings.h>

#include "base/bounds.h"
#include "context/scanner.h"

enum { DEEPEST_NESTING = 64 };

/* Longer signs come before those that they start with. */
static const struct operation {
    const char *sign;
    int precedence;
    enum { OR, AND, EQUAL, UNEQUAL, LEFT, RIGHT, AT_MOST, AT_LEAST, BY_FIRST_LETTER } code;
} operations[] = {
    {"||", 1, OR},
    {"&&", 2, AND},
    {"==", 6, EQUAL},
    {"!=", 6, UNEQUAL},
    {"<<", 8, LEFT},
    {">>", 8, RIGHT},
    {"<=", 7, AT_MOST},
    {">=", 7, AT_LEAST},
    {"|", 3, BY_FIRST_LETTER},
    {"^", 4, BY_FIRST_LETTER},
    {"&", 5, BY_FIRST_LETTER},
    {"<", 7, BY_FIRST_LETTER},
    {">", 7, BY_FIRST_LETTER},
    {"+", 9, BY_FIRST_LETTER},
    {"-", 9, BY_FIRST_LETTER},
    {"*", 10, BY_FIRST_LETTER},
    {"/", 10, BY_FIRST_LETTER},
    {"%", 10, BY_FIRST_LETTER},
};

static const struct {
    const char *word;
    bool value;
} truths[] = {{"true", true}, {"false", false}, {".true.", true}, {".false.", false}};

static const char word_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789.";

/* Returns the word's length, or 0. */
static size_t read_truth(const char *text, wide_int *value)
{
    size_t length = strspn(text, word_letters);
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        if (length == strlen(truths[i].word) && strncasecmp(text, truths[i].word, length) == 0) {
            *value = truths[i].value;
            return length;
        }
    }
    return 0;
}

static int digit_of(char letter)
{
    static const char digits[] = "0123456789abcdef";
    const char *found =
        letter ? strchr(digits, letter >= 'A' && letter <= 'F' ? letter | 0x20 : letter) : NULL;
    return found ? (int)(found - digits) : (int)sizeof digits;
}

bool has_variables(const char *expression)
{
    while (*(expression += strcspn(expression, word_letters))) {
        if (digit_of(*expression) >= 10 && !read_truth(expression, &(wide_int){0}))
            return true;
        expression += strspn(expression, word_letters);
    }
    return false;
}

static bool check_size(struct scanner *scanner, const char *where, wide_int value)
{
    const wide_int limit = (wide_int)1 << CONSTANT_BITS;
    return (value < limit && value > -limit) ||
           scanner_fail(scanner, where, "the number is too large; the limit is 2^%d - 1.", CONSTANT_BITS);
}

static bool scan_number(struct scanner *scanner, wide_int *value)
{
    const char *start = scanner->at;
    int base = *start == '0' ? 8 : 10;
    if (strncasecmp(start, "0x", 2) == 0 && digit_of(start[2]) < 16) {
        base = 16;
        scanner->at += 2;
    }
    if (digit_of(*scanner->at) >= base)
        return scanner_expected(scanner, "a constant integer");
    for (*value = 0; digit_of(*scanner->at) < base; scanner->at++) {
        *value = *value * base + digit_of(*scanner->at);
        if (!check_size(scanner, start, *value))
            return false;
    }
    scanner->at += strspn(scanner->at, "uUlL");
    return true;
}

static bool scan_above(struct scanner *scanner, int precedence, int depth, wide_int *value);

static bool scan_operand(struct scanner *scanner, int depth, wide_int *value)
{
    char sign = *skip_space(scanner);
    if (depth > DEEPEST_NESTING)
        return scanner_fail(scanner, scanner->at, "the expression is nested more than %d deep.",
                            DEEPEST_NESTING);
    if (accept_sign(scanner, "("))
        return scan_above(scanner, 0, depth + 1, value) && expect_sign(scanner, ")");
    if (!sign || !strchr("+-!~", sign)) {
        size_t length = read_truth(scanner->at, value);
        scanner->at += length;
        return length || scan_number(scanner, value);
    }
    scanner->at++;
    if (!scan_operand(scanner, depth + 1, value))
        return false;
    if (sign == '!')
        *value = !*value;
    else if (sign != '+')
        *value = sign == '-' ? -*value : ~*value;
    return true;
}

static wide_int apply(const struct operation *operation, wide_int a, wide_int b)
{
    switch (operation->code == BY_FIRST_LETTER ? *operation->sign : (int)operation->code) {
        /* clang-format off */
    case OR: return a || b;
    case AND: return a && b;
    case EQUAL: return a == b;
    case UNEQUAL: return a != b;
    case LEFT: return a * ((wide_int)1 << (int)b);
    case RIGHT: return a >> (int)b;
    case AT_MOST: return a <= b;
    case AT_LEAST: return a >= b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return a < b;
    case '>': return a > b;
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    default: return a % b;
        /* clang-format on */
    }
}

static const struct operation *operation_at(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strncmp(text, operations[i].sign, strlen(operations[i].sign)) == 0)
            return &operations[i];
    return NULL;
}

static bool scan_above(struct scanner *scanner, int precedence, int depth, wide_int *value)
{
    if (!scan_operand(scanner, depth, value))
        return false;
    for (const struct operation *operation;
         (operation = operation_at(skip_space(scanner))) && operation->precedence > precedence;) {
        const char *where = scanner->at;
        scanner->at += strlen(operation->sign);
        wide_int right = 0;
        if (!scan_above(scanner, operation->precedence, depth, &right))
            return false;
        if (strchr("/%", *where) && right == 0)
            return scanner_fail(scanner, where, "this divides by zero.");
        if ((operation->code == LEFT || operation->code == RIGHT) && (right < 0 || right > CONSTANT_BITS))
            return scanner_fail(scanner, where, "a shift has to be by 0 to %d bits.", CONSTANT_BITS);
        *value = apply(operation, *value, right);
        if (!check_size(scanner, where, *value))
            return false;
    }
    return true;
}

bool scan_constant(struct scanner *scanner, wide_int *value)
{
    const char *start = skip_space(scanner);
    return scan_above(scanner, 0, 0, value) && check_size(scanner, start, *value);
}
