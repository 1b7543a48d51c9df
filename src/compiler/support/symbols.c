#include "compiler/support/symbols.h"

#include <llvm-c/Comdat.h>
#include <string.h>

#include "compiler/support/demangling.h"
#include "compiler/support/emit.h"

char *demangled(const char *name)
{
    char *readable = demangle(name);
    return readable ? readable : format_text("%s", name);
}

/* clang writes the path relative to a folder of its own choice, so only its last part is of use. */
char *source_line(LLVMValueRef value, unsigned line)
{
    unsigned length = 0;
    const char *path = LLVMGetDebugLocFilename(value, &length);
    if (length == 0 || line == 0)
        return NULL;
    const char *slash = memrchr(path, '/', length), *file = slash ? slash + 1 : path;
    return format_text("%.*s:%u", (int)(path + length - file), file, line);
}

bool is_shared_variable(LLVMValueRef global)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SHARED_ADDRESS_SPACE;
}

bool has_prefix_among(const char *name, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_with(name, prefixes[i]))
            return true;
    return false;
}

bool is_task_destructor(LLVMValueRef function)
{
    return starts_with(name_of(function), "_omp_task_destructor") ||
           starts_with(name_of(function), ".omp_task_destructor");
}

bool is_exported(LLVMValueRef function)
{
    return LLVMGetLinkage(function) == LLVMExternalLinkage && !LLVMIsDeclaration(function);
}

void make_internal(LLVMValueRef global)
{
    LLVMSetComdat(global, NULL);
    LLVMSetSection(global, "");
    if (LLVMGetLinkage(global) != LLVMPrivateLinkage)
        LLVMSetLinkage(global, LLVMInternalLinkage);
}

void detach_variable(LLVMValueRef global, const char *name)
{
    LLVMModuleRef module = LLVMGetGlobalParent(global);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    bool is_constant =
        LLVMIsGlobalConstant(global) && !LLVMIsExternallyInitialized(global) && !is_shared_variable(global);
    LLVMValueRef detached =
        LLVMAddGlobalInAddressSpace(module, type, name, LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
    LLVMSetAlignment(detached, LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(module), global));
    /* LLVM puts the address of an imported variable in no table of its own, where we could not bind it. */
    LLVMSetDLLStorageClass(detached, LLVMDLLImportStorageClass);
    if (is_constant) {
        LLVMSetGlobalConstant(detached, true);
        LLVMSetInitializer(detached, LLVMGetInitializer(global));
        LLVMSetLinkage(detached, LLVMAvailableExternallyLinkage);
    }
    LLVMReplaceAllUsesWith(global, detached);
    LLVMDeleteGlobal(global);
}

void detach_shared_variables(struct compilation *compilation, const char *prefix)
{
    for_each_global (global, compilation->module) {
        if (!is_shared_variable(global) || LLVMIsDeclaration(global))
            continue;
        bool is_clangs = starts_with(name_of(global), "__openmp_nvptx_");
        char *name = format_text("%s%s", is_clangs ? LIBRARY_SHARED_PREFIX : prefix, name_of(global));
        detach_variable(global, name);
        free(name);
    }
}
