// What a repair knows of the place where it works.
#ifndef HEDDLE_CLANG_SITE_H
#define HEDDLE_CLANG_SITE_H

#include <clang/Sema/Sema.h>

#include "clang/syntax.h"

namespace heddle
{

struct translation_unit {
    // What `heddle cc` says of it.
    std::string command; // a hash that tells this compilation from others of the same file
    bool is_for_library = false;

    unsigned refusals = 0;
    llvm::DenseMap<const DeclContext *, unsigned> lambda_counts;
};

struct site {
    Sema *sema;
    translation_unit *unit;
    DeclContext *function; // that holds the construct, or else its class or namespace
    builder build;
    ArrayRef<OMPDeclareMapperDecl *> local_mappers; // of the blocks around it, the innermost last
};

// The last resort, for a construct that no repair covers. The message says what to write instead.
inline void refuse(const site &at, SourceLocation location, StringRef message)
{
    at.unit->refusals++;
    DiagnosticsEngine &diagnostics = at.sema->getDiagnostics();
    diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "heddle: %0"))
        << message;
}

} // namespace heddle

#endif
