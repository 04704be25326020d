/* What only a baked clip can have, as it can look ahead: feet held in the middle of where they
 * slid, and then a brief average over time, which hides the jitter that faster play magnifies. */
#ifndef CLI_MATCH_POLISH_H
#define CLI_MATCH_POLISH_H

#include "clips/document.h"

typedef struct polish {
    const char *name;
    double seconds;
    double softening; /* the spread of the average, in seconds */
    int steps;        /* between the keys */
    bool locks;
} polish;

/* Appends a polished version of the last animation of a compiled document's scene. */
gait_status polish_last(document *opened, const polish *how, gait_error *error);

#endif
