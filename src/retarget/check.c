/* The check that every retargeted clip must pass. Its limits are several times what ordinary pairs
 * measure: they catch a wrong pairing, and not a stylised build. */
#include "retarget/check.h"

static const double MAX_LIMB_ERROR = 40 * GT_DEGREE;
static const double MAX_SOLE_ERROR = 0.25; /* In leg lengths. */
static const double MAX_EXTRA_SLIDE = 1.5; /* In leg lengths per second. */
static const double FOLDED_LIMB = 0.35;    /* From end to end, as a fraction of its length. */

/* `excused` is an angle by which the limb has had to give way to the floor. */
static void add_limb_angles(gt_self_check *check, const gt_retarget_frame *frame, int index,
                            double excused) {
    const gt_rig *from = &frame->pairing->performer;
    const gt_rig *to = &frame->pairing->character;
    const gt_body_limb *theirs = &from->anatomy.legs[index];
    const gt_body_limb *ours = &to->anatomy.legs[index];
    bool is_alike = frame->pairing->is_aimed[index] && ours->bone_count == theirs->bone_count;
    for (int bone = 0; bone < (is_alike ? ours->bone_count : 1); bone++) {
        int their_end = is_alike ? bone + 1 : theirs->bone_count;
        int our_end = is_alike ? bone + 1 : ours->bone_count;
        double angle =
            gt_angle_between(gt_rig_limb_span(from, frame->sources, theirs, bone, their_end),
                             gt_rig_limb_span(to, frame->worlds, ours, bone, our_end));
        /* A limb that keeps its own posture differs by as much as the two stances do. */
        if (!frame->pairing->is_aimed[index])
            angle -= gt_angle_between(gt_rig_limb_span(from, from->worlds, theirs, 0, their_end),
                                      gt_rig_limb_span(to, to->worlds, ours, 0, our_end));
        /* The line from end to end of a folded limb is too short to have a direction to speak of.
         */
        if (!is_alike)
            angle *= gt_ramp(
                gt_vec_length(gt_rig_limb_span(from, frame->sources, theirs, 0, their_end)) /
                    gt_rig_limb_length(from, theirs),
                FOLDED_LIMB, 2 * FOLDED_LIMB);
        check->angles[index][bone] += gt_max(angle - excused, 0);
    }
}

/* About how far a thigh has had to turn, to keep the body or a foot that bears no weight above the
 * floor. A thigh is half of a leg. A wrong pair buries feet too, so there is a limit. */
static double angle_given_to_floor(const gt_footing *footing, const gt_retarget_frame *frame,
                                   int leg, int index) {
    const gt_foot_sample *foot = &gt_footing_leg(footing, leg)[index];
    double buried = gt_max(foot->clearance - foot->ankle.y - footing->lifts[0][index], 0) *
                    (1 - gt_foot_support(foot));
    return gt_min(2 * (footing->evasions[index].lift + buried) / frame->pairing->leg_length,
                  MAX_LIMB_ERROR / 2);
}

void gt_self_check_add(gt_self_check *check, const gt_footing *footing,
                       const gt_retarget_frame *frame, int index) {
    const gt_rig *rig = &frame->pairing->character;
    for (int i = 0; i < gt_limb_count(rig); i++) {
        double excused =
            i < footing->leg_count ? angle_given_to_floor(footing, frame, i, index) : 0;
        if (frame->pairing->is_paired[i]) add_limb_angles(check, frame, i, excused);
    }
    for (int i = 0; i < footing->leg_count; i++) {
        const gt_body_limb *leg = &rig->anatomy.legs[i];
        const gt_foot_sample *foot = &gt_footing_leg(footing, i)[index];
        if (!frame->pairing->is_paired[i]) continue;
        gt_vec ankle = gt_rig_limb_point(rig, frame->worlds, leg, leg->bone_count);
        check->sole_error += foot->planted * fabs(ankle.y - foot->rise - foot->goal.y);
        check->sole_weight += foot->planted;
        if (index > 0) {
            gt_vec slip = gt_footing_slip(frame, i, foot, gt_vec_sub(ankle, check->ankles[i]));
            check->slip += foot->planted * gt_vec_length(slip);
            check->planted_seconds +=
                foot->planted * ((double)footing->times[index] - footing->times[index - 1]);
        }
        check->ankles[i] = ankle;
    }
}

gait_status gt_self_check_judge(const gt_self_check *check, const gt_footing *footing,
                                const gt_pairing *pairing, gait_retarget_report *report,
                                gait_error *error) {
    const gt_rig *rig = &pairing->character;
    int worst = rig->hips;
    for (int i = 0; i < gt_limb_count(rig); i++)
        for (int bone = 0; bone < rig->anatomy.legs[i].bone_count; bone++) {
            double mean = check->angles[i][bone] / footing->count;
            if (mean <= report->limb_error) continue;
            report->limb_error = mean;
            worst = rig->anatomy.legs[i].joints[bone];
        }
    /* A foot that only brushes the ground counts for little. */
    const double brief_contact = 0.25;
    report->sole_error = check->sole_error / gt_max(check->sole_weight, 1) / pairing->leg_length;
    report->slide =
        check->slip / gt_max(check->planted_seconds, brief_contact) / pairing->leg_length;
    if (!(report->limb_error <= MAX_LIMB_ERROR))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "the bone \"%.60s\" would point %.0f degrees away from its source",
                       rig->scene->nodes[worst].name, report->limb_error / GT_DEGREE);
    if (!(report->sole_error <= MAX_SOLE_ERROR))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "planted feet would be %.2f leg lengths off the ground", report->sole_error);
    if (!(report->slide <= MAX_EXTRA_SLIDE))
        return GT_FAIL(error, GAIT_ERROR_DATA, "planted feet would slide %.2f leg lengths a second",
                       report->slide);
    return GAIT_OK;
}
