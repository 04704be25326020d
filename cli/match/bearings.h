/* The directions, from the way that a character faces, in which its clips travel. */
#ifndef CLI_MATCH_BEARINGS_H
#define CLI_MATCH_BEARINGS_H

#include <gait/gait.h>

enum { BEARINGS = 36 }; /* sectors, from straight ahead round to the left */

typedef struct bearings {
    double speeds[BEARINGS]; /* the highest in each sector */
    double fastest;
} bearings;

bearings bearings_of(const gait_database *database);

/* The least turn of the body that lets the clips travel at this angle from its facing, and at about
 * this speed. It is 0 if they can already. */
double bearings_turn(const bearings *of, double angle, double speed);

#endif
