/* cuRAND's host interface. A generator reads sequence 0 of its seed, word by word. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "cudart/include/curand.h"
#include "cudart/include/heddle/philox.h"
#include "cudart/library_calls.h"

enum { BLOCK_WORDS = 4, PIECE_WORDS = 1024 };

struct curandGenerator_st {
    bool is_for_host;
    cudaStream_t stream;
    curandOrdering_t ordering;
    unsigned long long seed, offset;
    unsigned long long used; /* words, since the seed or the offset was set */
};

enum distribution { BITS, UNIFORM, NORMAL, LOG_NORMAL };

struct request {
    char *out;
    size_t count, bytes_each;
    enum distribution distribution;
    double mean, deviation;
    unsigned long long seed, place;
};

union piece {
    unsigned words[PIECE_WORDS + BLOCK_WORDS];
    float floats[PIECE_WORDS];
    double doubles[PIECE_WORDS / 2];
};

static double spread(const struct request *request, double normal)
{
    double value = request->mean + request->deviation * normal;
    return request->distribution == LOG_NORMAL ? exp(value) : value;
}

/* Each number takes the place of the words that it is made of. */
static void shape(const struct request *request, union piece *piece, size_t count)
{
    bool is_double = request->bytes_each == sizeof(double);
    const unsigned *words = piece->words;
    for (size_t i = 0; request->distribution == UNIFORM && i < count; i++) {
        if (is_double)
            piece->doubles[i] = __heddle_uniform_double(words[2 * i], words[2 * i + 1]);
        else
            piece->floats[i] = __heddle_uniform(words[i]);
    }
    for (size_t i = 0; request->distribution >= NORMAL && i < count; i += 2) {
        if (is_double) {
            double2 pair = __heddle_normal_doubles(
                make_uint4(words[2 * i], words[2 * i + 1], words[2 * i + 2], words[2 * i + 3]));
            piece->doubles[i] = spread(request, pair.x);
            piece->doubles[i + 1] = spread(request, pair.y);
        } else {
            float2 pair = __heddle_normals(words[i], words[i + 1]);
            piece->floats[i] = (float)spread(request, pair.x);
            piece->floats[i + 1] = (float)spread(request, pair.y);
        }
    }
}

/* The device is null for the host's memory. */
static void fill(const void *data, struct heddle_device *device)
{
    const struct request *request = data;
    size_t skipped = request->place % BLOCK_WORDS, total = request->count * request->bytes_each;
    union piece piece = {0};
    for (size_t done = 0; done < total; done += sizeof piece.floats) {
        size_t bytes = MIN(total - done, sizeof piece.floats);
        for (size_t word = 0; word < skipped + bytes / sizeof(unsigned); word += BLOCK_WORDS) {
            uint4 block = __heddle_philox(request->seed, 0,
                                          (request->place + done / sizeof(unsigned) + word) / BLOCK_WORDS);
            memcpy(&piece.words[word], &block, sizeof block);
        }
        memmove(piece.words, piece.words + skipped, bytes);
        shape(request, &piece, bytes / request->bytes_each);
        memcpy(request->out + done, &piece, bytes);
    }
    if (device)
        heddle_cuda_note(device, request->out, total, true);
}

static curandStatus_t generate(curandGenerator_t generator, struct request request)
{
    size_t bytes;
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (request.distribution >= NORMAL && request.count % 2)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (__builtin_mul_overflow(request.count, request.bytes_each, &bytes) ||
        (bytes && !generator->is_for_host && !heddle_cuda_holds(request.out, bytes)))
        return CURAND_STATUS_LAUNCH_FAILURE;
    request.seed = generator->seed;
    request.place = generator->offset + generator->used;
    generator->used += bytes / sizeof(unsigned);
    if (generator->is_for_host)
        fill(&request, NULL);
    else if (heddle_cuda_enqueue(generator->stream, fill, &request, sizeof request, false))
        return CURAND_STATUS_PREEXISTING_FAILURE;
    return CURAND_STATUS_SUCCESS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses,readability-non-const-parameter): it declares `out`, which is
 * written */
#define PLAIN(name, type, kind)                                                                     \
    curandStatus_t name(curandGenerator_t generator, type *out, size_t count)                       \
    {                                                                                               \
        return generate(generator,                                                                  \
                        (struct request){(char *)out, count, sizeof *out, .distribution = (kind)}); \
    }
#define SPREAD(name, type, kind)                                                                         \
    curandStatus_t name(curandGenerator_t generator, type *out, size_t count, type mean, type deviation) \
    {                                                                                                    \
        return generate(generator, (struct request){(char *)out, count, sizeof *out, kind, mean,         \
                                                    .deviation = deviation});                            \
    }
#define SETTER(name, type, member, restarts)                     \
    curandStatus_t name(curandGenerator_t generator, type value) \
    {                                                            \
        if (!generator)                                          \
            return CURAND_STATUS_NOT_INITIALIZED;                \
        generator->member = value;                               \
        generator->used = (restarts) ? 0 : generator->used;      \
        return CURAND_STATUS_SUCCESS;                            \
    }

PLAIN(curandGenerate, unsigned, BITS)
PLAIN(curandGenerateUniform, float, UNIFORM)
PLAIN(curandGenerateUniformDouble, double, UNIFORM)
SPREAD(curandGenerateNormal, float, NORMAL)
SPREAD(curandGenerateNormalDouble, double, NORMAL)
SPREAD(curandGenerateLogNormal, float, LOG_NORMAL)
SPREAD(curandGenerateLogNormalDouble, double, LOG_NORMAL)
SETTER(curandSetStream, cudaStream_t, stream, false)
SETTER(curandSetPseudoRandomGeneratorSeed, unsigned long long, seed, true)
SETTER(curandSetGeneratorOffset, unsigned long long, offset, true)
SETTER(curandSetGeneratorOrdering, curandOrdering_t, ordering, true)
/* NOLINTEND(bugprone-macro-parentheses,readability-non-const-parameter) */

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool is_for_host)
{
    if (type < CURAND_RNG_PSEUDO_DEFAULT || type > CURAND_RNG_PSEUDO_PHILOX4_32_10)
        return CURAND_STATUS_TYPE_ERROR;
    if (!generator)
        return CURAND_STATUS_INITIALIZATION_FAILED;
    *generator = malloc(sizeof **generator);
    if (!*generator)
        return CURAND_STATUS_ALLOCATION_FAILED;
    **generator = (struct curandGenerator_st){is_for_host, .ordering = CURAND_ORDERING_PSEUDO_DEFAULT};
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, true);
}

/* Philox has nothing to set up. */
curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    return generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    curandStatus_t status = curandGenerateSeeds(generator);
    free(generator);
    return status;
}

curandStatus_t curandGetVersion(int *version)
{
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}
