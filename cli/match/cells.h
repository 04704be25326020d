/* Rows and cells of CSV. */
#ifndef CLI_MATCH_CELLS_H
#define CLI_MATCH_CELLS_H

#include <stdbool.h>

enum { CELL_SIZE = 128 }; /* no heading or number is longer; a longer cell is cut */

typedef struct cell_reader {
    const char *next;
    int line; /* of `next`, from 1 */
    char separator;
    bool row_ended;
} cell_reader;

/* Reads a cell, without its quotes and the spaces around it, and notes whether its row ends. */
void cell_read(cell_reader *reader, char cell[CELL_SIZE]);

/* Reads a number with a decimal point or comma, and any grouping of thousands. */
bool cell_number(const char *cell, double *value);

#endif
