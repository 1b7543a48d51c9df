/* Barriers, warp operations and iterations, for screening. */
#ifndef HEDDLE_CHECK_SCREEN_EVENTS_H
#define HEDDLE_CHECK_SCREEN_EVENTS_H

#include "abi/screen.h"

void screen_event(struct heddle_screen *screen, uint64_t event, uint64_t lanes, const uint32_t *threads,
                  uint64_t number);

#endif
