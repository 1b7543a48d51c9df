/* Command lines for clang. Running out of memory ends the program. */
#ifndef HEDDLE_CLI_ARGUMENTS_H
#define HEDDLE_CLI_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>

struct command_line {
    const char **words;
    size_t count, capacity;
};

void line_add(struct command_line *line, const char *word);
void line_add_all(struct command_line *line, const char *const *words, size_t count);
#define LINE_ADD(line, ...)                                \
    line_add_all(line, (const char *const[]){__VA_ARGS__}, \
                 sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))
bool line_has(const struct command_line *line, const char *word);

/* Adds the words, with each @FILE that can be read replaced by what it holds. Returns whether there was one.
 */
bool line_add_expanded(struct command_line *line, int count, char **words);

/* The words in quotes, as base/words.h and clang both read them. From malloc. */
char *line_as_text(const struct command_line *line);

/* An @FILE that stands for these words, however many, in the program that this one executes. */
const char *line_as_response_file(const struct command_line *line);

/* The path of a copy of standard input, in the program that this one executes. */
const char *standard_input_as_file(void);

#endif
