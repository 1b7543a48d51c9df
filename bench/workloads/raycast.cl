// The distance from the origin along each ray to the nearest sphere, by walking a tree of
// bounding boxes with a private stack. A sphere's w is its radius.
#define STACK_DEPTH 32
#define FAR 100.0f

typedef struct {
    float low[3];
    int first; // a leaf's first sphere, or the first of two adjacent children
    float high[3];
    int count; // the spheres of a leaf; 0 for an inner node
} Node;

float box_distance(__global const Node *node, float3 inverse)
{
    float3 a = vload3(0, node->low) * inverse, b = vload3(0, node->high) * inverse;
    float3 near = fmin(a, b), far = fmax(a, b);
    float enter = fmax(fmax(near.x, near.y), fmax(near.z, 0.0f));
    return enter <= fmin(fmin(far.x, far.y), far.z) ? enter : FAR;
}

float sphere_distance(float4 sphere, float3 direction)
{
    float along = dot(sphere.xyz, direction);
    float3 offset = sphere.xyz - along * direction;
    float chord2 = sphere.w * sphere.w - dot(offset, offset);
    return chord2 > 0.0f ? along - sqrt(chord2) : FAR;
}

__kernel void raycast(__global float *depths, __global const float4 *directions, __global const Node *nodes,
                      __global const float4 *spheres, int width)
{
    index_t pixel = get_global_id(1) * width + get_global_id(0);
    float3 direction = directions[pixel].xyz, inverse = 1.0f / direction;

    int stack[STACK_DEPTH], depth = 0;
    float nearest = FAR;
    stack[depth++] = 0;
    while (depth > 0) {
        __global const Node *node = nodes + stack[--depth];
        int first = node->first, count = node->count;
        if (count > 0) {
            for (int i = first; i < first + count; i++)
                nearest = fmin(nearest, sphere_distance(spheres[i], direction));
            continue;
        }
        float left = box_distance(nodes + first, inverse);
        float right = box_distance(nodes + first + 1, inverse);
        int right_is_nearer = right < left;
        if (fmax(left, right) < nearest)
            stack[depth++] = first + 1 - right_is_nearer;
        if (fmin(left, right) < nearest)
            stack[depth++] = first + right_is_nearer;
    }
    depths[pixel] = nearest;
}
