/* A stand-in is an empty task of libomp's that ends only when it is told to. It makes libomp's waits and
 * dependences cover work that runs elsewhere. */
#ifndef HEDDLE_OPENMP_STAND_INS_H
#define HEDDLE_OPENMP_STAND_INS_H

#include "openmp/libomp.h"

struct stand_in {
    struct dependence_list dependences;
    /* If not null, this is called with the argument when libomp has met the dependences. */
    void (*on_release)(void *argument);
    void *argument;
};

/* Makes it a child of the thread's current task. It ends with omp_fulfill_event on `*handle`, which is set
 * before anything is called. */
void stand_in_start(const struct source_location *location, int32_t thread, struct stand_in stand_in,
                    omp_event_handle_t *handle);

#endif
