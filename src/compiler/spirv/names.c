/* A mangled name holds the numbers of address spaces, and refers back to its own earlier parts by their
 * count. So names are compared as signatures, without what makes no difference to the callee. */
#include "compiler/spirv/names.h"

#include <string.h>

#include "compiler/kernel/libraries.h"
#include "compiler/support/emit.h"
#include "compiler/support/symbols.h"

static void erase_all(char *text, const char *word)
{
    for (char *at; (at = strstr(text, word));)
        memmove(at, at + strlen(word), strlen(at + strlen(word)) + 1);
}

static char *signature_of(const char *name, bool is_spir)
{
    char *signature = demangled(name);
    erase_all(signature, " const");
    erase_all(signature, " volatile");
    if (is_spir)
        erase_all(signature, " AS4");
    for (char *at; is_spir && (at = strstr(signature, " AS2"));)
        at[strlen(" AS")] = '4';
    return signature;
}

/* That of "_Z3dot" in "_Z3dotff". */
static size_t length_of_stem(const char *name)
{
    char *letters;
    size_t length = strtoul(name + strlen("_Z"), &letters, 10);
    return (size_t)(letters - name) + length;
}

static const char *find_like(LLVMModuleRef library, const char *name)
{
    char *wanted = signature_of(name, true);
    const char *found = NULL;
    size_t stem = length_of_stem(name);
    for (LLVMValueRef function = LLVMGetFirstFunction(library); function && !found;
         function = LLVMGetNextFunction(function)) {
        if (strncmp(name_of(function), name, stem) != 0 || LLVMIsDeclaration(function))
            continue;
        char *given = signature_of(name_of(function), false);
        found = strcmp(given, wanted) == 0 ? name_of(function) : NULL;
        free(given);
    }
    free(wanted);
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
            const char *name = built_in->is_found ? NULL : find_like(library, built_in->name);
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
