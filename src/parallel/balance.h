/* Static partitioning of a range among a team. */
#ifndef HEDDLE_PARALLEL_BALANCE_H
#define HEDDLE_PARALLEL_BALANCE_H

#include <stdint.h>

/* Gives `member` its part [start, end) of [0, n). The parts are in order, their sizes differ by at most 1,
 * and the larger ones come first. A team of 1 or less gets everything. */
void heddle_balance211(int64_t n, int team, int member, int64_t *start, int64_t *end);

#endif
