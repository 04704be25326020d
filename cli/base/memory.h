/* Memory that lasts until the process ends, which is one file's work. Running out of it ends the
 * command with a message. Not for the jobs of share_work. */
#ifndef CLI_BASE_MEMORY_H
#define CLI_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Appends to an array that began as NULL with a count of 0, and that only this macro has grown. */
#define APPEND(array, count, item)                                                                 \
    ((array) = make_room(array, count, sizeof *(array)), (array)[count] = (item), (void)(count)++)

/* `count` items, zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

void *make_room(void *array, int count, size_t size) __attribute__((returns_nonnull));

char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);

char *format_list(const char *pattern, va_list values) PRINTF_LIKE(1, 0);

#endif
