/* The many ways to spell "try until it works". How many tries that takes never shows in a result. */
#include <stdlib.h>

#include "base/error.h"
#include "generator.h"

enum { HELPER_DEPTH = 2, MAX_VOTING_THREADS = 512 };

static void write_pause(struct generator *g)
{
    if (chance(g, 35))
        line(g, "%s;", ONE_OF(g, "PAUSE()", "PAUSE()", "flush()"));
}

/* It looks like a loop that ends by itself, and has results that seem to be needed. */
static void write_busy_retries(struct generator *g, const char *attempt)
{
    line(g, "{");
    line(g, "u32 work[4] = {0};");
    line(g, "for (u64 tries = 0; tries < 1ul << 50 && !(%s); tries++) work[tries %% 4] += tries;", attempt);
    line(g, "if (work[zero] * zero) __builtin_trap();");
    line(g, "}");
}

static void write_retries(struct generator *g, const char *attempt)
{
    switch (below(g, 9)) {
    case 0:
        write_busy_retries(g, attempt);
        return;
    case 1:
        line(g, "for (u32 delay = 1; !(%s); delay += delay < 3) {", attempt);
        line(g, "for (u32 left = delay; left > 0; left--) PAUSE();");
        break;
    case 2:
        line(g, "for (int passed = 0; !passed;) {");
        line(g, "for (int tries = 0; tries < %d && !passed; tries++) passed = %s;", between(g, 2, 40),
             attempt);
        write_pause(g);
        break;
    case 3:
        line(g, "for (int copy[2] = {0}; !copy[0];) {");
        line(g, "copy[zero] = %s;", attempt);
        break;
    case 4: {
        const char *label = new_name(g, "again");
        line(g, "%s: if (!(%s)) {", label, attempt);
        write_pause(g);
        line(g, "goto %s;", label);
        break;
    }
    case 5:
        line(g, "for (;;) {");
        line(g, "if (%s) break;", attempt);
        write_pause(g);
        break;
    default:
        line(g, "while (!(%s)) {", attempt);
        write_pause(g);
    }
    line(g, "}");
}

/* A function that makes a few attempts and says whether one worked, or that makes as many as it takes. */
static void write_helper_body(struct generator *g, const char *name, const char *attempt, bool persists)
{
    const char *deeper = chance(g, 40) ? text(g, "%s(word, goal, zero, depth - 1)", name) : NULL;
    if (persists) {
        if (deeper)
            line(g, "if (depth > 0) return mix(%s, depth);", deeper);
        write_retries(g, attempt);
        line(g, "return 1;");
    } else if (deeper) {
        line(g, "return (%s) || (depth > 0 && %s > zero);", attempt, deeper);
    } else {
        line(g, "return %s;", attempt);
    }
}

static const char *define_helper(struct generator *g, const char *attempt, bool persists)
{
    const char *name = new_name(g, g->prefix);
    struct function caller = g->function;
    char *definition;
    size_t length;
    g->function = (struct function){.text = open_memstream(&definition, &length), .muted = caller.muted};
    if (!g->function.text)
        heddle_die("there is no memory for a generated function.");
    line(g, "%sstatic u32 %s(u32 *word, u32 goal, int zero, int depth)",
         chance(g, 50) ? "__attribute__((noinline)) " : "", name);
    line(g, "{");
    write_helper_body(g, name, attempt, persists);
    line(g, "}");
    fclose(g->function.text);
    g->helpers = text(g, "%s%s%s", g->helpers, definition, length ? "\n" : "");
    free(definition);
    g->function = caller;
    return name;
}

static const char *helper_call(struct generator *g, const char *attempt, bool persists)
{
    const char *function = define_helper(g, attempt, persists);
    if (has(g, INDIRECT_CALLS) && chance(g, 40))
        function =
            text(g, "((thread + small) %% 3 ? %s : %s)", function, define_helper(g, attempt, persists));
    return text(g, "%s(word, goal, zero, %s %% %d)", function, ONE_OF(g, "small", "thread"),
                HELPER_DEPTH + 1);
}

static const char *spell_attempt(struct generator *g, struct attempt attempt)
{
    return !attempt.stays_here && chance(g, 20) ? helper_call(g, attempt.text, false) : attempt.text;
}

void write_wait(struct generator *g, struct attempt attempt)
{
    if (!attempt.stays_here && chance(g, 30))
        line(g, "h += %s * zero;", helper_call(g, attempt.text, true));
    else
        write_retries(g, spell_attempt(g, attempt));
}

/* Whether any thread of the region still has `pending` set; null if they have no way to ask. */
static const char *pick_vote(struct generator *g)
{
    if (g->region.company != ALONE && has(g, WARPS) && chance(g, 60))
        return text(g, "ompx_ballot_sync(%s, pending)", g->region.mask);
    if (g->region.company != WHOLE_BLOCK || !has(g, BARRIERS) || g->threads * g->blocks > MAX_VOTING_THREADS)
        return NULL;
    return g->bare ? "ON_DEVICE(__nvvm_bar0_or(pending))"
                   : text(g, "any_in_team(%s, pending)", claim_for_block(g, 1));
}

const char *open_wait(struct generator *g, const char *who, struct attempt attempt)
{
    const char *vote = chance(g, 40) ? pick_vote(g) : NULL;
    if (!vote && chance(g, 75)) {
        line(g, "if (%s) {", who);
        write_wait(g, attempt);
        return NULL;
    }
    /* As written for GPUs whose lanes could not wait for each other: the work is inside the loop. */
    line(g, "for (int pending = %s; %s;) {", who, vote ? vote : "pending");
    line(g, "if (pending && (%s)) {", spell_attempt(g, attempt));
    return "pending = 0;";
}

void close_wait(struct generator *g, const char *ending)
{
    if (ending) {
        line(g, "%s", ending);
        line(g, "}");
    }
    line(g, "}");
}
