/* Linux's calls for which glibc 2.28, the oldest that Heddle builds with, has no function. */
#ifndef HEDDLE_BASE_SYSTEM_CALLS_H
#define HEDDLE_BASE_SYSTEM_CALLS_H

#include <sys/syscall.h>
#include <unistd.h>

static inline pid_t system_thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

/* A file that can be read once the process has ended, or -1 before Linux 5.3. */
static inline int system_watch_process(pid_t process)
{
    enum { PIDFD_OPEN = 434 };
    return (int)syscall(PIDFD_OPEN, process, 0);
}

#endif
