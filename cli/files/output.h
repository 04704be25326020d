/* Writing a file whole or not at all:
 *
 *     output file;
 *     if (!output_open(&file, path)) return false;
 *     fputs(text, file.stream);
 *     return output_close(&file);
 *
 * An interrupt in between takes effect at the end, and leaves no file. */
#ifndef CLI_FILES_OUTPUT_H
#define CLI_FILES_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

typedef struct output {
    FILE *stream;
    const char *path;
    const char *draft, *target; /* NULL for a pipe or a device, which is written to directly */
} output;

/* NULL and "-" are standard output. */
bool output_open(output *file, const char *path);

/* Whether more writing is worth while: nothing has failed, and no interrupt waits. */
bool output_is_sound(const output *file);

/* Puts the file in its place, or reports why not and removes it. */
bool output_close(output *file);

/* Removes the file instead, for a failure that has been reported, and returns false. */
bool output_abandon(output *file);

/* Opens, writes and closes. */
bool write_file(const char *path, const void *bytes, size_t size);

#endif
