// Each row gets its running sums; with BUG that loop is marked simd, though each iteration needs the one
// before.
enum { ROWS = 8, COLS = 64 };
static int v[ROWS][COLS];

int main(void)
{
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++)
            v[r][c] = 1;
#pragma omp target teams distribute parallel for map(tofrom : v)
    for (int r = 0; r < ROWS; r++) {
#ifdef BUG
#pragma omp simd
#endif
        for (int c = 1; c < COLS; c++)
            v[r][c] += v[r][c - 1]; // bug: data-race
    }
    return v[3][COLS - 1] != COLS;
}
