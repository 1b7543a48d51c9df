#include "compiler/support/primitives.h"

#include <string.h>

#include "abi/kernel.h"

#define PREFIX "__heddle_"
#define BOUND .is_service = false
#define SERVICE(field) .is_service = true, .service = offsetof(struct heddle_services, field)
#define ROW(constant, name, traits, range, ...) {PREFIX #name, traits, range, __VA_ARGS__},

const struct primitive_row primitives[PRIMITIVE_COUNT] = {PRIMITIVES(ROW)};

unsigned traits_of(LLVMValueRef function)
{
    const char *name = name_of(function);
    if (!starts_with(name, PREFIX))
        return 0;
    for (const struct primitive_row *row = primitives; row < primitives + PRIMITIVE_COUNT; row++)
        if (strcmp(name + strlen(PREFIX), row->name + strlen(PREFIX)) == 0)
            return row->traits;
    return 0;
}

bool calls_primitive(LLVMValueRef value, enum primitive primitive)
{
    return is_call_to(value, primitive_name(primitive));
}

bool calls_primitive_that(LLVMValueRef value, unsigned traits)
{
    LLVMValueRef callee = callee_of(value);
    return callee && (traits_of(callee) & traits);
}
