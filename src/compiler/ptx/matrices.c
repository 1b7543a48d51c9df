/* PTX's matrix instructions, as shuffles and arithmetic in each lane.
 *
 * A tile has 8 rows of four registers, and lane 4 * row + place holds one. Bigger matrices are several tiles.
 */
#include "compiler/ptx/lowering.h"

enum { TILE_ROWS = 8, ROW_LANES = 4 };

struct lane {
    LLVMValueRef id, row, place;
};

static struct lane own_lane(struct lowering *ptx)
{
    take_one(ptx, "sync");
    take_one(ptx, "aligned");
    struct lane lane = {.id = call_named(ptx, NULL, NO_VALUES, "llvm.nvvm.read.ptx.sreg.laneid")};
    lane.row = combine_with(ptx, lane.id, LLVMLShr, 2);
    lane.place = combine_with(ptx, lane.id, LLVMAnd, ROW_LANES - 1);
    return lane;
}

static LLVMValueRef scaled(struct lowering *ptx, LLVMValueRef value, int factor, unsigned offset)
{
    return combine_with(ptx, combine_with(ptx, value, LLVMMul, factor), LLVMAdd, offset);
}

static LLVMValueRef value_in(struct lowering *ptx, LLVMValueRef value, LLVMValueRef lane)
{
    LLVMValueRef words[2];
    unsigned count = bits_of(value) / WORD_BITS;
    for (unsigned i = 0; i < count; i++)
        words[i] = call_named(ptx, NULL,
                              VALUES(number(ptx, WORD_BITS, -1), part_of(ptx, value, WORD_BITS, i), lane,
                                     number(ptx, WORD_BITS, WARP_LANES - 1)),
                              "llvm.nvvm.shfl.sync.idx.i32");
    return join(ptx, words, count);
}

static LLVMValueRef half_at(struct lowering *ptx, LLVMValueRef halves, LLVMValueRef index)
{
    LLVMValueRef amount = resize(ptx, combine_with(ptx, index, LLVMMul, HALF_BITS), bits_of(halves), false);
    return resize(ptx, combine(ptx, halves, LLVMLShr, amount), HALF_BITS, false);
}

static LLVMValueRef transposed(struct lowering *ptx, struct lane lane, LLVMValueRef tile)
{
    LLVMValueRef halves[2], place = combine_with(ptx, lane.row, LLVMLShr, 1);
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef word = value_in(
            ptx, tile, combine(ptx, scaled(ptx, lane.place, 2 * ROW_LANES, i * ROW_LANES), LLVMAdd, place));
        halves[i] = half_at(ptx, word, combine_with(ptx, lane.row, LLVMAnd, 1));
    }
    return join(ptx, halves, 2);
}

static void lower_transposition(struct lowering *ptx, int variant)
{
    (void)variant;
    struct lane lane = own_lane(ptx);
    take_one(ptx, "m8n8");
    take_one(ptx, "trans");
    take_one(ptx, "b16");
    write_result(ptx, transposed(ptx, lane, read_word(ptx, 1)));
}

/* Lane 8 * tile + row has the address of that row. */
static void lower_transfer(struct lowering *ptx, int is_store)
{
    struct lane lane = own_lane(ptx);
    take_one(ptx, "m8n8");
    take_one(ptx, "b16");
    bool transposes = take(ptx, "trans");
    const struct ptx_term *tiles[MOST_ELEMENTS];
    unsigned count = take_elements(ptx, is_store, tiles);
    if (count != 1U << take_one(ptx, "x1 x2 x4"))
        refuse(ptx, "its vector has the wrong length");
    LLVMValueRef start = shared_start(ptx), own = as_bits(ptx, read_address(ptx, !is_store, take_space(ptx)));
    own = resize(ptx, combine(ptx, own, LLVMSub, as_bits(ptx, start)), WORD_BITS, false);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef offset =
            value_in(ptx, own, combine_with(ptx, lane.row, LLVMAdd, (int64_t)i * TILE_ROWS));
        offset = combine(ptx, offset, LLVMAdd, scaled(ptx, lane.place, WORD_BITS / BYTE_BITS, 0));
        LLVMValueRef address = LLVMBuildGEP2(ptx->builder, ptx->compilation->i8, start, VALUES(offset), "");
        LLVMValueRef tile = is_store ? read_term(ptx, tiles[i], type_named("b32"))
                                     : LLVMBuildLoad2(ptx->builder, ptx->compilation->i32, address, "");
        tile = transposes ? transposed(ptx, lane, tile) : tile;
        if (is_store)
            LLVMBuildStore(ptx->builder, tile, address);
        else
            write_term(ptx, tiles[i], tile, false);
    }
}

struct fragment {
    struct ptx_type type;
    LLVMValueRef registers[MOST_ELEMENTS];
    unsigned count, elements; /* in each register */
};

struct product {
    struct lane lane;
    struct fragment a, b;
    LLVMValueRef sums[MOST_ELEMENTS];
    unsigned sum_count;
};

static struct fragment read_fragment(struct lowering *ptx, int index, struct ptx_type type, unsigned elements)
{
    const struct ptx_term *terms[MOST_ELEMENTS];
    struct fragment fragment = {.type = type, .count = take_elements(ptx, index, terms)};
    struct ptx_type whole = type.bits < WORD_BITS ? type_named("b32") : type;
    fragment.elements = whole.bits / type.bits;
    if (type.count != 1 || fragment.count * fragment.elements != elements)
        refuse(ptx, "its operand %d does not fit the shape", index + 1);
    for (unsigned i = 0; i < fragment.count; i++)
        fragment.registers[i] = read_term(ptx, terms[i], whole);
    return fragment;
}

static LLVMValueRef widened(struct lowering *ptx, LLVMValueRef bits, struct ptx_type type)
{
    if (type.kind != KIND_REAL)
        return resize(ptx, bits, WORD_BITS, is_signed_type(type));
    unsigned unused_bits = type.bits - 1 - type.exponent_bits - type.fraction_bits;
    return to_real(ptx, combine_with(ptx, bits, LLVMAnd, -(1LL << unused_bits)), type);
}

static LLVMValueRef multiply_add(struct lowering *ptx, LLVMValueRef x, LLVMValueRef y, LLVMValueRef sum)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(x));
    if (kind == LLVMIntegerTypeKind)
        return combine(ptx, sum, LLVMAdd, combine(ptx, x, LLVMMul, y));
    /* The product of two narrow reals is exact in a float, fused or not. */
    return emit_intrinsic(ptx->compilation, kind == LLVMDoubleTypeKind ? "llvm.fma" : "llvm.fmuladd",
                          LLVMTypeOf(x), VALUES(x, y, sum));
}

/* A lane has two columns of one row in each tile of the result. B's tiles hold its columns as their rows. */
static void multiply_tiles(struct lowering *ptx, struct product *product)
{
    const struct fragment *a = &product->a, *b = &product->b;
    unsigned tall = product->sum_count / 2;
    for (unsigned step = 0; step < b->count * ROW_LANES; step++) {
        unsigned tile = step / ROW_LANES, place = step % ROW_LANES;
        LLVMValueRef rows[2], columns[2];
        for (unsigned i = 0; i < tall; i++)
            rows[i] = value_in(ptx, a->registers[tile * tall + i],
                               scaled(ptx, product->lane.row, ROW_LANES, place));
        for (unsigned i = 0; i < 2; i++)
            columns[i] = value_in(ptx, b->registers[tile],
                                  scaled(ptx, product->lane.place, 2 * ROW_LANES, i * ROW_LANES + place));
        for (unsigned k = 0; k < a->elements; k++) {
            LLVMValueRef xs[2], ys[2];
            for (unsigned i = 0; i < tall; i++)
                xs[i] = widened(ptx, part_of(ptx, rows[i], a->type.bits, k), a->type);
            for (unsigned i = 0; i < 2; i++)
                ys[i] = widened(ptx, part_of(ptx, columns[i], b->type.bits, k), b->type);
            for (unsigned i = 0; i < 2 * tall; i++)
                product->sums[i] = multiply_add(ptx, xs[i / 2], ys[i % 2], product->sums[i]);
        }
    }
}

/* `line` is a row of A or a column of B. A lane holds four elements, along that line or across it. */
static LLVMValueRef element_of_quads(struct lowering *ptx, struct lane lane, struct fragment *fragment,
                                     bool is_along, LLVMValueRef line, unsigned k)
{
    LLVMValueRef within = combine_with(ptx, line, LLVMAnd, 3), depth = number(ptx, WORD_BITS, k);
    LLVMValueRef quad = combine_with(ptx, lane.id, LLVMAnd, 3LL * ROW_LANES);
    quad = combine(ptx, quad, LLVMAdd,
                   combine_with(ptx, combine_with(ptx, line, LLVMAnd, 4), LLVMMul, ROW_LANES));
    LLVMValueRef halves = value_in(ptx, join(ptx, fragment->registers, 2),
                                   combine(ptx, quad, LLVMAdd, is_along ? within : depth));
    return to_real(ptx, half_at(ptx, halves, is_along ? depth : within), fragment->type);
}

/* Volta's m8n8k4 is four products, each in lanes 4 * n to 4 * n + 3 and those 16 further on. */
static void multiply_in_quads(struct lowering *ptx, struct product *product, bool has_float_sums)
{
    enum { DEPTH = 4 };
    bool a_has_rows = take_one(ptx, "col row");
    bool b_has_columns = take_one(ptx, "row col");
    LLVMValueRef id = product->lane.id, upper = combine_with(ptx, product->lane.row, LLVMAnd, 4);
    for (unsigned i = 0; i < product->sum_count; i++) {
        LLVMValueRef row = has_float_sums
                               ? combine_with(ptx, combine_with(ptx, id, LLVMAnd, 1), LLVMAdd, i & 2)
                               : product->lane.place;
        LLVMValueRef column = has_float_sums
                                  ? combine_with(ptx, combine_with(ptx, id, LLVMAnd, 2), LLVMAdd, i & ~2U)
                                  : number(ptx, WORD_BITS, i);
        row = combine(ptx, row, LLVMAdd, upper);
        for (unsigned k = 0; k < DEPTH; k++) {
            LLVMValueRef x = element_of_quads(ptx, product->lane, &product->a, a_has_rows, row, k);
            LLVMValueRef y = element_of_quads(ptx, product->lane, &product->b, b_has_columns, column, k);
            product->sums[i] = multiply_add(ptx, x, y, product->sums[i]);
        }
    }
}

struct shape {
    unsigned rows, depth;
};

static struct shape take_shape(struct lowering *ptx)
{
    static const struct shape shapes[] = {{8, 4},  {8, 16},  {8, 32},  {16, 4},
                                          {16, 8}, {16, 16}, {16, 32}, {16, 64}};
    return shapes[take_one(ptx, "m8n8k4 m8n8k16 m8n8k32 m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n8k64")];
}

static void write_sums(struct lowering *ptx, struct product *product, struct ptx_type type)
{
    const struct ptx_term *terms[MOST_ELEMENTS];
    unsigned count = take_elements(ptx, 0, terms), each = type.bits < WORD_BITS ? 2 : 1;
    if (count * each != product->sum_count)
        refuse(ptx, "its result does not fit the shape");
    for (unsigned i = 0; type.kind == KIND_REAL && i < product->sum_count; i++)
        product->sums[i] = from_real(ptx, product->sums[i], type, HEDDLE_ROUND_NEAREST, false);
    for (size_t i = 0; i < count; i++)
        write_term(ptx, terms[i], join(ptx, &product->sums[i * each], each), false);
}

static void lower_product(struct lowering *ptx, int variant)
{
    (void)variant;
    struct product product = {.lane = own_lane(ptx)};
    struct shape shape = take_shape(ptx);
    struct ptx_type d_type = take_scalar(ptx, KIND_REAL | KIND_SIGNED, HALF_BITS, LONG_BITS);
    bool is_real = d_type.kind == KIND_REAL, is_double = d_type.bits == LONG_BITS;
    unsigned kinds = is_real ? KIND_REAL : KIND_SIGNED | KIND_UNSIGNED | KIND_TINY;
    unsigned most = is_double ? LONG_BITS : is_real ? WORD_BITS : BYTE_BITS;
    struct ptx_type a_type = take_scalar(ptx, kinds, is_double ? LONG_BITS : 4, most);
    struct ptx_type b_type = take_scalar(ptx, kinds, a_type.bits, a_type.bits);
    struct ptx_type c_type = take_scalar(ptx, d_type.kind, d_type.bits, d_type.bits);
    if (!is_real && d_type.bits != WORD_BITS)
        refuse(ptx, "Heddle does not have it for .%s", d_type.name);
    bool is_in_quads = shape.rows == TILE_ROWS && a_type.bits == HALF_BITS && shape.depth == 4;
    unsigned lanes = is_in_quads ? TILE_ROWS : WARP_LANES;
    product.a = read_fragment(ptx, 1, a_type, shape.rows * shape.depth / lanes);
    product.b = read_fragment(ptx, 2, b_type, TILE_ROWS * shape.depth / lanes);
    product.sum_count = shape.rows * TILE_ROWS / lanes;
    struct fragment c = read_fragment(ptx, 3, c_type, product.sum_count);
    /* Integers are summed from zero, which cannot overflow, for the form that saturates. */
    for (unsigned i = 0; i < product.sum_count; i++)
        product.sums[i] =
            is_real
                ? to_real(ptx, part_of(ptx, c.registers[i / c.elements], c_type.bits, i % c.elements), c_type)
                : number(ptx, WORD_BITS, 0);
    if (is_in_quads) {
        multiply_in_quads(ptx, &product, d_type.bits == WORD_BITS);
    } else {
        take_one(ptx, "row");
        take_one(ptx, "col");
        multiply_tiles(ptx, &product);
    }
    bool saturates = !is_real && take(ptx, "satfinite");
    for (unsigned i = 0; !is_real && i < product.sum_count; i++) {
        LLVMValueRef sum = resize(ptx, product.sums[i], LONG_BITS, true);
        sum = combine(ptx, sum, LLVMAdd, resize(ptx, c.registers[i], LONG_BITS, true));
        product.sums[i] =
            saturates ? saturate(ptx, sum, true, WORD_BITS, true) : resize(ptx, sum, WORD_BITS, true);
    }
    take(ptx, "rn");
    write_sums(ptx, &product, d_type);
}

// clang-format off
const struct instruction matrix_instructions[] = {
    {"ldmatrix", lower_transfer, false},
    {"stmatrix", lower_transfer, true},
    {"movmatrix", lower_transposition, 0},
    {"mma", lower_product, 0},
    {0},
};
// clang-format on
