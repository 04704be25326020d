/* Tables and paragraphs for terminals. */
#ifndef CLI_TEXT_LAYOUT_H
#define CLI_TEXT_LAYOUT_H

#include <stdbool.h>
#include <stdio.h>

/* Lines are wrapped at a fixed width, so that output is the same wherever it goes. */
enum { LINE_WIDTH = 100 };

typedef struct table_column {
    const char *title;
    bool numeric; /* aligned to the right */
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
