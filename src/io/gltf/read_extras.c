/* Reads gaitRootMotion and gaitClip. */
#include "io/gltf/extras.h"

#include "core/limits.h"
#include "io/gltf/document.h"

#include <string.h>

typedef struct reader {
    gait_scene *scene;
    gt_animation *animation;
    gt_arena scratch;
    bool lost_node; /* another tool removed or renamed one that the extra names */
} reader;

static gait_status check_version(const gt_json *json, gait_error *error) {
    size_t version = GT_EXTRAS_VERSION;
    GT_TRY(gt_json_size(json, "version", GT_OPTIONAL, &version, error));
    if (version == GT_EXTRAS_VERSION) return GAIT_OK;
    return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, json,
                        "it is version %zu, and this gait reads version %d%s", version,
                        GT_EXTRAS_VERSION, version > GT_EXTRAS_VERSION ? "; update gait" : "");
}

/* Optimisers renumber nodes, so the name counts, and the index only settles duplicates. */
static int find_node(reader *r, const gt_json *json) {
    const gait_scene *scene = r->scene;
    const char *name = gt_json_is(json, GT_JSON_STRING) ? json->text : gt_json_text(json, "name");
    int index = gt_json_as_index(gt_json_get(json, "index"), scene->node_count);
    if (index != GAIT_NONE && (!name || strcmp(name, scene->nodes[index].name) == 0)) return index;
    for (int node = 0; name && *name && node < scene->node_count; node++)
        if (strcmp(name, scene->nodes[node].name) == 0) return node;
    r->lost_node = true;
    return GAIT_NONE;
}

static gait_status read_deltas(reader *r, const gt_json *json, gait_delta *keys, int count,
                               gait_error *error) {
    size_t size = (size_t)count;
    double *numbers = GT_ARENA_NEW(&r->scratch, double, 4 * size);
    if (!numbers) return GT_NO_MEMORY(error);
    double *yaws = numbers + 3 * size;
    GT_TRY(gt_json_numbers(json, "translations", GT_REQUIRED, numbers, 3 * size, error));
    GT_TRY(gt_json_numbers(json, "yaws", GT_OPTIONAL, yaws, size, error));
    for (size_t i = 0; i < size; i++)
        keys[i] = (gait_delta){numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2], yaws[i]};
    return GAIT_OK;
}

static gait_status read_levels(reader *r, const gt_json *json, gt_stored_motion *stored,
                               gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&r->scratch, json, "levels", &list, error));
    stored->levels = GT_ARENA_NEW(&stored->arena, gt_stored_level, list.count);
    if (!stored->levels) return GT_NO_MEMORY(error);
    for (int i = 0; i < list.count; i++) {
        gt_stored_level *level = &stored->levels[stored->level_count++];
        level->node = find_node(r, gt_json_get(list.items[i], "node"));
        level->keys = GT_ARENA_NEW(&stored->arena, gait_delta, stored->motion.count);
        if (!level->keys) return GT_NO_MEMORY(error);
        GT_TRY(read_deltas(r, list.items[i], level->keys, stored->motion.count, error));
    }
    return GAIT_OK;
}

static gait_status read_keying(reader *r, const gt_json *json, gt_arena *arena,
                               gt_stored_keying *keying, gait_error *error) {
    const char *const paths[] = {gt_property_name(0), gt_property_name(1), gt_property_name(2)};
    const gt_json *array = gt_json_get(json, "times");
    int property, interpolation = GAIT_INTERPOLATION_LINEAR, count = gt_json_count(array);
    GT_TRY(gt_json_word(json, "path", GT_REQUIRED, paths, GT_COUNT(paths), &property, error));
    GT_TRY(gt_json_word(json, "interpolation", GT_OPTIONAL, gt_interpolation_words,
                        GT_COUNT(gt_interpolation_words), &interpolation, error));
    *keying = (gt_stored_keying){find_node(r, gt_json_get(json, "node")), (gait_property)property,
                                 (gait_interpolation)interpolation, count,
                                 GT_ARENA_NEW(arena, float, count)};
    double *times = GT_ARENA_NEW(&r->scratch, double, count);
    if (!keying->times || !times) return GT_NO_MEMORY(error);
    GT_TRY(gt_json_numbers(json, "times", GT_OPTIONAL, times, (size_t)count, error));
    for (int i = 0; i < count; i++) {
        if (fabs(times[i]) > GT_MAX_SECONDS || (i > 0 && times[i] < times[i - 1]))
            return GT_JSON_BAD(error, array, "time %d goes backwards or is out of range", i);
        keying->times[i] = (float)times[i];
    }
    return GAIT_OK;
}

/* What only baking needs. With a node of it gone, baking goes by the motion alone. */
static gait_status read_details(reader *r, const gt_json *json, gt_stored_motion *stored,
                                gait_error *error) {
    gt_json_list list;
    if (gt_json_get(json, "root")) stored->root = find_node(r, gt_json_get(json, "root"));
    GT_TRY(read_levels(r, json, stored, error));
    GT_TRY(gt_json_objects(&r->scratch, json, "keyings", &list, error));
    stored->keyings = GT_ARENA_NEW(&stored->arena, gt_stored_keying, list.count);
    if (!stored->keyings) return GT_NO_MEMORY(error);
    stored->keying_count = list.count;
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_keying(r, list.items[i], &stored->arena, &stored->keyings[i], error));
    if (r->lost_node) stored->level_count = stored->keying_count = 0;
    return GAIT_OK;
}

static gait_status read_up(const gt_json *json, gt_vec *up, gait_error *error) {
    double given[3] = {0, 1, 0};
    GT_TRY(gt_json_numbers(json, "up", GT_OPTIONAL, given, 3, error));
    *up = (gt_vec){given[0], given[1], given[2]};
    double length = gt_vec_length(*up);
    if (length == 0 || !isfinite(length)) return GT_JSON_BAD(error, json, "its up is no direction");
    /* One that is of length 1 but for rounding keeps its bits. */
    if (fabs(length - 1) > 1e-12) *up = gt_vec_unit(*up);
    return GAIT_OK;
}

static gait_status read_motion(reader *r, const gt_json *json, gait_error *error) {
    static const char *const sources[] = {"root", "contacts"};
    const gt_json *times;
    int source = 0;
    GT_TRY(check_version(json, error));
    GT_TRY(gt_json_member(json, "times", GT_JSON_ARRAY, GT_REQUIRED, &times, error));
    if (times->size == 0) return GT_JSON_BAD(error, times, "a motion needs at least one key");
    GT_TRY(gt_stored_create(&r->scene->allocator, (int)times->size, &r->animation->stored, error));
    gt_stored_motion *stored = r->animation->stored;
    gt_keys *motion = &stored->motion;
    GT_TRY(gt_json_check_numbers(times, motion->times, times->size, error));
    GT_TRY(read_deltas(r, json, motion->keys, motion->count, error));
    GT_TRY(gt_json_within(gt_motion_check(motion->times, motion->keys, motion->count, error), times,
                          error));
    GT_TRY(gt_json_word(json, "source", GT_OPTIONAL, sources, GT_COUNT(sources), &source, error));
    stored->source = source == 0 ? GAIT_SOURCE_ROOT : GAIT_SOURCE_CONTACTS;
    GT_TRY(read_up(json, &stored->up, error));
    return read_details(r, json, stored, error);
}

static gait_status read_markers(reader *r, const gt_json *json, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&r->scratch, json, "markers", &list, error));
    for (int i = 0; i < list.count; i++) {
        const gt_json *name;
        double time;
        GT_TRY(gt_json_member(list.items[i], "name", GT_JSON_STRING, GT_REQUIRED, &name, error));
        GT_TRY(gt_json_number(list.items[i], "time", GT_REQUIRED, &time, error));
        GT_TRY(
            gt_animation_add_marker(&r->scene->allocator, r->animation, name->text, time, error));
    }
    return GAIT_OK;
}

static gait_status read_contact(reader *r, const gt_json *json, gt_contact *contact,
                                gait_error *error) {
    double p[3] = {0, 0, 0};
    GT_TRY(gt_json_numbers(json, "point", GT_OPTIONAL, p, 3, error));
    *contact = (gt_contact){find_node(r, gt_json_get(json, "node")),
                            gt_vec_floats((gt_vec){p[0], p[1], p[2]})};
    if (gt_vec_finite(gt_vec_from(contact->point))) return GAIT_OK;
    return GT_JSON_BAD(error, json, "its point is too large");
}

static gait_status read_footfalls(reader *r, const gt_json *json, gait_error *error) {
    gt_json_list feet, stays;
    GT_TRY(gt_json_objects(&r->scratch, json, "contacts", &feet, error));
    GT_TRY(gt_json_objects(&r->scratch, json, "footfalls", &stays, error));
    gt_contact *contacts = GT_ARENA_NEW(&r->scratch, gt_contact, feet.count);
    gt_footfall *falls = GT_ARENA_NEW(&r->scratch, gt_footfall, stays.count);
    if (!contacts || !falls) return GT_NO_MEMORY(error);
    for (int i = 0; i < feet.count; i++)
        GT_TRY(read_contact(r, feet.items[i], &contacts[i], error));
    for (int i = 0; i < stays.count; i++) {
        const gt_json *stay = stays.items[i];
        GT_TRY(gt_json_index(stay, "contact", GT_REQUIRED, feet.count, &falls[i].contact, error));
        GT_TRY(gt_json_number(stay, "plant", GT_REQUIRED, &falls[i].plant, error));
        GT_TRY(gt_json_number(stay, "lift", GT_REQUIRED, &falls[i].lift, error));
        if (falls[i].lift < falls[i].plant || (i > 0 && falls[i].plant < falls[i - 1].plant))
            return GT_JSON_BAD(error, stay, "it lifts before it plants, or is out of order");
    }
    if (r->lost_node) return GAIT_OK;
    gt_footfalls footfalls = {contacts, falls, feet.count, stays.count};
    return gt_animation_set_footfalls(&r->scene->allocator, r->animation, &footfalls, error);
}

static gait_status read_clip(reader *r, const gt_json *json, gait_error *error) {
    const gt_json *loops = NULL;
    GT_TRY(check_version(json, error));
    GT_TRY(gt_json_member(json, "loops", GT_JSON_BOOLEAN, GT_OPTIONAL, &loops, error));
    if (loops) r->animation->looping = gt_json_is_true(loops) ? GAIT_LOOPING_YES : GAIT_LOOPING_NO;
    GT_TRY(read_markers(r, json, error));
    return read_footfalls(r, json, error);
}

static gait_status read_extra(reader r, const gt_json *extras, const char *key,
                              gait_status (*read)(reader *, const gt_json *, gait_error *),
                              gait_error *error) {
    const gt_json *json = NULL;
    GT_TRY(gt_json_member(extras, key, GT_JSON_OBJECT, GT_OPTIONAL, &json, error));
    gait_status status = json ? read(&r, json, error) : GAIT_OK;
    gt_arena_free(&r.scratch);
    if (status != GAIT_OK || !r.lost_node) return status;
    return gt_scene_notify(r.scene, error,
                           "The %s of clip \"%s\" names a node that the file no longer has; what "
                           "it says about nodes is ignored.",
                           key, r.animation->name);
}

gait_status gt_read_extras(const gt_json *extras, gait_scene *scene, gt_animation *animation,
                           gait_error *error) {
    reader r = {scene, animation, gt_arena_make(&scene->allocator), false};
    GT_TRY(read_extra(r, extras, GT_MOTION_EXTRA, read_motion, error));
    const gt_json *flutter = NULL;
    if (!animation->stored)
        GT_TRY(
            gt_json_member(extras, GT_FLUTTER_EXTRA, GT_JSON_ARRAY, GT_OPTIONAL, &flutter, error));
    if (flutter) GT_TRY(gt_read_flutter(flutter, scene, animation, error));
    return read_extra(r, extras, GT_CLIP_EXTRA, read_clip, error);
}
