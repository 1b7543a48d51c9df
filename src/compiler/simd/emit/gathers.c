/* Each lane loads its record, and a transposition makes one vector of each word. Inactive lanes read an
 * active lane's record, so there is no branch. */
#include "compiler/simd/emit/gathers.h"

#include "compiler/simd/emit/access.h"
#include "compiler/simd/emit/lane_loop.h"
#include "compiler/simd/emit/lanes.h"
#include "compiler/simd/emit/vectors.h"
#include "compiler/simd/load_groups.h"
#include "compiler/simd/primitives.h"

enum { MAX_WORDS = MAX_RECORD_BYTES / 4 };

struct gather {
    struct emitter *e;
    struct load_group group;
    struct access first; /* with the type of a word */
    LLVMTypeRef record;  /* a vector of words */
};

static LLVMValueRef load_from(const struct gather *gather, LLVMTypeRef type, LLVMValueRef address)
{
    LLVMValueRef load =
        LLVMBuildLoad2(gather->e->builder, type, build_step(gather->e, address, gather->group.start), "");
    LLVMSetAlignment(load, 1);
    if (gather->group.count == 1)
        set_metadata(load, "tbaa", metadata_of(gather->first.instruction, "tbaa"));
    return load;
}

static LLVMValueRef join_words(const struct gather *gather, LLVMValueRef *words)
{
    LLVMValueRef whole = LLVMGetPoison(wide_type(gather->e, gather->record));
    for (unsigned word = 0; word < gather->group.words; word++)
        whole = build_with_member(gather->e, whole, word, words[word]);
    return whole;
}

/* In each 16 bytes, takes runs of `run` words from the lower or upper halves of the two in turn. */
static LLVMValueRef interleave(const struct gather *gather, LLVMValueRef a, LLVMValueRef b, int run, int half)
{
    int lanes = (int)gather->e->geometry->lanes, side = MAX_RECORD_BYTES / (int)gather->group.word_bytes,
        indices[MAX_LANES];
    for (int i = 0; i < lanes; i++) {
        int place = i % side;
        indices[i] =
            i - place + half * side / 2 + place / (2 * run) * run + place % run + place / run % 2 * lanes;
    }
    return build_shuffle(gather->e, a, b, indices, lanes);
}

/* In little code, and under any mask. */
static LLVMValueRef load_anywhere(const struct gather *gather)
{
    struct emitter *e = gather->e;
    LLVMValueRef load = gather->first.instruction, words[MAX_WORDS] = {0};
    if (gather->group.count == 1) {
        words[0] = move_anywhere(&gather->first);
        return join_words(gather, words);
    }
    LLVMValueRef addresses = build_step(e, vector_of(e, address_of(load)), gather->group.start);
    if (!e->compilation->target->has_fast_gathers)
        return build_loads_in_loop(e, gather->record, addresses);
    for (unsigned word = 0; word < gather->group.words; word++) {
        words[word] =
            build_move(&gather->first, build_step(e, addresses, word * gather->first.bytes), NULL, e->mask);
        set_metadata(words[word], "tbaa", NULL);
        add_attribute(words[word], 1, "align", 1);
    }
    return join_words(gather, words);
}

/* The lane's record. `indices` is null if the address is linear. */
static LLVMValueRef load_lane(const struct gather *gather, LLVMTypeRef type, LLVMValueRef indices,
                              unsigned lane)
{
    return load_from(gather, type, build_lane_address(&gather->first, indices, lane));
}

/* No shuffle after the rows crosses 16 bytes, which keeps each to one cheap instruction. */
static LLVMValueRef load_each_lane(const struct gather *gather, LLVMValueRef indices)
{
    struct emitter *e = gather->e;
    unsigned lanes = e->geometry->lanes, side = MAX_RECORD_BYTES / gather->group.word_bytes;
    LLVMValueRef rows[MAX_WORDS] = {0}, words[MAX_WORDS] = {LLVMGetPoison(wide_type(e, gather->first.type))};
    if (gather->group.words == 1) {
        for (unsigned lane = 0; lane < lanes; lane++)
            words[0] =
                build_with_member(e, words[0], lane, load_lane(gather, gather->first.type, indices, lane));
        return join_words(gather, words);
    }
    for (unsigned row = 0; row < side; row++) {
        LLVMValueRef pieces[MAX_LANES] = {0};
        for (unsigned piece = 0; piece < lanes / side; piece++)
            pieces[piece] =
                build_slice(e, load_lane(gather, gather->record, indices, piece * side + row), 0, 1, side);
        rows[row] = build_concatenation(e, pieces, lanes / side);
    }
    for (int word = 0; word < (int)gather->group.words; word++)
        words[word] = side == 2 ? interleave(gather, rows[0], rows[1], 1, word)
                                : interleave(gather, interleave(gather, rows[0], rows[1], 1, word / 2),
                                             interleave(gather, rows[2], rows[3], 1, word / 2), 2, word % 2);
    return join_words(gather, words);
}

static LLVMValueRef load_scattered(const struct gather *gather)
{
    struct emitter *e = gather->e;
    LLVMValueRef indices = build_indices(&gather->first);
    if (!mask_is_full(e)) {
        struct choice choice = begin_likely(e, build_all(e, e->mask));
        begin_unlikely(e, &choice, indices);
        LLVMValueRef valid = LLVMBuildExtractElement(e->builder, indices, build_last_active_lane(e), "");
        indices = end_choice(e, &choice,
                             build_blend(e, e->mask, indices, build_splat(e, valid, e->geometry->lanes)));
    }
    return load_each_lane(gather, indices);
}

/* The records lie side by side. */
static LLVMValueRef load_stretch(const struct gather *gather)
{
    struct emitter *e = gather->e;
    unsigned lanes = e->geometry->segment_lanes, count = gather->group.words;
    LLVMValueRef stretches[MAX_SEGMENTS] = {0}, words[MAX_WORDS] = {0};
    for (unsigned segment = 0; segment < e->geometry->segments; segment++)
        stretches[segment] = load_from(gather, LLVMVectorType(gather->first.type, lanes * count),
                                       base_of(&gather->first.address, VIEW_SIGNED, segment));
    for (unsigned word = 0; word < count; word++) {
        LLVMValueRef pieces[MAX_SEGMENTS] = {0};
        for (unsigned segment = 0; segment < e->geometry->segments; segment++)
            pieces[segment] = build_slice(e, stretches[segment], (int)word, (int)count, lanes);
        words[word] = build_concatenation(e, pieces, e->geometry->segments);
    }
    return join_words(gather, words);
}

static LLVMValueRef load_strided(const struct gather *gather)
{
    return is_stretch(&gather->group, gather->first.address.shape) ? load_stretch(gather)
                                                                   : load_each_lane(gather, NULL);
}

static LLVMValueRef load_words(const struct gather *gather)
{
    struct emitter *e = gather->e;
    bool takes_one_instruction =
        gather->group.words == 1 && gather->first.bytes >= 4 && e->compilation->target->has_fast_gathers;
    if (!is_stretch(&gather->group, gather->first.address.shape) &&
        (takes_one_instruction || !may_unroll_lanes(e)))
        return load_anywhere(gather);
    if (gather->first.address.shape.spread != SPREAD_LINEAR)
        return load_scattered(gather);
    LLVMValueRef test = build_whole_vector_test(&gather->first);
    if (!test)
        return load_strided(gather);
    struct choice choice = begin_likely(e, test);
    begin_unlikely(e, &choice, load_strided(gather));
    bool is_worth_code = often_fails_guard(&gather->first) && !takes_one_instruction;
    return end_choice(e, &choice, is_worth_code ? load_scattered(gather) : load_anywhere(gather));
}

static LLVMValueRef build_field(const struct gather *gather, LLVMValueRef words,
                                const struct grouped_load *member)
{
    struct emitter *e = gather->e;
    LLVMTypeRef type = LLVMTypeOf(member->load);
    LLVMValueRef word = build_member(e, words, member->offset / gather->group.word_bytes);
    if (gather->group.count == 1)
        return word;
    LLVMValueRef distance =
        LLVMConstInt(gather->first.type, 8ULL * (member->offset % gather->group.word_bytes), false);
    LLVMTypeRef bits =
        LLVMIntTypeInContext(e->compilation->context, 8 * accessed_bytes(e->compilation, member->load));
    word = LLVMBuildTrunc(e->builder,
                          LLVMBuildLShr(e->builder, word, build_splat(e, distance, e->geometry->lanes), ""),
                          wide_type(e, bits), "");
    return LLVMBuildCast(e->builder,
                         LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMIntToPtr : LLVMBitCast, word,
                         wide_type(e, type), "");
}

void emit_gather(struct emitter *e, LLVMValueRef load)
{
    struct gather gather = {e, take_load_group(e->compilation, e->analysis, load, &e->gathered),
                            .first = describe_access(e, load)};
    if (gather.group.count > 1) {
        gather.first.bytes = gather.group.word_bytes;
        gather.first.type = LLVMIntTypeInContext(e->compilation->context, 8 * gather.group.word_bytes);
    }
    gather.record = LLVMVectorType(gather.first.type, gather.group.words);
    LLVMValueRef words = load_words(&gather);
    for (unsigned i = 0; i < gather.group.count; i++)
        define_vector(e, gather.group.members[i].load, build_field(&gather, words, &gather.group.members[i]));
}
