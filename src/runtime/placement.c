#include "runtime/placement.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "abi/placement.h"

static uint64_t real_line(const struct places *places, uint64_t line)
{
    uint64_t offset = line - HEDDLE_FIRST_LINE_PLACEHOLDER, number = offset / HEDDLE_LINE_PLACEHOLDER_STEP;
    return number < places->line_count && offset % HEDDLE_LINE_PLACEHOLDER_STEP == 0 ? places->lines[number]
                                                                                     : line;
}

void place_text(const struct places *places, char *text)
{
    for (char *number = text; (number = strpbrk(number, ":l"));) {
        char *end = ++number, digits[sizeof "4294967295"];
        uint64_t line = isdigit((unsigned char)*number) ? strtoull(number, &end, 10) : 0;
        if (real_line(places, line) == line)
            continue;
        size_t length = (size_t)snprintf(digits, sizeof digits, "%u", (unsigned)real_line(places, line));
        memmove(mempcpy(number, digits, length), end, strlen(end) + 1);
    }
}

static void write_leb128(char *bytes, size_t count, int64_t number)
{
    enum { BITS = 7, GOES_ON = 1 << BITS };
    for (size_t i = 0; i < count; i++, number >>= BITS)
        bytes[i] = (char)((number & (GOES_ON - 1)) | (i + 1 < count ? GOES_ON : 0));
}

static const char *folder_at(const struct places *places, uint32_t number)
{
    size_t at = 0;
    for (; number > 0 && at < places->folder_bytes; number--)
        at += strlen(places->folders + at) + 1;
    return at < places->folder_bytes ? places->folders + at : "";
}

static void write_site(const struct places *places, const struct heddle_placement_site *site, char *at,
                       const char *texts, uint64_t hash)
{
    switch ((enum heddle_site_kind)site->kind) {
    case HEDDLE_SITE_OF_LINE:
        memcpy(at, &(uint32_t){(uint32_t)real_line(places, site->value)}, sizeof(uint32_t));
        break;
    case HEDDLE_SITE_OF_STEP:
        write_leb128(at, site->bytes,
                     (int64_t)(real_line(places, site->value) - real_line(places, site->earlier)));
        break;
    case HEDDLE_SITE_OF_TEXT:
        place_text(places, memcpy(at, texts + site->value, site->bytes));
        break;
    case HEDDLE_SITE_OF_FOLDER:
        snprintf(memset(at, 0, site->bytes), site->bytes, "%s", folder_at(places, site->value));
        break;
    case HEDDLE_SITE_OF_HASH:
        memcpy(at, &hash, sizeof hash);
        break;
    }
}

/* The cache's seal has shown that the object is as the compiler wrote it. */
uint64_t place_object(const struct places *places, char *object, size_t bytes, bool *has_changed)
{
    struct heddle_placement_footer footer = {0};
    if (bytes >= sizeof footer)
        memcpy(&footer, object + bytes - sizeof footer, sizeof footer);
    *has_changed = false;
    if (footer.magic != HEDDLE_PLACEMENT_MAGIC)
        return 0;
    uint64_t hash =
        XXH3_64bits_withSeed(places->folders, places->folder_bytes,
                             XXH3_64bits(places->lines, places->line_count * sizeof *places->lines)) |
        1;
    *has_changed = footer.hash != hash;
    const char *texts = object + bytes - sizeof footer - footer.text_bytes;
    for (uint64_t i = footer.site_count; *has_changed && i > 0; i--) {
        struct heddle_placement_site site;
        memcpy(&site, texts - i * sizeof site, sizeof site);
        write_site(places, &site, object + site.offset, texts, hash);
    }
    footer.hash = hash;
    memcpy(object + bytes - sizeof footer, &footer, sizeof footer);
    return hash;
}
