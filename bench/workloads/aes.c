/* AES-128 in counter mode, by look-ups in shared tables. */
#include "workload.h"

enum { OUT, IN, TABLE, KEYS };
enum { BLOCKS = 400009, ROUNDS = 10, NONCE = 0x1234567 };

static uint8_t times_two(uint8_t x)
{
    return x << 1 ^ (x >> 7) * 0x1b;
}

static uint32_t rotate(uint32_t x, int bits)
{
    return x << bits | x >> (-bits & 31);
}

/* Entry x is the column (2, 1, 1, 3) times the S-box of x. */
static void make_table(uint32_t table[256])
{
    uint8_t powers[255] = {1}, inverse[256] = {0};
    for (int i = 1; i < 255; i++)
        powers[i] = powers[i - 1] ^ times_two(powers[i - 1]);
    for (int i = 0; i < 255; i++)
        inverse[powers[i]] = powers[(255 - i) % 255];

    for (int x = 0; x < 256; x++) {
        uint32_t v = inverse[x], spread = v ^ v << 1 ^ v << 2 ^ v << 3 ^ v << 4;
        uint32_t once = (spread ^ spread >> 8 ^ 0x63) & 255, twice = times_two(once);
        table[x] = twice | once << 8 | once << 16 | (twice ^ once) << 24;
    }
}

static void apply_round(uint32_t state[4], const uint32_t table[256], bool is_last)
{
    const uint32_t before[4] = {state[0], state[1], state[2], state[3]};
    for (int column = 0; column < 4; column++) {
        uint32_t word = 0;
        for (int row = 0; row < 4; row++) {
            uint32_t entry = table[before[(column + row) & 3] >> 8 * row & 255];
            word ^= rotate(is_last ? entry >> 8 & 255 : entry, 8 * row);
        }
        state[column] = word;
    }
}

static void prepare(struct job *job)
{
    add_output(job, sizeof(uint32_t[BLOCKS][4]));
    add_random_words(job, 4 * (size_t)BLOCKS);
    make_table(add_input(job, sizeof(uint32_t[256])));
    add_random_words(job, 4 * (size_t)(ROUNDS + 1));
    add_integer(job, NONCE);
    add_integer(job, BLOCKS);
    cover_line(job, BLOCKS);
}

static bool check(const struct job *job)
{
    const uint32_t *out = job->values[OUT].pointer, *in = job->values[IN].pointer,
                   *keys = job->values[KEYS].pointer;
    for (int block = 0; block < BLOCKS; block++) {
        uint32_t state[4] = {NONCE, 0, 0, block};
        for (int round = 0; round <= ROUNDS; round++) {
            if (round > 0)
                apply_round(state, job->values[TABLE].pointer, round == ROUNDS);
            for (int column = 0; column < 4; column++)
                state[column] ^= keys[4 * round + column];
        }
        for (int i = 4 * block; i < 4 * block + 4; i++)
            if (!is_close(i, out[i], in[i] ^ state[i % 4], 0))
                return false;
    }
    return true;
}

const struct workload aes_workload = {"aes", prepare, .check = check, .opencl_twin = "aes"};
