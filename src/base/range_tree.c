/* A treap (Seidel and Aragon, "Randomized search trees", 1996): a search tree by address and a heap by a hash
 * of the address, which keeps the expected depth logarithmic in whatever order ranges arrive. */
#include "base/range_tree.h"

#include <stddef.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t priority(const struct range_node *node)
{
    return XXH3_64bits(&node->begin, sizeof node->begin);
}

static struct range_node **link_towards(struct range_node *from, const struct range_node *node)
{
    return node->begin < from->begin ? &from->lower : &from->higher;
}

/* Deals the nodes of `tree` out to the two sides of `pivot`. */
static void split(struct range_node *tree, struct range_node *pivot)
{
    struct range_node **lower = &pivot->lower;
    struct range_node **higher = &pivot->higher;
    while (tree) {
        if (tree->begin < pivot->begin) {
            *lower = tree;
            lower = &tree->higher;
            tree = tree->higher;
        } else {
            *higher = tree;
            higher = &tree->lower;
            tree = tree->lower;
        }
    }
    *lower = NULL;
    *higher = NULL;
}

static void join(struct range_node **link, struct range_node *lower, struct range_node *higher)
{
    while (lower && higher) {
        if (priority(lower) > priority(higher)) {
            *link = lower;
            link = &lower->higher;
            lower = lower->higher;
        } else {
            *link = higher;
            link = &higher->lower;
            higher = higher->lower;
        }
    }
    *link = lower ? lower : higher;
}

void range_tree_insert(struct range_node **root, struct range_node *node)
{
    struct range_node **link = root;
    while (*link && priority(*link) > priority(node))
        link = link_towards(*link, node);
    split(*link, node);
    *link = node;
}

void range_tree_remove(struct range_node **root, const struct range_node *node)
{
    struct range_node **link = root;
    while (*link != node)
        link = link_towards(*link, node);
    join(link, node->lower, node->higher);
}

struct range_node *range_tree_at_or_above(struct range_node *root, uintptr_t address)
{
    struct range_node *found = NULL;
    while (root) {
        if (root->end <= address) {
            root = root->higher;
        } else {
            found = root;
            root = root->begin <= address ? NULL : root->lower;
        }
    }
    return found;
}

struct range_node *range_tree_below(struct range_node *root, uintptr_t address)
{
    struct range_node *found = NULL;
    while (root) {
        if (root->end <= address) {
            found = root;
            root = root->higher;
        } else {
            root = root->lower;
        }
    }
    return found;
}
