#include "context/device_traits.h"

#include <stdio.h>

static enum heddle_status add_set(struct heddle_context *context, const char *opening,
                                  const struct device_traits *traits)
{
    char text[2 * sizeof traits->features];
    snprintf(text, sizeof text, "%skind(nohost,%s),arch(%s),isa(%s)}", opening,
             traits->is_gpu ? "gpu" : "cpu", traits->is_gpu ? "nvptx64" : HEDDLE_ARCH, traits->features.text);
    return heddle_context_add(context, text);
}

enum heddle_status context_add_target_device(struct heddle_context *context,
                                             const struct device_traits *traits)
{
    char opening[sizeof "target_device={device_num(-2147483648),"];
    snprintf(opening, sizeof opening, "target_device={device_num(%d),", traits->number);
    return add_set(context, opening, traits);
}

struct heddle_context *context_on_device(const struct device_traits *traits)
{
    struct heddle_context *context = heddle_context_parse("construct={target}");
    if (context && (add_set(context, "device={", traits) != HEDDLE_OK ||
                    context_add_target_device(context, traits) != HEDDLE_OK)) {
        heddle_context_free(context);
        return NULL;
    }
    return context;
}
