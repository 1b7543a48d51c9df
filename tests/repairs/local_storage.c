// Local variables keep their alignment, and pointers to arrays of variable length their values.
#include <omp.h>
#include <stdalign.h>
#include <stdint.h>

#include "expect.h"

enum { TEAMS = 3, THREADS = 8 };

typedef struct {
    alignas(1024) char byte;
} page;

// The optimizer would answer from the declaration.
static int misalignment(const void *place, uintptr_t alignment)
{
    const volatile uintptr_t address = (uintptr_t)place;
    return address % alignment != 0;
}

static void alignments(void)
{
    int wrong[6] = {0};
#pragma omp target teams distribute num_teams(TEAMS) map(wrong)
    for (int team = 0; team < TEAMS; team++) {
        alignas(256) float first[24], second[24];
        alignas(32) char small = 0;
        alignas(4096) int large = 0;
        page typed;
        float asked[10], of_team[3];
#pragma omp allocate(asked) allocator(omp_high_bw_mem_alloc) align(512)
#pragma omp allocate(of_team) allocator(omp_pteam_mem_alloc) align(128)
#pragma omp parallel num_threads(THREADS) firstprivate(small) private(second) \
    allocate(allocator(omp_default_mem_alloc), align(512) : second)
        {
            alignas(512) char own[3];
            const int found[] = {misalignment(first, 256) + misalignment(&large, 4096),
                                 misalignment(&typed, 1024),
                                 misalignment(asked, 512) + misalignment(of_team, 128),
                                 misalignment(second, 512),
                                 misalignment(&small, 32),
                                 misalignment(own, 512)};
            for (int i = 0; i < 6; i++)
#pragma omp atomic
                wrong[i] += found[i];
        }
    }
    for (int i = 0; i < 6; i++)
        expect("misaligned", i, wrong[i], 0);
}

static void alignments_of_copies(void)
{
    alignas(4096) static char mapped[5];
    alignas(2048) char first[3] = {0};
    page pages[3], *pointer = pages;
    int wrong = 0;
#pragma omp target map(mapped[1 : 2], pointer[1 : 1], wrong) firstprivate(first) nowait
    {
        wrong =
            misalignment(mapped, 4096) + 10 * misalignment(first, 2048) + 100 * misalignment(pointer, 1024);
#pragma omp task shared(wrong) firstprivate(first)
        wrong += 1000 * misalignment(first, 2048);
    }
#pragma omp taskwait
    expect_equal(wrong, 0);
}

static int last_of(int columns, int (*matrix)[columns], int row)
{
    return matrix[row][columns - 1];
}

static void add_everywhere(int rows, int columns, int (*matrix)[columns])
{
#pragma omp target map(matrix[0 : rows][0 : columns])
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            matrix[r][c] = 10 * r + c;
#pragma omp target teams distribute parallel for collapse(2) map(matrix[0 : rows])
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            matrix[r][c] += 100;
#pragma omp target teams distribute map(matrix[0 : rows])
    for (int r = 0; r < rows; r++) {
        int (*row)[columns] = matrix + r;
        const int last = last_of(columns, matrix, r);
#pragma omp parallel for firstprivate(row)
        for (int c = 0; c < columns; c++)
            (*row)[c] += 1000 * last;
    }
}

int main(int argc, char **argv)
{
    (void)argv;
    alignments();
    alignments_of_copies();
    const int rows = 3 + argc, columns = 5 + argc;
    int matrix[rows][columns];
    add_everywhere(rows, columns, matrix);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++)
            expect("matrix", 10 * r + c, matrix[r][c], 100 + 10 * r + c + 1000 * (105 + 10 * r));
    return expect_status();
}
