#include "clips/lock.h"

#include "base/memory.h"
#include "clips/rewrite.h"
#include "text/escape.h"

#include <gait/bake.h>

#include <stdio.h>
#include <string.h>

static const option options[] = {
    {"lock-feet", OPTION_SWITCH, .help = "Bend the legs so that planted feet stand still."},
    {"leg", OPTION_TEXT, "[HIP,]FOOT",
     "Lock just the legs that are named, for a rig whose legs are not found. Implies --lock-feet.",
     .repeats = true},
    {0}};

const option_group lock_options = {"Foot locking", options};

/* A name that has a comma in it is tried whole first. */
static gait_status find_leg(const gait_scene *scene, const char *text, int *hip, int *foot,
                            gait_error *error) {
    const char *comma = strchr(text, ',');
    gait_status status = gait_scene_find_node(scene, text, foot, error);
    *hip = GAIT_AUTO;
    if (status == GAIT_OK || !comma) return status;
    status = gait_scene_find_node(scene, format("%.*s", (int)(comma - text), text), hip, error);
    return status == GAIT_OK ? gait_scene_find_node(scene, comma + 1, foot, error) : status;
}

static bool print_slide(const gait_scene *scene, const clip *of, int locked) {
    if (of->summary.contact_count == 0) return true;
    gait_error error;
    double slide;
    if (!clip_check(of, gait_scene_measure_slide(scene, of->analysis, locked, &slide, &error),
                    &error))
        return false;
    puts(for_terminal(format("%s: slide %.3f before locking, %.3f after", clip_place(of),
                             of->summary.slide, slide)));
    return true;
}

bool clip_lock_feet(gait_scene *scene, const clip *of, const settings *flags) {
    gait_error error;
    gait_legs_options legs;
    gait_legs_options_init(&legs, sizeof legs);
    int *hips = allocate((size_t)flags->count, sizeof *hips);
    int *feet = allocate((size_t)flags->count, sizeof *feet);
    for (int i = 0; i < flags->count; i++) {
        const setting *each = &flags->items[i];
        if (!setting_is(each, "leg")) continue;
        if (!clip_check(
                of,
                find_leg(scene, each->text, hips + legs.foot_count, feet + legs.foot_count, &error),
                &error))
            return false;
        legs.hips = hips;
        legs.feet = feet;
        legs.foot_count++;
    }
    if (!legs.foot_count && !setting_on(flags, "lock-feet")) return true;
    int copy;
    return clip_check(of, gait_bake_foot_locks(scene, of->analysis, &legs, NULL, &copy, &error),
                      &error) &&
           print_slide(scene, of, copy) && clip_replace(scene, of, copy);
}
