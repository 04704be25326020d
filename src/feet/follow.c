/* Refines the smooth fit towards the velocity that the stillest planted point implies. It minimizes
 *
 *     the residual distance of that point + smoothness * the total variation of velocity.
 *
 * A change of velocity that lasts more than twice `smoothness` seconds is then followed exactly,
 * however sudden it is, and a shorter one is ignored. */
#include "feet/follow.h"

/* The slip at which a point's weight is halved, as a fraction of the pace. */
static const double CANDIDATE_SLIP = 1;
/* The penalty of a point that is half planted, as a fraction of the pace. */
static const double LIFTED_PENALTY = 0.1;

/* Where feet lurch, the smooth fit is a poor judge of which are planted, so this much slip is
 * allowed. */
static const double CANDIDATE_SLIP_RELAXED = 3;

/* The vertical speed at which a point's weight is halved: a fraction of the pace, or a multiple
 * of the point's usual vertical speed, whichever is greater. */
static const double LIFT_OFF_SPEED = 0.15;
static const double LIFT_OFF_BOBS = 2;

/* Animators pin joints, and a sole follows them only roughly. With no mesh, the sole's position
 * is a guess. So these kinds of point weigh less than a pinned joint, which weighs 1. */
static const double SOLE_WEIGHT = 0.25;
static const double GUESSED_SOLE_WEIGHT = 0.2;

static double weight_of_kind(gt_point_kind kind, bool has_pivots) {
    if (kind == GT_POINT_JOINT) return GUESSED_SOLE_WEIGHT;
    return kind == GT_POINT_SOLE && has_pivots ? SOLE_WEIGHT : 1;
}

static gt_vec in_candidate_frame(const gt_candidate_set *c, int step, gt_vec v) {
    return gt_candidates_are_straight(c) ? v : gt_to_heading_frame(&c->feet->body_steps[step], v);
}

/* How planted a point is, from 0 to 1. This is more lenient than the fit, which has already
 * ruled out the swinging feet. */
static double candidate_score(const gt_feet *feet, int point, int step, double slip_scale) {
    const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
    const gt_body_step *body = &feet->body_steps[step];
    double high = sample->clearance / (GT_CANDIDATE_CLEARANCE * feet->input->height);
    if (high > 1.5) return 0;
    double lift_off = gt_max(LIFT_OFF_SPEED * body->pace, LIFT_OFF_BOBS * feet->points[point].bob);
    return gt_cauchy_weight(high * high * high * high) *
           gt_cauchy_weight(sample->slip / (slip_scale * body->pace)) *
           gt_cauchy_weight((sample->velocity.y + body->velocity.y) / lift_off);
}

static void gather_step(gt_candidate_set *c, int step, bool has_pivots, double slip_scale) {
    const gt_feet *feet = c->feet;
    const gt_body_step *body = &feet->body_steps[step];
    int count = c->starts[step];
    c->fitted[step] = gt_candidates_project(c, in_candidate_frame(c, step, body->velocity));
    for (int point = 0; point < feet->point_count && !body->frozen; point++) {
        const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
        double score = candidate_score(feet, point, step, slip_scale);
        if (score == 0) continue;
        gt_vec implied = gt_implied_velocity(feet, point, step);
        if (c->least_speed > 0 && gt_vec_dot(implied, c->line) < c->least_speed) continue;
        bool yields = feet->points[point].kind == GT_POINT_SOLE && has_pivots;
        c->candidates[count++] = (gt_velocity_candidate){
            gt_vec_floats(in_candidate_frame(c, step, implied)),
            (float)(score * weight_of_kind(feet->points[point].kind, has_pivots)),
            (float)(body->pace * (LIFTED_PENALTY * (1 / score - 1) + yields)),
            sample->clearance < GT_CANDIDATE_CLEARANCE * feet->input->height &&
                feet->points[point].kind != GT_POINT_SOLE};
    }
    c->starts[step + 1] = count;
}

static void gather_all(gt_candidate_set *candidates, double slip_scale) {
    const gt_feet *feet = candidates->feet;
    bool has_pivots = false;
    for (int point = 0; point < feet->point_count; point++)
        has_pivots |= feet->points[point].kind == GT_POINT_PIVOT;
    for (int step = 0; step < feet->step_count; step++)
        gather_step(candidates, step, has_pivots, slip_scale);
}

static gait_status gather_candidates(const gt_feet *feet, gt_vec line, gt_arena *arena,
                                     gt_candidate_set *candidates, gait_error *error) {
    size_t steps = (size_t)feet->step_count;
    *candidates = (gt_candidate_set){
        feet,
        line,
        GT_ARENA_NEW(arena, gt_velocity_candidate, steps * (size_t)feet->point_count),
        GT_ARENA_NEW(arena, int, steps + 1),
        GT_ARENA_NEW(arena, gt_vec, steps),
        .least_speed = 0};
    if (!candidates->candidates || !candidates->starts || !candidates->fitted)
        return GT_NO_MEMORY(error);
    gather_all(candidates, CANDIDATE_SLIP);
    return GAIT_OK;
}

/* Gathers the candidates again, allowing them to differ more from the smooth fit. */
static void relax_candidates(gt_candidate_set *candidates) {
    gather_all(candidates, CANDIDATE_SLIP_RELAXED);
}

/* The residual speed of planted joints under these body velocities, as a fraction of their speed
 * with no travel at all. */
static double relative_residual(const gt_candidate_set *candidates, const gt_vec *velocities) {
    double residual = 0;
    double untraveled = 0;
    for (int step = 0; step < candidates->feet->step_count; step++) {
        double with = INFINITY;
        double without = INFINITY;
        for (int i = candidates->starts[step]; i < candidates->starts[step + 1]; i++) {
            if (!candidates->candidates[i].is_certain) continue;
            gt_vec implied = gt_vec_from(candidates->candidates[i].implied);
            with = gt_min(with, gt_vec_distance(implied, velocities[step]));
            without = gt_min(without, gt_vec_length(implied));
        }
        if (with == INFINITY) continue;
        residual += with;
        untraveled += without;
    }
    return untraveled > 0 ? residual / untraveled : 0;
}

/* The Viterbi search. Reweighted least squares finds only a local minimum, because it follows
 * the candidate nearest to its last guess. Dynamic programming over a few discrete speeds finds
 * the global one approximately, in linear time. */

enum { LATTICE_SPEEDS = 48 };

/* How far the lattice's speeds extend beyond those of the fit, as a fraction of the pace. */
static const double LATTICE_MARGIN = 0.3;
/* The weight of the smooth fit, which decides where no candidate does. */
static const double TIE_BREAK_WEIGHT = 1e-3;

static gt_vec lattice_velocity(const gt_speed_lattice *lattice, int step, int speed) {
    gt_vec velocity =
        gt_vec_scale(lattice->candidates->line, lattice->slowest + speed * lattice->spacing);
    velocity.y = lattice->candidates->fitted[step].y;
    return velocity;
}

static void cost_lattice_step(const gt_speed_lattice *lattice, int step) {
    const gt_candidate_set *c = lattice->candidates;
    for (int speed = 0; speed < LATTICE_SPEEDS; speed++) {
        gt_vec velocity = lattice_velocity(lattice, step, speed);
        double least = INFINITY;
        double weight = 0;
        for (int i = c->starts[step]; i < c->starts[step + 1]; i++) {
            const gt_velocity_candidate *candidate = &c->candidates[i];
            double residual = gt_vec_distance(gt_vec_from(candidate->implied), velocity);
            least = gt_min(least, residual + candidate->penalty);
            weight = gt_max(weight, candidate->weight);
        }
        lattice->costs[(size_t)step * LATTICE_SPEEDS + (size_t)speed] =
            (float)((weight > 0 ? weight * least : 0) +
                    TIE_BREAK_WEIGHT * gt_vec_distance(c->fitted[step], velocity));
    }
}

gait_status gt_speed_lattice_init(gt_speed_lattice *lattice, const gt_candidate_set *candidates,
                                  gt_arena *arena, gait_error *error) {
    const gt_feet *feet = candidates->feet;
    double slowest = INFINITY;
    double fastest = -INFINITY;
    for (int i = 0; i < feet->step_count; i++) {
        double speed = gt_vec_dot(candidates->fitted[i], candidates->line);
        slowest = gt_min(slowest, speed - LATTICE_MARGIN * feet->body_steps[i].pace);
        fastest = gt_max(fastest, speed + LATTICE_MARGIN * feet->body_steps[i].pace);
    }
    size_t cells = (size_t)feet->step_count * LATTICE_SPEEDS;
    *lattice = (gt_speed_lattice){candidates, slowest, (fastest - slowest) / (LATTICE_SPEEDS - 1),
                                  GT_ARENA_NEW(arena, float, cells),
                                  GT_ARENA_NEW(arena, unsigned char, cells)};
    if (!lattice->costs || !lattice->from) return GT_NO_MEMORY(error);
    for (int i = 0; i < feet->step_count; i++)
        cost_lattice_step(lattice, i);
    return GAIT_OK;
}

/* Updates the least cost of arriving at each speed by one step. The cost of changing speed is
 * linear, so two passes find it (a distance transform). */
static void viterbi_step(const gt_speed_lattice *lattice, int step, double change, double *totals) {
    unsigned char *from = lattice->from + (size_t)step * LATTICE_SPEEDS;
    for (int i = 0; i < LATTICE_SPEEDS; i++) {
        bool gains = i > 0 && totals[i - 1] + change < totals[i];
        from[i] = gains ? from[i - 1] : (unsigned char)i;
        if (gains) totals[i] = totals[i - 1] + change;
    }
    for (int i = LATTICE_SPEEDS - 2; i >= 0; i--) {
        if (totals[i + 1] + change >= totals[i]) continue;
        from[i] = from[i + 1];
        totals[i] = totals[i + 1] + change;
    }
    for (int i = 0; i < LATTICE_SPEEDS; i++)
        totals[i] += lattice->costs[(size_t)step * LATTICE_SPEEDS + (size_t)i];
}

void gt_speed_lattice_search(const gt_speed_lattice *lattice, double smoothness,
                             gt_vec *velocities) {
    const gt_feet *feet = lattice->candidates->feet;
    /* A cycle is searched for two laps. The first only finds the state in which the second
     * begins. */
    int laps = feet->input->loops ? 2 : 1;
    int speed = 0;
    double totals[LATTICE_SPEEDS] = {0};
    for (int lap = 0; lap < laps; lap++)
        for (int i = 0; i < feet->step_count; i++)
            viterbi_step(lattice, i, smoothness / feet->step * lattice->spacing, totals);
    for (int i = 1; i < LATTICE_SPEEDS; i++)
        if (totals[i] < totals[speed]) speed = i;
    for (int lap = 0; lap < laps; lap++)
        for (int i = feet->step_count - 1; i >= 0; i--) {
            velocities[i] = lattice_velocity(lattice, i, speed);
            speed = lattice->from[(size_t)i * LATTICE_SPEEDS + (size_t)speed];
        }
}

/* The minimization itself, by iteratively reweighted least squares. */

enum { FOLLOW_ITERATIONS = 12, BISECTION_STEPS = 5 };
/* These first, soft iterations are skipped after a Viterbi search, whose result they would blur. */
enum { SOFT_ITERATIONS = 3 };

/* In seconds. It lets a jump in speed that lasts one frame through. */
static const double USUAL_SMOOTHNESS = 0.005;
static const double MAX_SMOOTHNESS = 0.25;  /* In seconds. It flattens the surge of any step. */
static const double FULL_SMOOTHNESS = 0.03; /* In seconds, for a `smoothing` option of 1. */

/* Feet that were animated to ease in and out would make a steady gait lurch. Over the distance
 * of the feet's spread, velocity may change by MAX_LURCH times the speed. Smoothing stops short
 * of that if the relative residual would exceed MAX_RELATIVE_RESIDUAL. */
static const double MAX_LURCH = 0.48;
static const double MAX_RELATIVE_RESIDUAL = 0.25;

/* Feet whose relative residual exceeds this even at the usual smoothness are followed more
 * closely still. */
static const double HIGH_RELATIVE_RESIDUAL = 0.3;

/* The weight of the smooth fit in flight. It is too small to matter, unless no point is ever
 * planted. */
static const double FLIGHT_WEIGHT = 1e-6;
/* A capture's floor is uneven, so a contact may be too high to be a candidate. The smooth fit
 * stands in for it, with this weight. */
static const double UNEVEN_FLOOR_WEIGHT = 0.1;

/* Residuals and accelerations below these fractions of the pace cost their square, as in a Huber
 * loss. The first iterations widen that range by up to the last factor. */
static const double HUBER_SPEED = 0.003;
static const double HUBER_ACCELERATION = 0.3; /* Per second. */
static const double HUBER_WIDENING = 30;

/* Replaces the step's velocity in the smoother with that of its best candidate, and sets its
 * weight. */
static void target_best_candidate(const gt_candidate_set *c, gt_smoother *smoother, int step,
                                  double softness) {
    gt_vec now = smoother->values[step];
    gt_vec target = c->fitted[step];
    double least = INFINITY;
    double weight = 0;
    double huber = softness * HUBER_SPEED * c->feet->body_steps[step].pace;
    for (int i = c->starts[step]; i < c->starts[step + 1]; i++) {
        const gt_velocity_candidate *candidate = &c->candidates[i];
        double residual = gt_vec_distance(gt_vec_from(candidate->implied), now);
        if (residual + candidate->penalty >= least) continue;
        least = residual + candidate->penalty;
        target = gt_vec_from(candidate->implied);
        weight = candidate->weight / (residual + huber);
    }
    bool is_supported = c->feet->body_steps[step].support >= GT_FLIGHT_SUPPORT;
    if (least == INFINITY && is_supported && !c->feet->input->loops)
        weight = UNEVEN_FLOOR_WEIGHT / (gt_vec_distance(target, now) + huber);
    smoother->values[step] = gt_candidates_project(c, target);
    smoother->weights[step] = gt_max(weight * c->feet->input->height, FLIGHT_WEIGHT);
}

/* Minimizes the cost, and leaves the velocities in the smoother. It starts from the Viterbi path
 * of `lattice`, or from the smooth fit if that is NULL. */
static void minimize_residual(const gt_candidate_set *c, const gt_speed_lattice *lattice,
                              gt_smoother *smoother, double smoothness) {
    const gt_feet *feet = c->feet;
    int count = feet->step_count;
    for (int i = 0; i < count; i++)
        smoother->values[i] = c->fitted[i];
    if (lattice) gt_speed_lattice_search(lattice, smoothness, smoother->values);
    double tension = smoothness / feet->step * feet->input->height;
    for (int iteration = lattice ? SOFT_ITERATIONS : 0; iteration < FOLLOW_ITERATIONS;
         iteration++) {
        double softness = 1 + ldexp(HUBER_WIDENING, -iteration);
        for (int i = 0; i < count; i++) {
            gt_vec next = smoother->values[i + 1 < count ? i + 1 : 0];
            double huber = softness * HUBER_ACCELERATION * feet->step * feet->body_steps[i].pace;
            smoother->stiffness[i] = tension / (gt_vec_distance(smoother->values[i], next) + huber);
        }
        for (int i = 0; i < count; i++)
            target_best_candidate(c, smoother, i, softness);
        gt_smoother_run(smoother);
    }
}

static bool lurches(const gt_feet *feet, double spread, const gt_vec *velocities) {
    /* The speed that a start gains or a stop loses does not count as lurching. */
    double distance = 0;
    double change = -gt_flat_length(gt_vec_sub(velocities[feet->step_count - 1], velocities[0])) *
                    !feet->input->loops;
    for (int i = 0; i < feet->step_count; i++) {
        distance += gt_flat_length(velocities[i]) * feet->step;
        if (i > 0) change += gt_flat_length(gt_vec_sub(velocities[i], velocities[i - 1]));
    }
    double speed = distance / (feet->step_count * feet->step);
    return change * spread > MAX_LURCH * speed * distance;
}

/* Solves with the least smoothness that leaves no lurch, which is found by bisection. */
static gait_status smooth_out_lurch(gt_candidate_set *c, double spread, gt_arena *scratch,
                                    gt_smoother *smoother, gait_error *error) {
    gt_speed_lattice storage;
    gt_speed_lattice *lattice = gt_candidates_are_straight(c) ? &storage : NULL;
    relax_candidates(c);
    if (lattice) GT_TRY(gt_speed_lattice_init(lattice, c, scratch, error));
    double low = USUAL_SMOOTHNESS;
    double high = MAX_SMOOTHNESS;
    bool high_skates = false;
    for (int i = 0; i < BISECTION_STEPS; i++) {
        double smoothness = sqrt(low * high);
        minimize_residual(c, lattice, smoother, smoothness);
        bool skates = relative_residual(c, smoother->values) > MAX_RELATIVE_RESIDUAL;
        if (skates || !lurches(c->feet, spread, smoother->values)) {
            high = smoothness;
            high_skates = skates;
        } else {
            low = smoothness;
        }
    }
    minimize_residual(c, lattice, smoother, high_skates ? low : high);
    return GAIT_OK;
}

static gait_status follow_without_lurch(gt_candidate_set *c, gt_arena *scratch,
                                        gt_smoother *smoother, gait_error *error) {
    minimize_residual(c, NULL, smoother, USUAL_SMOOTHNESS);
    if (relative_residual(c, smoother->values) > HIGH_RELATIVE_RESIDUAL) {
        minimize_residual(c, NULL, smoother, USUAL_SMOOTHNESS / 4);
        return GAIT_OK;
    }
    double spread = gt_feet_spread(c->feet);
    if (!gt_feet_are_steady(c->feet) || !lurches(c->feet, spread, smoother->values)) return GAIT_OK;
    return smooth_out_lurch(c, spread, scratch, smoother, error);
}

static gt_vec mean_velocity(const gt_vec *velocities, int count) {
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < count; i++)
        sum = gt_vec_add(sum, velocities[i]);
    return gt_vec_scale(sum, 1.0 / count);
}

/* Blends the velocities towards their mean, which keeps the distance. */
static void blend_to_mean(gt_vec *velocities, int count, double fraction) {
    gt_vec mean = mean_velocity(velocities, count);
    for (int i = 0; i < count; i++)
        velocities[i] = gt_vec_lerp(velocities[i], mean, fraction);
}

/* A heel that touches the floor while it still swings would send the body backwards. A cycle has
 * that fault if it ever goes backwards, although it keeps to the first fraction of its forward
 * speed for the second fraction of the time. Points that imply less are then not planted. */
static const double LEAST_PLANTED_SPEED = 0.7;
static const double STEADY_TIME = 0.65;

/* The least speed that a planted point may imply in a cycle that has that fault, or 0. */
static double least_planted_speed(const gt_feet *feet, gt_vec line, const gt_vec *velocities) {
    if (!feet->input->loops) return 0;
    double sum = 0;
    double slowest = 0;
    int steps = 0;
    for (int i = 0; i < feet->step_count; i++) {
        double speed = gt_vec_dot(velocities[i], line);
        sum += gt_max(speed, 0);
        steps += speed > 0;
        slowest = gt_min(slowest, speed);
    }
    if (!(slowest < 0)) return 0;
    double forward = sum / gt_imax(steps, 1);
    int steady = 0;
    for (int i = 0; i < feet->step_count; i++)
        steady += gt_vec_dot(velocities[i], line) > LEAST_PLANTED_SPEED * forward;
    return steady > STEADY_TIME * feet->step_count ? LEAST_PLANTED_SPEED * forward : 0;
}

static gait_status follow_forwards(gt_candidate_set *c, gt_arena *scratch, gt_smoother *smoother,
                                   gait_error *error) {
    GT_TRY(follow_without_lurch(c, scratch, smoother, error));
    c->least_speed = least_planted_speed(c->feet, c->line, smoother->values);
    if (c->least_speed == 0) return GAIT_OK;
    gather_all(c, CANDIDATE_SLIP);
    return follow_without_lurch(c, scratch, smoother, error);
}

gait_status gt_feet_follow(gt_feet *feet, gt_vec line, gt_arena *scratch, gt_vec *velocities,
                           gait_error *error) {
    double smoothing = feet->input->options.smoothing;
    gt_candidate_set candidates;
    GT_TRY(gather_candidates(feet, line, scratch, &candidates, error));
    if (smoothing == GAIT_AUTO)
        GT_TRY(follow_forwards(&candidates, scratch, &feet->smoother, error));
    else
        minimize_residual(&candidates, NULL, &feet->smoother,
                          FULL_SMOOTHNESS * gt_max(smoothing, 1e-3));
    for (int i = 0; i < feet->step_count; i++)
        velocities[i] = gt_vec_scale(feet->smoother.values[i], !feet->body_steps[i].frozen);
    if (smoothing == GAIT_AUTO)
        gt_feet_fill_flights(feet, velocities);
    else
        blend_to_mean(velocities, feet->step_count, smoothing);
    for (int i = 0; !gt_candidates_are_straight(&candidates) && i < feet->step_count; i++)
        velocities[i] = gt_vec_rotate_yaw(velocities[i], feet->body_steps[i].heading);
    return GAIT_OK;
}

/* Smoothing leaves a cycle's planted joint creeping wherever its speed wavers. A creep of less than
 * about this fraction of the pace is taken out again. A greater one would be a lurch, and stays. */
static const double SLIGHT_CREEP = 0.15;

static void remove_slight_creep(const gt_candidate_set *c, gt_vec *velocities) {
    for (int step = 0; step < c->feet->step_count; step++) {
        gt_vec creep = {0, 0, 0};
        double least = INFINITY;
        for (int i = c->starts[step]; i < c->starts[step + 1]; i++) {
            gt_vec implied = gt_vec_from(c->candidates[i].implied);
            double residual = gt_vec_distance(implied, velocities[step]);
            if (!c->candidates[i].is_certain || residual >= least) continue;
            least = residual;
            creep = gt_vec_sub(gt_candidates_project(c, implied), velocities[step]);
        }
        double size = gt_vec_length(creep) / (SLIGHT_CREEP * c->feet->body_steps[step].pace);
        velocities[step] =
            gt_vec_add(velocities[step], gt_vec_scale(creep, gt_cauchy_weight(size * size)));
    }
}

/* A cycle with less than this mean support is a run. Its velocity may differ from the mean by the
 * second fraction. */
static const double RUNNING_SUPPORT = 0.3;
static const double MAX_RUNNING_SURGE = 0.5;

/* Momentum carries a runner through its brief contacts, however an animator eased the feet. The
 * still frames that pad a clip are no part of the run. */
static void keep_momentum(const gt_feet *feet, gt_vec *velocities) {
    double moving = 0;
    for (int i = 0; i < feet->step_count; i++)
        moving += !feet->body_steps[i].frozen;
    moving /= feet->step_count;
    if (feet->climbs || gt_feet_mean_support(feet) >= RUNNING_SUPPORT * moving ||
        !gt_feet_are_steady(feet) || gt_feet_move_together(feet))
        return;
    gt_vec mean = gt_vec_scale(mean_velocity(velocities, feet->step_count), 1 / moving);
    double surge = 0;
    for (int i = 0; i < feet->step_count; i++)
        if (!feet->body_steps[i].frozen)
            surge = gt_max(surge, gt_vec_distance(velocities[i], mean));
    double limit = MAX_RUNNING_SURGE * gt_vec_length(mean);
    for (int i = 0; surge > limit && i < feet->step_count; i++)
        if (!feet->body_steps[i].frozen)
            velocities[i] = gt_vec_lerp(velocities[i], mean, 1 - limit / surge);
}

gait_status gt_feet_finish_cycle(const gt_feet *feet, gt_vec line, gt_arena *scratch,
                                 gt_vec *velocities, gait_error *error) {
    gt_candidate_set candidates;
    GT_TRY(gather_candidates(feet, line, scratch, &candidates, error));
    remove_slight_creep(&candidates, velocities);
    keep_momentum(feet, velocities);
    return GAIT_OK;
}
