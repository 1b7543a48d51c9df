/* The array sections of `target update` that are not contiguous. */
#ifndef HEDDLE_OPENMP_SECTIONS_H
#define HEDDLE_OPENMP_SECTIONS_H

#include "openmp/directive.h"

/* It gets the index of the section's item, and may add items. */
typedef void section_visitor(struct directive *directive, size_t index, char *begin, size_t bytes);

/* Visits each element of an item with MAP_STRIDED or, if it has no mapper, each run of adjacent elements. */
void section_visit(struct directive *directive, size_t index, section_visitor *visit);

#endif
