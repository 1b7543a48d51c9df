// Transposes a matrix through a padded shared tile; the edge tiles are only partly filled.
#include <omp.h>
#include <ompx.h>

#include "expect.h"

enum { ROWS = 70, COLS = 45 };
static int in[ROWS][COLS], out[COLS][ROWS];

int main(void)
{
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++)
            in[r][c] = 1000 * r + c + 1;
#pragma omp target teams ompx_bare num_teams(3, 5) thread_limit(16, 16) map(to : in) map(from : out)
    {
        static int tile[16][17];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
        if (omp_is_initial_device())
            __builtin_trap();
        int x = ompx_thread_id_x(), y = ompx_thread_id_y();
        int c0 = 16 * ompx_block_id_x(), r0 = 16 * ompx_block_id_y();
        if (r0 + y < ROWS && c0 + x < COLS)
            tile[y][x] = in[r0 + y][c0 + x];
        ompx_sync_block_acq_rel();
        if (c0 + y < COLS && r0 + x < ROWS)
            out[c0 + y][r0 + x] = tile[x][y];
    }
    for (int c = 0; c < COLS; c++)
        for (int r = 0; r < ROWS; r++)
            expect("out", c * ROWS + r, out[c][r], in[r][c]);
    return expect_status();
}
