/* Travel, turn and rise from the root's own keys. */
#include "extract/finding.h"

#include "extract/seam.h"
#include "extract/steady.h"

/* A root that leaves its line by this much, in body sizes, follows a curve and does not just sway.
 */
static const double CURVE = 0.15;

/* A root that comes back from this far, in body sizes, has walked there. A lunge or a bite that
 * comes back from nearer stays in the pose. */
static const double EXCURSION = 0.5;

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

static gait_status take(gt_finding *finding, const gt_keys *trace, gt_channels channels,
                        gt_keys *motion, gait_error *error) {
    GT_TRY(gt_finding_keys(finding, trace->keys, motion, error));
    gt_shape_motion(channels, motion);
    return GAIT_OK;
}

/* Gives `taken` the height of the level that rises, less the bob of each step, and makes it end at
 * `rise`. */
static gait_status take_rise(gt_finding *finding, double rise, bool steadied, gait_error *error) {
    const gt_subject *subject = &finding->subject;
    const gt_trunk_level *riser = &finding->trunk.levels[finding->trunk.riser];
    gt_keys heights;
    GT_TRY(gt_finding_keys(finding, riser->trace.keys, &heights, error));
    if (steadied && gt_body_is_raised(&subject->body, riser->node))
        GT_TRY(gt_steady_height(subject, &heights, finding->scratch, error));
    double start = heights.keys[0].y, whole = heights.keys[heights.count - 1].y - start;
    for (int i = 0; i < heights.count; i++)
        finding->taken.keys[i].y = (heights.keys[i].y - start) * (rise / whole);
    return GAIT_OK;
}

/* Each level that travels is brought to a stand too, so that no two of them pull against each
 * other in the in-place clip. */
static gait_status take_levels(gt_finding *finding, gt_channels channels, gait_error *error) {
    channels.lateral = true;
    channels.vertical |= finding->movement.rise != 0;
    finding->level_count = 0;
    for (int i = 0; i < finding->trunk.root; i++) {
        const gt_trunk_level *level = &finding->trunk.levels[i];
        if (!level->carries) continue;
        finding->level_nodes[finding->level_count] = level->node;
        GT_TRY(take(finding, &level->trace, channels, &finding->levels[finding->level_count++],
                    error));
    }
    return GAIT_OK;
}

/* Hips swing with every step. A root bone on the ground does only what it was meant to. */
static gait_status steady(gt_finding *finding, gait_error *error) {
    const gt_subject *subject = &finding->subject;
    gt_trunk_level *root = &finding->trunk.levels[finding->trunk.root];
    if (!finding->course.travels || !gt_body_is_raised(&subject->body, root->node)) return GAIT_OK;
    if (gt_is_on(subject->options.vertical))
        GT_TRY(gt_steady_height(subject, &root->trace, finding->scratch, error));
    return gt_steady_heading(subject, &root->trace, finding->scratch, error);
}

static gt_channels choose_channels(const gt_finding *finding, bool whole_path) {
    const gt_subject *subject = &finding->subject;
    const gt_root_path *course = &finding->course;
    int lateral = subject->options.lateral;
    bool curves = lateral == GAIT_AUTO && course->stray > CURVE * subject->body.size;
    /* A root that ends where it began has no direction to keep to. */
    bool returns = !goes_somewhere(finding) && gt_is_travel(subject, course->stray);
    bool only_rises = !goes_somewhere(finding) && !whole_path && !course->turns &&
                      !gt_is_on(subject->options.vertical) && !gt_is_on(lateral);
    return (gt_channels){.turn = course->turns,
                         .vertical = gt_is_on(subject->options.vertical),
                         .lateral = !only_rises && (gt_is_on(lateral) || curves || returns),
                         .horizontal = !only_rises};
}

/* Sets `taken` to what the course and `rise` amount to, or to nothing. */
static gait_status take_course(gt_finding *finding, double rise, bool whole_path, bool steadied,
                               gait_error *error) {
    const gt_root_path *course = &finding->course;
    finding->taken = (gt_keys){0};
    if (!course->travels && !course->turns && !whole_path && rise == 0) return GAIT_OK;
    gt_channels channels = choose_channels(finding, whole_path);
    if (steadied) GT_TRY(steady(finding, error));
    GT_TRY(take(finding, gt_root_trace(finding), channels, &finding->taken, error));
    if (rise != 0) GT_TRY(take_rise(finding, rise, steadied, error));
    return steadied ? take_levels(finding, channels, error) : GAIT_OK;
}

gait_status gt_find_root_course(gt_finding *finding, gait_error *error) {
    const gt_subject *subject = &finding->subject;
    const gait_extract_options *options = &subject->options;
    if (options->source == GAIT_SOURCE_ROOT && !finding->trunk.is_keyed &&
        options->root_node != GAIT_AUTO)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "the clip does not animate the root \"%s\", so it cannot be the source",
                       subject->scene->nodes[options->root_node].name);
    finding->course = gt_root_path_of(subject, gt_root_trace(finding));
    const gt_keys *riser = &finding->trunk.levels[finding->trunk.riser].trace;
    double rise = riser->keys[riser->count - 1].y - riser->keys[0].y;
    if (options->vertical != GAIT_AUTO || fabs(rise) < GT_LEAST_RISE * subject->height) rise = 0;
    GT_TRY(take_course(finding, rise, false, false, error));
    return gt_find_seam(finding, error);
}

gait_status gt_find_root_motion(gt_finding *finding, gait_error *error) {
    const gt_subject *subject = &finding->subject;
    gt_root_path *course = &finding->course;
    GT_TRY(gt_judge_movement(subject, &finding->poser, &finding->trunk, course, finding->feet,
                             finding->scratch, &finding->movement, error));
    finding->keeps_posture = (course->travels && !finding->movement.travels) ||
                             (course->turns && !finding->movement.turns);
    course->travels = finding->movement.travels;
    course->turns = finding->movement.turns;
    bool forced = subject->options.source == GAIT_SOURCE_ROOT && finding->trunk.is_keyed;
    bool wanders = !goes_somewhere(finding) && course->stray > EXCURSION * subject->body.size &&
                   gt_is_travel(subject, course->stray);
    course->travels |= wanders;
    GT_TRY(take_course(finding, finding->movement.rise, forced || wanders, true, error));
    return gt_find_seam(finding, error);
}

gait_status gt_find_root_surge(gt_finding *finding, gait_error *error) {
    return take_course(finding, finding->movement.rise, true, true, error);
}
