/* What the plugin puts into reductions, for the compiler and the device library. Programs outlive
 * the release that compiled them, so this may not change its meaning. */
#ifndef HEDDLE_ABI_REDUCTIONS_H
#define HEDDLE_ABI_REDUCTIONS_H

/* T *(char *element, long has_variable_length), which gives the element back. The combiner reaches the
 * private copy through it. If the length is variable, the loop around the combiner has a wrong one. */
#define HEDDLE_IN_PLACE_MARK "__heddle_combines_in_place"

/* long (long index), of the device library, which gives the index back. */
#define HEDDLE_HIDDEN_INDEX "__heddle_hidden_index"

#endif
