/* It needs no LLVM, as the `heddle` command has it too. */
#ifndef HEDDLE_COMPILER_SUPPORT_DEMANGLING_H
#define HEDDLE_COMPILER_SUPPORT_DEMANGLING_H

/* The source's name for a symbol of C++ or Fortran, from malloc. Null for any other. */
char *demangle(const char *symbol);

#endif
