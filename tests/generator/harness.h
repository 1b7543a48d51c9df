/* What every generated program includes: the vocabulary of its kernels, their inputs, and the printing of
 * their results. A program prints each element that a kernel changed, so `diff` shows where two engines part.
 */
#ifndef HEDDLE_GENERATOR_HARNESS_H
#define HEDDLE_GENERATOR_HARNESS_H

#include <omp.h>
#include <ompx.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sizes.h"

/* Whether a product is fused with a sum is up to the compiler, and changes the result. */
#pragma STDC FP_CONTRACT OFF

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef float f32;
typedef double f64;

struct record {
    f64 weight;
    u32 key;
    f32 x;
    i16 pair[3];
    u8 tag;
    i8 bias;
};

/* A piece of stack that outlives the turn of the loop that made it. */
struct link {
    struct link *next;
    u32 value;
};

/* Values and their hash. All NaNs count as one, as their bits are not specified. */

static inline u32 digest_word(u32 word)
{
    return word;
}

static inline u32 digest_long(u64 word)
{
    return (u32)word + 77 * (u32)(word >> 32);
}

static inline u32 digest_f32(f32 value)
{
    return value != value ? 1 : __builtin_bit_cast(u32, value);
}

static inline u32 digest_f64(f64 value)
{
    return value != value ? 1 : digest_long(__builtin_bit_cast(u64, value));
}

static inline u32 digest_record(struct record r)
{
    return digest_f64(r.weight) + 3 * r.key + 5 * digest_f32(r.x) + 7 * r.pair[0] + 9 * r.pair[1] +
           11 * r.pair[2] + 13 * r.tag + 15 * r.bias;
}

static inline struct record make_record(u32 n)
{
    return (struct record){n / 3.0, n * 7, (f32)(n & 1023), {(i16)n, 2, (i16)(n >> 3)}, (u8)n, (i8)~n};
}

static inline u32 mix(u32 hash, u32 word)
{
    return __builtin_rotateleft32(hash, 7) * 5 + word + 1;
}

#define SEE(x)                                     \
    (h = mix(h, ({                                 \
                 __auto_type seen = (x);           \
                 _Generic(seen,                    \
                     f32: digest_f32,              \
                     f64: digest_f64,              \
                     i64: digest_long,             \
                     u64: digest_long,             \
                     struct record: digest_record, \
                     default: digest_word)(seen);  \
             })))
#define REPORT() (hashes[id] = mix(hashes[id], h))

/* Operations that are undefined for some operands, behind the test that a program would make. */

#define TRUNCATE(type, low, high, x)                            \
    ({                                                          \
        __auto_type real = (x);                                 \
        (type)(real > (low) && real < (high) ? (type)real : 1); \
    })
#define DIVIDE(type, a, operator, b)                                                                \
    ({                                                                                              \
        type divisor = (b); (type)(divisor != 0 && divisor != (type)-1 ? (a) operator divisor : 3); \
    })

/* Atomics */

#define XOR_BY_EXCHANGE(type, address, value)                                                   \
    for (type *word = (address), bits = (value), old = __atomic_load_n(word, __ATOMIC_RELAXED); \
         !__atomic_compare_exchange_n(word, &old, old ^ bits, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)

static inline void add_to_tally(u32 *tally, u32 value)
{
    __atomic_fetch_add(&tally[TALLY_SUM], mix(value, 0) * value, __ATOMIC_RELAXED);
}

static inline void draw_ticket(u32 *tally, int counter)
{
    add_to_tally(tally, __atomic_fetch_add(&tally[counter], counter + 1, __ATOMIC_RELAXED));
}

#ifndef WARP
#define WARP 32
#endif

/* Warps. What a shuffle brings from a lane outside its mask is undefined, so these drop it. */

#ifdef __NVPTX__
#define ON_DEVICE(call) (call)
#else
#define ON_DEVICE(call) (__builtin_trap(), 0)
#endif
#define LANE ((int)ON_DEVICE(__gpu_lane_id()))

static inline int has_lane(u64 mask, int lane)
{
    return lane >= 0 && lane < WARP && (mask >> lane & 1);
}

#define SHUFFLE_DOWN(suffix, mask, value, delta, width)                                      \
    ({                                                                                       \
        int distance = (delta);                                                              \
        __auto_type moved = ompx_shfl_down_sync_##suffix(mask, value, distance, width);      \
        LANE % (width) + distance >= (width) || has_lane(mask, LANE + distance) ? moved : 2; \
    })

static inline u32 shuffle_index(u64 mask, u32 value, int lane)
{
    return ON_DEVICE(__gpu_shuffle_idx_u32(mask, lane, value, WARP));
}

static inline u32 shuffle_up(u64 mask, u32 value, int delta)
{
    u32 moved = WARP == 32 ? ON_DEVICE(__nvvm_shfl_sync_up_i32(mask, value, delta, 0))
                           : shuffle_index(mask, value, LANE < delta ? LANE : LANE - delta);
    return LANE < delta || has_lane(mask, LANE - delta) ? moved : 2;
}

static inline u32 shuffle_xor(u64 mask, u32 value, int bits)
{
    u32 moved = WARP == 32 ? ON_DEVICE(__nvvm_shfl_sync_bfly_i32(mask, value, bits, 31))
                           : shuffle_index(mask, value, LANE ^ bits);
    return has_lane(mask, LANE ^ bits) ? moved : 2;
}

static inline u32 read_first_lane(u64 mask, u32 value)
{
    return ON_DEVICE(__gpu_read_first_lane_u32(mask, value));
}

static inline u32 match_any(u64 mask, u32 value)
{
    u64 equal = ON_DEVICE(__gpu_match_any_u32(mask, value));
    return equal ^ 77 * (equal >> 32);
}

/* A shuffle through shared memory. `mailbox` is this thread's element of an array with one for each. */
static inline u32 pass_in_memory(u64 mask, u32 value, int lane, u32 *mailbox)
{
    *mailbox = value;
    ON_DEVICE(__gpu_sync_lane(mask));
    u32 moved = has_lane(mask, lane) ? mailbox[lane - LANE] : 2;
    ON_DEVICE(__gpu_sync_lane(mask));
    return moved;
}

static inline int linear_block_id(void)
{
    return (ompx_block_id_z() * ompx_grid_dim_y() + ompx_block_id_y()) * ompx_grid_dim_x() +
           ompx_block_id_x();
}

#include "harness_waits.h"

/* What kernels and their functions are given. `zero` is 0, which no compiler can know. */

#define LAUNCH_PARAMETERS \
    const u64 *words, const f32 *floats, const f64 *doubles, const u32 *far, int small, int zero, u64 wide
#define CONTEXT_PARAMETERS                                                                                   \
    LAUNCH_PARAMETERS, int count, u32 *tally, struct record *records, int block, int thread, int id, int tx, \
        int ty, int tz
#define CONTEXT_ARGUMENTS \
    words, floats, doubles, far, small, zero, wide, count, tally, records, block, thread, id, tx, ty, tz

#define OUTPUT(type, name, length)              \
    type *name =                                \
        new_output(#name, length, sizeof(type), \
                   _Generic(*name, f32: FLOAT, f64: DOUBLE, struct record: RECORD, default: INTEGER))
#define CLEARED_OUTPUT(name, length) u32 *name = new_output(#name, length, sizeof(u32), CLEARED)
#define COMMON_OUTPUTS(blocks, threads)                                    \
    const int block_count = (blocks), thread_count = (blocks) * (threads); \
    const int count = thread_count - (int)(wide % (thread_count / 2 + 1)); \
    OUTPUT(u32, hashes, thread_count);                                     \
    OUTPUT(u32, tally, TALLY_BLOCKS + block_count);                        \
    OUTPUT(struct record, records, thread_count)
#define MAP_OUTPUT(name, length) map(tofrom : name [0:(length) + MARGIN])
#define COMMON_MAPS                                                                                        \
    map(to : words [0:INPUT_LENGTH], floats [0:INPUT_LENGTH], doubles [0:INPUT_LENGTH]) is_device_ptr(far) \
        MAP_OUTPUT(hashes, thread_count) MAP_OUTPUT(tally, TALLY_BLOCKS + block_count)                     \
            MAP_OUTPUT(records, thread_count)

/* The host's part */

enum { LAUNCHES = 3, MAX_OUTPUTS = 8, MARGIN = 32 /* elements past an output, where a stray store shows */ };

typedef void launcher(LAUNCH_PARAMETERS);

enum element { INTEGER, FLOAT, DOUBLE, RECORD, CLEARED };

static struct output {
    const char *name;
    char *now, *before;
    size_t length, size;
    enum element element;
} outputs[MAX_OUTPUTS];
static int output_count;

static void *require(void *memory)
{
    if (!memory || memory == MAP_FAILED) {
        perror("no memory for a kernel's data");
        exit(2);
    }
    return memory;
}

__attribute__((noinline)) static void *new_output(const char *name, size_t length, size_t size,
                                                  enum element element)
{
    length += MARGIN;
    char *memory = require(calloc(2 * length, size));
    for (size_t i = 0; i < length; i++) {
        u64 word = (i + 1) * 0x9e3779b97f4a7c15;
        if (element == FLOAT)
            ((f32 *)memory)[i] = (f32)(i % 19);
        else if (element == DOUBLE)
            ((f64 *)memory)[i] = (f64)(i % 23);
        else if (element == RECORD)
            ((struct record *)memory)[i] = make_record((u32)word);
        else if (element == INTEGER)
            memcpy(memory + i * size, &word, size);
    }
    char *before = memcpy(memory + length * size, memory, length * size);
    outputs[output_count++] = (struct output){name, memory, before, length, size, element};
    return memory;
}

static void print_changes(const struct output *output, int launch)
{
    for (size_t i = 0; i < output->length; i++) {
        const void *element = output->now + i * output->size;
        if (memcmp(element, output->before + i * output->size, output->size) == 0)
            continue;
        printf("launch %d: %s[%zu] = ", launch, output->name, i);
        if (output->element == FLOAT || output->element == DOUBLE) {
            f64 value = output->element == FLOAT ? *(const f32 *)element : *(const f64 *)element;
            printf("%a\n", value != value ? __builtin_nan("") : value);
        } else if (output->element == RECORD) {
            printf("a record with the hash %x\n", digest_record(*(const struct record *)element));
        } else {
            u64 word = 0;
            memcpy(&word, element, output->size);
            printf("%lx\n", word);
        }
    }
}

/* An array of 2^32 elements with memory at its two ends only, so that an index can wrap, and so that a load
 * that should not have happened is a crash. Kernels get it as it is: the CPU device has the host's address
 * space. */
static const u32 *new_far_array(const u64 *words)
{
    const size_t length = (size_t)1 << 32, end = INPUT_LENGTH;
    /* The checker guards its own memory, and would report the host's. */
    if (getenv("HEDDLE_CHECK")) {
        u32 *on_device = require(omp_target_alloc(length * sizeof *on_device, 0));
        for (size_t i = 0; i < 2; i++)
            omp_target_memcpy(on_device + i * (length - end), words + i * end / 2, end * sizeof *on_device, 0,
                              0, 0, omp_get_initial_device());
        return on_device;
    }
    u32 *far =
        require(mmap(NULL, (length + 2 * end) * sizeof *far, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    far += end;
    for (size_t i = 0; i < 2; i++) {
        u32 *part = require(mmap(far + i * (length - end), end * sizeof *far, PROT_READ | PROT_WRITE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
        memcpy(part, words + i * end / 2, end * sizeof *far);
    }
    return far;
}

/* Launches kernel `choice`, or the first, several times with different arguments. */
static int run_kernel(launcher *const *kernels, int first, int count, const char *choice)
{
    static u64 words[INPUT_LENGTH];
    static f32 floats[INPUT_LENGTH];
    static f64 doubles[INPUT_LENGTH];
    long number = choice ? strtol(choice, NULL, 10) : first;
    if (number < first || number - first >= count) {
        fprintf(stderr, "This program has the kernels %d to %d, not %s.\n", first, first + count - 1, choice);
        return 2;
    }
    u64 state = (u64)number;
    for (int i = 0; i < INPUT_LENGTH; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        words[i] = state ^ state >> 29;
        doubles[i] = (i32)(state >> 32) / 3e7;
        floats[i] = (i16)(state >> 24) / 300.0F;
    }
    const u32 *far = new_far_array(words);
    for (int launch = 0; launch < LAUNCHES; launch++) {
        kernels[number - first](words, floats, doubles, far,
                                (int)((words[0] + 3 * (u64)launch) % SMALL_LIMIT), 0, words[launch + 1]);
        for (int i = 0; i < output_count; i++) {
            print_changes(&outputs[i], launch);
            free(outputs[i].now);
        }
        output_count = 0;
    }
    return 0;
}

#endif
