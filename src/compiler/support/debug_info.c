#include "compiler/support/debug_info.h"

#include <llvm-c/DebugInfo.h>

#include "compiler/support/failure.h"

enum { SCOPE_PARENT = 1 };

char *metadata_text(LLVMContextRef context, LLVMMetadataRef node, unsigned operand)
{
    LLVMValueRef string = LLVMGetOperand(LLVMMetadataAsValue(context, node), operand);
    unsigned length = 0;
    const char *text = string ? LLVMGetMDString(string, &length) : NULL;
    return format_text("%.*s", (int)length, text ? text : "");
}

LLVMMetadataRef subprogram_around(LLVMContextRef context, LLVMMetadataRef scope)
{
    while (LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind)
        scope = LLVMValueAsMetadata(LLVMGetOperand(LLVMMetadataAsValue(context, scope), SCOPE_PARENT));
    return scope;
}

/* clang writes a name relative to a folder of its own choice. */
char *path_of_file(LLVMMetadataRef file)
{
    unsigned name_length, folder_length;
    const char *name = LLVMDIFileGetFilename(file, &name_length),
               *folder = LLVMDIFileGetDirectory(file, &folder_length);
    if (name_length == 0 || *name == '/' || folder_length == 0 || *folder != '/')
        return format_text("%.*s", (int)name_length, name_length ? name : "");
    return format_text("%.*s/%.*s", folder_length > 1 ? (int)folder_length : 0, folder, (int)name_length,
                       name);
}
