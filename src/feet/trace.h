/* A trace is the position and yaw of a node over time. These functions summarize a trace, and
 * turn it into the motion that is extracted from it. */
#ifndef GT_FEET_TRACE_H
#define GT_FEET_TRACE_H

#include "feet/input.h"

/* The ground has risen if it ends this many character heights higher. One stair is about 0.1. */
#define GT_LEAST_RISE 0.08

/* A stride swings the hips and the feet by up to this angle on a straight path. */
#define GT_STRIDE_TWIST (25 * GT_DEGREE)

/* The summary of a trace, under the options of the analysis. */
typedef struct gt_root_path {
    /* From its first position to its last. It lies along the ground, unless the `vertical`
     * option is on. */
    gt_vec offset;
    double yaw;
    double deviation;  /* Its greatest distance from the line of `offset`, along the ground. */
    double widest_yaw; /* The largest yaw that it ever has from its first heading. */
    bool travels, turns;
} gt_root_path;

gt_root_path gt_root_path_of(const gt_analysis_input *input, const gt_keys *trace);

/* Whether a distance is travel and not sway. */
bool gt_is_travel(const gt_analysis_input *input, double distance);

/* Whether a path goes well off its line and turns well around on the way, however it ends. */
bool gt_goes_round(const gt_analysis_input *input, const gt_root_path *root_path);

/* Whether a trace ends turned although it went straight, as hips do in a staggered stance. */
bool gt_turns_off_its_path(const gt_keys *trace, const gt_root_path *root_path);

/* The parts of a trace to extract. */
typedef struct gt_extracted_parts {
    bool horizontal, yaw, vertical;
    /* Extracts all travel along the ground, and not only that along the net direction. */
    bool lateral;
} gt_extracted_parts;

/* Turns a trace, in place, into the motion that carries its first position along it. */
void gt_trace_to_motion(gt_extracted_parts channels, gt_keys *trace);

/* The yaw that would bring a direction of travel onto one of the character's axes, or 0 if that
 * is more than `limit`. */
double gt_snap_yaw(const gt_analysis_input *input, gt_vec direction, double limit);

#endif
