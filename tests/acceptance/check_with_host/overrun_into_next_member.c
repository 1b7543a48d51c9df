// A loop clears an array member; with BUG it goes one too far, into the next member.
struct cell {
    int samples[8], count;
};

int main(void)
{
    struct cell cells[32];
    int last = 7;
#ifdef BUG
    last = 8;
#endif
    for (int i = 0; i < 32; i++)
        cells[i].count = 8;
#pragma omp target teams distribute parallel for map(tofrom : cells)
    for (int i = 0; i < 32; i++)
        for (int k = 0; k <= last; k++)
            cells[i].samples[k] = 0; // bug: out-of-bounds
    return cells[5].count != 8;
}
