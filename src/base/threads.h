/* Starting Heddle's own threads. */
#ifndef HEDDLE_BASE_THREADS_H
#define HEDDLE_BASE_THREADS_H

#include <pthread.h>

/* The thread may run on every CPU that the process had when this code was loaded, and it leaves the process's
 * signals to the program's threads. Returns an errno value. */
int start_thread(pthread_t *handle, const char *name, void *(*body)(void *), void *argument);

/* How many those CPUs are, or 0 if the system does not tell. */
int count_process_cpus(void);

#endif
