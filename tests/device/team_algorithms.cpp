// Algorithms as they are ported from CUDA to OpenMP: a team is a block, and its arrays are shared memory.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <omp.h>
#include <vector>

#include "cases.h"

namespace
{

std::vector<int> scattered(int count, int limit)
{
    std::vector<int> values(count);
    uint32_t state = 12345;
    for (int &value : values) {
        state = state * 1664525 + 1013904223;
        value = static_cast<int>((state >> 8) % limit);
    }
    return values;
}

template <typename T>
void expect_same(const char *what, const std::vector<T> &got, const std::vector<T> &want)
{
    for (size_t i = 0; i < want.size(); i++)
        expect(what, static_cast<long>(i), got[i], want[i]);
}

struct alignas(16) float4 {
    float x, y, z, w;
};

float4 pull(float4 on, float4 by, float4 sum)
{
    float dx = by.x - on.x, dy = by.y - on.y, dz = by.z - on.z;
    float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.1f), force = by.w * inverse * inverse * inverse;
    return {sum.x + dx * force, sum.y + dy * force, sum.z + dz * force, 0};
}

void tiled_bodies()
{
    constexpr int TILE = 64, COUNT = 3 * TILE;
    std::vector<int> seeds = scattered(4 * COUNT, 100);
    std::vector<float4> bodies(COUNT), forces(COUNT);
    std::copy(seeds.begin(), seeds.end(), &bodies[0].x);
    const float4 *__restrict in = bodies.data();
    float4 *__restrict out = forces.data();
#pragma omp target teams num_teams(COUNT / TILE) thread_limit(TILE) map(to : in[0 : COUNT]) \
    map(from : out[0 : COUNT])
    {
        float4 tile[TILE];
#pragma omp parallel
        {
            int t = omp_get_thread_num(), i = omp_get_team_num() * omp_get_num_threads() + t;
            float4 mine = in[i], sum = {};
            for (int start = 0; start < COUNT; start += TILE) {
                tile[t] = in[start + t];
#pragma omp barrier
#pragma unroll 8
                for (const float4 &other : tile)
                    sum = pull(mine, other, sum);
#pragma omp barrier
            }
            out[i] = sum;
        }
    }
    for (int i = 0; i < COUNT; i++) {
        float4 sum = {};
        for (const float4 &other : bodies)
            sum = pull(bodies[i], other, sum);
        expect("force", i, std::hypot(sum.x - out[i].x, sum.y - out[i].y, sum.z - out[i].z) < 1e-4f, true);
    }
}

// Sequence alignment, in tiles along anti-diagonals, by teams of 16.
void wavefront()
{
    constexpr int TILE = 16, TILES = 4, SIDE = TILE * TILES + 1, GAP = 3;
    std::vector<int> gains = scattered(SIDE * SIDE, 9), got(SIDE * SIDE);
    for (int i = 0; i < SIDE; i++)
        got[i] = got[i * SIDE] = -GAP * i;
    std::vector<int> want = got;
    const int *gain = gains.data();
    int *score = got.data();
#pragma omp target data map(to : gain[0 : SIDE * SIDE]) map(score[0 : SIDE * SIDE])
    for (int diagonal = 0; diagonal < 2 * TILES - 1; diagonal++) {
        int first = std::max(0, diagonal - TILES + 1), teams = std::min(diagonal, TILES - 1) - first + 1;
#pragma omp target teams num_teams(teams) thread_limit(TILE)
        {
            int tile[TILE + 1][TILE + 1];
#pragma omp parallel
            {
                int t = omp_get_thread_num(), column = first + omp_get_team_num();
                int corner = TILE * ((diagonal - column) * SIDE + column);
                if (t == 0)
                    tile[0][0] = score[corner];
                tile[0][t + 1] = score[corner + t + 1];
                tile[t + 1][0] = score[corner + (t + 1) * SIDE];
                for (int step = 0; step < 2 * TILE - 1; step++) {
#pragma omp barrier
                    int x = t + 1, y = step - t + 1;
                    if (y >= 1 && y <= TILE)
                        tile[y][x] = std::max(tile[y - 1][x - 1] + gain[corner + y * SIDE + x] - 4,
                                              std::max(tile[y][x - 1], tile[y - 1][x]) - GAP);
                }
#pragma omp barrier
                for (int y = 1; y <= TILE; y++)
                    score[corner + y * SIDE + t + 1] = tile[y][t + 1];
            }
        }
    }
    for (int i = SIDE; i < SIDE * SIDE; i++)
        if (i % SIDE)
            want[i] = std::max(want[i - SIDE - 1] + gain[i] - 4, std::max(want[i - 1], want[i - SIDE]) - GAP);
    expect_same("score", got, want);
}

template <int SIZE> int exclusive_scan(int *cells, int t)
{
    int stride = 1;
    for (int active = SIZE / 2; active > 0; active >>= 1, stride <<= 1) {
#pragma omp barrier
        if (t < active)
            cells[stride * (2 * t + 2) - 1] += cells[stride * (2 * t + 1) - 1];
    }
#pragma omp barrier
    int total = cells[SIZE - 1];
#pragma omp barrier
    if (t == 0)
        cells[SIZE - 1] = 0;
    for (int active = 1; active < SIZE; active <<= 1) {
        stride >>= 1;
#pragma omp barrier
        if (t < active) {
            int &left = cells[stride * (2 * t + 1) - 1], &right = cells[stride * (2 * t + 2) - 1];
            std::swap(left, right);
            right += left;
        }
    }
#pragma omp barrier
    return total;
}

void radix_sort()
{
    constexpr int SIZE = 128, TEAMS = 3, BITS = 10;
    std::vector<int> got = scattered(TEAMS * SIZE, 1 << BITS), want = got;
    int *keys = got.data();
#pragma omp target teams num_teams(TEAMS) thread_limit(SIZE) map(keys[0 : TEAMS * SIZE])
    {
        int zeros[SIZE], sorted[SIZE];
#pragma omp parallel
        {
            int t = omp_get_thread_num(), key = keys[omp_get_team_num() * SIZE + t];
            for (int bit = 0; bit < BITS; bit++) {
                bool set = key >> bit & 1;
                zeros[t] = !set;
                int total = exclusive_scan<SIZE>(zeros, t);
                sorted[set ? total + t - zeros[t] : zeros[t]] = key;
#pragma omp barrier
                key = sorted[t];
            }
            keys[omp_get_team_num() * SIZE + t] = key;
        }
    }
    for (int team = 0; team < TEAMS; team++)
        std::sort(want.begin() + team * SIZE, want.begin() + (team + 1) * SIZE);
    expect_same("keys", got, want);
}

// The host loops on a flag that the kernel sets.
void breadth_first_search()
{
    constexpr int NODES = 500;
    std::vector<int> starts = scattered(NODES + 1, 6), got(NODES, -1);
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
    int edges = starts[NODES],
        origin = static_cast<int>(std::upper_bound(starts.begin(), starts.end(), 0) - starts.begin()) - 1;
    std::vector<int> targets = scattered(edges, NODES), queue = {origin};
    got[origin] = 0;
    std::vector<int> want = got;
    const int *start = starts.data(), *target = targets.data();
    int *depth = got.data();
    bool grew[1] = {true};
#pragma omp target data map(to : start[0 : NODES + 1], target[0 : edges]) map(depth[0 : NODES]) \
    map(alloc : grew)
    for (int level = 0; grew[0]; level++) {
        grew[0] = false;
#pragma omp target update to(grew)
#pragma omp target teams distribute parallel for thread_limit(256)
        for (int node = 0; node < NODES; node++) {
            if (depth[node] != level)
                continue;
            for (int edge = start[node]; edge < start[node + 1]; edge++)
                if (depth[target[edge]] < 0)
                    depth[target[edge]] = level + 1, grew[0] = true;
        }
#pragma omp target update from(grew)
    }
    for (size_t head = 0; head < queue.size(); head++)
        for (int edge = start[queue[head]]; edge < start[queue[head] + 1]; edge++)
            if (want[target[edge]] < 0)
                want[target[edge]] = want[queue[head]] + 1, queue.push_back(target[edge]);
    expect_true(queue.size() > NODES / 2);
    expect_same("depth", got, want);
}

struct uchar4 {
    unsigned char x, y, z, w;
};

uchar4 median_pixel(const uchar4 *image, int width, int height, int x, int y)
{
    unsigned char window[9];
    int count = 0;
    for (int row = y - 1; row <= y + 1; row++) {
        for (int column = x - 1; column <= x + 1; column++) {
            if (row < 0 || row >= height || column < 0 || column >= width)
                continue;
            int place = count++;
            unsigned char value = image[row * width + column].y;
            for (; place > 0 && window[place - 1] > value; place--)
                window[place] = window[place - 1];
            window[place] = value;
        }
    }
    uchar4 pixel = image[y * width + x];
    pixel.y = count ? window[count / 2] : 0;
    pixel.w = static_cast<unsigned char>(
        fminf(255, 0.5f * static_cast<float>(pixel.x) + static_cast<float>(pixel.z)));
    return pixel;
}

void median_filter()
{
    int width = 45, height = 23, count = width * height;
    std::vector<int> bytes = scattered(4 * count, 256);
    std::vector<uchar4> image(count), filtered(count);
    std::copy(bytes.begin(), bytes.end(), &image[0].x);
    uchar4 *in = image.data(), *out = filtered.data();
#pragma omp target teams distribute parallel for collapse(2) thread_limit(256) map(to : in[0 : count]) \
    map(from : out[0 : count])
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            out[y * width + x] = median_pixel(in, width, height, x, y);
    for (int i = 0; i < count; i++)
        expect("pixel", i, __builtin_bit_cast(uint32_t, out[i]),
               __builtin_bit_cast(uint32_t, median_pixel(in, width, height, i % width, i / width)));
}

// A team for each row, with serial code between its reductions.
void softmax()
{
    constexpr int ROWS = 7, LENGTH = 333;
    std::vector<int> seeds = scattered(ROWS * LENGTH, 30);
    std::vector<float> values(seeds.begin(), seeds.end());
    float *cells = values.data();
#pragma omp target teams distribute num_teams(4) thread_limit(128) map(cells[0 : ROWS * LENGTH])
    for (int row = 0; row < ROWS; row++) {
        float *line = cells + row * LENGTH, most = -INFINITY, sum = 0;
#pragma omp parallel for reduction(max : most)
        for (int i = 0; i < LENGTH; i++)
            most = fmaxf(most, line[i]);
#pragma omp parallel for reduction(+ : sum)
        for (int i = 0; i < LENGTH; i++)
            sum += expf(line[i] - most);
        const float shift = most + logf(sum);
#pragma omp parallel for
        for (int i = 0; i < LENGTH; i++)
            line[i] = expf(line[i] - shift);
    }
    for (int first = 0; first < ROWS * LENGTH; first += LENGTH) {
        double sum = 0;
        for (int i = first; i < first + LENGTH; i++)
            sum += std::exp(seeds[i]);
        for (int i = first; i < first + LENGTH; i++)
            expect("softmax", i, std::abs(cells[i] * sum / std::exp(seeds[i]) - 1) < 1e-4, true);
    }
}

// Each team counts in shared memory. The last one to finish adds up what all have written.
void histogram_with_last_team()
{
    constexpr int TEAMS = 6, BINS = 64, COUNT = 5000;
    std::vector<int> samples = scattered(COUNT, BINS), got(BINS), want(BINS);
    const int *sample = samples.data();
    int *total = got.data(), partial[TEAMS][BINS], finished = 0;
#pragma omp target teams num_teams(TEAMS) thread_limit(96) map(to : sample[0 : COUNT]) map(alloc : partial) \
    map(total[0 : BINS], finished)
    {
        int bins[BINS];
        bool is_last;
#pragma omp parallel
        {
            int t = omp_get_thread_num(), size = omp_get_num_threads(), team = omp_get_team_num();
            for (int bin = t; bin < BINS; bin += size)
                bins[bin] = 0;
#pragma omp barrier
            for (int i = team * size + t; i < COUNT; i += size * omp_get_num_teams()) {
#pragma omp atomic update
                bins[sample[i]]++;
            }
#pragma omp barrier
            if (t < BINS)
                partial[team][t] = bins[t];
#pragma omp flush
#pragma omp barrier
            if (t == 0)
                is_last = __atomic_fetch_add(&finished, 1, __ATOMIC_ACQ_REL) == TEAMS - 1;
#pragma omp barrier
            if (is_last && t < BINS)
                for (const int *counts : partial)
                    total[t] += counts[t];
        }
    }
    for (int value : samples)
        want[value]++;
    expect_same("bins", got, want);
}

// Labels spread through a tile until a round changes nothing, which takes each team a different time.
void settle_labels()
{
    constexpr int SIDE = 12, CELLS = SIDE * SIDE, TEAMS = 3;
    std::vector<int> colours = scattered(TEAMS * CELLS, 2), got(TEAMS * CELLS), want(TEAMS * CELLS);
    const int *colour = colours.data();
    int *result = got.data();
    auto lowest_nearby = [](const int *tile, const int *labels, int i) {
        const int neighbours[] = {i % SIDE ? i - 1 : -1, (i + 1) % SIDE ? i + 1 : -1, i - SIDE, i + SIDE};
        int lowest = labels[i];
        for (int other : neighbours)
            if (other >= 0 && other < CELLS && tile[other] == tile[i])
                lowest = std::min(lowest, labels[other]);
        return lowest;
    };
#pragma omp target teams num_teams(TEAMS) thread_limit(CELLS) map(to : colour[0 : TEAMS * CELLS]) \
    map(from : result[0 : TEAMS * CELLS])
    {
        int labels[CELLS];
        volatile bool changed;
#pragma omp parallel
        {
            int t = omp_get_thread_num(), first = omp_get_team_num() * CELLS;
            labels[t] = t;
            while (true) {
#pragma omp barrier
                changed = false;
                int lowest = lowest_nearby(colour + first, labels, t);
#pragma omp barrier
                if (lowest < labels[t])
                    labels[t] = lowest, changed = true;
#pragma omp barrier
                if (!changed)
                    break;
            }
            result[first + t] = labels[t];
        }
    }
    for (int first = 0; first < TEAMS * CELLS; first += CELLS) {
        std::iota(&want[first], &want[first] + CELLS, 0);
        for (int step = 0; step < CELLS * CELLS; step++)
            want[first + step % CELLS] = lowest_nearby(colour + first, &want[first], step % CELLS);
    }
    expect_same("labels", got, want);
}

} // namespace

int main(int argc, char **argv)
{
    const test_case cases[] = {
        CASE(tiled_bodies),
        CASE(wavefront),
        CASE(radix_sort),
        CASE(breadth_first_search),
        CASE(median_filter),
        CASE(softmax),
        CASE(histogram_with_last_team),
        CASE(settle_labels),
    };
    return RUN_CASES(cases, argc, argv);
}
