/* Plans the corrections that keep feet planted. See footing.h. */
#include "retarget/footing.h"

#include "retarget/clearance.h"

/* These are time constants in seconds: how long a correction takes to fade. */
static const double PLANTED_FADE = 2;
static const double SWING_FADE = 0.06;
static const double SOLE_FADE = 0.04;
static const double HIPS_FADE = 0.05;
static const double SWAY_FADE = 0.1;

/* These are in leg lengths. */

/* A planted sole below the first height is on the floor, and above the second on a step. */
static const double SOLE_ON_FLOOR = 0.05;
static const double ON_STEP = 0.1;
/* Between these heights a foot that is not planted comes to go where its leg's angles put it. */
static const double LEAVING_FLOOR = 0.02;
static const double OFF_FLOOR = 0.15;
/* The ball is this much higher than the heel when the foot starts to stand on the heel alone. */
static const double HEEL_STRIKE = 0.01;
/* A clip's ends show one pose if its feet are within this of the same places under the hips. */
static const double SAME_FOOTING = 0.02;
/* A capture that starts farther than this from the origin is brought there. */
static const double FAR_FROM_ORIGIN = 0.5;

/* A raised sole keeps at least this fraction of the performer's height above the floor. */
static const double KEPT_SOLE_HEIGHT = 0.25;

/* A value that nothing asks for still tends to zero with this weight. */
static const double FAINT_WEIGHT = 0.002;
/* The weight with which hips come down to a foot that is out of reach. */
static const double REACH_WEIGHT = 20;
/* The weight with which a body stays on its own path, against that of a planted foot. */
static const double STAYING_WEIGHT = 0.3;
/* The weight of a value that must stay. */
static const double FIXED_WEIGHT = 1e6;

typedef struct footing_planner {
    gt_footing *footing;
    const gt_retarget_frame *frame;
    double leg_length;
    bool descends; /* The feet are meant to go under the floor, as on stairs or a ledge. */
} footing_planner;

static void sample_foot(gt_footing *footing, const gt_retarget_frame *frame, int leg, int index) {
    const gt_pairing *pairing = frame->pairing;
    const gt_rig *from = &pairing->performer;
    const gt_rig *to = &pairing->character;
    const gt_body_limb *theirs = &from->anatomy.legs[leg];
    const gt_body_limb *ours = &to->anatomy.legs[leg];
    gt_foot_sample *foot = &gt_footing_leg(footing, leg)[index];
    gt_vec ankle = gt_rig_limb_point(from, frame->sources, theirs, theirs->bone_count);
    gt_vec ball =
        gt_vec_add(ankle, gt_quat_apply(frame->sources[gt_limb_last_joint(theirs)].rotation,
                                        from->shapes[leg].ball));
    double heel_height = pairing->scale * (ankle.y - from->shapes[leg].ankle_height);
    double ball_height = pairing->scale * (ball.y - from->shapes[leg].ball_height);
    /* Animators let a foot that has no toe joint dip through the floor. */
    if (theirs->toe == GAIT_NONE) ball_height = gt_max(ball_height, heel_height);
    *foot =
        (gt_foot_sample){.source_ankle = gt_vec_scale(ankle, pairing->scale),
                         .source_ball = gt_vec_scale(ball, pairing->scale),
                         .hip = frame->worlds[ours->joints[0]].translation,
                         .ankle = gt_rig_bone_end(to, frame->worlds, ours),
                         .ball = gt_quat_apply(gt_frame_rotation(frame, gt_limb_last_joint(ours)),
                                               to->shapes[leg].ball),
                         .sole = gt_min(heel_height, ball_height),
                         .clearance = gt_sole_clearance(frame, leg),
                         .heel = gt_ramp((ball_height - heel_height) / pairing->leg_length,
                                         HEEL_STRIKE, 4 * HEEL_STRIKE)};
    gt_vec halves[2];
    gt_frame_leg_halves(frame, ours, halves);
    gt_vec axis = gt_vec_cross(gt_vec_unit(halves[0]), gt_vec_unit(halves[1]));
    gt_quat above = gt_frame_rotation(frame, ours->joints[gt_leg_knee(ours) - 1]);
    footing->hinges[leg] = gt_vec_add(footing->hinges[leg], gt_quat_unapply(above, axis));
}

/* Each knee bends as it does on average in the clip. One that stays straight bends forwards,
 * and a beast's as it stands. */
static void settle_hinges(gt_footing *footing, const gt_pairing *pairing) {
    const gt_rig *rig = &pairing->character;
    const double straight_knee = 0.02;
    for (int i = 0; i < footing->leg_count; i++) {
        const gt_body_limb *leg = &rig->anatomy.legs[i];
        gt_vec usual = gt_quat_unapply(rig->worlds[leg->joints[gt_leg_knee(leg) - 1]].rotation,
                                       rig->anatomy.left);
        bool is_straight = gt_vec_length(footing->hinges[i]) < straight_knee * footing->count;
        footing->hinges[i] = is_straight ? usual : gt_vec_unit(footing->hinges[i]);
        if (!pairing->is_aimed[i]) footing->hinges[i] = gt_rig_standing_hinge(rig, leg);
    }
}

void gt_footing_weigh(const gt_footing *footing, int index, double weight, double fade) {
    const float *times = footing->times;
    int last = footing->count - 1;
    double span = (double)times[gt_imin(index + 1, last)] - times[gt_imax(index - 1, 0)];
    footing->terms[index].weight = weight * (last > 0 ? span / 2 : 1);
    footing->terms[index].step_weight =
        index > 0 ? fade * fade / ((double)times[index] - times[index - 1]) : 1;
}

void gt_footing_fit(const gt_footing *footing) {
    gt_smooth(footing->terms, footing->count);
    if (footing->loops) gt_smooth_close(footing->terms, footing->count, footing->loop_yaw);
}

/* From 0 to 1: how surely a sole at a height is meant to be on the floor. Nothing is meant to stand
 * just under it, so twice the depth counts. */
static double on_floor(const footing_planner *planner, double sole) {
    if (sole < 0 && !planner->descends) return 1;
    return 1 - gt_ramp(gt_max(sole, -sole / 2) / planner->leg_length, SOLE_ON_FLOOR, ON_STEP);
}

/* Brings planted soles that hover or sink a little onto the floor. */
static void ground_soles(const footing_planner *planner, gt_foot_sample *feet) {
    const gt_footing *footing = planner->footing;
    for (int i = 0; i < footing->count; i++) {
        double firmness = feet[i].sole < 0 ? 1 : feet[i].planted;
        footing->terms[i] = (gt_smooth_term){
            .value = {0, -feet[i].sole * on_floor(planner, feet[i].sole) * firmness, 0}};
        gt_footing_weigh(footing, i, 0.2 + 5 * firmness * firmness, SOLE_FADE);
    }
    gt_footing_fit(footing);
    for (int i = 0; i < footing->count; i++) {
        feet[i].sole += footing->terms[i].value.y;
        /* The smooth fit leaves some of a brief dip. */
        if (feet[i].sole < 0) feet[i].sole *= 1 - on_floor(planner, feet[i].sole);
    }
}

gt_vec gt_footing_slip(const gt_retarget_frame *frame, int leg, const gt_foot_sample *sample,
                       gt_vec ankle_step) {
    const gt_rig *rig = &frame->pairing->character;
    double heel = sample->heel;
    gt_vec theirs = gt_vec_lerp(gt_vec_sub(sample->source_ball, sample[-1].source_ball),
                                gt_vec_sub(sample->source_ankle, sample[-1].source_ankle), heel);
    /* A foot rolls over its ball only if it has a joint there. */
    if (gt_has_toe_joint(rig, &rig->anatomy.legs[leg]))
        ankle_step = gt_vec_add(ankle_step,
                                gt_vec_scale(gt_vec_sub(sample->ball, sample[-1].ball), 1 - heel));
    return gt_vec_horizontal(gt_vec_sub(ankle_step, theirs));
}

/* Sets each goal along the ground: the point that a planted foot stands on moves as the performer's
 * does, and a free foot goes with the body. */
static void plan_foot_paths(const footing_planner *planner, int leg) {
    const gt_footing *footing = planner->footing;
    gt_foot_sample *feet = gt_footing_leg(footing, leg);
    const gt_vec *sways = footing->sways;
    for (int i = 0; i < footing->count; i++) {
        double hold = feet[i].planted * feet[i].planted * PLANTED_FADE;
        double fade = gt_hypot(hold, SWING_FADE);
        footing->terms[i] = (gt_smooth_term){.value = sways[i]};
        if (i > 0) {
            gt_vec slip = gt_footing_slip(planner->frame, leg, &feet[i],
                                          gt_vec_sub(feet[i].ankle, feet[i - 1].ankle));
            footing->terms[i].step =
                gt_vec_lerp(gt_vec_sub(sways[i], sways[i - 1]), gt_vec_scale(slip, -1),
                            hold * hold / (fade * fade));
        }
        gt_footing_weigh(footing, i, 1, fade);
    }
    gt_footing_fit(footing);
    for (int i = 0; i < footing->count; i++)
        feet[i].goal = gt_vec_add(feet[i].ankle, footing->terms[i].value);
}

/* Moves the body towards its feet, as wide hips must when they turn over one leg. The clip's ends
 * stay, so it travels as far as before. */
static void plan_sways(const footing_planner *planner) {
    gt_footing *footing = planner->footing;
    for (int i = 0; i < footing->count; i++) {
        gt_vec sum = {0, 0, 0};
        double weight = STAYING_WEIGHT;
        for (int leg = 0; leg < footing->leg_count; leg++) {
            const gt_foot_sample *foot = &gt_footing_leg(footing, leg)[i];
            sum = gt_vec_add(sum, gt_vec_scale(gt_vec_sub(foot->goal, foot->ankle), foot->planted));
            weight += foot->planted;
        }
        footing->terms[i] = (gt_smooth_term){.value = gt_vec_scale(sum, 1 / weight)};
        gt_footing_weigh(footing, i, weight, SWAY_FADE);
        if (i > 0 && i < footing->count - 1) continue;
        footing->terms[i].value = (gt_vec){0, 0, 0};
        footing->terms[i].weight = FIXED_WEIGHT;
    }
    gt_footing_fit(footing);
    for (int i = 0; i < footing->count; i++)
        footing->sways[i] = footing->terms[i].value;
}

/* Sets each goal's height, so that the sole is as high as the performer's. */
static void plan_foot_heights(const footing_planner *planner, int leg) {
    const gt_footing *footing = planner->footing;
    const gt_limb_shape *shape = &planner->frame->pairing->character.shapes[leg];
    gt_foot_sample *feet = gt_footing_leg(footing, leg);
    for (int i = 0; i < footing->count; i++) {
        gt_foot_sample *foot = &feet[i];
        double above_sole = gt_max(shape->ankle_height, shape->ball_height - foot->ball.y);
        foot->goal.y = gt_max(foot->sole + above_sole, gt_min(foot->sole, 0) + foot->clearance);
        foot->clearance = gt_max(foot->clearance, above_sole);
        foot->hip = gt_vec_add(foot->hip, footing->sways[i]);
        foot->ankle = gt_vec_add(foot->ankle, footing->sways[i]);
    }
}

/* How far a hip must rise for its leg to be `length` long with the ankle at its goal. */
static double lift_for_length(const gt_foot_sample *foot, double length) {
    gt_vec leg = gt_vec_sub(foot->hip, foot->goal);
    double aside = leg.x * leg.x + leg.z * leg.z;
    return sqrt(gt_max(length * length - aside, 0)) - leg.y;
}

/* Raises or lowers a pair of hips so that planted legs stay as bent as the performer's. Unless
 * `lifts` is NULL, it holds an earlier fit, which is pulled down where a foot is out of reach. */
static void fit_lifts(const footing_planner *planner, int first_leg, const double *lifts) {
    const gt_footing *footing = planner->footing;
    const gt_rig *rig = &planner->frame->pairing->character;
    double lengths[] = {gt_rig_limb_length(rig, &rig->anatomy.legs[first_leg]),
                        gt_rig_limb_length(rig, &rig->anatomy.legs[first_leg + 1])};
    for (int i = 0; i < footing->count; i++) {
        double sum = 0;
        double weight = FAINT_WEIGHT;
        for (int side = 0; side < 2; side++) {
            const gt_foot_sample *foot = &gt_footing_leg(footing, first_leg + side)[i];
            double length = gt_vec_distance(foot->hip, foot->ankle);
            double highest = lift_for_length(foot, (length + lengths[side]) / 2);
            double support = gt_foot_support(foot);
            double excess = lifts ? (lifts[i] - highest) / planner->leg_length : 0;
            double pull = support * REACH_WEIGHT * gt_ramp(excess, 0, 0.02);
            sum += support * lift_for_length(foot, length) + pull * highest;
            weight += support + pull;
        }
        footing->terms[i] = (gt_smooth_term){.value = {0, sum / weight, 0}};
        gt_footing_weigh(footing, i, weight, HIPS_FADE);
    }
    gt_footing_fit(footing);
}

static void plan_lifts(const footing_planner *planner, int first_leg, double *lifts) {
    for (int pass = 0; pass < 2; pass++) {
        fit_lifts(planner, first_leg, pass ? lifts : NULL);
        for (int i = 0; i < planner->footing->count; i++)
            lifts[i] = planner->footing->terms[i].value.y;
    }
}

/* Lets feet that are off the floor go with the hips, so kicks and jumps keep their shape. */
static void release_raised_feet(const footing_planner *planner, int leg) {
    const gt_footing *footing = planner->footing;
    gt_foot_sample *feet = gt_footing_leg(footing, leg);
    double front = footing->leg_count > 2 ? (double)(leg - leg % 2) / (footing->leg_count - 2) : 0;
    for (int i = 0; i < footing->count; i++) {
        double raised = gt_ramp(feet[i].sole / planner->leg_length, LEAVING_FLOOR, OFF_FLOOR) *
                        (1 - gt_foot_support(&feet[i]));
        double carried =
            feet[i].ankle.y + gt_lerp(footing->lifts[0][i], footing->lifts[1][i], front);
        carried = gt_max(carried,
                         feet[i].clearance + gt_min(feet[i].sole * KEPT_SOLE_HEIGHT, feet[i].sole));
        footing->terms[i] = (gt_smooth_term){.value = {0, raised * (carried - feet[i].goal.y), 0}};
        gt_footing_weigh(footing, i, 1 + REACH_WEIGHT * (1 - raised), SOLE_FADE);
    }
    gt_footing_fit(footing);
    for (int i = 0; i < footing->count; i++)
        feet[i].goal.y = gt_max(feet[i].goal.y + footing->terms[i].value.y,
                                gt_min(feet[i].sole, 0) + feet[i].clearance);
}

static bool ends_as_it_starts(const footing_planner *planner) {
    const gt_footing *footing = planner->footing;
    for (int leg = 0; leg < footing->leg_count; leg++) {
        const gt_foot_sample *first = gt_footing_leg(footing, leg);
        const gt_foot_sample *last = first + footing->count - 1;
        gt_vec start =
            gt_vec_rotate_yaw(gt_vec_sub(first->ankle, first->hip), gt_sin_cos(footing->loop_yaw));
        if (gt_vec_distance(start, gt_vec_sub(last->ankle, last->hip)) >
            SAME_FOOTING * planner->leg_length)
            return false;
    }
    return true;
}

/* A foot that is deep under the floor only for a moment in mid-clip is a fault of the source. */
static bool goes_under_floor(const footing_planner *planner) {
    const gt_footing *footing = planner->footing;
    const double brief_fraction = 0.25;
    int count = footing->count;
    for (int leg = 0; leg < footing->leg_count; leg++) {
        const gt_foot_sample *feet = gt_footing_leg(footing, leg);
        int under = 0;
        for (int i = 0; i < count; i++) {
            if (feet[i].sole > -ON_STEP * planner->leg_length) continue;
            if (!footing->loops && (i == 0 || i == count - 1)) return true;
            under++;
        }
        if (under > brief_fraction * count) return true;
    }
    return false;
}

static void plan_corrections(const footing_planner *planner) {
    /* The body and the feet depend on each other, so they are fitted in turn. */
    enum { SWAY_PASSES = 3 };
    gt_footing *footing = planner->footing;
    for (int leg = 0; leg < footing->leg_count; leg++) {
        ground_soles(planner, gt_footing_leg(footing, leg));
        plan_foot_paths(planner, leg);
    }
    for (int pass = 0; pass < SWAY_PASSES; pass++) {
        plan_sways(planner);
        for (int leg = 0; leg < footing->leg_count; leg++)
            plan_foot_paths(planner, leg);
    }
    for (int leg = 0; leg < footing->leg_count; leg++)
        plan_foot_heights(planner, leg);
    plan_lifts(planner, 0, footing->lifts[0]);
    if (footing->leg_count > 2) plan_lifts(planner, footing->leg_count - 2, footing->lifts[1]);
    for (int leg = 0; leg < footing->leg_count; leg++)
        release_raised_feet(planner, leg);
}

static void center_capture(gt_retarget_frame *frame, const gt_animation *source, double time) {
    const gt_pairing *pairing = frame->pairing;
    const gt_rig *rig = &pairing->character;
    if (!pairing->holds_captures || source->stored) return;
    gt_frame_follow(frame, time, (gt_body_offset){0});
    gt_vec home = gt_vec_horizontal(
        gt_vec_sub(gt_rig_anchor(rig, rig->worlds), gt_rig_anchor(rig, frame->worlds)));
    if (gt_vec_length(home) > FAR_FROM_ORIGIN * pairing->leg_length) frame->shift = home;
}

static void lower_to_floor(const gt_footing *footing, gt_retarget_frame *frame, double floor) {
    frame->shift.y = -floor;
    for (int leg = 0; leg < footing->leg_count; leg++)
        for (int i = 0; i < footing->count; i++) {
            gt_foot_sample *foot = &gt_footing_leg(footing, leg)[i];
            foot->sole -= floor;
            foot->hip.y -= floor;
            foot->ankle.y -= floor;
        }
}

gait_status gt_footing_plan(gt_footing *footing, gt_retarget_frame *frame,
                            const gt_animation *source, gt_arena *arena, gait_error *error) {
    const gt_pairing *pairing = frame->pairing;
    if (pairing->likeness == GT_LIKE_BY_NAME) return GAIT_OK;
    footing->leg_count = pairing->character.anatomy.leg_count;
    footing->samples =
        GT_ARENA_NEW(arena, gt_foot_sample, (size_t)footing->leg_count * (size_t)footing->count);
    footing->lifts[0] = GT_ARENA_NEW(arena, double, footing->count);
    footing->lifts[1] = GT_ARENA_NEW(arena, double, footing->count);
    footing->sways = GT_ARENA_NEW(arena, gt_vec, footing->count);
    footing->terms = GT_ARENA_NEW(arena, gt_smooth_term, footing->count);
    footing->evasions = GT_ARENA_NEW(arena, gt_evasion, footing->count);
    footing_planner planner = {
        .footing = footing, .frame = frame, .leg_length = pairing->leg_length};
    if (!footing->samples || !footing->lifts[0] || !footing->lifts[1] || !footing->sways ||
        !footing->terms || !footing->evasions)
        return GT_NO_MEMORY(error);
    center_capture(frame, source, footing->times[0]);
    for (int i = 0; i < footing->count; i++) {
        gt_frame_follow(frame, footing->times[i], (gt_body_offset){0});
        for (int leg = 0; leg < footing->leg_count; leg++)
            sample_foot(footing, frame, leg, i);
        if (i == 0) footing->loop_yaw -= gt_rig_heading(&pairing->performer, frame->sources);
    }
    footing->loop_yaw += gt_rig_heading(&pairing->performer, frame->sources);
    footing->loops = ends_as_it_starts(&planner);
    settle_hinges(footing, pairing);

    double floor;
    GT_TRY(gt_find_floor(footing, pairing, arena, &floor, error));
    /* One body's legs fit its own clips as they are. */
    if (pairing->likeness == GT_LIKE_IN_BODY) {
        if (fabs(floor) > ON_STEP * pairing->leg_length) frame->shift.y = -floor;
        footing->leg_count = 0;
        return GAIT_OK;
    }
    lower_to_floor(footing, frame, floor);
    GT_TRY(gt_find_contacts(footing, pairing->leg_length, arena, error));
    planner.descends = goes_under_floor(&planner);
    plan_corrections(&planner);
    return GAIT_OK;
}
