/* Runs the solver for travel, integrates its velocities into a motion, and decides whether to
 * believe the result. */
#include "feet/solver.h"

/* Assessing the travel: whether to believe what the feet show, and with what confidence. */

static const double PLANTED_SCORE =
    0.3; /* A point with at least this contact score counts as planted. */
/* Feet that stay this many character heights from the floor swim or fly. */
static const double AFLOAT_HEIGHT = 0.2;
/* A sole within this many character heights of the floor touches it. */
static const double FLOOR_CONTACT = 0.015;
/* Hips that rise and fall by less than this many character heights keep their height. */
static const double HOVERING_BOB = 0.005;
static const double DRIFTING_SPEED =
    0.5; /* In character heights per second. No leap is this slow. */

/* Travel shorter than DISTANT_TRAVEL character heights is only a shuffle, as in a hit reaction or a
 * sword swing, if its likely error exceeds this fraction of it. The likely error is the residual
 * of the planted feet plus DRIFT_ERROR times the path's length. A steady gait gets a higher limit.
 */
static const double SHUFFLE_ERROR = 0.4;
static const double STEADY_SHUFFLE_ERROR = 0.85;
static const double DRIFT_ERROR = 0.1;
static const double DISTANT_TRAVEL = 1;
/* A steady cycle of alternate steps that is this long, in character heights, is a walk. */
static const double SURE_STRIDE = 0.5;
/* A body that returns to its start from this far, in character heights, may still have traveled. */
static const double CIRCUIT_DISTANCE = 0.5;
/* Steps that add up to this many character heights, with this confidence, are no shuffle, wherever
 * they end. */
static const double PACING_DISTANCE = 2;
static const double PACING_CONFIDENCE = 0.6;
/* Steps that are not hand-keyed, with this confidence, need only half of those distances. */
static const double EXACT_CONFIDENCE = 0.8;

/* Under hips that were held, they need only add up to the first distance and end at the second,
 * if they give this support. A lunge ends nearer to its start. */
static const double HELD_HIPS_DISTANCE = 0.75;
static const double HELD_HIPS_NET_DISTANCE = 0.25;
static const double FIRM_SUPPORT = 0.65;

/* The likely relative error of distance covered in flight, of distance covered in a long flight,
 * and of travel with an estimated turn. */
static const double FLIGHT_ERROR = 0.08;
static const double LONG_FLIGHT_ERROR = 0.3;
static const double TURN_ERROR = 0.06;
static const double HALF_CONFIDENCE_ERROR =
    0.35; /* The relative error at which confidence is a half. */
static const double WARNING_CONFIDENCE = 0.7; /* A confidence below this gets a warning. */
/* A clip that is no cycle needs this confidence to travel. A reel of still poses has less. */
static const double LEAST_CONFIDENCE = 0.15;

/* Steps with this confidence are believed at any height above the floor. */
static const double HIGH_CONFIDENCE = 0.9;

/* Travel goes in one direction if its net distance is this fraction of its path's length. */
static const double ONE_WAY_TRAVEL = 0.85;
/* A cycle goes to and fro if its net distance is less than this fraction. */
static const double TO_AND_FRO_TRAVEL = 0.65;
/* A hop has at least this mean support from its feet, on a scale from 0 to 1. */
static const double HOP_SUPPORT = 0.2;
/* A body with one foot covers at least this fraction of its path on it. A spinning part does not.
 */
static const double LEAST_HOP_CONTACT = 0.1;
/* A standing foot lifts by less than this fraction of a kicking one's lift. */
static const double STANDING_LIFT = 0.1;
/* A foot that only scrapes the floor bears less than this fraction of the other's load. */
static const double SCRAPING_LOAD = 0.05;
/* A limp also drags a foot, but has at least this mean support from the other. */
static const double LIMP_SUPPORT = 0.4;
/* Travel is mostly airborne if this fraction of its path is, and only a guess below this
 * confidence. */
static const double MOSTLY_AIRBORNE = 0.7;
static const double GUESS_CONFIDENCE = 0.42;

/* Distances, summed over the clip. */
typedef struct travel_totals {
    /* The path's length, and the distances from its start to its farthest point and to its end. */
    double path, extent, net;
    /* While a point is planted: the body's distance, and the residual distance of the stillest
     * such point. */
    double stepped, residual;
    /* The body's distance with no point planted, in short flights and in long ones. */
    double flown, flown_long;
    double drifted; /* The part of the long flights that is too slow to be a leap. */
} travel_totals;

/* The solver's residual in one step: the speed of the stillest planted point, or INFINITY if
 * none is planted. It feeds the confidence only. The slide that users see is measured by
 * slide.h. */
static double residual_at(const gt_feet *feet, int step, gt_vec velocity) {
    double least = INFINITY;
    if (feet->body_steps[step].is_bridged) return least;
    for (int point = 0; point < feet->point_count; point++) {
        const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
        if (sample->contact_score < PLANTED_SCORE) continue;
        gt_vec implied = gt_implied_velocity(feet, point, step);
        bool swings = gt_vec_dot(implied, velocity) < -gt_vec_dot(velocity, velocity) / 2;
        if (!swings) least = gt_min(least, gt_vec_distance(implied, velocity));
    }
    return least;
}

static travel_totals sum_travel(const gt_feet *feet, const gt_vec *velocities,
                                const gt_keys *motion) {
    travel_totals t = {0};
    double flight = 0;
    double seconds = 0;
    for (int i = 0; i < feet->step_count; i++) {
        double distance = gt_vec_length(velocities[i]) * feet->step;
        double residual = residual_at(feet, i, velocities[i]);
        bool flies = residual == INFINITY;
        t.path += distance;
        t.net = gt_vec_length(gt_delta_offset(motion->keys[i + 1]));
        t.extent = gt_max(t.extent, t.net);
        t.residual += flies ? 0 : residual * feet->step;
        *(flies ? &flight : &t.stepped) += distance;
        seconds += flies * feet->step;
        if (flies && i + 1 < feet->step_count) continue;
        *(seconds > GT_LONG_FLIGHT ? &t.flown_long : &t.flown) += flight;
        if (seconds > GT_LONG_FLIGHT && flight < DRIFTING_SPEED * feet->input->height * seconds)
            t.drifted += flight;
        flight = 0;
        seconds = 0;
    }
    return t;
}

static void set_confidence(const gt_feet *feet, const travel_totals *t, gt_feet_travel *travel) {
    double path = gt_max(t->path, feet->input->options.min_travel * feet->input->height);
    double residual_error = t->residual > 0 ? t->residual / gt_max(t->stepped, t->residual) : 0;
    double flight_error =
        path > 0 ? (FLIGHT_ERROR * t->flown + LONG_FLIGHT_ERROR * t->flown_long) / path : 0;
    travel->confidence = gt_cauchy_weight(
        (residual_error + flight_error + feet->turns * TURN_ERROR) / HALF_CONFIDENCE_ERROR);
    if (travel->confidence >= WARNING_CONFIDENCE) return;
    if (residual_error > flight_error)
        gt_append(travel->warning, GT_REASON_SIZE,
                  "the travel is doubtful, as no smooth motion holds the planted feet still");
    else
        gt_append(travel->warning, GT_REASON_SIZE,
                  "the travel is a guess, as no foot is down for %.0f%% of the way",
                  100 * (t->flown + t->flown_long) / path);
}

static bool is_afloat(const gt_feet *feet) {
    for (int i = 0; i < feet->step_count; i++) {
        double lowest = INFINITY;
        for (int point = 0; point < feet->point_count; point++)
            lowest = gt_min(lowest, gt_feet_samples(feet, point)[i].position.y);
        if (fabs(lowest - feet->floor) < AFLOAT_HEIGHT * feet->input->height) return false;
    }
    return isfinite(feet->floor) && !feet->climbs;
}

/* The least height that any point of a foot reaches. */
static double lowest_of_foot(const gt_feet *feet, int foot) {
    double lowest = INFINITY;
    for (int point = 0; point < feet->point_count; point++)
        for (int i = 0; feet->points[point].foot == foot && i < feet->step_count; i++)
            lowest = gt_min(lowest, gt_feet_samples(feet, point)[i].position.y);
    return lowest;
}

/* Legs that pedal in a fall move as a run's do, but their soles never quite reach the floor. */
static bool pedals_in_the_air(const gt_feet *feet) {
    if (feet->climbs || feet->foot_count != 2 || gt_feet_mean_support(feet) >= HOP_SUPPORT)
        return false;
    double lowest = INFINITY;
    for (int foot = 0; foot < feet->foot_count; foot++)
        lowest = gt_min(lowest, lowest_of_foot(feet, foot));
    return lowest - feet->floor > FLOOR_CONTACT * feet->input->height;
}

/* Whether the feet take alternate steps in a cycle that goes one way. */
static bool strides(const gt_feet *feet, const travel_totals *t) {
    return feet->input->loops && t->net > ONE_WAY_TRAVEL * t->path && gt_feet_all_step(feet) &&
           !gt_feet_move_together(feet);
}

/* Stiff legs that swing so touch the ground only as they pass. With no floor under them they may as
 * well dangle from a ledge. */
static bool scissors_on_floor(const gt_feet *feet) {
    return feet->scissors && isfinite(feet->floor);
}

/* A body in flight rises and falls. One that keeps its height through a long flight hovers, as in a
 * fall loop or in water, though its feet may dip to the floor. But many a walk is keyed in the legs
 * alone. */
static bool hovers(const gt_feet *feet, const travel_totals *t) {
    if (!feet->input->loops || feet->climbs || t->flown_long == 0) return false;
    if (strides(feet, t) && (scissors_on_floor(feet) || gt_feet_mean_support(feet) >= HOP_SUPPORT))
        return false;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int i = 0; i < feet->step_count; i++) {
        lowest = gt_min(lowest, feet->body_steps[i].hips.y);
        highest = gt_max(highest, feet->body_steps[i].hips.y);
    }
    return highest - lowest < HOVERING_BOB * feet->input->height &&
           gt_feet_mean_support(feet) < LIMP_SUPPORT;
}

/* The sum of a foot's weights in the fit. */
static double load_on_foot(const gt_feet *feet, int foot) {
    double load = 0;
    for (int point = 0; point < feet->point_count; point++)
        for (int i = 0; feet->points[point].foot == foot && i < feet->step_count; i++)
            load += gt_feet_samples(feet, point)[i].weight;
    return load;
}

/* In a kick or a stamp, one foot stays on the floor while the other does all the lifting. A cycle
 * cannot travel on that foot, as it never steps forward again. */
static bool stands_on_one_leg(const gt_feet *feet) {
    if (!feet->input->loops || feet->foot_count != 2 || feet->climbs) return false;
    double lifts[2] = {0, 0};
    for (int point = 0; point < feet->point_count; point++)
        for (int i = 0; i < feet->step_count; i++) {
            int foot = feet->points[point].foot;
            lifts[foot] = gt_max(lifts[foot], gt_feet_samples(feet, point)[i].clearance);
        }
    int standing = load_on_foot(feet, 1) > load_on_foot(feet, 0);
    return lifts[standing] < STANDING_LIFT * lifts[!standing];
}

/* A stiff leg that swings in a lunge brushes the floor, as a hopping one would. But a hop keeps the
 * other foot in the air, and here that one scrapes along the floor and bears nothing. */
static bool scrapes_one_foot(const gt_feet *feet) {
    if (!feet->input->loops || feet->foot_count != 2 || gt_feet_mean_support(feet) >= LIMP_SUPPORT)
        return false;
    double loads[2] = {load_on_foot(feet, 0), load_on_foot(feet, 1)};
    int idle = loads[1] < loads[0];
    return loads[idle] < SCRAPING_LOAD * loads[!idle] &&
           lowest_of_foot(feet, idle) - lowest_of_foot(feet, !idle) <
               FLOOR_CONTACT * feet->input->height;
}

/* In a peck or a pounce, two legs swing out and back together, and only brush the floor. In a roll
 * they do too, but the body turns over. */
static bool swings_both_legs(const gt_feet *feet) {
    return feet->input->loops && feet->foot_count == 2 && !gt_feet_alternate(feet) &&
           gt_feet_mean_support(feet) < HOP_SUPPORT && !gt_feet_tumble(feet);
}

/* A cartoon walk is a walk, however its planted feet skid. A run is a run, however briefly and
 * roughly they touch down. */
static bool is_plainly_a_gait(const gt_feet *feet, const travel_totals *t) {
    double height = feet->input->height;
    if (!(t->net > SURE_STRIDE * height) || !gt_feet_are_steady(feet) || !strides(feet, t) ||
        stands_on_one_leg(feet))
        return false;
    bool walks = t->stepped > t->path / 2 || scissors_on_floor(feet);
    bool runs =
        t->net > GT_RUNNING_SPEED * height * feet->step * feet->step_count && t->flown_long == 0;
    return walks || (runs && !scrapes_one_foot(feet));
}

/* Whether clear steps carry the body a long way within a small space, as in a tight circle. */
static bool paces_about(const gt_feet *feet, const travel_totals *t, double confidence) {
    double height = feet->input->height;
    bool is_exact = confidence > EXACT_CONFIDENCE && !gt_feet_are_keyed(feet);
    double scale = is_exact ? height / 2 : height;
    return t->stepped > PACING_DISTANCE * scale && t->extent > CIRCUIT_DISTANCE * scale &&
           confidence > PACING_CONFIDENCE && gt_feet_all_step(feet);
}

/* Whether the feet take firm steps, however halting, under hips that were held over one spot. A
 * body cannot step so without moving, so that movement was taken out. */
static bool steps_under_held_hips(const gt_feet *feet, const travel_totals *t, double confidence) {
    double height = feet->input->height;
    return !feet->input->loops && t->stepped > HELD_HIPS_DISTANCE * height &&
           t->net > HELD_HIPS_NET_DISTANCE * height && confidence > GUESS_CONFIDENCE &&
           gt_feet_mean_support(feet) > FIRM_SUPPORT && gt_feet_all_step(feet) &&
           !gt_feet_move_together(feet) && gt_feet_hips_were_held(feet);
}

static bool goes_to_and_fro(const gt_feet *feet, const travel_totals *t) {
    return feet->input->loops && t->net < TO_AND_FRO_TRAVEL * t->path;
}

/* Whether the steps cover too much ground to be a shuffle. */
static bool is_distant(const gt_feet *feet, const travel_totals *t, double confidence) {
    const gt_analysis_input *input = feet->input;
    if (goes_to_and_fro(feet, t) && confidence < GUESS_CONFIDENCE) return false;
    return t->extent > DISTANT_TRAVEL * gt_max(input->height, input->body.size / 2) ||
           paces_about(feet, t, confidence) || steps_under_held_hips(feet, t, confidence);
}

/* Whether travel that is short is also too uncertain to be more than a shuffle. */
static bool is_shuffle(const gt_feet *feet, const travel_totals *t) {
    /* A crawl halts between pulls. It differs from a lunge in that all four limbs stride. */
    bool is_gait = (gt_feet_are_steady(feet) && !goes_to_and_fro(feet, t)) ||
                   (feet->foot_count >= 4 && strides(feet, t));
    return t->residual + DRIFT_ERROR * t->path >
           (is_gait ? STEADY_SHUFFLE_ERROR : SHUFFLE_ERROR) * t->net;
}

/* Returns the reason to reject the travel, or NULL to accept it. */
static const char *reason_to_reject(const gt_feet *feet, const gt_root_evidence *known,
                                    const travel_totals *t, double confidence) {
    const gt_analysis_input *input = feet->input;
    if ((confidence < HIGH_CONFIDENCE && is_afloat(feet)) || pedals_in_the_air(feet))
        return "the feet never stand on the floor";
    if (hovers(feet, t)) return "the body hovers between its steps";
    if (feet->foot_count == 1 && t->flown + t->flown_long == 0) return "its one foot never lifts";
    if (feet->foot_count == 1 && t->stepped < LEAST_HOP_CONTACT * t->path)
        return "the feet hardly touch the ground";
    if (t->net < known->least_travel) return "the feet add no travel to that";
    bool distant = is_distant(feet, t, confidence);
    if ((!distant || feet->foot_count == 1) && known->changes_posture)
        return "the feet take no steps";
    if (swings_both_legs(feet)) return "the feet swing and never stand";
    if (!known->root_turns && is_plainly_a_gait(feet, t)) return NULL;
    if (!feet->turns && !distant && (is_shuffle(feet, t) || !gt_is_travel(input, t->net)))
        return "the feet only shuffle";
    bool is_dragged = !input->loops && !gt_feet_any_step(feet);
    if (!feet->turns && !distant &&
        (is_dragged || stands_on_one_leg(feet) || scrapes_one_foot(feet)))
        return "the feet take no steps";
    /* Feet that dangle and sway can look like a run's for a moment. */
    bool brushes = (!distant || feet->foot_count == 1) && !gt_is_travel(input, t->stepped);
    if (!feet->turns && (brushes || t->drifted > t->path / 2))
        return "the feet hardly touch the ground";
    /* A leap or a hop has a firm contact. Legs that swing under a flying or falling body have
     * none. */
    bool may_be_dive = !input->loops && !known->changes_posture;
    bool is_airborne = t->flown_long > 0 && t->flown + t->flown_long > MOSTLY_AIRBORNE * t->path;
    bool flies = (confidence < GUESS_CONFIDENCE && (!distant || (is_airborne && !may_be_dive))) ||
                 (feet->foot_count > 1 && gt_feet_move_together(feet) && !(may_be_dive && distant));
    if (flies && confidence < WARNING_CONFIDENCE && gt_feet_mean_support(feet) < HOP_SUPPORT)
        return "the feet swing and never stand";
    if (!input->loops && confidence < LEAST_CONFIDENCE) return "the feet take no clear steps";
    if (known->root_spins && !known->root_turns && !gt_feet_are_steady(feet))
        return "the feet only follow a spin";
    /* A root that turns may be falling or spinning. */
    bool forced = input->options.source == GAIT_SOURCE_CONTACTS;
    bool is_clear = confidence >= WARNING_CONFIDENCE && (distant || gt_feet_are_steady(feet));
    if (known->root_turns && !forced && !is_clear && (!distant || known->changes_posture))
        return "the feet take no clear steps";
    return NULL;
}

/* Sets the confidence, the reason and the warning, and drops a motion that no steps explain. */
static void assess_travel(const gt_feet *feet, const gt_root_evidence *known,
                          const gt_vec *velocities, gt_feet_travel *travel) {
    travel_totals t = sum_travel(feet, velocities, &travel->motion);
    set_confidence(feet, &t, travel);
    const char *rejection = reason_to_reject(feet, known, &t, travel->confidence);
    if (rejection && feet->input->options.source == GAIT_SOURCE_AUTO) {
        *travel = (gt_feet_travel){.confidence = 1 - travel->confidence / 2};
        gt_append(travel->reason, GT_REASON_SIZE, "%s", rejection);
        return;
    }
    gait_delta end = travel->motion.keys[travel->motion.count - 1];
    gt_append(travel->reason, GT_REASON_SIZE, "the planted feet carry it %.2f heights",
              t.path / feet->input->height);
    if (feet->climbs)
        gt_append(travel->reason, GT_REASON_SIZE, ", %.2f of them %s",
                  fabs(end.y) / feet->input->height, end.y > 0 ? "up" : "down");
    if (feet->turns)
        gt_append(travel->reason, GT_REASON_SIZE, " and %s it %.0f degrees",
                  feet->is_steered ? "its bent spine turns" : "turn", fabs(end.yaw) / GT_DEGREE);
    if (feet->lacks_turn_evidence)
        gt_append(travel->warning, GT_REASON_SIZE, "%sno foot lies flat long enough to show a turn",
                  *travel->warning ? "; " : "");
    if (!rejection) return;
    travel->confidence /= 2;
    *travel->warning = 0;
    gt_append(travel->warning, GT_REASON_SIZE, "the travel is doubtful, as %s", rejection);
}

/* Integrating the fit into a motion. */

/* Travel that leaves its line by this much, in character heights, is a curve and not sway. */
static const double FEET_CURVE_DISTANCE = 0.15;

/* The default snap angle. The feet give only an estimate of a direction that was meant to be
 * along an axis. */
static const double DEFAULT_FEET_SNAP = 10 * GT_DEGREE;
/* The same for a cycle whose feet hardly touch the ground. */
static const double ROUGH_FEET_SNAP = 25 * GT_DEGREE;

/* The rounding error that is left across an axis after a direction is rotated onto it. */
static const double AXIS_ROUNDING = 1e-6;

static void integrate_steps(const gt_feet *feet, const gt_vec *velocities, gt_keys *motion) {
    motion->times[0] = feet->input->from;
    for (int i = 0; i < feet->step_count; i++) {
        const gt_body_step *body = &feet->body_steps[i];
        gt_vec offset = gt_vec_scale(velocities[i], feet->step);
        double yaw = body->frozen ? 0 : body->yaw_rate * feet->step;
        if (yaw != 0) {
            gt_vec swing = gt_vec_sub(body->hips, gt_vec_rotate_yaw(body->hips, gt_sin_cos(yaw)));
            offset = gt_vec_add(gt_vec_rotate_yaw(offset, gt_sin_cos(yaw / 2)), swing);
        }
        motion->times[i + 1] = gt_feet_time(feet, i + 1);
        motion->keys[i + 1] = gait_delta_then(motion->keys[i], gt_delta_make(offset, yaw));
    }
}

/* The direction that a straight clip keeps to, or zero. */
static gt_vec choose_travel_line(const gt_feet *feet, const gt_root_path *root_path) {
    const gt_analysis_input *input = feet->input;
    bool curves = input->options.lateral == GAIT_AUTO &&
                  root_path->deviation > FEET_CURVE_DISTANCE * input->height;
    if (gt_is_on(input->options.lateral) || feet->turns || curves) return (gt_vec){0, 0, 0};
    gt_vec line = gt_vec_unit(gt_vec_horizontal(root_path->offset));
    bool is_rough = input->loops && gt_feet_mean_support(feet) < HOP_SUPPORT;
    double limit = input->options.snap;
    if (limit == GAIT_AUTO) limit = is_rough ? ROUGH_FEET_SNAP : DEFAULT_FEET_SNAP;
    line = gt_vec_rotate_yaw(line, gt_sin_cos(gt_snap_yaw(input, line, limit)));
    return (gt_vec){fabs(line.x) < AXIS_ROUNDING ? 0 : line.x, 0,
                    fabs(line.z) < AXIS_ROUNDING ? 0 : line.z};
}

gait_status gt_feet_solve(gt_feet *feet, const gt_root_evidence *known, gt_arena *arena,
                          gt_feet_travel *travel, gait_error *error) {
    const gt_analysis_input *input = feet->input;
    *travel = (gt_feet_travel){.confidence = 1};
    if (!feet->step_count) {
        gt_append(travel->reason, GT_REASON_SIZE, "%s",
                  feet->point_count ? "a single pose takes no steps" : "it has no feet");
        return GAIT_OK;
    }
    GT_TRY(gt_feet_choose_model(feet, known, arena, error));
    gt_keys motion;
    gt_vec *velocities = GT_ARENA_NEW(arena, gt_vec, feet->step_count);
    if (!velocities) return GT_NO_MEMORY(error);
    GT_TRY(gt_keys_alloc(arena, feet->step_count + 1, &motion, error));
    for (int i = 0; i < feet->step_count; i++)
        velocities[i] = gt_vec_scale(feet->body_steps[i].velocity, !feet->body_steps[i].frozen);
    integrate_steps(feet, velocities, &motion);
    gt_root_path root_path = gt_root_path_of(input, &motion);
    root_path.travels |= root_path.deviation > CIRCUIT_DISTANCE * input->height ||
                         (feet->climbs && input->options.vertical == GAIT_AUTO);
    if (!root_path.travels && !root_path.turns) {
        gt_append(travel->reason, GT_REASON_SIZE, "the feet show no travel");
        return GAIT_OK;
    }
    gt_vec line = known->root_turns ? (gt_vec){0, 0, 0} : choose_travel_line(feet, &root_path);
    if (!feet->is_steered) GT_TRY(gt_feet_follow(feet, line, arena, velocities, error));
    integrate_steps(feet, velocities, &motion);
    travel->motion = motion;
    assess_travel(feet, known, velocities, travel);
    if (travel->motion.count == 0 || gt_vec_length(line) == 0 || !input->loops ||
        input->options.smoothing != GAIT_AUTO)
        return GAIT_OK;
    /* This comes last: the slide that it adds or removes is no evidence of travel. */
    GT_TRY(gt_feet_finish_cycle(feet, line, arena, velocities, error));
    integrate_steps(feet, velocities, &motion);
    return GAIT_OK;
}
