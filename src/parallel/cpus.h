/* How much of the machine this process may use. */
#ifndef HEDDLE_PARALLEL_CPUS_H
#define HEDDLE_PARALLEL_CPUS_H

/* The threads that can run at once, by affinity and quota, as the first call found them. */
int heddle_usable_cpus(void);

#endif
