/* Distance curves, as the command stores, plots and doubts them. */
#ifndef CLI_CURVE_CURVES_H
#define CLI_CURVE_CURVES_H

#include "clips/document.h"

#include <gait/curve.h>

/* What `gait curve` shows. */
typedef struct curve_view {
    const clip *clip;
    const gait_curve *curve;
    const char *marker;  /* its name */
    double sign;         /* -1 for a curve that rises */
    bool rates;          /* with the speed, velocity and turn-rate curves */
    const double *times; /* of the rows */
    int count;
} curve_view;

/* Adds to a compiled document's pack the curves that each clip turns out to have. */
bool curves_store(const document *compiled);

/* Writes an SVG picture. */
void curve_draw(const curve_view *view, FILE *stream);

/* Gives notice if a planted foot slips in a document's only clip: matching would keep that slip. */
void curve_tell_slip(const document *compiled);

#endif
