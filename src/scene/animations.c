/* The scene's list of animations, and the public ways to fill one. */
#include "scene/scene.h"

#include "core/names.h"
#include "core/sized.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_track, interpolation);

static bool has_animation(const gait_scene *scene, int animation) {
    return scene && animation >= 0 && animation < scene->animation_count;
}

gait_status gt_scene_check_animation(const gait_scene *scene, int animation, gait_error *error) {
    if (has_animation(scene, animation)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no animation %d: the scene has %d",
                   animation, gait_scene_animation_count(scene));
}

gait_status gt_scene_adopt(gait_scene *scene, gt_animation *animation, int *index,
                           gait_error *error) {
    gt_animation *animations =
        gt_grow(&scene->allocator, scene->animations, &scene->animation_capacity,
                scene->animation_count + 1, sizeof *animations);
    if (!animations) {
        gt_animation_free(&scene->allocator, animation);
        return GT_NO_MEMORY(error);
    }
    scene->animations = animations;
    if (index) *index = scene->animation_count;
    animations[scene->animation_count++] = *animation;
    return GAIT_OK;
}

gait_status gait_scene_add_animation(gait_scene *scene, const char *name, int *animation,
                                     gait_error *error) {
    if (!scene) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "an animation needs a scene");
    gt_animation made;
    GT_TRY(gt_animation_init(&scene->allocator, &made, name, error));
    return gt_scene_adopt(scene, &made, animation, error);
}

void gait_track_init(gait_track *track, size_t size) {
    gt_sized_init(track, size, &(gait_track){.property = GAIT_PROPERTY_TRANSLATION}, sizeof *track);
}

gait_status gait_scene_set_track(gait_scene *scene, int animation, const gait_track *track,
                                 gait_error *error) {
    gait_track given;
    gait_track_init(&given, sizeof given);
    GT_TRY(gt_sized_read(&given, sizeof given, track, "gait_track", error));
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    GT_TRY(gt_scene_check_node(scene, given.node, "a track's target", error));
    if ((unsigned)given.property > GAIT_PROPERTY_SCALE ||
        (unsigned)given.interpolation > GAIT_INTERPOLATION_CUBIC)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a track's property or interpolation is unknown");
    gt_track copy, view = {.times = (float *)given.times,
                           .values = (float *)given.values,
                           .count = given.count,
                           .width = gt_property_width(given.property),
                           .node = given.node,
                           .property = given.property,
                           .interpolation = given.interpolation};
    gait_status status = gt_track_check(&view, error);
    if (status != GAIT_OK) {
        gt_error_within(error, "the %s of \"%s\"", gt_property_name(view.property),
                        scene->nodes[view.node].name);
        return status;
    }
    GT_TRY(gt_track_copy(&scene->allocator, &view, &copy, error));
    return gt_animation_put(&scene->allocator, &scene->animations[animation], &copy, error);
}

bool gait_scene_track(const gait_scene *scene, int animation, int node, gait_property property,
                      gait_track *track) {
    if (!has_animation(scene, animation) || node < 0) return false;
    const gt_track *found = gt_animation_track(&scene->animations[animation], node, property);
    if (!found) return false;
    gait_track view = {sizeof view, found->times, found->values,       found->count,
                       node,        property,     found->interpolation};
    gt_sized_write(track, &view, sizeof view);
    return true;
}

gait_status gait_scene_set_looping(gait_scene *scene, int animation, gait_looping looping,
                                   gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    if ((unsigned)looping > GAIT_LOOPING_NO)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a gait_looping", (int)looping);
    scene->animations[animation].looping = looping;
    return GAIT_OK;
}

gait_status gait_scene_add_marker(gait_scene *scene, int animation, const char *name, double time,
                                  gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    if (!name || !isfinite(time))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a marker needs a name and a finite time");
    gt_animation *marked = &scene->animations[animation];
    for (int i = 0; i < marked->marker_count; i++)
        if (marked->markers[i].time == time && strcmp(marked->markers[i].name, name) == 0)
            return GAIT_OK;
    return gt_animation_add_marker(&scene->allocator, marked, name, time, error);
}

gait_status gait_scene_rename_animation(gait_scene *scene, int animation, const char *name,
                                        gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    char *copy = gt_copy_text(&scene->allocator, name);
    if (!copy) return GT_NO_MEMORY(error);
    gt_free(&scene->allocator, scene->animations[animation].name);
    scene->animations[animation].name = copy;
    return GAIT_OK;
}

gait_status gait_scene_remove_animation(gait_scene *scene, int animation, gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    gt_animation *doomed = &scene->animations[animation];
    gt_animation_free(&scene->allocator, doomed);
    scene->animation_count--;
    memmove(doomed, doomed + 1, (size_t)(scene->animation_count - animation) * sizeof *doomed);
    return GAIT_OK;
}

gait_status gait_scene_replace_animation(gait_scene *scene, int animation, int replacement,
                                         gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    GT_TRY(gt_scene_check_animation(scene, replacement, error));
    if (animation == replacement) return GAIT_OK;
    gt_animation *place = &scene->animations[animation], *other = &scene->animations[replacement];
    gt_animation old = *place;
    *place = *other;
    *other = old;
    other->name = place->name;
    place->name = old.name;
    return gait_scene_remove_animation(scene, replacement, error);
}

int gait_scene_animation_count(const gait_scene *scene) {
    return scene ? scene->animation_count : 0;
}

const char *gait_scene_animation_name(const gait_scene *scene, int animation) {
    return has_animation(scene, animation) ? scene->animations[animation].name : NULL;
}

static const char *name_of(const void *scene, int animation) {
    return gait_scene_animation_name(scene, animation);
}

gait_status gait_scene_find_animation(const gait_scene *scene, const char *name, int *animation,
                                      gait_error *error) {
    gt_names names = {"clip", scene, name_of, gait_scene_animation_count(scene)};
    return gt_names_find(&names, name, animation, error);
}
