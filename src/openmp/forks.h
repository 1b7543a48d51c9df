/* Keeps the images and the mapping tables whole in a forked child. */
#ifndef HEDDLE_OPENMP_FORKS_H
#define HEDDLE_OPENMP_FORKS_H

/* Call it once, when the runtime has started. */
void watch_forks(void);

#endif
