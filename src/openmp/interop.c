/* The `interop` directive and its routines (OpenMP 5.2, sections 14.1 and 18.12). No device offers a foreign
 * runtime, so an object holds no handles: it names its device and orders tasks. */
#include <omp.h>

#include "openmp/allocation.h"
#include "openmp/devices.h"
#include "openmp/libomp.h"

enum { VENDOR_LLVM = 5 }; /* from OpenMP's Additional Definitions */

struct interop {
    int device_number;
};

enum property_type {
    NO_PROPERTY = 0,
    INTEGER = omp_irc_type_int,
    POINTER = omp_irc_type_ptr,
    STRING = omp_irc_type_str
};

struct property {
    const char *name;
    enum property_type type;
    const char *c_type; /* null if the property has no value here */
};

static const struct property properties[] = {
    [-omp_ipr_fr_id] = {"fr_id", INTEGER, NULL},
    [-omp_ipr_fr_name] = {"fr_name", STRING, NULL},
    [-omp_ipr_vendor] = {"vendor", INTEGER, "int"},
    [-omp_ipr_vendor_name] = {"vendor_name", STRING, "const char *"},
    [-omp_ipr_device_num] = {"device_num", INTEGER, "int"},
    [-omp_ipr_platform] = {"platform", POINTER, NULL},
    [-omp_ipr_device] = {"device", POINTER, NULL},
    [-omp_ipr_device_context] = {"device_context", POINTER, NULL},
    [-omp_ipr_targetsync] = {"targetsync", POINTER, NULL},
};

/* Even with `nowait`: nothing foreign can be under way, so the directive is over once its predecessors are.
 */
static void wait_for(const struct source_location *location, int32_t thread, int32_t count, void *dependences)
{
    if (count > 0)
        __kmpc_omp_wait_deps(location, thread, count, dependences, 0, NULL);
}

HEDDLE_EXPORT void __tgt_interop_init(const struct source_location *location, int32_t thread,
                                      struct interop **object, int32_t type, int32_t device_number,
                                      int32_t dependence_count, void *dependences, int32_t nowait)
{
    (void)type, (void)nowait;
    wait_for(location, thread, dependence_count, dependences);
    const struct device *device = device_of_directive(location, device_number);
    *object = device ? allocate_zeroed(1, sizeof **object) : NULL;
    if (device)
        (*object)->device_number = device->number;
}

HEDDLE_EXPORT void __tgt_interop_use(const struct source_location *location, int32_t thread,
                                     struct interop **object, int32_t device_number, int32_t dependence_count,
                                     void *dependences, int32_t nowait)
{
    (void)object, (void)device_number, (void)nowait;
    wait_for(location, thread, dependence_count, dependences);
}

HEDDLE_EXPORT void __tgt_interop_destroy(const struct source_location *location, int32_t thread,
                                         struct interop **object, int32_t device_number,
                                         int32_t dependence_count, void *dependences, int32_t nowait)
{
    __tgt_interop_use(location, thread, object, device_number, dependence_count, dependences, nowait);
    free(*object);
    *object = NULL;
}

static const struct property *find_property(omp_interop_property_t id)
{
    return id >= omp_ipr_first && id < 0 ? &properties[-id] : NULL;
}

static bool has_value(omp_interop_t object, omp_interop_property_t id, enum property_type type, int *status)
{
    const struct property *property = find_property(id);
    int outcome = omp_irc_success;
    if (!object)
        outcome = omp_irc_empty;
    else if (!property)
        outcome = omp_irc_out_of_range;
    else if (property->type != type)
        outcome = property->type;
    else if (!property->c_type)
        outcome = omp_irc_no_value;
    if (status)
        *status = outcome;
    return outcome == omp_irc_success;
}

HEDDLE_EXPORT int omp_get_num_interop_properties(omp_interop_t object)
{
    (void)object;
    return 0;
}

HEDDLE_EXPORT omp_intptr_t omp_get_interop_int(omp_interop_t object, omp_interop_property_t id, int *status)
{
    if (!has_value(object, id, INTEGER, status))
        return 0;
    return id == omp_ipr_vendor ? VENDOR_LLVM : ((const struct interop *)object)->device_number;
}

HEDDLE_EXPORT void *omp_get_interop_ptr(omp_interop_t object, omp_interop_property_t id, int *status)
{
    has_value(object, id, POINTER, status);
    return NULL;
}

HEDDLE_EXPORT const char *omp_get_interop_str(omp_interop_t object, omp_interop_property_t id, int *status)
{
    return has_value(object, id, STRING, status) ? "llvm" : NULL;
}

HEDDLE_EXPORT const char *omp_get_interop_name(omp_interop_t object, omp_interop_property_t id)
{
    (void)object;
    return find_property(id) ? find_property(id)->name : NULL;
}

HEDDLE_EXPORT const char *omp_get_interop_type_desc(omp_interop_t object, omp_interop_property_t id)
{
    return object && find_property(id) ? find_property(id)->c_type : NULL;
}

HEDDLE_EXPORT const char *omp_get_interop_rc_desc(omp_interop_t object, omp_interop_rc_t status)
{
    (void)object;
    static const char *const descriptions[] = {
        [omp_irc_no_value - omp_irc_other] = "the property has no value",
        [omp_irc_success - omp_irc_other] = "success",
        [omp_irc_empty - omp_irc_other] = "the object is omp_interop_none",
        [omp_irc_out_of_range - omp_irc_other] = "there is no such property",
        [omp_irc_type_int - omp_irc_other] = "the property is an integer",
        [omp_irc_type_ptr - omp_irc_other] = "the property is a pointer",
        [omp_irc_type_str - omp_irc_other] = "the property is a string",
        [0] = "the property cannot be read",
    };
    return status >= omp_irc_other && status <= omp_irc_no_value ? descriptions[status - omp_irc_other]
                                                                 : NULL;
}
