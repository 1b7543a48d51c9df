/* A mangled name holds the numbers of address spaces, and refers back to its own earlier parts by their
 * count, which the translator does not always get right. But a function's type tells most overloads apart,
 * and the start of its name the signed from the unsigned. */
#include "compiler/spirv/names.h"

#include <string.h>

#include "compiler/kernel/libraries.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

/* That of "_Z3dot" in "_Z3dotff". */
static size_t length_of_stem(const char *name)
{
    char *letters;
    size_t length = strtoul(name + strlen("_Z"), &letters, 10);
    return (size_t)(letters - name) + strnlen(letters, length);
}

static const char *past_qualifiers(const char *at)
{
    at += starts_with(at, "U3AS") && at[strlen("U3AS")] ? strlen("U3AS1") : 0;
    return at + strspn(at, "VK");
}

static int likeness(const char *a, const char *b)
{
    int count = 0;
    for (; *(a = past_qualifiers(a)) && *a == *(b = past_qualifiers(b)); a++, b++)
        count++;
    return count;
}

static const char *find_like(LLVMModuleRef library, const char *name, LLVMTypeRef type)
{
    const char *found = NULL;
    size_t stem = length_of_stem(name);
    for_each_function (function, library) {
        const char *other = name_of(function);
        if (LLVMGlobalGetValueType(function) == type && strncmp(other, name, stem) == 0 &&
            !LLVMIsDeclaration(function) &&
            (!found || likeness(name + stem, other + stem) > likeness(name + stem, found + stem)))
            found = other;
    }
    return found;
}

void rename_built_ins(struct compilation *compilation)
{
    static const enum library libraries[] = {LIBRARY_OPENCL, LIBRARY_COMMON_CLC, LIBRARY_OPENCL_EXTENSIONS,
                                             LIBRARY_CLC};
    struct built_in {
        LLVMValueRef function;
        char *name;
        bool is_found;
    } *built_ins = NULL;
    /* One's new name may be another's old one. */
    for_each_function (function, compilation->module) {
        if (LLVMIsDeclaration(function) && starts_with(name_of(function), "_Z") &&
            strchr(name_of(function), 'P')) {
            arrput(built_ins, ((struct built_in){function, format_text("%s", name_of(function)), false}));
            set_name(function, "");
        }
    }
    for (size_t i = 0, left = arrlenu(built_ins); left > 0 && i < COUNT_OF(libraries); i++) {
        LLVMModuleRef library = open_library(compilation, libraries[i]);
        for_each_item (built_in, built_ins) {
            const char *name = built_in->is_found ? NULL
                                                  : find_like(library, built_in->name,
                                                              LLVMGlobalGetValueType(built_in->function));
            if (!name)
                continue;
            free(built_in->name);
            *built_in = (struct built_in){built_in->function, format_text("%s", name), true};
            left--;
        }
        LLVMDisposeModule(library);
    }
    for_each_item (built_in, built_ins) {
        LLVMValueRef namesake = LLVMGetNamedFunction(compilation->module, built_in->name);
        if (namesake) {
            LLVMReplaceAllUsesWith(built_in->function, namesake);
            LLVMDeleteFunction(built_in->function);
        } else {
            set_name(built_in->function, built_in->name);
        }
        free(built_in->name);
    }
    arrfree(built_ins);
}
