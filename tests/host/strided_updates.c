/* `target update` of sections that are not contiguous. The device starts with zeros, the host with ones. */
#include "cases.h"

enum { PLANES = 3, ROWS = 6, COLUMNS = 8 };

static int cube[PLANES][ROWS][COLUMNS];

static void fill(void *memory, int count, int value)
{
    for (int i = 0; i < count; i++)
        ((int *)memory)[i] = value;
}

static void map_zeros_then_set_ones(void *memory, int count)
{
    int *values = memory;
    fill(values, count, 0);
#pragma omp target enter data map(to : values[ : count])
    fill(values, count, 1);
}

struct span {
    int first, count, step;
};

static int is_in(struct span span, int index)
{
    int distance = index - span.first;
    return distance >= 0 && distance % span.step == 0 && distance / span.step < span.count;
}

static void expect_cube_updated(struct span planes, struct span rows, struct span columns)
{
#pragma omp target exit data map(from : cube)
    for (int i = 0; i < PLANES * ROWS * COLUMNS; i++) {
        int plane = i / COLUMNS / ROWS, row = i / COLUMNS % ROWS, column = i % COLUMNS;
        expect("cube", i, cube[plane][row][column],
               is_in(planes, plane) && is_in(rows, row) && is_in(columns, column));
    }
}

static void every_third_element(void)
{
    int line[20];
    map_zeros_then_set_ones(line, 20);
#pragma omp target update from(line[2 : 5 : 3])
#pragma omp target exit data map(release : line)
    for (int i = 0; i < 20; i++)
        expect("line", i, line[i], !is_in((struct span){2, 5, 3}, i));
}

static void bounds_known_only_at_run_time(void)
{
    for (int count = 0; count <= 4; count++) {
        int line[20], first = count;
        int *pointer = line;
        map_zeros_then_set_ones(pointer, 20);
#pragma omp target update to(pointer[first:count : 3])
#pragma omp target exit data map(from : line)
        for (int i = 0; i < 20; i++)
            expect("line", i, line[i], is_in((struct span){first, count, 3}, i));
    }
}

static void a_box_inside_a_cube(void)
{
    map_zeros_then_set_ones(cube, PLANES * ROWS * COLUMNS);
#pragma omp target update to(cube[1 : 2][2 : 3][4 : 2])
    expect_cube_updated((struct span){1, 2, 1}, (struct span){2, 3, 1}, (struct span){4, 2, 1});
}

static void steps_in_every_dimension(void)
{
    map_zeros_then_set_ones(cube, PLANES * ROWS * COLUMNS);
#pragma omp target update to(cube[0 : 2 : 2][0 : 2 : 3][1 : 3 : 2])
    expect_cube_updated((struct span){0, 2, 2}, (struct span){0, 2, 3}, (struct span){1, 3, 2});
}

static void the_first_column(void)
{
    map_zeros_then_set_ones(cube, PLANES * ROWS * COLUMNS);
#pragma omp target update to(cube[0 : 2][0 : ROWS][0 : 1])
    expect_cube_updated((struct span){0, 2, 1}, (struct span){0, ROWS, 1}, (struct span){0, 1, 1});
}

static void an_index_among_sections(void)
{
    map_zeros_then_set_ones(cube, PLANES * ROWS * COLUMNS);
#pragma omp target update to(cube[1 : 2][4][3 : 2])
    expect_cube_updated((struct span){1, 2, 1}, (struct span){4, 1, 1}, (struct span){3, 2, 1});
}

// The second dimension looks like clang's mark for the end.
static void one_row_of_a_length_known_at_run_time(void)
{
    for (int length = 0; length <= COLUMNS; length++) {
        char letters[PLANES][ROWS][COLUMNS] = {0};
#pragma omp target enter data map(to : letters)
        memset(letters, 1, sizeof letters);
#pragma omp target update to(letters[0 : 2 : 2][0 : 1][0 : length])
#pragma omp target exit data map(from : letters)
        for (int i = 0; i < PLANES * ROWS * COLUMNS; i++) {
            int plane = i / COLUMNS / ROWS, row = i / COLUMNS % ROWS, column = i % COLUMNS;
            expect("letters", i, letters[plane][row][column], plane != 1 && row == 0 && column < length);
        }
    }
}

static void a_member_of_a_struct(void)
{
    struct {
        int before[3];
        int line[12];
    } holder;
    map_zeros_then_set_ones(&holder, 15);
#pragma omp target update to(holder.line[1 : 4 : 2])
#pragma omp target exit data map(from : holder)
    for (int i = 0; i < 12; i++)
        expect("line", i, holder.line[i], is_in((struct span){1, 4, 2}, i));
    expect_equal(holder.before[1], 0);
}

struct vector {
    int length;
    int *data;
};
#pragma omp declare mapper(struct vector v) map(v, v.data[ : v.length])

static void elements_with_a_mapper(void)
{
    int values[4] = {0};
    struct vector vectors[] = {{1, values}, {1, values + 1}, {1, values + 2}, {1, values + 3}};
#pragma omp target data map(to : vectors)
    {
#pragma omp target
        for (int i = 0; i < 4; i++)
            vectors[i].data[0] = 7;
#pragma omp target update from(vectors[1 : 2 : 2])
    }
    for (int i = 0; i < 4; i++) {
        expect("values", i, values[i], i % 2 * 7);
        expect_true(vectors[i].data == values + i);
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(every_third_element),
        CASE(bounds_known_only_at_run_time),
        CASE(a_box_inside_a_cube),
        CASE(steps_in_every_dimension),
        CASE(the_first_column),
        CASE(an_index_among_sections),
        CASE(a_member_of_a_struct),
        CASE(elements_with_a_mapper),
        CASE(one_row_of_a_length_known_at_run_time),
    };
    return RUN_CASES(cases, argc, argv);
}
