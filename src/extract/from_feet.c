/* Falling back on the feet, and saying why the travel comes from where it does. */
#include "extract/finding.h"

/* A root that comes back from this far, in character heights, does not play in place. */
static const double EXCURSION = 0.5;

/* A jump that plays in place may rise by its root and still go forward by its feet. */
static bool covers_ground(const gt_finding *finding) {
    const gt_course *course = &finding->course;
    return course->stray > EXCURSION * finding->subject.height ||
           gt_is_travel(&finding->subject, gt_hypot(course->offset.x, course->offset.z));
}

static void describe_root(gt_finding *finding) {
    const gt_subject *subject = &finding->subject;
    const gt_course *course = &finding->course;
    char *reason = finding->analysis->reason;
    size_t size = sizeof finding->analysis->reason;
    int node = finding->trunk.levels[finding->trunk.root].node;
    double heights = gt_vec_length(course->offset) / subject->height;
    if (*subject->scene->nodes[node].name)
        gt_append(reason, size, "\"%.100s\" ", subject->scene->nodes[node].name);
    else
        gt_append(reason, size, "node #%d ", node);
    if (course->travels && !covers_ground(finding) &&
        !gt_is_travel(subject, gt_vec_length(course->offset)))
        gt_append(reason, size, "rises and falls");
    else if (course->travels || (finding->taken.count > 0 && !course->turns))
        gt_append(reason, size, "travels %.2f heights", heights);
    else if (heights < 0.005)
        gt_append(reason, size, "ends where it began");
    else
        gt_append(reason, size, "ends only %.2f heights from where it began", heights);
    if (course->turns)
        gt_append(reason, size, " and turns %.0f degrees", fabs(course->turn) / GT_DEGREE);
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
    GT_TRY(gt_feet_solve(finding->feet, finding->course.turns, finding->scratch, &travel, error));
    gt_append(analysis->reason, sizeof analysis->reason, "; %s", travel.reason);
    if (travel.motion.count == 0 && finding->taken.count > 0) return GAIT_OK;
    summary->confidence = travel.confidence;
    gt_append(analysis->notice, sizeof analysis->notice, "%s%s",
              *analysis->notice && *travel.doubt ? "; " : "", travel.doubt);
    if (travel.motion.count == 0) return GAIT_OK;
    summary->source = GAIT_SOURCE_CONTACTS;
    gait_motion found = gt_keys_motion(&travel.motion);
    return gt_finding_sample(finding, &found, &finding->added, error);
}
