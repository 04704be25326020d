/* What a take's poses show, which its file does not say: the way up, and frames that are junk. */
#ifndef GT_IO_BVH_FIGURE_H
#define GT_IO_BVH_FIGURE_H

#include "io/bvh/take.h"

typedef struct gt_bvh_figure {
    const gt_bvh_take *take;
    int hips;         /* joints before it only stand on the ground, and are no part of the body */
    gt_vec *places;   /* of each joint, in the frame that was last posed */
    gt_quat *turns;   /* likewise */
    gt_vec rest_span; /* of the body along each axis, at rest */
    gt_vec span;      /* the same over the take, as a median */
    gt_vec floor_gap; /* between zero and the body's least coordinate, as a median */
    double size;      /* the largest span: about a standing height */
} gt_bvh_figure;

gait_status gt_bvh_measure(gt_bvh_take *take, gt_bvh_figure *figure, gait_error *error);

/* Sets `places` for a frame, or for the rest pose if it is GAIT_NONE. Scale is left out. */
void gt_bvh_pose(gt_bvh_figure *figure, int frame);

bool gt_bvh_is_z_up(const gt_bvh_figure *figure);

/* Narrows the take's `first` and `last` past jumps at its ends, and tells the scene of all jumps.
 */
gait_status gt_bvh_find_jumps(gt_bvh_take *take, gt_bvh_figure *figure, bool keep_first_frame,
                              gait_scene *scene, gait_error *error);

/* Of a few numbers, which it sorts. */
double gt_bvh_median(double *numbers, int count);

#endif
