/* A kernel that has only moved, to other lines or another folder, keeps its machine code. Its slice has
 * placeholders for the lines and folders of its source, and lists the real ones apart. The object that is
 * compiled from it ends with a list of the sites that hold a placeholder: in line tables, symbols and
 * messages. The runtime writes the real values there, as a loader relocates addresses.
 *
 * After the shared object come the sites, the original texts and the footer, not aligned. */
#ifndef HEDDLE_ABI_PLACEMENT_H
#define HEDDLE_ABI_PLACEMENT_H

#include <stdint.h>

enum {
    /* The placeholder for line number N of the list is FIRST + N * STEP. They are so large and so far apart
     * that each takes up more room than any real line would, in DWARF and as text. */
    HEDDLE_FIRST_LINE_PLACEHOLDER = 1 << 20,
    HEDDLE_LINE_PLACEHOLDER_STEP = 1 << 14,
    HEDDLE_LINE_PLACEHOLDER_DIGITS = 7, /* at least */
    HEDDLE_FOLDER_PLACEHOLDER_BYTES = 256,
};

/* The folder's number follows, and then dashes. */
#define HEDDLE_FOLDER_PLACEHOLDER "/heddle.folder."

/* The section for the texts of messages that name a line. */
#define HEDDLE_PLACES_SECTION "heddle_places"

/* A uint64_t in the object: the hash of what has been written to its sites. */
#define HEDDLE_PLACEMENT_SYMBOL "heddle_placement"

enum heddle_site_kind {
    HEDDLE_SITE_OF_LINE, /* four bytes for `value` */
    HEDDLE_SITE_OF_STEP, /* a signed LEB128 number, from the line `earlier` to the line `value` */
    HEDDLE_SITE_OF_TEXT, /* `value` is where the original is among the texts; its lines follow a ':' or an 'l'
                          */
    HEDDLE_SITE_OF_FOLDER, /* `value` is the folder's number */
    HEDDLE_SITE_OF_HASH,
};

struct heddle_placement_site {
    uint32_t kind;
    uint32_t offset; /* in the object */
    uint32_t bytes;
    uint32_t value, earlier;
};

#define HEDDLE_PLACEMENT_MAGIC UINT64_C(0x5345434c50444448)

struct heddle_placement_footer {
    uint64_t site_count, text_bytes;
    uint64_t hash; /* as at the symbol; 0 before the first placement */
    uint64_t magic;
};

#endif
