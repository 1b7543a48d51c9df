/* The files, other than the tools themselves, that decide what the tools make. Each function adds the
 * identity of some to a hash. A missing file has an identity too. */
#ifndef HEDDLE_RUNTIME_DEPENDENCIES_H
#define HEDDLE_RUNTIME_DEPENDENCIES_H

#include <xxhash.h>

XXH128_hash_t hash_llvm(XXH128_hash_t hash);
/* With LLVM's. */
XXH128_hash_t hash_clang_libraries(XXH128_hash_t hash);
XXH128_hash_t hash_libdevice(XXH128_hash_t hash);

#endif
