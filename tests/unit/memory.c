/* The CPU device's memory, and the stacks that kernels run on. */
#include "runtime/cpu/memory.h"

#include <heddle/parallel.h>
#include <stdatomic.h>
#include <string.h>

#include "abi/kernel.h"
#include "runtime/cpu/stacks.h"
#include "support.h"

enum { PAGE = 4096, MIB = 1 << 20 };

static const size_t sizes[] = {0, 1, 255, 4096, 65535, 65536, MIB - 1, MIB, 2 * MIB + 1, 5 * MIB};

static char *allocate(size_t bytes, bool is_zeroed)
{
    return heap_allocate(&cpu_heap, (struct memory_request){.bytes = bytes, .is_zeroed = is_zeroed},
                         &(struct heddle_error){0});
}

static bool is_filled(const char *memory, size_t bytes, char value)
{
    return bytes == 0 || (*memory == value && memcmp(memory, memory + 1, bytes - 1) == 0);
}

TEST(blocks_are_aligned_and_have_margins_of_their_own)
{
    enum { MARGIN = HEDDLE_MEMORY_ALIGNMENT };
    char *blocks[COUNT(sizes)];
    for (size_t i = 0; i < COUNT(sizes); i++) {
        blocks[i] = allocate(sizes[i], false);
        assert_non_null(blocks[i]);
        assert_int_equal((uintptr_t)blocks[i] % HEDDLE_MEMORY_ALIGNMENT, 0);
        memset(blocks[i] - MARGIN, (char)i, sizes[i] + 2 * MARGIN);
    }
    for (size_t i = 0; i < COUNT(sizes); i++) {
        assert_true(is_filled(blocks[i] - MARGIN, sizes[i] + 2 * MARGIN, (char)i));
        assert_true(heap_release(blocks[i]));
    }
}

TEST(zeroed_blocks_are_zero_after_dirty_ones)
{
    for (size_t i = 0; i < COUNT(sizes); i++) {
        heap_release(memset(allocate(sizes[i], false), 1, sizes[i]));
        char *block = allocate(sizes[i], true);
        assert_true(is_filled(block, sizes[i], 0));
        heap_release(block);
    }
}

TEST(a_big_block_is_reused_but_not_for_far_less)
{
    char *first = allocate(24 * MIB, false);
    *first = 42;
    heap_release(first);
    char *smaller = allocate(8 * MIB, false), *again = allocate(24 * MIB, false);
    assert_ptr_equal(again, first);
    assert_int_equal(*again, 42);
    heap_release(smaller);
    heap_release(again);
}

TEST(big_arrays_start_at_different_places_in_their_pages)
{
    char *blocks[8];
    for (size_t i = 0; i < COUNT(blocks); i++) {
        blocks[i] = allocate(4 * MIB, true);
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_int_not_equal((uintptr_t)blocks[i] % PAGE, (uintptr_t)blocks[earlier] % PAGE);
    }
    for (size_t i = 0; i < COUNT(blocks); i++)
        heap_release(blocks[i]);
}

TEST(impossible_requests_are_refused)
{
    assert_null(allocate(SIZE_MAX, false));
    assert_null(allocate((size_t)1 << 50, true));
    char *block = allocate(MIB, false);
    assert_false(heap_release(block + 1));
    assert_true(heap_release(block));
    assert_false(heap_release(block));
}

TEST(any_address_in_a_block_finds_it)
{
    for (size_t i = 1; i < COUNT(sizes); i++) {
        char *block = allocate(sizes[i], false);
        struct heddle_allocation found;
        assert_true(heddle_memory_find(block + sizes[i] - 1, &found));
        assert_true(found.begin == block && found.bytes == sizes[i]);
        assert_false(heddle_memory_find(block + sizes[i], &found) || heddle_memory_find(block - 1, &found));
        heap_release(block);
        assert_false(heddle_memory_find(block, &found));
    }
}

TEST(packed_blocks_of_every_size_are_aligned_and_apart)
{
    enum { BLOCKS = 20000 };
    static char *blocks[BLOCKS];
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < BLOCKS; i++) {
            struct memory_request request = {.bytes = i % 7 ? i % 50 : 3 * i, .packed_alignment = 1 << i % 9};
            blocks[i] = heap_allocate(&cpu_heap, request, &(struct heddle_error){0});
            assert_int_equal((uintptr_t)blocks[i] % request.packed_alignment, 0);
            memset(blocks[i], (char)i, request.bytes);
        }
        for (size_t step = 0, i = 0; step < BLOCKS; step++, i = (i + 7919) % BLOCKS) {
            assert_true(is_filled(blocks[i], i % 7 ? i % 50 : 3 * i, (char)i));
            assert_true(heap_release(blocks[i]));
        }
    }
}

TEST(spare_memory_does_not_add_to_the_peak)
{
    static struct heap heap = {.most_spare_bytes = UINT64_MAX};
    heap.source = cpu_heap.source;
    struct heddle_error error;
    for (size_t bytes = (size_t)100 * MIB; bytes <= (size_t)400 * MIB; bytes += (size_t)100 * MIB)
        heap_release(heap_allocate(&heap, (struct memory_request){.bytes = bytes}, &error));
    /* The first takes the large spare extent, of which it then gives up the most. */
    heap_allocate(&heap, (struct memory_request){.bytes = (size_t)100 * MIB}, &error);
    assert_int_equal(heap.spare_count, 0);
    heap_allocate(&heap, (struct memory_request){.bytes = (size_t)300 * MIB}, &error);
    assert_int_equal(heap.touched_bytes, (size_t)400 * MIB);
}

static atomic_int mistakes;

static void churn(int number)
{
    for (size_t i = 0; i < 200; i++) {
        size_t bytes = 1 + (i * 7919 + (size_t)number) % 150000;
        char *block = memset(allocate(bytes, false), number, bytes);
        if (!is_filled(block, bytes, (char)number) || !heap_release(block))
            mistakes++;
    }
}

TEST(threads_never_get_the_same_block)
{
    on_threads(6, churn);
    assert_int_equal(mistakes, 0);
}

TEST(copies_are_exact_when_split_or_overlapping)
{
    enum { BYTES = 3 * MIB + 17 };
    static char source[BYTES], destination[BYTES + 2];
    for (size_t i = 0; i < BYTES; i++)
        source[i] = (char)(1 + i % 101);
    heddle_set_max_threads(5);
    cpu_memory_copy(destination, source, BYTES);
    assert_memory_equal(destination, source, BYTES);
    assert_int_equal(destination[BYTES], 0);
    cpu_memory_copy(destination + 1, destination, BYTES);
    assert_memory_equal(destination + 1, source, BYTES);
    assert_int_equal(destination[BYTES + 1], 0);
}

TEST(more_stacks_than_a_process_has_mappings_still_show_an_overflow)
{
    struct stacks stacks = {0};
    stacks_require(&stacks, PAGE);
    struct stack *unguarded = NULL;
    for (int i = 0; i < 70000; i++) {
        struct stack *stack = stacks_take(&stacks);
        assert_non_null(stack);
        if (stack->tripwire)
            unguarded = stack;
    }
    assert_non_null(unguarded);
    memset(unguarded->top - stacks.stack_bytes, 1, stacks.stack_bytes);
    assert_true(stacks_give_back(&stacks, unguarded));
    assert_ptr_equal(stacks_take(&stacks), unguarded);
    memset(unguarded->top - stacks.stack_bytes - 2 * PAGE, 1, 2 * PAGE);
    assert_false(stacks_give_back(&stacks, unguarded));
    stacks_clear(&stacks);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_aligned_and_have_margins_of_their_own),
        cmocka_unit_test(zeroed_blocks_are_zero_after_dirty_ones),
        cmocka_unit_test(a_big_block_is_reused_but_not_for_far_less),
        cmocka_unit_test(big_arrays_start_at_different_places_in_their_pages),
        cmocka_unit_test(impossible_requests_are_refused),
        cmocka_unit_test(any_address_in_a_block_finds_it),
        cmocka_unit_test(packed_blocks_of_every_size_are_aligned_and_apart),
        cmocka_unit_test(spare_memory_does_not_add_to_the_peak),
        cmocka_unit_test(threads_never_get_the_same_block),
        cmocka_unit_test(copies_are_exact_when_split_or_overlapping),
        cmocka_unit_test(more_stacks_than_a_process_has_mappings_still_show_an_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
