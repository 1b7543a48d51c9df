/* Loops whose iterations are dealt out in one step, among threads or among teams. clang has already
 * normalized them to count upwards by one. */
#include "device/openmp/schedule.h"

/* One member's iterations, counted from the loop's first. It is empty if `first` is the loop's count. */
struct share {
    uint64_t first;
    uint64_t length;
    uint64_t stride; /* to the member's next chunk, or to just past the loop, so that nothing overflows */
    bool has_last;
};

static struct share balanced_share(uint64_t count, uint32_t member, uint32_t members)
{
    uint64_t first = balanced_start(count, member, members), length = balanced_length(count, member, members);
    return (struct share){first, length, count - first, length > 0 && first + length == count};
}

static struct share cyclic_share(uint64_t count, uint64_t chunk, uint32_t member, uint32_t members)
{
    __builtin_assume(members > 0);
    uint64_t chunks = (count - 1) / chunk + 1;
    if (member >= chunks)
        return (struct share){.first = count};
    uint64_t first = member * chunk, rest = count - first;
    return (struct share){first, chunk < rest ? chunk : rest,
                          member + members < chunks ? chunk * members : rest,
                          (chunks - 1) % members == member};
}

/* Whole warps keep the teams' vectors aligned. But where there is a thread for each iteration, as a program
 * whose iterations meet counts on, rounding up could give a team more than it has threads. */
static uint64_t chunk_per_team(uint64_t count, uint32_t teams)
{
    uint64_t even = (count - 1) / teams + 1;
    return even <= __heddle_worker_count() ? even : (even + HEDDLE_WARP_SIZE - 1) & -HEDDLE_WARP_SIZE;
}

static struct share choose_share(int32_t schedule, uint64_t count, int64_t chunk, uint32_t member,
                                 uint32_t members)
{
    if (!schedule_has_chunk(schedule))
        return balanced_share(count, member, members);
    if (chunk <= HEDDLE_ONE_CHUNK_PER_TEAM)
        chunk = (int64_t)chunk_per_team(count, members);
    return cyclic_share(count, (uint64_t)chunk, member, members);
}

/* Chunks of one are clang's default. They are computed in the counter's own type, with no branch, so that the
 * SIMD engine can see that neighbouring threads get neighbouring iterations. */
#define DEFINE_STATIC_INIT(suffix, counter, step)                                                           \
    typedef counter counter_##suffix;                                                                       \
    typedef step step_##suffix;                                                                             \
    static EXPANDED void deal_##suffix(int32_t schedule, int32_t *last, counter_##suffix *lower,            \
                                       counter_##suffix *upper, step_##suffix *stride, step_##suffix chunk, \
                                       uint32_t member, uint32_t members)                                   \
    {                                                                                                       \
        uint64_t count = (uint64_t)*upper - (uint64_t)*lower + 1;                                           \
        if (schedule_has_chunk(schedule) && chunk == 1) {                                                   \
            *last = (count - 1) % members == member;                                                        \
            *upper = *lower += (counter_##suffix)member;                                                    \
            *stride = (step_##suffix)members;                                                               \
            return;                                                                                         \
        }                                                                                                   \
        struct share share = choose_share(schedule, count ? count : 1, chunk, member, members);             \
        if (count == 0)                                                                                     \
            share = (struct share){0};                                                                      \
        *last = share.has_last;                                                                             \
        *lower += (counter_##suffix)share.first;                                                            \
        *upper = *lower + (counter_##suffix)share.length - 1;                                               \
        *stride = (step_##suffix)share.stride;                                                              \
    }                                                                                                       \
    void __kmpc_for_static_init_##suffix(struct ident *, int32_t, int32_t schedule, int32_t *last,          \
                                         counter_##suffix *lower, counter_##suffix *upper,                  \
                                         step_##suffix *stride, step_##suffix, step_##suffix chunk)         \
    {                                                                                                       \
        bool among_teams = schedule_is_distribute(schedule);                                                \
        deal_##suffix(schedule, last, lower, upper, stride, chunk,                                          \
                      among_teams ? team_number() : current_task()->thread,                                 \
                      among_teams ? team_count() : current_task()->team_size);                              \
    }                                                                                                       \
    void __kmpc_distribute_static_init_##suffix(struct ident *, int32_t, int32_t schedule, int32_t *last,   \
                                                counter_##suffix *lower, counter_##suffix *upper,           \
                                                step_##suffix *stride, step_##suffix, step_##suffix chunk)  \
    {                                                                                                       \
        deal_##suffix(schedule, last, lower, upper, stride, chunk, team_number(), team_count());            \
    }

DEFINE_STATIC_INIT(4, int32_t, int32_t)
DEFINE_STATIC_INIT(4u, uint32_t, int32_t)
DEFINE_STATIC_INIT(8, int64_t, int64_t)
DEFINE_STATIC_INIT(8u, uint64_t, int64_t)

/* For flang's `distribute parallel do`, whose threads find their team's chunks themselves. */

EXPANDED uint64_t __heddle_chunk_for_team(uint64_t count, int64_t chunk)
{
    return chunk <= HEDDLE_ONE_CHUNK_PER_TEAM ? chunk_per_team(count, team_count()) : (uint64_t)chunk;
}

EXPANDED uint64_t __heddle_start_of_team(uint64_t chunk)
{
    return team_number() * chunk;
}

EXPANDED uint64_t __heddle_next_for_team(uint64_t start, uint64_t chunk)
{
    return start + team_count() * chunk;
}

/* For the checker. */
EXPANDED uint32_t __heddle_sharers_of_loop(int32_t among_teams)
{
    return among_teams ? team_count() : current_task()->team_size;
}

void __kmpc_for_static_fini(struct ident *, int32_t) {}
void __kmpc_distribute_static_fini(struct ident *, int32_t) {}
