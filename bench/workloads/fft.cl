// One 1024-point FFT per work-group: five radix-4 Stockham passes through local memory.
#define POINTS 1024
#define GROUP (POINTS / 4)

float2 multiply(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

void butterfly(float2 v[4])
{
    float2 even_sum = v[0] + v[2], even_difference = v[0] - v[2];
    float2 odd_sum = v[1] + v[3], odd_difference = v[1] - v[3];
    float2 turned = (float2)(odd_difference.y, -odd_difference.x);
    v[0] = even_sum + odd_sum;
    v[1] = even_difference + turned;
    v[2] = even_sum - odd_sum;
    v[3] = even_difference - turned;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
fft(__global float2 *out, __global const float2 *in, __global const float2 *twiddles)
{
    __local float2 exchange[POINTS];
    index_t lid = get_local_id(0), base = get_group_id(0) * POINTS;

    float2 v[4];
    for (int i = 0; i < 4; i++)
        v[i] = in[base + lid + i * GROUP];
    butterfly(v);

    for (int span = 1; span < GROUP; span *= 4) {
        index_t k = lid & (span - 1);
        for (int i = 0; i < 4; i++)
            exchange[4 * (lid - k) + k + i * span] = v[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 4; i++)
            v[i] = exchange[lid + i * GROUP];
        barrier(CLK_LOCAL_MEM_FENCE);

        index_t turn = (lid & (4 * span - 1)) * (GROUP / (4 * span));
        for (int i = 1; i < 4; i++)
            v[i] = multiply(v[i], twiddles[i * turn]);
        butterfly(v);
    }

    for (int i = 0; i < 4; i++)
        out[base + lid + i * GROUP] = v[i];
}
