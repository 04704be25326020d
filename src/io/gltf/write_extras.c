/* Writes gaitRootMotion and gaitClip, into an animation's extras or a sidecar. */
#include "io/gltf/extras.h"

#include "io/gltf/document.h"
#include "io/gltf/gltf.h"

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
    gt_tree_node *contacts = gt_tree_array(tree), *falls = gt_tree_array(tree);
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
    }
    gt_tree_set_list(tree, clip, "markers", markers);
    write_footfalls(tree, scene, &animation->footfalls, clip);
}

static bool has_clip(const gt_animation *animation) {
    return animation->looping != GAIT_LOOPING_AUTO || animation->marker_count > 0 ||
           animation->footfalls.contact_count > 0;
}

static void write_both(gt_tree *tree, const gait_scene *scene, const gt_animation *animation,
                       gt_tree_node *owner) {
    if (animation->stored)
        write_motion(tree, scene, animation->stored,
                     gt_tree_open(tree, owner, GT_MOTION_EXTRA, GT_JSON_OBJECT));
    else
        gt_tree_remove(owner, GT_MOTION_EXTRA);
    if (has_clip(animation))
        write_clip(tree, scene, animation,
                   gt_tree_open(tree, owner, GT_CLIP_EXTRA, GT_JSON_OBJECT));
    else
        gt_tree_remove(owner, GT_CLIP_EXTRA);
}

/* Extras that are no object move into one, and back out once gait has nothing more to keep. */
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
    if (!had && !flutter && !animation->stored && !has_clip(animation)) return;
    extras = wrap(tree, json);
    write_both(tree, scene, animation, extras);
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
        write_both(&tree, scene, &written, clip);
    }
    return gt_tree_print(&tree, root, GT_JSON_INDENTED, text, error);
}
