/* heddle-fuzz: compares the engines on random kernels. See docs/testing.md. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trial.h"

enum { MAX_KERNELS = 100000000, PROGRESS_KERNELS = 100 };

static const char usage[] =
    "usage: heddle-fuzz run SEED COUNT [FIRST]     compares the engines on COUNT kernels\n"
    "       heddle-fuzz sweep SEED COUNT [FIRST]   does so with one instruction set each, and no checker\n"
    "       heddle-fuzz check SEED COUNT [FIRST]   compares only the checker with the reference engine\n"
    "       heddle-fuzz show SEED KERNEL           prints a program that holds one kernel\n"
    "       heddle-fuzz shrink SEED KERNEL         drops statements from a kernel while it still fails\n";

enum manner { RUN, SWEEP, CHECK };

/* Shared by the worker processes. */
struct progress {
    enum manner manner;
    atomic_int next_batch;
    atomic_int checked;
    atomic_int failed;
};

static uint64_t parse_number(const char *what, const char *text, uint64_t least, uint64_t most)
{
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || number < least || number > most)
        heddle_die("%s is \"%s\"; give a number from %" PRIu64 " to %" PRIu64 ".", what, text, least, most);
    return number;
}

static struct rivals rivals_in_sweep(int kernel)
{
    const char *const *isas = trial_isas();
    int count = 1;
    while (isas[count])
        count++;
    return (struct rivals){.isa = isas[kernel % count], .lacks_checker = true};
}

static void check_batch(const struct batch *batch, struct progress *progress)
{
    struct trial trial = trial_begin(batch);
    for (int kernel = batch->first; kernel < batch->first + batch->count; kernel++) {
        struct batch alone = {.seed = batch->seed, .first = kernel, .count = 1};
        struct verdict verdict;
        if (!trial.built && batch->count > 1) {
            check_batch(&alone, progress);
            continue;
        }
        struct rivals rivals = progress->manner == SWEEP
                                   ? rivals_in_sweep(kernel)
                                   : (struct rivals){.lacks_simd = progress->manner == CHECK};
        rivals.lacks_checker |= kernel_is_racy(batch->seed, kernel);
        if (!trial_check(&trial, kernel, rivals, &verdict)) {
            trial_keep(&alone, "", &verdict);
            progress->failed++;
        }
        int checked = ++progress->checked;
        if (checked % PROGRESS_KERNELS == 0)
            dprintf(STDOUT_FILENO, "%d kernels so far, %d failed\n", checked, progress->failed);
    }
    trial_end(&trial);
}

static void work(const struct batch *all, struct progress *progress)
{
    int end = all->first + all->count;
    for (int start; (start = progress->next_batch++ * BATCH_KERNELS) < end;) {
        struct batch batch = {.seed = all->seed, .first = start > all->first ? start : all->first};
        batch.count = (start + BATCH_KERNELS < end ? start + BATCH_KERNELS : end) - batch.first;
        check_batch(&batch, progress);
    }
}

static int run(const struct batch *all, enum manner manner)
{
    struct progress *progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cpu_set_t cpus;
    if (progress == MAP_FAILED || sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        heddle_die("cannot set up the workers: %s.", strerror(errno));
    progress->manner = manner;
    progress->next_batch = all->first / BATCH_KERNELS;
    for (int i = 0; i < CPU_COUNT(&cpus); i++) {
        pid_t worker = fork();
        if (worker < 0)
            heddle_die("cannot start a worker: %s.", strerror(errno));
        if (worker == 0) {
            work(all, progress);
            exit(0);
        }
    }
    while (wait(NULL) > 0) {
    }

    int agreed = progress->checked - progress->failed;
    printf("Seed %" PRIu64 ": %d of %d kernels agree with the reference engine under", all->seed, agreed,
           all->count);
    for (const char *const *isa = trial_isas(); *isa && manner != CHECK; isa++)
        printf(" %s,", *isa);
    puts(manner == SWEEP ? " which took turns."
         : manner == RUN ? " and under the checker, with no report."
                         : " the checker, with no report.");
    return agreed != all->count;
}

static bool passes(const struct batch *batch, const char *isa, struct verdict *verdict)
{
    struct trial trial = trial_begin(batch);
    struct rivals rivals = {.isa = isa, .lacks_checker = kernel_is_racy(batch->seed, batch->first)};
    bool passed = trial_check(&trial, batch->first, rivals, verdict);
    trial_end(&trial);
    return passed;
}

static int shrink(struct batch batch)
{
    struct omissions omissions = {0};
    batch.omissions = &omissions;
    struct verdict failure;
    if (passes(&batch, NULL, &failure))
        heddle_die("kernel %d of seed %" PRIu64 " does not fail, so there is nothing to shrink.", batch.first,
                   batch.seed);

    char *smallest = program_source(&batch);
    for (int i = 0; i < MAX_STATEMENTS; i++) {
        omissions.omitted[i] = true;
        char *source = program_source(&batch);
        struct verdict verdict;
        if (strcmp(source, smallest) != 0 && !passes(&batch, failure.isa, &verdict) &&
            verdict.ran == failure.ran && strcmp(verdict.engine, failure.engine) == 0) {
            failure = verdict;
            free(smallest);
            smallest = source;
        } else {
            omissions.omitted[i] = false;
            free(source);
        }
    }
    free(smallest);
    trial_keep(&batch, "-small", &failure);
    return 0;
}

int main(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    enum manner manner = strcmp(command, "sweep") == 0 ? SWEEP : strcmp(command, "check") == 0 ? CHECK : RUN;
    bool is_run = (manner != RUN || strcmp(command, "run") == 0) && (argc == 4 || argc == 5);
    bool is_show = strcmp(command, "show") == 0 && argc == 4;
    bool is_shrink = strcmp(command, "shrink") == 0 && argc == 4;
    if (!is_run && !is_show && !is_shrink) {
        bool asked = strcmp(command, "--help") == 0;
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }

    struct batch batch = {.seed = parse_number("SEED", argv[2], 0, UINT64_MAX), .count = 1};
    if (is_run) {
        batch.count = (int)parse_number("COUNT", argv[3], 1, MAX_KERNELS);
        batch.first = argc == 5 ? (int)parse_number("FIRST", argv[4], 0, MAX_KERNELS) : 0;
        return run(&batch, manner);
    }
    batch.first = (int)parse_number("KERNEL", argv[3], 0, 2 * (uint64_t)MAX_KERNELS);
    if (is_shrink)
        return shrink(batch);
    char *source = program_source(&batch);
    fputs(source, stdout);
    free(source);
    return 0;
}
