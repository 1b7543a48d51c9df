/* Changes to flang's HLFIR. Those with a result say whether they have made one. */
#ifndef HEDDLE_CLI_FORTRAN_REPAIRS_H
#define HEDDLE_CLI_FORTRAN_REPAIRS_H

#include "cli/fortran/hlfir.h"

/* For both sides. */
bool repair_for_both(struct command_line *lines);

/* For the host. */
bool wait_in_place_of_dependences(struct command_line *lines);
bool restore_extents(struct command_line *lines);
bool split_updates(struct command_line *lines);
bool flush_around_regions(struct command_line *lines);

/* For the device. The marks are the calls of abi/fortran.h. */
void refuse_copies_in_tasks(const struct command_line *lines);
void add_marks(struct command_line *lines);

#endif
