#include "runtime/cpu/workspace.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/cpu/crashes.h"
#include "runtime/cpu/memory.h"

static pthread_key_t key;

static void destroy(void *argument)
{
    struct workspace *workspace = argument;
    crashes_forget_thread(workspace);
    stacks_clear(&workspace->block_stacks);
    stacks_clear(&workspace->fiber_stacks);
    heap_release(workspace->block_memory);
    free(workspace);
}

__attribute__((constructor)) static void create_key(void)
{
    pthread_key_create(&key, destroy);
}

struct workspace *workspace_find(void)
{
    return pthread_getspecific(key);
}

struct workspace *workspace_get(size_t block_memory_bytes)
{
    struct workspace *workspace = workspace_find();
    if (!workspace) {
        workspace = calloc(1, sizeof *workspace);
        if (!workspace || pthread_setspecific(key, workspace) != 0) {
            free(workspace);
            return NULL;
        }
        crashes_watch_thread(workspace);
    }
    if (!workspace->block_memory || block_memory_bytes > workspace->block_memory_bytes) {
        heap_release(workspace->block_memory);
        workspace->block_memory = heap_allocate(
            &cpu_heap, (struct memory_request){.bytes = block_memory_bytes}, &(struct heddle_error){0});
        workspace->block_memory_bytes = block_memory_bytes;
    }
    return workspace->block_memory ? workspace : NULL;
}
