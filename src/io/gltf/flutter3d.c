/* Reads and writes flutter3dRootMotion, which holds one local translation for each key of the
 * root's translation track. The original animation is the pose plus the change in the extra since
 * its first key.
 *
 * Writing freezes the root's translation at its first key, as flutter3d's extractor does. The extra
 * has no yaw, so the yaw goes back into the pose. Joints outside the root's subtree, such as IK
 * feet, are moved back as far as the root is, so that one offset restores them all. */
#include "io/gltf/extras.h"

#include "scene/poser.h"

#include <stdlib.h>
#include <string.h>

/* The duration given to a jump, because a motion's times must increase strictly. */
#define STEP_SECONDS 1e-9

static gait_status read_positions(const gt_json *json, gt_vec *positions, gait_error *error) {
    GT_JSON_EACH (item, json) {
        double p[3];
        GT_TRY(gt_json_check_numbers(item, p, 3, error));
        *positions++ = (gt_vec){p[0], p[1], p[2]};
    }
    return GAIT_OK;
}

/* The extra does not name its node, so tracks are scored. 2: the track is constant at the extra's
 * first value, as flutter3d's extractor leaves it. 1: it starts there, as in flutter3d's demo. */
static int root_track_score(const gt_track *track, gt_vec first) {
    gait_vec3 start = gt_vec_floats(first);
    int matching = 0;
    for (; matching < track->count; matching++) {
        const float *value = gt_track_value(track, matching);
        if (value[0] != start.x || value[1] != start.y || value[2] != start.z) break;
    }
    return matching == track->count ? 2 : matching > 0;
}

/* Finds the best scoring translation track with `count` keys. A tie goes to the first in
 * depth-first order. */
static const gt_track *find_track(const gt_poser *poser, int count, gt_vec first) {
    const gt_track *best = NULL;
    for (int i = 0; i < poser->scene->node_count; i++) {
        const gt_track *track =
            poser->nodes[poser->scene->order[i]].tracks[GAIT_PROPERTY_TRANSLATION];
        if (!track || track->count != count) continue;
        if (!best || root_track_score(track, first) > root_track_score(best, first)) best = track;
    }
    return best;
}

/* Appends a key. If the previous key has the same time, that one moves slightly earlier. */
static void add_key(gt_keys *motion, double time, gt_vec offset) {
    double *times = motion->times;
    int count = motion->count;
    if (count > 0 && times[count - 1] >= time) {
        times[count - 1] = time - STEP_SECONDS;
        if (count == 1 || times[count - 2] >= times[count - 1]) count--;
    }
    times[count] = time;
    motion->keys[count] = (gait_delta){offset.x, offset.y, offset.z, 0};
    motion->count = count + 1;
}

static void fill_motion(gt_poser *poser, const gt_track *track, const gt_vec *positions,
                        gt_keys *motion) {
    gt_vec offset = {0, 0, 0};
    gt_poser_select(poser, &track->node, 1);
    motion->count = 0;
    for (int key = 0; key < track->count; key++) {
        if (track->interpolation == GAIT_INTERPOLATION_STEP)
            add_key(motion, track->times[key], offset);
        gt_poser_seek(poser, track->times[key]);
        offset = gt_affine_vector(gt_poser_parent_world(poser, track->node),
                                  gt_vec_sub(positions[key], positions[0]));
        add_key(motion, track->times[key], offset);
    }
}

static gait_status read_motion(gt_arena *arena, const gt_json *json, gait_scene *scene,
                               gt_animation *animation, gait_error *error) {
    int count = gt_json_count(json);
    gt_poser poser;
    gt_vec *positions = GT_ARENA_NEW(arena, gt_vec, count + 1);
    if (!positions) return GT_NO_MEMORY(error);
    GT_TRY(read_positions(json, positions, error));
    GT_TRY(gt_poser_init(&poser, arena, scene, animation, NULL, error));
    const gt_track *track = find_track(&poser, count, positions[0]);
    if (!track)
        return GT_JSON_BAD(error, json, "it has %d keys, and no translation track has as many",
                           count);
    if (track->interpolation == GAIT_INTERPOLATION_CUBIC)
        return GT_JSON_BAD(error, json, "it has no tangents for the cubic track that it is from");
    GT_TRY(gt_stored_create(&scene->allocator, 2 * count, &animation->stored, error));
    gt_keys *motion = &animation->stored->motion;
    animation->stored->root = track->node;
    fill_motion(&poser, track, positions, motion);
    return gt_json_within(gt_motion_check(motion->times, motion->keys, motion->count, error), json,
                          error);
}

gait_status gt_read_flutter(const gt_json *json, gait_scene *scene, gt_animation *animation,
                            gait_error *error) {
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = read_motion(&arena, json, scene, animation, error);
    gt_arena_free(&arena);
    return status;
}

/* Keys a second where paths curve between keys. At one revolution a second, a joint one height from
 * the axis then deviates from its arc by 0.04% of a height. */
enum { DENSE_RATE = 120 };

/* The most keys in one extra: 72 minutes at the dense rate. Each is a JSON array in memory while
 * the file is built. */
enum { MAX_FLUTTER_KEYS = 1 << 19 };

typedef struct converter {
    gt_arena arena;
    const gait_scene *scene;
    gt_animation *animation;
    gt_poser poser;
    int *tops; /* The topmost nodes that move with the character. The root is first. */
    int top_count;
    float *times;
    int count;
    bool has_yaw;
    gt_keys offsets; /* The motion that the extra represents, in scene space. */
} converter;

/* The node that the motion was taken from. If that is not recorded, it is the first skin's topmost
 * joint, or else the topmost animated node. */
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
        bool includes_root = false;
        for (int j = 0; j < skin->count; j++)
            includes_root = includes_root || gt_scene_is_in_subtree(scene, skin->joints[j], root);
        for (int j = 0; includes_root && j < skin->count; j++)
            carried[skin->joints[j]] = !gt_scene_is_in_subtree(scene, root, skin->joints[j]);
    }
    carried[root] = true;
    c->tops[c->top_count++] = root;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (parent != GAIT_NONE && carried[parent])
            carried[node] = true;
        else if (carried[node] && node != root)
            c->tops[c->top_count++] = node;
    }
    gt_poser_select(&c->poser, c->tops, c->top_count);
    return GAIT_OK;
}

/* Appends a key time, or only counts it while `times` is NULL. */
static void add_time(converter *c, double time) {
    if (c->times) c->times[c->count] = (float)time;
    c->count++;
}

/* Adds the key times of a node's tracks. Returns whether linear interpolation between them would be
 * wrong. */
static bool add_node_times(converter *c, const gt_posed_node *node, bool is_top) {
    bool is_curved = false;
    for (int property = 0; property < GT_PROPERTIES; property++) {
        const gt_track *track = node->varies[property] ? node->tracks[property] : NULL;
        if (!track || (is_top && property != GAIT_PROPERTY_TRANSLATION && !c->has_yaw)) continue;
        is_curved |= track->interpolation == GAIT_INTERPOLATION_CUBIC ||
                     (!is_top && property != GAIT_PROPERTY_TRANSLATION);
        for (int key = 0; key < track->count; key++) {
            add_time(c, track->times[key]);
            if (key > 0 && (track->interpolation == GAIT_INTERPOLATION_STEP ||
                            track->times[key] == track->times[key - 1]))
                add_time(c, nextafterf(track->times[key], -INFINITY));
        }
    }
    return is_curved;
}

static void add_times(converter *c) {
    const gt_keys *motion = &c->animation->stored->motion;
    bool is_curved = c->has_yaw;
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
            is_curved |= add_node_times(c, &c->poser.nodes[node], is_top);
    }
    double from = motion->times[0];
    double span = motion->times[motion->count - 1] - from;
    int steps = is_curved ? (int)gt_min(round(span * DENSE_RATE), MAX_FLUTTER_KEYS + 1) : 0;
    for (int step = 1; step < steps; step++)
        add_time(c, from + span * step / steps);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static gait_status find_times(converter *c, gait_error *error) {
    add_times(c);
    c->times = GT_ARENA_NEW(&c->arena, float, c->count);
    if (!c->times) return GT_NO_MEMORY(error);
    add_times(c);
    qsort(c->times, (size_t)c->count, sizeof *c->times, compare_floats);
    double from, to;
    gt_animation_range(c->animation, &from, &to);
    from = gt_min(from, (float)c->animation->stored->motion.times[0]);
    int kept = 0;
    for (int i = 0; i < c->count; i++)
        if (c->times[i] >= from && (kept == 0 || c->times[i] > c->times[kept - 1]))
            c->times[kept++] = c->times[i];
    c->count = kept;
    if (kept <= MAX_FLUTTER_KEYS) return GAIT_OK;
    return GT_FAIL(
        error, GAIT_ERROR_LIMIT,
        "clip \"%.100s\" lasts %g s, and would pass the limit of %d keys in flutter3d's form",
        c->animation->name, to - from, MAX_FLUTTER_KEYS);
}

/* A node's local transform after `move` has been applied to it in scene space. */
static gt_affine moved_local(const converter *c, int node, const gt_affine *move) {
    gt_affine inverse = GT_AFFINE_IDENTITY;
    gt_affine world = gt_affine_mul(move, &c->poser.nodes[node].world);
    gt_affine_invert(gt_poser_parent_world(&c->poser, node), &inverse);
    return gt_affine_mul(&inverse, &world);
}

static void store_key(const converter *c, int node, const gt_affine *move, gt_track *tracks,
                      int key) {
    gt_affine local = moved_local(c, node, move);
    gait_vec3 position = gt_vec_floats(local.origin);
    memcpy(gt_track_value(&tracks[GAIT_PROPERTY_TRANSLATION], key), &position, sizeof position);
    /* Takes out any mirroring, because the node's scale track stays as it is. */
    gt_vec scale = c->poser.nodes[node].local.scale;
    local.x = gt_vec_scale(local.x, scale.x < 0 ? -1 : 1);
    local.y = gt_vec_scale(local.y, scale.y < 0 ? -1 : 1);
    local.z = gt_vec_scale(local.z, scale.z < 0 ? -1 : 1);
    gt_quat rotation = gt_affine_rotation(&local);
    float *q = gt_track_value(&tracks[GAIT_PROPERTY_ROTATION], key);
    if (key > 0)
        rotation = gt_quat_same_hemisphere(rotation, (gt_quat){q[-4], q[-3], q[-2], q[-1]});
    gait_quat floats = gt_quat_floats(rotation);
    memcpy(q, &floats, sizeof floats);
}

/* Fills the extra and the new tracks. `tracks` has a translation and a rotation track for each top
 * node. */
static void sample(converter *c, gt_track *tracks, gt_tree *tree, gt_tree_node *extra) {
    const gt_stored_motion *stored = c->animation->stored;
    gait_motion motion = gt_keys_motion(&stored->motion);
    gt_vec first = {0, 0, 0};
    for (int key = 0; key < c->count; key++) {
        gait_delta at = gait_motion_at(&motion, c->times[key]);
        gt_affine move =
            gt_affine_rigid(gt_quat_about(stored->up, at.yaw), (gt_vec){at.x, at.y, at.z});
        gt_poser_seek(&c->poser, c->times[key]);
        gt_vec position = moved_local(c, c->tops[0], &move).origin;
        if (key == 0) first = position;
        gait_vec3 p = gt_vec_floats(position);
        gt_tree_push(tree, extra, gt_tree_floats(tree, (float[]){p.x, p.y, p.z}, 3));
        gt_vec offset = gt_affine_vector(gt_poser_parent_world(&c->poser, c->tops[0]),
                                         gt_vec_sub(position, first));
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
        c->has_yaw |= motion->keys[key].yaw != 0;
    GT_TRY(gt_poser_init(&c->poser, &c->arena, c->scene, c->animation, NULL, error));
    GT_TRY(find_tops(c, error));
    GT_TRY(find_times(c, error));
    GT_TRY(gt_keys_alloc(arena, c->count, &c->offsets, error));
    gt_track *tracks = GT_ARENA_NEW(&c->arena, gt_track, 2 * c->top_count);
    if (!tracks) return GT_NO_MEMORY(error);
    for (int i = 0; i < 2 * c->top_count; i++) {
        int property = i % 2;
        int width = gt_property_width(property);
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
    for (int i = 0; i < 2 * c->top_count; i += c->has_yaw ? 1 : 2) {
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
