/* The direction that a figure faces in any pose, for clips that are not compiled yet. facing.h
 * finds the axis that a skeleton's compiled clips share. */
#ifndef GT_RIG_HEADING_H
#define GT_RIG_HEADING_H

#include "motion/footfall.h"
#include "rig/figure.h"

/* The yaw that a described figure faces as it stands: along its toes, else along the +Z of `hips`,
 * which is that joint's transform, else along +Z. */
double gt_standing_heading(const gt_figure *figure, const gt_affine *hips);

/* Whether a described figure has these feet below its hips. The rest pose of some capture files is
 * only a heap of bones, which faces nowhere. */
bool gt_figure_stands_on(const gt_figure *figure, const gt_contact *feet, int count);

/* A pose of a figure, in whatever form the caller has it. */
typedef struct gt_figure_pose {
    const void *context;
    gt_vec (*position)(const void *context, int node);
} gt_figure_pose;

/* The mean heading of a biped over some poses: at right angles to the line between its hip sockets,
 * on the side that its toes point to. The standing pose need not face anywhere. */
typedef struct gt_biped_heading {
    const gt_figure *figure;
    int feet[2], sockets[2];
    gt_vec toes, across; /* Sums over the poses. */
} gt_biped_heading;

gt_biped_heading gt_biped_heading_begin(const gt_figure *figure, int foot, int other_foot);

/* Adds a pose, after rotating it by `yaw`. */
void gt_biped_heading_add(gt_biped_heading *heading, gt_figure_pose pose, double yaw);

/* Returns the heading as a yaw, or `fallback` if there are no toes. */
double gt_biped_heading_yaw(const gt_biped_heading *heading, double fallback);

#endif
