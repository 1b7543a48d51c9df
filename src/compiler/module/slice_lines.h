/* Gives a slice line tables of its own, with no trace of the rest of its source. See abi/placement.h. */
#ifndef HEDDLE_COMPILER_MODULE_SLICE_LINES_H
#define HEDDLE_COMPILER_MODULE_SLICE_LINES_H

#include "compiler/compilation.h"
#include "compiler/module/slice_names.h"

/* What the placeholders stand for. Both are stb_ds arrays. */
struct real_places {
    uint32_t *lines;
    char *folders;
    bool overflows; /* the lines are too many or too large for placeholders, so the slice is of no use */
};

/* The line for the kernel's name. It has the first placeholder. */
unsigned line_in_slice(enum places places, unsigned line);

/* The slice still has the whole module's subprograms and locations. `kernel` has its line in the slice. */
struct real_places make_line_tables(enum places places, LLVMModuleRef slice, const struct kernel_name *kernel,
                                    unsigned real_line);

#endif
