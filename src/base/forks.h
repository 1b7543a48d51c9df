/* A forked child has only the thread that forked, so it must not inherit a lock that another holds. A fork
 * therefore takes all of Heddle's locks first, in the one order in which any thread may take them. */
#ifndef HEDDLE_BASE_FORKS_H
#define HEDDLE_BASE_FORKS_H

#include <stdbool.h>

/* A thread that holds the locks of one rank may take those of later ranks only. */
enum fork_rank {
    FORK_COMMANDS, /* no lock: the fork waits for the commands that the queues' threads can run */
    FORK_OPENMP_IMAGES,
    FORK_OPENMP_TABLES,
    FORK_OPENMP_TASKS,
    FORK_OPENMP_CHECKED_TASKS,
    FORK_OPENCL,
    FORK_CUDA,
    FORK_QUEUES,
    FORK_COMPILING_AHEAD,
    FORK_CHECKER,
    FORK_PROFILE,
    FORK_ALLOCATOR,
    /* These are the public library's, which exports nothing for this and so runs its end of the list itself.
     * It is loaded before all that use it, and the C library prepares in the reverse order. */
    FORK_BACKENDS,
    FORK_POOLS,
    FORK_RANK_COUNT
};

struct fork_handler {
    void (*prepare)(void);
    void (*resume)(bool is_child);
};

/* The handler stays for good, so its library has to be linked with `-z nodelete`. This takes no lock of its
 * own, as a constructor may call it. Front ends reach the runtime's copy through heddle_watch_forks. */
void forks_watch(enum fork_rank rank, const struct fork_handler *handler);

#endif
