/* Where bodies are on their orbits, by Newton's method in double. */
#include "workload.h"

enum { LONGITUDES, LATITUDES, ORBITS };
enum { BODIES = 200003, TIME = 1000 };

struct orbit {
    double axis, eccentricity, inclination, periapsis, phase;
};

/* The angle from the ascending node. */
static double orbit_angle(const struct orbit *orbit)
{
    double e = orbit->eccentricity;
    double mean = fmod(orbit->phase + TIME * pow(orbit->axis, -1.5), 2 * M_PI);
    double anomaly = M_PI, change;
    do {
        change = (anomaly - e * sin(anomaly) - mean) / (1 - e * cos(anomaly));
        anomaly -= change;
    } while (fabs(change) > 1e-9);
    return orbit->periapsis + atan2(sqrt(1 - e * e) * sin(anomaly), cos(anomaly) - e);
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(double[BODIES]));
    add_output(job, sizeof(double[BODIES]));
    struct orbit *orbits = add_input(job, sizeof(struct orbit[BODIES]));
    for (struct orbit *orbit = orbits; orbit < orbits + BODIES; orbit++) {
        orbit->axis = random_real(job, 1, 40);
        orbit->eccentricity = random_real(job, 0, 0.9f);
        orbit->inclination = random_real(job, 0, 1.2f);
        orbit->periapsis = random_real(job, 0, 6);
        orbit->phase = random_real(job, 0, 6);
    }
    add_real(job, TIME);
    add_integer(job, BODIES);
    cover_with(job, BODIES, 1, 128, 1);
}

static bool check(const struct job *job)
{
    const double *longitudes = job->values[LONGITUDES].pointer, *latitudes = job->values[LATITUDES].pointer;
    const struct orbit *orbits = job->values[ORBITS].pointer;
    for (int i = 0; i < BODIES; i++) {
        double angle = orbit_angle(&orbits[i]), tilt = orbits[i].inclination;
        if (!is_close(i, longitudes[i], atan2(sin(angle) * cos(tilt), cos(angle)), 1e-9) ||
            !is_close(i, latitudes[i], asin(sin(angle) * sin(tilt)), 1e-9))
            return false;
    }
    return true;
}

const struct workload kepler_workload = {"kepler", prepare, .check = check, .opencl_twin = "kepler"};
