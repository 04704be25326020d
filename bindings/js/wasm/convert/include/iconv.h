/* Stands in for iconv in WebAssembly, where the host's TextDecoder does the work
 * (src/convert/codecs.ts). It has what libgait-io uses: a whole text, from UTF-16 with a byte order
 * mark to UTF-8. wasi-libc's own garbles all that is not ASCII. */
#ifndef GAIT_JS_ICONV_H
#define GAIT_JS_ICONV_H

#include <stddef.h>

typedef const char *iconv_t; /* The name of the source's encoding. */

#define iconv_open(to, from) (from)
#define iconv_close(converter) ((void)(converter))

/* Returns the size of the result, or -1 if the text is not valid. */
__attribute__((import_module("codecs"), import_name("utf16ToUtf8"))) int
host_to_utf8(const char *from, size_t size, char *to, size_t room);

static inline size_t iconv(iconv_t converter, char **from, size_t *unread, char **to,
                           size_t *room) {
    (void)converter;
    int size = host_to_utf8(*from, *unread, *to, *room);
    if (size < 0) return (size_t)-1;
    *to += size;
    return 0;
}

#endif
