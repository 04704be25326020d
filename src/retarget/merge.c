/* Gathering the clips of other files on one character. */
#include "retarget/transfer.h"

#include <gait/bake.h>

#include <string.h>

enum { NAME_NUMBER_SIZE = 16, MISSING_JOINTS_SIZE = 420 };

/* Which of `wanted`, "wanted (2)", "wanted (3)" and so on a name is, from 1 up to `most`; else 0.
 */
static int name_suffix_number(const char *name, const char *wanted, int most) {
    size_t length = strlen(wanted);
    if (strncmp(name, wanted, length) != 0) return 0;
    const char *at = name + length;
    if (!*at) return 1;
    if (strncmp(at, " (", 2) != 0) return 0;
    int64_t number = 0;
    for (at += 2; *at >= '0' && *at <= '9' && number <= most; at++)
        number = 10 * number + (*at - '0');
    return strcmp(at, ")") == 0 && number >= 2 && number <= most ? (int)number : 0;
}

/* NULL for want of memory. */
static const char *unused_clip_name(const gait_scene *scene, const char *wanted, gt_arena *arena) {
    int most = scene->animation_count + 1;
    size_t size = strlen(wanted) + NAME_NUMBER_SIZE;
    bool *taken = GT_ARENA_NEW(arena, bool, most + 1);
    char *name = gt_arena_alloc(arena, size, 1);
    if (!taken || !name) return NULL;
    for (int i = 0; i < scene->animation_count; i++)
        taken[name_suffix_number(scene->animations[i].name, wanted, most)] = true;
    int number = 1;
    while (taken[number])
        number++;
    if (number == 1) return wanted;
    gt_append(name, size, "%s (%d)", wanted, number);
    return name;
}

static gait_status merge_clip(gait_scene *scene, const gt_pairing *pairing,
                              const gt_animation *source, gait_error *error) {
    gt_arena arena = gt_arena_make(&scene->allocator);
    const char *name = unused_clip_name(scene, source->name, &arena);
    gt_animation made = {0};
    gait_status status =
        name ? gt_animation_init(&scene->allocator, &made, name, error) : GT_NO_MEMORY(error);
    if (status == GAIT_OK) status = gt_transfer(pairing, source, &arena, &made, error);
    gt_arena_free(&arena);
    if (status == GAIT_OK) return gt_scene_adopt(scene, &made, NULL, error);
    gt_animation_free(&scene->allocator, &made);
    return status;
}

static gait_status find_merged_rig(const gait_scene *scene, const char *role, gt_arena *arena,
                                   gt_rig *rig, gait_error *error) {
    rig->scene = scene;
    GT_TRY(gt_body_find(scene, NULL, GAIT_NONE, NULL, arena, &rig->body, error));
    if (rig->body.hips != GAIT_NONE) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_DATA, "%s no joints", role);
}

static bool moves_the_rig(const gt_animation *source, const gt_pairing *pairing) {
    for (int i = 0; i < source->track_count; i++)
        if (source->tracks[i].node != GAIT_NONE &&
            gt_rig_has(&pairing->performer, source->tracks[i].node))
            return true;
    return false;
}

/* Says what a clip has lost on its way to the character, whose last animation it now is. */
static gait_status tell_losses(gait_scene *scene, const gt_pairing *pairing,
                               const gt_animation *source, gait_error *error) {
    const gt_animation *made = &scene->animations[scene->animation_count - 1];
    if (gt_animation_track(source, GAIT_NONE, GT_OTHER_PROPERTY))
        return gt_scene_notify(scene, error,
                               "morph and material channels of \"%.100s\" belong to its own file, "
                               "and are left out",
                               made->name);
    if (moves_the_rig(source, pairing)) return GAIT_OK;
    return gt_scene_notify(scene, error, "\"%.100s\" moves none of the character's joints",
                           made->name);
}

static gait_status merge_scenes(gait_scene *scene, const gait_scene *clips, gt_arena *arena,
                                gait_error *error) {
    gt_pairing pairing = {0};
    char missing[MISSING_JOINTS_SIZE] = "";
    GT_TRY(find_merged_rig(scene, "the character has", arena, &pairing.character, error));
    GT_TRY(find_merged_rig(clips, "the clips have", arena, &pairing.performer, error));
    GT_TRY(gt_pair_joints(&pairing, arena, missing, sizeof missing, error));
    GT_TRY(gt_pair_builds(&pairing, arena, error));
    for (int i = 0; i < clips->animation_count; i++) {
        GT_TRY(merge_clip(scene, &pairing, &clips->animations[i], error));
        GT_TRY(tell_losses(scene, &pairing, &clips->animations[i], error));
    }
    const char *first = clips->animations[0].name;
    if (*missing)
        GT_TRY(gt_scene_notify(scene, error, "the character plays \"%.100s\" without the joints %s",
                               first, missing));
    return GAIT_OK;
}

gait_status gait_scene_merge(gait_scene *scene, const gait_scene *clips, gait_error *error) {
    if (!scene || !clips || scene == clips)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "two scenes are needed");
    if (clips->animation_count == 0) return GAIT_OK;
    int count = scene->animation_count;
    gt_arena arena = gt_arena_make(&scene->allocator);
    gait_status status = merge_scenes(scene, clips, &arena, error);
    gt_arena_free(&arena);
    while (status != GAIT_OK && scene->animation_count > count)
        gait_scene_remove_animation(scene, scene->animation_count - 1, NULL);
    return status;
}
