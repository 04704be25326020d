/* Finds where a body's meshes meet the ground, at two levels of detail: the rest mesh and the sole
 * points. */
#ifndef GT_FEET_SOLES_H
#define GT_FEET_SOLES_H

#include "feet/input.h"

/* The rest mesh is a coarse copy of the whole body's vertices, from which the feet are chosen.
 * Each vertex is taken to move rigidly with the joint that has most of its weight. */

enum { GT_SOLE_POINTS = 8 }; /* The number of points around the rim of a sole. */

typedef struct gt_rest_vertex {
    gait_vec3 position; /* In the rest pose. */
    int next;           /* The next vertex of the same joint, or GAIT_NONE. */
} gt_rest_vertex;

typedef struct gt_rest_mesh {
    gt_rest_vertex *vertices;
    int *firsts; /* By node: its first vertex, or GAIT_NONE. */
    int count;
} gt_rest_mesh;

/* Reads a few thousand vertices, evenly chosen, of the meshes that the body's joints move. */
gait_status gt_rest_mesh_read(const gt_analysis_input *input, const gt_poser *rest, gt_arena *arena,
                              gt_rest_mesh *rest_mesh, gait_error *error);

/* The lowest of a node's vertices in the rest pose, or NULL if it has none. */
const gait_vec3 *gt_rest_mesh_bottom(const gt_rest_mesh *rest_mesh, int node);

/* Writes the rim of a node's underside, in the node's space. Returns false, and writes nothing,
 * if the node has no vertices or no size. */
bool gt_rest_mesh_rim(const gt_rest_mesh *rest_mesh, const gt_poser *rest, int node,
                      gt_vec rim[GT_SOLE_POINTS]);

/* Sole points are the points with which the chosen feet can touch the ground: a few exactly
 * skinned vertices of each sole where there is a mesh, and the foot's joints where there is
 * none. */

enum { GT_INFLUENCES = 4 }; /* The number of joints that move one vertex. */

/* A skinned vertex or a joint. Its position is the weighted sum of `offsets`, each in the space of
 * its node. */
typedef struct gt_sole_point {
    gt_vec offsets[GT_INFLUENCES];
    double weights[GT_INFLUENCES];
    int nodes[GT_INFLUENCES];
    int influence_count;
    int patch;
} gt_sole_point;

/* A patch is a set of points that stand at one height when they are on the ground: a whole sole,
 * or a single joint. */
typedef struct gt_patch {
    int node; /* The foot of a sole, or the joint. */
    bool is_mesh;
} gt_patch;

typedef struct gt_sole_points {
    gt_sole_point *points;
    gt_patch *patches;
    int point_count, patch_count;
    /* The height of the lowest vertex in the rest pose, or INFINITY if there is no mesh. */
    double floor;
} gt_sole_points;

typedef enum gt_sole_source {
    GT_SOLES_FROM_MESH,  /* A foot that has no vertices falls back on its joints. */
    GT_SOLES_FROM_JOINTS /* The skins' joints, or every node of a foot that has none of those. */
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
