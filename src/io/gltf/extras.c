/* Reads and writes gaitRootMotion and gaitClip, the extras in which an animation keeps its
 * extracted motion, looping, markers, named curves and footfalls. A sidecar holds the same objects.
 */
#include "io/gltf/extras.h"

#include "core/limits.h"
#include "io/gltf/document.h"
#include "io/gltf/gltf.h"
#include "scene/curves.h"

#include <string.h>

typedef struct extras_reader {
    gait_scene *scene;
    gt_animation *animation;
    gt_arena scratch;
    bool lost_node; /* Another tool has removed or renamed a node that the extra refers to. */
} extras_reader;

static gait_status check_version(const gt_json *json, gait_error *error) {
    size_t version = GT_EXTRAS_VERSION;
    GT_TRY(gt_json_size(json, "version", GT_OPTIONAL, &version, error));
    if (version == GT_EXTRAS_VERSION) return GAIT_OK;
    return GT_JSON_FAIL(error, GAIT_ERROR_UNSUPPORTED, json,
                        "it is version %zu, and this gait reads version %d%s", version,
                        GT_EXTRAS_VERSION, version > GT_EXTRAS_VERSION ? "; update gait" : "");
}

/* Optimisers renumber nodes, so a node is found by name. The index only chooses among
 * duplicates. */
static int find_node(extras_reader *reader, const gt_json *json) {
    const gait_scene *scene = reader->scene;
    const char *name = gt_json_is(json, GT_JSON_STRING) ? json->text : gt_json_text(json, "name");
    int index = gt_json_as_index(gt_json_get(json, "index"), scene->node_count);
    if (index != GAIT_NONE && (!name || strcmp(name, scene->nodes[index].name) == 0)) return index;
    for (int node = 0; name && *name && node < scene->node_count; node++)
        if (strcmp(name, scene->nodes[node].name) == 0) return node;
    reader->lost_node = true;
    return GAIT_NONE;
}

static gait_status read_deltas(extras_reader *reader, const gt_json *json, gait_delta *keys,
                               int count, gait_error *error) {
    size_t size = (size_t)count;
    double *numbers = GT_ARENA_NEW(&reader->scratch, double, 4 * size);
    if (!numbers) return GT_NO_MEMORY(error);
    double *yaws = numbers + 3 * size;
    GT_TRY(gt_json_numbers(json, "translations", GT_REQUIRED, numbers, 3 * size, error));
    GT_TRY(gt_json_numbers(json, "yaws", GT_OPTIONAL, yaws, size, error));
    for (size_t i = 0; i < size; i++)
        keys[i] = (gait_delta){numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2], yaws[i]};
    return GAIT_OK;
}

static gait_status read_levels(extras_reader *reader, const gt_json *json, gt_stored_motion *stored,
                               gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&reader->scratch, json, "levels", &list, error));
    stored->levels = GT_ARENA_NEW(&stored->arena, gt_stored_level, list.count);
    if (!stored->levels) return GT_NO_MEMORY(error);
    for (int i = 0; i < list.count; i++) {
        gt_stored_level *level = &stored->levels[stored->level_count++];
        level->node = find_node(reader, gt_json_get(list.items[i], "node"));
        level->keys = GT_ARENA_NEW(&stored->arena, gait_delta, stored->motion.count);
        if (!level->keys) return GT_NO_MEMORY(error);
        GT_TRY(read_deltas(reader, list.items[i], level->keys, stored->motion.count, error));
    }
    return GAIT_OK;
}

static gait_status read_keying(extras_reader *reader, const gt_json *json, gt_arena *arena,
                               gt_stored_keying *keying, gait_error *error) {
    const char *const paths[] = {gt_property_name(0), gt_property_name(1), gt_property_name(2)};
    const gt_json *array = gt_json_get(json, "times");
    int property;
    int interpolation = GAIT_INTERPOLATION_LINEAR;
    int count = gt_json_count(array);
    GT_TRY(gt_json_word(json, "path", GT_REQUIRED, paths, GT_COUNT(paths), &property, error));
    GT_TRY(gt_json_word(json, "interpolation", GT_OPTIONAL, gt_interpolation_words,
                        GT_COUNT(gt_interpolation_words), &interpolation, error));
    *keying = (gt_stored_keying){find_node(reader, gt_json_get(json, "node")),
                                 (gait_property)property, (gait_interpolation)interpolation, count,
                                 GT_ARENA_NEW(arena, float, count)};
    double *times = GT_ARENA_NEW(&reader->scratch, double, count);
    if (!keying->times || !times) return GT_NO_MEMORY(error);
    GT_TRY(gt_json_numbers(json, "times", GT_OPTIONAL, times, (size_t)count, error));
    for (int i = 0; i < count; i++) {
        if (fabs(times[i]) > GT_MAX_SECONDS || (i > 0 && times[i] < times[i - 1]))
            return GT_JSON_BAD(error, array, "time %d goes backwards or is out of range", i);
        keying->times[i] = (float)times[i];
    }
    return GAIT_OK;
}

/* Reads the parts that only baking uses. If one of their nodes is gone, they are dropped and baking
 * uses the motion alone. */
static gait_status read_bake_details(extras_reader *reader, const gt_json *json,
                                     gt_stored_motion *stored, gait_error *error) {
    gt_json_list list;
    if (gt_json_get(json, "root")) stored->root = find_node(reader, gt_json_get(json, "root"));
    GT_TRY(read_levels(reader, json, stored, error));
    GT_TRY(gt_json_objects(&reader->scratch, json, "keyings", &list, error));
    stored->keyings = GT_ARENA_NEW(&stored->arena, gt_stored_keying, list.count);
    if (!stored->keyings) return GT_NO_MEMORY(error);
    stored->keying_count = list.count;
    for (int i = 0; i < list.count; i++)
        GT_TRY(read_keying(reader, list.items[i], &stored->arena, &stored->keyings[i], error));
    if (!reader->lost_node) return GAIT_OK;
    stored->level_count = 0;
    stored->keying_count = 0;
    return GAIT_OK;
}

static gait_status read_up(const gt_json *json, gt_vec *up, gait_error *error) {
    double given[3] = {0, 1, 0};
    GT_TRY(gt_json_numbers(json, "up", GT_OPTIONAL, given, 3, error));
    *up = (gt_vec){given[0], given[1], given[2]};
    double length = gt_vec_length(*up);
    if (length == 0 || !isfinite(length)) return GT_JSON_BAD(error, json, "its up is no direction");
    /* A vector that is already unit length, apart from rounding, keeps its exact bits. */
    if (fabs(length - 1) > 1e-12) *up = gt_vec_unit(*up);
    return GAIT_OK;
}

static gait_status read_motion(extras_reader *reader, const gt_json *json, gait_error *error) {
    static const char *const sources[] = {"root", "contacts"};
    const gt_json *times;
    int source = 0;
    GT_TRY(check_version(json, error));
    GT_TRY(gt_json_member(json, "times", GT_JSON_ARRAY, GT_REQUIRED, &times, error));
    if (times->size == 0) return GT_JSON_BAD(error, times, "a motion needs at least one key");
    GT_TRY(gt_stored_create(&reader->scene->allocator, (int)times->size, &reader->animation->stored,
                            error));
    gt_stored_motion *stored = reader->animation->stored;
    gt_keys *motion = &stored->motion;
    GT_TRY(gt_json_check_numbers(times, motion->times, times->size, error));
    GT_TRY(read_deltas(reader, json, motion->keys, motion->count, error));
    GT_TRY(gt_json_within(gt_motion_check(motion->times, motion->keys, motion->count, error), times,
                          error));
    GT_TRY(gt_json_word(json, "source", GT_OPTIONAL, sources, GT_COUNT(sources), &source, error));
    stored->source = source == 0 ? GAIT_SOURCE_ROOT : GAIT_SOURCE_CONTACTS;
    GT_TRY(read_up(json, &stored->up, error));
    return read_bake_details(reader, json, stored, error);
}

static gait_status read_markers(extras_reader *reader, const gt_json *json, gait_error *error) {
    gt_json_list list;
    GT_TRY(gt_json_objects(&reader->scratch, json, "markers", &list, error));
    for (int i = 0; i < list.count; i++) {
        const gt_json *name;
        double time;
        GT_TRY(gt_json_member(list.items[i], "name", GT_JSON_STRING, GT_REQUIRED, &name, error));
        GT_TRY(gt_json_number(list.items[i], "time", GT_REQUIRED, &time, error));
        double length = 0;
        GT_TRY(gt_json_number(list.items[i], "length", GT_OPTIONAL, &length, error));
        if (length < 0 || length > GT_MAX_SECONDS)
            return GT_JSON_BAD(error, list.items[i], "its length is negative, or over a day");
        gt_animation *animation = reader->animation;
        GT_TRY(
            gt_animation_add_marker(&reader->scene->allocator, animation, name->text, time, error));
        animation->markers[animation->marker_count - 1].length = length;
    }
    return GAIT_OK;
}

/* Reads a required array of exactly `count` numbers. */
static gait_status read_floats(extras_reader *reader, const gt_json *json, const char *key,
                               size_t count, const float **floats, gait_error *error) {
    double *numbers = GT_ARENA_NEW(&reader->scratch, double, count);
    float *narrowed = GT_ARENA_NEW(&reader->scratch, float, count);
    if (!numbers || !narrowed) return GT_NO_MEMORY(error);
    GT_TRY(gt_json_numbers(json, key, GT_REQUIRED, numbers, count, error));
    for (size_t i = 0; i < count; i++)
        narrowed[i] = (float)numbers[i];
    *floats = narrowed;
    return GAIT_OK;
}

static gait_status read_curve(extras_reader *reader, const gt_json *json, gait_error *error) {
    const gt_json *name;
    const float *times, *values;
    int word = GAIT_INTERPOLATION_LINEAR;
    int count = gt_json_count(gt_json_get(json, "times"));
    GT_TRY(gt_json_member(json, "name", GT_JSON_STRING, GT_REQUIRED, &name, error));
    GT_TRY(gt_json_word(json, "interpolation", GT_OPTIONAL, gt_interpolation_words,
                        GT_COUNT(gt_interpolation_words), &word, error));
    size_t stride = word == GAIT_INTERPOLATION_CUBIC ? 3 : 1;
    GT_TRY(read_floats(reader, json, "times", (size_t)count, &times, error));
    GT_TRY(read_floats(reader, json, "values", stride * (size_t)count, &values, error));
    gt_track track = gt_curve_track(times, values, count, (gait_interpolation)word);
    GT_TRY(gt_json_within(gt_track_check(&track, error), json, error));
    return gt_animation_add_curve(&reader->scene->allocator, reader->animation, name->text, &track,
                                  error);
}

static gait_status read_contact(extras_reader *reader, const gt_json *json, gt_contact *contact,
                                gait_error *error) {
    double p[3] = {0, 0, 0};
    GT_TRY(gt_json_numbers(json, "point", GT_OPTIONAL, p, 3, error));
    *contact = (gt_contact){find_node(reader, gt_json_get(json, "node")),
                            gt_vec_floats((gt_vec){p[0], p[1], p[2]})};
    if (gt_vec_finite(gt_vec_from(contact->point))) return GAIT_OK;
    return GT_JSON_BAD(error, json, "its point is too large");
}

static gait_status read_footfalls(extras_reader *reader, const gt_json *json, gait_error *error) {
    gt_json_list feet, entries;
    GT_TRY(gt_json_objects(&reader->scratch, json, "contacts", &feet, error));
    GT_TRY(gt_json_objects(&reader->scratch, json, "footfalls", &entries, error));
    gt_contact *contacts = GT_ARENA_NEW(&reader->scratch, gt_contact, feet.count);
    gt_footfall *falls = GT_ARENA_NEW(&reader->scratch, gt_footfall, entries.count);
    if (!contacts || !falls) return GT_NO_MEMORY(error);
    for (int i = 0; i < feet.count; i++)
        GT_TRY(read_contact(reader, feet.items[i], &contacts[i], error));
    for (int i = 0; i < entries.count; i++) {
        const gt_json *entry = entries.items[i];
        GT_TRY(gt_json_index(entry, "contact", GT_REQUIRED, feet.count, &falls[i].contact, error));
        GT_TRY(gt_json_number(entry, "plant", GT_REQUIRED, &falls[i].plant, error));
        GT_TRY(gt_json_number(entry, "lift", GT_REQUIRED, &falls[i].lift, error));
        if (falls[i].lift < falls[i].plant || (i > 0 && falls[i].plant < falls[i - 1].plant))
            return GT_JSON_BAD(error, entry, "it lifts before it plants, or is out of order");
    }
    if (reader->lost_node) return GAIT_OK;
    gt_footfalls footfalls = {contacts, falls, feet.count, entries.count};
    return gt_animation_set_footfalls(&reader->scene->allocator, reader->animation, &footfalls,
                                      error);
}

static gait_status read_clip(extras_reader *reader, const gt_json *json, gait_error *error) {
    const gt_json *loops = NULL;
    GT_TRY(check_version(json, error));
    GT_TRY(gt_json_member(json, "loops", GT_JSON_BOOLEAN, GT_OPTIONAL, &loops, error));
    if (loops)
        reader->animation->looping = gt_json_is_true(loops) ? GAIT_LOOPING_YES : GAIT_LOOPING_NO;
    GT_TRY(read_markers(reader, json, error));
    gt_json_list curves;
    GT_TRY(gt_json_objects(&reader->scratch, json, "curves", &curves, error));
    for (int i = 0; i < curves.count; i++)
        GT_TRY(read_curve(reader, curves.items[i], error));
    return read_footfalls(reader, json, error);
}

static gait_status read_extra(extras_reader reader, const gt_json *extras, const char *key,
                              gait_status (*read)(extras_reader *, const gt_json *, gait_error *),
                              gait_error *error) {
    const gt_json *json = NULL;
    GT_TRY(gt_json_member(extras, key, GT_JSON_OBJECT, GT_OPTIONAL, &json, error));
    gait_status status = json ? read(&reader, json, error) : GAIT_OK;
    gt_arena_free(&reader.scratch);
    if (status != GAIT_OK || !reader.lost_node) return status;
    return gt_scene_notify(reader.scene, error,
                           "The %s of clip \"%s\" names a node that the file no longer has; what "
                           "it says about nodes is ignored.",
                           key, reader.animation->name);
}

gait_status gt_read_extras(const gt_json *extras, gait_scene *scene, gt_animation *animation,
                           gait_error *error) {
    extras_reader reader = {scene, animation, gt_arena_make(&scene->allocator), false};
    GT_TRY(read_extra(reader, extras, GT_MOTION_EXTRA, read_motion, error));
    const gt_json *flutter = NULL;
    if (!animation->stored)
        GT_TRY(
            gt_json_member(extras, GT_FLUTTER_EXTRA, GT_JSON_ARRAY, GT_OPTIONAL, &flutter, error));
    if (flutter) GT_TRY(gt_read_flutter(flutter, scene, animation, error));
    return read_extra(reader, extras, GT_CLIP_EXTRA, read_clip, error);
}

static void write_node(gt_tree *tree, const gait_scene *scene, gt_tree_node *owner, const char *key,
                       int node) {
    gt_tree_node *json = gt_tree_set(tree, owner, key, gt_tree_object(tree));
    gt_tree_set_text(tree, json, "name", scene->nodes[node].name);
    gt_tree_set_whole(tree, json, "index", node);
}

static void write_deltas(gt_tree *tree, gt_tree_node *json, const gait_delta *keys, int count) {
    gt_tree_node *translations = gt_tree_set(tree, json, "translations", gt_tree_array(tree));
    gt_tree_node *yaws = gt_tree_set(tree, json, "yaws", gt_tree_array(tree));
    for (const gait_delta *key = keys; key < keys + count; key++) {
        gt_tree_push(tree, translations, gt_tree_double(tree, key->x));
        gt_tree_push(tree, translations, gt_tree_double(tree, key->y));
        gt_tree_push(tree, translations, gt_tree_double(tree, key->z));
        gt_tree_push(tree, yaws, gt_tree_double(tree, key->yaw));
    }
}

static gt_tree_node *list_levels(gt_tree *tree, const gait_scene *scene,
                                 const gt_stored_motion *stored) {
    gt_tree_node *list = gt_tree_array(tree);
    for (int i = 0; i < stored->level_count; i++) {
        gt_tree_node *json = gt_tree_push(tree, list, gt_tree_object(tree));
        write_node(tree, scene, json, "node", stored->levels[i].node);
        write_deltas(tree, json, stored->levels[i].keys, stored->motion.count);
    }
    return list;
}

static gt_tree_node *list_keyings(gt_tree *tree, const gait_scene *scene,
                                  const gt_stored_motion *stored) {
    gt_tree_node *list = gt_tree_array(tree);
    for (int i = 0; i < stored->keying_count; i++) {
        const gt_stored_keying *keying = &stored->keyings[i];
        gt_tree_node *json = gt_tree_push(tree, list, gt_tree_object(tree));
        write_node(tree, scene, json, "node", keying->node);
        gt_tree_set_text(tree, json, "path", gt_property_name(keying->property));
        gt_tree_set_text(tree, json, "interpolation",
                         gt_interpolation_words[keying->interpolation]);
        gt_tree_set(tree, json, "times", gt_tree_floats(tree, keying->times, keying->count));
    }
    return list;
}

static void write_motion(gt_tree *tree, const gait_scene *scene, const gt_stored_motion *stored,
                         gt_tree_node *json) {
    const gt_keys *motion = &stored->motion;
    double up[] = {stored->up.x, stored->up.y, stored->up.z};
    gt_tree_set_whole(tree, json, "version", GT_EXTRAS_VERSION);
    gt_tree_set_text(tree, json, "source",
                     stored->source == GAIT_SOURCE_CONTACTS ? "contacts" : "root");
    gt_tree_set(tree, json, "up", gt_tree_doubles(tree, up, 3));
    gt_tree_set(tree, json, "times", gt_tree_doubles(tree, motion->times, motion->count));
    write_deltas(tree, json, motion->keys, motion->count);
    if (stored->root == GAIT_NONE)
        gt_tree_remove(json, "root");
    else
        write_node(tree, scene, json, "root", stored->root);
    gt_tree_set_list(tree, json, "levels", list_levels(tree, scene, stored));
    gt_tree_set_list(tree, json, "keyings", list_keyings(tree, scene, stored));
}

static void write_footfalls(gt_tree *tree, const gait_scene *scene, const gt_footfalls *footfalls,
                            gt_tree_node *clip) {
    gt_tree_node *contacts = gt_tree_array(tree);
    gt_tree_node *falls = gt_tree_array(tree);
    for (int i = 0; i < footfalls->contact_count; i++) {
        gait_vec3 p = footfalls->contacts[i].point;
        gt_tree_node *json = gt_tree_push(tree, contacts, gt_tree_object(tree));
        write_node(tree, scene, json, "node", footfalls->contacts[i].node);
        gt_tree_set(tree, json, "point", gt_tree_floats(tree, (float[]){p.x, p.y, p.z}, 3));
    }
    for (int i = 0; i < footfalls->count; i++) {
        gt_tree_node *json = gt_tree_push(tree, falls, gt_tree_object(tree));
        gt_tree_set_whole(tree, json, "contact", footfalls->falls[i].contact);
        gt_tree_set(tree, json, "plant", gt_tree_double(tree, footfalls->falls[i].plant));
        gt_tree_set(tree, json, "lift", gt_tree_double(tree, footfalls->falls[i].lift));
    }
    gt_tree_set_list(tree, clip, "contacts", contacts);
    gt_tree_set_list(tree, clip, "footfalls", falls);
}

gt_tree_node *gt_curve_extra(gt_tree *tree, const char *name, const gt_track *track) {
    gt_tree_node *json = gt_tree_object(tree);
    gt_tree_set_text(tree, json, "name", name);
    gt_tree_set_text(tree, json, "interpolation", gt_interpolation_words[track->interpolation]);
    gt_tree_set(tree, json, "times", gt_tree_floats(tree, track->times, track->count));
    gt_tree_set(tree, json, "values",
                gt_tree_floats(tree, track->values, track->count * gt_track_stride(track)));
    return json;
}

static void write_clip(gt_tree *tree, const gait_scene *scene, const gt_animation *animation,
                       gt_tree_node *clip) {
    gt_tree_set_whole(tree, clip, "version", GT_EXTRAS_VERSION);
    if (animation->looping == GAIT_LOOPING_AUTO)
        gt_tree_remove(clip, "loops");
    else
        gt_tree_set(tree, clip, "loops",
                    gt_tree_boolean(tree, animation->looping == GAIT_LOOPING_YES));
    gt_tree_node *markers = gt_tree_array(tree);
    for (int i = 0; i < animation->marker_count; i++) {
        gt_tree_node *json = gt_tree_push(tree, markers, gt_tree_object(tree));
        gt_tree_set_text(tree, json, "name", animation->markers[i].name);
        gt_tree_set(tree, json, "time", gt_tree_double(tree, animation->markers[i].time));
        if (animation->markers[i].length > 0)
            gt_tree_set(tree, json, "length", gt_tree_double(tree, animation->markers[i].length));
    }
    gt_tree_set_list(tree, clip, "markers", markers);
    gt_tree_node *curves = gt_tree_array(tree);
    for (int i = 0; i < animation->curve_count; i++)
        gt_tree_push(tree, curves,
                     gt_curve_extra(tree, animation->curves[i].name, &animation->curves[i].track));
    gt_tree_set_list(tree, clip, "curves", curves);
    write_footfalls(tree, scene, &animation->footfalls, clip);
}

static bool has_clip_data(const gt_animation *animation) {
    return animation->looping != GAIT_LOOPING_AUTO || animation->marker_count > 0 ||
           animation->curve_count > 0 || animation->footfalls.contact_count > 0;
}

static void write_motion_and_clip(gt_tree *tree, const gait_scene *scene,
                                  const gt_animation *animation, gt_tree_node *owner) {
    if (animation->stored)
        write_motion(tree, scene, animation->stored,
                     gt_tree_open(tree, owner, GT_MOTION_EXTRA, GT_JSON_OBJECT));
    else
        gt_tree_remove(owner, GT_MOTION_EXTRA);
    if (has_clip_data(animation))
        write_clip(tree, scene, animation,
                   gt_tree_open(tree, owner, GT_CLIP_EXTRA, GT_JSON_OBJECT));
    else
        gt_tree_remove(owner, GT_CLIP_EXTRA);
}

/* Extras that are not an object are wrapped in one, and unwrapped again once gait has nothing to
 * store there. */
static gt_tree_node *wrap(gt_tree *tree, gt_tree_node *json) {
    gt_tree_node *old = gt_tree_get(json, "extras");
    if (gt_tree_is(old, GT_JSON_OBJECT)) return old;
    gt_tree_node *extras = gt_tree_object(tree);
    if (old) gt_tree_set(tree, extras, GT_WRAPPED_EXTRA, old);
    return gt_tree_set(tree, json, "extras", extras);
}

static void unwrap(gt_tree *tree, gt_tree_node *json, gt_tree_node *extras) {
    gt_tree_node *old = gt_tree_get(extras, GT_WRAPPED_EXTRA);
    if (gt_tree_member_count(extras) == 0)
        gt_tree_remove(json, "extras");
    else if (gt_tree_member_count(extras) == 1 && old)
        gt_tree_set(tree, json, "extras", old);
}

void gt_write_extras(gt_tree *tree, const gait_scene *scene, const gt_animation *animation,
                     gt_tree_node *flutter, gt_tree_node *json) {
    gt_tree_node *extras = gt_tree_get(json, "extras");
    bool had = gt_tree_get(extras, GT_MOTION_EXTRA) || gt_tree_get(extras, GT_CLIP_EXTRA) ||
               gt_tree_get(extras, GT_FLUTTER_EXTRA);
    if (!had && !flutter && !animation->stored && !has_clip_data(animation)) return;
    extras = wrap(tree, json);
    write_motion_and_clip(tree, scene, animation, extras);
    if (flutter)
        gt_tree_set(tree, extras, GT_FLUTTER_EXTRA, flutter);
    else
        gt_tree_remove(extras, GT_FLUTTER_EXTRA);
    if (extras) unwrap(tree, json, extras);
}

gait_status gt_sidecar_write(gt_arena *arena, const gait_scene *scene, const gt_keys *converted,
                             gt_bytes *text, gait_error *error) {
    gt_tree tree = gt_tree_make(arena);
    gt_tree_node *root = gt_tree_object(&tree);
    gt_tree_set_whole(&tree, root, "version", GT_EXTRAS_VERSION);
    gt_tree_node *clips = gt_tree_open(&tree, root, "clips", GT_JSON_ARRAY);
    for (int i = 0; i < scene->animation_count; i++) {
        gt_tree_node *clip = gt_tree_push(&tree, clips, gt_tree_object(&tree));
        gt_tree_set_text(&tree, clip, "name", scene->animations[i].name);
        gt_animation written = scene->animations[i];
        gt_stored_motion offsets = {.motion = converted[i], .root = GAIT_NONE};
        if (converted[i].count > 0) {
            offsets.source = written.stored->source;
            offsets.up = written.stored->up;
            written.stored = &offsets;
        }
        write_motion_and_clip(&tree, scene, &written, clip);
    }
    return gt_tree_print(&tree, root, GT_JSON_INDENTED, text, error);
}
