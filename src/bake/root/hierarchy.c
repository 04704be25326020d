/* The new hierarchy for a root bone. This file chooses the root and its children, folds the scale
 * above them into their transforms, and builds the nodes and skins. */
#include "bake/root/rooting.h"
#include "core/text.h"
#include "retarget/follow.h"

#include <string.h>

/* Scale keys within this fraction of the rest scale are an exporter's rounding error. */
static const double SAME_SCALE_FRACTION = 1e-5;

static bool has_uniform_scale(const gt_affine *m) {
    return gt_affine_keeps_shape(m) && gt_affine_determinant(m) > 0;
}

/* Marks the nodes that cannot be folded into their children. A child's keys cannot represent a
 * non-uniform, mirrored or animated scale above it. */
static void mark_unfoldable(const gt_rooting *rooting, bool *must_stay) {
    const gait_scene *scene = rooting->scene;
    for (int i = 0; i < scene->animation_count; i++)
        for (int j = 0; j < scene->animations[i].track_count; j++) {
            const gt_track *track = &scene->animations[i].tracks[j];
            if (track->property != GAIT_PROPERTY_SCALE) continue;
            gait_vec3 rest = scene->nodes[track->node].rest.scale;
            if (gt_track_leaves_rest(track, rest,
                                     SAME_SCALE_FRACTION * gt_vec_length(gt_vec_from(rest))))
                must_stay[track->node] = true;
        }
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        must_stay[node] |= !has_uniform_scale(&rooting->rest.nodes[node].world) ||
                           (parent != GAIT_NONE && must_stay[parent]);
    }
}

/* Marks the nodes that move vertices or hold an attachment. */
static void mark_vertex_movers(const gait_scene *scene, bool *moves_vertices) {
    for (int node = 0; node < scene->node_count; node++)
        moves_vertices[node] = scene->nodes[node].holds;
    for (int m = 0; m < scene->mesh_count; m++) {
        const gt_mesh *mesh = &scene->meshes[m];
        for (size_t i = 0; mesh->skin != GAIT_NONE && i < 4 * (size_t)mesh->count; i++)
            moves_vertices[scene->skins[mesh->skin].joints[mesh->joints[i]]] |=
                mesh->weights[i] != 0;
    }
}

/* Returns whether the top joint can serve as the root. If the body branches right at that joint,
 * only a mesh can show that the joint is not part of the body. */
static bool has_root_already(const gt_rooting *rooting, const bool *must_stay) {
    const gt_body *body = &rooting->body;
    bool has_mesh = body->skinned && rooting->scene->mesh_count > 0;
    if ((body->top == body->hips && !has_mesh) || gt_body_is_raised(body, body->top) ||
        must_stay[body->top] || rooting->moves_vertices[body->top])
        return false;
    for (int i = 0; i < body->joint_count; i++)
        if (!gt_scene_is_in_subtree(rooting->scene, body->joints[i], body->top)) return false;
    return true;
}

/* A node at hip height is part of the body even if no skin lists it, as it would be in a file with
 * only clips. But a node with a skinned mesh under it is the character's container. */
static bool is_unlisted_bone(const gt_rooting *rooting, int node) {
    for (int i = 0; i < rooting->scene->mesh_count; i++)
        if (rooting->scene->meshes[i].skin != GAIT_NONE &&
            gt_scene_is_in_subtree(rooting->scene, rooting->scene->meshes[i].node, node))
            return false;
    return gt_body_is_raised(&rooting->body, node);
}

static void assign_root_roles(gt_rooting *rooting, const bool *must_stay) {
    const gait_scene *scene = rooting->scene;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (rooting->body.is_joint[node] || parent == rooting->root)
            rooting->roles[node] = GT_ROOTING_TOP;
        if (rooting->roles[node] == GT_ROOTING_TOP && parent != GAIT_NONE &&
            rooting->root == scene->node_count &&
            (rooting->body.is_joint[parent] || must_stay[parent] ||
             is_unlisted_bone(rooting, parent)))
            rooting->roles[parent] = GT_ROOTING_TOP;
    }
    rooting->roles[rooting->root] = GT_ROOTING_ROOT;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && rooting->roles[parent] >= GT_ROOTING_TOP)
            rooting->roles[node] = GT_ROOTING_BELOW;
    }
}

/* Marks the former ancestors of the joints that no longer affect anything. */
static void find_vacated(gt_rooting *rooting, bool *is_used) {
    const gait_scene *scene = rooting->scene;
    for (int i = 0; i < scene->skin_count; i++)
        for (int j = 0; j < scene->skins[i].count; j++)
            is_used[scene->skins[i].joints[j]] = true;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        is_used[node] =
            rooting->roles[node] < GT_ROOTING_ROOT && (is_used[node] || scene->nodes[node].holds);
        bool was_above = rooting->roles[node] != GT_ROOTING_OUTSIDE;
        if (is_used[node]) rooting->roles[node] = GT_ROOTING_OUTSIDE;
        if (parent == GAIT_NONE) continue;
        is_used[parent] |= is_used[node];
        if (was_above && rooting->roles[parent] == GT_ROOTING_OUTSIDE)
            rooting->roles[parent] = GT_ROOTING_VACATED;
    }
}

double gt_rooting_rescale(const gt_rooting *rooting, int node) {
    double above = rooting->roles[node] == GT_ROOTING_TOP
                       ? gt_vec_length(gt_poser_parent_world(&rooting->rest, node)->x)
                       : rooting->folds[rooting->scene->nodes[node].parent];
    return above / rooting->folds[node];
}

/* Computes a node's new rest transform. Anything attached to a node needs its original scale, so
 * folding stops at such a node. */
static void fold_node_scale(gt_rooting *rooting, int node) {
    const gt_scene_node *own = &rooting->scene->nodes[node];
    const gt_affine *world = &rooting->rest.nodes[node].world;
    gt_trs rest = gt_trs_from(&own->rest);
    if (rooting->roles[node] == GT_ROOTING_TOP) {
        rooting->folds[node] = gt_vec_length(
            (has_uniform_scale(world) ? world : gt_poser_parent_world(&rooting->rest, node))->x);
        rest.translation = world->origin;
        rest.rotation = gt_world_rotation(&rooting->rest, node);
    } else {
        rooting->folds[node] = rooting->folds[own->parent];
        rest.translation = gt_vec_scale(rest.translation, rooting->folds[node]);
    }
    if (own->holds) rooting->folds[node] = 1;
    rest.scale = gt_vec_scale(rest.scale, gt_rooting_rescale(rooting, node));
    rooting->rests[node] = gt_trs_floats(&rest);
    if (rooting->roles[node] == GT_ROOTING_BELOW)
        rooting->rests[node].rotation = own->rest.rotation;
}

bool gt_rooting_is_moved_by(const gt_rooting *rooting, const gait_analysis *analysis) {
    for (int i = 0; i < analysis->carrier_count; i++)
        if (rooting->roles[analysis->carriers[i]] >= GT_ROOTING_ROOT ||
            gt_scene_is_in_subtree(rooting->scene, rooting->body.hips, analysis->carriers[i]))
            return true;
    return false;
}

gait_status gt_rooting_plan(const gait_scene *scene, const gait_analysis *guide, gt_arena *arena,
                            gt_rooting *rooting, gait_error *error) {
    int count = scene->node_count;
    *rooting = (gt_rooting){.scene = scene,
                            .roles = GT_ARENA_NEW(arena, gt_root_role, count + 1),
                            .moves_vertices = GT_ARENA_NEW(arena, bool, count),
                            .folds = GT_ARENA_NEW(arena, double, count + 1),
                            .rests = GT_ARENA_NEW(arena, gait_transform, count + 1)};
    bool *marks = GT_ARENA_NEW(arena, bool, 2 * count);
    if (!rooting->roles || !rooting->moves_vertices || !rooting->folds || !rooting->rests || !marks)
        return GT_NO_MEMORY(error);
    GT_TRY(gt_poser_init(&rooting->rest, arena, scene, NULL, NULL, error));
    GT_TRY(gt_body_find(scene, NULL, guide ? guide->summary.character_node : GAIT_NONE,
                        guide ? &guide->ground : NULL, arena, &rooting->body, error));
    if (rooting->body.top == GAIT_NONE)
        return GT_FAIL(error, GAIT_ERROR_DATA, "there are no joints to put on a root bone");
    mark_unfoldable(rooting, marks);
    mark_vertex_movers(scene, rooting->moves_vertices);
    rooting->root = has_root_already(rooting, marks) ? rooting->body.top : count;
    assign_root_roles(rooting, marks);
    find_vacated(rooting, marks + count);
    for (int i = 0; i < count; i++) {
        int node = scene->order[i];
        rooting->folds[node] = 1;
        rooting->rests[node] = scene->nodes[node].rest;
        if (rooting->roles[node] >= GT_ROOTING_TOP) fold_node_scale(rooting, node);
    }
    rooting->rests[rooting->root] = (gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return GAIT_OK;
}

/* Building the planned nodes and skins. */

static const char DEFAULT_ROOT_NAME[] = "root";
static const char DISPLACED_NAME_SUFFIX[] = " (old)";

/* Two joints were bound in the rest pose if they agree on the mesh's position to within this
 * fraction of the character's height. */
static const double SAME_BIND_TOLERANCE = 1e-3;

static gait_status add_rooted_nodes(const gt_rooting *rooting, const char *name, gt_arena *arena,
                                    gait_scene *draft, gait_error *error) {
    const gait_scene *scene = rooting->scene;
    int count = gt_imax(scene->node_count, rooting->root + 1);
    size_t size = strlen(name) + sizeof DISPLACED_NAME_SUFFIX;
    const char **names = GT_ARENA_NEW(arena, const char *, count);
    int *parents = GT_ARENA_NEW(arena, int, count);
    char *displaced = gt_arena_alloc(arena, size, 1);
    if (!names || !parents || !displaced) return GT_NO_MEMORY(error);
    gt_append(displaced, size, "%s%s", name, DISPLACED_NAME_SUFFIX);
    for (int node = 0; node < scene->node_count; node++) {
        names[node] = scene->nodes[node].name;
        parents[node] =
            rooting->roles[node] == GT_ROOTING_TOP ? rooting->root : scene->nodes[node].parent;
        if (node == rooting->root || strcmp(names[node], name) != 0) continue;
        names[node] = displaced; /* Engines find the root by name, so it must be unique. */
        GT_TRY(gt_scene_notify(
            draft, error, "the node \"%.100s\" is now \"%.110s\", as the root bone has its name",
            name, displaced));
    }
    names[rooting->root] = name;
    parents[rooting->root] = GAIT_NONE;
    GT_TRY(gait_scene_add_nodes(draft, names, parents, rooting->rests, count, error));
    for (int node = 0; node < scene->node_count; node++)
        draft->nodes[node].holds = scene->nodes[node].holds;
    return GAIT_OK;
}

/* Returns the transform that a joint applies to the skin's vertices in the rest pose. */
static gt_affine bound_transform(const gt_rooting *rooting, const gt_skin *skin, int index) {
    gt_affine bind = gt_affine_from(&skin->inverse_binds[index]);
    return gt_affine_mul(&rooting->rest.nodes[skin->joints[index]].world, &bind);
}

/* Returns the root's inverse bind matrix. Importers derive the bind pose from these matrices, so it
 * should agree with the other joints'. */
static gt_affine root_bind(const gt_rooting *rooting, const gt_skin *skin) {
    gt_affine first = bound_transform(rooting, skin, 0);
    gt_affine last = bound_transform(rooting, skin, skin->count - 1);
    bool agree =
        gt_vec_distance(first.origin, last.origin) < SAME_BIND_TOLERANCE * rooting->body.height &&
        gt_vec_distance(first.y, last.y) < SAME_BIND_TOLERANCE * gt_vec_length(first.y);
    return agree ? first : GT_AFFINE_IDENTITY;
}

static gait_matrix folded_bind(const gt_rooting *rooting, const gt_skin *skin, int index) {
    int joint = skin->joints[index];
    gt_affine bind = gt_affine_from(&skin->inverse_binds[index]);
    if (joint == rooting->root) {
        bind = bound_transform(rooting, skin, index);
        return gt_affine_floats(&bind);
    }
    double fold = rooting->folds[joint];
    gt_affine grow = {{fold, 0, 0}, {0, fold, 0}, {0, 0, fold}, {0, 0, 0}};
    bind = gt_affine_mul(&grow, &bind);
    return gt_affine_floats(&bind);
}

/* Copies a skin. If it is the character's, adds the root to it and sets `rooted`. */
static gait_status add_rooted_skin(const gt_rooting *rooting, const gt_skin *skin, gt_arena *arena,
                                   gait_scene *draft, bool *rooted, gait_error *error) {
    int *joints = GT_ARENA_NEW(arena, int, skin->count + 1);
    gait_matrix *binds = GT_ARENA_NEW(arena, gait_matrix, skin->count + 1);
    if (!joints || !binds) return GT_NO_MEMORY(error);
    bool is_under = true;
    bool has_root = false;
    for (int i = 0; i < skin->count; i++) {
        joints[i] = skin->joints[i];
        binds[i] = folded_bind(rooting, skin, i);
        is_under &= rooting->roles[joints[i]] >= GT_ROOTING_ROOT;
        has_root |= joints[i] == rooting->root;
    }
    gt_affine bind = root_bind(rooting, skin);
    joints[skin->count] = rooting->root;
    binds[skin->count] = gt_affine_floats(&bind);
    int added;
    GT_TRY(gait_scene_add_skin(draft, joints, binds, skin->count + (is_under && !has_root), &added,
                               error));
    draft->skins[added].skeleton = is_under ? rooting->root : skin->skeleton;
    *rooted |= is_under;
    if (is_under) return GAIT_OK;
    return gt_scene_notify(draft, error,
                           "the skin of \"%.100s\" is not the character's, and is not put on the "
                           "root bone; another character can be chosen",
                           rooting->scene->nodes[skin->joints[0]].name);
}

/* Adds a skin of all the character's nodes, for a scene that has none. */
static gait_status add_whole_skin(const gt_rooting *rooting, gt_arena *arena, gait_scene *draft,
                                  gait_error *error) {
    int *joints = GT_ARENA_NEW(arena, int, draft->node_count);
    int count = 0;
    int added;
    gait_matrix *binds = GT_ARENA_NEW(arena, gait_matrix, draft->node_count);
    if (!joints || !binds) return GT_NO_MEMORY(error);
    gt_poser rest;
    GT_TRY(gt_poser_init(&rest, arena, draft, NULL, NULL, error));
    for (int i = 0; i < draft->node_count; i++) {
        int node = draft->order[i];
        if (rooting->roles[node] < GT_ROOTING_ROOT) continue;
        gt_affine bind = GT_AFFINE_IDENTITY;
        gt_affine_invert(&rest.nodes[node].world, &bind);
        joints[count] = node;
        binds[count++] = gt_affine_floats(&bind);
    }
    GT_TRY(gait_scene_add_skin(draft, joints, binds, count, &added, error));
    draft->skins[added].skeleton = rooting->root;
    return GAIT_OK;
}

/* Returns whether a name ends in "root", in any case. Without a skin, only the name tells a root
 * joint from an armature node. */
static bool is_called_root(const char *name) {
    size_t length = strlen(name);
    size_t suffix = strlen(DEFAULT_ROOT_NAME);
    return length >= suffix && gt_equal_ignoring_case(name + length - suffix, DEFAULT_ROOT_NAME);
}

gait_status gt_rooting_build(const gt_rooting *rooting, const char *name, gt_arena *arena,
                             gait_scene *draft, gait_error *error) {
    const gait_scene *scene = rooting->scene;
    /* A rig's root gets the same name whether or not it has a skin. */
    const char *old = rooting->root < scene->node_count ? scene->nodes[rooting->root].name : "";
    if (!name)
        name = *old && (rooting->body.skinned || is_called_root(old)) ? old : DEFAULT_ROOT_NAME;
    GT_TRY(add_rooted_nodes(rooting, name, arena, draft, error));
    bool rooted = false;
    for (int i = 0; i < scene->skin_count; i++)
        GT_TRY(add_rooted_skin(rooting, &scene->skins[i], arena, draft, &rooted, error));
    return rooted ? GAIT_OK : add_whole_skin(rooting, arena, draft, error);
}
