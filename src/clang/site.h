// What a repair knows of the place where it works.
#ifndef HEDDLE_CLANG_SITE_H
#define HEDDLE_CLANG_SITE_H

#include <clang/Sema/Sema.h>

#include "clang/syntax.h"

namespace heddle
{

// What `heddle cc` says of the translation unit.
struct unit_options {
    std::string command; // a hash that tells this compilation from others of the same file
    bool is_for_library = false;
};

struct site {
    Sema *sema;
    const unit_options *unit;
    DeclContext *function; // that holds the construct, or else its class or namespace
    builder build;
};

// The last resort, for a construct that no repair covers. The message says what to write instead.
inline void refuse(const site &at, SourceLocation location, StringRef message)
{
    DiagnosticsEngine &diagnostics = at.sema->getDiagnostics();
    diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "heddle: %0"))
        << message;
}

} // namespace heddle

#endif
