/* What `heddle explain` shows of a region: its width, and by source line how it reaches memory and branches.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/simd/access_pattern.h"
#include "compiler/simd/passes.h"
#include "compiler/simd/primitives.h"
#include "compiler/support/symbols.h"

struct remark {
    char *place;
    char text[64];
};

static const char *kind_of_wait(LLVMValueRef operation)
{
    if (is_exchange(operation))
        return "warp operation: may wait for lanes";
    return is_call_to(operation, LOOP_TURN) ? "loop: may wait" : "barrier: counts its threads";
}

static const char *manner_of(const struct compilation *compilation, const struct analysis *analysis,
                             LLVMValueRef access)
{
    struct shape address = shape_of(analysis, address_of(access));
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

/* Leaves the text empty if there is nothing to say. */
static void describe(const struct compilation *compilation, const struct analysis *analysis, int node,
                     LLVMValueRef instruction, struct remark *remark)
{
    const struct schedule *schedule = &analysis->schedule;
    LLVMValueRef callee = callee_of(instruction);
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
        bool is_tested = shape_of(analysis, address_of(instruction)).guarded &&
                         pattern_of(compilation, analysis, instruction) != PATTERN_SCATTERED;
        snprintf(remark->text, sizeof remark->text, "%s%s: %s%s", memory_of(instruction),
                 LLVMIsALoadInst(instruction) ? "load" : "store",
                 manner_of(compilation, analysis, instruction), is_tested ? ", after a test" : "");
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
    } else if (callee && (!LLVMIsDeclaration(callee) || LLVMIsAMemIntrinsic(instruction) ||
                          starts_with(name_of(callee), "heddle.libm."))) {
        snprintf(remark->text, sizeof remark->text, "call: lane by lane");
    }
}

static int compare_remarks(const void *left, const void *right)
{
    const struct remark *a = left, *b = right;
    int order = strverscmp(a->place, b->place);
    return order ? order : strcmp(a->text, b->text);
}

static void print_remarks(FILE *stream, struct remark *remarks)
{
    int width = 0;
    for_each_item (remark, remarks)
        width = MAX(width, (int)strlen(remark->place));
    if (remarks)
        qsort(remarks, arrlen(remarks), sizeof *remarks, compare_remarks);
    for_each_item (remark, remarks)
        if (remark == remarks || compare_remarks(remark - 1, remark) != 0)
            fprintf(stream, "    %-*s  %s\n", width, remark->place, remark->text);
}

static void print_width(const struct compilation *compilation, const struct plan *plan, bool goes_scalar)
{
    FILE *stream = compilation->object.explanation_stream;
    const struct geometry *geometry = &plan->geometry;
    fprintf(stream, "  %s: vector width %u",
            compilation->execution.mode == HEDDLE_KERNEL_BARE ? "threads" : "parallel region",
            goes_scalar ? 1 : geometry->lanes);
    if (goes_scalar)
        fputs(", since vectors would be slower with these", stream);
    else if (geometry->segments > 1)
        fprintf(stream, ", as %u rows of %u", geometry->segments, geometry->segment_lanes);
    fputc('\n', stream);
    if (plan->divergence == BARRIERS_DIVERGENT)
        fputs("    its threads might wait at different barriers, which makes those slow\n", stream);
}

void explain_plan(const struct compilation *compilation, const struct plan *plan, bool goes_scalar)
{
    struct remark *remarks = NULL;
    for_each_item (analysis, plan->analyses) {
        for (int n = 0; n < analysis->schedule.graph.count; n++) {
            for_each_instruction (instruction, analysis->schedule.graph.nodes[n].block) {
                struct remark remark = {0};
                describe(compilation, analysis, n, instruction, &remark);
                if (!*remark.text)
                    continue;
                char *line = source_line(instruction, LLVMGetDebugLocLine(instruction));
                remark.place = line ? line : format_text("no single line");
                arrput(remarks, remark);
            }
        }
    }
    print_width(compilation, plan, goes_scalar);
    print_remarks(compilation->object.explanation_stream, remarks);
    for_each_item (remark, remarks)
        free(remark->place);
    arrfree(remarks);
}
