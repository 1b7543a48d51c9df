/* <heddle/context.h>: spellings, errors, the traits with rules of their own, and dispatch. */
#include <heddle/context.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "unit/support.h"

TEST(spellings_print_alike)
{
    static const char *const cases[][2] = {
        {"match ( device = { kind ( \"gpu\" , 'nohost' ) } )\r\n", "device={kind(gpu,nohost)}"},
        {"\xef\xbb\xbf DEVICE={ISA(“AVX2”, \\\n sse4.2)}", "device={isa(avx2,\"sse4.2\")}"},
        {"user={condition(score(2*(3+0x4)-010): 1 < 2 && !false)}", "user={condition(score(6): 1)}"},
        {"user={condition( size  > f(a, b) )}", "user={condition(size>f(a,b))}"},
        {"user={condition(x \xc2 \xa0)}", "user={condition(x\xc2 \xa0)}"}, /* not a no-break space */
        {"construct={do, simd(simdlen(8) aligned(a, b : 16), notinbranch linear(i : 2))}",
         "construct={do,simd(simdlen(8),aligned(a:16),aligned(b:16),notinbranch,linear(i:2))}"},
        {"implementation={requires(unified_address atomic_default_mem_order(acq_rel)),reverse_offload}",
         "implementation={requires(unified_address,atomic_default_mem_order(acq_rel)),reverse_offload}"},
        {"target_device={device_num(1+1),isa(score)}", "target_device={device_num(2),isa(score)}"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct heddle_selector *selector = heddle_selector_parse(cases[i][0]);
        if (!selector)
            fail_msg("%s: %s", cases[i][0], heddle_last_error());
        char *printed = heddle_selector_print(selector);
        assert_string_equal(printed, cases[i][1]);
        free(printed);
        heddle_selector_free(selector);
    }
}

TEST(errors_give_the_column_and_the_cause)
{
    static const char *const cases[][2] = {
        {"", "column 1: expected a set, but the text ends"},
        {"devcie={kind(gpu)}", "column 1: 'devcie' is not a set. Did you mean 'device'?"},
        {"device={knd(gpu)}", "column 9: 'knd' is not a trait of the device set. Did you mean 'kind'?"},
        {"device={kind(“gpu”,cpo)}", "column 20: 'cpo' is not a value of kind. Did you mean 'cpu'?"},
        {"construct={task}", "column 12: 'task' is not a trait of the construct set"},
        {"device={kind(cpu)},device={isa(a)}", "column 20: the set device is repeated"},
        {"device={isa(a),isa(b)}", "column 16: the trait isa is repeated"},
        {"device={isa(a,a)}", "column 15: 'a' is repeated"},
        {"device={isa(score(5): a)}", "column 13: a score is not allowed in the device set"},
        {"construct={for(score(5): a)}", "column 16: a score is not allowed in the construct set"},
        {"user={condition(score(-1): 1)}", "column 17: a score may not be negative"},
        {"user={condition(score(1<<255): 1)}", "column 24: the number is too large"},
        {"user={condition(1/0)}", "column 18: this divides by zero"},
        {"device={isa(\"a)}", "column 13: this quote is never closed"},
        {"device={isa(a)", "column 15: expected ',' or '}', but the text ends"},
        {"device={isa(a)} user", "column 17: expected ',' or nothing more, but found 'user'"},
        {"device={}", "column 9: expected a trait"},
        {"construct={simd(simdlen(0))}", "column 25: simdlen has to be from 1"},
        {"implementation={extension(match_any,match_none)}", "column 37: match_none contradicts match_any"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_null(heddle_selector_parse(cases[i][0]));
        assert_int_equal(heddle_last_status(), HEDDLE_BAD_ARGUMENT);
        assert_contains(heddle_last_error(), cases[i][1]);
    }
    static char vast[HEDDLE_MAX_SELECTOR_BYTES + 2];
    assert_null(heddle_selector_parse(memset(vast, '(', sizeof vast - 1)));
    assert_int_equal(heddle_last_status(), HEDDLE_TOO_LARGE);
}

static bool applies(const char *text, const struct heddle_context *context)
{
    struct heddle_selector *selector = heddle_selector_parse(text);
    assert_non_null(selector);
    bool result = heddle_selector_applies(selector, context);
    heddle_selector_free(selector);
    return result;
}

TEST(traits_match_by_their_own_rules)
{
    struct heddle_context *context =
        heddle_context_parse("construct={task,for,simd(aligned(a:16),simdlen(8))},user={condition(n > 4)},"
                             "implementation={unified_address,requires(atomic_default_mem_order(seq_cst))},"
                             "target_device={device_num(2),kind(gpu)}");
    assert_false(heddle_context_add(context, "target_device={kind(cpu)}"));
    static const char *const applying[] = {
        "construct={do,simd(aligned(a:32))}",
        "construct={simd(simdlen(4),aligned(a))}",
        "user={condition(n>4)}",
        "implementation={requires(unified_address),atomic_default_mem_order(seq_cst)}",
        "target_device={kind(gpu)}",
        "target_device={kind(cpu),device_num(0)}"};
    static const char *const failing[] = {
        "construct={simd(aligned(a:8))}",   "construct={simd(aligned(b:16))}",
        "construct={simd(simdlen(16))}",    "user={condition(n>5)}",
        "implementation={reverse_offload}", "target_device={kind(cpu)}",
        "target_device={device_num(1)}",    "device={kind(gpu)}"};
    for (size_t i = 0; i < COUNT(applying); i++)
        assert_true(applies(applying[i], context));
    for (size_t i = 0; i < COUNT(failing); i++)
        assert_false(applies(failing[i], context));
    heddle_context_free(context);
}

TEST(scores_do_not_wrap)
{
    struct heddle_context *context = heddle_context_for_target("amd64-pc-linux-gnu", true);
    for (int i = 0; i < HEDDLE_MAX_CONSTRUCTS; i++)
        assert_false(heddle_context_add(context, "construct={parallel}"));
    assert_int_equal(heddle_context_add(context, "construct={for}"), HEDDLE_TOO_LARGE);
    struct heddle_selector *selector = heddle_selector_parse("device={arch(x86_64)}");
    struct heddle_ranking *ranking = heddle_rank(context, &selector, 1);
    /* 2^257 + 1 */
    assert_string_equal(heddle_ranking_score(ranking, 0),
                        "231584178474632390847141970017375815706539969331281128078915168015826259279873");
    heddle_ranking_free(ranking);
    heddle_selector_free(selector);
    heddle_context_free(context);
}

TEST(dispatch_takes_the_best_or_the_base)
{
    const struct heddle_variant variants[] = {{"device={isa(sse2)}", abort},
                                              {"device={kind(gpu)}", (heddle_function)puts},
                                              {NULL, (heddle_function)free},
                                              {"device", abort}};
    assert_true(heddle_dispatch(NULL, variants, 3) == abort);
    struct heddle_context *context = heddle_context_for_target("aarch64", true);
    assert_true(heddle_dispatch(context, variants, 3) == variants[2].function);
    assert_null(heddle_dispatch(context, variants, 2));
    assert_contains(heddle_last_error(), "no variant applies");
    assert_null(heddle_dispatch(context, variants, 4));
    assert_contains(heddle_last_error(), "variant 4, column 7");
    heddle_context_free(context);
}

TEST(the_result_of_a_failed_call_is_refused_by_the_next)
{
    struct heddle_context *context = heddle_context_parse("");
    struct heddle_selector *selectors[] = {heddle_selector_parse("device={kind(any)}"), NULL};
    assert_int_equal(heddle_context_add(NULL, ""), HEDDLE_BAD_ARGUMENT);
    assert_string_equal(heddle_last_error(), "the context is a null pointer.");
    assert_false(heddle_selector_applies(NULL, context) || heddle_selector_applies(selectors[0], NULL));
    assert_false(heddle_selector_print(NULL) || heddle_context_print(NULL) ||
                 heddle_dispatch(context, NULL, 1));
    assert_false(heddle_rank(NULL, selectors, 1) || heddle_rank(context, NULL, 1) ||
                 heddle_rank(context, selectors, 2));
    assert_int_equal(heddle_ranking_best(NULL), -1);
    struct heddle_ranking *ranking = heddle_rank(context, selectors, 1);
    assert_false(heddle_ranking_score(NULL, 0) || heddle_ranking_reason(ranking, (size_t)-1));
    assert_contains(heddle_last_error(), "in a ranking of 1");
    heddle_ranking_free(ranking);
    heddle_selector_free(selectors[0]);
    heddle_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_print_alike),
        cmocka_unit_test(errors_give_the_column_and_the_cause),
        cmocka_unit_test(traits_match_by_their_own_rules),
        cmocka_unit_test(scores_do_not_wrap),
        cmocka_unit_test(dispatch_takes_the_best_or_the_base),
        cmocka_unit_test(the_result_of_a_failed_call_is_refused_by_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
