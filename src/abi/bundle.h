/* A bundle: a program's kernels, compiled ahead of time. This is a stored format, so every release reads
 * every earlier version. Its manifests and CPU images follow abi/manifest.h and abi/kernel.h.
 *
 * The file is the header, then records, then the XXH3 128-bit hash of all before it, low half first. A record
 * is its head, then its name, selector and content, then zeros up to a multiple of 8 bytes. Numbers are
 * little-endian. */
#ifndef HEDDLE_ABI_BUNDLE_H
#define HEDDLE_ABI_BUNDLE_H

#include <stdint.h>

#define HEDDLE_BUNDLE_MAGIC "HEDDLEBUNDLE"
#define HEDDLE_BUNDLE_SUFFIX ".heddle"

/* Version 2 has the same layout. Its kernels may ask for abi/parking.h, which a reader of 1 alone lacks. */
enum { HEDDLE_BUNDLE_VERSION = 2 };

struct heddle_bundle_header {
    char magic[sizeof HEDDLE_BUNDLE_MAGIC - 1];
    uint32_t version;
};

enum heddle_record_kind {
    HEDDLE_RECORD_MANIFEST = 1,
    HEDDLE_RECORD_IMAGE = 2,       /* a shared object, or PTX */
    HEDDLE_RECORD_TRANSLATION = 3, /* the bitcode that OpenCL's compiler or linker made */
    /* These two are only in the journal of a run, which is records alone. */
    HEDDLE_RECORD_BITCODE = 4,
    HEDDLE_RECORD_LAUNCH = 5,
    /* A translation of source that includes files. The content is a heddle_include and its path for each,
     * then a heddle_include without a path, then the bitcode. To a release that does not know this, it is
     * stale. */
    HEDDLE_RECORD_TRANSLATION_WITH_INCLUDES = 6,
};

struct heddle_include {
    uint64_t hash[2];    /* XXH3 of the file, low half first */
    uint64_t path_bytes; /* with the terminator; a relative path starts at the working directory */
};

struct heddle_record_head {
    uint64_t subject[2]; /* the hash of a module's bitcode, or of a translation's input */
    uint32_t kind;
    uint32_t range;          /* heddle_range_kind */
    uint32_t block[3];       /* zeros for any shape */
    uint32_t name_bytes;     /* of a kernel; both texts count their terminators */
    uint64_t selector_bytes; /* of the devices that can run an image */
    uint64_t content_bytes;
};

#endif
