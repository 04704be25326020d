/* Helpers for UTF-8 strings. See text.h. */
#include "core/text.h"

#include "core/scalar.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int gt_ascii_hex_value(char character) {
    if (gt_ascii_is_digit(character)) return character - '0';
    char letter = gt_ascii_lower(character);
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

bool gt_starts_ignoring_case(const char *text, const char *prefix) {
    for (; *prefix; prefix++)
        if (gt_ascii_lower(*text++) != gt_ascii_lower(*prefix)) return false;
    return true;
}

bool gt_equal_ignoring_case(const char *a, const char *b) {
    return gt_starts_ignoring_case(a, b) && a[strlen(b)] == '\0';
}

int gt_utf8_decode(const char **text) {
    /* Indexed by the number of continuation bytes. */
    static const int smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return GT_UTF8_INVALID;
    int continuations = 1 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    int code_point = bytes[0] & (0x3F >> continuations);
    for (int i = 1; i <= continuations; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return GT_UTF8_INVALID;
        code_point = code_point << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    if (code_point < smallest[continuations] || code_point > 0x10FFFF || is_surrogate)
        return GT_UTF8_INVALID;
    *text += continuations;
    return code_point;
}

char *gt_utf8_encode(char *to, int code_point) {
    int continuations = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    int length_bits = continuations > 0 ? (0xFF80 >> continuations) & 0xFF : 0;
    *to++ = (char)(length_bits | code_point >> (6 * continuations));
    while (continuations-- > 0)
        *to++ = (char)(0x80 | ((code_point >> (6 * continuations)) & 0x3F));
    return to;
}

const char *gt_utf8_find_invalid(const char *text) {
    const char *end = text + strlen(text);
    while (text < end) {
        /* Most text is ASCII, which can be skipped eight bytes at a time. */
        uint64_t bytes = UINT64_MAX;
        if (end - text >= (ptrdiff_t)sizeof bytes) memcpy(&bytes, text, sizeof bytes);
        if ((bytes & 0x8080808080808080U) == 0)
            text += sizeof bytes;
        else if (gt_utf8_decode(&text) == GT_UTF8_INVALID)
            return text - 1;
    }
    return NULL;
}

const char *gt_after_utf8_mark(const char *text) {
    static const char mark[] = "\xEF\xBB\xBF";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

static int edit_distance_length(const char *text) {
    int length = 0;
    while (length < GT_EDIT_MAX_BYTES && text[length])
        length++;
    return length;
}

int gt_edit_distance(const char *typed, const char *name, gt_edit_scope scope) {
    int rows = edit_distance_length(typed);
    int columns = edit_distance_length(name);
    bool whole = scope == GT_EDIT_WHOLE;
    /* The last three rows of the Wagner-Fischer table. A substring may start anywhere for free. */
    int table[3][GT_EDIT_MAX_BYTES + 1] = {{0}};
    for (int j = 0; whole && j <= columns; j++)
        table[0][j] = j;
    for (int i = 1; i <= rows; i++) {
        int *row = table[i % 3];
        const int *above = table[(i + 2) % 3];
        const int *two_above = table[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= columns; j++) {
            int differs = gt_ascii_lower(typed[i - 1]) != gt_ascii_lower(name[j - 1]);
            row[j] = gt_imin(above[j - 1] + differs, gt_imin(above[j], row[j - 1]) + 1);
            if (whole && i > 1 && j > 1 && typed[i - 1] == name[j - 2] &&
                typed[i - 2] == name[j - 1])
                row[j] = gt_imin(row[j], two_above[j - 2] + 1);
        }
    }
    const int *last_row = table[rows % 3];
    int distance = last_row[columns];
    for (int j = 0; !whole && j < columns; j++)
        distance = gt_imin(distance, last_row[j]);
    return distance;
}

char *gt_format(gt_arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);
    char *text = length < 0 ? NULL : gt_arena_alloc(arena, (size_t)length + 1, 1);
    if (!text) return NULL;
    va_start(values, format);
    (void)vsnprintf(text, (size_t)length + 1, format, values);
    va_end(values);
    return text;
}
