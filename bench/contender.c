#include "contender.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "runner.h"

enum { MAX_LAUNCHES = 10000 };
static const double warm_up_seconds = 0.03, turn_seconds = 0.15;
/* libomp's workers spin for 200 ms, and would slow the next turn down. */
static const useconds_t host_settling_microseconds = 220000;

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *times, int count)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

/* omp_get_wtime counts whole microseconds. */
static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_launches(struct runner *runner, double seconds)
{
    static double times[MAX_LAUNCHES];
    int count = 0;
    double total = 0;
    while (total < seconds && count < MAX_LAUNCHES) {
        double start = seconds_now();
        runner->launch(runner);
        times[count] = seconds_now() - start;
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

/* Runs the kernel once on poisoned outputs, which also compiles it. */
static bool verify(struct runner *runner, const struct job *job, const struct workload *workload)
{
    poison_outputs(job);
    copy_buffers(runner, job, INPUT, TO_DEVICE);
    copy_buffers(runner, job, OUTPUT, TO_DEVICE);
    runner->launch(runner);
    copy_buffers(runner, job, OUTPUT, TO_HOST);
    return (!workload->check || workload->check(job)) && guards_are_intact(job);
}

/* Returns in both processes, with `process` 0 in the new one. */
static struct entry start_process(const struct contender *contender)
{
    int ends[2];
    fflush(NULL);
    pid_t process = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (process < 0)
        fail("cannot start a process: %s.", strerror(errno));
    close(ends[process != 0]);
    if (process == 0 && contender->driver)
        setenv("OCL_ICD_VENDORS", contender->driver, true);
    if (process == 0 && contender->setting)
        putenv(contender->setting);
    return (struct entry){process, ends[process == 0]};
}

static void send_message(const struct entry *entry, const void *message, size_t bytes)
{
    if (send(entry->channel, message, bytes, MSG_NOSIGNAL) < 0)
        fail("a process has ended early.");
}

static bool receive(const struct entry *entry, void *message, size_t bytes)
{
    return recv(entry->channel, message, bytes, 0) > 0;
}

void withdraw(const struct entry *entry)
{
    /* Later processes hold this end open too. */
    shutdown(entry->channel, SHUT_RDWR);
    close(entry->channel);
    waitpid(entry->process, NULL, 0);
}

bool identify_driver(struct contender *contender)
{
    struct entry entry = start_process(contender);
    if (entry.process == 0) {
        if (name_opencl_driver(contender->label, LABEL_BYTES))
            send_message(&entry, contender->label, LABEL_BYTES);
        _exit(0);
    }
    bool exists = receive(&entry, contender->label, LABEL_BYTES);
    withdraw(&entry);
    return exists;
}

bool can_run(const struct contender *contender, const struct workload *workload)
{
    if (contender->place == ON_OPENCL)
        return workload->opencl_twin;
    if (contender->place == ON_CUDA)
        return contender->find_twin(workload->name);
    return contender->place == ON_HOST ? workload->host_twin : workload->launch;
}

static struct runner *open_runner(const struct contender *contender, const struct workload *workload,
                                  const struct job *job)
{
    if (contender->place == ON_OPENCL)
        return open_on_opencl(job, workload->opencl_twin, contender->index_type);
    if (contender->place == ON_CUDA)
        return open_on_cuda(job, contender->find_twin(job->name));
    return contender->place == ON_HOST ? open_on_openmp(job, workload->host_twin, omp_get_initial_device())
                                       : open_on_openmp(job, workload->launch, omp_get_default_device());
}

static _Noreturn void serve(const struct entry *entry, const struct contender *contender,
                            const struct workload *workload, const struct job *job)
{
    struct runner *runner = open_runner(contender, workload, job);
    bool is_right = verify(runner, job, workload);
    send_message(entry, &is_right, sizeof is_right);
    while (receive(entry, &(char){0}, 1)) {
        /* A launch that outlasts a turn needs no warming up. */
        double seconds = time_launches(runner, warm_up_seconds);
        if (seconds < turn_seconds)
            seconds = time_launches(runner, turn_seconds);
        if (contender->place == ON_HOST)
            usleep(host_settling_microseconds);
        send_message(entry, &seconds, sizeof seconds);
    }
    _exit(0);
}

bool enter(struct entry *entry, const struct contender *contender, const struct workload *workload,
           const struct job *job)
{
    *entry = start_process(contender);
    if (entry->process == 0)
        serve(entry, contender, workload, job);
    bool is_right = false;
    if (receive(entry, &is_right, sizeof is_right) && is_right)
        return true;
    withdraw(entry);
    return false;
}

double take_turn(const struct entry *entry)
{
    double seconds;
    send_message(entry, "", 1);
    if (!receive(entry, &seconds, sizeof seconds))
        fail("a process has ended early.");
    return seconds;
}
