/* The loader follows a handle's first word before the driver can check it. So the memory of an object is
 * never freed: it waits, with that word intact, to become another object of its kind. */
#include "opencl/object.h"

#include <stdlib.h>
#include <string.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct destructor_callback {
    void (*function)(void);
    void *data;
    struct destructor_callback *older;
};

struct registration {
    struct object *object;
    UT_hash_handle hh;
};

/* A released handle stays recognizable as such until this many others have been released too. */
enum { RESTING_OBJECTS = 64 };

cl_icd_dispatch dispatch_table;
pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    struct registration *all;
    struct spares {
        struct object *oldest, *newest;
        size_t count;
    } spares[KIND_COUNT];
} registry;

static struct object *register_new(enum kind kind, size_t bytes)
{
    struct registration *entry = calloc(1, sizeof *entry + bytes);
    if (!entry)
        return NULL;
    entry->object = (struct object *)(entry + 1);
    entry->object->dispatch = &dispatch_table;
    entry->object->kind = kind;
    HASH_ADD_PTR(registry.all, object, entry);
    if (entry->hh.tbl)
        return entry->object;
    free(entry);
    return NULL;
}

void *object_create(enum kind kind, size_t bytes, void (*destroy)(void *object))
{
    pthread_mutex_lock(&registry_lock);
    struct spares *spares = &registry.spares[kind];
    struct object *object = spares->oldest;
    if (spares->count > RESTING_OBJECTS) {
        spares->oldest = object->next_spare;
        spares->count--;
    } else {
        object = register_new(kind, bytes);
    }
    pthread_mutex_unlock(&registry_lock);
    if (!object)
        return NULL;
    memset(object + 1, 0, bytes - sizeof *object);
    object->destroy = destroy;
    atomic_store_explicit(&object->references, 1, memory_order_relaxed);
    return object;
}

bool is_object(const void *handle, enum kind kind)
{
    struct registration *entry;
    pthread_mutex_lock(&registry_lock);
    HASH_FIND_PTR(registry.all, &handle, entry);
    pthread_mutex_unlock(&registry_lock);
    return entry && entry->object->kind == kind &&
           atomic_load_explicit(&entry->object->references, memory_order_relaxed) > 0;
}

cl_uint count_references(const void *object)
{
    return atomic_load_explicit(&((const struct object *)object)->references, memory_order_relaxed);
}

void *retain(void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((struct object *)object)->references, 1, memory_order_relaxed);
    return object;
}

bool try_retain(void *object)
{
    cl_uint count = count_references(object);
    while (count > 0 &&
           !atomic_compare_exchange_weak_explicit(&((struct object *)object)->references, &count, count + 1,
                                                  memory_order_relaxed, memory_order_relaxed))
        ;
    return count > 0;
}

void release(void *handle)
{
    struct object *object = handle;
    if (!object || atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) > 1)
        return;
    struct destructor_callback *callback =
        atomic_exchange_explicit(&object->callbacks, NULL, memory_order_acquire);
    while (callback) {
        struct destructor_callback *older = callback->older;
        if (object->kind == KIND_CONTEXT)
            ((void (*)(cl_context, void *))callback->function)(handle, callback->data);
        else
            ((void (*)(cl_mem, void *))callback->function)(handle, callback->data);
        free(callback);
        callback = older;
    }
    object->destroy(object);

    pthread_mutex_lock(&registry_lock);
    struct spares *spares = &registry.spares[object->kind];
    *(spares->count++ ? &spares->newest->next_spare : &spares->oldest) = object;
    spares->newest = object;
    pthread_mutex_unlock(&registry_lock);
}

cl_int add_destructor_callback(void *handle, void (*function)(void), void *data)
{
    REQUIRE(function, CL_INVALID_VALUE, "the callback is null.");
    struct object *object = handle;
    struct destructor_callback *callback = malloc(sizeof *callback);
    REQUIRE_MEMORY(callback);
    *callback = (struct destructor_callback){function, data, NULL};
    while (!atomic_compare_exchange_weak_explicit(&object->callbacks, &callback->older, callback,
                                                  memory_order_release, memory_order_relaxed))
        ;
    return CL_SUCCESS;
}

#define COUNTING(name, type, require)   \
    cl_int clRetain##name(type handle)  \
    {                                   \
        require(handle);                \
        retain(handle);                 \
        return CL_SUCCESS;              \
    }                                   \
    cl_int clRelease##name(type handle) \
    {                                   \
        require(handle);                \
        release(handle);                \
        return CL_SUCCESS;              \
    }

COUNTING(Context, cl_context, REQUIRE_CONTEXT)
COUNTING(CommandQueue, cl_command_queue, REQUIRE_QUEUE)
COUNTING(MemObject, cl_mem, REQUIRE_BUFFER_OR_IMAGE)
COUNTING(Sampler, cl_sampler, REQUIRE_SAMPLER)
COUNTING(Program, cl_program, REQUIRE_PROGRAM)
COUNTING(Kernel, cl_kernel, REQUIRE_KERNEL)
COUNTING(Event, cl_event, REQUIRE_EVENT)
