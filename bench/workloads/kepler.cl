// Where each body is on its orbit at a given time, by Newton's method on Kepler's equation.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct {
    double axis, eccentricity, inclination, periapsis, phase;
} Orbit;

__kernel void kepler(__global double *longitude, __global double *latitude, __global const Orbit *orbits,
                     float time, int n)
{
    index_t i = get_global_id(0);
    if (i >= n)
        return;

    Orbit orbit = orbits[i];
    double e = orbit.eccentricity;
    double mean = fmod(orbit.phase + time * pow(orbit.axis, -1.5), 2 * M_PI);
    double anomaly = e < 0.8 ? mean : M_PI;
    for (int step = 0; step < 30; step++) {
        double change = (anomaly - e * sin(anomaly) - mean) / (1 - e * cos(anomaly));
        anomaly -= change;
        if (fabs(change) < 1e-12)
            break;
    }

    double angle =
        orbit.periapsis + 2 * atan2(sqrt(1 + e) * sin(anomaly / 2), sqrt(1 - e) * cos(anomaly / 2));
    double cosine, sine = sincos(angle, &cosine);
    longitude[i] = atan2(sine * cos(orbit.inclination), cosine);
    latitude[i] = asin(sine * sin(orbit.inclination));
}
