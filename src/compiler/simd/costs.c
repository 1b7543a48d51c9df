/* Whether a region is faster one thread at a time. That is so where each thread walks through memory on its
 * own, as in a sparse product: the vector code is then gathers and scatters under ragged masks.
 *
 * Costs are rough cycles for one thread. Only their ratios matter. */
#include <stdlib.h>

#include "compiler/simd/access_pattern.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/simd/wait_loops.h"

static const double iterations_per_loop = 8;
static const double vector_overhead = 4; /* of an operation on all lanes, against one on a scalar */
static const double idle_lanes_in_divergent_loop = 2;
/* Vectors get the benefit of the doubt: they lose little where they lose, and win much where they win. */
static const double margin = 1.25;

static const struct {
    double simple, access, carried_real, division, math, unpredictable_branch;
    double strided_access; /* what is contiguous across threads jumps about in one thread's loop */
} scalar = {0.25, 0.4, 2, 4, 20, 1, 3};

static const struct {
    double gathered, lane_by_lane;
} per_lane = {1.2, 2.5};

struct cost {
    double vector, scalar;
};

struct estimate {
    const struct compilation *compilation;
    const struct analysis *analysis;
    double lanes;
};

static bool is_real(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static struct cost cost_of_access(const struct estimate *estimate, LLVMValueRef access, bool in_loop)
{
    enum pattern pattern = pattern_of(estimate->compilation, estimate->analysis, access);
    if (pattern == PATTERN_SCATTERED)
        return (struct cost){has_gathers(estimate->compilation, access) ? per_lane.gathered
                                                                        : per_lane.lane_by_lane,
                             scalar.access};
    return (struct cost){(pattern == PATTERN_FIELD ? MAX_FIELDS : 2) / estimate->lanes,
                         pattern != PATTERN_FLAT && in_loop ? scalar.strided_access : scalar.access};
}

static struct cost cost_of(const struct estimate *estimate, LLVMValueRef instruction, int node)
{
    const struct schedule *schedule = &estimate->analysis->schedule;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore)
        return cost_of_access(estimate, instruction, schedule->graph.nodes[node].loop != NO_NODE);
    if (is_loop_marker(instruction) ||
        (opcode == LLVMBr && is_loop_marker(LLVMGetPreviousInstruction(instruction))))
        return (struct cost){0};
    double cost = scalar.simple;
    if (opcode == LLVMPHI)
        cost = is_real(instruction) && is_loop_header(&schedule->graph, node) ? scalar.carried_real : 0;
    else if (opcode == LLVMGetElementPtr || opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc)
        cost = 0;
    else if (opcode == LLVMBr && schedule->visits[node].branch_diverges)
        cost = scalar.unpredictable_branch;
    else if (opcode == LLVMFDiv || is_division(instruction) || is_call_to(instruction, "llvm.sqrt.f32") ||
             is_call_to(instruction, "llvm.sqrt.f64"))
        cost = scalar.division;
    else if (callee_of(instruction) && starts_with(name_of(callee_of(instruction)), "heddle.sleef."))
        cost = scalar.math;
    else if (opcode == LLVMAtomicRMW && is_uniform(shape_of(estimate->analysis, address_of(instruction))))
        return (struct cost){scalar.math / estimate->lanes, scalar.math};
    else if (!is_pure(instruction) && opcode != LLVMBr && opcode != LLVMRet && !is_phase_marker(instruction))
        return (struct cost){per_lane.lane_by_lane, 0};
    return (struct cost){vector_overhead * cost / estimate->lanes, cost};
}

/* A loop that deals out work has a linear counter, and only its last turn is ragged. */
static bool is_ragged(const struct analysis *analysis, int header)
{
    if (!analysis->schedule.visits[header].loop_diverges)
        return false;
    for_each_phi (phi, analysis->schedule.graph.nodes[header].block)
        if (llabs(shape_of(analysis, phi).stride) == 1)
            return false;
    return true;
}

static struct cost weight_of(const struct analysis *analysis, int node)
{
    const struct schedule *schedule = &analysis->schedule;
    struct cost weight = {1, 1};
    bool diverges = false;
    for (int loop = schedule->graph.nodes[node].loop; loop != NO_NODE;
         loop = schedule->graph.nodes[loop].outer_loop) {
        weight.scalar *= iterations_per_loop;
        diverges |= is_ragged(analysis, loop);
    }
    weight.vector = weight.scalar * (diverges ? idle_lanes_in_divergent_loop : 1);
    return weight;
}

bool is_faster_as_scalar(const struct compilation *compilation, const struct plan *plan)
{
    struct cost total = {0};
    for_each_item (analysis, plan->analyses) {
        struct estimate estimate = {compilation, analysis, plan->geometry.lanes};
        for (int n = 0; n < analysis->schedule.graph.count; n++) {
            if (analysis->schedule.visits[n].ends_in_failure)
                continue;
            struct cost weight = weight_of(analysis, n);
            for_each_instruction (instruction, analysis->schedule.graph.nodes[n].block) {
                struct cost cost = cost_of(&estimate, instruction, n);
                total.vector += weight.vector * cost.vector;
                total.scalar += weight.scalar * cost.scalar;
            }
        }
    }
    return total.vector > margin * total.scalar;
}
