// The host links a list inside one coarse-grained SVM allocation, and each work-item walks it from its own
// node. Pointers into shared virtual memory mean the same on the host and on the device.
#include "harness.h"

static const char source[] = SOURCE(
    struct node {
        global struct node *next;
        long value;
    };
    kernel void run(global struct node *nodes, global long *sums) {
        long sum = 0;
        for (global struct node *n = nodes + get_global_id(0); n; n = n->next)
            sum += n->value;
        sums[get_global_id(0)] = sum;
    });

enum { N = 100 };
struct node {
    struct node *next;
    cl_long value;
};
static cl_long sums[N];

int main(void)
{
    open_device();
    struct node *nodes = clSVMAlloc(context, CL_MEM_READ_WRITE, N * sizeof *nodes, 0);
    if (!nodes)
        return puts("clSVMAlloc gave null"), 1;
    CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, nodes, N * sizeof *nodes, 0, NULL, NULL));
    for (int i = 0; i < N; i++)
        nodes[i] = (struct node){i ? &nodes[i - 1] : NULL, i};
    CHECK(clEnqueueSVMUnmap(queue, nodes, 0, NULL, NULL));
    build(NULL, source, "-cl-std=CL3.0");
    CHECK(clSetKernelArgSVMPointer(kernel, argument_count++, nodes));
    pass_buffer(sums, sizeof sums);
    launch(1, NULL, SIZES(N), NULL);
    for (int i = 0; i < N; i++)
        expect("sums", i, sums[i], i * (i + 1) / 2);
    clSVMFree(context, nodes);
    return bad != 0;
}
