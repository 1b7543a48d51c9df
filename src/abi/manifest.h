/* A module's manifest: all that the runtime, which cannot read bitcode, has to know of a device image.
 *
 * The file is the header, then its variables, kernels, segments, relocations and parameters, then
 * `text_bytes` of text. A field marked "text" is an offset into that. Bundles store manifests, so a
 * change takes a new version of abi/bundle.h and a way to read the old. */
#ifndef HEDDLE_ABI_MANIFEST_H
#define HEDDLE_ABI_MANIFEST_H

#include <stdint.h>

/* Kernels that a manifest lists if the module has global constructors or destructors. They take no arguments
 * and run as one block of one thread. */
#define HEDDLE_CONSTRUCTORS_KERNEL "heddle.constructors"
#define HEDDLE_DESTRUCTORS_KERNEL "heddle.destructors"

/* After the name of a `declare target indirect` entry: a variable for the function's address on the host. */
#define HEDDLE_HOST_ADDRESS_SUFFIX ".host"

struct heddle_manifest_header {
    uint64_t globals_bytes; /* all device variables together; zero wherever no segment says otherwise */
    uint64_t globals_alignment;
    uint64_t variable_count;
    uint64_t kernel_count;
    uint64_t segment_count;
    uint64_t relocation_count;
    uint64_t text_bytes;
    uint64_t parameter_count;
};

/* A variable that the host may ask for by name. */
struct heddle_manifest_variable {
    uint64_t name; /* text */
    uint64_t offset;
    uint64_t bytes;
};

enum heddle_kernel_mode {
    HEDDLE_KERNEL_BARE,    /* a grid of blocks with no OpenMP around it */
    HEDDLE_KERNEL_SERIAL,  /* OpenMP teams that open no parallel region */
    HEDDLE_KERNEL_SPMD,    /* OpenMP teams that are one parallel region */
    HEDDLE_KERNEL_GENERIC, /* OpenMP teams with serial code around their parallel regions */
};

enum heddle_kernel_flag {
    HEDDLE_KERNEL_OPENCL = 1,
    HEDDLE_KERNEL_NEEDS_WHOLE_GROUPS = 2, /* it was built for uniform work-groups */
    HEDDLE_KERNEL_SEES_GROUPS = 4,        /* it could tell how its work-items are grouped */
    HEDDLE_KERNEL_PRINTS = 8,
    HEDDLE_KERNEL_FLUSHES_SUBNORMALS = 16,
    HEDDLE_KERNEL_LISTS_PARAMETERS = 32, /* an OpenCL kernel does so without this too */
    HEDDLE_KERNEL_HAS_TAGS = 64,         /* it takes an image or a sampler */
    HEDDLE_KERNEL_NAMES_SUB_GROUP_SIZE = 128,
};

/* A kernel's flags have it from this bit up, but OpenCL's only as HEDDLE_KERNEL_OPENCL. */
enum heddle_language {
    HEDDLE_LANGUAGE_OPENMP,
    HEDDLE_LANGUAGE_OPENCL,
    HEDDLE_LANGUAGE_CUDA,
    HEDDLE_LANGUAGE_HIP,
    HEDDLE_LANGUAGE_COUNT
};
enum { HEDDLE_KERNEL_LANGUAGE_SHIFT = 8 };

/* From this bit up, an OpenCL kernel's flags have the size of its sub-groups, or 0 if those are warps. */
enum { HEDDLE_KERNEL_SUB_GROUP_SHIFT = 16 };

struct heddle_manifest_kernel {
    uint64_t name;              /* text */
    uint64_t location;          /* text: "file:line" with debug information, else "function:line" */
    uint32_t mode;              /* heddle_kernel_mode */
    uint32_t parameter_count;   /* OpenMP's hidden first one included */
    uint32_t max_threads;       /* the bound that clang gave the kernel, or 0 */
    uint32_t max_teams;         /* likewise */
    uint32_t flags;             /* heddle_kernel_flag bits; OpenMP's kernels lack the next four */
    uint32_t required_block[3]; /* or zeros */
    uint64_t attributes;        /* text, as the source has them */
    uint64_t shared_bytes;      /* of its own variables */
    uint64_t private_bytes;     /* of its arrays and structs */
    uint64_t first_parameter;
};

enum heddle_parameter_space {
    HEDDLE_PARAMETER_VALUE,
    HEDDLE_PARAMETER_GLOBAL,
    HEDDLE_PARAMETER_CONSTANT,
    HEDDLE_PARAMETER_SHARED, /* its slot holds an offset into the dynamic shared memory */
    /* The slots of the rest have a tag, which abi/opencl_image.h describes. */
    HEDDLE_PARAMETER_SAMPLER,
    HEDDLE_PARAMETER_READ_IMAGE,
    HEDDLE_PARAMETER_WRITE_IMAGE,
    HEDDLE_PARAMETER_READ_WRITE_IMAGE,
};

/* A tag is the top of a slot. Code may be compiled for the tags of the first few such parameters. */
enum { HEDDLE_TAG_SHIFT = 48, HEDDLE_MAX_KNOWN_TAGS = 16 };

/* Only an OpenCL kernel's have texts that are not empty. */
struct heddle_manifest_parameter {
    uint64_t name, type, qualifiers; /* text */
    uint64_t bytes;
    uint32_t space;         /* heddle_parameter_space */
    uint32_t is_by_address; /* its slot points to the value, which is aligned to HEDDLE_VALUE_ALIGNMENT */
};

enum { HEDDLE_VALUE_ALIGNMENT = 128 };

/* Initial bytes of the globals. */
struct heddle_manifest_segment {
    uint64_t offset;
    uint64_t bytes;
    uint64_t content; /* text */
};

/* Eight bytes of the globals, perhaps unaligned, to which the address of the globals is added. */
struct heddle_manifest_relocation {
    uint64_t offset;
};

#endif
