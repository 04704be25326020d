/* The jobs extract and bake, which replace the animations of a scene. Afterwards each clip's
 * `animation` is the one that stands for it in the output. */
#include "convert/document.h"

#include <gait/bake.h>

#include <string.h>

static const char LOOP_SUFFIX[] = "-loop";

/* A number of clips, and what was done to them. */
typedef struct tally {
    int count;
    const char *outcome;
} tally;

/* Moves an animation that was just appended to a clip's index, under the clip's title. */
static bool replace_clip(gait_job *job, gait_scene *scene, const gt_job_clip *old,
                         int replacement) {
    gait_error error;
    gait_status status = gait_scene_replace_animation(scene, old->animation, replacement, &error);
    if (status == GAIT_OK)
        status = gait_scene_rename_animation(scene, old->animation, gt_job_clip_title(old), &error);
    return gt_job_clip_check(job, old, status, &error);
}

/* Returns a summary such as "2 clips baked, 1 left alone". The list ends with a NULL outcome. */
static const char *describe_clips(gait_job *job, const tally *tallies) {
    const char *text = NULL;
    for (const tally *each = tallies; each->outcome; each++) {
        if (each->count == 0) continue;
        text =
            text ? gt_job_format(job, "%s, %d %s", text, each->count, each->outcome)
                 : gt_job_format(job, "%s %s", gt_counted(job, each->count, "clip"), each->outcome);
    }
    return text ? text : "no clips";
}

static bool add_loop_suffix(gait_job *job, gait_scene *scene, const gt_job_clip *clip) {
    const char *name = gait_scene_animation_name(scene, clip->animation);
    size_t length = strlen(name);
    size_t suffix = strlen(LOOP_SUFFIX);
    if (!clip->summary.loops ||
        (length >= suffix && strcmp(name + length - suffix, LOOP_SUFFIX) == 0))
        return true;
    gait_error error;
    name = gt_job_format(job, "%s%s", name, LOOP_SUFFIX);
    return gt_job_clip_check(
        job, clip, gait_scene_rename_animation(scene, clip->animation, name, &error), &error);
}

/* A BVH file holds one clip. */
static bool keep_only_clip(gait_job *job, gt_document *document) {
    if (document->count == 0) return true;
    if (document->count > 1)
        return GT_JOB_FAIL(job,
                           "%s: a BVH file holds one clip, and here are %d; choose one with `clip`",
                           document->path, document->count);
    for (int i = gait_scene_animation_count(document->scene) - 1; i >= 0; i--)
        if (i != document->clips[0].animation)
            gait_scene_remove_animation(document->scene, i, NULL);
    return true;
}

static bool finish_rewrite(gait_job *job, gt_document *document) {
    for (int i = 0; i < document->count && gt_setting_on(&job->options, "loopSuffix"); i++)
        if (!add_loop_suffix(job, document->scene, &document->clips[i])) return false;
    gt_document_relay_notices(job, document);
    return !gt_file_is(gt_setting_text(&job->options, "output"), ".bvh") ||
           keep_only_clip(job, document);
}

static const char IN_PLACE[] = "(in place)";

/* Whether the file came with a clip of this name. */
static bool had_name(const gait_scene *scene, int original_count, const char *name) {
    for (int i = 0; i < original_count; i++)
        if (strcmp(gait_scene_animation_name(scene, i), name) == 0) return true;
    return false;
}

static const char *name_of_copy(gait_job *job, const gt_job_clip *clip) {
    const char *given = gt_setting_text(&clip->settings, "name");
    return given ? given
                 : gt_job_format(job, "%s%s%s", clip->name, *clip->name ? " " : "", IN_PLACE);
}

/* Returns the reason to leave a clip alone, or NULL if there is none. */
static const char *reason_to_skip(gait_job *job, const gait_scene *scene, int original_count,
                                  const gt_job_clip *clip) {
    if (clip->summary.stored) return "it is in place already, with its motion stored";
    if (!gt_setting_on(&clip->settings, "keepSource")) return NULL;
    if (clip->summary.source == GAIT_SOURCE_NONE && strstr(clip->name, IN_PLACE))
        return "it is in place already";
    if (had_name(scene, original_count, name_of_copy(job, clip)))
        return gt_job_format(job, "the file has a clip \"%s\" already", name_of_copy(job, clip));
    return NULL;
}

/* A clip that is in place already is still renamed. A clip whose in-place copy exists is not,
 * because the new name is meant for the copy. */
static bool leave_alone(gait_job *job, gait_scene *scene, const gt_job_clip *clip,
                        const char *why) {
    bool is_result = clip->summary.stored ||
                     (clip->summary.source == GAIT_SOURCE_NONE && strstr(clip->name, IN_PLACE));
    bool renames = is_result && strcmp(gt_job_clip_title(clip), clip->name) != 0;
    bool converts = clip->summary.stored && gt_setting_find(&job->options, "format");
    if (!renames && !converts)
        GT_NOTICE(job, "%s: left alone: %s", gt_job_clip_location(job, clip), why);
    if (!renames) return true;
    gait_error error;
    return gt_job_clip_check(
        job, clip,
        gait_scene_rename_animation(scene, clip->animation, gt_job_clip_title(clip), &error),
        &error);
}

static bool extract_clip(gait_job *job, gait_scene *scene, gt_job_clip *clip) {
    gait_error error;
    int copy;
    if (!gt_job_clip_check(
            job, clip, gait_extract(scene, clip->analysis, name_of_copy(job, clip), &copy, &error),
            &error))
        return false;
    if (!gt_setting_on(&clip->settings, "keepSource")) return replace_clip(job, scene, clip, copy);
    clip->animation = copy;
    return true;
}

/* Removes the drafts, which are the last of the scene's first `count` animations. */
static void drop_drafts(gt_document *document, int count) {
    int drafts = 0;
    for (int i = 0; i < document->count; i++)
        drafts += document->clips[i].is_draft;
    for (int i = 1; i <= drafts; i++)
        gait_scene_remove_animation(document->scene, count - i, NULL);
    for (gt_job_clip *each = document->clips; each && each < document->clips + document->count;
         each++)
        if (each->animation >= count)
            each->animation -= drafts;
        else if (each->is_draft)
            each->animation = each->source;
}

static bool extract_clips(gait_job *job, gt_document *document, const char **outcome) {
    int original_count = gait_scene_animation_count(document->scene);
    int by_source[GAIT_SOURCE_AUTO] = {0};
    int left = 0;
    for (int i = 0; i < document->count; i++) {
        gt_job_clip *each = &document->clips[i];
        if (!gt_job_progress(job, "extract", i, document->count)) return false;
        const char *why = reason_to_skip(job, document->scene, original_count, each);
        if (why) {
            if (!leave_alone(job, document->scene, each, why)) return false;
            left++;
        } else if (extract_clip(job, document->scene, each)) {
            by_source[each->summary.source]++;
        } else {
            return false;
        }
    }
    drop_drafts(document, original_count);
    *outcome = describe_clips(
        job, (tally[]){{by_source[GAIT_SOURCE_ROOT], "with motion from the root"},
                       {by_source[GAIT_SOURCE_CONTACTS], "with motion from the feet"},
                       {by_source[GAIT_SOURCE_NONE], "with no travel"},
                       {left, "left alone"},
                       {0}});
    return true;
}

/* A name that has a comma in it is tried whole first. */
static gait_status find_leg(gait_job *job, const gait_scene *scene, const char *text, int *hip,
                            int *foot, gait_error *error) {
    const char *comma = strchr(text, ',');
    gait_status status = gait_scene_find_node(scene, text, foot, error);
    *hip = GAIT_AUTO;
    if (status == GAIT_OK || !comma) return status;
    status = gait_scene_find_node(scene, gt_job_format(job, "%.*s", (int)(comma - text), text), hip,
                                  error);
    return status == GAIT_OK ? gait_scene_find_node(scene, comma + 1, foot, error) : status;
}

static bool measure_locked_slide(gait_job *job, const gait_scene *scene, const gt_job_clip *clip,
                                 int locked) {
    if (clip->summary.contact_count == 0) return true;
    gait_error error;
    double slide;
    if (!gt_job_clip_check(job, clip,
                           gait_scene_measure_slide(scene, clip->analysis, locked, &slide, &error),
                           &error))
        return false;
    clip->figures->locked_slide = slide;
    return true;
}

static bool lock_feet(gait_job *job, gait_scene *scene, const gt_job_clip *clip,
                      const gt_settings *settings) {
    gait_error error;
    gait_legs_options legs;
    gait_legs_options_init(&legs, sizeof legs);
    int *hips = gt_job_allocate(job, (size_t)settings->count, sizeof *hips);
    if (!hips) return false;
    int *feet = gt_job_allocate(job, (size_t)settings->count, sizeof *feet);
    if (!feet) return false;
    for (int i = 0; i < settings->count; i++) {
        const gt_setting *each = &settings->items[i];
        if (!gt_setting_is(each, "leg")) continue;
        if (!gt_job_clip_check(job, clip,
                               find_leg(job, scene, each->text, hips + legs.foot_count,
                                        feet + legs.foot_count, &error),
                               &error))
            return false;
        legs.hips = hips;
        legs.feet = feet;
        legs.foot_count++;
    }
    if (!legs.foot_count && !gt_setting_on(settings, "lockFeet")) return true;
    int copy;
    return gt_job_clip_check(
               job, clip, gait_bake_foot_locks(scene, clip->analysis, &legs, NULL, &copy, &error),
               &error) &&
           measure_locked_slide(job, scene, clip, copy) && replace_clip(job, scene, clip, copy);
}

static bool bake_root_bone(gait_job *job, gt_document *document, const char *name) {
    const gait_analysis **analyses =
        gt_job_allocate(job, (size_t)document->count, sizeof(const gait_analysis *));
    if (!analyses) return false;
    for (int i = 0; i < document->count; i++)
        analyses[i] = document->clips[i].analysis;
    gait_error error;
    gait_status status =
        gait_bake_root_bone(document->scene, analyses, document->count, name, NULL, &error);
    for (int i = 0; i < document->count && status == GAIT_OK; i++) {
        const gt_job_clip *each = &document->clips[i];
        status = gait_scene_rename_animation(document->scene, each->animation,
                                             gt_job_clip_title(each), &error);
    }
    return gt_job_check(job, document->path, status, &error);
}

static bool bake_clip(gait_job *job, gait_scene *scene, const gt_job_clip *clip) {
    gait_error error;
    int copy;
    return gt_job_clip_check(job, clip, gait_bake(scene, clip->analysis, NULL, &copy, &error),
                             &error) &&
           replace_clip(job, scene, clip, copy);
}

/* The option `source` can make the root the source of a clip that goes nowhere. */
static gait_source source_of_travel(const gt_job_clip *clip) {
    const gait_summary *summary = &clip->summary;
    bool travels = summary->path_length >= clip->options.min_travel * summary->character_height;
    if (summary->source != GAIT_SOURCE_ROOT || travels || summary->extracts_rotation)
        return summary->source;
    return GAIT_SOURCE_NONE;
}

static bool bake_clips(gait_job *job, gt_document *document, const char **outcome) {
    const char *root_bone = gt_setting_text(&job->options, "rootBone");
    int by_source[GAIT_SOURCE_AUTO] = {0};
    int stored = 0;
    for (int i = 0; i < document->count; i++) {
        const gt_job_clip *each = &document->clips[i];
        if (!gt_job_progress(job, "bake", i, document->count)) return false;
        if (!lock_feet(job, document->scene, each, &job->options)) return false;
        if (!root_bone && !bake_clip(job, document->scene, each)) return false;
        if (each->summary.stored)
            stored++;
        else
            by_source[source_of_travel(each)]++;
    }
    *outcome =
        describe_clips(job, (tally[]){{stored, "baked from stored motion"},
                                      {by_source[GAIT_SOURCE_CONTACTS], "baked from the feet"},
                                      {by_source[GAIT_SOURCE_ROOT], "travelling already"},
                                      {by_source[GAIT_SOURCE_NONE], "with no travel"},
                                      {0}});
    if (!root_bone) return true;
    *outcome = gt_job_format(job, "%s, on a root bone", *outcome);
    /* Without a name from the user, a root that is reused keeps its own. */
    bool is_named = root_bone != gait_job_option(GAIT_JOB_BAKE, "rootBone")->implied;
    return bake_root_bone(job, document, is_named ? root_bone : NULL);
}

bool gt_run_extract(gait_job *job, gt_document *document) {
    return gt_document_describe(job, document) &&
           extract_clips(job, document, &job->figures.outcome) && finish_rewrite(job, document);
}

bool gt_run_bake(gait_job *job, gt_document *document) {
    return gt_document_describe(job, document) &&
           bake_clips(job, document, &job->figures.outcome) && finish_rewrite(job, document);
}
