/* Turns each clip's settings into an analysis, closes loops, and compiles the clips into a pack. */
#include "compile/compile.h"
#include "convert/document.h"

#include <gait/bake.h>
#include <gait/compile.h>

#include <math.h>

/* In the order of the choices of the options `source` and `rotation`. */
static const gait_source sources[] = {GAIT_SOURCE_AUTO, GAIT_SOURCE_ROOT, GAIT_SOURCE_CONTACTS};
static const gait_turning turnings[] = {GAIT_TURNING_AUTO, GAIT_TURNING_OFF, GAIT_TURNING_ROOT,
                                        GAIT_TURNING_CONTACTS};

/* Gives 1 or 0 by whichever of a switch and its opposite came last, or GAIT_AUTO for neither. */
static int switch_or_auto(const gt_settings *given, const char *on, const char *off) {
    int value = GAIT_AUTO;
    for (int i = 0; i < given->count; i++) {
        const gt_setting *each = &given->items[i];
        if (gt_setting_is(each, on)) value = each->numbers[0] != 0;
        if (gt_setting_is(each, off)) value = each->numbers[0] != 0 ? 0 : GAIT_AUTO;
    }
    return value;
}

static void set_amounts(const gt_settings *given, gait_extract_options *options) {
    options->source = sources[(int)gt_setting_number(given, "source", 0)];
    options->rotation = turnings[(int)gt_setting_number(given, "rotation", 0)];
    options->snap = gt_setting_number(given, "snap", options->snap);
    options->min_travel = gt_setting_number(given, "minTravel", options->min_travel);
    options->min_turn = gt_setting_number(given, "minTurn", options->min_turn);
    options->samples_per_second = gt_setting_number(given, "samples", options->samples_per_second);
    options->smoothing = gt_setting_number(given, "smoothing", options->smoothing);
    options->lateral = switch_or_auto(given, "lateral", "noLateral");
    options->vertical = switch_or_auto(given, "vertical", "noVertical");
    options->center = switch_or_auto(given, "center", "noCenter");
    const gt_setting *range = gt_setting_find(given, "range");
    if (range && isfinite(range->numbers[0])) options->from = range->numbers[0];
    if (range && isfinite(range->numbers[1])) options->to = range->numbers[1];
}

static bool set_nodes(gait_job *job, const gait_scene *scene, gt_job_clip *clip) {
    int *contacts = gt_job_allocate(job, (size_t)clip->settings.count, sizeof *contacts);
    if (!contacts) return false;
    for (int i = 0; i < clip->settings.count; i++) {
        const gt_setting *each = &clip->settings.items[i];
        int *node = NULL;
        if (gt_setting_is(each, "root")) node = &clip->options.root_node;
        if (gt_setting_is(each, "character")) node = &clip->options.character_node;
        if (gt_setting_is(each, "contact")) node = &contacts[clip->options.contact_count++];
        gait_error error;
        if (node && gait_scene_find_node(scene, each->text, node, &error) != GAIT_OK)
            return GT_JOB_FAIL(job, "%s: `%s`: %s", gt_job_clip_location(job, clip),
                               each->option->name, error.message);
    }
    if (clip->options.contact_count > 0) clip->options.contact_nodes = contacts;
    return true;
}

static bool set_options(gait_job *job, const gt_document *document, gt_job_clip *clip) {
    gait_extract_options_init(&clip->options, sizeof clip->options);
    set_amounts(&clip->settings, &clip->options);
    const gt_setting *up = gt_setting_find(&clip->settings, "up");
    if (up && !gt_is_rotated_on_loading(clip->file))
        clip->options.up = (gait_dvec3){up->numbers[0], up->numbers[1], up->numbers[2]};
    return set_nodes(job, document->scene, clip);
}

static bool add_markers(gait_job *job, gait_scene *scene, const gt_job_clip *clip) {
    gait_error error;
    gait_status status = GAIT_OK;
    for (int i = 0; i < clip->settings.count && status == GAIT_OK; i++) {
        const gt_setting *each = &clip->settings.items[i];
        if (each->option->kind != GAIT_OPTION_TIMES) continue;
        double time = each->numbers[0];
        double length = each->numbers[1];
        status = length > 0
                     ? gait_scene_add_marker_range(scene, clip->animation, each->text, time, length,
                                                   &error)
                     : gait_scene_add_marker(scene, clip->animation, each->text, time, &error);
    }
    return gt_job_clip_check(job, clip, status, &error);
}

/* Returns the numbers of a repeated option, or NULL without memory. */
static const float *list_floats(gait_job *job, const gt_settings *settings, const char *name,
                                int *count) {
    float *floats = gt_job_allocate(job, (size_t)settings->count, sizeof *floats);
    *count = 0;
    for (int i = 0; floats && i < settings->count; i++)
        if (gt_setting_is(&settings->items[i], name))
            floats[(*count)++] = (float)settings->items[i].numbers[0];
    return floats;
}

static bool add_curve(gait_job *job, gait_scene *scene, const gt_job_clip *clip,
                      const gt_settings *record) {
    const char *name = gt_setting_text(record, "name");
    int value_count;
    gait_track keys;
    gait_track_init(&keys, sizeof keys);
    keys.times = list_floats(job, record, "times", &keys.count);
    keys.values = list_floats(job, record, "values", &value_count);
    if (!keys.times || !keys.values) return false;
    if (value_count != keys.count)
        return GT_JOB_FAIL(job, "%s: curve \"%s\" has %d times and %d values",
                           gt_job_clip_location(job, clip), name, keys.count, value_count);
    if (gt_setting_on(record, "step")) keys.interpolation = GAIT_INTERPOLATION_STEP;
    gait_error error;
    return gt_job_clip_check(
        job, clip, gait_scene_set_curve(scene, clip->animation, name, &keys, &error), &error);
}

static bool add_curves(gait_job *job, gait_scene *scene, const gt_job_clip *clip) {
    for (int i = 0; i < clip->settings.count; i++) {
        const gt_setting *each = &clip->settings.items[i];
        if (gt_setting_is(each, "curves") && !add_curve(job, scene, clip, each->record))
            return false;
    }
    return true;
}

static bool set_looping(gait_job *job, gait_scene *scene, const gt_job_clip *clip) {
    if (!gt_setting_find(&clip->settings, "loop")) return true;
    gait_looping looping =
        gt_setting_equals(&clip->settings, "loop", "no") ? GAIT_LOOPING_NO : GAIT_LOOPING_YES;
    gait_error error;
    return gt_job_clip_check(
        job, clip, gait_scene_set_looping(scene, clip->animation, looping, &error), &error);
}

static void report_doubts(gait_job *job, const gt_job_clip *clip) {
    const gait_summary *found = &clip->summary;
    if (found->notice) gt_job_relay(job, gt_job_clip_location(job, clip), GAIT_OK, found->notice);
    for (int i = 0; i < clip->settings.count; i++) {
        const gt_setting *each = &clip->settings.items[i];
        double time = each->numbers[0];
        if (each->option->kind == GAIT_OPTION_TIMES &&
            (time < found->from - GT_TIME_SLACK || time > found->to + GT_TIME_SLACK))
            GT_NOTICE(job, "%s: \"%s\" at %g s is outside the clip, which runs from %s to %s s",
                      gt_job_clip_location(job, clip), each->text, time,
                      gt_rounded(job, found->from, 3), gt_rounded(job, found->to, 3));
    }
}

typedef struct analysis_batch {
    gt_document *document;
    const gait_allocator *allocator;
    gait_error *errors; /* One for each clip. */
} analysis_batch;

/* The largest gap between the last pose and the first that is closed, in character heights. A
 * larger gap is about half a stride, and closing it would distort the whole clip. */
static const double WIDEST_SEAM = 0.25;

static bool analyze_again(gait_job *job, gait_scene *scene, gt_job_clip *clip,
                          gait_looping looping) {
    gait_error error;
    gait_analysis_destroy(clip->analysis);
    clip->analysis = NULL;
    gait_status status = gait_scene_set_looping(scene, clip->animation, looping, &error);
    if (status == GAIT_OK)
        status = gait_analyze(scene, clip->animation, &clip->options, &job->arena.allocator,
                              &clip->analysis, &error);
    gait_analysis_summary(clip->analysis, &clip->summary);
    return gt_job_clip_check(job, clip, status, &error);
}

static bool close_loop(gait_job *job, gait_scene *scene, gt_job_clip *clip) {
    gait_error error;
    int closed = GAIT_NONE;
    gait_status status = gait_bake_loop(scene, clip->analysis, NULL, &closed, &error);
    clip->is_draft = status == GAIT_OK && gt_setting_on(&clip->settings, "keepSource");
    clip->source = clip->animation;
    if (clip->is_draft)
        clip->animation = closed;
    else if (status == GAIT_OK)
        status = gait_scene_replace_animation(scene, clip->animation, closed, &error);
    clip->options.from = -INFINITY;
    clip->options.to = INFINITY;
    return gt_job_clip_check(job, clip, status, &error) &&
           analyze_again(job, scene, clip, GAIT_LOOPING_YES);
}

static bool find_loop(gait_job *job, gait_scene *scene, gt_job_clip *clip) {
    gait_error error;
    double from;
    double to;
    gait_status status = gait_scene_find_cycle(scene, clip->analysis, &from, &to, &error);
    if (status == GAIT_ERROR_NOT_FOUND) {
        if (!analyze_again(job, scene, clip, GAIT_LOOPING_AUTO)) return false;
        if (clip->summary.loops) return close_loop(job, scene, clip); /* It is one cycle already. */
        GT_NOTICE(job, "%s: %s, so it is left as it is", gt_job_clip_location(job, clip),
                  error.message);
        return true;
    }
    if (!gt_job_clip_check(job, clip, status, &error)) return false;
    GT_NOTICE(job, "%s: its best cycle is from %s to %s s", gt_job_clip_location(job, clip),
              gt_rounded(job, from, 3), gt_rounded(job, to, 3));
    clip->options.from = from;
    clip->options.to = to;
    return analyze_again(job, scene, clip, GAIT_LOOPING_YES) && close_loop(job, scene, clip);
}

static bool make_loop(gait_job *job, gait_scene *scene, gt_job_clip *clip) {
    if (gt_setting_equals(&clip->settings, "loop", "find")) return find_loop(job, scene, clip);
    if (!gt_setting_equals(&clip->settings, "loop", "close")) return true;
    if (clip->summary.seam <= WIDEST_SEAM) return close_loop(job, scene, clip);
    GT_NOTICE(
        job,
        "%s: it ends %s heights from its first pose, too far to close; `loop`=find looks for a "
        "cycle inside it",
        gt_job_clip_location(job, clip), gt_rounded(job, clip->summary.seam, 2));
    return analyze_again(job, scene, clip, GAIT_LOOPING_AUTO);
}

static void analyze_clip(int index, void *context) {
    const analysis_batch *all = context;
    gt_job_clip *each = &all->document->clips[index];
    all->errors[index].status = gait_analyze(all->document->scene, each->animation, &each->options,
                                             all->allocator, &each->analysis, &all->errors[index]);
}

bool gt_document_analyze(gait_job *job, gt_document *document) {
    if (document->count == 0 || !document->scene) return true;
    for (int i = 0; i < document->count; i++) {
        gt_job_clip *each = &document->clips[i];
        if (!set_options(job, document, each) || !add_markers(job, document->scene, each) ||
            !add_curves(job, document->scene, each) || !set_looping(job, document->scene, each))
            return false;
    }
    gait_error *errors = gt_job_allocate(job, (size_t)document->count, sizeof *errors);
    if (!errors) return false;
    analysis_batch all = {document, &job->arena.allocator, errors};
    if (job->host.parallel_for)
        job->host.parallel_for(job->host.context, document->count, analyze_clip, &all);
    for (int i = 0; i < document->count; i++) {
        gt_job_clip *each = &document->clips[i];
        if (!gt_job_progress(job, "analyze", i, document->count)) return false;
        if (!job->host.parallel_for) analyze_clip(i, &all);
        if (!gt_job_clip_check(job, each, errors[i].status, &errors[i])) return false;
        gait_summary_init(&each->summary, sizeof each->summary);
        gait_analysis_summary(each->analysis, &each->summary);
        report_doubts(job, each);
        if (!make_loop(job, document->scene, each)) return false;
    }
    return true;
}

static gait_build_options build_options(const gt_job_clip *clip) {
    gait_build_options options;
    gait_build_options_init(&options, sizeof options);
    options.extract = &clip->options;
    options.name = gt_job_clip_title(clip);
    options.tolerance = gt_setting_number(&clip->settings, "tolerance", options.tolerance);
    options.center = clip->options.center != 0;
    options.additive = gt_setting_on(&clip->settings, "additive");
    return options;
}

bool gt_document_compile(gait_job *job, gt_document *document) {
    if (document->pack) return true;
    gait_error error;
    gait_build_options options;
    if (document->count > 0) options = build_options(&document->clips[0]);
    gait_status status = gait_pack_create(document->scene, document->count > 0 ? &options : NULL,
                                          &job->arena.allocator, &document->pack, &error);
    if (!gt_job_check(job, document->path, status, &error)) return false;
    for (int i = 0; i < document->count; i++) {
        gt_job_clip *each = &document->clips[i];
        if (!gt_job_progress(job, "compile", i, document->count)) return false;
        options = build_options(each);
        status = gt_pack_add_analysed_clip(document->pack, document->scene, each->analysis,
                                           &options, &each->compiled, &error);
        if (!gt_job_clip_check(job, each, status, &error)) return false;
    }
    return true;
}

const void *gt_document_pack_bytes(gait_job *job, const gt_document *document, size_t *size) {
    *size = gait_pack_size(document->pack);
    void *bytes = gt_job_allocate(job, *size, 1);
    gait_error error;
    return bytes && gt_job_check(job, document->path,
                                 gait_pack_save(document->pack, bytes, *size, &error), &error)
               ? bytes
               : NULL;
}
