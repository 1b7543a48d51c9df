/* The order among the deferred target tasks of one parent, and between them and the host's tasks.
 *
 * libomp starts a task's successors only when a thread of the team comes to a scheduling point, so a chain
 * of kernels would stand still while the host computes. Therefore a dependence on an address that only target
 * tasks have named is an edge in the runtime's graph, and libomp does not hear of it. Once any other task
 * names the address, it is libomp's for good. */
#ifndef HEDDLE_OPENMP_SIBLINGS_H
#define HEDDLE_OPENMP_SIBLINGS_H

#include "openmp/libomp.h"
#include "runtime/queue.h"

struct family;
struct access;
struct cover;

/* A deferred target task, as far as its order goes. */
struct sibling {
    struct heddle_event event;
    /* The rest is under the lock of siblings.c. */
    struct family *family;
    struct cover *cover; /* null if libomp has ordered it */
    int group_depth;
    struct access *accesses; /* an array */
    int32_t access_count;
    struct sibling *prev, *next; /* in the family, oldest first */
};

/* Whether the runtime's graph alone can order a task with these dependences. */
bool siblings_can_order(struct dependence_list dependences);

/* Submits the event to start on call, after the siblings that it depends on. `thread` runs the parent, and
 * libomp's waits for that one's children will cover it. */
void siblings_add(struct sibling *sibling, const struct heddle_event_operations *operations,
                  const struct source_location *location, int32_t thread, struct dependence_list dependences);

/* Submits the event of a task that has a stand-in of its own, which libomp has released on this thread. */
void siblings_add_released(struct sibling *sibling, const struct heddle_event_operations *operations,
                           const void *parent);

/* When its event has retired. */
void siblings_remove(struct sibling *sibling);

/* Comes before libomp gets a task with these dependences. It makes that task wait for the siblings here. */
void siblings_hand_over(const struct source_location *location, int32_t thread,
                        struct dependence_list dependences);

/* These run the current task's children here, or sleep, where libomp would spin. */
void siblings_await_all(int32_t thread);
void siblings_await_predecessors(int32_t thread, struct dependence_list dependences);
void siblings_begin_group(int32_t thread);
void siblings_await_group(int32_t thread);

#endif
