/* Each lane needs its own copy of a local variable that has stayed in memory.
 *
 * An array that is only read and written in elements of one size is interleaved, with the lanes' copies of an
 * element side by side, so that a uniform index gives a contiguous access. Anything else, such as a variable
 * whose address escapes, keeps its own layout, and the copies follow one another. */
#include "compiler/simd/access_pattern.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/transfers.h"

enum { LINE_BYTES = 64, MAX_ELEMENT_BYTES = 8 };

struct placement {
    struct compilation *compilation;
    LLVMBuilderRef builder;
    const struct geometry *geometry;
    struct frame *frame;
    bool outlives_sweep; /* lanes may stop, so vectors cannot take turns with one copy */
    LLVMTypeRef i8, i64;
};

struct pointer_set {
    LLVMValueRef key;
};

/* All that is done with the pointers into one variable. */
struct uses {
    struct pointer_set *pointers;
    LLVMValueRef *accesses;
    LLVMValueRef *transfers; /* memset and memcpy */
    bool escapes;
};

static bool is_lifetime_marker(LLVMValueRef instruction)
{
    return callee_of(instruction) && starts_with(name_of(callee_of(instruction)), "llvm.lifetime.");
}

static bool passes_pointer_on(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAPHINode(user) || LLVMIsASelectInst(user);
}

static bool mixes_with_others(struct uses *uses, LLVMValueRef pointer)
{
    if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer))
        return false;
    for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
        if (hmgeti(uses->pointers, LLVMGetOperand(pointer, i)) < 0)
            return true;
    return false;
}

static void note_use(struct uses *uses, LLVMValueRef pointer, LLVMValueRef user)
{
    if (passes_pointer_on(user))
        hmputs(uses->pointers, (struct pointer_set){user});
    else if (LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer))
        arrput(uses->accesses, user);
    else if (LLVMIsAMemSetInst(user) || LLVMIsAMemCpyInst(user))
        arrput(uses->transfers, user);
    else if (!LLVMIsAICmpInst(user))
        uses->escapes = true;
}

static struct uses uses_of(LLVMValueRef variable)
{
    struct uses uses = {0};
    hmputs(uses.pointers, (struct pointer_set){variable});
    for (ptrdiff_t i = 0; i < hmlen(uses.pointers); i++)
        for_each_use (use, uses.pointers[i].key)
            note_use(&uses, uses.pointers[i].key, LLVMGetUser(use));
    for (ptrdiff_t i = 0; i < hmlen(uses.pointers); i++)
        uses.escapes |= mixes_with_others(&uses, uses.pointers[i].key);
    return uses;
}

static void uses_free(struct uses *uses)
{
    hmfree(uses->pointers);
    arrfree(uses->accesses);
    arrfree(uses->transfers);
}

static uint64_t bytes_accessed(const struct placement *placement, LLVMValueRef access)
{
    return LLVMStoreSizeOfType(placement->compilation->layout, accessed_type(access));
}

static bool moves_whole_elements(struct uses *uses, LLVMValueRef transfer, uint64_t element)
{
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(transfer, 2));
    int ours = 0;
    for (unsigned i = 0; i < 2; i++) {
        if (hmgeti(uses->pointers, LLVMGetOperand(transfer, i)) < 0)
            continue;
        if (alignment_of_operand(transfer, i) < element)
            return false;
        ours++;
    }
    return ours == 1 && length && !LLVMIsNull(length) && LLVMConstIntGetZExtValue(length) % element == 0;
}

/* 0 if the variable cannot be interleaved. */
static uint64_t element_bytes(const struct placement *placement, struct uses *uses)
{
    uint64_t element = uses->accesses ? bytes_accessed(placement, uses->accesses[0]) : 0;
    if (uses->escapes || element == 0 || element > MAX_ELEMENT_BYTES || !powerof2(element))
        return 0;
    for_each_item (access, uses->accesses)
        if (bytes_accessed(placement, *access) != element || LLVMGetAlignment(*access) < element)
            return 0;
    for_each_item (transfer, uses->transfers)
        if (!moves_whole_elements(uses, *transfer, element))
            return 0;
    return element;
}

static LLVMValueRef build_offset(const struct placement *placement, LLVMValueRef base, LLVMValueRef index,
                                 uint64_t scale)
{
    LLVMValueRef wide = LLVMBuildZExt(placement->builder, index, placement->i64, "");
    LLVMValueRef bytes =
        LLVMBuildMul(placement->builder, wide, LLVMConstInt(placement->i64, scale, false), "");
    return LLVMBuildGEP2(placement->builder, placement->i8, base, &bytes, 1, "");
}

/* Pointers into the variable go on as if there were one copy. Only an access scales its distance from the
 * start. */
static void interleave(const struct placement *placement, LLVMValueRef variable, LLVMValueRef lane_start,
                       uint64_t element)
{
    LLVMBuilderRef builder = placement->builder;
    struct uses uses = uses_of(variable);
    for_each_item (access, uses.accesses) {
        position_before(builder, *access);
        LLVMValueRef distance =
            LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, address_of(*access), placement->i64, ""),
                         LLVMBuildPtrToInt(builder, variable, placement->i64, ""), "");
        LLVMSetOperand(*access, LLVMIsAStoreInst(*access) ? 1 : 0,
                       build_offset(placement, lane_start, distance, placement->geometry->lanes));
        LLVMSetAlignment(*access, (unsigned)element);
    }
    uses_free(&uses);
}

static void place_variable(const struct placement *placement, LLVMValueRef variable)
{
    const struct geometry *geometry = placement->geometry;
    struct uses uses = uses_of(variable);
    uint64_t element = geometry->lanes > 1 ? element_bytes(placement, &uses) : 0,
             alignment = LLVMGetAlignment(variable);
    for_each_item (transfer, uses.transfers)
        if (element)
            expand_into_loop(placement->compilation, *transfer, element);
    uses_free(&uses);

    uint64_t bytes = LLVMABISizeOfType(placement->compilation->layout, LLVMGetAllocatedType(variable)) *
                     LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
    bytes = roundup(MAX(bytes, 1), MAX(MAX(alignment, element), 1));
    uint64_t vector_bytes = bytes * geometry->lanes;
    uint64_t offset =
        frame_reserve(placement->frame, vector_bytes * (placement->outlives_sweep ? geometry->vectors : 1),
                      MAX(alignment, LINE_BYTES));
    position_before(placement->builder, variable);
    LLVMValueRef start = build_frame_address(placement->builder, offset);
    if (placement->outlives_sweep)
        start = build_offset(placement, start, build_seed(placement->builder, geometry, SEED_VECTOR),
                             vector_bytes);
    LLVMValueRef lane_start = build_offset(
        placement, start, build_seed(placement->builder, geometry, SEED_LANE), element ? element : bytes);
    if (element)
        interleave(placement, variable, lane_start, element);
    replace_and_erase(variable, element ? start : lane_start);
}

void place_private_memory(struct compilation *compilation, LLVMValueRef region,
                          const struct geometry *geometry, struct frame *frame)
{
    struct placement placement = {.compilation = compilation,
                                  .builder = LLVMCreateBuilderInContext(compilation->context),
                                  .geometry = geometry,
                                  .frame = frame,
                                  .i8 = LLVMInt8TypeInContext(compilation->context),
                                  .i64 = LLVMInt64TypeInContext(compilation->context)};
    LLVMValueRef *variables = NULL;
    for_each_instruction_in (instruction, region) {
        placement.outlives_sweep |= is_barrier(instruction) || might_park(instruction);
        if (LLVMIsAAllocaInst(instruction))
            arrput(variables, instruction);
        else if (is_lifetime_marker(instruction))
            LLVMInstructionEraseFromParent(instruction);
    }
    for_each_item (variable, variables)
        place_variable(&placement, *variable);
    arrfree(variables);
    LLVMDisposeBuilder(placement.builder);
}
