#include "cli/fortran/hlfir.h"

#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/files.h"

struct command_line read_hlfir(const char *path)
{
    struct mapped_file file = map_file(path);
    struct command_line lines = {0};
    char *rest = allocated(strndup(file.content, file.bytes));
    for (const char *line; (line = strsep(&rest, "\n"));)
        line_add(&lines, line);
    return lines;
}

void write_hlfir(const struct command_line *lines, const char *path)
{
    FILE *file = create_output(path);
    for (size_t i = 0; i < lines->count; i++)
        fprintf(file, "%s\n", lines->words[i]);
    finish_output(file, path);
}

void separate_lines(struct command_line *lines)
{
    struct command_line apart = {0};
    for (size_t i = 0; i < lines->count; i++) {
        char *rest = strchr(lines->words[i], '\n') ? allocated(strdup(lines->words[i])) : NULL;
        if (!rest)
            line_add(&apart, lines->words[i]);
        for (const char *line; (line = strsep(&rest, "\n"));)
            line_add(&apart, line);
    }
    free(lines->words);
    *lines = apart;
}

bool hlfir_has(const struct command_line *lines, const char *text)
{
    for (size_t i = 0; i < lines->count; i++)
        if (strstr(lines->words[i], text))
            return true;
    return false;
}

bool is_operation(const char *line, const char *name)
{
    line += strspn(line, " ");
    if (*line == '%')
        line += strcspn(line, "=") + strlen("= ");
    return *line == '"' && strncmp(line + 1, name, strlen(name)) == 0 && line[1 + strlen(name)] == '"';
}

const char *after(const char *line, const char *text)
{
    const char *found = line ? strstr(line, text) : NULL, *place = line ? strstr(line, " loc(") : NULL;
    return found && (!place || found < place) ? found + strlen(text) : NULL;
}

/* Up to the first of `ends` that is in no brackets and no string. */
static int length_up_to(const char *text, const char *ends)
{
    int length = 0;
    bool is_quoted = false;
    for (int depth = 0; text[length] && (is_quoted || depth > 0 || !strchr(ends, text[length])); length++) {
        is_quoted ^= text[length] == '"';
        if (!is_quoted)
            depth +=
                !!strchr("(<[{", text[length]) - (strchr(")>]}", text[length]) && text[length - 1] != '-');
    }
    return length;
}

const char *from_item(const char *list, size_t index)
{
    for (; index > 0; index--) {
        list += length_up_to(list, ",)>]");
        list += strspn(list, ", ");
    }
    return list;
}

char *item_of(const char *list, size_t index, const char *ends)
{
    list = from_item(list, index);
    return format_or_die("%.*s", length_up_to(list, ends), list);
}

const char *operands_of(const char *line)
{
    return after(line, "\"(");
}

char *operand(const char *line, size_t index)
{
    return item_of(operands_of(line), index, ",)");
}

const char *with_operand(const char *line, size_t index, const char *value)
{
    const char *old = from_item(operands_of(line), index);
    return spliced(line, old, old + length_up_to(old, ",)"), value);
}

char *result_of(const char *line)
{
    return item_of(line + strspn(line, " "), 0, " :");
}

char *place_in(const char *text)
{
    const char *file = strstr(text, "loc(\""), *quote = file ? strchr(file += strlen("loc(\""), '"') : NULL;
    return quote ? format_or_die("%.*s%.*s: ", (int)(quote - file), file, (int)strcspn(quote + 1, ")"),
                                 quote + 1)
                 : format_or_die("%s", "");
}

void refuse(const char *line, const char *fault)
{
    fprintf(stderr, "%serror: flang %d %s\n", place_in(line), HEDDLE_LLVM_VERSION, fault);
    exit(EXIT_FAILURE);
}

const char *group_sizes_of(const char *line)
{
    return after(line, "operandSegmentSizes = array<i32: ");
}

size_t size_of_group(const char *line, size_t group)
{
    return strtoul(from_item(group_sizes_of(line), group), NULL, 10);
}

size_t start_of_group(const char *line, size_t group)
{
    size_t start = 0;
    while (group > 0)
        start += size_of_group(line, --group);
    return start;
}

const char *const *end_of(const char *const *line)
{
    size_t indent = strspn(*line, " ");
    while (strspn(*line, " ") != indent || strncmp(*line + indent, "})", 2) != 0)
        line++;
    return line;
}

const char *types_of(const char *const *line)
{
    return after(*end_of(line), " : (");
}

const char **definition_of(const struct command_line *lines, size_t user, const char *value)
{
    size_t length = strcspn(value, "#");
    for (size_t i = user; i-- > 0;) {
        const char *line = lines->words[i] + strspn(lines->words[i], " ");
        if (strncmp(line, value, length) == 0 && strchr(" :", line[length]))
            return &lines->words[i];
    }
    return NULL;
}

void declare(struct command_line *lines, const char *function, const char *signature)
{
    size_t module = 0;
    while (module + 1 < lines->count && !is_operation(lines->words[module], "builtin.module"))
        module++;
    if (!hlfir_has(lines, format_or_die("sym_name = \"%s\"", function)))
        lines->words[module] = format_or_die("%s\nfunc.func private @%s%s loc(unknown)", lines->words[module],
                                             function, signature);
}

const char *spliced(const char *line, const char *begin, const char *end, const char *text)
{
    return format_or_die("%.*s%s%s", (int)(begin - line), line, text, end);
}

const char *replaced(const char *line, const char *old, const char *text)
{
    const char *end = after(line, old);
    return end ? spliced(line, end - strlen(old), end, text) : line;
}
