/* The order that queues, events and the host's waits give to commands, whichever order they ran in.
 *
 * Commands lie on chains, each ordered within itself, and a vector clock has an entry for each chain. All the
 * host's threads count as one, since the checker cannot see how they synchronize. A command is known by its
 * number in the order of submissions. These functions have a lock of their own. */
#ifndef HEDDLE_CHECK_HOST_COMMANDS_H
#define HEDDLE_CHECK_HOST_COMMANDS_H

#include <stdbool.h>
#include <stdint.h>

enum { CHAINS = 64 };

struct stamp {
    uint64_t number; /* 0 for what the host does itself, or waits for */
    unsigned chain;
};

struct vector_clock {
    uint64_t latest[CHAINS];
};

static inline bool clock_covers(const struct vector_clock *clock, struct stamp stamp)
{
    return clock->latest[stamp.chain] >= stamp.number;
}

struct command_place {
    const void *queue; /* may be null */
    bool follows_all;  /* and not just the queue's latest barrier */
    bool is_barrier;
};

/* The calling thread's next command comes after this one. */
void command_follow(uint64_t earlier);
void command_submit(uint64_t number, struct command_place place);

struct running_command {
    struct stamp stamp;
    struct vector_clock clock;
    struct running_command *outer;
};

/* Between these two, the calling thread acts for the command. */
void command_enter(struct running_command *entered, uint64_t number);
void command_leave(const struct running_command *left);

/* The host has learnt that these have ended. A null queue stands for all. */
void command_join(uint64_t number);
void command_join_queue(const void *queue);

struct stamp running_stamp(void);
/* All that comes before what the calling thread does now, and all that the host knows to have ended. */
struct vector_clock present_clock(void);
struct vector_clock host_clock(void);

/* Whether two commands could ever be out of order. Until then a kernel's accesses need not be remembered. */
void expect_overlap(void);
bool commands_may_overlap(void);

void commands_lock(void);
void commands_unlock(void);

#endif
