/* PTX's loads, stores, atomics, copies and fences. */
#include "compiler/ptx/lowering.h"

enum { MOST_ATOMIC_BITS = 128 };

/* A CPU has no use for them. A policy is the last operand. */
static void take_cache_hints(struct lowering *ptx)
{
    while (take_any(
               ptx,
               "weak mmio nc ca cs lu wb L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last "
               "L1::no_allocate L2::evict_normal L2::evict_first L2::evict_last L2::64B L2::128B L2::256B") >=
           0)
        continue;
    if (take(ptx, "L2::cache_hint") && has_operand(ptx, 0))
        take_operand(ptx, ptx->statement->operand_count - 1);
}

struct access {
    struct ptx_type type;
    const struct ptx_term *elements[MOST_ELEMENTS];
    unsigned count;
    LLVMValueRef address;
    LLVMAtomicOrdering order;
    bool is_volatile;
    /* Programs count on seeing all of a vector or none of it, as CUB does for a flag and its value. */
    bool is_one_piece;
};

static struct access take_access(struct lowering *ptx, bool is_store)
{
    struct access access = {.type = take_type(ptx, ANY_NUMBER), .is_volatile = take(ptx, "volatile")};
    /* What passes the first cache by is meant for another block to see. */
    bool is_public = take_any(ptx, "cg cv wt") >= 0;
    access.order = take_order(ptx, is_public ? LLVMAtomicOrderingMonotonic : LLVMAtomicOrderingNotAtomic);
    if (access.order == LLVMAtomicOrderingAcquireRelease ||
        access.order == (is_store ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingRelease))
        refuse(ptx, "it cannot have this order");
    take_cache_hints(ptx);
    access.count = take_elements(ptx, is_store, access.elements);
    if (access.count != 1U << (take_any(ptx, "v2 v4 v8") + 1))
        refuse(ptx, "its vector has the wrong length");
    access.address = read_address(ptx, !is_store, take_space(ptx));
    unsigned bits = width_of(access.type) * access.count;
    access.is_one_piece =
        (access.is_volatile || access.order != LLVMAtomicOrderingNotAtomic) && bits <= MOST_ATOMIC_BITS;
    if (access.is_volatile && bits == MOST_ATOMIC_BITS)
        access.order = LLVMAtomicOrderingMonotonic;
    return access;
}

static LLVMValueRef address_of_piece(struct lowering *ptx, const struct access *access, unsigned index)
{
    return emit_offset(ptx->compilation, access->address, index * width_of(access->type) / BYTE_BITS);
}

static LLVMValueRef describe(LLVMValueRef instruction, const struct access *access, unsigned bits)
{
    LLVMSetAlignment(instruction, bits / BYTE_BITS);
    LLVMSetVolatile(instruction, access->is_volatile);
    LLVMSetOrdering(instruction, access->order);
    return instruction;
}

static void lower_load(struct lowering *ptx, int variant)
{
    (void)variant;
    struct access access = take_access(ptx, false);
    unsigned bits = width_of(access.type), piece_bits = access.is_one_piece ? bits * access.count : bits;
    LLVMValueRef piece = NULL;
    for (unsigned i = 0; i < access.count; i++) {
        if (!piece || !access.is_one_piece)
            piece = describe(LLVMBuildLoad2(ptx->builder, LLVMTypeOf(number(ptx, piece_bits, 0)),
                                            address_of_piece(ptx, &access, i), ""),
                             &access, piece_bits);
        write_term(ptx, access.elements[i], part_of(ptx, piece, bits, access.is_one_piece ? i : 0),
                   is_signed_type(access.type));
    }
}

static void lower_store(struct lowering *ptx, int variant)
{
    (void)variant;
    struct access access = take_access(ptx, true);
    LLVMValueRef pieces[MOST_ELEMENTS];
    for (unsigned i = 0; i < access.count; i++)
        pieces[i] = read_term(ptx, access.elements[i], access.type);
    if (access.is_one_piece)
        pieces[0] = join(ptx, pieces, access.count);
    for (unsigned i = 0; i < (access.is_one_piece ? 1 : access.count); i++)
        describe(LLVMBuildStore(ptx->builder, pieces[i], address_of_piece(ptx, &access, i)), &access,
                 bits_of(pieces[i]));
}

static LLVMValueRef swap_if_equal(struct lowering *ptx, LLVMValueRef address, LLVMValueRef expected,
                                  LLVMValueRef value, LLVMAtomicOrdering order)
{
    bool acquires = order == LLVMAtomicOrderingAcquire || order == LLVMAtomicOrderingAcquireRelease;
    LLVMValueRef outcome =
        LLVMBuildAtomicCmpXchg(ptx->builder, address, expected, value, order,
                               acquires ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, false);
    return LLVMBuildExtractValue(ptx->builder, outcome, 0, "");
}

static LLVMValueRef add_halves(struct lowering *ptx, LLVMValueRef address, LLVMValueRef value,
                               struct ptx_type type, LLVMAtomicOrdering order)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ptx->builder), loop = append_block(ptx),
                      after = append_block(ptx);
    LLVMBuildBr(ptx->builder, loop);
    LLVMPositionBuilderAtEnd(ptx->builder, loop);
    LLVMValueRef guess = LLVMBuildPhi(ptx->builder, LLVMTypeOf(value), "");
    LLVMValueRef found = swap_if_equal(ptx, address, guess, add_reals(ptx, guess, value, type), order);
    LLVMAddIncoming(guess, (LLVMValueRef[]){number(ptx, bits_of(value), 0), found},
                    (LLVMBasicBlockRef[]){before, loop}, 2);
    LLVMBuildCondBr(ptx->builder, LLVMBuildICmp(ptx->builder, LLVMIntEQ, found, guess, ""), after, loop);
    LLVMPositionBuilderAtEnd(ptx->builder, after);
    return found;
}

static LLVMValueRef update(struct lowering *ptx, LLVMValueRef address, LLVMValueRef value,
                           struct ptx_type type, LLVMAtomicOrdering order)
{
    const LLVMAtomicRMWBinOp operations[] = {
        LLVMAtomicRMWBinOpAdd,
        LLVMAtomicRMWBinOpAnd,
        LLVMAtomicRMWBinOpOr,
        LLVMAtomicRMWBinOpXor,
        LLVMAtomicRMWBinOpXchg,
        LLVMAtomicRMWBinOpUIncWrap,
        LLVMAtomicRMWBinOpUDecWrap,
        is_signed_type(type) ? LLVMAtomicRMWBinOpMin : LLVMAtomicRMWBinOpUMin,
        is_signed_type(type) ? LLVMAtomicRMWBinOpMax : LLVMAtomicRMWBinOpUMax};
    if (type.kind != KIND_REAL)
        return LLVMBuildAtomicRMW(ptx->builder,
                                  operations[take_one(ptx, "add and or xor exch inc dec min max")], address,
                                  value, order, false);
    take_one(ptx, "add");
    take(ptx, "noftz");
    if (type.bits < WORD_BITS)
        return add_halves(ptx, address, value, type, order);
    return as_bits(ptx, LLVMBuildAtomicRMW(ptx->builder, LLVMAtomicRMWBinOpFAdd, address,
                                           to_real(ptx, value, type), order, false));
}

static void lower_atomic(struct lowering *ptx, int has_result)
{
    struct ptx_type type = take_type(ptx, ANY_NUMBER);
    LLVMAtomicOrdering order = take_order(ptx, LLVMAtomicOrderingMonotonic);
    take_cache_hints(ptx);
    LLVMValueRef address = read_address(ptx, has_result, take_space(ptx)),
                 value = read_as(ptx, has_result + 1, type);
    LLVMValueRef found = take(ptx, "cas")
                             ? swap_if_equal(ptx, address, value, read_as(ptx, has_result + 2, type), order)
                             : update(ptx, address, value, type, order);
    if (has_result)
        write_result(ptx, found);
}

static void lower_fence(struct lowering *ptx, int variant)
{
    (void)variant;
    take_any(ptx, "sc acq_rel acquire release");
    LLVMBuildFence(ptx->builder, LLVMAtomicOrderingSequentiallyConsistent,
                   take_one(ptx, "cta cluster gpu gl sys") == 0, "");
}

/* Only an address in shared memory differs from the generic one. */
static void lower_address_conversion(struct lowering *ptx, int variant)
{
    (void)variant;
    LLVMOpcode opcode = take(ptx, "to") ? LLVMSub : LLVMAdd;
    struct ptx_type type = take_scalar(ptx, ANY_INTEGER, LONG_BITS, LONG_BITS);
    LLVMValueRef address = read_as(ptx, 1, type);
    write_result(ptx,
                 take_space(ptx) ? combine(ptx, address, opcode, as_bits(ptx, shared_start(ptx))) : address);
}

static void lower_space_test(struct lowering *ptx, int variant)
{
    (void)variant;
    static const char *const spaces[] = {"shared", "shared", "global", "local"};
    const char *space = spaces[take_one(ptx, "shared shared::cta global local")];
    LLVMValueRef address =
        LLVMBuildIntToPtr(ptx->builder, read_as(ptx, 1, type_named("b64")), ptx->compilation->pointer, "");
    write_result(ptx, call_named(ptx, NULL, VALUES(address), "llvm.nvvm.isspacep.%s", space));
}

static void lower_hint(struct lowering *ptx, int has_result)
{
    ptx->modifiers_taken = UINT32_MAX;
    ptx->operands_taken = (1U << ptx->statement->operand_count) - 1;
    if (has_result)
        write_result(ptx, number(ptx, LONG_BITS, 0));
}

/* The rest of the destination is cleared. The source's size may instead be a predicate that says to skip it.
 */
static void copy_to_shared(struct lowering *ptx)
{
    enum { LEAST_BYTES = 4, MOST_BYTES = 16 };
    take_one(ptx, "ca cg");
    take_one(ptx, "shared shared::cta");
    take_one(ptx, "global");
    take_cache_hints(ptx);
    LLVMValueRef to = read_address(ptx, 0, true), from = read_address(ptx, 1, false);
    uint64_t bytes = read_constant(ptx, 2);
    if (bytes % LEAST_BYTES || bytes > MOST_BYTES)
        refuse(ptx, "it copies 4, 8 or 16 bytes");
    LLVMValueRef present = number(ptx, WORD_BITS, (int64_t)bytes);
    if (has_operand(ptx, 3) && !(ptx->operands_taken >> 3 & 1))
        present = is_predicate(ptx, take_operand(ptx, 3))
                      ? choose(ptx, read_predicate(ptx, 3), number(ptx, WORD_BITS, 0), present)
                      : read_word(ptx, 3);
    LLVMBasicBlockRef whole = append_block(ptx), part = append_block(ptx), after = append_block(ptx);
    LLVMValueRef size = emit_i64(ptx->compilation, bytes);
    LLVMBuildCondBr(ptx->builder, compare_with(ptx, present, LLVMIntUGE, (int64_t)bytes), whole, part);
    LLVMPositionBuilderAtEnd(ptx->builder, whole);
    for (uint64_t offset = 0; offset < bytes; offset += LEAST_BYTES) {
        LLVMValueRef word = LLVMBuildLoad2(ptx->builder, ptx->compilation->i32,
                                           emit_offset(ptx->compilation, from, offset), "");
        LLVMBuildStore(ptx->builder, word, emit_offset(ptx->compilation, to, offset));
    }
    LLVMBuildBr(ptx->builder, after);
    LLVMPositionBuilderAtEnd(ptx->builder, part);
    LLVMBuildMemSet(ptx->builder, to, number(ptx, BYTE_BITS, 0), size, LEAST_BYTES);
    LLVMBuildMemCpy(ptx->builder, to, 1, from, 1, resize(ptx, present, LONG_BITS, false));
    LLVMBuildBr(ptx->builder, after);
    LLVMPositionBuilderAtEnd(ptx->builder, after);
}

/* A copy is done at once, so nothing has to wait for one. */
static void lower_copy(struct lowering *ptx, int variant)
{
    (void)variant;
    take_one(ptx, "async");
    if (take(ptx, "wait_group")) {
        read_constant(ptx, 0);
    } else if (take(ptx, "mbarrier")) {
        take_one(ptx, "arrive");
        take_one(ptx, "b64");
        LLVMValueRef barrier = read_address(ptx, 0, take_space(ptx));
        if (take(ptx, "noinc"))
            arrive_at(ptx, barrier, number(ptx, WORD_BITS, 1), false);
    } else if (take_any(ptx, "commit_group wait_all") < 0) {
        copy_to_shared(ptx);
    }
}

// clang-format off
const struct instruction memory_instructions[] = {
    {"ld", lower_load, 0},
    {"ldu", lower_load, 0},
    {"st", lower_store, 0},
    {"atom", lower_atomic, true},
    {"red", lower_atomic, false},
    {"membar", lower_fence, 0},
    {"fence", lower_fence, 0},
    {"cvta", lower_address_conversion, 0},
    {"isspacep", lower_space_test, 0},
    {"prefetch", lower_hint, false},
    {"prefetchu", lower_hint, false},
    {"applypriority", lower_hint, false},
    {"discard", lower_hint, false},
    {"createpolicy", lower_hint, true},
    {"cp", lower_copy, 0},
    {0},
};
// clang-format on
