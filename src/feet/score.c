/* Scores how planted each contact point looks from its height and vertical speed alone, before
 * anything is known about the travel. That first needs the height of the ground under it. */
#include "feet/solver.h"

#include "core/checks.h"

/* In seconds. A rise that is over sooner is a swing, and one that lasts longer is higher ground. */
static const double LONGEST_SWING = 1.2;
/* The ends of a clip must show a stair for this many seconds. */
static const double SHORTEST_STANCE = 0.1;
/* A loop shorter than this many seconds has one ground level. A giant's stride takes over five. */
static const double LONGEST_CYCLE = 8;
/* Ground that rises by less than this, in character heights, is level. */
static const double LEAST_STAIR = 0.08;
/* The clearance at which a point's score is halved, in character heights. */
static const double CLEARANCE_BAND = 0.03;
/* For feet that barely rise, it is this fraction of their lift. */
static const double BAND_OF_LIFT = 0.2;
/* It is never less than this, in character heights, which is noise. */
static const double LEAST_BAND = 0.002;
/* The lowest three of many feet are down if they stay within this fraction of the highest lift. */
static const double TRIPOD_SLACK = 0.35;
/* The vertical speed at which the score is halved, as a fraction of the pace. */
static const double HALF_SCORE_SINKING = 0.12;
/* The parts of a flat sole differ in height by up to this many character heights. */
static const double UNEVEN_SOLE = 0.015;
/* A sole that goes this many character heights below the floor cuts through it. */
static const double DEEP_CUT = 0.06;
/* A sole stands on the floor if it lies there for this fraction of a cycle, and meanwhile rotates
 * by less than this many radians a second. */
static const double LYING_ROTATION = 2;
static const double LEAST_LYING_FRACTION = 0.1;
/* A sole that lies there for this fraction leaves no doubt of its floor, so a shallow cut counts.
 */
static const double LONG_LYING_FRACTION = 0.4;
/* The acceleration at which the score is halved on stairs, in paces per second. */
static const double HALF_SCORE_ACCELERATION = 3;
/* The same for a foot's rate of rotation, in radians per second. */
static const double HALF_SCORE_ROTATION = 0.8;
static const double GUESS_SPAN = 0.03; /* The smoothing time of both, in seconds. */
/* Rotation tells nothing if its mean score is outside these bounds, as for stiff legs, and for feet
 * that are keyed flat. */
static const double ALWAYS_ROTATING = 0.15;
static const double NEVER_ROTATING = 0.85;

/* The gap between two scissoring feet changes by at least this many character heights in a cycle.
 * Neither leads on average, and they hardly move together: those are fractions of that change. */
static const double LEAST_SCISSOR_SWING = 0.4;
/* The first, for feet that never lift at all. Less is a flinch or a change of stance. */
static const double LEAST_GLIDING_SWING = 0.8;
static const double SCISSOR_LEAD = 0.07;
static const double SCISSOR_DRIFT = 0.5;
/* The one that goes forward is higher by less than this many character heights, on average. Or else
 * that is within these fractions of how their heights differ: 1 in a true gait, and -1 backwards.
 */
static const double LEVEL_FEET = 0.005;
static const double LEAST_FORWARD_LIFT = 0.3;
static const double LEAST_BACKWARD_LIFT = -0.6;
/* A forward shuffle that lifts its feet by less than this is also too level for heights to tell. */
static const double SHUFFLING_FEET = 0.012;

/* With no mesh, a foot rolls about a point this many character heights below its lowest joint.
 * The joint's own height above the scene's floor is added, if that is no more than an ankle's.
 * The joints of a raw capture creep more than those of a finished cycle. */
static const double CAPTURE_DEPTH = 0.03;
static const double CYCLE_DEPTH = 0.015;
static const double ANKLE_HEIGHT = 0.05;

typedef struct ground_finder {
    gt_feet *feet;
    double *rises;                   /* The body's fitted rise by each step. */
    double *ground, *scratch_values; /* Each has space for three times the number of steps. */
    /* The opening's window, and how far it may extend past the clip's ends, in steps. */
    int window, overhang;
} ground_finder;

/* A sliding-window minimum in linear time (van Herk, Gil and Werman). It replaces each value
 * with the least of the `width` values that start there. The last width - 1 results are not
 * valid. */
static void sliding_minimum(double *values, int count, int width, double *scratch_values) {
    for (int start = 0; start < count; start += width) {
        int end = gt_imin(start + width, count);
        scratch_values[start] = values[start];
        for (int i = start + 1; i < end; i++)
            scratch_values[i] = gt_min(scratch_values[i - 1], values[i]);
        for (int i = end - 2; i >= start; i--)
            values[i] = gt_min(values[i], values[i + 1]);
    }
    for (int i = 0; i + width <= count; i++)
        values[i] = gt_min(values[i], scratch_values[i + width - 1]);
}

static double point_height_at(const ground_finder *s, int point, int step) {
    return gt_feet_samples(s->feet, point)[step].position.y + s->rises[step];
}

/* The ground under a point is the morphological opening of its height over time: an erosion,
 * then a dilation. That follows stairs, and passes under swings and jumps. */
static void open_ground(ground_finder *s, int point) {
    int count = s->feet->step_count;
    int margin = s->window - 1;
    int length = count + 2 * margin;
    for (int i = 0; i < length; i++) {
        int step = i - margin;
        bool bears = step >= -s->overhang && step < count + s->overhang;
        s->ground[i] = step >= 0 && step < count ? point_height_at(s, point, step)
                       : bears                   ? INFINITY
                                                 : -INFINITY;
    }
    sliding_minimum(s->ground, length, s->window, s->scratch_values);
    for (int i = 0; i < length - margin; i++)
        s->ground[i] = -s->ground[i];
    sliding_minimum(s->ground, length - margin, s->window, s->scratch_values);
    for (int i = 0; i < count; i++)
        s->ground[i] = -s->ground[i];
}

static double lowest_point_at(const ground_finder *s, int step) {
    double lowest = INFINITY;
    for (int point = 0; point < s->feet->point_count; point++)
        lowest = gt_min(lowest, point_height_at(s, point, step));
    return lowest;
}

/* Whether the clip may be a single step or leap. */
static bool is_single_step(const gt_feet *feet) {
    return !feet->input->loops && !feet->climbs && feet->step_count * feet->step < LONGEST_SWING;
}

/* Chooses the opening's window. On level ground, a foot that is high as the clip ends is in
 * mid-swing. On stairs it may be standing. */
static void choose_opening_window(ground_finder *s) {
    const gt_feet *feet = s->feet;
    int count = feet->step_count;
    double rise = lowest_point_at(s, count - 1) - lowest_point_at(s, 0);
    bool level = is_single_step(feet) || fabs(rise) < LEAST_STAIR * feet->input->height;
    bool one_ground = level && feet->input->loops && count * feet->step < LONGEST_CYCLE;
    s->window = one_ground ? count : (int)gt_clamp(LONGEST_SWING / feet->step, 1, count);
    s->overhang = level ? 0 : (int)gt_max(s->window - 1 - SHORTEST_STANCE / feet->step, 0);
}

/* Sets a point's clearances, and returns the mean height of its ground. */
static double find_clearance(ground_finder *s, int point) {
    gt_point_sample *samples = gt_feet_samples(s->feet, point);
    double ground = 0;
    open_ground(s, point);
    for (int i = 0; i < s->feet->step_count; i++) {
        samples[i].clearance = (float)(point_height_at(s, point, i) - s->ground[i]);
        ground += s->ground[i];
    }
    return ground / s->feet->step_count;
}

/* Whether a sole steps on the scene's floor: it lies on it for a fraction of a cycle, and lifts. */
static bool steps_on_floor(const gt_feet *feet, int point, double fraction) {
    const gt_point_sample *samples = gt_feet_samples(feet, point);
    double height = feet->input->height;
    double lift = 0;
    int lying = 0;
    for (int i = 0; i < feet->step_count; i++) {
        double above = samples[i].position.y - feet->floor;
        lift = gt_max(lift, above);
        lying += fabs(above) < UNEVEN_SOLE * height &&
                 gt_vec_length(gt_vec_from(samples[i].angular_velocity)) < LYING_ROTATION;
    }
    return lift > CLEARANCE_BAND * height && lying > fraction * feet->step_count;
}

/* A long sole that an animator tilts about the ankle cuts through the floor. If it also lies on the
 * floor, that is its ground, and not the bottom of the cut. Returns the ground. */
static double ignore_floor_cut(gt_feet *feet, int point, double ground) {
    double depth = (feet->floor - ground) / feet->input->height;
    if (!(depth > CLEARANCE_BAND) || feet->climbs || !feet->input->loops ||
        !steps_on_floor(feet, point, depth > DEEP_CUT ? LEAST_LYING_FRACTION : LONG_LYING_FRACTION))
        return ground;
    gt_point_sample *samples = gt_feet_samples(feet, point);
    for (int i = 0; i < feet->step_count; i++)
        samples[i].clearance = (float)fabs(samples[i].position.y - feet->floor);
    return feet->floor;
}

/* A sole that stays above the others of its foot, as a sprinter's heel does, is never planted. */
static void raise_sole(gt_feet *feet, const double *grounds, int point) {
    double lowest = INFINITY;
    for (int i = 0; i < feet->point_count; i++)
        if (feet->points[i].foot == feet->points[point].foot) lowest = gt_min(lowest, grounds[i]);
    if (isfinite(feet->floor)) lowest = gt_max(lowest, feet->floor);
    float above = (float)(grounds[point] - lowest - UNEVEN_SOLE * feet->input->height);
    for (int i = 0; above > 0 && i < feet->step_count; i++)
        gt_feet_samples(feet, point)[i].clearance += above;
}

/* In a clip as short as one step, a foot may never land. Its lowest point is then not the
 * ground. */
static void raise_swinging_foot(gt_feet *feet, const double *grounds, int point) {
    double own = INFINITY;
    double lowest = INFINITY;
    for (int i = 0; i < feet->point_count; i++) {
        if (feet->points[i].foot == feet->points[point].foot) own = gt_min(own, grounds[i]);
        lowest = gt_min(lowest, grounds[i]);
    }
    float above = (float)(own - lowest - CLEARANCE_BAND * feet->input->height);
    for (int i = 0; above > 0 && i < feet->step_count; i++)
        gt_feet_samples(feet, point)[i].clearance += above;
}

static double highest_lift(const gt_feet *feet) {
    double lift = 0;
    for (const gt_point_sample *at = feet->samples; at < gt_feet_samples(feet, feet->point_count);
         at++)
        lift = gt_max(lift, at->clearance);
    return lift;
}

static double choose_band(const gt_feet *feet) {
    double height = feet->input->height;
    return gt_clamp(BAND_OF_LIFT * highest_lift(feet), LEAST_BAND * height,
                    CLEARANCE_BAND * height);
}

/* The clearance within which three feet are, in one step. */
static double tripod_clearance(const gt_feet *feet, int step) {
    double lowest[3] = {INFINITY, INFINITY, INFINITY};
    for (int point = 0; point < feet->point_count;) {
        double own = INFINITY;
        for (int foot = feet->points[point].foot;
             point < feet->point_count && feet->points[point].foot == foot; point++)
            own = gt_min(own, gt_feet_samples(feet, point)[step].clearance);
        for (int i = 0; i < 3; i++) {
            double higher = gt_max(own, lowest[i]);
            lowest[i] = gt_min(own, lowest[i]);
            own = higher;
        }
    }
    return lowest[2];
}

/* Six legs or more always walk on at least three, however unevenly their feet were keyed. So the
 * lowest three are on the ground, unless they all leave it, as in a jump. */
static void stand_on_tripod(gt_feet *feet) {
    double most = TRIPOD_SLACK * highest_lift(feet);
    for (int i = 0; i < feet->step_count; i++)
        if (tripod_clearance(feet, i) > most) return;
    for (int i = 0; i < feet->step_count; i++) {
        float ground = (float)tripod_clearance(feet, i);
        for (int point = 0; point < feet->point_count; point++) {
            gt_point_sample *sample = &gt_feet_samples(feet, point)[i];
            sample->clearance = fmaxf(sample->clearance - ground, 0);
        }
    }
}

static double vertical_speed(const gt_feet *feet, const gt_point_sample *samples, int step) {
    return samples[step].velocity.y + (feet->climbs ? feet->body_steps[step].velocity.y : 0);
}

/* A point's usual vertical speed while it is low. It is the squared mean of square roots, in
 * which the brief landing counts for little. */
static double usual_bob(const gt_feet *feet, const gt_point_sample *samples, double band) {
    double sum = 0;
    double count = 0;
    for (int i = 0; i < feet->step_count; i++) {
        if (samples[i].clearance > band / 2) continue;
        sum += sqrt(fabs(vertical_speed(feet, samples, i)));
        count++;
    }
    return count > 0 ? sum * sum / (count * count) : 0;
}

static void score_contact_point(gt_feet *feet, int point, double band) {
    gt_point_sample *samples = gt_feet_samples(feet, point);
    double bob = usual_bob(feet, samples, band);
    feet->points[point].bob = bob;
    for (int i = 0; i < feet->step_count; i++) {
        double high = samples[i].clearance / band;
        double fast = vertical_speed(feet, samples, i) /
                      gt_max(HALF_SCORE_SINKING * feet->body_steps[i].pace, bob);
        samples[i].contact_score = (float)(gt_cauchy_weight(high * high) * gt_cauchy_weight(fast));
    }
}

static double rolling_depth(const gt_feet *feet, const double *grounds, int point) {
    if (feet->points[point].kind != GT_POINT_JOINT) return 0;
    double lowest = INFINITY;
    for (int i = 0; i < feet->point_count; i++)
        if (feet->points[i].foot == feet->points[point].foot) lowest = gt_min(lowest, grounds[i]);
    double height = feet->input->height;
    double floor = fabs(lowest) < ANKLE_HEIGHT * height ? 0 : lowest;
    return grounds[point] - floor + (feet->input->loops ? CYCLE_DEPTH : CAPTURE_DEPTH) * height;
}

/* The sample of a foot's lowest point. */
static const gt_point_sample *lowest_sample(const gt_feet *feet, int foot, int step) {
    const gt_point_sample *lowest = NULL;
    for (int point = 0; point < feet->point_count; point++) {
        const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
        if (feet->points[point].foot != foot) continue;
        if (!lowest || sample->position.y < lowest->position.y) lowest = sample;
    }
    return lowest;
}

/* Whether the first leg and another swing like scissors: in opposite directions along `ahead`, and
 * no higher on the way forward than back. Blocky characters walk so. */
static bool legs_scissor(const gt_feet *feet, int other, gt_vec ahead) {
    double height = feet->input->height;
    double lead = 0;
    double apart = 0;
    double together = 0;
    double lifted = 0;
    double uneven = 0;
    for (int i = 0; i < feet->step_count; i++) {
        const gt_point_sample *a = lowest_sample(feet, 0, i);
        const gt_point_sample *b = lowest_sample(feet, other, i);
        gt_vec gap = gt_vec_sub(gt_vec_from(a->position), gt_vec_from(b->position));
        gt_vec u = gt_vec_from(a->velocity);
        gt_vec v = gt_vec_from(b->velocity);
        double gained = gt_vec_dot(gt_vec_sub(u, v), ahead);
        lead += gt_vec_dot(gap, ahead) / feet->step_count;
        apart += fabs(gained);
        together += gt_flat_length(gt_vec_add(u, v));
        lifted += gained * gap.y;
        uneven += fabs(gained * gap.y);
    }
    bool level = uneven < (lifted > 0 ? SHUFFLING_FEET : LEVEL_FEET) * height * apart ||
                 gt_in_range(lifted, LEAST_BACKWARD_LIFT * uneven, LEAST_FORWARD_LIFT * uneven);
    double swing = apart * feet->step;
    /* Of four legs, a foreleg may scissor with a hind one. */
    bool takes_turns = feet->foot_count > 2 || fabs(lead) < SCISSOR_LEAD * swing;
    double least_swing = gt_feet_any_step(feet) ? LEAST_SCISSOR_SWING : LEAST_GLIDING_SWING;
    return level && swing > least_swing * height && takes_turns && together < SCISSOR_DRIFT * apart;
}

/* Whether every foot is higher while it moves in a direction than on its way back. */
static bool all_feet_lift_towards(const gt_feet *feet, gt_vec direction) {
    for (int foot = 0; foot < feet->foot_count; foot++) {
        double lifted = 0;
        double swept = 0;
        for (int i = 0; i < feet->step_count; i++) {
            const gt_point_sample *sample = lowest_sample(feet, foot, i);
            double speed = gt_vec_dot(gt_vec_from(sample->velocity), direction);
            lifted += speed * sample->clearance;
            swept += fabs(speed);
        }
        if (!(lifted > LEVEL_FEET * feet->input->height * swept)) return false;
    }
    return true;
}

/* Heights cannot tell which of two such legs is planted. A character is taken to walk the way it
 * faces, so the foot that moves forward is the one that swings. */
static void lift_forward_scissor_leg(gt_feet *feet) {
    double facing = 0; /* With no toes to go by, a glTF character faces +Z. */
    gt_figure_facing(&feet->input->body.figure, &facing);
    gt_vec ahead = gt_vec_rotate_yaw((gt_vec){0, 0, 1}, gt_sin_cos(facing));
    feet->scissors = false;
    for (int other = 1; feet->input->loops && feet->foot_count <= 4 && other < feet->foot_count;
         other++)
        feet->scissors |= legs_scissor(feet, other, ahead);
    /* Two of four legs may keep level with each other in a true gait. */
    if (feet->scissors && feet->foot_count > 2)
        feet->scissors = !all_feet_lift_towards(feet, ahead) &&
                         !all_feet_lift_towards(feet, gt_vec_scale(ahead, -1));
    if (!feet->scissors) return;
    for (gt_point_sample *at = feet->samples; at < gt_feet_samples(feet, feet->point_count); at++) {
        if (gt_vec_dot(gt_vec_from(at->velocity), ahead) <= 0) continue;
        at->contact_score = 0;
        at->clearance += (float)(2 * CLEARANCE_BAND * feet->input->height);
    }
}

gait_status gt_feet_score(gt_feet *feet, gt_arena *scratch, gait_error *error) {
    size_t count = (size_t)feet->step_count;
    double *rises = GT_ARENA_NEW(scratch, double, 7 * count);
    double rise = 0;
    if (!rises) return GT_NO_MEMORY(error);
    for (size_t i = 0; feet->climbs && i < count; i++) {
        rises[i] = rise + feet->body_steps[i].velocity.y * feet->step / 2;
        rise += feet->body_steps[i].velocity.y * feet->step;
    }
    ground_finder s = {feet, rises, rises + count, rises + 4 * count, 0, 0};
    choose_opening_window(&s);
    double grounds[GT_MAX_CONTACT_POINTS];
    for (int point = 0; point < feet->point_count; point++) {
        grounds[point] = find_clearance(&s, point);
        if (feet->points[point].kind == GT_POINT_SOLE)
            grounds[point] = ignore_floor_cut(feet, point, grounds[point]);
    }
    if (feet->input->loops && feet->foot_count >= 6) stand_on_tripod(feet);
    double band = choose_band(feet);
    for (int point = 0; point < feet->point_count; point++) {
        if (feet->points[point].kind == GT_POINT_SOLE) raise_sole(feet, grounds, point);
        if (is_single_step(feet) && feet->foot_count == 2)
            raise_swinging_foot(feet, grounds, point);
        score_contact_point(feet, point, band);
        feet->points[point].depth = rolling_depth(feet, grounds, point);
    }
    lift_forward_scissor_leg(feet);
    return GAIT_OK;
}

/* A planted foot moves as evenly as the body does, while a swinging one always accelerates. */
static void score_by_acceleration(gt_feet *feet) {
    gt_vec *changes = feet->smoother.values;
    for (int point = 0; point < feet->point_count; point++) {
        gt_point_sample *samples = gt_feet_samples(feet, point);
        for (int i = 0; i < feet->step_count; i++) {
            gt_vec before = gt_vec_from(samples[gt_imax(i - 1, 0)].velocity);
            gt_vec after = gt_vec_from(samples[gt_imin(i + 1, feet->step_count - 1)].velocity);
            changes[i] = (gt_vec){gt_vec_distance(before, after) / (2 * feet->step), 0, 0};
        }
        gt_smoother_even(&feet->smoother, GUESS_SPAN / feet->step);
        for (int i = 0; i < feet->step_count; i++) {
            double change = changes[i].x / (HALF_SCORE_ACCELERATION * feet->body_steps[i].pace);
            samples[i].contact_score = (float)gt_cauchy_weight(change * change);
        }
    }
}

/* However unevenly the body moves, a planted foot keeps its rotation, while a swinging one tilts.
 * Returns the mean score. */
static double score_by_rotation(gt_feet *feet) {
    double sum = 0;
    gt_vec *rates = feet->smoother.values;
    for (int point = 0; point < feet->point_count; point++) {
        gt_point_sample *samples = gt_feet_samples(feet, point);
        for (int i = 0; i < feet->step_count; i++)
            rates[i] = (gt_vec){gt_vec_length(gt_vec_from(samples[i].angular_velocity)), 0, 0};
        gt_smoother_even(&feet->smoother, GUESS_SPAN / feet->step);
        for (int i = 0; i < feet->step_count; i++) {
            double rate = rates[i].x / HALF_SCORE_ROTATION;
            samples[i].contact_score = (float)gt_cauchy_weight(rate * rate);
            sum += samples[i].contact_score;
        }
    }
    return sum / ((double)feet->point_count * feet->step_count);
}

void gt_feet_score_without_heights(gt_feet *feet) {
    double mean = score_by_rotation(feet);
    if (mean < ALWAYS_ROTATING || mean > NEVER_ROTATING) score_by_acceleration(feet);
}
