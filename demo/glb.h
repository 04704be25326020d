/* Just enough of a GLB writer for the character. It shares nothing with libgait-io, so that the
 * file is a fair test of that library's reader. It takes the machine to be little-endian. */
#ifndef DEMO_GLB_H
#define DEMO_GLB_H

#include <stdbool.h>
#include <stddef.h>

typedef struct glb_bytes {
    char *data;
    size_t size, capacity;
    bool failed; /* memory ran out */
} glb_bytes;

/* Starts zeroed. The caller prints the members of the top object into `json`, each with a comma
 * after it; the accessors and their storage are added on saving. */
typedef struct glb_file {
    glb_bytes json, accessors, views, binary;
    int accessor_count;
} glb_file;

typedef enum glb_use { GLB_DATA = 0, GLB_VERTICES = 34962, GLB_INDICES = 34963 } glb_use;

#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
void glb_print(glb_bytes *text, const char *format, ...);

/* Each stores `count` items of `width` numbers (1, 3, 4 or 16), and returns their accessor. */
int glb_floats(glb_file *file, const void *items, int count, int width, glb_use use);
int glb_shorts(glb_file *file, const void *items, int count, int width, glb_use use);

/* Writes the file and frees it. After a failure no file is left. */
bool glb_save(glb_file *file, const char *path);

#endif
