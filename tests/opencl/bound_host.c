/* OpenMP has bound the program's thread to one CPU by the time that the driver loads. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support.h"

static unsigned long unbound_workers;

TEST(the_device_still_has_them_all)
{
    assert_int_equal(ASK(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS), unbound_workers);
}

int main(int count, char **words)
{
    if (count == 1) {
        char workers[16];
        open_device(NULL);
        snprintf(workers, sizeof workers, "%u",
                 ASK(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS));
        setenv("OMP_PROC_BIND", "true", true);
        return execl(words[0], words[0], workers, NULL);
    }
    unbound_workers = strtoul(words[1], NULL, 10);
#pragma omp parallel
    omp_get_place_num();
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_device_still_has_them_all)};
    return RUN_TESTS(tests);
}
