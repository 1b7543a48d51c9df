// `target update` copies exactly the elements that a section names, whatever its form.
#include "expect.h"

enum { PLANES = 4, ROWS = 6, COLUMNS = 8, ALL = PLANES * ROWS * COLUMNS };

static struct {
    char before;
    int cube[PLANES][ROWS][COLUMNS], after[4];
} box;

struct axis {
    int first, count, step;
};

static int is_on(struct axis axis, int index)
{
    return index >= axis.first && (index - axis.first) % axis.step == 0 &&
           (index - axis.first) / axis.step < axis.count;
}

// Clears the host's copy again.
static void expect_copied(int line, struct axis z, struct axis y, struct axis x)
{
    for (int i = 0; i < ALL; i++) {
        const int plane = i / COLUMNS / ROWS, row = i / COLUMNS % ROWS, column = i % COLUMNS;
        expect("line", line, box.cube[plane][row][column],
               is_on(z, plane) && is_on(y, row) && is_on(x, column) ? i + 1 : 0);
        box.cube[plane][row][column] = 0;
    }
}

// clang-format off
#define COPIED(z, y, x) expect_copied(__LINE__, (struct axis)AXIS z, (struct axis)AXIS y, (struct axis)AXIS x)
#define AXIS(first, count, step) {first, count, step}

static void of_variable_length(int rows, int columns, int cube[][rows][columns], unsigned char two)
{
#pragma omp target update from(cube[1:two:two][1: :two][: :3])
    COPIED((1, 2, 2), (1, 3, 2), (0, 3, 3));
}

int main(int argc, char **argv)
{
    (void)argv;
    const int two = argc + 1;
    int (*cube)[ROWS][COLUMNS] = box.cube, *row = box.cube[3][2], *rows[] = {box.cube[0][1], box.cube[0][3]};
#pragma omp target enter data map(to: box)
#pragma omp target
    for (int i = 0; i < ALL; i++)
        box.cube[i / COLUMNS / ROWS][i / COLUMNS % ROWS][i % COLUMNS] = i + 1;

#pragma omp target update from(box.cube[1:2:2][1:3:two][2:2:3], box.after[0:2:2])
    COPIED((1, 2, 2), (1, 3, 2), (2, 2, 3));
#pragma omp target update from(cube[two][1:4][3:two])
    COPIED((2, 1, 1), (1, 4, 1), (3, 2, 1));
#pragma omp target update from(cube[1:two][5][:])
    COPIED((1, 2, 1), (5, 1, 1), (0, 8, 1));
#pragma omp target update from(box.cube[:2:3][2:][7])
    COPIED((0, 2, 3), (2, 4, 1), (7, 1, 1));
#pragma omp target update from(cube[1:two:two])
    COPIED((1, 2, 2), (0, 6, 1), (0, 8, 1));
#pragma omp target update from(present: row[1:3:two]) nowait
#pragma omp taskwait
    COPIED((3, 1, 1), (2, 1, 1), (1, 3, 2));
#pragma omp target update from(rows[0:2][1:2:3])
    COPIED((0, 1, 1), (1, 2, 2), (1, 2, 3));
#pragma omp target update from(cube[0:two - 2][0:2][0:2])
    COPIED((0, 0, 1), (0, 2, 1), (0, 2, 1));
#pragma omp target update from(iterator(z = 1:4:two, y = 0:two): cube[z][3 * y][2:3])
    COPIED((1, 2, 2), (0, 2, 3), (2, 3, 1));
    of_variable_length(ROWS, COLUMNS, cube, two);

    box.cube[1][2][3] = box.cube[1][2][4] = -1;
#pragma omp target update to(cube[1][0:3:two][1:2:two])
#pragma omp target update from(box)
    expect_equal(box.cube[1][2][3], -1);
    expect_equal(box.cube[1][2][4], 69);
    return expect_status();
}
// clang-format on
