/* Choosing the root, and what hangs from it. */
#include "bake/follow.h"
#include "bake/rooting.h"

/* Scale keys within this share of the rest are an exporter's rounding. */
static const double SAME_SCALE = 1e-5;

static bool is_even(const gt_affine *m) {
    return gt_affine_keeps_shape(m) && gt_affine_determinant(m) > 0;
}

/* Marks the nodes that cannot be folded into their children: an uneven, mirrored or animated scale,
 * at or above them, is more than a child's keys can hold. */
static void mark_rigid(const gt_rooting *r, bool *must_stay) {
    const gait_scene *scene = r->scene;
    for (int i = 0; i < scene->animation_count; i++)
        for (int j = 0; j < scene->animations[i].track_count; j++) {
            const gt_track *track = &scene->animations[i].tracks[j];
            if (track->property != GAIT_PROPERTY_SCALE) continue;
            gait_vec3 rest = scene->nodes[track->node].rest.scale;
            if (gt_track_strays(track, rest, SAME_SCALE * gt_vec_length(gt_vec_from(rest))))
                must_stay[track->node] = true;
        }
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        must_stay[node] |=
            !is_even(&r->rest.nodes[node].world) || (parent != GAIT_NONE && must_stay[parent]);
    }
}

static void mark_shown(const gait_scene *scene, bool *shows) {
    for (int node = 0; node < scene->node_count; node++)
        shows[node] = scene->nodes[node].holds;
    for (int m = 0; m < scene->mesh_count; m++) {
        const gt_mesh *mesh = &scene->meshes[m];
        for (size_t i = 0; mesh->skin != GAIT_NONE && i < 4 * (size_t)mesh->count; i++)
            shows[scene->skins[mesh->skin].joints[mesh->joints[i]]] |= mesh->weights[i] != 0;
    }
}

/* Where the body forks at the ground, only its mesh can show that the joint there is no bone. */
static bool has_root_already(const gt_rooting *r, const bool *must_stay) {
    const gt_body *body = &r->body;
    bool has_mesh = body->skinned && r->scene->mesh_count > 0;
    if ((body->top == body->hips && !has_mesh) || gt_body_is_raised(body, body->top) ||
        must_stay[body->top] || r->shows[body->top])
        return false;
    for (int i = 0; i < body->joint_count; i++)
        if (!gt_scene_is_under(r->scene, body->joints[i], body->top)) return false;
    return true;
}

/* A node up at the hips is part of the body even if no skin lists it, as it would be in a file of
 * clips alone. One with a skinned mesh under it is the character's container. */
static bool is_unlisted_bone(const gt_rooting *r, int node) {
    for (int i = 0; i < r->scene->mesh_count; i++)
        if (r->scene->meshes[i].skin != GAIT_NONE &&
            gt_scene_is_under(r->scene, r->scene->meshes[i].node, node))
            return false;
    return gt_body_is_raised(&r->body, node);
}

static void assign_stations(gt_rooting *r, const bool *must_stay) {
    const gait_scene *scene = r->scene;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        if (r->body.is_joint[node] || parent == r->root) r->stations[node] = GT_TOP;
        if (r->stations[node] == GT_TOP && parent != GAIT_NONE && r->root == scene->node_count &&
            (r->body.is_joint[parent] || must_stay[parent] || is_unlisted_bone(r, parent)))
            r->stations[parent] = GT_TOP;
    }
    r->stations[r->root] = GT_ROOT;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && r->stations[parent] >= GT_TOP) r->stations[node] = GT_BELOW;
    }
}

static void find_vacated(gt_rooting *r, bool *is_used) {
    const gait_scene *scene = r->scene;
    for (int i = 0; i < scene->skin_count; i++)
        for (int j = 0; j < scene->skins[i].count; j++)
            is_used[scene->skins[i].joints[j]] = true;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        is_used[node] = r->stations[node] < GT_ROOT && (is_used[node] || scene->nodes[node].holds);
        bool was_above = r->stations[node] != GT_APART;
        if (is_used[node]) r->stations[node] = GT_APART;
        if (parent == GAIT_NONE) continue;
        is_used[parent] |= is_used[node];
        if (was_above && r->stations[parent] == GT_APART) r->stations[parent] = GT_VACATED;
    }
}

double gt_rooting_rescale(const gt_rooting *r, int node) {
    double above = r->stations[node] == GT_TOP
                       ? gt_vec_length(gt_poser_parent_world(&r->rest, node)->x)
                       : r->folds[r->scene->nodes[node].parent];
    return above / r->folds[node];
}

/* What is drawn at a node needs the scale that it had, so the fold ends there. */
static void fold(gt_rooting *r, int node) {
    const gt_scene_node *own = &r->scene->nodes[node];
    const gt_affine *world = &r->rest.nodes[node].world;
    gt_trs rest = gt_trs_from(&own->rest);
    if (r->stations[node] == GT_TOP) {
        r->folds[node] =
            gt_vec_length((is_even(world) ? world : gt_poser_parent_world(&r->rest, node))->x);
        rest.translation = world->origin;
        rest.rotation = gt_world_rotation(&r->rest, node);
    } else {
        r->folds[node] = r->folds[own->parent];
        rest.translation = gt_vec_scale(rest.translation, r->folds[node]);
    }
    if (own->holds) r->folds[node] = 1;
    rest.scale = gt_vec_scale(rest.scale, gt_rooting_rescale(r, node));
    r->rests[node] = gt_trs_floats(&rest);
    if (r->stations[node] == GT_BELOW) r->rests[node].rotation = own->rest.rotation;
}

bool gt_rooting_is_moved_by(const gt_rooting *r, const gait_analysis *analysis) {
    for (int i = 0; i < analysis->carrier_count; i++)
        if (r->stations[analysis->carriers[i]] >= GT_ROOT ||
            gt_scene_is_under(r->scene, r->body.hips, analysis->carriers[i]))
            return true;
    return false;
}

gait_status gt_rooting_plan(const gait_scene *scene, const gait_analysis *guide, gt_arena *arena,
                            gt_rooting *r, gait_error *error) {
    int count = scene->node_count;
    *r = (gt_rooting){.scene = scene,
                      .stations = GT_ARENA_NEW(arena, gt_station, count + 1),
                      .shows = GT_ARENA_NEW(arena, bool, count),
                      .folds = GT_ARENA_NEW(arena, double, count + 1),
                      .rests = GT_ARENA_NEW(arena, gait_transform, count + 1)};
    bool *marks = GT_ARENA_NEW(arena, bool, 2 * count);
    if (!r->stations || !r->shows || !r->folds || !r->rests || !marks) return GT_NO_MEMORY(error);
    GT_TRY(gt_poser_init(&r->rest, arena, scene, NULL, NULL, error));
    GT_TRY(gt_body_find(scene, NULL, guide ? guide->summary.character_node : GAIT_NONE,
                        guide ? &guide->ground : NULL, arena, &r->body, error));
    if (r->body.top == GAIT_NONE)
        return GT_FAIL(error, GAIT_ERROR_DATA, "there are no joints to put on a root bone");
    mark_rigid(r, marks);
    mark_shown(scene, r->shows);
    r->root = has_root_already(r, marks) ? r->body.top : count;
    assign_stations(r, marks);
    find_vacated(r, marks + count);
    for (int i = 0; i < count; i++) {
        int node = scene->order[i];
        r->folds[node] = 1;
        r->rests[node] = scene->nodes[node].rest;
        if (r->stations[node] >= GT_TOP) fold(r, node);
    }
    r->rests[r->root] = (gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return GAIT_OK;
}
