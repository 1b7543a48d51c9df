/* Prices of European options: exp, log and sqrt in every thread. */
#include "workload.h"

enum { COUNT = 2000037 };
enum { CALL, PUT, SPOT, STRIKE, YEARS, RATE, VOLATILITY, N };

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[COUNT]));
    add_output(job, sizeof(float[COUNT]));
    add_random_floats(job, COUNT, 5, 50);
    add_random_floats(job, COUNT, 5, 100);
    add_random_floats(job, COUNT, 0.25F, 10);
    add_real(job, 0.02F);
    add_real(job, 0.3F);
    add_integer(job, COUNT);
    cover_line(job, COUNT);
}

/* Abramowitz and Stegun, formula 26.2.17. */
static float normal_cdf(float d)
{
    float t = 1 / (1 + 0.2316419F * fabsf(d));
    float series = t * (0.319381530F +
                        t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
    float tail = 0.39894228F * expf(-0.5F * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

static void launch(const struct job *job)
{
    float *call = job->values[CALL].pointer, *put = job->values[PUT].pointer;
    const float *spot = job->values[SPOT].pointer, *strike = job->values[STRIKE].pointer;
    const float *years = job->values[YEARS].pointer;
    float rate = job->values[RATE].real, volatility = job->values[VOLATILITY].real;
    int n = job->values[N].integer;
#pragma omp KERNEL(job) is_device_ptr(call, put, spot, strike, years)
    {
        int i = global_id_x();
        if (i < n) {
            float s = spot[i], k = strike[i], t = years[i];
            float spread = volatility * sqrtf(t);
            float d1 = (logf(s / k) + (rate + 0.5F * volatility * volatility) * t) / spread;
            float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
            float discounted = k * expf(-rate * t);
            call[i] = s * n1 - discounted * n2;
            put[i] = discounted * (1 - n2) - s * (1 - n1);
        }
    }
}

static bool check(const struct job *job)
{
    const union value *values = job->values;
    const float *call = values[CALL].pointer, *put = values[PUT].pointer, *spot = values[SPOT].pointer;
    const float *strike = values[STRIKE].pointer, *years = values[YEARS].pointer;
    for (int i = 0; i < COUNT; i++) {
        double t = years[i];
        double spread = values[VOLATILITY].real * sqrt(t),
               discounted = strike[i] * exp(-values[RATE].real * t);
        double d1 = log(spot[i] / discounted) / spread + spread / 2;
        double want = (spot[i] * erfc(-d1 / M_SQRT2) - discounted * erfc((spread - d1) / M_SQRT2)) / 2;
        if (!is_close(i, call[i], want, 1e-4) || !is_close(i, put[i], want - spot[i] + discounted, 1e-4))
            return false;
    }
    return true;
}

const struct workload blackscholes_workload = {"blackscholes", prepare, launch, check,
                                               .opencl_twin = "blackscholes"};
