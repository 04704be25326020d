/* Fits the body's velocity and yaw rate so that planted feet stand still. It is a smooth fit to all
 * contact points at once, in which outliers are down-weighted (iteratively reweighted least
 * squares). */
#include "feet/solver.h"

/* The body's lean over its feet, and the gravity that converts a lean to an acceleration. */

/* A walk shows gravity as an inverted pendulum does: it speeds up as it leans past a foot. That
 * estimate is discounted where lean and acceleration correlate by less than this. */
static const double CLEAR_CORRELATION = 0.6;

/* A run shows gravity in the hips' downward acceleration, whose mean is this fraction of it. */
static const double DROP_GRAVITY_FRACTION = 0.6;
/* The smoothing time, in seconds, that evens out the jumps in speed at keys. */
static const double DROP_SPAN = 0.015;

/* Human cadence grows with the square root of speed. This is the usual value of (pace /
 * spread)^2 divided by the speed in character heights per second. */
static const double HUMAN_CADENCE = 42;

/* Bodies and styles differ, so an estimate that is this many times the usual gravity gets half
 * weight. */
static const double UNUSUAL_GRAVITY = 1.4;
static const double MAX_GRAVITY_RATIO = 5;

/* A body leans as if its mass were this fraction of the way from the hips to the head. */
static const double TRUNK_FRACTION = 0.45;

/* Writes the body's lean over the planted points into the smoother: the offset of its mass along
 * the ground divided by the hips' height, smoothed over `span` seconds. */
static void smooth_lean(gt_feet *feet, double span) {
    for (int i = 0; i < feet->step_count; i++) {
        const gt_body_step *body = &feet->body_steps[i];
        gt_vec mass = gt_vec_scale(gt_vec_horizontal(gt_vec_from(body->trunk)), TRUNK_FRACTION);
        gt_vec reach = {0, 0, 0};
        double drop = 0;
        for (int point = 0; point < feet->point_count; point++) {
            const gt_point_sample *sample = &gt_feet_samples(feet, point)[i];
            gt_vec offset = gt_vec_sub(gt_offset_from_hips(sample, body), mass);
            reach = gt_vec_add(reach, gt_vec_scale(offset, sample->weight));
            drop +=
                sample->weight * (body->hips.y - sample->position.y + feet->points[point].depth);
        }
        bool upright = drop > gt_flat_length(reach);
        feet->smoother.values[i] = gt_vec_scale(reach, upright ? -1 / drop : 0);
        feet->smoother.weights[i] = body->support;
    }
    gt_smoother_span(&feet->smoother, span / feet->step);
    gt_smoother_run(&feet->smoother);
}

static gt_vec total_hips_velocity(const gt_body_step *body) {
    return gt_vec_add(body->velocity, gt_vec_from(body->hips_velocity));
}

/* Gravity as the regression slope of the hips' acceleration on their forward lean. */
static double gravity_from_lean(gt_feet *feet) {
    double leans = 0;
    double gains = 0;
    double lean_squares = 0;
    double gain_squares = 0;
    double products = 0;
    int count = feet->step_count - 2;
    smooth_lean(feet, GT_FIT_SPAN);
    for (int i = 1; i <= count; i++) {
        const gt_body_step *body = &feet->body_steps[i];
        gt_vec direction = gt_vec_unit(gt_vec_horizontal(body->velocity));
        gt_vec change = gt_vec_sub(total_hips_velocity(body + 1), total_hips_velocity(body - 1));
        double lean = gt_vec_dot(feet->smoother.values[i], direction);
        double gain = gt_vec_dot(change, direction) / (2 * feet->step);
        leans += lean;
        gains += gain;
        lean_squares += lean * lean;
        gain_squares += gain * gain;
        products += lean * gain;
    }
    if (count < 1) return 0;
    lean_squares -= leans * leans / count;
    gain_squares -= gains * gains / count;
    products -= leans * gains / count;
    if (!(products > 0 && lean_squares > 0 && gain_squares > 0)) return 0;
    double correlation = products / sqrt(lean_squares * gain_squares);
    return products / lean_squares * gt_min(correlation / CLEAR_CORRELATION, 1);
}

/* The mean acceleration of the hips while that is downward. */
static double mean_downward_acceleration(gt_feet *feet) {
    gt_vec *velocities = feet->smoother.values;
    double sum = 0;
    double seconds = 0;
    for (int i = 0; i < feet->step_count; i++)
        velocities[i] = total_hips_velocity(&feet->body_steps[i]);
    gt_smoother_even(&feet->smoother, DROP_SPAN / feet->step);
    for (int i = 1; i < feet->step_count; i++) {
        double loss = velocities[i - 1].y - velocities[i].y;
        sum += gt_max(loss, 0);
        seconds += (loss > 0) * feet->step;
    }
    return seconds > 0 ? sum / seconds : 0;
}

/* How many times faster the steps are than a human's of the same length. */
static double cadence_ratio(const gt_feet *feet) {
    double pace = 0;
    double speed = 0;
    double spread = gt_feet_spread(feet);
    for (int i = 0; i < feet->step_count; i++) {
        pace += feet->body_steps[i].pace / feet->step_count;
        speed += gt_flat_length(total_hips_velocity(&feet->body_steps[i])) / feet->step_count;
    }
    double usual = HUMAN_CADENCE * speed / feet->input->height * spread * spread;
    return usual > 0 ? pace * pace / usual : 1;
}

static double clamp_gravity_ratio(double ratio) {
    return gt_clamp(ratio, 1 / MAX_GRAVITY_RATIO, MAX_GRAVITY_RATIO);
}

/* The dynamics and the cadence each misjudge some styles of walking. So gravity differs from the
 * usual only as far as both agree. */
double gt_feet_gravity(gt_feet *feet) {
    double usual = GT_USUAL_GRAVITY * feet->input->height;
    double cadence = cadence_ratio(feet);
    double by_dynamics = clamp_gravity_ratio(
        gt_max(gravity_from_lean(feet), mean_downward_acceleration(feet) / DROP_GRAVITY_FRACTION) /
        usual);
    double by_cadence = clamp_gravity_ratio(cadence * cadence);
    double agreed = gt_clamp(1, gt_min(by_dynamics, by_cadence), gt_max(by_dynamics, by_cadence));
    double odd = (agreed - 1 / agreed) / (UNUSUAL_GRAVITY - 1 / UNUSUAL_GRAVITY);
    return usual * gt_lerp(sqrt(by_dynamics * by_cadence), 1, gt_cauchy_weight(odd * odd));
}

/* The fit of yaw rate. It has three kinds of evidence: a flat foot that twists under the body,
 * planted points that circle each other, and a body that leans into the curve. */

static const double TURN_SPAN = 0.06; /* The smoothing time, in seconds. */
/* The total weight at which the feet half determine a step's yaw rate. */
static const double HALF_TURN_WEIGHT = 0.3;

/* A mean weight below this is noise, as from stiff legs that only roll. Even a sprint has twice
 * as much. */
static const double SCANT_EVIDENCE = 0.02;

/* Real feet pivot in bursts as they roll off the toes, while the body turns evenly. So a foot's
 * twist gets half weight when it rolls at the first rate, or when its twist changes by the
 * second within BURST_SECONDS seconds. Both are in radians per second. */
static const double ROLLING_RATE = 0.3;
static const double PIVOTING_RATE = 0.7;
static const double BURST_SECONDS = 0.035;

/* In a sharp turn a foot also pivots steadily, and always into the turn, which would make the turn
 * read short. So when the body turns faster than this, in radians per second, a foot that pivots
 * as fast the same way gets half weight. */
static const double SHARP_YAW_RATE = 1;

/* Points this many character heights apart weigh as much as one foot's twist. */
static const double CIRCLING_LEVER = 0.5;
/* A runner never has both feet down, so a second one that seems to be is swinging low. Circling
 * has half weight at this Froude number, between a walk's 0.1 and a run's 0.3 or more. */
static const double RUNNING_FROUDE = 0.2;

/* Lean is the main evidence in a run. In a walk, the twist is better, as a performer or a skeleton
 * is never quite upright. The weight of lean is this times the Froude number: speed squared, over
 * gravity and height. */
static const double LEAN_WEIGHT = 0.35;
static const double LEAN_SPAN = 0.03; /* The smoothing time of the lean, in seconds. */

/* A hand-animated body need not lean. It is recognized by a twist that changes by less than
 * EVEN_TWIST radians per second within a burst, for the first fraction of the time. A capture's is
 * that even for less than the second. */
static const double EVEN_TWIST = 0.03;
static const double EVEN_TWIST_FRACTION = 0.6;
static const double CAPTURED_TWIST_FRACTION = 0.15;

/* An estimate of yaw rate, as a weighted sum and its total weight. */
typedef struct yaw_rate_estimate {
    double sum, weight;
} yaw_rate_estimate;

static double change_of_twist(const gt_feet *feet, const gt_point_sample *samples, int step) {
    int reach = (int)gt_clamp(BURST_SECONDS / feet->step + 0.5, 1, feet->step_count);
    int before = gt_imax(step - reach, 0);
    int after = gt_imin(step + reach, feet->step_count - 1);
    return fabsf(samples[before].angular_velocity.y - samples[step].angular_velocity.y) +
           fabsf(samples[after].angular_velocity.y - samples[step].angular_velocity.y);
}

static void add_twist(const gt_feet *feet, int point, int step, yaw_rate_estimate *twist) {
    const gt_point_sample *samples = gt_feet_samples(feet, point);
    gt_vec angular_velocity = gt_vec_from(samples[step].angular_velocity);
    double weight = samples[step].weight *
                    gt_cauchy_weight(gt_flat_length(angular_velocity) / ROLLING_RATE) *
                    gt_cauchy_weight(change_of_twist(feet, samples, step) / PIVOTING_RATE);
    double yaw_rate = feet->body_steps[step].yaw_rate;
    double pivoting = (yaw_rate + angular_velocity.y) * gt_clamp(yaw_rate / SHARP_YAW_RATE, -1, 1);
    weight *= gt_cauchy_weight(gt_max(pivoting, 0) / SHARP_YAW_RATE);
    twist->sum -= weight * angular_velocity.y;
    twist->weight += weight;
}

static yaw_rate_estimate twist_of_feet(const gt_feet *feet, int step) {
    yaw_rate_estimate twist = {0, 0};
    for (int point = 0; point < feet->point_count; point++)
        add_twist(feet, point, step, &twist);
    return twist;
}

double gt_foot_yaw_rate(const gt_feet *feet, int foot) {
    yaw_rate_estimate twist = {0, 0};
    for (int point = 0; point < feet->point_count; point++)
        for (int i = 0; feet->points[point].foot == foot && i < feet->step_count; i++)
            add_twist(feet, point, i, &twist);
    return twist.weight > 0 ? twist.sum / twist.weight : 0;
}

/* The fraction of the time for which planted feet twist at an even rate. */
static double twist_evenness(const gt_feet *feet) {
    double even = 0;
    double all = 0;
    for (int point = 0; point < feet->point_count; point++)
        for (int i = 0; i < feet->step_count; i++) {
            const gt_point_sample *samples = gt_feet_samples(feet, point);
            even += samples[i].weight *
                    gt_cauchy_weight(change_of_twist(feet, samples, i) / EVEN_TWIST);
            all += samples[i].weight;
        }
    return all > 0 ? even / all : 0;
}

bool gt_feet_are_keyed(const gt_feet *feet) {
    return twist_evenness(feet) > EVEN_TWIST_FRACTION;
}

bool gt_feet_are_captured(const gt_feet *feet) {
    return twist_evenness(feet) < CAPTURED_TWIST_FRACTION;
}

double gt_feet_mean_support(const gt_feet *feet) {
    double sum = 0;
    for (int i = 0; i < feet->step_count; i++)
        sum += feet->body_steps[i].support;
    return sum / feet->step_count;
}

static yaw_rate_estimate circling_of_feet(const gt_feet *feet, int step, double physical) {
    double weight = 0;
    double spread = 0;
    double moment = 0;
    double lever = CIRCLING_LEVER * feet->input->height;
    gt_vec position_sum = {0, 0, 0};
    gt_vec velocities = {0, 0, 0};
    for (int point = 0; point < feet->point_count; point++) {
        const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
        gt_vec position = gt_offset_from_hips(sample, &feet->body_steps[step]);
        gt_vec velocity = gt_velocity_below(sample, feet->points[point].depth);
        weight += sample->weight;
        position_sum = gt_vec_add(position_sum, gt_vec_scale(position, sample->weight));
        velocities = gt_vec_add(velocities, gt_vec_scale(velocity, sample->weight));
        spread += sample->weight * gt_vec_dot(position, position);
        moment += sample->weight * gt_vec_dot(gt_yaw_velocity(1, position), velocity);
    }
    if (!(weight > 0)) return (yaw_rate_estimate){0, 0};
    spread -= gt_vec_dot(position_sum, position_sum) / weight;
    moment -= gt_vec_dot(gt_yaw_velocity(1, position_sum), velocities) / weight;
    double pace = feet->body_steps[step].pace;
    double running =
        physical * pace * pace / (feet->gravity * feet->input->height * RUNNING_FROUDE);
    double scale = gt_cauchy_weight(running * running) / (lever * lever);
    return (yaw_rate_estimate){-moment * scale, gt_max(spread, 0) * scale};
}

/* A lean implies an acceleration. The part of it across the direction of travel that the fit
 * does not explain is centripetal: speed times yaw rate. */
static yaw_rate_estimate lean_of_body(const gt_feet *feet, int step, gt_vec lean, double physical) {
    int before = gt_imax(step - 1, 0);
    int after = gt_imin(step + 1, feet->step_count - 1);
    gt_vec velocity = gt_vec_horizontal(total_hips_velocity(&feet->body_steps[step]));
    gt_vec change = gt_vec_sub(total_hips_velocity(&feet->body_steps[after]),
                               total_hips_velocity(&feet->body_steps[before]));
    gt_vec pull =
        gt_vec_sub(gt_vec_scale(lean, feet->gravity), gt_vec_scale(change, 0.5 / feet->step));
    double weight = physical * LEAN_WEIGHT / (feet->gravity * feet->input->height);
    return (yaw_rate_estimate){weight * gt_vec_dot(gt_yaw_velocity(1, velocity), pull),
                               weight * gt_vec_dot(velocity, velocity)};
}

/* One iteration of the fit of each step's yaw rate. */
static void fit_yaw_rate(gt_feet *feet) {
    gt_smoother *smoother = &feet->smoother;
    smooth_lean(feet, LEAN_SPAN);
    bool stands = gt_body_is_raised(&feet->input->body, feet->input->hips);
    double physical = stands ? gt_max(1 - twist_evenness(feet) / EVEN_TWIST_FRACTION, 0) : 0;
    double evidence = 0;
    for (int i = 0; i < feet->step_count; i++) {
        yaw_rate_estimate twist = twist_of_feet(feet, i);
        yaw_rate_estimate circling = circling_of_feet(feet, i, physical);
        yaw_rate_estimate lean = lean_of_body(feet, i, smoother->values[i], physical);
        double scale = 1 / (twist.weight + circling.weight + HALF_TURN_WEIGHT);
        double weight = scale * (twist.weight + circling.weight) + lean.weight;
        double sum = scale * (twist.sum + circling.sum) + lean.sum;
        smoother->values[i] = (gt_vec){weight > 0 ? sum / weight : 0, 0, 0};
        smoother->weights[i] = weight;
        evidence += weight;
    }
    feet->lacks_turn_evidence = evidence < SCANT_EVIDENCE * feet->step_count;
    gt_smoother_span(smoother, TURN_SPAN / feet->step);
    gt_smoother_run(smoother);
    for (int i = 0; i < feet->step_count; i++)
        feet->body_steps[i].yaw_rate = smoother->values[i].x;
}

double gt_feet_twist(const gt_feet *feet) {
    yaw_rate_estimate all = {0, 0};
    for (int i = 0; i < feet->step_count; i++) {
        yaw_rate_estimate twist = twist_of_feet(feet, i);
        all = (yaw_rate_estimate){all.sum + twist.sum, all.weight + twist.weight};
    }
    return all.sum / (all.weight + HALF_TURN_WEIGHT * feet->step_count) * feet->step *
           feet->step_count;
}

/* The fit of velocity. */

enum { FIT_ITERATIONS = 5 };
/* The slip at which a point has lost most of its weight, as a fraction of the pace: in the first
 * iteration, and in the last. */
static const double FIRST_TOLERANCE = 1;
static const double LAST_TOLERANCE = 0.2;
static const double FIRST_SPAN = 0.2; /* The smoothing time of the first iteration, in seconds. */
static const double HALF_SUPPORT_WEIGHT =
    0.3; /* The total weight at which a step is half supported. */

/* A steady gait is below this fraction of its mean speed for less than this fraction of the
 * time. */
static const double STALL_SPEED = 0.25;
static const double STALL_FRACTION = 0.2;

/* Reweights a step's points by their slip, and writes the weighted mean of their implied
 * velocities into the smoother. */
static void reweight_step(gt_feet *feet, int step, double tolerance) {
    gt_body_step *body = &feet->body_steps[step];
    double total = 0;
    double strictness = 1 / (tolerance * body->pace);
    gt_vec sum = {0, 0, 0};
    for (int point = 0; point < feet->point_count; point++) {
        gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
        gt_vec implied = gt_implied_velocity(feet, point, step);
        double slip = body->frozen ? 0 : gt_vec_distance(implied, body->velocity);
        double trust = gt_cauchy_weight(slip * strictness);
        double weight = sample->contact_score * trust * trust;
        sample->slip = (float)slip;
        sample->weight = (float)weight;
        sum = gt_vec_add(sum, gt_vec_scale(implied, weight));
        total += weight;
    }
    body->support = body->frozen ? 0 : total / (total + HALF_SUPPORT_WEIGHT);
    feet->smoother.weights[step] = body->support;
    feet->smoother.values[step] =
        gt_to_heading_frame(body, gt_vec_scale(sum, total > 0 ? 1 / total : 0));
}

static void reweight_all_steps(gt_feet *feet, double tolerance) {
    for (int i = 0; i < feet->step_count; i++)
        reweight_step(feet, i, tolerance);
}

void gt_feet_fit(gt_feet *feet) {
    for (int i = 0; i < feet->step_count; i++) {
        feet->body_steps[i].velocity = (gt_vec){0, 0, 0};
        feet->body_steps[i].yaw_rate = 0;
    }
    double tolerance = INFINITY;
    reweight_all_steps(feet, tolerance);
    for (int iteration = 0; iteration < FIT_ITERATIONS; iteration++) {
        double left = 1 - (double)iteration / (FIT_ITERATIONS - 1);
        if (feet->turns) {
            fit_yaw_rate(feet);
            reweight_all_steps(feet, tolerance);
        }
        gt_smoother_span(&feet->smoother,
                         gt_lerp(GT_FIT_SPAN, FIRST_SPAN, left * left) / feet->step);
        gt_smoother_run(&feet->smoother);
        for (int i = 0; i < feet->step_count; i++)
            feet->body_steps[i].velocity =
                gt_vec_rotate_yaw(feet->smoother.values[i], feet->body_steps[i].heading);
        tolerance = gt_lerp(LAST_TOLERANCE, FIRST_TOLERANCE, left * left);
        reweight_all_steps(feet, tolerance);
    }
}

bool gt_feet_are_steady(const gt_feet *feet) {
    double sum = 0;
    int slow = 0;
    for (int i = 0; i < feet->step_count; i++)
        sum += gt_flat_length(feet->body_steps[i].velocity);
    for (int i = 0; i < feet->step_count; i++)
        slow +=
            gt_flat_length(feet->body_steps[i].velocity) <= STALL_SPEED * sum / feet->step_count;
    return slow < STALL_FRACTION * feet->step_count;
}

double gt_feet_spread(const gt_feet *feet) {
    double spread = 0;
    double fraction = 1.0 / feet->step_count;
    for (int point = 0; point < feet->point_count; point++) {
        gt_vec mean = {0, 0, 0};
        double square = 0;
        for (int i = 0; i < feet->step_count; i++) {
            const gt_body_step *body = &feet->body_steps[i];
            gt_vec reach = gt_to_heading_frame(
                body, gt_offset_from_hips(&gt_feet_samples(feet, point)[i], body));
            mean = gt_vec_add(mean, gt_vec_scale(reach, fraction));
            square += gt_vec_dot(reach, reach) * fraction;
        }
        spread += sqrt(gt_max(square - gt_vec_dot(mean, mean), 0));
    }
    return spread / feet->point_count;
}
