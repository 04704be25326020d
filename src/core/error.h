/* Error reporting: macros that fill a gait_error and propagate a gait_status. */
#ifndef GT_CORE_ERROR_H
#define GT_CORE_ERROR_H

#include <gait/base.h>

#if defined(__MINGW32__) && !defined(__clang__)
/* On MinGW, "printf" checks against a C library without %zu. C11 mode links a newer one. */
#define GT_PRINTF(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#elif defined(__GNUC__)
#define GT_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define GT_PRINTF(pattern, first)
#endif

/* Returns from the calling function if a step fails. */
#define GT_TRY(step)                                                                               \
    do {                                                                                           \
        gait_status gt_try_status = (step);                                                        \
        if (gt_try_status != GAIT_OK) return gt_try_status;                                        \
    } while (0)

/* Fills `error`, which may be NULL, and evaluates to `status`. It is a macro so that static
 * analysers can see the result. */
#define GT_FAIL(error, status, ...) (gt_error_set(error, status, __VA_ARGS__), status)

#define GT_NO_MEMORY(error) GT_FAIL(error, GAIT_ERROR_MEMORY, "out of memory")

void gt_error_set(gait_error *error, gait_status status, const char *format, ...) GT_PRINTF(3, 4);

/* Prefixes an existing error's message with its location and ": ". */
void gt_error_within(gait_error *error, const char *format, ...) GT_PRINTF(2, 3);

/* Appends to the string in `text`. What does not fit is cut off between two UTF-8 characters. */
void gt_append(char *text, size_t size, const char *format, ...) GT_PRINTF(3, 4);

#endif
