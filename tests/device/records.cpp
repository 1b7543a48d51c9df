// Arrays of small structs under every kind of index and mask. Each array ends at a page that cannot be
// touched, and starts after one if it is long enough.
#include <omp.h>
#include <ompx.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <initializer_list>

#include "cases.h"

#pragma omp requires unified_shared_memory

namespace
{

constexpr int BLOCK = 64, COUNT = 4 * BLOCK, PAGE = 4096, PAGES = 4;

class guarded
{
    char *start = static_cast<char *>(
        mmap(nullptr, size_t{PAGES + 2} * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));

  public:
    guarded()
    {
        expect_equal(mprotect(start + PAGE, size_t{PAGES} * PAGE, PROT_READ | PROT_WRITE), 0);
        for (int i = 0; i < PAGES * PAGE; i++)
            start[PAGE + i] = static_cast<char>(i * 7919 >> 3);
    }
    guarded(const guarded &) = delete;
    guarded &operator=(const guarded &) = delete;
    ~guarded()
    {
        munmap(start, size_t{PAGES + 2} * PAGE);
    }
    template <typename T> T *first() const
    {
        return reinterpret_cast<T *>(start + PAGE);
    }
    template <typename T> T *last(int count) const
    {
        return reinterpret_cast<T *>(start + size_t{PAGES + 1} * PAGE) - count;
    }
};

template <typename T, int N> struct plain {
    T fields[N];
};

template <typename T, int N> uint64_t digest(const plain<T, N> &record)
{
    uint64_t sum = 0;
    for (int i = 0; i < N; i++)
        sum = sum * 31 + record.fields[i];
    return sum;
}

template <typename T, int N> void set(plain<T, N> &record, uint64_t seed)
{
    for (int i = 0; i < N; i++)
        record.fields[i] = static_cast<T>(seed * (i + 3));
}

// Its fields differ in size, are read out of order, and one only under a condition.
struct mixed {
    int8_t tag, unused;
    int16_t small;
    int32_t first, rare;
    int64_t wide;
};

uint64_t digest(const mixed &record)
{
    const uint64_t sum = record.first * uint64_t{5} + record.small * uint64_t{3} + record.tag + record.wide;
    return sum % 3 ? sum : sum / (static_cast<uint32_t>(record.rare) | 1);
}

void set(mixed &record, int seed)
{
    record.tag = static_cast<int8_t>(seed);
    record.small = static_cast<int16_t>(-seed);
    record.rare = seed;
}

struct __attribute__((packed)) unaligned {
    uint8_t head;
    uint32_t body;
    uint16_t tail;
};

uint64_t digest(const unaligned &record)
{
    return record.head * uint64_t{7} + record.body * uint64_t{3} + record.tail;
}

void set(unaligned &record, int seed)
{
    record.body = seed;
}

// Each is given an index that may lie a little outside the array.
int clamped(int i, int count)
{
    return i > count - 1 ? count - 1 : i < 0 ? 0 : i;
}

int mirrored(int i, int count)
{
    const int above_zero = __builtin_abs(i);
    return above_zero >= count ? 2 * count - 2 - above_zero : above_zero;
}

int wrapped(int i, int count)
{
    return i < 0 ? i + count : i >= count ? i - count : i;
}

int shuffled(int i, int count)
{
    return (i + count) * 37 % count;
}

bool is_active(int i, int count)
{
    return i < count && (i < 2 * BLOCK || i % 5 != 1);
}

template <typename T, int (*place)(int, int)> void read(const T *records, int count, int shift)
{
    uint64_t digests[COUNT] = {}, *to = digests;
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK)
    {
        const int i = ompx_block_id_x() * BLOCK + ompx_thread_id_x();
        if (is_active(i, count))
            to[i] = digest(records[place(i + shift, count)]);
    }
    for (int i = 0; i < COUNT; i++)
        expect("digests", i,
               digests[i] == (is_active(i, count) ? digest(records[place(i + shift, count)]) : 0), 1);
}

template <typename T, int (*place)(int, int)> void write(int count, int shift)
{
    const guarded memory, copy;
    T *records = memory.last<T>(count);
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK)
    {
        const int i = ompx_block_id_x() * BLOCK + ompx_thread_id_x();
        if (is_active(i, count))
            set(records[place(i + shift, count)], i);
    }
    for (int i = 0; i < COUNT; i++)
        if (is_active(i, count))
            set(copy.last<T>(count)[place(i + shift, count)], i);
    expect_equal(std::memcmp(memory.first<char>(), copy.first<char>(), size_t{PAGES} * PAGE) == 0, 1);
}

template <typename T> void read_and_write()
{
    const guarded memory;
    for (const int count : {COUNT, COUNT - 3, 2 * BLOCK}) {
        for (const int shift : {-2, 0, 3}) {
            for (const T *records : {memory.first<T>(), memory.last<T>(count)}) {
                read<T, clamped>(records, count, shift);
                read<T, shuffled>(records, count, shift);
            }
            write<T, wrapped>(count, shift);
        }
    }
}

void edges()
{
    using word = plain<uint32_t, 1>;
    const guarded memory;
    for (const int count : {COUNT, 2 * BLOCK, 77}) {
        for (const int shift : {-40, -16, -1, 0, 1, 16, 40}) {
            for (const word *records : {memory.first<word>(), memory.last<word>(count)}) {
                read<word, clamped>(records, count, shift);
                read<word, mirrored>(records, count, shift);
                read<word, wrapped>(records, count, shift);
            }
            write<word, shuffled>(count, shift);
        }
    }
}

// The second field is read after a store that may have changed it.
void store_between_two_fields()
{
    using pair = plain<int, 2>;
    pair pairs[COUNT], *records = pairs;
    int sums[COUNT], *to = sums, *seconds = &pairs[0].fields[1];
    for (int i = 0; i < COUNT; i++)
        pairs[i] = {{i, -1}};
#pragma omp target teams ompx_bare num_teams(COUNT / BLOCK) thread_limit(BLOCK)
    {
        const int i = shuffled(ompx_block_id_x() * BLOCK + ompx_thread_id_x(), COUNT);
        const int first = records[i].fields[0];
        seconds[2 * i] = 5;
        to[i] = first + records[i].fields[1];
    }
    for (int i = 0; i < COUNT; i++)
        expect("sums", i, sums[i], i + 5);
}

void sums_by_exchange_in_shared_memory()
{
    constexpr int BINS = 4;
    int totals[BINS], *to = totals;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(BLOCK)
    {
        static int bins[BINS];
#pragma omp allocate(bins) allocator(omp_pteam_mem_alloc)
        const int i = ompx_thread_id_x();
        if (i < BINS)
            bins[i] = 0;
        ompx_sync_block_acq_rel();
        int seen = 0;
        while (!__atomic_compare_exchange_n(&bins[i % BINS], &seen, seen + i, false, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED)) {
        }
        ompx_sync_block_acq_rel();
        if (i < BINS)
            to[i] = bins[i];
    }
    for (int bin = 0; bin < BINS; bin++)
        expect("totals", bin, totals[bin], (bin + BLOCK - BINS + bin) * (BLOCK / BINS) / 2);
}

constexpr auto three_bytes = read_and_write<plain<uint8_t, 3>>,
               four_bytes = read_and_write<plain<uint8_t, 4>>;
constexpr auto four_shorts = read_and_write<plain<uint16_t, 4>>,
               three_words = read_and_write<plain<uint32_t, 3>>;
constexpr auto eleven_words = read_and_write<plain<uint32_t, 11>>,
               two_longs = read_and_write<plain<uint64_t, 2>>;
constexpr auto mixed_fields = read_and_write<mixed>, unaligned_fields = read_and_write<unaligned>;

} // namespace

int main(int argc, char **argv)
{
    const test_case cases[] = {
        CASE(three_bytes),
        CASE(four_bytes),
        CASE(four_shorts),
        CASE(three_words),
        CASE(eleven_words),
        CASE(two_longs),
        CASE(mixed_fields),
        CASE(unaligned_fields),
        CASE(edges),
        CASE(store_between_two_fields),
        CASE(sums_by_exchange_in_shared_memory),
    };
    return RUN_CASES(cases, argc, argv);
}
