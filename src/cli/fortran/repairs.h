/* Changes to flang's HLFIR. Each returns whether it has made one. */
#ifndef HEDDLE_CLI_FORTRAN_REPAIRS_H
#define HEDDLE_CLI_FORTRAN_REPAIRS_H

#include "cli/fortran/hlfir.h"

/* For both sides. */
bool map_concurrent_reductions(struct command_line *lines);

/* For the host. */
bool wait_in_place_of_dependences(struct command_line *lines);
bool flush_before_regions(struct command_line *lines);

/* For the device: adds the calls of abi/fortran.h. */
void add_marks(struct command_line *lines);

#endif
