/* The memory through which threads wait for each other: `scratch` is global, and `board` is shared. Each
 * statement claims words of its own, which are 0 at the launch and count as results at its end. */
#include "generator.h"

enum { MAX_BOARD_WORDS = 1200 };

bool has_scratch(const struct generator *g)
{
    return g->features & SCRATCH_FEATURES;
}

/* It takes a barrier to clear shared memory. */
bool has_board(const struct generator *g)
{
    return has_scratch(g) && has(g, BARRIERS);
}

const char *scratch_length(struct generator *g)
{
    return text(g, "%s_scratch", g->prefix);
}

const char *board_length(struct generator *g)
{
    return text(g, "%s_board", g->prefix);
}

void define_scratch_lengths(struct generator *g, FILE *out)
{
    if (has_scratch(g))
        fprintf(out, "enum { %s = %d, %s = %d };\n\n", scratch_length(g), g->scratch_words + 1,
                board_length(g), g->board_words + 1);
}

const char *claim_for_grid(struct generator *g, int words)
{
    g->scratch_words += words;
    return text(g, "(scratch + %d)", g->scratch_words - words);
}

static const char *claim_section(struct generator *g, int words)
{
    return text(g, "(%s + block * %d)", claim_for_grid(g, words * g->blocks), words);
}

const char *claim_for_block(struct generator *g, int words)
{
    if (!has_board(g) || g->board_words + words > MAX_BOARD_WORDS || chance(g, 25))
        return claim_section(g, words);
    const char *shared = text(g, "(board + %d)", g->board_words);
    g->board_words += words;
    /* Neither of these lets a compiler see which memory the pointer leads to. */
    if (chance(g, 25))
        return text(g, "((block + small) %% 2 ? %s : %s)", shared, claim_section(g, words));
    return chance(g, 15) ? text(g, "((u32 *)(((uintptr_t)%s + zero) & -4))", shared) : shared;
}

void clear_board(struct generator *g, int threads)
{
    if (has_board(g))
        line(g, "for (int i = thread; i < %s; i += %d) board[i] = 0;", board_length(g), threads);
}

void observe_board(struct generator *g, int threads)
{
    if (has_board(g))
        line(g, "for (int i = thread; i < %s; i += %d) SEE(board[i]);", board_length(g), threads);
}
