/* Reads flutter3dRootMotion: a local translation for each key of the root's translation track. The
 * pose, plus the change in the extra since its first key, is the source. */
#include "io/gltf/extras.h"

#include "scene/poser.h"

#define STEP_SECONDS 1e-9 /* that a motion, whose times must rise, takes for a jump */

static gait_status read_places(const gt_json *json, gt_vec *places, gait_error *error) {
    GT_JSON_EACH (item, json) {
        double p[3];
        GT_TRY(gt_json_check_numbers(item, p, 3, error));
        *places++ = (gt_vec){p[0], p[1], p[2]};
    }
    return GAIT_OK;
}

/* The extra names no node. Its extractor leaves the track frozen at the extra's first value, and
 * its demo at least starts there. */
static int likeness(const gt_track *track, gt_vec first) {
    gait_vec3 start = gt_vec_floats(first);
    int alike = 0;
    for (; alike < track->count; alike++) {
        const float *value = gt_track_value(track, alike);
        if (value[0] != start.x || value[1] != start.y || value[2] != start.z) break;
    }
    return alike == track->count ? 2 : alike > 0;
}

/* Of equally likely tracks, the first from the top. */
static const gt_track *find_track(const gt_poser *poser, int count, gt_vec first) {
    const gt_track *best = NULL;
    for (int i = 0; i < poser->scene->node_count; i++) {
        const gt_track *track =
            poser->nodes[poser->scene->order[i]].tracks[GAIT_PROPERTY_TRANSLATION];
        if (!track || track->count != count) continue;
        if (!best || likeness(track, first) > likeness(best, first)) best = track;
    }
    return best;
}

/* A key at the time of the last one pushes that back a little. */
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

static void fill_motion(gt_poser *poser, const gt_track *track, const gt_vec *places,
                        gt_keys *motion) {
    gt_vec offset = {0, 0, 0};
    gt_poser_select(poser, &track->node, 1);
    motion->count = 0;
    for (int key = 0; key < track->count; key++) {
        if (track->interpolation == GAIT_INTERPOLATION_STEP)
            add_key(motion, track->times[key], offset);
        gt_poser_seek(poser, track->times[key]);
        offset = gt_affine_vector(gt_poser_parent_world(poser, track->node),
                                  gt_vec_sub(places[key], places[0]));
        add_key(motion, track->times[key], offset);
    }
}

static gait_status read_motion(gt_arena *arena, const gt_json *json, gait_scene *scene,
                               gt_animation *animation, gait_error *error) {
    int count = gt_json_count(json);
    gt_poser poser;
    gt_vec *places = GT_ARENA_NEW(arena, gt_vec, count + 1);
    if (!places) return GT_NO_MEMORY(error);
    GT_TRY(read_places(json, places, error));
    GT_TRY(gt_poser_init(&poser, arena, scene, animation, NULL, error));
    const gt_track *track = find_track(&poser, count, places[0]);
    if (!track)
        return GT_JSON_BAD(error, json, "it has %d keys, and no translation track has as many",
                           count);
    if (track->interpolation == GAIT_INTERPOLATION_CUBIC)
        return GT_JSON_BAD(error, json, "it has no tangents for the cubic track that it is from");
    GT_TRY(gt_stored_create(&scene->allocator, 2 * count, &animation->stored, error));
    gt_keys *motion = &animation->stored->motion;
    animation->stored->root = track->node;
    fill_motion(&poser, track, places, motion);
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
