/* Falling back on the feet, and saying why the travel comes from where it does. */
#include "extract/finding.h"

/* Hips that come back from this far, in body sizes, while the feet travel, show the changes of
 * speed of a start or a stop whose mean velocity was taken out. The root must follow them. */
static const double SURGE = 0.25;

/* A root that comes back from this many heights away has pounced, or walked a round on which the
 * feet drift a little. Their travel then counts only if it is longer than the root's way out, and
 * than this many body sizes. */
static const double POUNCE = 0.5;

static bool covers_ground(const gt_finding *finding) {
    const gt_root_path *course = &finding->course;
    return course->travels &&
           gt_is_travel(&finding->subject, gt_hypot(course->offset.x, course->offset.z));
}

static void describe_root(gt_finding *finding) {
    const gt_subject *subject = &finding->subject;
    const gt_root_path *course = &finding->course;
    char *reason = finding->analysis->reason;
    size_t size = sizeof finding->analysis->reason;
    int node = finding->trunk.levels[finding->trunk.root].node;
    double heights = gt_vec_length(course->offset) / subject->height;
    double rise = finding->movement.rise / subject->height;
    bool is_taken = finding->taken.count > 0;
    if (*subject->scene->nodes[node].name)
        gt_append(reason, size, "\"%.100s\" ", subject->scene->nodes[node].name);
    else
        gt_append(reason, size, "node #%d ", node);
    if (course->travels && gt_is_travel(subject, gt_vec_length(course->offset)))
        gt_append(reason, size, "travels %.2f heights", heights);
    else if (is_taken && course->stray > (course->turns ? POUNCE * subject->height : 0) &&
             gt_is_travel(subject, course->stray))
        gt_append(reason, size, "goes %.2f heights and comes back",
                  course->stray / subject->height);
    else if (course->travels && !course->turns)
        gt_append(reason, size, "rises and falls");
    else if (finding->keeps_posture && !is_taken &&
             gt_is_travel(subject, gt_vec_length(course->offset)))
        gt_append(reason, size, "moves only as the posture changes");
    else if (heights < 0.005)
        gt_append(reason, size, rise != 0 ? "stays over one spot" : "ends where it began");
    else
        gt_append(reason, size, "ends only %.2f heights from where it began", heights);
    if (course->turns && fabs(course->turn) >= subject->options.min_turn)
        gt_append(reason, size, " and turns %.0f degrees", fabs(course->turn) / GT_DEGREE);
    if (rise != 0)
        gt_append(reason, size, " and %s %.2f heights", rise > 0 ? "climbs" : "descends",
                  fabs(rise));
}

static gt_feet_question question_for(const gt_finding *finding) {
    const gt_root_path *course = &finding->course;
    const gt_body *body = &finding->subject.body;
    double least_travel = 0;
    if (course->stray > POUNCE * body->height)
        least_travel = gt_max(course->stray, POUNCE * body->size);
    return (gt_feet_question){.root_turns = course->turns,
                              .root_turn = course->turn,
                              .root_spins = course->widest_turn > GT_PI / 2,
                              .root_rises = finding->movement.rise != 0,
                              .changes_posture = finding->movement.changes_posture,
                              .least_travel = least_travel};
}

gait_status gt_find_feet_motion(gt_finding *finding, gait_error *error) {
    gait_analysis *analysis = finding->analysis;
    gait_summary *summary = &analysis->summary;
    gait_source wanted = finding->subject.options.source;
    describe_root(finding);
    summary->source = finding->taken.count > 0 ? GAIT_SOURCE_ROOT : GAIT_SOURCE_NONE;
    if (wanted == GAIT_SOURCE_ROOT || (wanted == GAIT_SOURCE_AUTO && covers_ground(finding)))
        return GAIT_OK;

    gt_feet_travel travel = {0};
    gt_feet_question question = question_for(finding);
    GT_TRY(gt_feet_solve(finding->feet, &question, finding->scratch, &travel, error));
    gt_append(analysis->reason, sizeof analysis->reason, "; %s", travel.reason);
    if (travel.motion.count == 0 && finding->taken.count > 0) return GAIT_OK;
    summary->confidence = travel.confidence;
    gt_append(analysis->notice, sizeof analysis->notice, "%s", travel.doubt);
    if (travel.motion.count == 0) return GAIT_OK;
    summary->source = GAIT_SOURCE_CONTACTS;
    if (finding->taken.count == 0 && !finding->subject.loops &&
        finding->course.stray > SURGE * finding->subject.body.size)
        GT_TRY(gt_find_root_surge(finding, error));
    gait_motion found = gt_keys_motion(&travel.motion);
    return gt_finding_sample(finding, &found, &finding->added, error);
}
