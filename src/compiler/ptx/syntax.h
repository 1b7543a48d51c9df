/* Reads PTX, as LLVM has it in inline assembly: the operands of the statement are $0, $1 and so on. The
 * reader knows the grammar, and nothing of what an instruction means. */
#ifndef HEDDLE_COMPILER_PTX_SYNTAX_H
#define HEDDLE_COMPILER_PTX_SYNTAX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PTX_MOST_MODIFIERS = 16, PTX_MOST_OPERANDS = 8, PTX_MOST_TERMS = 256, PTX_NONE = -1 };

/* A piece of the source. */
struct ptx_text {
    const char *start;
    int length;
};

enum ptx_term_kind {
    PTX_NAME,
    PTX_INTEGER,
    PTX_SINGLE, /* the bits of a float, from 0f3f800000 */
    PTX_DOUBLE,
    PTX_UNARY,
    PTX_BINARY, /* `<` and `>` are the shifts, and `|` also joins the two results of an instruction */
    PTX_ADDRESS,
    PTX_VECTOR,
};

/* An operand, or a part of one. Terms refer to each other by their index in the program. */
struct ptx_term {
    enum ptx_term_kind kind;
    char symbol;
    struct ptx_text name;
    uint64_t bits;
    int first, second;
    int next; /* in a vector */
};

enum ptx_statement_kind { PTX_INSTRUCTION, PTX_OPEN, PTX_CLOSE, PTX_LABEL, PTX_REGISTER };

struct ptx_statement {
    enum ptx_statement_kind kind;
    struct ptx_text source;
    struct ptx_text name; /* the opcode, label or register */
    struct ptx_text modifiers[PTX_MOST_MODIFIERS];
    int modifier_count;
    int operands[PTX_MOST_OPERANDS]; /* the 4 of `.reg .b32 r<4>` is one */
    int operand_count;
    int guard;
};

struct ptx_program {
    struct ptx_statement *statements; /* stb_ds arrays */
    struct ptx_term *terms;
    const char *error;
    struct ptx_text error_source;
};

/* The program points into the text, which ends with a zero. It has to be freed, also if it has an error. */
struct ptx_program ptx_parse(const char *text);
void ptx_free(struct ptx_program *program);

bool ptx_text_is(struct ptx_text text, const char *word);

#endif
