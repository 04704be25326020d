#include "base/report.h"
#include "clips/lock.h"
#include "clips/rewrite.h"
#include "options/shared.h"

#include <gait/bake.h>

/* A bare --root-bone gives this very string, and lets a root that is reused keep its name. */
static const char ANY_ROOT[] = "root";

static const option options[] = {
    {"root-bone", OPTION_TEXT, "NAME",
     "Put all travel on one root joint at the ground, for Godot, Unreal and O3DE.",
     .implied = ANY_ROOT},
    {0}};

static const option_group bake_options = {"Baking", options};

static bool bake_root_bone(document *opened, const char *name) {
    const gait_analysis **analyses = allocate((size_t)opened->count, sizeof(const gait_analysis *));
    for (int i = 0; i < opened->count; i++)
        analyses[i] = opened->clips[i].analysis;
    gait_error error;
    gait_status status = gait_bake_root_bone(opened->scene, analyses, opened->count,
                                             name == ANY_ROOT ? NULL : name, NULL, &error);
    for (int i = 0; i < opened->count && status == GAIT_OK; i++) {
        const clip *each = &opened->clips[i];
        status =
            gait_scene_rename_animation(opened->scene, each->animation, clip_title(each), &error);
    }
    return check(opened->path, status, &error);
}

static bool bake_clip(gait_scene *scene, const clip *of) {
    gait_error error;
    int copy;
    return clip_check(of, gait_bake(scene, of->analysis, NULL, &copy, &error), &error) &&
           clip_replace(scene, of, copy);
}

static bool bake_clips(document *opened, const request *asked, const char **outcome) {
    const char *root_bone = setting_text(&asked->flags, "root-bone");
    int by_source[GAIT_SOURCE_AUTO] = {0}, stored = 0;
    for (int i = 0; i < opened->count; i++) {
        const clip *each = &opened->clips[i];
        if (!clip_lock_feet(opened->scene, each, &asked->flags)) return false;
        if (!root_bone && !bake_clip(opened->scene, each)) return false;
        if (each->summary.stored)
            stored++;
        else
            by_source[each->summary.source]++;
    }
    *outcome = describe_clips((tally[]){{stored, "baked from stored motion"},
                                        {by_source[GAIT_SOURCE_CONTACTS], "baked from the feet"},
                                        {by_source[GAIT_SOURCE_ROOT], "travelling already"},
                                        {by_source[GAIT_SOURCE_NONE], "with no travel"},
                                        {0}});
    if (!root_bone) return true;
    *outcome = format("%s, on a root bone", *outcome);
    return bake_root_bone(opened, root_bone);
}

static bool run(const request *asked) {
    return run_rewrite(asked, bake_clips);
}

const command bake_command = {
    .name = "bake",
    .usage = "FILE_OR_FOLDER... -o OUT",
    .summary = "Put travel into the clips' keys.",
    .description = "It is the stored motion if a clip has any, which undoes \"gait extract\"; else "
                   "what the feet imply.",
    .examples = {{"Make in-place cycles travel", "hero.glb -o hero-travelling.glb"},
                 {"Make downloaded clips ready for Godot",
                  "hero.fbx clips/ --merge --root-bone -o hero.glb"}},
    .groups = {&rewrite_options, &bake_options, &lock_options, DOCUMENT_OPTIONS},
    .run = run};
