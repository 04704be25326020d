/* A scene's skeleton as BVH can hold it: one root, no scale, and no joint rotated at rest. Each
 * joint stays where it is in the scene, with its axes turned to be the scene's in the rest pose. */
#ifndef GT_IO_BVH_LAYOUT_H
#define GT_IO_BVH_LAYOUT_H

#include "scene/poser.h"

typedef struct gt_bvh_bone {
    int node;   /* GAIT_NONE for a root that was added above several */
    int parent; /* an earlier bone, or GAIT_NONE */
    int depth, children;
    bool is_end;    /* written as an end site */
    bool shifts;    /* it needs position channels */
    gt_vec offset;  /* from its parent, at rest */
    gt_quat unrest; /* undoes its rest rotation in the scene */
    /* In the frame that was last posed: */
    gt_vec place, position; /* in the scene, and from its parent */
    gt_quat turn, rotation; /* likewise */
} gt_bvh_bone;

typedef struct gt_bvh_layout {
    gt_poser poser;
    gt_bvh_bone *bones; /* depth first */
    int bone_count, frame_count;
    double from, frame_time;
} gt_bvh_layout;

/* A NULL animation is one frame of the rest pose. */
gait_status gt_bvh_lay_out(const gait_scene *scene, const gt_animation *animation, gt_arena *arena,
                           gt_bvh_layout *layout, gait_error *error);

void gt_bvh_layout_seek(gt_bvh_layout *layout, int frame);

#endif
