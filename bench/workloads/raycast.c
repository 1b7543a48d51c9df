/* The nearest sphere along each ray, by a walk through a tree with a private stack. */
#include <stdlib.h>

#include "quad.h"
#include "workload.h"

enum { DEPTHS, RAYS, NODES, BALLS };
enum { WIDTH = 320, HEIGHT = 200, SPHERES = 20000, LEAF_SIZE = 4, FAR = 100 };

/* Rounding may decide a grazing ray either way, so a depth has to lie between those for
 * spheres that are larger and smaller by this much. */
static const double slack = 1e-5;

struct node {
    float low[3];
    int first;
    float high[3];
    int count;
};

struct scene {
    struct quad *spheres;
    struct node *nodes;
    int node_count;
};

static int sort_axis;

static int compare_spheres(const void *left, const void *right)
{
    float a = ((const float *)left)[sort_axis], b = ((const float *)right)[sort_axis];
    return (a > b) - (a < b);
}

static void build(struct scene *scene, struct node *node, int first, int count, int axis)
{
    *node = (struct node){{FAR, FAR, FAR}, first, {-FAR, -FAR, -FAR}, count};
    for (int i = first; i < first + count; i++) {
        const float *sphere = scene->spheres[i].s;
        for (int a = 0; a < 3; a++) {
            node->low[a] = fminf(node->low[a], sphere[a] - 1.01f * sphere[3]);
            node->high[a] = fmaxf(node->high[a], sphere[a] + 1.01f * sphere[3]);
        }
    }
    if (count <= LEAF_SIZE)
        return;

    sort_axis = axis;
    qsort(scene->spheres + first, count, sizeof *scene->spheres, compare_spheres);
    node->first = scene->node_count;
    node->count = 0;
    scene->node_count += 2;
    struct node *children = scene->nodes + node->first;
    build(scene, children, first, count / 2, (axis + 1) % 3);
    build(scene, children + 1, first + count / 2, count - count / 2, (axis + 1) % 3);
}

static bool meets_box(const struct node *node, const float ray[3], float limit)
{
    float enter = 0, leave = limit;
    for (int axis = 0; axis < 3; axis++) {
        float near = (ray[axis] > 0 ? node->low : node->high)[axis] / ray[axis];
        float far = (ray[axis] > 0 ? node->high : node->low)[axis] / ray[axis];
        enter = near > enter ? near : enter;
        leave = far < leave ? far : leave;
    }
    return enter <= leave;
}

static double sphere_distance(const float sphere[4], const float ray[3], double growth)
{
    double along = 0, radius = sphere[3] + growth, chord2 = radius * radius;
    for (int axis = 0; axis < 3; axis++)
        along += (double)sphere[axis] * ray[axis];
    for (int axis = 0; axis < 3; axis++) {
        double offset = sphere[axis] - along * ray[axis];
        chord2 -= offset * offset;
    }
    return chord2 > 0 ? along - sqrt(chord2) : FAR;
}

/* Lowers the least and the greatest depth that the ray may have. */
static void trace(const struct scene *scene, const struct node *node, const float ray[3], double bounds[2])
{
    if (!meets_box(node, ray, (float)bounds[1]))
        return;
    if (node->count == 0) {
        trace(scene, scene->nodes + node->first, ray, bounds);
        trace(scene, scene->nodes + node->first + 1, ray, bounds);
    }
    for (int i = node->first; i < node->first + node->count; i++) {
        bounds[0] = fmin(bounds[0], sphere_distance(scene->spheres[i].s, ray, slack));
        bounds[1] = fmin(bounds[1], sphere_distance(scene->spheres[i].s, ray, -slack));
    }
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(float[HEIGHT][WIDTH]));
    struct quad *ray = add_input(job, sizeof(struct quad[HEIGHT][WIDTH]));
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            double x = (column - WIDTH / 2.0 + 0.5) / WIDTH, y = (row - HEIGHT / 2.0 + 0.5) / WIDTH;
            double length = sqrt(x * x + y * y + 1);
            *ray++ = (struct quad){{(float)(x / length), (float)(y / length), (float)(1 / length), 0}};
        }
    }
    struct scene scene = {.node_count = 1};
    scene.nodes = add_input(job, sizeof(struct node[SPHERES]));
    scene.spheres = add_input(job, sizeof(struct quad[SPHERES]));
    for (int i = 0; i < SPHERES; i++) {
        float *sphere = scene.spheres[i].s;
        sphere[0] = random_real(job, -4, 4);
        sphere[1] = random_real(job, -3, 3);
        sphere[2] = random_real(job, 3, 9);
        sphere[3] = random_real(job, 0.02f, 0.08f);
    }
    build(&scene, scene.nodes, 0, SPHERES, 0);
    add_integer(job, WIDTH);
    cover_with(job, WIDTH, HEIGHT, 8, 8);
}

static bool check(const struct job *job)
{
    const struct scene scene = {job->values[BALLS].pointer, .nodes = job->values[NODES].pointer};
    const struct quad *rays = job->values[RAYS].pointer;
    const float *depths = job->values[DEPTHS].pointer;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        double bounds[2] = {FAR, FAR};
        trace(&scene, scene.nodes, rays[i].s, bounds);
        if (!is_close(i, depths[i], (bounds[0] + bounds[1]) / 2, (bounds[1] - bounds[0]) / 2 + slack))
            return false;
    }
    return true;
}

const struct workload raycast_workload = {"raycast", prepare, .check = check, .opencl_twin = "raycast"};
