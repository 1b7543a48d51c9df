/* <ctype.h> in the C locale. Programs are compiled against glibc's header, whose macros index its tables, so
 * those are here too. */
#include <stdint.h>

#include "device/libc/libc.h"

#define WITHIN(c, first, last) ((unsigned)(c) - (first) <= (unsigned)(last) - (first))
#define IS_UPPER(c) WITHIN(c, 'A', 'Z')
#define IS_LOWER(c) WITHIN(c, 'a', 'z')
#define IS_DIGIT(c) WITHIN(c, '0', '9')
#define IS_ALPHA(c) (IS_UPPER(c) || IS_LOWER(c))
#define IS_ALNUM(c) (IS_ALPHA(c) || IS_DIGIT(c))
#define IS_XDIGIT(c) (IS_DIGIT(c) || WITHIN(c, 'a', 'f') || WITHIN(c, 'A', 'F'))
#define IS_SPACE(c) ((c) == ' ' || WITHIN(c, '\t', '\r'))
#define IS_BLANK(c) ((c) == ' ' || (c) == '\t')
#define IS_PRINT(c) WITHIN(c, ' ', '~')
#define IS_GRAPH(c) WITHIN(c, '!', '~')
#define IS_CNTRL(c) (WITHIN(c, 0, 127) && !IS_PRINT(c))
#define IS_PUNCT(c) (IS_GRAPH(c) && !IS_ALNUM(c))
#define TO_LOWER(c) ((c) + (IS_UPPER(c) ? 'a' - 'A' : 0))
#define TO_UPPER(c) ((c) - (IS_LOWER(c) ? 'a' - 'A' : 0))

#define FUNCTION(name, rule) \
    int name(int c)          \
    {                        \
        return rule(c);      \
    }

FUNCTION(isupper, IS_UPPER)
FUNCTION(islower, IS_LOWER)
FUNCTION(isdigit, IS_DIGIT)
FUNCTION(isalpha, IS_ALPHA)
FUNCTION(isalnum, IS_ALNUM)
FUNCTION(isxdigit, IS_XDIGIT)
FUNCTION(isspace, IS_SPACE)
FUNCTION(isblank, IS_BLANK)
FUNCTION(isprint, IS_PRINT)
FUNCTION(isgraph, IS_GRAPH)
FUNCTION(iscntrl, IS_CNTRL)
FUNCTION(ispunct, IS_PUNCT)
FUNCTION(tolower, TO_LOWER)
FUNCTION(toupper, TO_UPPER)

/* The bits that glibc's header tests on a little-endian machine. */
#define CLASSES(c)                                                                                       \
    (IS_BLANK(c) | IS_CNTRL(c) << 1 | IS_PUNCT(c) << 2 | IS_ALNUM(c) << 3 | IS_UPPER(c) << 8 |           \
     IS_LOWER(c) << 9 | IS_ALPHA(c) << 10 | IS_DIGIT(c) << 11 | IS_XDIGIT(c) << 12 | IS_SPACE(c) << 13 | \
     IS_PRINT(c) << 14 | IS_GRAPH(c) << 15)

#define ENTRIES_4(rule, c) rule(c), rule((c) + 1), rule((c) + 2), rule((c) + 3)
#define ENTRIES_16(rule, c) \
    ENTRIES_4(rule, c), ENTRIES_4(rule, (c) + 4), ENTRIES_4(rule, (c) + 8), ENTRIES_4(rule, (c) + 12)
#define ENTRIES_64(rule, c) \
    ENTRIES_16(rule, c), ENTRIES_16(rule, (c) + 16), ENTRIES_16(rule, (c) + 32), ENTRIES_16(rule, (c) + 48)
#define ENTRIES_128(rule, c) ENTRIES_64(rule, c), ENTRIES_64(rule, (c) + 64)

/* A table's indices run from -128 to 255, so that it takes a char of either sign, and EOF. */
#define TABLE(name, type, rule)                                                       \
    const type *const *name(void)                                                     \
    {                                                                                 \
        static const type entries[] = {ENTRIES_128(rule, -128), ENTRIES_128(rule, 0), \
                                       ENTRIES_128(rule, 128)};                       \
        static const type *const origin = entries + 128;                              \
        return &origin;                                                               \
    }

TABLE(__ctype_b_loc, uint16_t, CLASSES)
TABLE(__ctype_tolower_loc, int32_t, TO_LOWER)
TABLE(__ctype_toupper_loc, int32_t, TO_UPPER)
