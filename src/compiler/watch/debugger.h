#ifndef HEDDLE_COMPILER_WATCH_DEBUGGER_H
#define HEDDLE_COMPILER_WATCH_DEBUGGER_H

#include "compiler/compilation.h"

/* In a kernel that is being debugged, keeps LLVM's passes off the functions that variables have been inlined
 * into. */
void hold_variables(struct compilation *compilation);

#endif
