// AES-128 in counter mode, one block per work-item, with four tables in local memory.
// A column of the state is a little-endian word.
#define ROUNDS 10

uint mix_column(__local const uint tables[4][256], uint a, uint b, uint c, uint d)
{
    return tables[0][a & 255] ^ tables[1][b >> 8 & 255] ^ tables[2][c >> 16 & 255] ^ tables[3][d >> 24];
}

// The last round mixes nothing, and picks the plain S-box out of the same tables.
uint last_column(__local const uint tables[4][256], uint a, uint b, uint c, uint d)
{
    return (tables[2][a & 255] & 0xff) | (tables[3][b >> 8 & 255] & 0xff00) |
           (tables[0][c >> 16 & 255] & 0xff0000) | (tables[1][d >> 24] & 0xff000000);
}

__kernel void aes(__global uint4 *out, __global const uint4 *in, __global const uint *table,
                  __constant uint4 *keys, int nonce, int n)
{
    __local uint tables[4][256];
    for (index_t i = get_local_id(0); i < 256; i += get_local_size(0))
        for (uint t = 0; t < 4; t++)
            tables[t][i] = rotate(table[i], 8 * t);
    barrier(CLK_LOCAL_MEM_FENCE);

    index_t block = get_global_id(0);
    if (block >= n)
        return;

    uint4 s = (uint4)(nonce, 0, 0, block) ^ keys[0];
    for (int round = 1; round < ROUNDS; round++)
        s = keys[round] ^
            (uint4)(mix_column(tables, s.x, s.y, s.z, s.w), mix_column(tables, s.y, s.z, s.w, s.x),
                    mix_column(tables, s.z, s.w, s.x, s.y), mix_column(tables, s.w, s.x, s.y, s.z));
    s = keys[ROUNDS] ^
        (uint4)(last_column(tables, s.x, s.y, s.z, s.w), last_column(tables, s.y, s.z, s.w, s.x),
                last_column(tables, s.z, s.w, s.x, s.y), last_column(tables, s.w, s.x, s.y, s.z));
    out[block] = in[block] ^ s;
}
