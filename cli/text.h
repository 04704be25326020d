/* Memory, messages and text for the terminal. What is allocated here lasts until the process ends,
 * which is after the work on one file. Running out of it ends the command with a message. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* On MinGW, "printf" means Microsoft's format, which this build does not use. */
#ifdef __MINGW32__
#define PRINTF_LIKE(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#else
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Appends to an array that began as NULL with a count of 0, and that only this macro has grown. */
#define APPEND(array, count, item)                                                                 \
    ((array) = make_room(array, count, sizeof *(array)), (array)[count] = (item), (void)(count)++)

/* `count` items, zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

void *make_room(void *array, int count, size_t size) __attribute__((returns_nonnull));

char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);

char *format_list(const char *pattern, va_list values) PRINTF_LIKE(1, 0);

enum { EXIT_BAD_INPUT = 1, EXIT_BAD_USAGE = 2 };

/* Reports an error on standard error, and gives false. It is a macro so that analysers see that. */
#define FAIL(...) (report(__VA_ARGS__), false)

void report(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Something that the user should hear, and that is no error. */
void notice(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Tells the user where to find the help. */
void point_at_help(void);

/* Ends the command for bad usage, and points at the help. */
_Noreturn void refuse(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* Names the subcommand whose help `refuse` points at. */
void report_usage_of(const char *subcommand);

/* Flushes standard output, and gives the exit code of work that went well or did not. */
int exit_code(bool succeeded);

#define DEGREE (3.14159265358979323846 / 180)

/* Shows control characters and invalid bytes as \x1b or \u202e. */
const char *for_terminal(const char *text);

/* A fixed number of decimals, and never "-0.00". */
const char *rounded(double value, int decimals);

/* "1 clip", "2 clips". */
const char *counted(int count, const char *noun);

/* Gives '; did you mean "PREFIXWORD"?', or "" if the word is NULL. */
const char *did_you_mean(const char *prefix, const char *word);

/* Shows a progress bar on standard error, which should be a terminal. */
void progress_show(int done, int total, const char *noun);

/* Takes the bar away, if one is showing, so that something else can be printed. */
void progress_hide(void);

/* Lines are wrapped at a fixed width, so that output is the same wherever it goes. */
enum { LINE_WIDTH = 100 };

typedef struct table_column {
    const char *title;
    bool numeric; /* Numbers are aligned to the right. */
} table_column;

/* Start one as {columns, column_count}. */
typedef struct table {
    const table_column *columns;
    int column_count, cell_count;
    const char **cells;
} table;

/* Adds a row of any text, a cell for each column. */
void table_add(table *rows, const char *const *cells);

void table_print(const table *rows, FILE *stream);

/* Prints a label, and any text wrapped beside it from the column `indent`. */
void print_labelled(FILE *stream, const char *label, int indent, const char *text);

#endif
