/* The points with which a character's feet can touch the ground: a few vertices of each sole where
 * there is a mesh, and the foot's joints where there is none. */
#ifndef GT_FEET_SOLE_POINTS_H
#define GT_FEET_SOLE_POINTS_H

#include "scene/poser.h"

enum { GT_INFLUENCES = 4 }; /* the joints that move one vertex */

/* A skinned vertex or a joint. Its position is the weighted sum of `offsets`, each in the space of
 * its node. */
typedef struct gt_sole_point {
    gt_vec offsets[GT_INFLUENCES];
    double weights[GT_INFLUENCES];
    int nodes[GT_INFLUENCES];
    int influence_count;
    int patch;
} gt_sole_point;

/* Points that stand at one height when they are on the ground: a whole sole, or a single joint. */
typedef struct gt_patch {
    int node; /* the foot of a sole, or the joint */
    bool is_mesh;
} gt_patch;

typedef struct gt_sole_points {
    gt_sole_point *points;
    gt_patch *patches;
    int point_count, patch_count;
    double floor; /* the height of the lowest vertex in the rest pose; INFINITY with no mesh */
} gt_sole_points;

typedef enum gt_sole_source {
    GT_SOLES_FROM_MESH,  /* a foot that has no vertices falls back on its joints */
    GT_SOLES_FROM_JOINTS /* the skins' joints, or any node of a foot that has none of those */
} gt_sole_source;

/* Each foot is a node and all that hangs from it. `ground` turns the scene so that up is +Y. */
gait_status gt_sole_points_find(const gait_scene *scene, const gt_affine *ground, const int *feet,
                                int foot_count, gt_sole_source source, gt_arena *arena,
                                gt_sole_points *soles, gait_error *error);

static inline gt_vec gt_sole_point_position(const gt_sole_point *point, const gt_poser *poser) {
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < point->influence_count; i++) {
        gt_vec moved = gt_affine_point(&poser->nodes[point->nodes[i]].world, point->offsets[i]);
        sum = gt_vec_add(sum, gt_vec_scale(moved, point->weights[i]));
    }
    return sum;
}

#endif
