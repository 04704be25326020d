#include "files/read.h"

#include "base/report.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { PIPE_GUESS = 4096 }; /* bytes to start with where a file has no size */

/* Stops once there is more than `largest`. */
static char *read_stream(FILE *stream, size_t room, size_t largest, size_t *size) {
    char *bytes = allocate(room + 1, 1);
    *size = fread(bytes, 1, room, stream);
    while (*size == room && room <= largest) {
        room *= 2;
        bytes = memcpy(allocate(room + 1, 1), bytes, *size);
        *size += fread(bytes + *size, 1, room - *size, stream);
    }
    return bytes;
}

char *read_file(const char *path, size_t largest, size_t *size) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        report("%s: %s", path, strerror(errno));
        return NULL;
    }
    struct stat facts;
    char *bytes = NULL;
    *size = fstat(fileno(stream), &facts) == 0 ? (size_t)facts.st_size : 0;
    if (*size <= largest) bytes = read_stream(stream, *size + PIPE_GUESS, largest, size);
    const char *fault = ferror(stream) ? strerror(errno) : NULL;
    fclose(stream);
    if (*size > largest) fault = format("larger than the limit of %zu MiB", largest >> 20);
    if (fault) report("%s: %s", path, fault);
    return fault ? NULL : bytes;
}

/* NULL if it is not valid. */
static char *from_utf16(char *bytes, size_t *size) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) return NULL;
    size_t room = 2 * *size;
    char *text = allocate(room + 1, 1), *end = text;
    bool valid = iconv(converter, &bytes, size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *size = (size_t)(end - text);
    return valid ? text : NULL;
}

const char *read_text(const char *path, size_t largest) {
    size_t size;
    char *text = read_file(path, largest, &size);
    if (!text) return NULL;
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0)
        text = from_utf16(text, &size);
    if (!text || strlen(text) != size) {
        report("%s: not a text file", path);
        return NULL;
    }
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}
