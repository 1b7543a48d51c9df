#include "check/host/results.h"

#include <stdlib.h>
#include <string.h>

#include "check/findings.h"

struct result {
    size_t holders; /* objects that nothing has read or written since */
    bool is_used;
    char *kernel;
};

static void let_go(struct object *object)
{
    struct result *result = object->result;
    object->result = NULL;
    if (result && --result->holders == 0) {
        free(result->kernel);
        free(result);
    }
}

void result_is_left(struct object *object, struct result **result)
{
    if (object->is_private_copy)
        return;
    if (!*result) {
        *result = zeroed(1, sizeof **result);
        **result =
            (struct result){.is_used = checker.has_other_effects, .kernel = copy_of(checker.launch.location)};
    }
    let_go(object);
    object->result = *result;
    (*result)->holders++;
}

void result_is_used(struct object *object)
{
    if (object->result)
        object->result->is_used = true;
    let_go(object);
}

void result_is_dropped(struct object *object)
{
    struct result *result = object->result;
    if (!result)
        return;
    result->is_used |= !object->host || !object->made.line;
    FILE *event = result->is_used || result->holders > 1 || !probe_host(object) ||
                          memcmp(object->start, object->host, object->host_bytes) == 0
                      ? NULL
                      : begin_finding(BUG_STALE_DATA, NULL, NULL, object->made.line);
    if (event) {
        event_add(event, "what", "all that the kernel at %s has written is unmapped, and nothing has read it",
                  result->kernel);
        event_add(event, "cause", "lost-result");
        describe_object(event, object);
    }
    let_go(object);
}
