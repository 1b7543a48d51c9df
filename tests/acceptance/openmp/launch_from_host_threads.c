// Four host threads launch regions at the same time, each on its own rows, sharing one table.
#include <omp.h>

#include "expect.h"

enum { ROWS = 24, COLS = 500 };
static int table[COLS], rows[ROWS][COLS];

int main(void)
{
    for (int c = 0; c < COLS; c++)
        table[c] = c * c % 37;
#pragma omp target data map(to : table)
#pragma omp parallel for num_threads(4) schedule(static, 1)
    for (int r = 0; r < ROWS; r++) {
        int *row = rows[r];
        for (int pass = 1; pass <= 3; pass++) {
#pragma omp target teams distribute parallel for map(to : table) map(tofrom : row[0 : COLS])
            for (int c = 0; c < COLS; c++) {
                if (omp_is_initial_device())
                    __builtin_trap();
                row[c] += pass * table[c] + r;
            }
        }
    }
    for (int k = 0; k < ROWS * COLS; k++)
        expect("rows", k, rows[k / COLS][k % COLS], 6 * table[k % COLS] + 3 * (k / COLS));
    return expect_status();
}
