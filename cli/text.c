/* The command's memory, messages, tables and paragraphs. */
#include "text.h"

#include <gait/convert.h>

#include <errno.h>
#include <stdint.h>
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

const char *for_terminal(const char *text) {
    size_t size = 6 * strlen(text) + 1;
    char *escaped = allocate(size, 1);
    gait_text_escape(text, escaped, size);
    return escaped;
}

const char *did_you_mean(const char *prefix, const char *word) {
    return word ? format("; did you mean \"%s%s\"?", prefix, word) : "";
}

const char *rounded(double value, int decimals) {
    const char *text = format("%.*f", decimals, value);
    return text + (text[0] == '-' && !strpbrk(text, "123456789"));
}

const char *counted(int count, const char *noun) {
    return format("%d %s%s", count, noun, count == 1 ? "" : "s");
}

static const char filled[] = "##############################";

static int shown; /* The width of the bar that is showing, in columns. */

void progress_show(int done, int total, const char *noun) {
    if (total < 2) return;
    int width = sizeof filled - 1;
    int length = (int)((double)done / total * width);
    shown = fprintf(stderr, "\r[%-*.*s] %d of %d %s", width, length, filled, done, total, noun);
    fflush(stderr);
}

void progress_hide(void) {
    if (shown > 0) fprintf(stderr, "\r%*s\r", shown, "");
    shown = 0;
}

static const char *help_command = "gait --help";

PRINTF_LIKE(2, 0)
static void print_message(const char *label, const char *pattern, va_list values) {
    progress_hide();
    fflush(stdout); /* This keeps the order if both streams go to the same file. */
    fprintf(stderr, "gait: %s%s\n", label, for_terminal(format_list(pattern, values)));
    fflush(stderr);
}

void report(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    print_message("", pattern, values);
    va_end(values);
}

void notice(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    print_message("notice: ", pattern, values);
    va_end(values);
}

void point_at_help(void) {
    fprintf(stderr, "Try \"%s\".\n", help_command);
}

void refuse(const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    print_message("", pattern, values);
    va_end(values);
    point_at_help();
    exit(EXIT_BAD_USAGE);
}

void report_usage_of(const char *subcommand) {
    help_command = format("gait %s --help", subcommand);
}

int exit_code(bool succeeded) {
    if (fflush(stdout) != 0)
        succeeded = FAIL("cannot write to standard output: %s", strerror(errno));
    else if (ferror(stdout))
        succeeded = FAIL("cannot write to standard output");
    return succeeded ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}

enum { GAP = 2 }; /* Spaces between columns. */

void table_add(table *rows, const char *const *cells) {
    if (rows->cell_count == 0)
        for (int i = 0; i < rows->column_count; i++)
            APPEND(rows->cells, rows->cell_count, rows->columns[i].title);
    for (int i = 0; i < rows->column_count; i++)
        APPEND(rows->cells, rows->cell_count, for_terminal(cells[i]));
}

void table_print(const table *rows, FILE *stream) {
    int *widths = allocate((size_t)rows->column_count, sizeof *widths);
    for (int i = 0; i < rows->cell_count; i++) {
        int width = gait_text_width(rows->cells[i]);
        int column = i % rows->column_count;
        if (width > widths[column]) widths[column] = width;
    }
    for (int i = 0; i < rows->cell_count; i++) {
        int column = i % rows->column_count;
        int spare = widths[column] - gait_text_width(rows->cells[i]);
        int before = rows->columns[column].numeric ? spare : 0;
        fprintf(stream, "%*s%s", before, "", rows->cells[i]);
        if (column + 1 < rows->column_count)
            fprintf(stream, "%*s", spare - before + GAP, "");
        else
            fputc('\n', stream);
    }
}

void print_labelled(FILE *stream, const char *label, int indent, const char *text) {
    label = for_terminal(label);
    fputs(label, stream);
    int column = gait_text_width(label);
    bool line_is_full = column > 0 && column + GAP > indent;
    char *words = format("%s", for_terminal(text));
    for (char *word = strtok(words, " "); word; word = strtok(NULL, " ")) {
        int width = gait_text_width(word);
        if (line_is_full || (column > indent && column + 1 + width > LINE_WIDTH)) {
            fputc('\n', stream);
            column = 0;
            line_is_full = false;
        }
        int spaces = column > indent ? 1 : indent - column;
        fprintf(stream, "%*s%s", spaces, "", word);
        column += spaces + width;
    }
    fputc('\n', stream);
}
