/* flang's HLFIR, as text in MLIR's generic form. The usual form does not always read back. */
#ifndef HEDDLE_CLI_FORTRAN_HLFIR_H
#define HEDDLE_CLI_FORTRAN_HLFIR_H

#include "cli/arguments.h"

/* The words are lines. An edit may leave several in one. */
struct command_line read_hlfir(const char *path);
void write_hlfir(const struct command_line *lines, const char *path);
void separate_lines(struct command_line *lines);
bool hlfir_has(const struct command_line *lines, const char *text);

/* An operation is
 *
 *     RESULTS = "NAME"(OPERANDS) <{PROPERTIES}> : (TYPES) -> TYPES loc(PLACE)
 *
 * One with a region has "({" after its properties, then "^bb0(ARGUMENTS):" if there are any, and its types
 * after "})". */
bool is_operation(const char *line, const char *name);

/* What follows the text, or null. A line's place, which may hold anything, is not searched. */
const char *after(const char *line, const char *text);

/* From this item of a list on. Past the last, that is the list's closing bracket. */
const char *from_item(const char *list, size_t index);

/* Up to the first of `ends`. */
char *item_of(const char *list, size_t index, const char *ends);

const char *operands_of(const char *line);
char *operand(const char *line, size_t index);
const char *with_operand(const char *line, size_t index, const char *value);
char *result_of(const char *line);

/* As "FILE:LINE:COLUMN: ", or empty. */
char *place_in(const char *text);

/* Ends with an error at the line's place. The fault is the rest of a sentence that starts with flang's name.
 */
_Noreturn void refuse(const char *line, const char *fault);

/* The operands of an operation with many clauses are in groups. */
const char *group_sizes_of(const char *line);

size_t size_of_group(const char *line, size_t group);

size_t start_of_group(const char *line, size_t group);

/* For the operation of this line, which has a region. */
const char *const *end_of(const char *const *line);
const char *types_of(const char *const *line);

/* Null if it is an argument. */
const char **definition_of(const struct command_line *lines, size_t user, const char *value);

void declare(struct command_line *lines, const char *function, const char *signature);

/* The line with `text` in place of what is from `begin` to `end`. */
const char *spliced(const char *line, const char *begin, const char *end, const char *text);

const char *replaced(const char *line, const char *old, const char *text);

#endif
