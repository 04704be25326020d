/* Stands in for iconv, which Windows lacks, with Windows's own conversions. It has what encoding.c
 * uses: a whole text, from UTF-16 with a byte order mark, to UTF-8. */
#ifndef GT_IO_PLATFORM_WINDOWS_ICONV_H
#define GT_IO_PLATFORM_WINDOWS_ICONV_H

#include <stdbool.h>
#include <stdlib.h>
#include <windows.h>

typedef const char *iconv_t; /* The name of the source's encoding. */

#define iconv_open(to, from) (from)
#define iconv_close(converter) ((void)(converter))

static inline size_t iconv(iconv_t converter, char **from, size_t *unread, char **to,
                           size_t *room) {
    (void)converter;
    const unsigned char *bytes = (const unsigned char *)*from;
    bool is_big_endian = bytes[0] == 0xFE;
    if (*unread > INT_MAX / 2 || *unread % 2 != 0) return (size_t)-1;
    int count = (int)(*unread / 2 - 1);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (!wide) return (size_t)-1;
    for (int i = 0; i < count; i++)
        wide[i] = bytes[2 * i + 2 + is_big_endian] | bytes[2 * i + 3 - is_big_endian] << 8;
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, count, *to, (int)*room,
                                   NULL, NULL);
    free(wide);
    *to += size;
    return size > 0 || count == 0 ? 0 : (size_t)-1;
}

#endif
