/* heddle-bench: times kernels on Heddle and on its peers, in turns. The method is in docs/performance.md. */
#include <getopt.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "results.h"
#include "runner.h"

enum { ROUNDS = 5 };

#define WORKLOAD_ADDRESS(name) &name##_workload,
static const struct workload *const workloads[] = {FOR_EACH_WORKLOAD(WORKLOAD_ADDRESS)};
enum { WORKLOADS = sizeof workloads / sizeof *workloads };
_Static_assert((int)WORKLOADS <= (int)MAX_ROWS, "the results have a row for each");

static struct results results = {
    .contenders = {[HEDDLE_OPENMP] = {"Heddle", .place = ON_DEVICE},
                   [HOST_OPENMP] = {"host", .place = ON_HOST},
                   [HEDDLE_CUDA] = {"Heddle", .place = ON_CUDA, .language = "CUDA",
                                    .find_twin = find_cuda_twin},
                   [HEDDLE_HIP_32] = {"Heddle", .place = ON_CUDA, .language = "HIP, 32",
                                      .find_twin = find_gfx1100_twin},
                   [HEDDLE_HIP_64] = {"Heddle", .place = ON_CUDA, .language = "HIP, 64",
                                      .find_twin = find_gfx942_twin}},
    .contender_count = HEDDLE_INT,
};

static void add_spellings(struct contender contender)
{
    static const char *const index_types[] = {"int", "size_t"};
    for (int i = 0; i < 2; i++) {
        if (results.contender_count == MAX_CONTENDERS)
            fail("there are over %d contenders.", MAX_CONTENDERS);
        contender.place = ON_OPENCL;
        contender.index_type = index_types[i];
        results.contenders[results.contender_count++] = contender;
    }
}

static void add_heddle_with(char *setting)
{
    struct contender contender = {.driver = HEDDLE_DRIVER, .setting = setting};
    snprintf(contender.label, LABEL_BYTES, "%s", setting ? setting + strcspn(setting, "_") + 1 : "Heddle");
    add_spellings(contender);
}

/* Returns how many it found. */
static int add_peers(const char *folder)
{
    char *pattern;
    glob_t files;
    if (asprintf(&pattern, "%s/*.icd", folder) < 0)
        fail("there is no memory.");
    int found = 0, status = glob(pattern, 0, NULL, &files);
    for (size_t i = 0; status == 0 && i < files.gl_pathc; i++) {
        struct contender peer = {.driver = files.gl_pathv[i], .is_peer = true};
        if (identify_driver(&peer) && strncmp(peer.label, "Heddle", strlen("Heddle")) != 0) {
            add_spellings(peer);
            found++;
        }
    }
    free(pattern);
    return found;
}

static void race(struct row *row, const struct entry *entries, const bool *is_in)
{
    double times[MAX_CONTENDERS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < results.contender_count; i++)
            times[i][round] = is_in[i] ? take_turn(&entries[i]) : NAN;
    for (int i = 0; i < results.contender_count; i++)
        row->seconds[i] = is_in[i] ? median(times[i], ROUNDS) : NAN;
    print_times(&results, row);
}

/* Returns whether every result was right. A wrong one gets no time. */
static bool run_workload(const struct workload *workload, bool only_checks)
{
    struct job job = {.name = workload->name};
    workload->prepare(&job);
    struct entry entries[MAX_CONTENDERS];
    bool is_in[MAX_CONTENDERS] = {0}, are_right = true;
    for (int i = 0; i < results.contender_count; i++) {
        const struct contender *contender = &results.contenders[i];
        if (!can_run(contender, workload))
            continue;
        is_in[i] = enter(&entries[i], contender, workload, &job);
        are_right &= is_in[i];
        if (!is_in[i])
            printf("%-14s WRONG on %s, %s\n", job.name, contender->label, spelling_of(contender));
    }
    struct row *row = &results.rows[results.row_count++];
    row->workload = workload;
    if (!only_checks)
        race(row, entries, is_in);
    else if (are_right)
        printf("%-14s correct\n", job.name);
    for (int i = 0; i < results.contender_count; i++)
        if (is_in[i])
            withdraw(&entries[i]);
    free_job(&job);
    return are_right;
}

static void print_usage(void)
{
    puts("usage: heddle-bench [OPTION...] [WORKLOAD...]\n"
         "  --peers FOLDER   adds the OpenCL drivers that the folder's .icd files name\n"
         "  --alone          leaves out the drivers of /etc/OpenCL/vendors\n"
         "  --also SETTING   adds Heddle under a setting, such as HEDDLE_THREADS=1\n"
         "  --check          checks Heddle's results and times nothing\n"
         "  --chart FILE     draws the speed-ups as SVG\n"
         "The default is all of these workloads:");
    for (int i = 0; i < WORKLOADS; i++)
        printf("  %s\n", workloads[i]->name);
}

static void choose(bool *chosen, const char *name)
{
    for (int i = 0; i < WORKLOADS; i++) {
        if (strcmp(name, workloads[i]->name) == 0) {
            chosen[i] = true;
            return;
        }
    }
    fail("there is no workload \"%s\". Try --help.", name);
}

struct request {
    bool is_alone, only_checks;
    const char *chart;
};

static struct request parse_options(int argc, char **argv)
{
    static const struct option options[] = {{"peers", required_argument, NULL, 'p'},
                                            {"alone", no_argument, NULL, 'a'},
                                            {"also", required_argument, NULL, 's'},
                                            {"check", no_argument, NULL, 'k'},
                                            {"chart", required_argument, NULL, 'c'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct request request = {0};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'h' || option == '?') {
            print_usage();
            exit(option == 'h' ? 0 : 2);
        }
        if (option == 'p' && add_peers(optarg) == 0)
            fail("%s names no other OpenCL driver for this CPU.", optarg);
        if (option == 's' && (strncmp(optarg, "HEDDLE_", strlen("HEDDLE_")) != 0 || !strchr(optarg, '=')))
            fail("--also takes HEDDLE_NAME=VALUE, not \"%s\".", optarg);
        if (option == 's')
            add_heddle_with(optarg);
        request.is_alone |= option == 'a' || option == 'k';
        request.only_checks |= option == 'k';
        request.chart = option == 'c' ? optarg : request.chart;
    }
    return request;
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    add_heddle_with(NULL);
    struct request request = parse_options(argc, argv);
    bool chosen[WORKLOADS] = {0}, are_right = true;
    for (int i = optind; i < argc; i++)
        choose(chosen, argv[i]);
    if (!request.is_alone)
        add_peers("/etc/OpenCL/vendors");
    if (!request.only_checks)
        print_heading(&results);
    for (int i = 0; i < WORKLOADS; i++)
        if (chosen[i] || optind == argc)
            are_right &= run_workload(workloads[i], request.only_checks);
    if (!request.only_checks)
        print_ratios(&results);
    if (!request.only_checks && request.chart)
        draw_chart(&results, request.chart);
    return !are_right;
}
