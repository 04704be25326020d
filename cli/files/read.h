/* Reading a whole file that the library does not read for us. */
#ifndef CLI_FILES_READ_H
#define CLI_FILES_READ_H

#include <stddef.h>

/* The bytes, aligned as malloc's and followed by a zero; or NULL, once the fault is reported. */
char *read_file(const char *path, size_t largest, size_t *size);

/* Text as editors save it, in UTF-8 or UTF-16, as UTF-8 without a byte order mark; or NULL. */
const char *read_text(const char *path, size_t largest);

#endif
