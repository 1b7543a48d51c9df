// The constructs that clang 22 compiles wrongly, each with its repair. Repairs run in this order, once for
// each construct outside templates, and on a nested directive before the one around it. Those that have to
// come before the parser are in tokens.h.
#ifndef HEDDLE_CLANG_CONSTRUCTS_H
#define HEDDLE_CLANG_CONSTRUCTS_H

#include "clang/declared_variables.h"
#include "clang/hidden_updates.h"
#include "clang/local_storage.h"
#include "clang/offered_names.h"
#include "clang/private_copies.h"
#include "clang/region_globals.h"

namespace heddle
{

// clang compiles a file once for each side. What changes a kernel's parameters has to run on both.
enum sides { HOST = 1, DEVICE = 2, BOTH = HOST | DEVICE };

// A repair has one of the forms.
struct construct {
    sides on;
    void (*directive)(const site &, OMPExecutableDirective *) = nullptr;
    void (*variable)(const site &, VarDecl *) = nullptr;
    void (*function)(const site &, FunctionDecl *) = nullptr;
    void (*global)(const site &, VarDecl *) = nullptr; // runs at the end of the file, when all is known of it
};

// clang-format off
constexpr construct constructs[] = {
    // Names
    {.on = DEVICE, .function = keep_own_function},        // a function that has the name of a built-in one

    // Variables
    {.on = BOTH,   .global = tie_declared_variable},      // static, hidden, or defined in several libraries
    {.on = BOTH,   .directive = remove_decoy},            // `target update` of a static or hidden one
    {.on = DEVICE, .variable = keep_on_stack},            // an allocator, or `align`
    {.on = DEVICE, .variable = forbid_sharing},           // `alignas`, or a pointer to a variable-length array
    {.on = DEVICE, .directive = separate_private_copies}, // a private copy of a variable that escapes
    {.on = BOTH,   .directive = use_private_globals},     // a private copy of a global
    {.on = BOTH,   .directive = use_mapped_globals},      // a global in a task in a target region

    // Reductions
    {.on = DEVICE, .directive = check_reduction_lengths}, // a section whose length is not a constant: an error
};
// clang-format on

} // namespace heddle

#endif
