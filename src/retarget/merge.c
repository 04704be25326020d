/* The public face of retargeting: gathers the clips of other scenes on one character. */
#include "retarget/transfer.h"

#include "core/sized.h"
#include "core/text.h"
#include "retarget/hull.h"

#include <gait/bake.h>

#include <string.h>

enum { NAME_NUMBER_SIZE = 16 };

/* Only its first clip may show how a character stands. Later ones may have been merged onto it, and
 * must not change how the next is. */
enum { CHARACTER_CLIPS_READ = 1 };

struct gait_retargeter {
    gt_arena arena;
    gait_scene *character;
    gt_pairing pairing;
};

GT_NO_TAIL_PADDING(gait_retarget_report, copied);

static const gait_retarget_report RETARGET_REPORT_DEFAULTS = {.size = sizeof(gait_retarget_report),
                                                              .animation = GAIT_NONE};

void gait_retarget_report_init(gait_retarget_report *report, size_t size) {
    gt_sized_init(report, size, &RETARGET_REPORT_DEFAULTS, sizeof RETARGET_REPORT_DEFAULTS);
}

/* Which of `wanted`, "wanted (2)", "wanted (3)" and so on a name is, from 1 up to `most`; else 0.
 */
static int name_suffix_number(const char *name, const char *wanted, int most) {
    size_t length = strlen(wanted);
    if (strncmp(name, wanted, length) != 0) return 0;
    const char *at = name + length;
    if (!*at) return 1;
    if (strncmp(at, " (", 2) != 0) return 0;
    int64_t number = 0;
    for (at += 2; gt_ascii_is_digit(*at) && number <= most; at++)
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

static gait_status pair_scenes(gait_retargeter *made, const gait_scene *clips,
                               const gait_joint_pair *pairs, int pair_count, gait_error *error) {
    gt_pairing *pairing = &made->pairing;
    gt_arena *arena = &made->arena;
    for (int i = 0; i < pair_count; i++) {
        GT_TRY(gt_scene_check_node(made->character, pairs[i].joint, "a pair's joint", error));
        if (pairs[i].source != GAIT_NONE)
            GT_TRY(gt_scene_check_node(clips, pairs[i].source, "a pair's source", error));
    }
    GT_TRY(
        gt_rig_describe(made->character, CHARACTER_CLIPS_READ, arena, &pairing->character, error));
    if (pairing->character.hips == GAIT_NONE)
        return GT_FAIL(error, GAIT_ERROR_DATA, "the character has no joints");
    GT_TRY(gt_rig_describe(clips, GT_SURVEYED_CLIPS, arena, &pairing->performer, error));
    if (pairing->performer.hips == GAIT_NONE)
        return GT_FAIL(error, GAIT_ERROR_DATA, "the clips have no joints");
    GT_TRY(gt_pair_names(pairing, arena, error));
    GT_TRY(gt_compare_rigs(pairing, pairs, pair_count, error));
    GT_TRY(gt_pair_joints(pairing, pairs, pair_count, arena, error));
    pairing->scale = 1;
    if (pairing->likeness == GT_LIKE_EXACTLY) return GAIT_OK;
    GT_TRY(gt_align_joints(pairing, arena, error));
    return pairing->likeness == GT_LIKE_IN_LIMBS ? gt_find_hulls(pairing, arena, error) : GAIT_OK;
}

gait_status gait_retargeter_create(gait_scene *character, const gait_scene *clips,
                                   const gait_joint_pair *pairs, int pair_count,
                                   gait_retargeter **retargeter, gait_error *error) {
    if (retargeter) *retargeter = NULL;
    if (!character || !clips || character == clips)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "two scenes are needed");
    if (!retargeter || pair_count < 0 || (pair_count > 0 && !pairs))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no pairs for their count, or no pointer to receive the retargeter");
    gt_arena arena = gt_arena_make(&character->allocator);
    gait_retargeter *made = GT_ARENA_NEW(&arena, gait_retargeter, 1);
    if (!made) return GT_NO_MEMORY(error);
    made->arena = arena;
    made->character = character;
    gait_status status = pair_scenes(made, clips, pairs, pair_count, error);
    if (status == GAIT_OK)
        *retargeter = made;
    else
        gait_retargeter_destroy(made);
    return status;
}

void gait_retargeter_destroy(gait_retargeter *retargeter) {
    if (retargeter) gt_arena_free(&retargeter->arena);
}

int gait_retargeter_source(const gait_retargeter *retargeter, int joint) {
    if (!retargeter || joint < 0 || joint >= retargeter->pairing.character.figure.node_count)
        return GAIT_NONE;
    return retargeter->pairing.bindings[joint].sources[0];
}

static bool moves_a_joint(const gt_rig *rig, const gt_animation *source) {
    for (int i = 0; i < source->track_count; i++)
        if (source->tracks[i].node != GAIT_NONE && gt_rig_has(rig, source->tracks[i].node))
            return true;
    return false;
}

static gait_status transfer_joints(const gt_pairing *pairing, const gt_animation *source,
                                   gt_arena *arena, gt_animation *made,
                                   gait_retarget_report *report, gait_error *error) {
    gait_status status = report->copied
                             ? gt_transfer_keys(pairing, source, arena, made, error)
                             : gt_transfer_poses(pairing, source, arena, made, report, error);
    if (status == GAIT_ERROR_DATA)
        gt_error_within(error, "\"%.100s\" does not fit the character", source->name);
    return status;
}

/* A clip of the face alone leaves the body as it is, and not in the performer's rest pose. */
static bool holds_only_curves(const gt_animation *source) {
    for (int i = 0; i < source->track_count; i++)
        if (source->tracks[i].node != GAIT_NONE) return false;
    return source->track_count + source->curve_count > 0;
}

static gait_status retarget_clip(const gait_retargeter *retargeter, const gt_animation *source,
                                 gt_arena *arena, gt_animation *made, gait_retarget_report *report,
                                 gait_error *error) {
    const gt_pairing *pairing = &retargeter->pairing;
    const char *name = unused_clip_name(retargeter->character, source->name, arena);
    if (!name) return GT_NO_MEMORY(error);
    GT_TRY(gt_animation_init(&arena->allocator, made, name, error));
    report->copied = pairing->likeness == GT_LIKE_EXACTLY;
    if (!holds_only_curves(source))
        GT_TRY(transfer_joints(pairing, source, arena, made, report, error));
    GT_TRY(gt_transfer_events(pairing, source, arena, made, error));
    const char *lost;
    GT_TRY(gt_transfer_morphs(pairing, source, arena, made, &lost, error));
    if (lost)
        return gt_scene_notify(retargeter->character, error,
                               "\"%.100s\" animates morph targets or materials that the character "
                               "lacks, such as \"%.100s\"",
                               name, lost);
    if (holds_only_curves(source) || moves_a_joint(&pairing->performer, source)) return GAIT_OK;
    return gt_scene_notify(retargeter->character, error,
                           "\"%.100s\" moves none of the character's joints", name);
}

gait_status gait_retargeter_apply(const gait_retargeter *retargeter, int animation,
                                  gait_retarget_report *report, gait_error *error) {
    if (!retargeter) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no retargeter");
    const gait_scene *clips = retargeter->pairing.performer.file;
    gait_scene *scene = retargeter->character;
    gait_retarget_report measured;
    GT_TRY(gt_sized_read(&measured, sizeof measured, report, "gait_retarget_report", error));
    GT_TRY(gt_scene_check_animation(clips, animation, error));
    measured = RETARGET_REPORT_DEFAULTS;
    gt_arena arena = gt_arena_make(&scene->allocator);
    gt_animation made = {0};
    gait_status status =
        retarget_clip(retargeter, &clips->animations[animation], &arena, &made, &measured, error);
    gt_arena_free(&arena);
    if (status == GAIT_OK)
        status = gt_scene_adopt(scene, &made, &measured.animation, error);
    else
        gt_animation_free(&scene->allocator, &made);
    if (report) gt_sized_write(report, &measured, sizeof measured);
    return status;
}

gait_status gait_scene_merge(gait_scene *scene, const gait_scene *clips, gait_error *error) {
    if (scene && clips && scene != clips && clips->animation_count == 0) return GAIT_OK;
    gait_retargeter *retargeter;
    GT_TRY(gait_retargeter_create(scene, clips, NULL, 0, &retargeter, error));
    int count = scene->animation_count;
    gait_status status = GAIT_OK;
    for (int i = 0; status == GAIT_OK && i < clips->animation_count; i++)
        status = gait_retargeter_apply(retargeter, i, NULL, error);
    gait_retargeter_destroy(retargeter);
    while (status != GAIT_OK && scene->animation_count > count)
        gait_scene_remove_animation(scene, scene->animation_count - 1, NULL);
    return status;
}
