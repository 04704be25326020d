/* Places a skin's bind pose in the scene, and compares its feet with those of the rest pose. */
#include "feet/bind_pose.h"

/* The lengths below are fractions of the height of the bind pose. */

/* The joints of the feet are within this of the lowest one. */
static const double FOOT_BAND = 0.06;
/* Feet whose heights differ by more than this do not stand. */
static const double LIFTED_FOOT = 0.05;
/* A joint that is this near the vertical through the top one is a root or a socket, not a foot. */
static const double ON_AXIS = 0.005;
/* A pose raises or lowers the top joint by up to this. A mesh that is farther from the scene's
 * floor was not made to stand on it. */
static const double MOST_BOB = 0.25;

const gt_skin *gt_largest_skin(const gait_scene *scene, const bool *is_joint) {
    const gt_skin *largest = NULL;
    for (int i = 0; i < scene->skin_count; i++) {
        const gt_skin *skin = &scene->skins[i];
        if (skin->count > (largest ? largest->count : 0) && is_joint[skin->joints[0]])
            largest = skin;
    }
    return largest;
}

/* The vector of the same length along the nearest axis. */
static gt_vec along_nearest_axis(gt_vec v) {
    return gt_vec_scale(gt_vec_nearest_axis(v), gt_vec_length(v));
}

/* The joint of a skin that the most of its joints hang from. */
static int top_of_skin(const gait_scene *scene, const gt_skin *skin, const int *slots, int *sizes) {
    int top = skin->joints[0];
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        sizes[node] += slots[node] > 0;
        if (scene->nodes[node].parent != GAIT_NONE) sizes[scene->nodes[node].parent] += sizes[node];
        if (slots[node] > 0 && sizes[node] > sizes[top]) top = node;
    }
    return top;
}

/* Sets the world of each node in the bind pose. `slots` holds each node's index in the skin, plus
 * one. Returns false if a matrix is singular. */
static bool place_bind_pose(const gt_poser *rest, const gt_skin *skin, const int *slots,
                            const gt_affine *mesh, gt_affine *worlds) {
    const gait_scene *scene = rest->scene;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        gt_affine relative;
        if (slots[node] > 0) {
            gt_affine inverse = gt_affine_from(&skin->inverse_binds[slots[node] - 1]);
            if (!gt_affine_invert(&inverse, &relative)) return false;
            worlds[node] = gt_affine_mul(mesh, &relative);
        } else {
            relative = gt_affine_compose(&rest->nodes[node].local);
            worlds[node] =
                gt_affine_mul(parent == GAIT_NONE ? &rest->base : &worlds[parent], &relative);
        }
    }
    return true;
}

/* The space of the mesh when it was bound. A pose tilts the top joint a little, and meshes are
 * bound square to the scene. Returns false if the joint shows no such space. */
static bool find_mesh_space(const gt_affine *top, const gait_matrix *inverse_bind,
                            gt_affine *mesh) {
    gt_affine inverse = gt_affine_from(inverse_bind);
    gt_affine bind;
    if (!gt_affine_invert(&inverse, &bind)) return false;
    gt_affine tilted = gt_affine_mul(top, &inverse);
    *mesh = (gt_affine){along_nearest_axis(tilted.x), along_nearest_axis(tilted.y),
                        along_nearest_axis(tilted.z), .origin = {0, 0, 0}};
    mesh->origin = gt_vec_sub(top->origin, gt_affine_vector(mesh, bind.origin));
    return gt_affine_keeps_shape(mesh);
}

static double height_of_skin(const gt_skin *skin, const gt_affine *worlds) {
    double low = INFINITY;
    double high = -INFINITY;
    for (int i = 0; i < skin->count; i++) {
        low = gt_min(low, worlds[skin->joints[i]].origin.y);
        high = gt_max(high, worlds[skin->joints[i]].origin.y);
    }
    return high - low;
}

static bool is_off_axis(gt_vec joint, gt_vec top, double height) {
    return gt_hypot(joint.x - top.x, joint.z - top.z) > ON_AXIS * height;
}

/* Whether the rest pose lifts some of the bind pose's lowest joints much more than others. */
static bool rest_lifts_a_foot(const gt_poser *rest, const gt_skin *skin, int top,
                              const gt_affine *worlds) {
    double height = height_of_skin(skin, worlds);
    double lowest = INFINITY;
    for (int i = 0; i < skin->count; i++) {
        gt_vec at = worlds[skin->joints[i]].origin;
        if (is_off_axis(at, worlds[top].origin, height)) lowest = gt_min(lowest, at.y);
    }
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < skin->count; i++) {
        gt_vec at = worlds[skin->joints[i]].origin;
        if (at.y > lowest + FOOT_BAND * height || !is_off_axis(at, worlds[top].origin, height))
            continue;
        double lift = gt_poser_position(rest, skin->joints[i]).y - at.y;
        least = gt_min(least, lift);
        most = gt_max(most, lift);
    }
    return most - least > LIFTED_FOOT * height;
}

static double lowest_bound_vertex(const gait_scene *scene, const gt_skin *skin,
                                  const gt_affine *space) {
    double lowest = INFINITY;
    for (int i = 0; i < scene->mesh_count; i++) {
        const gt_mesh *mesh = &scene->meshes[i];
        for (int vertex = 0; mesh->skin == skin - scene->skins && vertex < mesh->count; vertex++)
            lowest = gt_min(lowest, gt_affine_point(space, gt_vec_from(mesh->positions[vertex])).y);
    }
    return lowest;
}

gait_status gt_stand_as_bound(gt_poser *rest, const bool *is_joint, gt_arena *arena,
                              gait_error *error) {
    const gait_scene *scene = rest->scene;
    const gt_skin *skin = gt_largest_skin(scene, is_joint);
    if (!skin) return GAIT_OK;
    int *slots = GT_ARENA_NEW(arena, int, 2 * (size_t)scene->node_count);
    gt_affine *worlds = GT_ARENA_NEW(arena, gt_affine, scene->node_count);
    if (!slots || !worlds) return GT_NO_MEMORY(error);
    for (int i = 0; i < skin->count; i++)
        slots[skin->joints[i]] = i + 1;
    int top = top_of_skin(scene, skin, slots, slots + scene->node_count);
    gt_affine mesh;
    if (!find_mesh_space(&rest->nodes[top].world, &skin->inverse_binds[slots[top] - 1], &mesh) ||
        !place_bind_pose(rest, skin, slots, &mesh, worlds) ||
        !rest_lifts_a_foot(rest, skin, top, worlds))
        return GAIT_OK;
    double bob = lowest_bound_vertex(scene, skin, &mesh);
    if (fabs(bob) < MOST_BOB * height_of_skin(skin, worlds)) {
        mesh.origin.y -= bob;
        place_bind_pose(rest, skin, slots, &mesh, worlds);
    }
    for (int node = 0; node < scene->node_count; node++)
        rest->nodes[node].world = worlds[node];
    return GAIT_OK;
}
