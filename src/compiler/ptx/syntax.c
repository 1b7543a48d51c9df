#include "compiler/ptx/syntax.h"

#include <ctype.h>
#include <stb/stb_ds.h>
#include <stdlib.h>
#include <string.h>

/* After an error it stands at the end of the text, so every loop ends. */
struct reader {
    struct ptx_program program;
    const char *at, *statement;
    int terms_left;
};

bool ptx_text_is(struct ptx_text text, const char *word)
{
    return (size_t)text.length == strlen(word) && (!text.length || !memcmp(text.start, word, text.length));
}

static int fail(struct reader *reader, const char *error)
{
    if (!reader->program.error) {
        reader->program.error = error;
        reader->program.error_source =
            (struct ptx_text){reader->statement, (int)strcspn(reader->statement, ";\n")};
    }
    reader->at += strlen(reader->at);
    return PTX_NONE;
}

static char peek(struct reader *reader)
{
    for (;;) {
        while (isspace((unsigned char)*reader->at))
            reader->at++;
        const char *at = reader->at;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return *at;
        const char *end = at[1] == '/' ? at + strcspn(at, "\n") : strstr(at + 2, "*/");
        if (end) {
            reader->at = at[1] == '/' ? end : end + 2;
        } else {
            reader->statement = at;
            fail(reader, "a comment does not end");
        }
    }
}

static bool accept(struct reader *reader, char symbol)
{
    if (peek(reader) != symbol)
        return false;
    reader->at++;
    return true;
}

static void expect(struct reader *reader, char symbol, const char *error)
{
    if (!accept(reader, symbol))
        fail(reader, error);
}

static int letter_length(const char *at)
{
    static const char unique[] = "${:uid}"; /* for %= */
    if (strncmp(at, unique, strlen(unique)) == 0)
        return (int)strlen(unique);
    if (at[0] == ':' && at[1] == ':')
        return 2;
    return isalnum((unsigned char)*at) || *at == '_' || *at == '$' || *at == '%';
}

static struct ptx_text read_word(struct reader *reader, bool has_dots)
{
    /* An `asm` without operands keeps its doubled percent signs. */
    if (peek(reader) == '%' && reader->at[1] == '%')
        reader->at++;
    const char *start = reader->at;
    for (int length; (length = has_dots && *reader->at == '.' ? 1 : letter_length(reader->at));)
        reader->at += length;
    struct ptx_text word = {start, (int)(reader->at - start)};
    if (!word.length)
        fail(reader, "a name or a number is missing");
    return word;
}

static int add_term(struct reader *reader, struct ptx_term term)
{
    term.next = PTX_NONE;
    arrput(reader->program.terms, term);
    return (int)arrlen(reader->program.terms) - 1;
}

static int read_number(struct reader *reader)
{
    enum { SINGLE_DIGITS = 8, DOUBLE_DIGITS = 16 };
    const char *start = reader->at;
    int form = start[0] == '0' ? tolower((unsigned char)start[1]) : 0;
    char after_digits = start[strspn(start, "0123456789")], *end;
    struct ptx_term term = {.kind = PTX_INTEGER};
    if (form == 'f' || form == 'd') {
        term.kind = form == 'f' ? PTX_SINGLE : PTX_DOUBLE;
        if (strspn(start + 2, "0123456789abcdefABCDEF") != (form == 'f' ? SINGLE_DIGITS : DOUBLE_DIGITS))
            return fail(reader, "a number has too few or too many digits");
        term.bits = strtoull(start + 2, &end, 16);
    } else if (after_digits && strchr(".eE", after_digits)) {
        double value = strtod(start, &end);
        term.kind = PTX_DOUBLE;
        memcpy(&term.bits, &value, sizeof value);
    } else {
        term.bits = form == 'b' ? strtoull(start + 2, &end, 2) : strtoull(start, &end, 0);
        end += *end == 'U';
    }
    reader->at = end;
    return letter_length(end) ? fail(reader, "a number is malformed") : add_term(reader, term);
}

static int read_expression(struct reader *reader, int least_precedence);

static int read_vector(struct reader *reader)
{
    int first = read_expression(reader, 0);
    for (int last = first; accept(reader, ',');) {
        int next = read_expression(reader, 0);
        reader->program.terms[last].next = next;
        last = next;
    }
    expect(reader, '}', "a } is missing");
    return add_term(reader, (struct ptx_term){.kind = PTX_VECTOR, .first = first});
}

static int read_term(struct reader *reader)
{
    char symbol = peek(reader);
    if (--reader->terms_left < 0)
        return fail(reader, "a statement is too long");
    if (isdigit((unsigned char)symbol))
        return read_number(reader);
    if (!symbol || !strchr("+-!~([{", symbol))
        return add_term(reader, (struct ptx_term){.kind = PTX_NAME, .name = read_word(reader, true)});
    reader->at++;
    if (symbol == '{')
        return read_vector(reader);
    bool is_bracket = symbol == '(' || symbol == '[';
    int inner = is_bracket ? read_expression(reader, 0) : read_term(reader);
    if (is_bracket)
        expect(reader, symbol == '(' ? ')' : ']', "a closing bracket is missing");
    if (symbol == '(' || symbol == '+')
        return inner;
    return add_term(
        reader,
        (struct ptx_term){.kind = is_bracket ? PTX_ADDRESS : PTX_UNARY, .symbol = symbol, .first = inner});
}

static int precedence_at(struct reader *reader)
{
    static const char *const levels[] = {"|", "^", "&", "<>", "+-", "*/"};
    char symbol = peek(reader);
    bool is_comparison = (symbol == '<' || symbol == '>') && reader->at[1] != symbol;
    for (size_t i = 0; symbol && !is_comparison && i < sizeof levels / sizeof *levels; i++)
        if (strchr(levels[i], symbol))
            return (int)i;
    return PTX_NONE;
}

static int read_expression(struct reader *reader, int least_precedence)
{
    int left = read_term(reader);
    for (int precedence; (precedence = precedence_at(reader)) >= least_precedence;) {
        char symbol = *reader->at;
        reader->at += symbol == '<' || symbol == '>' ? 2 : 1;
        int right = read_expression(reader, precedence + 1);
        left = add_term(
            reader, (struct ptx_term){.kind = PTX_BINARY, .symbol = symbol, .first = left, .second = right});
    }
    return left;
}

static void read_modifiers(struct reader *reader, struct ptx_statement *statement)
{
    while (accept(reader, '.')) {
        if (statement->modifier_count == PTX_MOST_MODIFIERS)
            fail(reader, "an instruction has too many modifiers");
        else
            statement->modifiers[statement->modifier_count++] = read_word(reader, false);
    }
}

static void add_statement(struct reader *reader, struct ptx_statement statement)
{
    if (reader->program.error)
        return;
    statement.source = (struct ptx_text){reader->statement, (int)(reader->at - reader->statement)};
    arrput(reader->program.statements, statement);
}

static void read_directive(struct reader *reader)
{
    struct ptx_text directive = read_word(reader, false);
    if (ptx_text_is(directive, "pragma")) {
        reader->at += strcspn(reader->at, ";");
        return;
    }
    if (!ptx_text_is(directive, "reg"))
        fail(reader, "Heddle takes no directives but .reg and .pragma");
    struct ptx_statement statement = {.kind = PTX_REGISTER, .guard = PTX_NONE};
    read_modifiers(reader, &statement);
    do {
        statement.name = read_word(reader, false);
        statement.operand_count = accept(reader, '<');
        if (statement.operand_count) {
            statement.operands[0] = read_term(reader);
            expect(reader, '>', "a > is missing");
        }
        add_statement(reader, statement);
    } while (accept(reader, ','));
}

static void read_operands(struct reader *reader, struct ptx_statement *statement)
{
    do {
        if (statement->operand_count == PTX_MOST_OPERANDS)
            fail(reader, "an instruction has too many operands");
        else
            statement->operands[statement->operand_count++] = read_expression(reader, 0);
    } while (accept(reader, ','));
}

static void read_statement(struct reader *reader)
{
    struct ptx_statement statement = {.kind = PTX_INSTRUCTION, .guard = PTX_NONE};
    char symbol = peek(reader);
    if (accept(reader, '{') || accept(reader, '}')) {
        statement.kind = symbol == '{' ? PTX_OPEN : PTX_CLOSE;
    } else {
        if (accept(reader, '@'))
            statement.guard = read_term(reader);
        statement.name = read_word(reader, false);
        if (statement.guard == PTX_NONE && accept(reader, ':')) {
            statement.kind = PTX_LABEL;
        } else {
            read_modifiers(reader, &statement);
            if (peek(reader) && peek(reader) != ';')
                read_operands(reader, &statement);
            if (peek(reader) && peek(reader) != ';')
                fail(reader, "a comma or a semicolon is missing");
        }
    }
    add_statement(reader, statement);
}

struct ptx_program ptx_parse(const char *text)
{
    struct reader reader = {.at = text, .statement = text};
    while (peek(&reader)) {
        reader.statement = reader.at;
        reader.terms_left = PTX_MOST_TERMS;
        if (accept(&reader, '.'))
            read_directive(&reader);
        else if (!accept(&reader, ';'))
            read_statement(&reader);
    }
    return reader.program;
}

void ptx_free(struct ptx_program *program)
{
    arrfree(program->statements);
    arrfree(program->terms);
}
