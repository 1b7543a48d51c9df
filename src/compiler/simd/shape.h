/* How a value differs between the active lanes of a vector.
 *
 * A linear value is `base + lane * stride` in each segment, modulo its width. A stride of 0 is allowed for
 * any type; with one base for all segments that makes the value uniform. Only the active lanes are described:
 * the base may belong to a lane that is not, and whose own value has overflowed. So a narrow integer with a
 * stride has two 64-bit bases, one for each way of extending it, and each may be exact or only congruent. */
#ifndef HEDDLE_COMPILER_SIMD_SHAPE_H
#define HEDDLE_COMPILER_SIMD_SHAPE_H

#include <llvm-c/Target.h>

#include "compiler/ir/ir.h"

enum spread { SPREAD_UNKNOWN, SPREAD_LINEAR, SPREAD_VARYING };
enum view { VIEW_SIGNED, VIEW_UNSIGNED, VIEW_COUNT };

struct shape {
    enum spread spread;
    int64_t stride; /* in bytes for a pointer */
    unsigned zeros; /* low bits of the bases that are known to be 0 */
    bool per_segment;
    bool guarded; /* linear only where a test at run time says so */
    bool exact[VIEW_COUNT];
};

#define UNIFORM_SHAPE ((struct shape){.spread = SPREAD_LINEAR})
#define VARYING_SHAPE ((struct shape){.spread = SPREAD_VARYING})

/* The same in all lanes of a segment. */
static inline bool is_flat(struct shape shape)
{
    return shape.spread == SPREAD_LINEAR && shape.stride == 0 && !shape.guarded;
}

static inline bool is_uniform(struct shape shape)
{
    return is_flat(shape) && !shape.per_segment;
}

struct shape join_shapes(struct shape a, struct shape b);
bool same_shapes(struct shape a, struct shape b);
struct shape shape_of_constant(LLVMValueRef value);

/* 64 for a pointer, and 0 for a type that cannot have a stride. */
unsigned linear_bits(LLVMTypeRef type);

/* How an instruction's bases follow from its operands'. */
enum rule {
    RULE_NONE,    /* they do not: the value varies, or comes from memory or another block */
    RULE_REPEAT,  /* no operand has a stride: the instruction itself, once for each segment */
    RULE_COMBINE, /* a sum, difference or constant multiple */
    RULE_FORWARD, /* the instruction on the bases as they are: addresses, casts, selection */
    RULE_EXTEND,
    RULE_SHIFT, /* a right shift that divides the stride */
    RULE_ENDS,  /* the instruction on the first lane, which the last lane may have to confirm */
    RULE_SIDE,  /* a selection, if all lanes take one side */
};

struct derivation {
    struct shape shape;
    enum rule rule;
    enum view view;   /* in which the first operand is read */
    bool checks_wrap; /* the guard tests that the operand does not wrap round within a segment */
    bool checks_ends;
    bool checks_factor; /* that it has its expected value */
    unsigned operand;   /* that is checked; or the side that RULE_SIDE expects, with 0 for either */
    bool renews_bases; /* alignment shows that the result does not wrap, so its own width gives exact bases */
};

/* For an instruction that is_pure. `operands` has the shape of each. */
struct derivation derive_shape(LLVMValueRef instruction, const struct shape *operands, unsigned segment_lanes,
                               LLVMTargetDataRef layout);

/* For a selection by a comparison of linear values, as at the edge of an array. Few vectors lie across that.
 */
struct derivation derive_edge_selection(struct shape yes, struct shape no);

#endif
