#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct block {
    struct block *previous;
    max_align_t items[];
} block;

/* Blocks are chained so that leak checkers report only what the library's objects lose. */
static block *volatile latest;

void *allocate(size_t count, size_t size) {
    block *made = NULL;
    if (count <= SIZE_MAX / 2 / size) made = calloc(1, sizeof *made + count * size);
    if (!made) {
        fputs("gait: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    made->previous = latest;
    latest = made;
    return made->items;
}

void *make_room(void *array, int count, size_t size) {
    if (count == 0) return allocate(1, size);
    /* The capacity is the next power of two, so it need not be stored. */
    if (count & (count - 1)) return array;
    return memcpy(allocate(2 * (size_t)count, size), array, (size_t)count * size);
}

char *format_list(const char *pattern, va_list values) {
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, pattern, again);
    va_end(again);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = allocate(size, 1);
    vsnprintf(text, size, pattern, values);
    return text;
}

char *format(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    char *text = format_list(pattern, values);
    va_end(values);
    return text;
}
