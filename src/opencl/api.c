#include "opencl/api.h"

#include <stdlib.h>
#include <string.h>

cl_int answer(struct question question, const void *value, size_t bytes)
{
    REQUIRE(!question.value || question.room >= bytes, CL_INVALID_VALUE,
            "the answer takes %zu bytes, and there is room for %zu.", bytes, question.room);
    if (question.value && bytes)
        memcpy(question.value, value, bytes);
    if (question.bytes)
        *question.bytes = bytes;
    return CL_SUCCESS;
}

cl_int answer_text(struct question question, const char *text)
{
    return answer(question, text ? text : "", text ? strlen(text) + 1 : 1);
}

cl_int refuse_question(cl_uint name)
{
    return REFUSAL(CL_INVALID_VALUE, "this query has no parameter 0x%04x.", name);
}

cl_int copy_properties(struct properties *copy, const cl_properties *list)
{
    *copy = (struct properties){0};
    if (!list)
        return CL_SUCCESS;
    size_t count = 0;
    while (list[count])
        count += 2;
    copy->bytes = (count + 1) * sizeof *list;
    copy->list = malloc(copy->bytes);
    REQUIRE_MEMORY(copy->list);
    memcpy(copy->list, list, copy->bytes);
    return CL_SUCCESS;
}
