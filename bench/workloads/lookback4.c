/* A prefix sum in one launch, with a uint4 for each thread, and blocks that wait for earlier ones. */
#include "workload.h"

enum { OUT, IN };
enum { GROUP = 256, TILES = 4096, N = TILES * GROUP * 4 };

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint32_t[N]));
    uint32_t *in = add_input(job, sizeof(uint32_t[N]));
    for (int i = 0; i < N; i++)
        in[i] = random_integer(job, 0, 127);
    add_input(job, sizeof(uint32_t[TILES]));
    clear_before_each_run(job, sizeof(uint32_t[TILES]));
    add_input(job, sizeof(int));
    clear_before_each_run(job, sizeof(int));
    cover_line(job, TILES * GROUP);
}

static bool check(const struct job *job)
{
    const uint32_t *out = job->values[OUT].pointer, *in = job->values[IN].pointer;
    uint32_t sum = 0;
    for (int i = 0; i < N; i++) {
        sum += in[i];
        if (!is_close(i, out[i], sum, 0))
            return false;
    }
    return true;
}

const struct workload lookback4_workload = {"lookback4", prepare, .check = check, .opencl_twin = "lookback4"};
