/* Puts an in-place animation in the form that flutter3d's extractor leaves: the root's translation
 * frozen at its first key, and its true local translations in the extra. That form has no turn, so
 * the turn goes back into the pose. Joints beside the root, such as IK feet, move back by as much
 * as the root does, so that one offset restores them all. */
#include "io/gltf/extras.h"

#include "scene/poser.h"

#include <stdlib.h>
#include <string.h>

/* Keys a second where the paths between keys bend. At a turn a second, a joint a height from the
 * axis then strays 0.04% of that from its arc. */
enum { DENSE_RATE = 120 };

/* Keys in one extra: 72 minutes at the dense rate. Each is a JSON array while the file is made. */
enum { MOST_KEYS = 1 << 19 };

typedef struct converter {
    gt_arena arena;
    const gait_scene *scene;
    gt_animation *animation;
    gt_poser poser;
    int *tops; /* the carried nodes that hang from no other; the root is first */
    int top_count;
    float *times;
    int count;
    bool turns;
    gt_keys offsets; /* the motion that the extra stands for, in the scene's space */
} converter;

/* Where none is recorded: the first skin's top joint, or the top animated node. */
static int find_root(const converter *c) {
    const gait_scene *scene = c->scene;
    if (c->animation->stored->root != GAIT_NONE) return c->animation->stored->root;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        for (int j = 0; scene->skin_count > 0 && j < scene->skins[0].count; j++)
            if (scene->skins[0].joints[j] == node) return node;
        const gt_track *const *tracks = c->poser.nodes[node].tracks;
        if (scene->skin_count == 0 &&
            (tracks[GAIT_PROPERTY_TRANSLATION] || tracks[GAIT_PROPERTY_ROTATION]))
            return node;
    }
    return 0;
}

static gait_status find_tops(converter *c, gait_error *error) {
    const gait_scene *scene = c->scene;
    int root = find_root(c);
    bool *carried = GT_ARENA_NEW(&c->arena, bool, scene->node_count);
    c->tops = GT_ARENA_NEW(&c->arena, int, scene->node_count);
    if (!carried || !c->tops) return GT_NO_MEMORY(error);
    for (int i = 0; i < scene->skin_count; i++) {
        const gt_skin *skin = &scene->skins[i];
        bool ours = false;
        for (int j = 0; j < skin->count; j++)
            ours = ours || gt_scene_is_under(scene, skin->joints[j], root);
        for (int j = 0; ours && j < skin->count; j++)
            carried[skin->joints[j]] = !gt_scene_is_under(scene, root, skin->joints[j]);
    }
    carried[root] = true;
    c->tops[c->top_count++] = root;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && carried[parent])
            carried[node] = true;
        else if (carried[node] && node != root)
            c->tops[c->top_count++] = node;
    }
    gt_poser_select(&c->poser, c->tops, c->top_count);
    return GAIT_OK;
}

/* With NULL `times` it only counts. */
static void add_time(converter *c, double time) {
    if (c->times) c->times[c->count] = (float)time;
    c->count++;
}

/* Returns whether straight lines between the keys would be wrong. */
static bool add_node_times(converter *c, const gt_posed_node *node, bool is_top) {
    bool bends = false;
    for (int property = 0; property < GT_PROPERTIES; property++) {
        const gt_track *track = node->varies[property] ? node->tracks[property] : NULL;
        if (!track || (is_top && property != GAIT_PROPERTY_TRANSLATION && !c->turns)) continue;
        bends |= track->interpolation == GAIT_INTERPOLATION_CUBIC ||
                 (!is_top && property != GAIT_PROPERTY_TRANSLATION);
        for (int key = 0; key < track->count; key++) {
            add_time(c, track->times[key]);
            if (key > 0 && (track->interpolation == GAIT_INTERPOLATION_STEP ||
                            track->times[key] == track->times[key - 1]))
                add_time(c, nextafterf(track->times[key], -INFINITY));
        }
    }
    return bends;
}

static void add_times(converter *c) {
    const gt_keys *motion = &c->animation->stored->motion;
    bool bends = c->turns;
    c->count = 0;
    for (int key = 0; key < motion->count; key++) {
        float time = (float)motion->times[key];
        add_time(c, time);
        if (key > 0 && time == (float)motion->times[key - 1])
            add_time(c, nextafterf(time, -INFINITY));
    }
    for (int node = 0; node < c->scene->node_count; node++) {
        bool is_top = false;
        for (int i = 0; i < c->top_count; i++)
            is_top |= c->tops[i] == node;
        if (c->poser.nodes[node].selected)
            bends |= add_node_times(c, &c->poser.nodes[node], is_top);
    }
    double from = motion->times[0], span = motion->times[motion->count - 1] - from;
    int steps = bends ? (int)gt_min(round(span * DENSE_RATE), MOST_KEYS + 1) : 0;
    for (int step = 1; step < steps; step++)
        add_time(c, from + span * step / steps);
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static gait_status find_times(converter *c, gait_error *error) {
    add_times(c);
    c->times = GT_ARENA_NEW(&c->arena, float, c->count);
    if (!c->times) return GT_NO_MEMORY(error);
    add_times(c);
    qsort(c->times, (size_t)c->count, sizeof *c->times, by_value);
    double from, to;
    gt_animation_range(c->animation, &from, &to);
    from = gt_min(from, (float)c->animation->stored->motion.times[0]);
    int kept = 0;
    for (int i = 0; i < c->count; i++)
        if (c->times[i] >= from && (kept == 0 || c->times[i] > c->times[kept - 1]))
            c->times[kept++] = c->times[i];
    c->count = kept;
    if (kept <= MOST_KEYS) return GAIT_OK;
    return GT_FAIL(
        error, GAIT_ERROR_LIMIT,
        "clip \"%.100s\" lasts %g s, and would pass the limit of %d keys in flutter3d's form",
        c->animation->name, to - from, MOST_KEYS);
}

/* A node's transform in its parent's space, once `move` has moved it in the scene's. */
static gt_affine moved_local(const converter *c, int node, const gt_affine *move) {
    gt_affine inverse = GT_AFFINE_IDENTITY;
    gt_affine world = gt_affine_mul(move, &c->poser.nodes[node].world);
    gt_affine_invert(gt_poser_parent_world(&c->poser, node), &inverse);
    return gt_affine_mul(&inverse, &world);
}

static void store_key(const converter *c, int node, const gt_affine *move, gt_track *tracks,
                      int key) {
    gt_affine local = moved_local(c, node, move);
    gait_vec3 place = gt_vec_floats(local.origin);
    memcpy(gt_track_value(&tracks[GAIT_PROPERTY_TRANSLATION], key), &place, sizeof place);
    /* The node's own scale, mirrored or not, stays where it is. */
    gt_vec scale = c->poser.nodes[node].local.scale;
    local.x = gt_vec_scale(local.x, scale.x < 0 ? -1 : 1);
    local.y = gt_vec_scale(local.y, scale.y < 0 ? -1 : 1);
    local.z = gt_vec_scale(local.z, scale.z < 0 ? -1 : 1);
    gt_quat rotation = gt_affine_rotation(&local);
    float *q = gt_track_value(&tracks[GAIT_PROPERTY_ROTATION], key);
    if (key > 0) rotation = gt_quat_beside(rotation, (gt_quat){q[-4], q[-3], q[-2], q[-1]});
    gait_quat floats = gt_quat_floats(rotation);
    memcpy(q, &floats, sizeof floats);
}

/* `tracks` has a translation and a rotation for each top. */
static void sample(converter *c, gt_track *tracks, gt_tree *tree, gt_tree_node *extra) {
    const gt_stored_motion *stored = c->animation->stored;
    gait_motion motion = gt_keys_motion(&stored->motion);
    gt_vec first = {0, 0, 0};
    for (int key = 0; key < c->count; key++) {
        gait_delta at = gait_motion_at(&motion, c->times[key]);
        gt_affine move =
            gt_affine_rigid(gt_quat_about(stored->up, at.yaw), (gt_vec){at.x, at.y, at.z});
        gt_poser_seek(&c->poser, c->times[key]);
        gt_vec place = moved_local(c, c->tops[0], &move).origin;
        if (key == 0) first = place;
        gait_vec3 p = gt_vec_floats(place);
        gt_tree_push(tree, extra, gt_tree_floats(tree, (float[]){p.x, p.y, p.z}, 3));
        gt_vec offset = gt_affine_vector(gt_poser_parent_world(&c->poser, c->tops[0]),
                                         gt_vec_sub(place, first));
        c->offsets.times[key] = c->times[key];
        c->offsets.keys[key] = (gait_delta){offset.x, offset.y, offset.z, 0};
        move.origin = gt_vec_sub(move.origin, offset);
        for (int i = 0; i < c->top_count; i++)
            store_key(c, c->tops[i], &move, &tracks[2 * (size_t)i], key);
        p = gt_vec_floats(first);
        memcpy(gt_track_value(&tracks[0], key), &p, sizeof p);
    }
}

static gait_status convert(converter *c, gt_arena *arena, gt_tree *tree, gt_tree_node *extra,
                           gait_error *error) {
    const gt_keys *motion = &c->animation->stored->motion;
    for (int key = 0; key < motion->count; key++)
        c->turns |= motion->keys[key].yaw != 0;
    GT_TRY(gt_poser_init(&c->poser, &c->arena, c->scene, c->animation, NULL, error));
    GT_TRY(find_tops(c, error));
    GT_TRY(find_times(c, error));
    GT_TRY(gt_keys_alloc(arena, c->count, &c->offsets, error));
    gt_track *tracks = GT_ARENA_NEW(&c->arena, gt_track, 2 * c->top_count);
    if (!tracks) return GT_NO_MEMORY(error);
    for (int i = 0; i < 2 * c->top_count; i++) {
        int property = i % 2, width = gt_property_width(property);
        float *values = GT_ARENA_NEW(&c->arena, float, (size_t)c->count *(size_t)width);
        if (!values) return GT_NO_MEMORY(error);
        tracks[i] = (gt_track){.times = c->times,
                               .values = values,
                               .count = c->count,
                               .width = width,
                               .node = c->tops[i / 2],
                               .property = property};
    }
    sample(c, tracks, tree, extra);
    for (int i = 0; i < 2 * c->top_count; i += c->turns ? 1 : 2) {
        gt_track copy;
        GT_TRY(gt_track_check(&tracks[i], error));
        GT_TRY(gt_track_copy(&c->scene->allocator, &tracks[i], &copy, error));
        GT_TRY(gt_animation_put(&c->scene->allocator, c->animation, &copy, error));
    }
    return GAIT_OK;
}

gait_status gt_convert_to_flutter(gt_tree *tree, const gait_scene *scene, gt_animation *animation,
                                  gt_tree_node *extra, gt_arena *arena, gt_keys *offsets,
                                  gait_error *error) {
    if (scene->node_count == 0)
        return GT_FAIL(error, GAIT_ERROR_DATA, "flutter3d's form needs a node to carry the motion");
    converter c = {
        .arena = gt_arena_make(&scene->allocator), .scene = scene, .animation = animation};
    gait_status status = convert(&c, arena, tree, extra, error);
    *offsets = c.offsets;
    gt_arena_free(&c.arena);
    return status;
}
