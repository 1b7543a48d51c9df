/* Making contexts. Each is a list of pieces that were parsed from text. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utlist.h>

#include "base/bounds.h"
#include "base/names.h"
#include "base/status.h"
#include "context/processor.h"
#include "context/traits.h"

/* The first part of a triple, and what LLVM calls it in an `arch` trait. */
static const struct architecture {
    const char *name, *arch;
    bool is_gpu;
} architectures[] = {
    {"x86_64", "x86_64", false},
    {"amd64", "x86_64", false},
    {"x86", "x86", false},
    {"i386", "x86", false},
    {"i486", "x86", false},
    {"i586", "x86", false},
    {"i686", "x86", false},
    {"aarch64", "aarch64", false},
    {"arm64", "aarch64", false},
    {"aarch64_be", "aarch64_be", false},
    {"arm", "arm", false},
    {"armv7", "arm", false},
    {"armv7a", "arm", false},
    {"armv7l", "arm", false},
    {"armeb", "armeb", false},
    {"powerpc", "ppc", false},
    {"ppc", "ppc", false},
    {"powerpc64", "ppc64", false},
    {"ppc64", "ppc64", false},
    {"powerpc64le", "ppc64le", false},
    {"ppc64le", "ppc64le", false},
    {"riscv32", "riscv32", false},
    {"riscv64", "riscv64", false},
    {"s390x", "s390x", false},
    {"loongarch64", "loongarch64", false},
    {"nvptx", "nvptx", true},
    {"nvptx64", "nvptx64", true},
    {"amdgcn", "amdgcn", true},
    {"spirv64", "spirv64", true},
};

enum { ARCHITECTURE_COUNT = COUNT_OF(architectures) };

enum heddle_status heddle_context_add(struct heddle_context *context, const char *text)
{
    struct heddle_selector *piece =
        heddle_check_given(context, "the context") ? parse_traits(text, true) : NULL;
    if (!piece)
        return heddle_last_status();
    if (context->construct_count + piece->construct_count > HEDDLE_MAX_CONSTRUCTS) {
        heddle_selector_free(piece);
        return heddle_refuse(HEDDLE_TOO_LARGE, "the context would have too many constructs; the limit is %d.",
                             HEDDLE_MAX_CONSTRUCTS);
    }
    for (size_t i = 0; i < piece->construct_count; i++)
        context->constructs[context->construct_count++] = &piece->constructs[i];
    LL_APPEND2(context->pieces, piece, next_piece);
    return HEDDLE_OK;
}

struct heddle_context *heddle_context_parse(const char *text)
{
    struct heddle_context *context = heddle_check_memory(calloc(1, sizeof *context));
    if (!context || heddle_context_add(context, text) == HEDDLE_OK)
        return context;
    free(context);
    return NULL;
}

struct heddle_context *heddle_context_for_target(const char *triple, bool is_host)
{
    triple = triple ? triple + strspn(triple, " \t") : "";
    size_t length = strcspn(triple, "- \t\r\n");
    const char *names[ARCHITECTURE_COUNT + 1] = {0};
    for (size_t i = 0; i < ARCHITECTURE_COUNT; i++) {
        const struct architecture *known = &architectures[i];
        names[i] = known->name;
        if (strlen(known->name) != length || strncasecmp(known->name, triple, length) != 0)
            continue;
        char text[80];
        snprintf(text, sizeof text, "device={kind(%s,%s),arch(%s)}", is_host ? "host" : "nohost",
                 known->is_gpu ? "gpu" : "cpu", known->arch);
        return heddle_context_parse(text);
    }
    heddle_refuse(HEDDLE_BAD_ARGUMENT,
                  "column 1: '%.40s' does not start with a known architecture. Did you mean '%s'?", triple,
                  nearest_name(triple, length, names));
    return NULL;
}

struct heddle_context *heddle_context_for_machine(void)
{
    char text[2 * sizeof(struct feature_list)];
    snprintf(text, sizeof text, "device={kind(host,cpu),arch(" HEDDLE_ARCH "),isa(%s)}",
             processor_features(HEDDLE_ISA_WIDEST).text);
    return heddle_context_parse(text);
}

void heddle_context_free(struct heddle_context *context)
{
    while (context && context->pieces) {
        struct heddle_selector *piece = context->pieces;
        context->pieces = piece->next_piece;
        heddle_selector_free(piece);
    }
    free(context);
}
