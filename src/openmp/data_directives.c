/* The entry points of `target data`, `target enter data`, `target exit data` and `target update`.
 * clang wraps a directive that has `nowait` or `depend` in a task, so each may simply run to its end. */
#include "openmp/clauses.h"
#include "openmp/environment.h"
#include "openmp/update.h"

enum data_action { ENTER, EXIT, UPDATE };

static void return_device_addresses(const struct directive *directive, const struct map_clauses *clauses)
{
    for (int32_t i = 0; i < clauses->count; i++)
        if (clauses->types[i] & MAP_RETURN)
            clauses->bases[i] = directive->items[i].device_base;
}

static void run(enum data_action action, const struct source_location *location, int64_t device_number,
                const struct map_clauses *clauses)
{
    struct device *device = device_of_directive(location, device_number);
    if (!device)
        return;
    struct directive directive;
    directive_open(&directive, location, device, clauses);
    switch (action) {
    case ENTER:
        environment_enter(&directive);
        return_device_addresses(&directive, clauses);
        break;
    case EXIT:
        environment_exit(&directive);
        break;
    case UPDATE:
        update_items(&directive);
        break;
    }
    directive_close(&directive);
}

/* A `nowait` entry point is also given lists of dependences, which are always empty. */
#define DATA_ENTRY_POINT(name, action)                                                                \
    HEDDLE_EXPORT void name(const struct source_location *location, int64_t device, int32_t count,    \
                            void **bases, void **begins, const int64_t *sizes, const uint64_t *types, \
                            const char *const *names, mapper_function *const *mappers)                \
    {                                                                                                 \
        run(action, location, device,                                                                 \
            &(struct map_clauses){count, bases, begins, sizes, types, names, mappers});               \
    }

DATA_ENTRY_POINT(__tgt_target_data_begin_mapper, ENTER)
DATA_ENTRY_POINT(__tgt_target_data_begin_nowait_mapper, ENTER)
DATA_ENTRY_POINT(__tgt_target_data_end_mapper, EXIT)
DATA_ENTRY_POINT(__tgt_target_data_end_nowait_mapper, EXIT)
DATA_ENTRY_POINT(__tgt_target_data_update_mapper, UPDATE)
DATA_ENTRY_POINT(__tgt_target_data_update_nowait_mapper, UPDATE)
