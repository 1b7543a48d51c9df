#include "compiler/simd/load_groups.h"

#include <sys/param.h>

#include "compiler/simd/primitives.h"

enum { LEAST_WORD_BYTES = 4, SEARCH_DISTANCE = 200 };

struct neighbour {
    LLVMValueRef load;
    int64_t start, end; /* from the first load's address */
    int64_t readable;   /* bytes from `start` that it shows to be there; 0 if it may not run */
};

static bool is_plain_load(const struct compilation *compilation, LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && LLVMGetFirstUse(instruction) && !is_ordered_access(instruction) &&
           suits_vectors(compilation, instruction);
}

bool is_loaded_by_lane(const struct compilation *compilation, const struct analysis *analysis,
                       LLVMValueRef load)
{
    return is_plain_load(compilation, load) && pattern_of(compilation, analysis, load) == PATTERN_SCATTERED;
}

struct search {
    const struct compilation *compilation;
    const struct graph *graph;
    function_set taken;
    LLVMValueRef first, root;
    int64_t first_offset;
    int steps_left;
    struct neighbour *neighbours;
};

/* An aligned load shows that all of its aligned stretch can be read, such as the padding of a float3. The
 * optimizer knows the bounds of shared and private variables, so those are kept to. */
static int64_t readable_bytes(const struct compilation *compilation, LLVMValueRef load)
{
    bool has_bounds = points_to_shared_memory(address_of(load)) || points_into_frame(address_of(load));
    return MAX(accessed_bytes(compilation, load),
               has_bounds ? 0 : MIN(LLVMGetAlignment(load), 2 * LEAST_WORD_BYTES));
}

static void consider(struct search *search, LLVMValueRef load)
{
    const struct compilation *compilation = search->compilation;
    int64_t offset = -search->first_offset, bytes = accessed_bytes(compilation, load);
    if (!is_plain_load(compilation, load) || set_has(search->taken, load) ||
        (bytes > LEAST_WORD_BYTES) != (accessed_bytes(compilation, search->first) > LEAST_WORD_BYTES) ||
        root_of_address(address_of(load), &offset) != search->root || offset <= -MAX_RECORD_BYTES ||
        offset >= MAX_RECORD_BYTES)
        return;
    bool is_certain = LLVMGetInstructionParent(load) == LLVMGetInstructionParent(search->first);
    arrput(search->neighbours, ((struct neighbour){load, offset, offset + bytes,
                                                   is_certain ? readable_bytes(compilation, load) : 0}));
}

/* Finds the loads that could be made where the first is: nothing in between writes memory, or may fail to
 * return. The optimizer moves the load of a field into the branch that uses it, so this follows branches. */
static void search_from(struct search *search, LLVMValueRef instruction)
{
    for (; !LLVMIsATerminatorInst(instruction); instruction = LLVMGetNextInstruction(instruction)) {
        if (search->steps_left-- <= 0)
            return;
        if (LLVMIsALoadInst(instruction) && !is_ordered_access(instruction))
            consider(search, instruction);
        else if (!is_pure(instruction))
            return;
    }
    const struct node *nodes = search->graph->nodes, *node = &nodes[node_of(search->graph, instruction)];
    for_each_item (next, node->successors)
        if (arrlen(nodes[*next].predecessors) == 1 && nodes[*next].loop == node->loop)
            search_from(search, LLVMGetFirstInstruction(nodes[*next].block));
}

static bool lies_in_record(const struct load_group *group, const struct neighbour *neighbour)
{
    int64_t first = neighbour->start - group->start, last = neighbour->end - 1 - group->start;
    return first >= 0 && last < (int64_t)group->words * group->word_bytes &&
           first / group->word_bytes == last / group->word_bytes;
}

/* Memory between two fields that the thread reads is there, but none before or after them need be. */
static struct load_group group_from(int64_t start, unsigned word_bytes, struct neighbour *neighbours)
{
    struct load_group group = {.start = start, .word_bytes = word_bytes};
    for_each_item (neighbour, neighbours)
        if (neighbour->readable && neighbour->end > start && neighbour->end - start <= MAX_RECORD_BYTES)
            group.words =
                MAX(group.words,
                    MIN(neighbour->start + neighbour->readable - start, MAX_RECORD_BYTES) / word_bytes);
    /* No instruction loads three words. */
    if (group.words == 3)
        group.words = 2;
    if (!lies_in_record(&group, neighbours))
        return group;
    for_each_item (neighbour, neighbours)
        if (lies_in_record(&group, neighbour) && group.count < COUNT_OF(group.members))
            group.members[group.count++] = (struct grouped_load){neighbour->load, neighbour->start - start};
    unsigned last_word = 0;
    for (unsigned i = 0; i < group.count; i++)
        last_word = MAX(last_word, group.members[i].offset / word_bytes);
    if (last_word < group.words / 2)
        group.words = last_word + 1;
    return group;
}

struct load_group take_load_group(const struct compilation *compilation, const struct analysis *analysis,
                                  LLVMValueRef load, function_set *taken)
{
    unsigned bytes = accessed_bytes(compilation, load);
    struct load_group best = {.members = {{load, 0}}, .count = 1, .word_bytes = bytes, .words = 1};
    struct search search = {compilation, &analysis->schedule.graph, *taken, load,
                            .steps_left = SEARCH_DISTANCE};
    search.root = root_of_address(address_of(load), &search.first_offset);
    search_from(&search, load);
    for_each_item (lowest, search.neighbours) {
        struct load_group group = group_from(lowest->start, MAX(bytes, LEAST_WORD_BYTES), search.neighbours);
        if (lowest->readable && group.count > best.count)
            best = group;
    }
    arrfree(search.neighbours);
    for (unsigned i = 0; i < best.count; i++)
        set_add(taken, best.members[i].load);
    return best;
}
