/* For libFuzzer: any text is either refused with a reason, or is a program whose parts all exist. */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define STB_DS_IMPLEMENTATION
#include <stb/stb_ds.h>

#include "compiler/ptx/syntax.h"

static void check_text(struct ptx_text part, const char *text)
{
    assert(part.length > 0 && part.start >= text && part.start + part.length <= text + strlen(text));
}

static int count_terms(const struct ptx_program *program, int index, const char *text)
{
    assert(index >= 0 && index < arrlen(program->terms));
    const struct ptx_term *term = &program->terms[index];
    if (term->kind == PTX_NAME)
        check_text(term->name, text);
    int count = 1 + (term->next == PTX_NONE ? 0 : count_terms(program, term->next, text));
    count += term->kind >= PTX_UNARY ? count_terms(program, term->first, text) : 0;
    return count + (term->kind == PTX_BINARY ? count_terms(program, term->second, text) : 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *text = strndup((const char *)bytes, count);
    struct ptx_program program = ptx_parse(text);
    if (program.error)
        check_text(program.error_source, text);
    for (ptrdiff_t i = 0; i < arrlen(program.statements); i++) {
        const struct ptx_statement *statement = &program.statements[i];
        check_text(statement->source, text);
        for (int k = 0; k < statement->modifier_count; k++)
            check_text(statement->modifiers[k], text);
        for (int k = 0; k < statement->operand_count; k++)
            assert(count_terms(&program, statement->operands[k], text) <= 2 * PTX_MOST_TERMS);
    }
    ptx_free(&program);
    free(text);
    return 0;
}
