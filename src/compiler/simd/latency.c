#include "compiler/simd/latency.h"

#include <math.h>
#include <sys/param.h>

#include "compiler/simd/primitives.h"

static const double turns_per_loop = 32;
/* A processor overlaps shorter chains by itself. */
static const double cycles_in_window = 60;
static const double least_gain = 1.25;
enum { MOST_INSTRUCTIONS = 8000 }; /* in all copies */

/* One turn of a loop without the loops inside it, in cycles. */
struct stretch {
    double turns;
    double chain; /* the longest path of dependences */
    double issue; /* what the instructions take if none waits */
};

struct use_of_registers {
    double scalar, vector;
};

static bool is_in_vector_register(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMVectorTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static double registers_of(const struct compilation *compilation, LLVMTypeRef type)
{
    if (!LLVMTypeIsSized(type))
        return 0;
    return ceil((double)LLVMSizeOfTypeInBits(compilation->layout, type) /
                (is_in_vector_register(type) ? compilation->target->register_bits : 64));
}

static bool is_free(LLVMValueRef instruction)
{
    return LLVMIsAPHINode(instruction) || LLVMIsAFreezeInst(instruction) || LLVMIsABitCastInst(instruction) ||
           LLVMIsAGetElementPtrInst(instruction) || LLVMIsATerminatorInst(instruction) ||
           (LLVMIsACastInst(instruction) && LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind);
}

static bool is_slow(LLVMValueRef instruction)
{
    return LLVMGetInstructionOpcode(instruction) == LLVMFDiv || is_division(instruction) ||
           calls_prefix(instruction, "llvm.sqrt.") || calls_prefix(instruction, "llvm.masked.gather.") ||
           (LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction));
}

static double latency_of(LLVMValueRef instruction)
{
    if (is_free(instruction))
        return 0;
    if (is_slow(instruction))
        return 12;
    if (LLVMIsALoadInst(instruction))
        return 5;
    return LLVMCanValueUseFastMathFlags(instruction) || LLVMGetInstructionOpcode(instruction) == LLVMMul ? 4
                                                                                                         : 1;
}

static double issue_of(const struct compilation *compilation, LLVMValueRef instruction)
{
    if (is_free(instruction))
        return 0;
    double each = LLVMCanValueUseFastMathFlags(instruction) ? 0.5 : 0.3;
    return (is_slow(instruction) ? 8 : each) * MAX(registers_of(compilation, LLVMTypeOf(instruction)), 1);
}

/* In an inner loop only the chains that go round it count, as a turn's other work overlaps with the next. */
static struct stretch measure_stretch(const struct compilation *compilation, const struct sweep *sweep,
                                      int loop)
{
    const struct node *nodes = sweep->graph.nodes;
    struct {
        LLVMValueRef key;
        double value;
    } *ready = NULL;
    hmdefault(ready, loop == sweep->header ? 0 : -INFINITY);
    struct stretch stretch = {.turns = 1};
    for (int outer = loop; outer != sweep->header; outer = nodes[outer].outer_loop)
        stretch.turns *= turns_per_loop;
    for (int n = loop; n < nodes[loop].loop_end; n++) {
        for_each_instruction (instruction, nodes[n].block) {
            if (nodes[n].loop != loop || !set_has(sweep->varying, instruction))
                continue;
            double time = n == loop && LLVMIsAPHINode(instruction) ? 0 : -INFINITY;
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
                time = fmax(time, hmget(ready, LLVMGetOperand(instruction, i)));
            hmput(ready, instruction, time + latency_of(instruction));
            stretch.issue += issue_of(compilation, instruction);
            if (loop == sweep->header && sweep->is_shared[n])
                stretch.chain = fmax(stretch.chain, time - cycles_in_window);
        }
    }
    for_each_phi (phi, nodes[loop].block)
        for (unsigned i = 0; loop != sweep->header && sweep->is_shared[loop] && i < LLVMCountIncoming(phi);
             i++)
            stretch.chain = fmax(stretch.chain, hmget(ready, LLVMGetIncomingValue(phi, i)));
    hmfree(ready);
    return stretch;
}

static void count_registers(const struct compilation *compilation, struct use_of_registers *use,
                            LLVMValueRef value, int sign)
{
    *(is_in_vector_register(LLVMTypeOf(value)) ? &use->vector : &use->scalar) +=
        sign * registers_of(compilation, LLVMTypeOf(value));
}

/* The most that the loop's own values take at once, as a share of the registers of their kind. */
static double pressure_in(const struct compilation *compilation, const struct sweep *sweep, int loop)
{
    const struct node *nodes = sweep->graph.nodes;
    function_set live = NULL;
    struct use_of_registers use = {0};
    double peak = 0;
    for (int n = nodes[loop].loop_end - 1; n >= loop; n--) {
        for (LLVMValueRef instruction = LLVMGetLastInstruction(nodes[n].block);
             instruction && sweep->is_shared[n]; instruction = LLVMGetPreviousInstruction(instruction)) {
            if (set_has(live, instruction))
                count_registers(compilation, &use, instruction, -1);
            for (int i = 0; !LLVMIsAPHINode(instruction) && i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (set_has(live, operand) || !set_has(sweep->varying, operand) ||
                    !loop_contains(&sweep->graph, loop, node_of(&sweep->graph, operand)))
                    continue;
                set_add(&live, operand);
                count_registers(compilation, &use, operand, 1);
            }
            peak = fmax(peak, fmax(use.vector / compilation->target->vector_registers,
                                   use.scalar / compilation->target->scalar_registers));
        }
    }
    hmfree(live);
    return peak;
}

static double cycles_of(const struct stretch *stretches, unsigned copies)
{
    double cycles = 0;
    for (ptrdiff_t i = 0; i < arrlen(stretches); i++)
        cycles += stretches[i].turns * fmax(stretches[i].chain / copies, stretches[i].issue);
    return cycles;
}

/* Vectors that take different numbers of turns would only part again. */
static bool has_ragged_loop(const struct sweep *sweep)
{
    for (int n = sweep->header; n < sweep->graph.nodes[sweep->header].loop_end; n++) {
        const struct node *node = &sweep->graph.nodes[n];
        if (!sweep->is_shared[n] || !set_has(sweep->varying, LLVMGetBasicBlockTerminator(node->block)))
            continue;
        for_each_item (next, node->successors)
            if (!loop_contains(&sweep->graph, node->loop, *next))
                return true;
    }
    return false;
}

unsigned vectors_to_interleave(const struct compilation *compilation, const struct sweep *sweep)
{
    if (has_ragged_loop(sweep))
        return 1;
    struct stretch *stretches = NULL;
    int hottest = sweep->header;
    double longest = 0, size = 0;
    for (int n = sweep->header; n < sweep->graph.nodes[sweep->header].loop_end; n++) {
        for_each_instruction (instruction, sweep->graph.nodes[n].block)
            size++;
        if (!is_loop_header(&sweep->graph, n))
            continue;
        struct stretch stretch = measure_stretch(compilation, sweep, n);
        arrput(stretches, stretch);
        if (stretch.turns * stretch.chain > longest) {
            longest = stretch.turns * stretch.chain;
            hottest = n;
        }
    }
    double most = fmin(MOST_INSTRUCTIONS / size, 1 / pressure_in(compilation, sweep, hottest));
    if (LLVMIsAConstantInt(sweep->vectors))
        most = fmin(most, (double)LLVMConstIntGetZExtValue(sweep->vectors));
    unsigned best = 1;
    for (unsigned copies = 2; copies <= MOST_INTERLEAVED && copies <= most; copies *= 2)
        if (cycles_of(stretches, best) > least_gain * cycles_of(stretches, copies))
            best = copies;
    arrfree(stretches);
    return best;
}
