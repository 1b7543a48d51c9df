#include "results.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void print_cell(double value, int digits)
{
    if (isnan(value))
        printf(" %14s", "-");
    else
        printf(" %14.*f", digits, value);
}

void print_heading(const struct results *results)
{
    printf("%-14s", "median ms");
    for (int i = 0; i < results->contender_count; i++)
        printf(" %14.14s", results->contenders[i].label);
    printf("\n%-14s", "");
    for (int i = 0; i < results->contender_count; i++)
        printf(" %14s", spelling_of(&results->contenders[i]));
    putchar('\n');
}

void print_times(const struct results *results, const struct row *row)
{
    printf("%-14s", row->workload->name);
    for (int i = 0; i < results->contender_count; i++)
        print_cell(1e3 * row->seconds[i], row->seconds[i] < 1e-4 ? 5 : 2);
    putchar('\n');
}

/* Each side at its better spelling. */
static double speed_up(const struct row *row, int other)
{
    return fmin(row->seconds[other], row->seconds[other + 1]) /
           fmin(row->seconds[HEDDLE_INT], row->seconds[HEDDLE_SIZE_T]);
}

/* A kernel with a result, counted once. */
static bool is_compared(const struct row *row)
{
    const struct workload *workload = row->workload;
    return workload->check && workload->opencl_twin && strcmp(workload->opencl_twin, workload->name) == 0;
}

enum { FIRST_OTHER = HEDDLE_SIZE_T + 1, SPELLINGS = 2, BEST_PEER = -1 };

static double speed_up_over(const struct results *results, const struct row *row, int other)
{
    if (other != BEST_PEER)
        return speed_up(row, other);
    double least = NAN;
    for (int peer = FIRST_OTHER; peer < results->contender_count; peer += SPELLINGS)
        if (results->contenders[peer].is_peer)
            least = fmin(least, speed_up(row, peer));
    return least;
}

static double mean_speed_up(const struct results *results, int other)
{
    double logarithms = 0;
    int count = 0;
    for (const struct row *row = results->rows; row < results->rows + results->row_count; row++) {
        logarithms += is_compared(row) ? log(speed_up_over(results, row, other)) : 0;
        count += is_compared(row);
    }
    return count ? exp(logarithms / count) : NAN;
}

void print_ratios(const struct results *results)
{
    printf("\n%-14s %14s %14s %14s %14s %14s %14s", "time ratios", "OpenMP /", "CUDA /", "HIP, 32 /",
           "HIP, 64 /", "int /", "best peer /");
    for (int other = FIRST_OTHER; other < results->contender_count; other += SPELLINGS)
        printf(" %12.12s /", results->contenders[other].label);
    printf("\n%-14s %14s %14s %14s %14s %14s %14s", "", "its twin", "ompx", "CUDA", "CUDA", "size_t",
           "Heddle");
    for (int other = FIRST_OTHER; other < results->contender_count; other += SPELLINGS)
        printf(" %14s", "Heddle");
    for (const struct row *row = results->rows; row < results->rows + results->row_count; row++) {
        printf("\n%-14s", row->workload->name);
        print_cell(row->seconds[HEDDLE_OPENMP] / fmin(row->seconds[HOST_OPENMP], row->seconds[HEDDLE_INT]),
                   2);
        print_cell(row->seconds[HEDDLE_CUDA] / row->seconds[HEDDLE_OPENMP], 2);
        for (int hip = HEDDLE_HIP_32; hip <= HEDDLE_HIP_64; hip++)
            print_cell(row->seconds[hip] / row->seconds[HEDDLE_CUDA], 2);
        print_cell(row->seconds[HEDDLE_INT] / row->seconds[HEDDLE_SIZE_T], 2);
        print_cell(speed_up_over(results, row, BEST_PEER), 2);
        for (int other = FIRST_OTHER; other < results->contender_count; other += SPELLINGS)
            print_cell(speed_up(row, other), 2);
    }
    printf("\n%-89s", "geometric mean of the OpenCL kernels");
    print_cell(mean_speed_up(results, BEST_PEER), 2);
    for (int other = FIRST_OTHER; other < results->contender_count; other += SPELLINGS)
        print_cell(mean_speed_up(results, other), 2);
    putchar('\n');
}

/* In pixels. The scale is logarithmic, and a bar starts where both sides are level. */
enum { WIDTH = 720, LEVEL = 280, DOUBLING = 100, BAR = 12, GAP = 5, TOP = 38 };

static void draw_text(FILE *file, double x, int y, const char *style, const char *text)
{
    fprintf(file, "<text x=\"%.0f\" y=\"%d\" %s>", x, y, style);
    for (; *text; text++)
        fprintf(file, strchr("<>&", *text) ? "&#%d;" : "%c", *text);
    fputs("</text>\n", file);
}

/* Returns the top of the next one. */
static int draw_bar(FILE *file, const char *name, const char *style, double ratio, int y)
{
    draw_text(file, 10, y + BAR - 1, style, name);
    if (isnan(ratio))
        return y + BAR + GAP;
    double length = DOUBLING * log2(ratio);
    fprintf(file, "<rect x=\"%.0f\" y=\"%d\" width=\"%.0f\" height=\"%d\" fill=\"%s\"/>\n",
            LEVEL + fmin(length, 0), y, fabs(length), BAR, ratio < 1 ? "#d9822b" : "#2f6db5");
    char text[LABEL_BYTES];
    snprintf(text, sizeof text, "%.1f", ratio);
    draw_text(file, LEVEL + fmax(length, 0) + 4, y + BAR - 1, "font-size=\"11\"", text);
    return y + BAR + GAP;
}

void draw_chart(const struct results *results, const char *path)
{
    int height = TOP + BAR + GAP;
    for (int i = 0; i < results->row_count; i++)
        height += is_compared(&results->rows[i]) ? BAR + GAP : 0;
    FILE *file = fopen(path, "w");
    if (!file)
        fail("cannot write %s: %s.", path, strerror(errno));
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" font-family=\"sans-serif\" "
            "font-size=\"13\">\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
            WIDTH, height);
    draw_text(
        file, 10, 20, "",
        "How many times as fast Heddle runs an OpenCL kernel as the best peer for it does (logarithmic)");
    int y = draw_bar(file, "geometric mean", "font-weight=\"bold\"", mean_speed_up(results, BEST_PEER), TOP);
    for (const struct row *row = results->rows; row < results->rows + results->row_count; row++)
        if (is_compared(row))
            y = draw_bar(file, row->workload->name, "", speed_up_over(results, row, BEST_PEER), y);
    fprintf(file, "<path d=\"M%d %dV%d\" stroke=\"black\"/>\n</svg>\n", LEVEL, TOP - 4, height - 3);
    if (fclose(file) != 0)
        fail("cannot write %s: %s.", path, strerror(errno));
}
