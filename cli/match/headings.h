/* What the heading of a route's column says: "Time (ms)", "x_pos", "PositionZ", "yaw in degrees".
 */
#ifndef CLI_MATCH_HEADINGS_H
#define CLI_MATCH_HEADINGS_H

#include "match/cells.h"

typedef enum route_field {
    FIELD_TIME,
    FIELD_X,
    FIELD_Z,
    FIELD_YAW,
    FIELD_Y, /* read only to tell whether it is up */
    FIELDS,
    /* Headings that are not read, but are worth a word. */
    FIELD_FRAME,
    FIELD_DIRECTION, /* an angle that may have any zero and either sense */
    FIELD_NONE
} route_field;

typedef struct heading {
    char text[CELL_SIZE];
    route_field field;
    /* Seconds, metres or radians in one of its units: 0 if it names none, and NaN if it names one
     * that cannot be converted. */
    double unit;
    bool qualified; /* it has other words too, as "x_hips" has, so a plain "x" comes first */
} heading;

/* A velocity, or any other quantity that is only named after a field, is FIELD_NONE. */
heading heading_read(const char *cell);

#endif
