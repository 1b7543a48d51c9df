/* Binds the device library's imports: heddle.sleef.STEM.ACCURACY to SLEEF, and heddle.libm.NAME to the C
 * library. SLEEF's "finz" functions give the same bits at every width with FMA, and its "cinz" ones without.
 */
#include <string.h>

#include "compiler/passes.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

enum { NARROWEST_BITS = 128 };

static const char *extension_for(const struct compilation *compilation, unsigned lanes, uint64_t bits)
{
    if (lanes == 1)
        return compilation->target->has_fma ? "purecfma" : "purec";
    return compilation->target->sleef_suffixes[__builtin_ctzll(bits / NARROWEST_BITS)];
}

static LLVMValueRef declare_pure(struct compilation *compilation, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(compilation->module, name);
    if (function)
        return function;
    function = LLVMAddFunction(compilation->module, name, type);
    add_attribute(function, FUNCTION_ITSELF, "memory", 0);
    add_attribute(function, FUNCTION_ITSELF, "nounwind", 0);
    add_attribute(function, FUNCTION_ITSELF, "willreturn", 0);
    return function;
}

LLVMValueRef sleef_function(struct compilation *compilation, LLVMValueRef import, unsigned lanes)
{
    const char *stem = name_of(import) + strlen(SLEEF_PREFIX), *dot = strchr(stem, '.');
    LLVMTypeRef scalar = LLVMGetReturnType(LLVMGlobalGetValueType(import));
    LLVMTypeRef type = lanes == 1 ? scalar : LLVMVectorType(scalar, lanes), parameters[] = {type, type};
    char *name = format_text(
        "Sleef_%s_%.*s%u_%s%s", compilation->target->has_fma ? "finz" : "cinz", (int)(dot - stem), stem,
        lanes, dot + 1, extension_for(compilation, lanes, LLVMSizeOfTypeInBits(compilation->layout, type)));
    LLVMValueRef function =
        declare_pure(compilation, name, LLVMFunctionType(type, parameters, LLVMCountParams(import), false));
    free(name);
    return function;
}

void bind_math_imports(struct compilation *compilation)
{
    for_each_function (import, compilation->module) {
        const char *name = name_of(import);
        if (starts_with(name, SLEEF_PREFIX))
            LLVMReplaceAllUsesWith(import, sleef_function(compilation, import, 1));
        else if (starts_with(name, LIBM_PREFIX))
            LLVMReplaceAllUsesWith(import, declare_pure(compilation, name + strlen(LIBM_PREFIX),
                                                        LLVMGlobalGetValueType(import)));
    }
}
