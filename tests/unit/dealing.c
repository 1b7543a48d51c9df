/* How blocks are dealt to workers, and chunks to the versions in a trial. */
#include "grids.h"
#include "runtime/cpu/ranges.h"

static const struct heddle_kernel_descriptor versions[MOST_VERSIONS];

TEST(each_item_is_claimed_once)
{
    enum { ITEMS = 1000, TEAM = 5 };
    for (uint32_t count = 1; count <= TEAM; count++) {
        struct ranges ranges;
        ranges_open(&ranges, ITEMS, count);
        struct range_cursor cursors[] = {ranges_enter(&ranges, 0, TEAM), ranges_enter(&ranges, 3, TEAM)};
        int claims[ITEMS] = {0};
        for (uint64_t turn = 0, first; cursors[0].left || cursors[1].left; turn++)
            for (uint64_t taken = ranges_claim(&cursors[turn % 2], 1 + turn * 7 % 90, &first); taken > 0;
                 taken--)
                claims[first++]++;
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(claims[i], 1);
        assert_int_equal(ranges_enter(&ranges, 0, TEAM).left, 0);
    }
}

/* Blocks get dearer as it goes, and every tenth chunk is interrupted. */
static unsigned winner_among(const uint64_t paces[MOST_VERSIONS])
{
    static struct trial trial;
    trial = (struct trial){{versions, versions + 1, versions + 2, versions + 3}, .count = MOST_VERSIONS};
    for (uint64_t chunk = 0, now = 0; !trial_is_decided(&trial, false); chunk++) {
        uint64_t blocks = 1 + chunk % 5, pace = paces[trial_begin_chunk(&trial, blocks, now) - versions];
        now += blocks * pace * (1000 + chunk) + (chunk % 10 == 0 ? 100000000 : 0);
        trial_end_chunk(&trial, now);
    }
    return trial_winner(&trial);
}

TEST(the_fastest_version_wins_by_a_margin)
{
    assert_int_equal(winner_among((uint64_t[]){100, 300, 70, 80}), 2);
    assert_int_equal(winner_among((uint64_t[]){100, 98, 110, 99}), 0);
}

enum { BLOCKS = 5000 };
static atomic_int visits[BLOCKS], by_rival;

KERNEL(visit)
{
    visits[block->id[0]]++;
}

KERNEL(visit_as_rival)
{
    by_rival++;
    visits[block->id[0]]++;
}

TEST(a_trial_runs_each_block_once)
{
    const struct heddle_kernel_descriptor first = {.run = visit, .blocks_never_wait = true};
    const struct heddle_kernel_descriptor rival = {.run = visit_as_rival};
    static struct trial trial;
    trial = (struct trial){{&first, &rival}, .count = 2};
    const struct heddle_block model = {.size = {1, 1, 1}, .grid = {BLOCKS, 1, 1}};
    for (int workers = 1; workers <= 4; workers++) {
        heddle_set_max_threads(workers);
        assert_launched(cpu_launch(&first, NULL, &model, &trial, &error));
        for (int i = 0; i < BLOCKS; i++)
            assert_int_equal(visits[i], workers);
    }
    assert_true(by_rival > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_is_claimed_once),
        cmocka_unit_test(the_fastest_version_wins_by_a_margin),
        cmocka_unit_test(a_trial_runs_each_block_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
