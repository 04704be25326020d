/* The blend of the idle and the cycles. All cycles share one phase. Their weights follow the target
 * velocity on the same spring as the steering, so the stride grows and shrinks with the speed. */
#include "control/play/locomotion.h"

#include "pose/step.h"

/* A cycle plays alone up to the first multiple of its speed, which is as far as it warps naturally,
 * and down to the second. */
static const double CYCLE_FASTEST_ALONE = GT_FASTEST_NATURAL_RATE * GT_LONGEST_STRIDE;
static const double CYCLE_SLOWEST_ALONE = 0.8;
/* Two cycles blend over at least this ratio of speeds. With more than two legs it is also the most,
 * since a walk and a gallop put their feet down in different orders. */
static const double NARROWEST_BLEND_RATIO = 1.06;
/* Below the first fraction of a cycle's speed the idle is mixed in, to calm the arms and lower the
 * steps. It leaves the cycle the second weight, so that the feet still lift. */
static const double CREEPING_FRACTION = 0.5;
static const double LEAST_MOVING_WEIGHT = 0.7;
/* A lane that does not go ahead is used between these multiples of its cycles' speeds. */
static const double LANE_LOWEST_GAIN = 0.7;
static const double LANE_HIGHEST_GAIN = 2.2;
/* Lanes up to this angle apart are blended. Across a wider gap the nearer one is warped. */
static const double WIDEST_LANE_BLEND = 100 * GT_DEGREE;
/* Within this angle of a lane, it plays alone. Across a wide gap, going ahead is preferred by it.
 */
static const double LANE_MARGIN = 12 * GT_DEGREE;
static const double LANE_LOYALTY = 20 * GT_DEGREE; /* See lane_loyalty. */
/* A lighter cycle is not played. */
static const double NEGLIGIBLE_CYCLE_WEIGHT = 0.002;
/* Under this total weight of the cycles the character stands, and their phase may jump. */
static const double STANDING_CYCLE_WEIGHT = 0.02;
/* A walk sets off this fraction of a stride before the feet pass, so the first foot lifts at once.
 */
static const double SETTING_OFF_PHASE = 0.18;
/* Into a sharper turn than this, it sets off with the foot on the outside. */
static const double PIVOT_FOOT_YAW = 20 * GT_DEGREE;
/* Between these gradients, steps grow quicker and shorter by this fraction of the gradient. */
static const double LEVEL_SLOPE = 0.1;
static const double STEEPEST_SLOPE = 0.5;
static const double SLOPE_CADENCE_GAIN = 0.9;
/* A turn raises the playback rate to at most this. */
static const double FASTEST_SCUTTLE = 2;
/* The phase is kept below a number of strides that every lap divides. */
static const double PHASE_PERIOD = 840;

/* Adds the weights of a lane's cycles for a speed, and returns the length of their stride. */
static double weigh_lane(const gait_controller *controller, const gt_lane *lane, double speed,
                         double *weights) {
    int slower = lane->first;
    int last = lane->first + lane->count - 1;
    while (slower < last && controller->cycles[slower + 1].speed <= speed)
        slower++;
    const gt_cycle *below = &controller->cycles[slower];
    if (slower == last || speed <= below->speed) {
        weights[slower] = 1;
        return gt_vec_length(below->stride);
    }
    double from = below->speed * CYCLE_FASTEST_ALONE;
    double to = below[1].speed * CYCLE_SLOWEST_ALONE;
    if (to < from * NARROWEST_BLEND_RATIO || gait_legs_count(controller->legs) > 2) {
        from = sqrt(from * to / NARROWEST_BLEND_RATIO);
        to = from * NARROWEST_BLEND_RATIO;
    }
    double fraction = gt_clamp((speed - from) / (to - from), 0, 1);
    weights[slower] = 1 - fraction;
    weights[slower + 1] = fraction;
    return gt_lerp(gt_vec_length(below->stride), gt_vec_length(below[1].stride), fraction);
}

static bool lane_suits(const gait_controller *controller, const gt_lane *lane, double speed) {
    const gt_cycle *cycles = &controller->cycles[lane->first];
    return lane == controller->lanes || lane->reversed ||
           (gt_max(speed, gt_controller_walk_speed(controller)) >=
                LANE_LOWEST_GAIN * cycles[0].speed &&
            speed <= LANE_HIGHEST_GAIN * cycles[lane->count - 1].speed);
}

/* The nearest suitable lane on each side of a direction, and the angles to them. */
typedef struct lane_pair {
    const gt_lane *lanes[2];
    double angles[2];
} lane_pair;

static lane_pair lanes_around(const gait_controller *controller, double direction, double speed) {
    lane_pair pair = {{controller->lanes, controller->lanes}, {INFINITY, INFINITY}};
    bool goes_back = false;
    for (const gt_lane *lane = controller->lanes; lane < controller->lanes + controller->lane_count;
         lane++) {
        /* The reversed lane is the last, and only stands in for a missing one. */
        if (!lane_suits(controller, lane, speed) || (lane->reversed && goes_back)) continue;
        goes_back |= fabs(lane->direction) > GT_PI - GT_SAME_DIRECTION;
        double left = gt_wrap_angle(lane->direction - direction);
        if (left < 0) left += 2 * GT_PI;
        for (int side = 0; side < 2; side++) {
            double angle = side == 0 ? left : 2 * GT_PI - left;
            if (angle >= pair.angles[side]) continue;
            pair.lanes[side] = lane;
            pair.angles[side] = angle;
        }
    }
    return pair;
}

static void scale_lane(const gt_lane *lane, double factor, double *weights) {
    for (int i = lane->first; i < lane->first + lane->count; i++)
        weights[i] *= factor;
}

static double lane_weight(const gt_cycle_blend *blend, const gt_lane *lane) {
    double weight = 0;
    for (int i = lane->first; i < lane->first + lane->count; i++)
        weight += blend->weights[i];
    return weight;
}

/* The lane that leads already is preferred by this angle, so that a stick which wavers between two
 * does not swing the hips to and fro. */
static double lane_loyalty(const gt_cycle_blend *blend, const lane_pair *pair) {
    double lead = lane_weight(blend, pair->lanes[0]) - lane_weight(blend, pair->lanes[1]);
    return fabs(lead) < STANDING_CYCLE_WEIGHT ? 0 : copysign(LANE_LOYALTY, lead);
}

static void weigh_direction(const gt_stepping *stepping, double speed, double *weights) {
    const gait_controller *controller = stepping->controller;
    lane_pair pair =
        lanes_around(controller, gt_yaw_between(controller->ahead, stepping->target), speed);
    double bias =
        LANE_MARGIN * ((pair.lanes[0] == controller->lanes) - (pair.lanes[1] == controller->lanes));
    /* A reversed cycle rolls its feet the wrong way, so it blends badly and is the last resort. */
    int reversed = pair.lanes[0]->reversed - pair.lanes[1]->reversed;
    if (reversed != 0) bias = -LANE_MARGIN * reversed;
    if (reversed != 0 || pair.angles[0] + pair.angles[1] > WIDEST_LANE_BLEND ||
        gt_min(pair.angles[0], pair.angles[1]) < LANE_MARGIN) {
        if (gt_min(pair.angles[0], pair.angles[1]) >= LANE_MARGIN)
            bias += lane_loyalty(&stepping->state->blend, &pair);
        weigh_lane(controller, pair.lanes[pair.angles[0] > pair.angles[1] + bias], speed, weights);
        return;
    }
    /* By the law of sines, these shares of the two strides add up along the direction. */
    double shares[2];
    for (int side = 0; side < 2; side++)
        shares[side] = gt_sin_cos(pair.angles[!side]).sin /
                       weigh_lane(controller, pair.lanes[side], speed, weights);
    for (int side = 0; side < 2; side++)
        scale_lane(pair.lanes[side], shares[side] / (shares[0] + shares[1]), weights);
}

static void weigh_cycles(const gt_stepping *stepping, double *weights) {
    const gait_controller *controller = stepping->controller;
    double speed = gt_vec_length(stepping->target);
    if (stepping->state->air != GT_AIR_NONE) {
        /* With no jump clip, the fastest cycle's stride stands in for a leap. */
        weights[controller->lanes[0].first + controller->lanes[0].count - 1] =
            speed > 0 ? 1 : LEAST_MOVING_WEIGHT;
        return;
    }
    if (speed == 0) return;
    if (gt_vec_dot(stepping->target, controller->ahead) > 0.999 * speed &&
        fabs(controller->lanes[0].direction) < GT_SAME_DIRECTION)
        weigh_lane(controller, controller->lanes, speed, weights);
    else
        weigh_direction(stepping, speed, weights);
    double natural = 0;
    for (int i = 0; i < controller->cycle_count; i++)
        natural += weights[i] * controller->cycles[i].speed;
    double moving = gt_max(speed / (natural * CREEPING_FRACTION), LEAST_MOVING_WEIGHT);
    for (int i = 0; moving < 1 && i < controller->cycle_count; i++)
        weights[i] *= moving;
}

/* The first leg stays down, unless the character turns away from it: the body pivots on the foot
 * that is inside the turn. */
static double setting_off_phase(const gt_stepping *stepping) {
    bool first_leads = stepping->wish.yaw * stepping->controller->first_leg_side < -PIVOT_FOOT_YAW;
    return (first_leads ? 0.5 : 1) - SETTING_OFF_PHASE;
}

void gt_cycle_blend_aim(const gt_stepping *stepping, bool at_once) {
    const gait_controller *controller = stepping->controller;
    gt_cycle_blend *blend = &stepping->state->blend;
    double targets[GT_MAX_CYCLES];
    memset(targets, 0, (size_t)controller->cycle_count * sizeof *targets);
    weigh_cycles(stepping, targets);
    double frequency = gt_spring_frequency(controller);
    double total = 0;
    for (int i = 0; i < controller->cycle_count; i++) {
        double *weight = &blend->weights[i];
        if (*weight == 0 && targets[i] == 0 && blend->changes[i] == 0) continue;
        total += *weight;
        gt_spring_step(weight, &blend->changes[i], targets[i], frequency, stepping->dt,
                       stepping->decay);
        *weight = gt_clamp(*weight, 0, 1);
        if (!at_once && fabs(*weight - targets[i]) >= NEGLIGIBLE_CYCLE_WEIGHT) continue;
        *weight = targets[i];
        blend->changes[i] = 0;
    }
    if (total < STANDING_CYCLE_WEIGHT && !at_once) blend->phase = setting_off_phase(stepping);
}

static double cycle_time(const gt_cycle *cycle, double phase) {
    double laps = phase / cycle->strides;
    double time = cycle->start + (laps - floor(laps)) * cycle->strides * cycle->period;
    return gt_cues_fold(&cycle->cues, time).time;
}

double gt_cycle_blend_idle_weight(const gait_controller *controller, const gt_cycle_blend *blend) {
    double idle = 1;
    for (int i = 0; i < controller->cycle_count; i++)
        idle -= blend->weights[i];
    return idle;
}

double gt_cycle_blend_openness(const gt_stepping *stepping, double seconds) {
    const gait_controller *controller = stepping->controller;
    const gt_cycle_blend *blend = &stepping->state->blend;
    const gt_lane *ahead = &controller->lanes[0];
    double weight = 0;
    double cadence = 0;
    for (int i = ahead->first; i < ahead->first + ahead->count; i++) {
        weight += blend->weights[i];
        cadence += blend->weights[i] * controller->cycles[i].cadence;
    }
    if (weight == 0 || gt_newest_track(stepping->state)->source != GAIT_NONE) return 0;
    /* The first leg trails for the half of a stride after the middle of its stance. */
    double phase = blend->phase + seconds * cadence / weight;
    return controller->first_leg_side * weight * gt_sin_cos(2 * GT_PI * phase).sin;
}

const gt_cycle *gt_cycle_blend_main(const gait_controller *controller, const gt_cycle_blend *blend,
                                    double *time) {
    int heaviest = 0;
    for (int i = 0; i < controller->cycle_count; i++)
        if (blend->weights[i] > blend->weights[heaviest]) heaviest = i;
    if (gt_cycle_blend_idle_weight(controller, blend) > 0.5) {
        *time = gt_timeline_fold(&controller->idle.cues.timeline, blend->idle_time).time;
        return &controller->idle;
    }
    *time = cycle_time(&controller->cycles[heaviest], blend->phase);
    return &controller->cycles[heaviest];
}

static void put_on_path(gt_step *step) {
    step->axes[GAIT_AXIS_X] = GAIT_AXIS_FORWARD;
    step->axes[GAIT_AXIS_Z] = GAIT_AXIS_FORWARD;
    step->axes[GAIT_AXIS_YAW] = GAIT_AXIS_FORWARD;
}

/* Adds a second step of the same clip, and gives it a fraction of the first one's weight. `own` is
 * what the first inherited. */
static gt_step *split_step(gt_tick *tick, const gt_inheritance *own, gt_step *step,
                           double fraction) {
    gt_inheritance share = gt_inheritance_part(own, fraction);
    step->weight_before *= 1 - fraction;
    step->weight *= 1 - fraction;
    return gt_tick_step(tick, step->clip, &share);
}

/* Towards its end, a cut cycle fades into the frames that lead up to its start. Those may be
 * slower, or be missing and stand still, so it returns what they change in the step's travel. */
static gt_twist hide_seam(gt_tick *tick, const gt_cycle *cycle, const gt_inheritance *own,
                          gt_step *step) {
    const gt_timeline *line = &cycle->cues.timeline;
    double time = gt_cues_fold(&cycle->cues, step->time).time;
    double fraction = 1 - (line->to - time) / cycle->overlap;
    if (fraction <= 0) return GT_TWIST_ZERO;
    double kept = gt_inertia_curve(fraction);
    gt_step *lead_in = split_step(tick, own, step, 1 - kept);
    lead_in->timeline.wrap = GAIT_WRAP_ONCE;
    lead_in->time = time - (line->to - line->from);
    lead_in->time_before = lead_in->time - (step->time - step->time_before);
    put_on_path(lead_in);
    gt_twist change = gt_twist_add(gt_step_twist(lead_in, lead_in->time_before, lead_in->time),
                                   gt_step_twist(step, step->time_before, step->time), -1);
    return gt_twist_scale((gt_twist){change.x, 0, change.z, change.yaw}, 1 - kept);
}

/* Near its seam, a loop with a corner there is mixed with its own poses from a little earlier and
 * later. These weights turn a corner in any curve into a parabola that meets both of its sides. */
static void round_seam(gt_tick *tick, const gt_cycle *cycle, const gt_inheritance *own,
                       gt_step *step) {
    const gt_timeline *line = &cycle->cues.timeline;
    double time = gt_cues_fold(&cycle->cues, step->time).time;
    double nearness = 1 - gt_min(time - line->from, line->to - time) / cycle->rounding;
    if (nearness <= 0) return;
    gt_inheritance share = gt_inheritance_part(own, nearness / 4);
    for (int side = -1; side <= 1; side += 2) {
        gt_step *neighbor = gt_tick_step(tick, step->clip, &share);
        neighbor->timeline = step->timeline;
        neighbor->time_before = step->time_before + side * cycle->rounding;
        neighbor->time = step->time + side * cycle->rounding;
    }
    step->weight_before *= 1 - nearness / 2;
    step->weight *= 1 - nearness / 2;
}

/* On either side of a gap at its seam, a loop is mixed with the pose across the gap, until they are
 * equal at the seam itself. That pose does not travel, so it returns the fraction that it takes. */
static double bridge_seam(gt_tick *tick, const gt_cycle *cycle, const gt_inheritance *own,
                          gt_step *step) {
    const gt_timeline *line = &cycle->cues.timeline;
    double time = gt_cues_fold(&cycle->cues, step->time).time;
    double nearness = 1 - gt_min(time - line->from, line->to - time) / cycle->bridging;
    if (nearness <= 0) return 0;
    double taken = nearness * nearness * (3 - nearness) / 4; /* Half of a smoothstep. */
    gt_step *across = split_step(tick, own, step, taken);
    across->timeline.wrap = GAIT_WRAP_ONCE;
    across->time = time - line->from < line->to - time ? line->to : line->from;
    across->time_before = across->time;
    return taken;
}

/* An idle that was cut from a stride shares its weight with the opposite pose. */
static void balance_idle(gt_tick *tick, const gait_controller *controller,
                         const gt_inheritance *own, gt_step *step) {
    gt_step *opposite = split_step(tick, own, step, 0.5);
    opposite->time_before = controller->cast.idle_opposite;
    opposite->time = controller->cast.idle_opposite;
    put_on_path(opposite);
}

/* The travel that a step lacks, where the root halts at the seam. */
static gt_vec travel_in_halt(const gt_cycle *cycle, const gt_step *step) {
    const gt_seam_halt *halt = &cycle->halt;
    if (halt->leading + halt->trailing == 0) return (gt_vec){0, 0, 0};
    const gt_timeline *line = &cycle->cues.timeline;
    double length = line->to - line->from;
    return gt_vec_scale(halt->velocity,
                        gt_seam_halted_seconds(halt, length, step->time - line->from) -
                            gt_seam_halted_seconds(halt, length, step->time_before - line->from));
}

/* Plays a cycle or the idle from a time, and returns the time that it reaches. */
static double play_cycle(gt_tick *tick, const gt_node *node, const gt_inheritance *own,
                         const gt_cycle *cycle, double time, double seconds, gt_stepping *stepping,
                         double weight) {
    gt_playhead playhead = {.at = time};
    gt_step *step = gt_tick_play(tick, node, own, &cycle->cues, &playhead, seconds);
    if (cycle->on_path) put_on_path(step);
    if (cycle->bridging > 0) weight *= 1 - bridge_seam(tick, cycle, own, step);
    if (cycle->period != 0) {
        gt_twist whole = gt_step_twist(step, step->time_before, step->time);
        gt_vec mean = gt_vec_scale(cycle->stride, seconds / cycle->period);
        mean = gt_vec_sub(mean, travel_in_halt(cycle, step));
        /* A cycle that climbs or descends plays on level ground. */
        mean.y = cycle->rise * seconds / cycle->period;
        stepping->played =
            gt_twist_add(stepping->played, (gt_twist){mean.x, mean.y, mean.z, whole.yaw}, weight);
        stepping->sway.x += weight * (whole.x - mean.x);
        stepping->sway.z += weight * (whole.z - mean.z);
    }
    if (cycle->overlap > 0)
        stepping->played =
            gt_twist_add(stepping->played, hide_seam(tick, cycle, own, step), weight);
    if (cycle->rounding > 0) round_seam(tick, cycle, own, step);
    if (cycle == &stepping->controller->idle && stepping->controller->cast.idle_strides)
        balance_idle(tick, stepping->controller, own, step);
    return playhead.at;
}

/* In the air the legs open to their widest, a quarter of a stride after they pass, and wait. */
static double airborne_strides(double phase, double strides) {
    double to_widest = 0.5 * ceil((phase - 0.25) * 2 - 1e-6) + 0.25 - phase;
    return gt_clamp(to_widest, 0, 1) * gt_min(strides * 8, 1);
}

/* The playback rate for cycles of a natural speed. Sprawled feet have far to go in a turn, so they
 * scuttle round it. */
static double cycle_playback_rate(const gt_stepping *stepping, double natural) {
    const gait_controller *controller = stepping->controller;
    double speed = gt_vec_length(stepping->shown);
    double rate = gt_rate_for_gain(speed / natural);
    if (!controller->is_broad || controller->legs->sprawl == 0) return rate;
    double circling = stepping->state->steering.yaw_rate * controller->legs->sprawl;
    return gt_max(rate,
                  gt_min(gt_rate_for_gain(gt_hypot(speed, circling) / natural), FASTEST_SCUTTLE));
}

void gt_cycle_blend_play(gt_tick *tick, const gt_node *node, const gt_inheritance *inherited,
                         double weight, gt_stepping *stepping) {
    const gait_controller *controller = stepping->controller;
    gt_cycle_blend *blend = &stepping->state->blend;
    double moving = 0;
    double cadence = 0;
    double speeds = 0;
    gt_vec stride = {0, 0, 0};
    for (int i = 0; i < controller->cycle_count; i++) {
        const gt_cycle *cycle = &controller->cycles[i];
        if (blend->weights[i] == 0) continue;
        moving += blend->weights[i];
        cadence += blend->weights[i] * cycle->cadence;
        double stepped = blend->weights[i] * gt_part_legwork(controller, cycle->part)->traction;
        speeds += stepped * cycle->speed / cycle->cadence;
        stride = gt_vec_add(stride, gt_vec_scale(cycle->stride, stepped));
    }
    if (moving < 1 - 1e-9) {
        gt_inheritance own = gt_inheritance_part(inherited, weight * (1 - moving));
        blend->idle_time = play_cycle(tick, node, &own, &controller->idle, blend->idle_time,
                                      stepping->dt * inherited->rate, stepping, 0);
        gt_legs_fit_part(stepping, controller->idle.part, weight * (1 - moving), 1);
    }
    if (moving == 0) return;
    if (moving > 1 - 1e-9) weight /= moving;
    cadence /= moving;
    /* While opposite cycles crossfade their strides cancel, which is no reason to hurry. */
    double length = gt_max(gt_vec_length(stride), 0.7 * speeds);
    cadence *= cycle_playback_rate(stepping, length * cadence);
    /* On a slope or a stair, a full stride would be a lunge. */
    cadence *=
        1 + SLOPE_CADENCE_GAIN * gt_clamp(stepping->state->slope - LEVEL_SLOPE, 0, STEEPEST_SLOPE);
    double strides = cadence * stepping->dt;
    if (stepping->state->air != GT_AIR_NONE) strides = airborne_strides(blend->phase, strides);
    for (int i = 0; i < controller->cycle_count; i++) {
        const gt_cycle *cycle = &controller->cycles[i];
        if (blend->weights[i] == 0) continue;
        gt_inheritance own = gt_inheritance_part(inherited, weight * blend->weights[i]);
        play_cycle(tick, node, &own, cycle, cycle_time(cycle, blend->phase),
                   strides * cycle->period, stepping, weight * blend->weights[i]);
        gt_legs_fit_part(stepping, cycle->part, weight * blend->weights[i],
                         cadence / cycle->cadence);
    }
    blend->phase += strides;
    if (blend->phase >= PHASE_PERIOD) blend->phase = fmod(blend->phase, PHASE_PERIOD);

    stepping->played_velocity =
        gt_vec_add(stepping->played_velocity, gt_vec_scale(stride, weight * cadence));
    stepping->played_speed += speeds * weight * cadence;
}
