/* From each clip's settings to its analysis. */
#include "clips/document.h"

#include "base/report.h"
#include "base/threads.h"
#include "clips/load.h"
#include "clips/loop.h"
#include "files/batch.h"
#include "text/numbers.h"

#include <math.h>

/* In the order of the words of --source and --rotation. */
static const gait_source sources[] = {GAIT_SOURCE_AUTO, GAIT_SOURCE_ROOT, GAIT_SOURCE_CONTACTS};
static const gait_turning turnings[] = {GAIT_TURNING_AUTO, GAIT_TURNING_OFF, GAIT_TURNING_ROOT,
                                        GAIT_TURNING_CONTACTS};

/* 1 or 0, by the last of a switch and its opposite to be given, or else GAIT_AUTO. */
static int switch_or_auto(const settings *given, const char *on, const char *off) {
    int value = GAIT_AUTO;
    for (int i = 0; i < given->count; i++) {
        const setting *each = &given->items[i];
        if (setting_is(each, on)) value = each->numbers[0] != 0;
        if (setting_is(each, off)) value = each->numbers[0] != 0 ? 0 : GAIT_AUTO;
    }
    return value;
}

static void set_amounts(const settings *given, gait_extract_options *options) {
    options->source = sources[(int)setting_number(given, "source", 0)];
    options->rotation = turnings[(int)setting_number(given, "rotation", 0)];
    options->snap = setting_number(given, "snap", options->snap);
    options->min_travel = setting_number(given, "min-travel", options->min_travel);
    options->min_turn = setting_number(given, "min-turn", options->min_turn);
    options->samples_per_second = setting_number(given, "samples", options->samples_per_second);
    options->smoothing = setting_number(given, "smoothing", options->smoothing);
    options->lateral = switch_or_auto(given, "lateral", "no-lateral");
    options->vertical = switch_or_auto(given, "vertical", "no-vertical");
    options->center = switch_or_auto(given, "center", "no-center");
    const setting *range = setting_find(given, "range");
    if (range && isfinite(range->numbers[0])) options->from = range->numbers[0];
    if (range && isfinite(range->numbers[1])) options->to = range->numbers[1];
}

static bool set_nodes(const gait_scene *scene, clip *of) {
    int *contacts = allocate((size_t)of->settings.count, sizeof *contacts);
    for (int i = 0; i < of->settings.count; i++) {
        const setting *each = &of->settings.items[i];
        int *node = NULL;
        if (setting_is(each, "root")) node = &of->options.root_node;
        if (setting_is(each, "character")) node = &of->options.character_node;
        if (setting_is(each, "contact")) node = &contacts[of->options.contact_count++];
        gait_error error;
        if (node && gait_scene_find_node(scene, each->text, node, &error) != GAIT_OK)
            return FAIL("%s: --%s: %s", clip_place(of), each->option->name, error.message);
    }
    if (of->options.contact_count > 0) of->options.contact_nodes = contacts;
    return true;
}

static bool set_options(const document *opened, clip *of) {
    gait_extract_options_init(&of->options, sizeof of->options);
    set_amounts(&of->settings, &of->options);
    const setting *up = setting_find(&of->settings, "up");
    if (up && !is_turned_on_loading(of->file))
        of->options.up = (gait_dvec3){up->numbers[0], up->numbers[1], up->numbers[2]};
    return set_nodes(opened->scene, of);
}

static bool add_markers(gait_scene *scene, const clip *of) {
    gait_error error;
    gait_status status = GAIT_OK;
    for (int i = 0; i < of->settings.count && status == GAIT_OK; i++) {
        const setting *each = &of->settings.items[i];
        if (each->option->kind == OPTION_MOMENTS)
            status =
                gait_scene_add_marker(scene, of->animation, each->text, each->numbers[0], &error);
    }
    return clip_check(of, status, &error);
}

static bool set_looping(gait_scene *scene, const clip *of) {
    if (!setting_find(&of->settings, "loop")) return true;
    gait_looping looping =
        setting_equals(&of->settings, "loop", "no") ? GAIT_LOOPING_NO : GAIT_LOOPING_YES;
    gait_error error;
    return clip_check(of, gait_scene_set_looping(scene, of->animation, looping, &error), &error);
}

static void tell_doubts(const clip *of) {
    const gait_summary *found = &of->summary;
    if (found->notice) notice("%s: %s", clip_place(of), found->notice);
    for (int i = 0; i < of->settings.count; i++) {
        const setting *each = &of->settings.items[i];
        double time = each->numbers[0];
        if (each->option->kind == OPTION_MOMENTS &&
            (time < found->from - TIME_SLACK || time > found->to + TIME_SLACK))
            notice("%s: \"%s\" at %g s is outside the clip, which runs from %s to %s s",
                   clip_place(of), each->text, time, rounded(found->from, 3),
                   rounded(found->to, 3));
    }
}

typedef struct analyses {
    document *opened;
    gait_error *errors; /* for each clip */
} analyses;

static void analyze_clip(int index, void *context) {
    const analyses *all = context;
    clip *each = &all->opened->clips[index];
    all->errors[index].status = gait_analyze(all->opened->scene, each->animation, &each->options,
                                             NULL, &each->analysis, &all->errors[index]);
}

bool document_analyze(document *opened, const request *asked) {
    if (opened->count == 0) return true;
    for (int i = 0; i < opened->count; i++) {
        clip *each = &opened->clips[i];
        if (!set_options(opened, each) || !add_markers(opened->scene, each) ||
            !set_looping(opened->scene, each))
            return false;
    }
    gait_error *errors = allocate((size_t)opened->count, sizeof *errors);
    share_work(opened->count, thread_count(asked), analyze_clip, &(analyses){opened, errors});
    for (int i = 0; i < opened->count; i++) {
        clip *each = &opened->clips[i];
        if (!clip_check(each, errors[i].status, &errors[i])) return false;
        gait_summary_init(&each->summary, sizeof each->summary);
        gait_analysis_summary(each->analysis, &each->summary);
        tell_doubts(each);
        if (!clip_make_loop(opened->scene, each)) return false;
    }
    return true;
}
