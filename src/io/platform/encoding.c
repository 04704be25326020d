/* Converts text to UTF-8 with iconv. See encoding.h. */
#include "io/platform/encoding.h"

#include <iconv.h>

/* Replaces `text` with its conversion, which is in the arena and followed by a zero. */
static gait_status convert(gt_arena *arena, const char *encoding, gt_bytes *text,
                           gait_error *error) {
    /* Neither Latin-1 nor UTF-16 more than doubles in size. */
    char *converted = gt_arena_alloc(arena, text->size + 1, 2);
    if (!converted) return GT_NO_MEMORY(error);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED,
                       "byte 0: this system cannot convert %s text; save it as UTF-8", encoding);
    char *from = (char *)text->data;
    char *to = converted;
    size_t unread = text->size;
    size_t room = 2 * text->size;
    bool valid = iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (!valid)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte %zu: it is not a text file in valid %s",
                       text->size - unread, encoding);
    *text = (gt_bytes){(unsigned char *)converted, (size_t)(to - converted)};
    return GAIT_OK;
}

/* The offset of the first printable byte that follows a zero, or 0 if there is none. */
static size_t find_text_after_zero(gt_bytes text) {
    for (size_t i = strlen((const char *)text.data); i < text.size; i++)
        if (text.data[i] > ' ') return i;
    return 0;
}

gait_status gt_text_to_utf8(gt_arena *arena, const unsigned char *bytes, size_t size,
                            const char **text, gait_error *error) {
    gt_bytes utf8 = {(unsigned char *)bytes, size};
    bool is_utf16 = gt_has_utf16_mark(bytes);
    bool has_utf8_mark = strncmp((const char *)bytes, GT_UTF8_MARK, strlen(GT_UTF8_MARK)) == 0;
    size_t stray = is_utf16 ? 0 : find_text_after_zero(utf8);
    if (stray > 0)
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "byte %zu: it is not a text file, or is UTF-16 without a byte order mark; "
                       "save it as UTF-8",
                       stray);
    if (is_utf16 || (!has_utf8_mark && !gt_utf8_is_valid((const char *)bytes)))
        GT_TRY(convert(arena, is_utf16 ? "UTF-16" : "ISO-8859-1", &utf8, error));
    if (is_utf16 && find_text_after_zero(utf8) > 0)
        return GT_FAIL(error, GAIT_ERROR_DATA, "byte 0: it is not a text file in valid UTF-16");
    *text = (const char *)utf8.data + (has_utf8_mark ? strlen(GT_UTF8_MARK) : 0);
    return GAIT_OK;
}
