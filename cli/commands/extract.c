#include "base/report.h"
#include "clips/rewrite.h"
#include "files/paths.h"
#include "options/shared.h"

#include <string.h>

static const char IN_PLACE[] = "(in place)";

/* Whether the file came with a clip of this name. */
static bool had_name(const gait_scene *scene, int original_count, const char *name) {
    for (int i = 0; i < original_count; i++)
        if (strcmp(gait_scene_animation_name(scene, i), name) == 0) return true;
    return false;
}

static const char *name_of_copy(const clip *of) {
    const char *given = setting_text(&of->settings, "name");
    return given ? given : format("%s%s%s", of->name, *of->name ? " " : "", IN_PLACE);
}

/* Why a clip is to be left alone, or NULL. */
static const char *objection(const gait_scene *scene, int original_count, const clip *of) {
    if (of->summary.stored) return "it is in place already, with its motion stored";
    if (!setting_on(&of->settings, "keep-source")) return NULL;
    if (of->summary.source == GAIT_SOURCE_NONE && strstr(of->name, IN_PLACE))
        return "it is in place already";
    if (had_name(scene, original_count, name_of_copy(of)))
        return format("the file has a clip \"%s\" already", name_of_copy(of));
    return NULL;
}

/* A clip that is in place already still takes the name that it is given. One whose copy is there
 * already does not, as the name is the copy's. */
static bool leave_alone(gait_scene *scene, const request *asked, const clip *of, const char *why) {
    bool is_result = of->summary.stored ||
                     (of->summary.source == GAIT_SOURCE_NONE && strstr(of->name, IN_PLACE));
    bool renames = is_result && strcmp(clip_title(of), of->name) != 0;
    bool converts = of->summary.stored && setting_find(&asked->flags, "format");
    if (!renames && !converts) notice("%s: left alone: %s", clip_place(of), why);
    if (!renames) return true;
    gait_error error;
    return clip_check(of, gait_scene_rename_animation(scene, of->animation, clip_title(of), &error),
                      &error);
}

static bool extract_clip(gait_scene *scene, clip *of) {
    gait_error error;
    int copy;
    if (!clip_check(of, gait_extract(scene, of->analysis, name_of_copy(of), &copy, &error), &error))
        return false;
    if (!setting_on(&of->settings, "keep-source")) return clip_replace(scene, of, copy);
    of->animation = copy;
    return true;
}

/* The drafts are the last of the scene's first `count` animations. */
static void drop_drafts(document *opened, int count) {
    int drafts = 0;
    for (int i = 0; i < opened->count; i++)
        drafts += opened->clips[i].is_draft;
    for (int i = 1; i <= drafts; i++)
        gait_scene_remove_animation(opened->scene, count - i, NULL);
    for (clip *each = opened->clips; each && each < opened->clips + opened->count; each++)
        if (each->animation >= count)
            each->animation -= drafts;
        else if (each->is_draft)
            each->animation = each->source;
}

static bool extract_clips(document *opened, const request *asked, const char **outcome) {
    int original_count = gait_scene_animation_count(opened->scene);
    int by_source[GAIT_SOURCE_AUTO] = {0}, left = 0;
    for (int i = 0; i < opened->count; i++) {
        clip *each = &opened->clips[i];
        const char *why = objection(opened->scene, original_count, each);
        if (why) {
            if (!leave_alone(opened->scene, asked, each, why)) return false;
            left++;
        } else if (extract_clip(opened->scene, each)) {
            by_source[each->summary.source]++;
        } else {
            return false;
        }
    }
    drop_drafts(opened, original_count);
    *outcome =
        describe_clips((tally[]){{by_source[GAIT_SOURCE_ROOT], "with motion from the root"},
                                 {by_source[GAIT_SOURCE_CONTACTS], "with motion from the feet"},
                                 {by_source[GAIT_SOURCE_NONE], "with no travel"},
                                 {left, "left alone"},
                                 {0}});
    return true;
}

static bool run(const request *asked) {
    const char *path = setting_text(&asked->flags, "output");
    bool drops_motion = path_is(path, ".bvh") && !setting_find(&asked->flags, "sidecar");
    for (int i = 0; drops_motion && i < asked->file_count; i++)
        if (same_file(path, asked->files[i]))
            return FAIL(
                "%s: BVH has no place for the motion, so replacing this input would lose it; "
                "add --sidecar OUT.json, or write another file",
                path);
    if (!run_rewrite(asked, extract_clips)) return false;
    if (drops_motion)
        notice("%s: BVH has no place for the motion; --sidecar OUT.json keeps it", path);
    return true;
}

static const option options[] = {
    {"keep-source", OPTION_SWITCH, .help = "Keep each source clip, and add \"NAME (in place)\"."},
    {"sidecar", OPTION_PATH, "OUT.json",
     .help = "Write the motion to this file too, for importers that drop extras. With several "
             "inputs, a folder."},
    {"format", OPTION_CHOICE, "gait|flutter3d", .help = "The extra that holds the motion (gait)."},
    {0}};

static const option_group own = {NULL, options};

const command extract_command = {
    .name = "extract",
    .usage = "FILE_OR_FOLDER... -o OUT",
    .summary = "Make clips play in place, with their motion stored beside them.",
    .description = "The motion goes into each animation's extras, as gaitRootMotion. All else in "
                   "the file stays as it is, and so does a clip that has its motion already.",
    .examples = {{"Every clip of a character", "hero.glb -o hero-in-place.glb"},
                 {"One clip, with its jump", "hero.glb --clip leap --vertical -o out.glb"},
                 {"A folder of captures, in metres", "takes/ --scale 0.01 -o in-place/"}},
    .groups = {&rewrite_options, &own, DOCUMENT_OPTIONS},
    .run = run};
