/* y = A * x for a sparse matrix with rows of uneven length, a thread for each row. */
#include "workload.h"

enum { ROWS = 250000, LONGEST_ROW = 32, BAND = 4096 };
enum { Y, ROW_START, COLUMNS, VALUES, X, N };

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[ROWS]));
    int *row_start = add_input(job, sizeof(int[ROWS + 1]));
    for (int row = 0; row < ROWS; row++)
        row_start[row + 1] = row_start[row] + (int)(random_word(job) % (LONGEST_ROW + 1));
    int *columns = add_input(job, row_start[ROWS] * sizeof *columns);
    for (int row = 0; row < ROWS; row++)
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            columns[j] = (row + (int)(random_word(job) % BAND)) % ROWS;
    add_random_floats(job, row_start[ROWS], -1, 1);
    add_random_floats(job, ROWS, -1, 1);
    add_integer(job, ROWS);
    cover_line(job, ROWS);
}

static void launch(const struct job *job)
{
    float *y = job->values[Y].pointer;
    const int *row_start = job->values[ROW_START].pointer, *columns = job->values[COLUMNS].pointer;
    const float *values = job->values[VALUES].pointer, *x = job->values[X].pointer;
    int rows = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(y, row_start, columns, values, x)
    {
        int row = global_id_x();
        if (row < rows) {
            float sum = 0;
            int end = row_start[row + 1];
            for (int j = row_start[row]; j < end; j++)
                sum += values[j] * x[columns[j]];
            y[row] = sum;
        }
    }
}

static bool check(const struct job *job)
{
    const int *row_start = job->values[ROW_START].pointer, *columns = job->values[COLUMNS].pointer;
    const float *y = job->values[Y].pointer, *values = job->values[VALUES].pointer,
                *x = job->values[X].pointer;
    for (int row = 0; row < ROWS; row++) {
        double want = 0;
        for (int j = row_start[row]; j < row_start[row + 1]; j++)
            want += (double)values[j] * x[columns[j]];
        if (!is_close(row, y[row], want, 2e-5))
            return false;
    }
    return true;
}

const struct workload spmv_workload = {"spmv", prepare, launch, check, .opencl_twin = "spmv"};
