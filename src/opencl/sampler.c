#include "opencl/sampler.h"

#include <stdlib.h>

#include "abi/opencl_image.h"
#include "opencl/platform.h"

uint64_t slot_of_sampler(cl_sampler sampler)
{
    static const enum heddle_sampler_bits modes[] = {HEDDLE_SAMPLER_UNADDRESSED, HEDDLE_SAMPLER_CLAMP_TO_EDGE,
                                                     HEDDLE_SAMPLER_CLAMP, HEDDLE_SAMPLER_REPEAT,
                                                     HEDDLE_SAMPLER_MIRRORED_REPEAT};
    uint64_t bits = (sampler->is_normalized ? HEDDLE_SAMPLER_NORMALIZED : 0) |
                    modes[sampler->addressing - CL_ADDRESS_NONE] |
                    (sampler->filter == CL_FILTER_LINEAR ? HEDDLE_SAMPLER_LINEAR : HEDDLE_SAMPLER_NEAREST);
    return bits << HEDDLE_TAG_SHIFT;
}

static void destroy_sampler(void *object)
{
    cl_sampler sampler = object;
    free(sampler->properties.list);
    release(sampler->context);
}

/* In the order of their properties' numbers. */
enum { IS_NORMALIZED, ADDRESSING, FILTER, SETTING_COUNT };

static cl_int create_sampler(cl_context context, cl_sampler_properties settings[SETTING_COUNT],
                             const cl_sampler_properties *list, cl_sampler *result)
{
    REQUIRE_CONTEXT(context);
    REQUIRE_CPU("samplers");
    bool is_given[SETTING_COUNT] = {false};
    for (const cl_sampler_properties *pair = list; pair && *pair; pair += 2) {
        size_t index = *pair - CL_SAMPLER_NORMALIZED_COORDS;
        REQUIRE(index < SETTING_COUNT && !is_given[index], CL_INVALID_VALUE,
                "0x%lx is no property of a sampler, or is given twice.", *pair);
        is_given[index] = true;
        settings[index] = pair[1];
    }
    REQUIRE(settings[IS_NORMALIZED] <= CL_TRUE && settings[ADDRESSING] >= CL_ADDRESS_NONE &&
                settings[ADDRESSING] <= CL_ADDRESS_MIRRORED_REPEAT &&
                (settings[FILTER] == CL_FILTER_NEAREST || settings[FILTER] == CL_FILTER_LINEAR),
            CL_INVALID_VALUE,
            "no sampler has the coordinates %lu, the addressing 0x%lx and the filter 0x%lx.",
            settings[IS_NORMALIZED], settings[ADDRESSING], settings[FILTER]);
    cl_sampler sampler = *result = object_create(KIND_SAMPLER, sizeof *sampler, destroy_sampler);
    REQUIRE_MEMORY(sampler);
    sampler->context = retain(context);
    sampler->is_normalized = (cl_bool)settings[IS_NORMALIZED];
    sampler->addressing = (cl_addressing_mode)settings[ADDRESSING];
    sampler->filter = (cl_filter_mode)settings[FILTER];
    cl_int status = copy_properties(&sampler->properties, list);
    if (status != CL_SUCCESS)
        release(sampler);
    return status;
}

cl_sampler clCreateSampler(cl_context context, cl_bool is_normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *status_place)
{
    cl_sampler sampler = NULL;
    cl_int status =
        create_sampler(context, (cl_sampler_properties[]){is_normalized, addressing, filter}, NULL, &sampler);
    return deliver(sampler, status, status_place);
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *list,
                                         cl_int *status_place)
{
    cl_sampler sampler = NULL;
    cl_int status = create_sampler(
        context, (cl_sampler_properties[]){CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}, list, &sampler);
    return deliver(sampler, status, status_place);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t room, void *value, size_t *bytes)
{
    REQUIRE_SAMPLER(sampler);
    struct question question = {room, value, bytes};
    switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return ANSWER(question, cl_uint, count_references(sampler));
    case CL_SAMPLER_CONTEXT:
        return ANSWER(question, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS:
        return ANSWER(question, cl_bool, sampler->is_normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return ANSWER(question, cl_addressing_mode, sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return ANSWER(question, cl_filter_mode, sampler->filter);
    case CL_SAMPLER_PROPERTIES:
        return answer(question, sampler->properties.list, sampler->properties.bytes);
    default:
        return refuse_question(name);
    }
}
