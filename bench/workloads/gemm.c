/* A matrix product with a tile of float8 in the registers of each thread. */
#include "workload.h"

enum { C, A, B };
enum { N = 768 };

static void multiply(double out[N], const float *matrix, const double vector[N])
{
    for (int row = 0; row < N; row++) {
        out[row] = 0;
        for (int column = 0; column < N; column++)
            out[row] += matrix[row * N + column] * vector[column];
    }
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[N][N]));
    add_whole_floats(job, (size_t)N * N, -15, 15);
    add_whole_floats(job, (size_t)N * N, -15, 15);
    add_integer(job, N);
    cover_plane(job, N / 8, N / 4);
}

/* c x = a (b x) exactly, and any wrong element of c changes the left side. */
static bool check(const struct job *job)
{
    double x[N], bx[N], got[N], want[N];
    for (int i = 0; i < N; i++)
        x[i] = 1 + i * 1361 % (1 << 20);
    multiply(got, job->values[C].pointer, x);
    multiply(bx, job->values[B].pointer, x);
    multiply(want, job->values[A].pointer, bx);
    for (int row = 0; row < N; row++)
        if (!is_close(row, got[row], want[row], 0))
            return false;
    return true;
}

const struct workload gemm_workload = {"gemm", prepare, .check = check, .opencl_twin = "gemm"};
