/* Turns the module's variables into declarations. Other kernels, other threads and the host change them, so
 * the optimizer must not own them; but it should go on seeing each as an object of its own, until
 * bind_variables. */
#include <inttypes.h>

#include "compiler/ir/ir.h"
#include "compiler/passes.h"
#include "compiler/support/symbols.h"

void detach_variables(struct compilation *compilation)
{
    struct whole_module *whole = compilation->whole;
    for (ptrdiff_t i = 0; i < hmlen(whole->variables); i++) {
        const struct device_variable *variable = &whole->variables[i];
        char *name = format_text(DEVICE_VARIABLE_PREFIX "%" PRIu64, variable->offset);
        detach_variable(variable->key, name);
        free(name);
    }
    hmfree(whole->variables);
}
