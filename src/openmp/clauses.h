/* From the arrays that clang passes to a directive whose items are ready to be mapped. */
#ifndef HEDDLE_OPENMP_CLAUSES_H
#define HEDDLE_OPENMP_CLAUSES_H

#include "openmp/directive.h"

void directive_open(struct directive *directive, const struct source_location *location,
                    struct device *device, const struct map_clauses *clauses);
void directive_close(struct directive *directive);

#endif
