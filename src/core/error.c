/* Formats error messages into fixed buffers, and truncates them on UTF-8 boundaries. */
#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool is_utf8_continuation(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Drops the last character of a truncated string, which may be incomplete, unless it is ASCII. */
static void drop_cut_character(char *text) {
    size_t length = strlen(text);
    while (length > 0 && is_utf8_continuation(text[length - 1]))
        length--;
    if (length > 0 && (unsigned char)text[length - 1] >= 0xC0) length--;
    text[length] = '\0';
}

GT_PRINTF(3, 0)
static void append_formatted(char *text, size_t size, const char *format, va_list values) {
    size_t used = strlen(text);
    int wanted = vsnprintf(text + used, size - used, format, values);
    if (wanted < 0 || (size_t)wanted >= size - used) drop_cut_character(text);
}

void gt_append(char *text, size_t size, const char *format, ...) {
    va_list values;
    va_start(values, format);
    append_formatted(text, size, format, values);
    va_end(values);
}

void gt_error_set(gait_error *error, gait_status status, const char *format, ...) {
    if (!error) return;
    va_list values;
    va_start(values, format);
    error->status = status;
    error->message[0] = '\0';
    append_formatted(error->message, sizeof error->message, format, values);
    va_end(values);
}

void gt_error_within(gait_error *error, const char *format, ...) {
    if (!error) return;
    gait_error inner = *error;
    va_list values;
    va_start(values, format);
    error->message[0] = '\0';
    append_formatted(error->message, sizeof error->message, format, values);
    va_end(values);
    gt_append(error->message, sizeof error->message, ": %s", inner.message);
}
