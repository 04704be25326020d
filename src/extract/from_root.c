/* Travel and turn from the root's own keys. */
#include "extract/finding.h"

#include "extract/seam.h"
#include "extract/steady.h"

/* In character heights: a root this far off its line has left the actor's capsule, and one that
 * ends this much higher or lower has done more than get up or lie down. */
static const double ASTRAY = 0.5, HIGH = 0.8;

static bool goes_somewhere(const gt_finding *finding) {
    return gt_is_travel(&finding->subject, gt_vec_length(gt_vec_flat(finding->course.offset)));
}

gait_status gt_find_seam(gt_finding *finding, gait_error *error) {
    gt_subject *subject = &finding->subject;
    gait_motion taken = finding->taken.count ? gt_keys_motion(&finding->taken) : (gait_motion){0};
    gt_seam seam;
    GT_TRY(gt_seam_measure(subject, &finding->poser, taken.count ? &taken : NULL, finding->scratch,
                           &seam, error));
    gait_looping looping = subject->animation->looping;
    subject->loops = looping == GAIT_LOOPING_AUTO ? seam.closes : looping == GAIT_LOOPING_YES;
    finding->analysis->summary.seam = seam.gap;
    finding->analysis->missing_frame = seam.missing_frame;
    return GAIT_OK;
}

static gait_status take(gt_finding *finding, const gt_keys *trace, gt_share share, gt_keys *motion,
                        gait_error *error) {
    GT_TRY(gt_finding_keys(finding, trace->keys, motion, error));
    gt_shape_motion(share, motion);
    return GAIT_OK;
}

/* Each level that travels is brought to a stand too, so that no two of them pull against each
 * other in the in-place clip. */
static gait_status take_levels(gt_finding *finding, gt_share share, gait_error *error) {
    share.lateral = true;
    for (int i = 0; i < finding->trunk.root; i++) {
        const gt_trunk_level *level = &finding->trunk.levels[i];
        if (!level->carries) continue;
        finding->level_nodes[finding->level_count] = level->node;
        GT_TRY(
            take(finding, &level->trace, share, &finding->levels[finding->level_count++], error));
    }
    return GAIT_OK;
}

/* Hips swing with every step. A root bone on the ground does only what it was meant to. */
static gait_status steady(gt_finding *finding, gait_error *error) {
    const gt_subject *subject = &finding->subject;
    gt_trunk_level *root = &finding->trunk.levels[finding->trunk.root];
    if (!finding->course.travels || !gt_body_is_raised(&subject->body, root->node)) return GAIT_OK;
    if (subject->options.vertical)
        GT_TRY(gt_steady_height(subject, &root->trace, finding->scratch, error));
    return gt_steady_heading(subject, &root->trace, finding->scratch, error);
}

static void warn_of_staggered_stance(gt_finding *finding) {
    const gt_course *course = &finding->course;
    if (!course->turns || !course->travels ||
        finding->subject.options.rotation != GAIT_TURNING_AUTO ||
        !gt_turns_off_its_path(gt_root_trace(finding), course))
        return;
    gait_analysis *analysis = finding->analysis;
    gt_append(analysis->notice, sizeof analysis->notice,
              "the root ends turned by %.0f degrees, but its path is straight; if that is only its "
              "stance, --rotation off keeps the turn in the pose",
              fabs(course->turn) / GT_DEGREE);
}

/* Names the option that would take what stays in the pose, where that is more than any sway. */
static void warn_of_travel_left(gt_finding *finding) {
    const gait_extract_options *options = &finding->subject.options;
    const gt_course *course = &finding->course;
    char *notice = finding->analysis->notice;
    size_t size = sizeof finding->analysis->notice;
    double stray = course->stray / finding->subject.height;
    double rise = course->rise / finding->subject.height;
    if (stray > ASTRAY && finding->taken.count == 0)
        gt_append(notice, size,
                  "the root goes %.1f heights away and comes back; --source root takes that",
                  stray);
    else if (stray > ASTRAY && !course->turns && !options->lateral && goes_somewhere(finding))
        gt_append(notice, size,
                  "the root strays %.1f heights from a straight line; --lateral takes that", stray);
    if (fabs(rise) > HIGH && !options->vertical)
        gt_append(notice, size,
                  "%sthe root ends %.1f heights %s; --vertical takes that, or --up names another "
                  "up axis",
                  *notice ? "; " : "", fabs(rise), rise > 0 ? "higher" : "lower");
}

static gait_status take_root_motion(gt_finding *finding, gait_error *error) {
    const gait_extract_options *options = &finding->subject.options;
    bool forced = options->source == GAIT_SOURCE_ROOT;
    if (forced && !finding->trunk.is_keyed && options->root_node != GAIT_AUTO)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the clip does not animate the root \"%s\", so it cannot be the source",
                       finding->subject.scene->nodes[options->root_node].name);
    gt_course course = finding->course = gt_course_of(&finding->subject, gt_root_trace(finding));
    if (!course.travels && !course.turns && !(forced && finding->trunk.is_keyed))
        return gt_find_seam(finding, error);

    /* A root that ends where it began has no direction to keep to. */
    bool returns = !goes_somewhere(finding) && gt_is_travel(&finding->subject, course.stray);
    gt_share share = {course.turns, options->vertical, options->lateral || returns};
    GT_TRY(take(finding, gt_root_trace(finding), share, &finding->taken, error));
    GT_TRY(gt_find_seam(finding, error));
    GT_TRY(steady(finding, error)); /* it needs to know of a loop, and leaves the ends alone */
    GT_TRY(take(finding, gt_root_trace(finding), share, &finding->taken, error));
    warn_of_staggered_stance(finding);
    return take_levels(finding, share, error);
}

gait_status gt_find_root_motion(gt_finding *finding, gait_error *error) {
    GT_TRY(take_root_motion(finding, error));
    warn_of_travel_left(finding);
    return GAIT_OK;
}
