// One work-item of each sub-group waits for the group before its own. The others must not run ahead of it
// into the sub-group functions, which take the work-items that are active.
#include "harness.h"

enum { GROUPS = 6, SIZE = 32, N = GROUPS * SIZE };

static const char source[] = SOURCE(kernel void run(global uint *got, volatile global uint *sums) {
    uint group = get_group_id(0), lane = get_sub_group_local_id(), sum = 0;
    if (lane == 7) {
        while ((sum = atomic_or(&sums[group], 0)) == 0)
            ;
        atomic_xchg(&sums[group + 1], sum + 3);
    }
    got[get_global_id(0)] = sub_group_shuffle(sum, 7) + sub_group_ballot(lane % 2).x;
});

int main(void)
{
    cl_uint got[N] = {0}, sums[GROUPS + 1] = {1};
    build(NULL, source, "-cl-std=CL3.0");
    pass_buffer(got, sizeof got);
    pass_buffer(sums, sizeof sums);
    launch(1, NULL, SIZES(N), SIZES(SIZE));
    for (int i = 0; i < N; i++)
        expect("got", i, got[i], 0xaaaaaaaaU + 1 + 3 * (i / SIZE));
    return bad != 0;
}
