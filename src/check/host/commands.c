#include "check/host/commands.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utlist.h>

#include "check/allocation.h"

/* Past this many, or with no chain left, the host is taken to have waited for the oldest. */
enum { MOST_PENDING = 1024 };

/* One that the host has not waited for. */
struct command {
    struct stamp stamp;
    struct vector_clock clock;
    struct command_place place;
    struct command *prev, *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct command *pending; /* newest first */
static size_t pending_count;
static struct vector_clock host, ends; /* the second has the last command of each chain */
static atomic_bool may_overlap;

static _Thread_local struct running_command *running;
static _Thread_local struct vector_clock *followed; /* by the next command; or null */

void commands_lock(void)
{
    pthread_mutex_lock(&lock);
}

void commands_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void merge(struct vector_clock *clock, const struct vector_clock *other)
{
    for (unsigned chain = 0; chain < CHAINS; chain++)
        clock->latest[chain] = MAX(clock->latest[chain], other->latest[chain]);
}

static const struct command *find(uint64_t number)
{
    const struct command *command = pending;
    while (command && command->stamp.number > number)
        command = command->next;
    return command && command->stamp.number == number ? command : NULL;
}

static void drop_joined(void)
{
    struct command *command, *following;
    DL_FOREACH_SAFE(pending, command, following)
    {
        if (!clock_covers(&host, command->stamp))
            continue;
        DL_DELETE(pending, command); /* NOLINT(clang-analyzer-core.NullDereference): it is in the list */
        pending_count--;
        free(command);
    }
}

static void join(const struct command *command)
{
    if (!command)
        return;
    merge(&host, &command->clock);
    drop_joined();
}

void command_follow(uint64_t earlier)
{
    commands_lock();
    const struct command *command = find(earlier);
    if (command) {
        followed = followed ? followed : zeroed(1, sizeof *followed);
        merge(followed, &command->clock);
    }
    commands_unlock();
}

static unsigned choose_chain(const struct vector_clock *clock)
{
    unsigned oldest = 0;
    for (unsigned chain = 0; chain < CHAINS; chain++) {
        if (MAX(clock->latest[chain], host.latest[chain]) >= ends.latest[chain])
            return chain;
        oldest = ends.latest[chain] < ends.latest[oldest] ? chain : oldest;
    }
    join(find(ends.latest[oldest]));
    return oldest;
}

static void follow_in_queue(struct command *command)
{
    for (const struct command *earlier = pending; earlier && command->place.queue; earlier = earlier->next) {
        if (earlier->place.queue != command->place.queue)
            continue;
        if (earlier->place.is_barrier || command->place.follows_all)
            merge(&command->clock, &earlier->clock);
        if (earlier->place.is_barrier && (earlier->place.follows_all || !command->place.follows_all))
            return;
    }
}

void command_submit(uint64_t number, struct command_place place)
{
    struct command *command = zeroed(1, sizeof *command);
    command->place = place;
    if (followed)
        command->clock = *followed;
    free(followed);
    followed = NULL;
    if (running)
        merge(&command->clock, &running->clock);
    commands_lock();
    static const void *last_queue;
    if (place.queue && ((last_queue && place.queue != last_queue) || !place.is_barrier))
        expect_overlap();
    last_queue = place.queue ? place.queue : last_queue;
    if (pending_count == MOST_PENDING)
        join(pending->prev);
    follow_in_queue(command);
    command->stamp = (struct stamp){number, choose_chain(&command->clock)};
    command->clock.latest[command->stamp.chain] = ends.latest[command->stamp.chain] = number;
    DL_PREPEND(pending, command);
    pending_count++;
    commands_unlock();
}

void command_enter(struct running_command *entered, uint64_t number)
{
    commands_lock();
    const struct command *command = find(number);
    *entered = command ? (struct running_command){command->stamp, command->clock, running}
                       : (struct running_command){.outer = running};
    commands_unlock();
    running = entered;
}

void command_leave(const struct running_command *left)
{
    running = left->outer;
}

void command_join(uint64_t number)
{
    commands_lock();
    join(find(number));
    commands_unlock();
}

void command_join_queue(const void *queue)
{
    commands_lock();
    for (const struct command *command = pending; command; command = command->next)
        if (!queue || command->place.queue == queue)
            merge(&host, &command->clock);
    drop_joined();
    commands_unlock();
}

struct stamp running_stamp(void)
{
    return running ? running->stamp : (struct stamp){0};
}

struct vector_clock host_clock(void)
{
    commands_lock();
    struct vector_clock clock = host;
    commands_unlock();
    return clock;
}

struct vector_clock present_clock(void)
{
    struct vector_clock clock = host_clock();
    if (running)
        merge(&clock, &running->clock);
    return clock;
}

void expect_overlap(void)
{
    may_overlap = true;
}

bool commands_may_overlap(void)
{
    return may_overlap;
}
