/* Reads a route from CSV, as programs and spreadsheets save it. csv.c reads cells and headings, and
 * route_csv.c builds the route from them. */
#ifndef GT_CONVERT_DRIVE_CSV_H
#define GT_CONVERT_DRIVE_CSV_H

#include "control/route.h"
#include "convert/job.h"

enum { CELL_SIZE = 128 }; /* No heading or number is longer. A longer cell is cut off. */

typedef struct gt_cell_reader {
    const char *next;
    int line; /* The line that `next` is on, from 1. */
    char separator;
    bool row_ended;
} gt_cell_reader;

/* Reads a cell, without its quotes and the spaces around it, and notes whether its row ends. */
void gt_cell_read(gt_cell_reader *reader, char cell[CELL_SIZE]);

/* Reads a number with a decimal point or comma, and any grouping of thousands. */
bool gt_cell_number(const char *cell, double *value);

typedef enum route_field {
    FIELD_TIME,
    FIELD_X,
    FIELD_Z,
    FIELD_YAW,
    FIELD_Y, /* Read only to check that it is the up axis. */
    FIELDS,
    /* These are not read, but a message mentions them. */
    FIELD_FRAME,
    FIELD_DIRECTION, /* An angle whose zero and direction are not known. */
    FIELD_NONE
} route_field;

typedef struct heading {
    char text[CELL_SIZE];
    route_field field;
    /* Seconds, metres or radians in one of its units: 0 if it names none, and NaN if it names one
     * that cannot be converted. */
    double unit;
    bool qualified; /* It has other words too, as "x_hips" does, so a plain "x" is preferred. */
} heading;

/* Parses a heading such as "Time (ms)", "x_pos" or "yaw in degrees". A velocity, or any other
 * quantity that is only named after a field, is FIELD_NONE. */
heading gt_heading_read(const char *cell);

/* An error names the line. */
bool gt_route_parse(gait_job *job, const char *path, const char *text, gt_timed_route *route);

#endif
