/* heddle-bench: times ompx kernels on Heddle against the same kernels, in OpenCL C, on PoCL. The method is in
 * docs/performance.md. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner.h"

enum { ROUNDS = 5, MIN_LAUNCHES = 5, MAX_LAUNCHES = 10000 };
static const double warm_up_seconds = 0.05;
static const double round_seconds = 0.3;

enum contender { HEDDLE, POCL_INT, POCL_SIZE_T, CONTENDERS };
enum mode { COMPARE, ALONE, CHECK };

#define WORKLOAD_ADDRESS(name) &name##_workload,
static const struct workload *const workloads[] = {FOR_EACH_WORKLOAD(WORKLOAD_ADDRESS)};
enum { WORKLOADS = sizeof workloads / sizeof *workloads };

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Leaves the times sorted. */
static double median(double *times, int count)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

static double time_launches(struct runner *runner, int fewest, double seconds)
{
    static double times[MAX_LAUNCHES];
    int count = 0;
    double total = 0;
    while (count < fewest || (total < seconds && count < MAX_LAUNCHES)) {
        double start = omp_get_wtime();
        runner->launch(runner);
        times[count] = omp_get_wtime() - start;
        total += times[count++];
    }
    return median(times, count);
}

static void copy_buffers(struct runner *runner, const struct job *job, enum argument_kind kind,
                         enum direction direction)
{
    for (int i = 0; i < job->argument_count; i++)
        if (job->arguments[i].kind == kind)
            runner->copy(runner, i, direction);
}

/* Runs the kernel once on poisoned outputs. The first time, that also compiles it. */
static bool verify(struct runner *runner, const struct job *job, const struct workload *workload)
{
    poison_outputs(job);
    copy_buffers(runner, job, OUTPUT, TO_DEVICE);
    runner->launch(runner);
    copy_buffers(runner, job, OUTPUT, TO_HOST);
    if ((!workload->check || workload->check(job)) && guards_are_intact(job))
        return true;
    printf("%-13s WRONG on %s\n", job->name, runner->name);
    return false;
}

/* Prints the workload's row. Returns Heddle's speed over that of PoCL at its better spelling, if PoCL ran. */
static double race(const char *name, struct runner *const *runners, int count)
{
    double times[CONTENDERS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            time_launches(runners[i], 1, warm_up_seconds);
            times[i][round] = time_launches(runners[i], MIN_LAUNCHES, round_seconds);
        }
    }
    double ratios[ROUNDS];
    for (int round = 0; count == CONTENDERS && round < ROUNDS; round++)
        ratios[round] = fmin(times[POCL_INT][round], times[POCL_SIZE_T][round]) / times[HEDDLE][round];

    double medians[CONTENDERS];
    printf("%-13s", name);
    for (int i = 0; i < count; i++) {
        medians[i] = median(times[i], ROUNDS);
        printf(" %12.4f", medians[i] * 1e3);
    }
    double ratio = NAN;
    if (count == CONTENDERS) {
        ratio = fmin(medians[POCL_INT], medians[POCL_SIZE_T]) / medians[HEDDLE];
        qsort(ratios, ROUNDS, sizeof *ratios, compare_times);
        printf(" %8.2f   %.2f to %.2f", ratio, ratios[0], ratios[ROUNDS - 1]);
    }
    putchar('\n');
    return ratio;
}

/* Returns whether every result was right. Only then does it time the kernels, and set `ratio`. */
static bool run_workload(const struct workload *workload, enum mode mode, double *ratio)
{
    struct job job = {.name = workload->name};
    workload->prepare(&job);
    struct runner *runners[CONTENDERS];
    int count = 0;
    runners[count++] = open_on_heddle(&job, workload);
    if (mode == COMPARE) {
        runners[count++] = open_on_pocl(&job, "PoCL with int", "int");
        runners[count++] = open_on_pocl(&job, "PoCL with size_t", "size_t");
    }

    bool right = true;
    for (int i = 0; i < count; i++) {
        copy_buffers(runners[i], &job, INPUT, TO_DEVICE);
        right &= verify(runners[i], &job, workload);
    }
    if (right && mode == CHECK)
        printf("%-13s correct\n", job.name);
    else if (right)
        *ratio = race(job.name, runners, count);

    for (int i = 0; i < count; i++)
        runners[i]->close(runners[i]);
    free_job(&job);
    return right;
}

static void print_usage(FILE *out)
{
    fputs("usage: heddle-bench [--alone | --check] [all | WORKLOAD...]\n"
          "  --alone   times Heddle without PoCL\n"
          "  --check   checks Heddle's results and times nothing\n"
          "The default is sgemm and reduce. The workloads are:",
          out);
    for (int i = 0; i < WORKLOADS; i++)
        fprintf(out, " %s", workloads[i]->name);
    fputc('\n', out);
}

static bool choose(bool *chosen, const char *name)
{
    bool found = false;
    for (int i = 0; i < WORKLOADS; i++)
        if (strcmp(name, "all") == 0 || strcmp(name, workloads[i]->name) == 0)
            found = chosen[i] = true;
    return found;
}

static int run_workloads(const bool *chosen, enum mode mode)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (mode == COMPARE) {
        print_pocl_version();
        printf("%-13s %12s %12s %12s %8s   %s\n", "median ms", "Heddle", "PoCL int", "PoCL size_t",
               "speed-up", "by round");
    } else if (mode == ALONE) {
        printf("%-13s %12s\n", "median ms", "Heddle");
    }
    bool right = true;
    double logarithms = 0;
    int count = 0;
    for (int i = 0; i < WORKLOADS; i++) {
        if (!chosen[i])
            continue;
        double ratio = NAN;
        right &= run_workload(workloads[i], mode, &ratio);
        logarithms += log(ratio);
        count++;
    }
    if (right && mode == COMPARE && count > 1)
        printf("%-52s %8.2f\n", "geometric mean", exp(logarithms / count));
    return !right;
}

int main(int argc, char **argv)
{
    enum mode mode = COMPARE;
    bool chosen[WORKLOADS] = {0};
    bool any = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            print_usage(stdout);
            return 0;
        }
        if (strcmp(argv[i], "--alone") == 0)
            mode = ALONE;
        else if (strcmp(argv[i], "--check") == 0)
            mode = CHECK;
        else if (choose(chosen, argv[i]))
            any = true;
        else
            fail("there is no workload or option \"%s\". Try --help.", argv[i]);
    }
    if (!any) {
        choose(chosen, "sgemm");
        choose(chosen, "reduce");
    }
    return run_workloads(chosen, mode);
}
