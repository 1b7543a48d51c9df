/* What `heddle explain` shows of a region: its width, and by source line how it reaches memory and branches.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/simd/load_groups.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/symbols.h"

struct remark {
    char *place;
    char text[64];
    bool is_scattered;
};

static const char *kind_of_wait(LLVMValueRef operation)
{
    if (is_exchange(operation))
        return "warp operation: may wait for lanes";
    return is_call_to(operation, LOOP_TURN) ? "loop: may wait" : "barrier: counts its threads";
}

static const char *manner_of(const struct compilation *compilation, const struct analysis *analysis,
                             LLVMValueRef access, function_set *gathered)
{
    struct shape address = shape_of(analysis, address_of(access));
    if (is_loaded_by_lane(compilation, analysis, access)) {
        struct load_group group = take_load_group(compilation, analysis, access, gathered);
        if (is_stretch(&group, address))
            return group.words == 1 ? "contiguous" : "strided";
        return group.count > 1 ? "gather of whole records" : "gather";
    }
    switch (pattern_of(compilation, analysis, access)) {
    case PATTERN_FLAT:
        return is_uniform(address) ? "uniform" : "uniform in each row";
    case PATTERN_CONTIGUOUS:
        return "contiguous";
    case PATTERN_FIELD:
        return "strided";
    default:
        return LLVMIsALoadInst(access) ? "gather" : "scatter";
    }
}

static const char *memory_of(LLVMValueRef access)
{
    if (points_into_frame(address_of(access)))
        return "private ";
    return points_to_shared_memory(address_of(access)) ? "shared " : "";
}

/* The math library calls the host's function where SLEEF's of the same name would be wrong. */
static bool stands_in_for_sleef(LLVMValueRef callee)
{
    if (!starts_with(name_of(callee), LIBM_PREFIX))
        return false;
    for_each_function (function, LLVMGetGlobalParent(callee))
        if (starts_with(name_of(function), SLEEF_PREFIX) &&
            starts_with(name_of(function) + strlen(SLEEF_PREFIX), name_of(callee) + strlen(LIBM_PREFIX)))
            return true;
    return false;
}

/* Leaves the text empty if there is nothing to say. */
static void describe(const struct compilation *compilation, const struct analysis *analysis, int node,
                     LLVMValueRef instruction, function_set *gathered, struct remark *remark)
{
    const struct schedule *schedule = &analysis->schedule;
    LLVMValueRef callee = callee_of(instruction);
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        const char *manner = manner_of(compilation, analysis, instruction, gathered);
        remark->is_scattered = starts_with(manner, "gather") || starts_with(manner, "scatter");
        bool is_tested = shape_of(analysis, address_of(instruction)).guarded && !remark->is_scattered;
        snprintf(remark->text, sizeof remark->text, "%s%s: %s%s", memory_of(instruction),
                 LLVMIsALoadInst(instruction) ? "load" : "store", manner, is_tested ? ", after a test" : "");
    } else if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction)) {
        snprintf(remark->text, sizeof remark->text, "%satomic: %s", memory_of(instruction),
                 is_uniform(shape_of(analysis, address_of(instruction))) ? "uniform" : "lane by lane");
    } else if (lanes_part_at(schedule, node) && LLVMIsATerminatorInst(instruction)) {
        int loop = schedule->graph.nodes[node].loop, *next = schedule->graph.nodes[node].successors;
        bool leaves = !loop_contains(&schedule->graph, loop, next[0]) ||
                      !loop_contains(&schedule->graph, loop, next[1]);
        snprintf(remark->text, sizeof remark->text, "%s: diverges", leaves ? "loop" : "branch");
    } else if (is_parking_operation(instruction)) {
        snprintf(remark->text, sizeof remark->text, "%s", kind_of_wait(instruction));
    } else if (calls_primitive(instruction, PRIMITIVE_RUN_ON_FIBER)) {
        snprintf(remark->text, sizeof remark->text, "call: lane by lane, on fibers");
    } else if (callee && stands_in_for_sleef(callee)) {
        snprintf(remark->text, sizeof remark->text, "call: vectorized, except for extreme arguments");
    } else if (callee && (!LLVMIsDeclaration(callee) || LLVMIsAMemIntrinsic(instruction) ||
                          starts_with(name_of(callee), LIBM_PREFIX))) {
        snprintf(remark->text, sizeof remark->text, "call: lane by lane");
    }
}

static int compare_remarks(const void *left, const void *right)
{
    const struct remark *a = left, *b = right;
    int order = strverscmp(a->place, b->place);
    return order ? order : strcmp(a->text, b->text);
}

static struct remark *sorted_remarks(const struct compilation *compilation, const struct plan *plan)
{
    struct remark *remarks = NULL;
    function_set gathered = NULL;
    for_each_item (analysis, plan->analyses) {
        for (int n = 0; n < analysis->schedule.graph.count; n++) {
            for_each_instruction (instruction, analysis->schedule.graph.nodes[n].block) {
                struct remark remark = {0};
                if (!set_has(gathered, instruction))
                    describe(compilation, analysis, n, instruction, &gathered, &remark);
                if (!*remark.text)
                    continue;
                char *line = source_line(instruction, LLVMGetDebugLocLine(instruction));
                remark.place = line ? line : format_text("no single line");
                arrput(remarks, remark);
            }
        }
    }
    hmfree(gathered);
    if (remarks)
        qsort(remarks, arrlen(remarks), sizeof *remarks, compare_remarks);
    return remarks;
}

static void free_remarks(struct remark *remarks)
{
    for_each_item (remark, remarks)
        free(remark->place);
    arrfree(remarks);
}

static const char *kind_of_region(const struct compilation *compilation)
{
    return compilation->execution.mode == HEDDLE_KERNEL_BARE ? "threads" : "parallel region";
}

void explain_plan(const struct compilation *compilation, const struct plan *plan)
{
    FILE *stream = compilation->object.explanation_stream;
    fprintf(stream, "  %s: vector width %u", kind_of_region(compilation), plan->geometry.lanes);
    if (plan->geometry.segments > 1)
        fprintf(stream, ", as %u rows of %u", plan->geometry.segments, plan->geometry.segment_lanes);
    fputc('\n', stream);
    if (plan->divergence == BARRIERS_DIVERGENT)
        fputs("    its threads might wait at different barriers, which makes those slow\n", stream);

    if (plan->geometry.lanes == 1)
        return;

    struct remark *remarks = sorted_remarks(compilation, plan);
    int width = 0;
    for_each_item (remark, remarks)
        width = MAX(width, (int)strlen(remark->place));
    for_each_item (remark, remarks)
        if (remark == remarks || compare_remarks(remark - 1, remark) != 0)
            fprintf(stream, "    %-*s  %s\n", width, remark->place, remark->text);
    free_remarks(remarks);
}

static char *extend(char *text, const char *joint, const char *more)
{
    char *longer = format_text("%s%s%s", text, joint, more);
    free(text);
    return longer;
}

char *explain_rejected_plan(const struct compilation *compilation, const struct plan *plan)
{
    char *text =
        format_text("  %s: vector width 1, since more lanes would be slower", kind_of_region(compilation));
    struct remark *remarks = sorted_remarks(compilation, plan);
    const char *last = NULL;
    for_each_item (remark, remarks) {
        if (!remark->is_scattered || (last && strcmp(last, remark->place) == 0))
            continue;
        text = extend(text, last ? ", " : "\n    their addresses would be scattered at ", remark->place);
        last = remark->place;
    }
    free_remarks(remarks);
    return extend(text, "", "\n");
}
