// The constructs that clang 22 compiles wrongly, each with its repair. Repairs run in this order, once for
// each construct outside templates, and on a nested directive before the one around it. Those that have to
// come before the parser are in tokens.h.
#ifndef HEDDLE_CLANG_CONSTRUCTS_H
#define HEDDLE_CLANG_CONSTRUCTS_H

#include "clang/declared_variables.h"
#include "clang/deferred_reductions.h"
#include "clang/device_clauses.h"
#include "clang/final_counters.h"
#include "clang/hidden_updates.h"
#include "clang/implied_items.h"
#include "clang/iterators.h"
#include "clang/kernel_copies.h"
#include "clang/lambda_names.h"
#include "clang/local_storage.h"
#include "clang/loops_in_order.h"
#include "clang/mapped_alignment.h"
#include "clang/mappers.h"
#include "clang/offered_names.h"
#include "clang/private_copies.h"
#include "clang/reductions.h"
#include "clang/region_globals.h"
#include "clang/static_locals.h"
#include "clang/update_sections.h"
#include "clang/variadic_calls.h"

namespace heddle
{

// clang compiles a file once for each side. What changes a kernel's parameters has to run on both.
enum sides { HOST = 1, DEVICE = 2, BOTH = HOST | DEVICE };

// A repair has one of the forms.
struct construct {
    sides on;
    void (*directive)(const site &, OMPExecutableDirective *) = nullptr;
    void (*items)(const site &, item_list &) = nullptr; // of a directive or a mapper, after the form above
    void (*call)(const site &, CallExpr *) = nullptr;
    void (*lambda)(const site &, LambdaExpr *) = nullptr;
    void (*variable)(const site &, VarDecl *) = nullptr;
    void (*function)(const site &, FunctionDecl *) = nullptr;
    void (*global)(const site &, VarDecl *) = nullptr; // runs at the end of the file, when all is known of it
};

// clang-format off
constexpr construct constructs[] = {
    // Names
    {.on = BOTH,   .lambda = number_lambda},              // a lambda as the argument of a template with a kernel
    {.on = DEVICE, .function = keep_own_function},        // a function that has the name of a built-in one

    // Clauses. They come first, as they change which variables have copies.
    {.on = BOTH,   .directive = keep_wide_scalars_whole}, // `firstprivate` of a reference to a scalar of 16 bytes
    {.on = BOTH,   .directive = map_results},             // `lastprivate` or `linear` on a combined `target`
    {.on = BOTH,   .directive = run_conditional_in_order}, // `lastprivate(conditional:)`
    {.on = BOTH,   .directive = run_scan_in_order},       // `reduction(inscan)`
    {.on = BOTH,   .directive = count_final_values},      // the last value of a counter in a non-rectangular nest
    {.on = BOTH,   .directive = capture_members_directly}, // a member in a clause of `taskloop`
    {.on = BOTH,   .directive = capture_copied_objects},  // `firstprivate` of an object on `taskloop`
    {.on = BOTH,   .directive = write_back_whole_arrays}, // `lastprivate` of an array that is a member or a reference
    {.on = HOST,   .directive = reduce_without_deferral}, // `nowait in_reduction` on `target`
    {.on = HOST,   .items = take_snapshots},              // `nowait firstprivate`
    {.on = DEVICE, .call = pack_variadic_structs},        // a struct through `...`

    // Variables
    {.on = BOTH,   .global = tie_declared_variable},      // static, hidden, or defined in several libraries
    {.on = BOTH,   .directive = remove_decoy},            // `target update` of a static or hidden one
    {.on = DEVICE, .function = declare_outer_constants},  // a static constant in a lambda
    {.on = DEVICE, .variable = keep_on_stack},            // an allocator, or `align`
    {.on = DEVICE, .variable = forbid_sharing},           // `alignas`, a reference, a pointer to a variable-length array
    {.on = DEVICE, .variable = hide_from_debugger},       // an array of variable length, with -g
    {.on = DEVICE, .directive = separate_private_copies}, // a private copy of a variable that escapes
    {.on = BOTH,   .directive = use_private_globals},     // a private copy of a global
    {.on = BOTH,   .directive = use_mapped_globals},      // a global in a task in a target region

    // Maps
    {.on = BOTH,   .directive = map_captured_scalars},    // a scalar that a lambda in scope captures by reference
    {.on = HOST,   .directive = mark_device_number},      // `device(-1)`
    {.on = HOST,   .directive = keep_section_of_member},  // `use_device_addr` behind a pointer member
    {.on = HOST,   .directive = repeat_update},           // `iterator` in `target update`
    {.on = HOST,   .items = refuse_map_iterators},        // `iterator` in `map`: an error
    {.on = HOST,   .items = subscript_this},              // `map(*this)`
    {.on = HOST,   .items = describe_sections},           // `target update` with a step or several dimensions
    {.on = HOST,   .items = locate_references},           // a reference member that a clause names
    {.on = HOST,   .items = map_what_objects_refer_to},   // a lambda's captures, and other reference members
    {.on = HOST,   .items = map_this},                    // a method's object, and its pointer members
    {.on = HOST,   .items = pass_on_alignments},          // a mapped variable with a large `alignas`
    {.on = HOST,   .items = apply_mappers},               // the mapper of a base or a member

    // Reductions
    {.on = BOTH,   .directive = capture_bounds},          // a section whose length is not a constant, in `taskloop`
    {.on = DEVICE, .directive = reduce_parts_of_globals}, // a section or an element of a global array
    {.on = DEVICE, .directive = combine_in_place},        // an object, an odd size, or a length that is not a constant
};
// clang-format on

} // namespace heddle

#endif
