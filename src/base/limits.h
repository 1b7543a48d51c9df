/* The limits that `ulimit` puts on memory, for messages that name the true cause. */
#ifndef HEDDLE_BASE_LIMITS_H
#define HEDDLE_BASE_LIMITS_H

struct limit_text {
    char text[96];
};

/* "ulimit -v allows only 512 MiB of address space", or the like. It is empty if there is no such limit. */
struct limit_text describe_memory_limit(void);

#endif
