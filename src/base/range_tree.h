/* An ordered set of disjoint address ranges. The nodes are the caller's, so no operation allocates. */
#ifndef HEDDLE_BASE_RANGE_TREE_H
#define HEDDLE_BASE_RANGE_TREE_H

#include <stdint.h>

struct range_node {
    uintptr_t begin;
    uintptr_t end;
    struct range_node *lower;
    struct range_node *higher;
};

/* The node's range is not empty, and overlaps none in the tree. */
void range_tree_insert(struct range_node **root, struct range_node *node);
void range_tree_remove(struct range_node **root, const struct range_node *node);

/* The range that holds `address`, or else the next one above it, or else null. */
struct range_node *range_tree_at_or_above(struct range_node *root, uintptr_t address);
/* The last range that ends at or before `address`, or null. */
struct range_node *range_tree_below(struct range_node *root, uintptr_t address);

#endif
