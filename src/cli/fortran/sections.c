/* flang maps an array section as one run of bytes, and often the wrong one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/fortran/repairs.h"

/* The operands of omp.map.bounds. */
enum { LOWER, UPPER, EXTENT, STRIDE, START };
/* The groups that hold the bounds of omp.map.info, and the entries of omp.target_update. */
enum { BOUNDS_GROUP = 3, ENTRIES_GROUP = 3 };

/* To find where a section starts, flang takes 1 for the extent of a dimension with a single subscript. */
bool restore_extents(struct command_line *lines)
{
    bool has_changed = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *bounds = lines->words[i];
        if (!is_operation(bounds, "omp.map.bounds") || start_of_group(bounds, START + 1) != START + 1 ||
            strcmp(operand(bounds, LOWER), operand(bounds, UPPER)) != 0)
            continue;
        for (size_t k = STRIDE; k <= START; k++) {
            const char **dimension = definition_of(lines, i, operand(bounds, k));
            if (!dimension || !is_operation(*dimension, "fir.box_dims"))
                continue;
            lines->words[i] = with_operand(bounds, EXTENT, format_or_die("%s#1", result_of(*dimension)));
            has_changed = true;
        }
    }
    return has_changed;
}

/* A copy of the update with this entry alone. */
static const char *update_of(const char *update, const char *entry)
{
    size_t first = start_of_group(update, ENTRIES_GROUP), count = size_of_group(update, ENTRIES_GROUP);
    const char *types = after(update, "}> : ("), *sizes = group_sizes_of(update),
               *operands = operands_of(update);
    const char *type = item_of(after(entry, ") -> "), 0, " ");
    const char *copy = spliced(update, from_item(types, first), from_item(types, first + count), type);
    copy = spliced(copy, copy + (from_item(sizes, ENTRIES_GROUP) - update),
                   copy + (from_item(sizes, ENTRIES_GROUP + 1) - update), "1");
    return spliced(copy, copy + (from_item(operands, first) - update),
                   copy + (from_item(operands, first + count) - update), result_of(entry));
}

/* Opens a loop over one dimension. It takes all at once if the dimensions below are whole. */
static void open_loop(FILE *text, const char *id, const char *id_below, const char *bounds, const char *below)
{
    const char *lower = operand(bounds, LOWER), *upper = operand(bounds, UPPER);
    bool is_single = strcmp(operand(below, LOWER), operand(below, UPPER)) == 0;
    fprintf(text,
            "%%one%1$s = arith.constant 1 : index\n"
            "%%span%1$s = arith.subi %4$s, %3$s : index\n"
            "%%count%1$s = arith.addi %%span%1$s, %%one%1$s : index\n"
            "%%fills%1$s = arith.cmpi %6$s, %%count%1$s, %5$s : index\n"
            "%%whole%1$s = arith.andi %%fills%1$s, %%whole%2$s : i1\n"
            "%%rest%1$s = arith.subi %8$s, %7$s : index\n"
            "%%all%1$s = arith.addi %%rest%1$s, %%one%1$s : index\n"
            "%%some%1$s = arith.maxsi %%all%1$s, %%one%1$s : index\n"
            "%%step%1$s = arith.select %%whole%1$s, %%some%1$s, %%one%1$s : index\n"
            "fir.do_loop %%first%1$s = %7$s to %8$s step %%step%1$s {\n"
            "%%last%1$s = arith.select %%whole%1$s, %8$s, %%first%1$s : index\n",
            id, id_below, operand(below, LOWER), operand(below, UPPER),
            is_single ? format_or_die("%%count%s", id) : operand(below, EXTENT), is_single ? "ne" : "eq",
            lower, upper);
    bounds = with_operand(with_operand(bounds, LOWER, format_or_die("%%first%s", id)), UPPER,
                          format_or_die("%%last%s", id));
    fprintf(text, "%%bounds%s%s\n", id, strstr(bounds, " = "));
}

/* Leaves the entry with its first column, and returns the loops that update all of its contiguous parts. */
static char *split_entry(struct command_line *lines, size_t update, const char **entry)
{
    size_t first = start_of_group(*entry, BOUNDS_GROUP), rank = size_of_group(*entry, BOUNDS_GROUP), bytes;
    char *loops, *id = format_or_die("%td_0", entry - lines->words);
    FILE *text = allocated(open_memstream(&loops, &bytes));
    const char *part = format_or_die("%%part%s%s", id, strstr(*entry, " = "));
    const char *below = *definition_of(lines, update, operand(*entry, first));
    fprintf(text, "%%whole%s = arith.constant true\n", id);
    for (size_t dimension = 1; dimension < rank; dimension++) {
        const char *bounds = *definition_of(lines, update, operand(part, first + dimension)), *id_below = id;
        id = format_or_die("%td_%zu", entry - lines->words, dimension);
        open_loop(text, id, id_below, bounds, below);
        part = with_operand(part, first + dimension, format_or_die("%%bounds%s", id));
        below = bounds;
    }
    fprintf(text, "%s\n%s\n", part, update_of(lines->words[update], part));
    const char *narrowed = *entry, *prelude = "";
    for (size_t dimension = 1; dimension < rank; dimension++) {
        const char *bounds = *definition_of(lines, update, operand(*entry, first + dimension));
        id = format_or_die("%td_%zu", entry - lines->words, dimension);
        prelude = format_or_die("%1$s%%end%2$s = arith.minsi %3$s, %4$s : index\n%%column%2$s%5$s\n", prelude,
                                id, operand(bounds, LOWER), operand(bounds, UPPER),
                                strstr(with_operand(bounds, UPPER, format_or_die("%%end%s", id)), " = "));
        narrowed = with_operand(narrowed, first + dimension, format_or_die("%%column%s", id));
        fputs("}\n", text);
    }
    *entry = format_or_die("%s%s", prelude, narrowed);
    fclose(text);
    return loops;
}

/* The section of a `target update` need not be contiguous, as a row of a matrix is not. */
bool split_updates(struct command_line *lines)
{
    bool has_changed = false;
    for (size_t i = 0; i < lines->count; i++) {
        const char *update = lines->words[i], *loops = "";
        if (!is_operation(update, "omp.target_update"))
            continue;
        bool names_section = false;
        struct command_line arrays = {0};
        for (size_t item = start_of_group(update, ENTRIES_GROUP);
             *from_item(operands_of(update), item) == '%'; item++) {
            const char *entry = *definition_of(lines, i, operand(update, item));
            names_section |= strchr(item_of(after(entry, " name = \""), 0, "\""), ':') != NULL;
            if (size_of_group(entry, BOUNDS_GROUP) > 1)
                line_add(&arrays, operand(update, item));
        }
        for (size_t k = 0; names_section && k < arrays.count; k++)
            loops = format_or_die("%s\n%s", loops,
                                  split_entry(lines, i, definition_of(lines, i, arrays.words[k])));
        lines->words[i] = format_or_die("%s%s", update, loops);
        has_changed |= *loops != '\0';
        free(arrays.words);
    }
    return has_changed;
}
