/* Barriers and warp operations. */
#ifndef HEDDLE_CHECK_MEETINGS_H
#define HEDDLE_CHECK_MEETINGS_H

#include "check/state.h"

void hook_at(uint64_t place, const struct heddle_site *site);
void hook_cut_mask(uint64_t lanes, const struct heddle_site *site);
void hook_shift_word(uint64_t amount, const struct heddle_site *site);

#endif
