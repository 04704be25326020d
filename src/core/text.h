/* Helpers for UTF-8 strings: letter case, decoding and encoding, edit distance and formatting.
 * Strings end with a zero byte. Nothing here depends on the locale. For numbers, see number.h. */
#ifndef GT_CORE_TEXT_H
#define GT_CORE_TEXT_H

#include "core/error.h"
#include "core/memory.h"

static inline bool gt_ascii_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline bool gt_ascii_is_upper(char character) {
    return character >= 'A' && character <= 'Z';
}

static inline bool gt_ascii_is_lower(char character) {
    return character >= 'a' && character <= 'z';
}

static inline bool gt_ascii_is_letter(char character) {
    return gt_ascii_is_upper(character) || gt_ascii_is_lower(character);
}

/* Lowers A to Z, and returns every other byte unchanged. */
static inline char gt_ascii_lower(char letter) {
    return (char)(gt_ascii_is_upper(letter) ? letter - 'A' + 'a' : letter);
}

/* The value of a hexadecimal digit of either case, or -1 for any other character. */
int gt_ascii_hex_value(char character);

/* These two ignore the case of ASCII letters only. */
bool gt_equal_ignoring_case(const char *a, const char *b);
bool gt_starts_ignoring_case(const char *text, const char *prefix);

enum {
    GT_UTF8_INVALID = -1,
    /* The code point that stands in for an unreadable character. */
    GT_UTF8_REPLACEMENT = 0xFFFD,
    GT_UTF8_MAX_BYTES = 4 /* The most bytes of one character. */
};

/* Returns the code point at `*text`, and moves `*text` past it. If no valid character starts there,
 * it returns GT_UTF8_INVALID and moves on by one byte. Overlong forms and surrogates are
 * invalid. */
int gt_utf8_decode(const char **text);

/* Writes a code point, with no zero after it, and returns the end of what it wrote. */
char *gt_utf8_encode(char *to, int code_point);

/* The first byte that is not part of a valid character, or NULL. */
const char *gt_utf8_find_invalid(const char *text);

/* A text without its UTF-8 byte order mark, if it starts with one. */
const char *gt_after_utf8_mark(const char *text);

typedef enum gt_edit_scope {
    /* Compares with the whole of `name`. Swapping two neighbours counts as one edit (optimal string
     * alignment), which suits typing mistakes. */
    GT_EDIT_WHOLE,
    /* Compares with the best matching substring of `name` (Sellers' algorithm), so that "hips" is
     * at distance 0 from "mixamorig:Hips". */
    GT_EDIT_SUBSTRING
} gt_edit_scope;

enum { GT_EDIT_MAX_BYTES = 64 }; /* Only this many bytes of each string are compared. */

/* The Levenshtein distance: how many bytes must be inserted, deleted or replaced to turn `typed`
 * into `name`. The case of ASCII letters is ignored. */
int gt_edit_distance(const char *typed, const char *name, gt_edit_scope scope);

/* Like sprintf, into a new string in the arena. Returns NULL if memory runs out. */
char *gt_format(gt_arena *arena, const char *format, ...) GT_PRINTF(2, 3);

#endif
