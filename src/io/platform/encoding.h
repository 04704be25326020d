/* Turns the bytes of a text file into UTF-8. This is the only part of the platform that the
 * formats call. */
#ifndef GT_IO_PLATFORM_ENCODING_H
#define GT_IO_PLATFORM_ENCODING_H

#include "io/files.h"

/* Whether bytes that are followed by a zero start with a UTF-16 byte order mark. */
static inline bool gt_has_utf16_mark(const unsigned char *bytes) {
    return (bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] == 0xFE && bytes[1] == 0xFF);
}

/* Gives a file's text as a UTF-8 string with no byte order mark. `bytes` must be followed by a
 * zero. The text points into them if they need no conversion, and otherwise into the arena.
 *
 * A file that starts with a UTF-16 byte order mark is converted, and any other is taken as UTF-8.
 * Zero bytes are an error, unless they only pad the end of the file. Errors do not name the file.
 */
gait_status gt_text_to_utf8(gt_arena *arena, const unsigned char *bytes, size_t size,
                            const char **text, gait_error *error);

enum { GT_ESCAPED_BYTE_SIZE = 3 };

/* Copies a text, with each byte that is not UTF-8 written as "%E9". `to` needs room for
 * GT_ESCAPED_BYTE_SIZE times its length, and a zero. Returns the length of the copy. */
size_t gt_text_escape_invalid(char *to, const char *text);

/* Fails, naming the line, unless a text is valid UTF-8. It is for JSON, which must be. */
gait_status gt_text_require_utf8(const char *text, gait_error *error);

#endif
