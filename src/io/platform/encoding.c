/* Converts text to UTF-8 with iconv. See encoding.h. */
#include "io/platform/encoding.h"

#include <iconv.h>
#include <stdio.h>

/* Replaces `text` with its conversion, which is in the arena and followed by a zero. */
static gait_status convert_utf16(gt_arena *arena, gt_bytes *text, gait_error *error) {
    size_t room = text->size / 2 * 3; /* Two bytes of UTF-16 are at most three of UTF-8. */
    char *converted = gt_arena_alloc(arena, room + 1, 1);
    if (!converted) return GT_NO_MEMORY(error);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                       "byte 0: this system cannot convert UTF-16 text; save it as UTF-8");
    char *from = (char *)text->data;
    char *to = converted;
    size_t unread = text->size;
    bool valid = iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (!valid)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte %zu: it is not a text file in valid UTF-16",
                       text->size - unread);
    *text = (gt_bytes){(unsigned char *)converted, (size_t)(to - converted)};
    return GAIT_OK;
}

gait_status gt_text_to_utf8(gt_arena *arena, const unsigned char *bytes, size_t size,
                            const char **text, gait_error *error) {
    gt_bytes utf8 = {(unsigned char *)bytes, size};
    if (gt_has_utf16_mark(bytes)) GT_TRY(convert_utf16(arena, &utf8, error));
    /* A string ends at its first zero, so any text after one would be lost without a word. */
    for (size_t i = strlen((const char *)utf8.data); i < utf8.size; i++)
        if (utf8.data[i] > ' ')
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "byte %zu: it is not a text file, or is UTF-16 without a byte order "
                           "mark; save it as UTF-8",
                           i);
    *text = gt_after_utf8_mark((const char *)utf8.data);
    return GAIT_OK;
}

size_t gt_text_escape_invalid(char *to, const char *text) {
    char *end = to;
    while (*text) {
        unsigned char byte = (unsigned char)*text;
        int code_point = gt_utf8_decode(&text);
        if (code_point == GT_UTF8_INVALID)
            end += snprintf(end, GT_ESCAPED_BYTE_SIZE + 1, "%%%02X", byte);
        else
            end = gt_utf8_encode(end, code_point);
    }
    *end = 0;
    return (size_t)(end - to);
}

gait_status gt_text_require_utf8(const char *text, gait_error *error) {
    const char *invalid = gt_utf8_find_invalid(text);
    if (!invalid) return GAIT_OK;
    size_t line = 1;
    for (const char *at = text; at < invalid; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return GT_FAIL(error, GAIT_ERROR_DATA,
                   "line %zu: the byte 0x%02X is not UTF-8, and the file does not say which "
                   "encoding it has; save it as UTF-8",
                   line, (unsigned char)*invalid);
}
