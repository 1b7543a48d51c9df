// Accesses for which the SIMD engine has code of their own.
#include <omp.h>
#include <ompx.h>
#include <stdint.h>
#include <sys/mman.h>

#include "cases.h"

enum { BLOCK = 64, COUNT = 3 * BLOCK, PAGE = 4096, ROOM = 4 * PAGE };

/* Memory that ends where an unreadable page begins. The device shares the address space, so it can use it. */
static void *before_guard_page(size_t bytes)
{
    char *room = mmap(NULL, ROOM + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    expect_equal(mprotect(room + ROOM, PAGE, PROT_NONE), 0);
    return room + ROOM - bytes;
}

static void only_the_named_fields_change(void)
{
    struct body {
        float x, y, z, mass, charge;
    } bodies[COUNT];
    for (int i = 0; i < COUNT; i++)
        bodies[i] = (struct body){(float)i, (float)(2 * i), 3, 4, 5};
    int count = COUNT - 5;
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK) map(bodies)
    {
        int i = ompx_block_id_x() * BLOCK + ompx_thread_id_x();
        if (i < count) {
            bodies[i].mass = bodies[i].x + bodies[i].y;
            bodies[i].x = bodies[i].mass + bodies[i].z;
            bodies[i].mass += bodies[i].x;
        }
    }
    for (int i = 0; i < COUNT; i++) {
        expect("x", i, bodies[i].x, i < count ? 3 * i + 3 : i);
        expect("y", i, bodies[i].y, 2 * i);
        expect("z", i, bodies[i].z, 3);
        expect("mass", i, bodies[i].mass, i < count ? 6 * i + 3 : 4);
        expect("charge", i, bodies[i].charge, 5);
    }
}

static void the_last_record_may_be_cut_short(void)
{
    enum { FIELDS = 3, LENGTH = (COUNT - 1) * FIELDS + 1 };
    double *values = before_guard_page(sizeof(double[LENGTH]));
    for (int i = 0; i < LENGTH; i++)
        values[i] = i;
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK) is_device_ptr(values)
    {
        values[(ompx_block_id_x() * BLOCK + ompx_thread_id_x()) * FIELDS] *= 2;
    }
    for (int i = 0; i < LENGTH; i++)
        expect("values", i, values[i], i % FIELDS ? i : 2 * i);
}

static void pixels_in_a_square_block(void)
{
    enum { SIDE = 8, WIDTH = 20, HEIGHT = 8 };
    struct pixel {
        uint8_t red, green, blue;
    } image[HEIGHT][WIDTH];
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        image[i / WIDTH][i % WIDTH] = (struct pixel){(uint8_t)i, 7, (uint8_t)~i};
#pragma omp target teams ompx_bare num_teams(3) thread_limit(SIDE, SIDE) map(image)
    {
        int x = ompx_block_id_x() * SIDE + ompx_thread_id_x();
        if (x < WIDTH) {
            struct pixel *pixel = image[ompx_thread_id_y() % HEIGHT] + x;
            uint8_t red = pixel->red;
            pixel->red = pixel->blue;
            pixel->blue = red;
        }
    }
    for (int i = 0; i < HEIGHT * WIDTH; i++) {
        expect("red", i, image[i / WIDTH][i % WIDTH].red, (uint8_t)~i);
        expect("green", i, image[i / WIDTH][i % WIDTH].green, 7);
        expect("blue", i, image[i / WIDTH][i % WIDTH].blue, i);
    }
}

static int follow(const uint16_t *next, int start)
{
    int at = start;
    for (int step = 0; step < start % 7; step++)
        at = next[next[next[at]]];
    return at;
}

/* Such a kernel runs one thread at a time, barriers and all. */
static void ragged_walks_around_a_barrier(void)
{
    uint16_t next[COUNT];
    int got[COUNT];
    for (int i = 0; i < COUNT; i++)
        next[i] = (uint16_t)((i * 37 + 11) % COUNT);
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK) map(to : next) map(from : got)
    {
        static int ends[BLOCK];
#pragma omp allocate(ends) allocator(omp_pteam_mem_alloc)
        int t = ompx_thread_id_x() % BLOCK, i = ompx_block_id_x() * BLOCK + t;
        int mine = ends[t] = follow(next, i);
        ompx_sync_block_acq_rel();
        got[i] = follow(next, ends[t ^ 1]) - mine;
    }
    for (int i = 0; i < COUNT; i++)
        expect("got", i, got[i], follow(next, follow(next, i ^ 1)) - follow(next, i));
}

/* One call of the kernel runs a row of such blocks. */
static void each_block_of_a_row_runs_once(void)
{
    enum { SIDE = 8, ACROSS = 1500, DOWN = 3, WIDTH = ACROSS * SIDE };
    static int visits[DOWN * SIDE * WIDTH];
#pragma omp target teams ompx_bare num_teams(ACROSS, DOWN) thread_limit(SIDE, SIDE) map(visits)
    {
        int x = ompx_block_id_x() * SIDE + ompx_thread_id_x(),
            y = ompx_block_id_y() * SIDE + ompx_thread_id_y();
        visits[y * WIDTH + x] += 1 + ompx_block_id_x();
    }
    for (int i = 0; i < DOWN * SIDE * WIDTH; i++)
        expect("visits", i, visits[i], 1 + i % WIDTH / SIDE);
}

/* The items are a constant apart, but for those whose narrow index wraps round. */
static void neighbours_inside_an_index(void)
{
    enum { ITEMS = 11, LENGTH = COUNT * ITEMS, BYTE = 256 };
    int values[LENGTH], wrapped[COUNT], offset = 200;
    for (int i = 0; i < LENGTH; i++)
        values[i] = i;
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK) map(values, wrapped)
    {
        int t = ompx_thread_id_x(), first = ompx_block_id_x() * BLOCK * ITEMS, items[ITEMS];
#pragma unroll
        for (int k = 0; k < ITEMS; k++)
            items[k] = values[first + k + t * ITEMS];
#pragma unroll
        for (int k = 0; k < ITEMS; k++)
            values[first + k + t * ITEMS] = items[ITEMS - 1 - k];
        ompx_sync_block_acq_rel();
        uint8_t place = (uint8_t)(t + offset);
        wrapped[first / ITEMS + t] = values[first + place] - values[first + (uint8_t)(place + 3)];
    }
    for (int i = 0; i < LENGTH; i++)
        expect("values", i, values[i], i - i % ITEMS + ITEMS - 1 - i % ITEMS);
    for (int i = 0; i < COUNT; i++) {
        const int *own = values + (i - i % BLOCK) * ITEMS, place = i % BLOCK + offset;
        expect("wrapped", i, wrapped[i], own[place % BYTE] - own[(place + 3) % BYTE]);
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CASE(only_the_named_fields_change),  CASE(the_last_record_may_be_cut_short),
        CASE(pixels_in_a_square_block),      CASE(ragged_walks_around_a_barrier),
        CASE(each_block_of_a_row_runs_once), CASE(neighbours_inside_an_index),
    };
    return RUN_CASES(cases, argc, argv);
}
