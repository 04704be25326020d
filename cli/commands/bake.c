#include "clips/rewrite.h"
#include "options/shared.h"

#include <gait/bake.h>

static bool bake_clip(gait_scene *scene, const clip *of) {
    gait_error error;
    int copy;
    return clip_check(of, gait_bake(scene, of->analysis, NULL, &copy, &error), &error) &&
           clip_replace(scene, of, copy);
}

static bool bake_clips(document *opened, const request *asked, const char **outcome) {
    (void)asked;
    int by_source[GAIT_SOURCE_AUTO] = {0}, stored = 0;
    for (int i = 0; i < opened->count; i++) {
        const clip *each = &opened->clips[i];
        if (!bake_clip(opened->scene, each)) return false;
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
    return true;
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
    .examples = {{"Make in-place cycles travel", "hero.glb -o hero-travelling.glb"}},
    .groups = {&rewrite_options, DOCUMENT_OPTIONS},
    .run = run};
