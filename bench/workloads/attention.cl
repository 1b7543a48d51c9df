// Causal attention with a running softmax. A work-item keeps one query and its output in
// private memory, and the work-group stages keys and values through local memory.
#define QUADS 16 // a head has 64 features
#define GROUP 64
#define TILE 32

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
attention(__global float4 *out, __global const float4 *queries, __global const float4 *keys,
          __global const float4 *values, float scale, int length)
{
    __local float4 key_tile[TILE * QUADS], value_tile[TILE * QUADS];
    index_t lid = get_local_id(0), position = get_global_id(0);
    index_t head = get_global_id(1) * length * QUADS;

    float4 query[QUADS], sum[QUADS];
    for (int d = 0; d < QUADS; d++) {
        query[d] = queries[head + position * QUADS + d] * scale;
        sum[d] = 0.0f;
    }

    float highest = -INFINITY, total = 0.0f;
    int end = (get_group_id(0) + 1) * GROUP;
    for (int first = 0; first < end; first += TILE) {
        for (index_t i = lid; i < TILE * QUADS; i += GROUP) {
            key_tile[i] = keys[head + first * QUADS + i];
            value_tile[i] = values[head + first * QUADS + i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int j = 0; j < TILE && first + j <= position; j++) {
            float score = 0.0f;
            for (int d = 0; d < QUADS; d++)
                score += dot(query[d], key_tile[j * QUADS + d]);
            float new_highest = fmax(highest, score);
            float decay = exp(highest - new_highest), weight = exp(score - new_highest);
            for (int d = 0; d < QUADS; d++)
                sum[d] = sum[d] * decay + weight * value_tile[j * QUADS + d];
            total = total * decay + weight;
            highest = new_highest;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int d = 0; d < QUADS; d++)
        out[head + position * QUADS + d] = sum[d] / total;
}
