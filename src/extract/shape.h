/* From where a node went, its trace, to the motion that is taken from it. */
#ifndef GT_EXTRACT_SHAPE_H
#define GT_EXTRACT_SHAPE_H

#include "extract/subject.h"

/* The ground has risen if it ends this many character heights higher. One stair is about 0.1. */
#define GT_LEAST_RISE 0.08

/* What a trace amounts to under the subject's options. */
typedef struct gt_root_path {
    gt_vec offset; /* from its first place to its last; along the ground, unless `vertical` */
    double turn;
    double stray;       /* its greatest distance from the line of the offset, along the ground */
    double widest_turn; /* The largest angle by which it is ever turned from its first heading. */
    bool travels, turns;
} gt_root_path;

gt_root_path gt_root_path_of(const gt_subject *subject, const gt_keys *trace);

/* Whether a distance is travel and not sway. */
bool gt_is_travel(const gt_subject *subject, double distance);

/* Whether it walks well off its line and turns well round on the way, however it ends. */
bool gt_goes_round(const gt_subject *subject, const gt_root_path *course);

/* Whether a trace ends turned although it went straight, as hips do in a staggered stance. */
bool gt_turns_off_its_path(const gt_keys *trace, const gt_root_path *course);

/* The parts of a trace to take. */
typedef struct gt_channels {
    bool horizontal, turn, vertical;
    bool lateral; /* all travel along the ground, and not only that along the course */
} gt_channels;

/* Turns a trace into the motion that carries its first place along it. */
void gt_shape_motion(gt_channels channels, gt_keys *trace);

/* The yaw that would bring a direction of travel onto one of the character's axes, if that is
 * within `limit`; else 0. */
double gt_shape_snap(const gt_subject *subject, gt_vec direction, double limit);

#endif
