/* Loads and stores: scalar where the address is uniform, whole vectors where it has a short stride, and
 * gathers or scatters for the rest. Where lanes store to one address, the last of them wins. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "compiler/simd/emit/emitter.h"

/* In elements. Past this, loading the gaps too costs more than a gather. */
enum { MAX_STEP = 8, MAX_SPAN = MAX_STEP * MAX_LANES };

struct access {
    struct emitter *e;
    LLVMValueRef instruction;
    LLVMTypeRef type;
    int64_t bytes;
    struct lanes address;
    LLVMValueRef stored; /* a vector; null for a load */
};

static struct access describe(struct emitter *e, LLVMValueRef instruction)
{
    LLVMTypeRef type =
        LLVMTypeOf(LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction);
    return (struct access){.e = e,
                           .instruction = instruction,
                           .type = type,
                           .bytes = (int64_t)LLVMABISizeOfType(e->compilation->layout, type),
                           .address = lanes_of(e, address_of(instruction))};
}

/* Whether a vector of the type lies in memory as an array of it does, and may be accessed at once. */
static bool suits_vectors(const struct access *access)
{
    return is_scalar_type(access->type) && access->bytes <= 8 &&
           (int64_t)LLVMSizeOfTypeInBits(access->e->compilation->layout, access->type) == 8 * access->bytes &&
           LLVMGetOrdering(access->instruction) == LLVMAtomicOrderingNotAtomic;
}

static bool has_masked_moves(const struct access *access)
{
    enum isa isa = access->e->compilation->isa;
    return isa == ISA_AVX512 || (isa == ISA_AVX2 && access->bytes >= 4);
}

static LLVMValueRef annotate(const struct access *access, LLVMValueRef made, unsigned address_operand)
{
    LLVMContextRef context = access->e->compilation->context;
    unsigned alignment = (unsigned)MIN(LLVMGetAlignment(access->instruction), access->bytes);
    if (LLVMIsACallInst(made))
        add_attribute(made, address_operand + 1, "align", alignment);
    else
        LLVMSetAlignment(made, alignment);
    unsigned tbaa = LLVMGetMDKindIDInContext(context, "tbaa", strlen("tbaa"));
    LLVMSetMetadata(made, tbaa, LLVMGetMetadata(access->instruction, tbaa));
    return made;
}

/* `address` is one pointer or a vector of them. `value` is null for a load. */
static LLVMValueRef build_move(const struct access *access, LLVMValueRef address, LLVMValueRef value,
                               LLVMValueRef mask)
{
    struct emitter *e = access->e;
    bool is_contiguous = is_scalar_type(LLVMTypeOf(address));
    LLVMTypeRef types[] = {LLVMVectorType(access->type, lanes_in(mask)), LLVMTypeOf(address)};
    if (is_contiguous && mask == LLVMConstAllOnes(LLVMTypeOf(mask)))
        return annotate(access,
                        value ? LLVMBuildStore(e->builder, value, address)
                              : LLVMBuildLoad2(e->builder, types[0], address, ""),
                        0);
    if (value)
        return annotate(access,
                        build_intrinsic(e, is_contiguous ? "llvm.masked.store" : "llvm.masked.scatter", types,
                                        2, (LLVMValueRef[]){value, address, mask}, 3),
                        1);
    return annotate(access,
                    build_intrinsic(e, is_contiguous ? "llvm.masked.load" : "llvm.masked.gather", types, 2,
                                    (LLVMValueRef[]){address, mask, LLVMGetPoison(types[0])}, 3),
                    0);
}

static LLVMValueRef segment_of(struct emitter *e, LLVMValueRef vector, unsigned segment)
{
    return build_slice(e, vector, (int)(segment * e->geometry->segment_lanes), 1, e->geometry->segment_lanes);
}

/* Moves the stretch of memory that a segment's lanes lie in, with its gaps masked out. */
static LLVMValueRef move_segment(const struct access *access, LLVMValueRef mask, unsigned segment)
{
    struct emitter *e = access->e;
    int lanes = (int)e->geometry->segment_lanes, step = (int)(access->address.shape.stride / access->bytes);
    int first = step < 0 ? (1 - lanes) * step : 0, span = lanes, lane_at[MAX_SPAN];
    while (span < lanes * abs(step))
        span *= 2;
    for (int i = 0; i < span; i++)
        lane_at[i] = lanes;
    for (int lane = 0; lane < lanes; lane++)
        lane_at[first + lane * step] = lane;
    LLVMValueRef start =
        LLVMBuildGEP2(e->builder, access->type, base_of(&access->address, VIEW_SIGNED, segment),
                      &(LLVMValueRef){const_i64(e, -first)}, 1, "");
    LLVMValueRef spread_mask = build_shuffle(e, segment_of(e, mask, segment), NULL, lane_at, span);
    if (!access->stored)
        return build_slice(e, build_move(access, start, NULL, spread_mask), first, step, lanes);
    build_move(access, start, build_shuffle(e, segment_of(e, access->stored, segment), NULL, lane_at, span),
               spread_mask);
    return NULL;
}

static LLVMValueRef move_segments(const struct access *access, LLVMValueRef mask)
{
    LLVMValueRef pieces[MAX_SEGMENTS] = {0};
    for (unsigned segment = 0; segment < access->e->geometry->segments; segment++)
        pieces[segment] = move_segment(access, mask, segment);
    return access->stored ? NULL : build_concatenation(access->e, pieces, access->e->geometry->segments);
}

static LLVMValueRef move_scattered(const struct access *access)
{
    struct emitter *e = access->e;
    /* Without the instructions LLVM moves each lane by itself, which is good unless each needs a branch. */
    bool has_instructions = e->compilation->isa == ISA_AVX512 && access->bytes >= 4;
    if (!suits_vectors(access) || !(has_instructions || mask_is_full(e)))
        return build_lane_by_lane(e, access->instruction, build_copy);
    LLVMValueRef result =
        build_move(access, vector_of(e, address_of(access->instruction)), access->stored, e->mask);
    return access->stored ? NULL : result;
}

static bool has_short_stride(const struct access *access)
{
    int64_t stride = llabs(access->address.shape.stride);
    return access->address.shape.spread == SPREAD_LINEAR && suits_vectors(access) && stride != 0 &&
           stride % access->bytes == 0 && stride <= access->bytes * (has_masked_moves(access) ? MAX_STEP : 1);
}

static LLVMValueRef move_with_stride(const struct access *access)
{
    struct emitter *e = access->e;
    /* AVX2's masked stores are slow on AMD's processors. */
    bool masks_are_cheap = e->compilation->isa == ISA_AVX512 || (has_masked_moves(access) && !access->stored);
    if (mask_is_full(e) || masks_are_cheap || llabs(access->address.shape.stride) != access->bytes)
        return move_segments(access, e->mask);
    struct choice choice = begin_likely(e, build_all(e, e->mask));
    begin_unlikely(e, &choice, move_segments(access, LLVMConstAllOnes(LLVMTypeOf(e->mask))));
    return end_choice(e, &choice,
                      has_masked_moves(access) ? move_segments(access, e->mask)
                                               : build_lane_by_lane(e, access->instruction, build_copy));
}

/* A segment with no active lane may have a wild address, so it reads some stack memory instead. */
static struct lanes load_each_segment(const struct access *access)
{
    struct emitter *e = access->e;
    struct lanes result = {.shape = UNIFORM_SHAPE, .type = access->type};
    result.shape.per_segment = access->address.shape.per_segment;
    LLVMValueRef harmless = NULL;
    if (result.shape.per_segment && !mask_is_full(e)) {
        harmless = build_local(e, access->type);
        LLVMSetAlignment(harmless, LLVMGetAlignment(access->instruction));
        harmless = LLVMBuildPointerCast(e->builder, harmless, access->address.type, "");
    }
    for (unsigned segment = 0; segment < base_count(e, result.shape); segment++) {
        LLVMValueRef address = base_of(&access->address, VIEW_SIGNED, segment);
        if (harmless)
            address = LLVMBuildSelect(e->builder, build_any(e, segment_of(e, e->mask, segment)), address,
                                      harmless, "");
        result.bases[0][segment] =
            harmless ? annotate(access, LLVMBuildLoad2(e->builder, access->type, address, ""), 0)
                     : build_copy(e, access->instruction, &address);
    }
    return result;
}

static LLVMValueRef move_linear(const struct access *access)
{
    if (access->address.shape.stride)
        return move_with_stride(access);
    struct lanes loaded = load_each_segment(access);
    return build_from_bases(access->e, &loaded);
}

static LLVMValueRef move_vector(const struct access *access)
{
    struct shape shape = access->address.shape;
    bool is_broadcast = shape.spread == SPREAD_LINEAR && shape.stride == 0 && !access->stored &&
                        !is_ordered_access(access->instruction);
    if (!is_broadcast && !has_short_stride(access))
        return move_scattered(access);
    if (!shape.guarded)
        return move_linear(access);
    struct choice choice = begin_likely(access->e, access->address.guard);
    begin_unlikely(access->e, &choice, move_linear(access));
    /* The lane loop is the least code. */
    bool gathers = access->e->compilation->isa == ISA_AVX512 && access->bytes >= 4;
    return end_choice(access->e, &choice,
                      gathers ? move_scattered(access)
                              : build_lane_by_lane(access->e, access->instruction, build_copy));
}

void emit_load(struct emitter *e, LLVMValueRef load)
{
    struct access access = describe(e, load);
    if (!LLVMGetFirstUse(load))
        build_lane_by_lane(e, load, build_copy);
    else if (is_flat(shape_of(e->analysis, load)))
        define_lanes(e, load, load_each_segment(&access));
    else
        define_vector(e, load, move_vector(&access));
}

void emit_store(struct emitter *e, LLVMValueRef store)
{
    struct access access = describe(e, store);
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (is_uniform(access.address.shape) && is_uniform_value(e, value)) {
        build_copy(e, store, (LLVMValueRef[]){scalar_of(e, value), access.address.bases[0][0]});
    } else if (is_uniform(access.address.shape) && is_scalar_type(access.type)) {
        LLVMValueRef vector = vector_of(e, value);
        LLVMValueRef last = LLVMBuildExtractElement(e->builder, vector, build_last_active_lane(e), "");
        build_copy(e, store, (LLVMValueRef[]){last, access.address.bases[0][0]});
    } else if (is_flat(access.address.shape)) {
        /* Few lanes are active at such a store, and a scatter costs the same however few. */
        build_lane_by_lane(e, store, build_copy);
    } else {
        access.stored = vector_of(e, value);
        move_vector(&access);
    }
}
