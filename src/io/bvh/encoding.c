/* Brings a file's text to UTF-8. */
#include "io/bvh/bvh.h"
#include "io/bvh/text.h"

#include <limits.h>
#include <string.h>

typedef enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

typedef struct source {
    const unsigned char *at, *end;
    encoding encoding;
} source;

enum { BYTE_ORDER_MARK = 0xFEFF, REPLACEMENT = 0xFFFD, END_OF_FILE = 0x1A /* DOS's Ctrl-Z */ };

/* BVH starts with an ASCII letter or space, so UTF-16 shows even without its mark. */
static source source_of(const unsigned char *bytes, size_t size) {
    source from = {bytes, bytes + size, UTF8};
    if (size < 2) return from;
    if (bytes[1] == 0 || (bytes[0] == 0xFF && bytes[1] == 0xFE)) from.encoding = UTF16_LITTLE;
    if (bytes[0] == 0 || (bytes[0] == 0xFE && bytes[1] == 0xFF)) from.encoding = UTF16_BIG;
    if (from.encoding != UTF8) from.end -= size % 2;
    return from;
}

static uint32_t unit_at(const source *from) {
    int high = from->encoding == UTF16_LITTLE;
    return (uint32_t)from->at[high] << 8 | from->at[!high];
}

static bool is_surrogate(uint32_t code) {
    return code >> 11 == 0xD800 >> 11;
}

static uint32_t next_of_utf16(source *from) {
    uint32_t first = unit_at(from);
    from->at += 2;
    if (!is_surrogate(first)) return first;
    if (first >= 0xDC00 || from->at == from->end || unit_at(from) >> 10 != 0xDC00 >> 10)
        return REPLACEMENT;
    uint32_t second = unit_at(from);
    from->at += 2;
    return 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
}

/* A byte that starts no valid character is taken as Latin-1. */
static uint32_t next_of_utf8(source *from) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t first = *from->at++;
    int more = first >= 0xF8 ? 0 : first >= 0xF0 ? 3 : first >= 0xE0 ? 2 : first >= 0xC0;
    if (more == 0 || more > from->end - from->at) return first;
    uint32_t code = first & (0x3Fu >> more);
    for (int i = 0; i < more; i++) {
        if (from->at[i] >> 6 != 2) return first;
        code = code << 6 | (from->at[i] & 0x3Fu);
    }
    if (code < least[more] || code > 0x10FFFF || is_surrogate(code)) return first;
    from->at += more;
    return code;
}

/* With the spaces and the minus sign of word processors made plain. */
static uint32_t next_of(source *from) {
    uint32_t code = from->encoding == UTF8 ? next_of_utf8(from) : next_of_utf16(from);
    if (code == BYTE_ORDER_MARK || code == 0xA0 || code == 0x202F || code == 0x3000) return ' ';
    return code == 0x2212 ? '-' : code;
}

static char *put(char *to, uint32_t code) {
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(more ? (0xFF80u >> more | code >> 6 * more) & 0xFF : code);
    while (more-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

static bool is_plain(const unsigned char *bytes, size_t size) {
    unsigned char odd = 0;
    for (size_t i = 0; i < size; i++) /* with no way out, so that it is vectorised */
        odd |= (unsigned char)(bytes[i] | (bytes[i] - 1) | (bytes[i] == END_OF_FILE ? 0x80 : 0));
    return odd < 0x80;
}

gait_status gt_text_open(gt_arena *arena, const unsigned char *bytes, size_t size, gt_text *text,
                         gait_error *error) {
    if (size >= INT_MAX) return GT_FAIL(error, GAIT_ERROR_LIMIT, "larger than the limit of 2 GiB");
    *text = (gt_text){(const char *)bytes, 1};
    if (is_plain(bytes, size)) return GAIT_OK;
    char *to = gt_arena_alloc(arena, size + 1, 2); /* no character more than doubles */
    if (!to) return GT_NO_MEMORY(error);
    text->at = to;
    bool ended = false; /* some writers pad the end of a file */
    for (source from = source_of(bytes, size); from.at < from.end;) {
        ptrdiff_t place = from.at - bytes;
        uint32_t code = next_of(&from);
        ended |= code == 0 || code == END_OF_FILE;
        if (!ended)
            to = put(to, code);
        else if (code > ' ')
            return GT_FAIL(error, GAIT_ERROR_DATA, "byte %td: it is not a text file", place);
    }
    return GAIT_OK;
}

bool gt_bvh_starts(const unsigned char *bytes, size_t size) {
    const char *word = "hierarchy", *letter = word;
    for (source from = source_of(bytes, size); *letter && from.at < from.end;) {
        uint32_t code = next_of(&from);
        if (letter == word && code <= ' ') continue;
        if ((code | 0x20) != (uint32_t)*letter++) return false;
    }
    return !*letter;
}
