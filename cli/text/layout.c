#include "text/layout.h"

#include "base/memory.h"
#include "text/escape.h"

#include <string.h>

enum { GAP = 2 }; /* spaces between columns */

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
        int width = text_width(rows->cells[i]), column = i % rows->column_count;
        if (width > widths[column]) widths[column] = width;
    }
    for (int i = 0; i < rows->cell_count; i++) {
        int column = i % rows->column_count, spare = widths[column] - text_width(rows->cells[i]);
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
    int column = text_width(label);
    bool line_is_full = column > 0 && column + GAP > indent;
    char *rest = NULL, *words = format("%s", for_terminal(text));
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        int width = text_width(word);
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
