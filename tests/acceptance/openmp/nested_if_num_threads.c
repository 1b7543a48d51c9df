// Parallel regions with if(0), num_threads and nesting. A region may get fewer threads
// than it asks for, so the checks hold for any team size the specification allows.
#include <omp.h>

#include "expect.h"

enum { ASKED = 5, OUTER = 6, INNER = 11 };
static int seen[ASKED], cells[OUTER][INNER], levels[OUTER][INNER];

int main(void)
{
    int serial_runs = 0, serial_size = 0, serial_active = -1, size = 0, level_after = -1;
#pragma omp target map(tofrom : serial_runs, serial_size, serial_active, size, level_after, seen, cells, \
                           levels)
    {
        if (omp_is_initial_device())
            __builtin_trap();
#pragma omp parallel if (0)
        serial_runs++, serial_size = omp_get_num_threads(), serial_active = omp_in_parallel();
#pragma omp parallel num_threads(ASKED)
        {
            seen[omp_get_thread_num()]++;
            if (omp_get_thread_num() == 0)
                size = omp_get_num_threads();
        }
#pragma omp parallel for num_threads(3)
        for (int i = 0; i < OUTER; i++) {
            int base = 100 * i;
#pragma omp parallel for num_threads(2)
            for (int j = 0; j < INNER; j++)
                cells[i][j] += base + j + 1, levels[i][j] = omp_get_level();
        }
        level_after = omp_get_level();
    }
    expect("serial_runs", 0, serial_runs, 1);
    expect("serial_size", 0, serial_size, 1);
    expect("serial_active", 0, serial_active, 0);
    expect("size_in_range", size, size >= 1 && size <= ASKED, 1);
    expect("level_after", 0, level_after, 0);
    for (int t = 0; t < ASKED; t++)
        expect("seen", t, seen[t], t < size);
    for (int k = 0; k < OUTER * INNER; k++) {
        expect("cells", k, cells[k / INNER][k % INNER], k / INNER * 100 + k % INNER + 1);
        expect("levels", k, levels[k / INNER][k % INNER], 2);
    }
    return expect_status();
}
