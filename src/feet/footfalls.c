/* Finds the footfalls of a clip: when each foot is planted and when it is lifted. */
#include "feet/solver.h"

#include "feet/slide.h"

/* Turning the evidence of each step into contacts, by a threshold with hysteresis. */

/* Within a contact, a foot may be this many times as loose as at the contact's ends. */
#define GT_CONTACT_HYSTERESIS 1.8

/* A foot that is never certainly planted has its contacts where it is stillest, unless its
 * looseness there is above this. */
#define GT_MAX_LOOSENESS 3.0

typedef struct gt_plant_evidence {
    /* 1 where the foot is certainly planted, and more for one that is higher or faster. */
    double looseness;
    bool pushes; /* The foot is low and moves backward under the body, at any speed. */
} gt_plant_evidence;

/* A lift shorter than this many seconds is a glitch. */
static const double SHORTEST_SWING = 0.07;

/* A contact is only a graze if it is shorter than both this fraction of the foot's usual contact
 * and this many seconds. */
static const double GRAZE_FRACTION = 0.3;
static const double LONGEST_GRAZE = 0.12;

/* A run of consecutive steps. In a cycle it may wrap past the last step. */
typedef struct step_run {
    int start, length;
} step_run;

/* Finds the first run of `value` that starts at or after `at`'s end. In a cycle, one that the seam
 * cuts is found once, whole. */
static bool next_run(const gt_feet *feet, const bool *flags, bool value, step_run *at) {
    int count = feet->step_count;
    int start = at->start + at->length;
    bool wraps = feet->input->loops && flags[0] == value && flags[count - 1] == value;
    while (wraps && at->length == 0 && start < count && flags[start] == value)
        start++;
    while (start < count && flags[start] != value)
        start++;
    int end = start;
    while (start < count && (end < count || wraps) && flags[end % count] == value)
        end++;
    *at = (step_run){start, end - start};
    return end > start;
}

static void fill_run(const gt_feet *feet, bool *flags, step_run span, bool value) {
    for (int i = 0; i < span.length; i++)
        flags[(span.start + i) % feet->step_count] = value;
}

/* Whether an end of the clip cuts a run, which may then be longer than it looks. */
static bool is_cut_run(const gt_feet *feet, step_run span) {
    return !feet->input->loops && (span.start == 0 || span.start + span.length == feet->step_count);
}

/* Whether the gap between two contacts is a real swing. The foot may only have skidded. */
static bool is_swing(const gt_feet *feet, const gt_plant_evidence *evidence, step_run gap) {
    bool leaves = false;
    for (int i = 0; i < gap.length; i++)
        leaves |= !evidence[(gap.start + i) % feet->step_count].pushes;
    return leaves && gap.length * feet->step >= SHORTEST_SWING;
}

static void drop_grazes(const gt_feet *feet, bool *planted) {
    double steps = 0;
    double squares = 0;
    for (step_run at = {0, 0}; next_run(feet, planted, true, &at);) {
        steps += at.length;
        squares += (double)at.length * at.length;
    }
    for (step_run at = {0, 0}; next_run(feet, planted, true, &at);)
        if (!is_cut_run(feet, at) &&
            at.length < gt_min(GRAZE_FRACTION * squares / steps, LONGEST_GRAZE / feet->step))
            fill_run(feet, planted, at, false);
}

/* Shortens a contact to begin and end where it is certain, because a foot lock that outlasts a
 * contact drags the foot. */
static void trim_contact(const gt_feet *feet, const gt_plant_evidence *evidence, bool *planted,
                         step_run contact, double threshold) {
    int count = feet->step_count;
    int first = contact.start;
    int last = contact.start + contact.length - 1;
    if (contact.length == count && feet->input->loops) return;
    while (first <= last && evidence[first % count].looseness > threshold)
        planted[first++ % count] = false;
    while (first <= last && evidence[last % count].looseness > threshold)
        planted[last-- % count] = false;
}

/* Writes, for each step, whether the foot is planted. */
static void threshold_contacts(const gt_feet *feet, const gt_plant_evidence *evidence,
                               bool *planted) {
    double least = INFINITY;
    for (int i = 0; i < feet->step_count; i++)
        least = gt_min(least, evidence[i].looseness);
    double threshold = least > 1 ? gt_min(GT_CONTACT_HYSTERESIS * least, GT_MAX_LOOSENESS) : 1;
    for (int i = 0; i < feet->step_count; i++)
        planted[i] = evidence[i].looseness < GT_CONTACT_HYSTERESIS * threshold;
    for (step_run at = {0, 0}; next_run(feet, planted, true, &at);)
        trim_contact(feet, evidence, planted, at, threshold);
    for (step_run at = {0, 0}; next_run(feet, planted, false, &at);)
        if (!is_cut_run(feet, at) && !is_swing(feet, evidence, at))
            fill_run(feet, planted, at, true);
    drop_grazes(feet, planted);
}

/* Measuring how planted each foot is in each step, and listing the footfalls. */

/* A contact point is certainly planted if its clearance is below this, in character heights, and
 * its slip is below this fraction of the body's speed. */
static const double PLANTED_CLEARANCE = 0.012;
static const double PLANTED_SLIP = 0.25;
/* Its vertical speed must also be below this fraction of the body's speed, or this multiple of
 * its usual vertical speed. */
static const double PLANTED_SINKING = 0.04;
static const double PLANTED_BOBS = 3;

/* In a steady, straight cycle every swing goes forward. So a foot that goes backward faster than
 * this fraction of the body's speed has only bounced, and has not swung. */
static const double PUSHING_SPEED = 0.02;

/* A sole more than this many character heights below the floor is on lower ground. */
static const double DEEPEST_SINKING = 0.12;
/* Hips slower than this, in character heights per second, only sway. */
static const double GLIDING_SPEED = 0.1;

typedef struct footfall_finder {
    const gt_feet *feet;
    bool *planted;               /* For each foot, all its steps. */
    gt_plant_evidence *evidence; /* For each step of the foot that is being measured. */
    gait_delta *moves;           /* The travel that is added during each step. */
    bool is_carried;             /* Any travel is added at all. */
    bool is_steady_cycle;        /* The clip is a steady, straight cycle. */
} footfall_finder;

static double played_speed(const footfall_finder *s, const gt_point_sample *sample, int step) {
    gt_vec half = gt_vec_scale(gt_vec_from(sample->velocity), s->feet->step / 2);
    gt_vec position = gt_vec_from(sample->position);
    gt_vec to = gt_delta_apply(s->moves[step], gt_vec_add(position, half));
    return gt_flat_length(gt_vec_sub(to, gt_vec_sub(position, half))) / s->feet->step;
}

/* Soles often sink into the floor. Their contact starts when they reach it, and not at their
 * lowest. */
static double clearance_over_floor(const gt_feet *feet, int point, const gt_point_sample *sample) {
    double sunk = feet->floor - (sample->position.y - sample->clearance);
    bool sinks = feet->points[point].kind == GT_POINT_SOLE && !feet->climbs && sunk > 0 &&
                 sunk < DEEPEST_SINKING * feet->input->height;
    return sinks ? sample->clearance - sunk : sample->clearance;
}

/* A foot that moves along with traveling hips rides or hovers, and stands on no ground. */
static bool glides(const gt_feet *feet, const gt_point_sample *sample, const gt_body_step *body) {
    gt_vec hips_velocity = gt_vec_from(body->hips_velocity);
    double speed = gt_flat_length(hips_velocity);
    return speed > GLIDING_SPEED * feet->input->height &&
           gt_flat_length(gt_vec_sub(gt_vec_from(sample->velocity), hips_velocity)) <
               PLANTED_SLIP * speed;
}

/* Slip is measured against the fitted travel as well as the played travel, so feet that skate
 * because the clip travels at the wrong speed still have footfalls. */
static void measure_sample(footfall_finder *s, int point, int step) {
    const gt_feet *feet = s->feet;
    const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
    const gt_body_step *body = &feet->body_steps[step];
    gt_plant_evidence *evidence = &s->evidence[step];
    double high =
        clearance_over_floor(feet, point, sample) / (PLANTED_CLEARANCE * feet->input->height);
    if (high > GT_MAX_LOOSENESS * GT_CONTACT_HYSTERESIS || glides(feet, sample, body)) return;
    double slip =
        s->is_carried ? gt_min(sample->slip, played_speed(s, sample, step)) : sample->slip;
    double scale = gt_max(body->pace, gt_flat_length(body->velocity));
    double sinking = fabs(sample->velocity.y + body->velocity.y) /
                     gt_max(PLANTED_SINKING * scale, PLANTED_BOBS * feet->points[point].bob);
    double looseness =
        gt_max(gt_max(high, slip / (PLANTED_SLIP * scale)), gt_max(high < 0 ? 0 : sinking, 1));
    evidence->looseness = gt_min(evidence->looseness, looseness);
    double push = gt_vec_dot(gt_implied_velocity(feet, point, step), body->velocity);
    /* A clip that travels already has only a residual fitted, whose direction means nothing. */
    evidence->pushes |= s->is_steady_cycle && gt_flat_length(body->velocity) > PLANTED_SLIP * scale
                            ? push > PUSHING_SPEED * scale * scale
                            : high < GT_CONTACT_HYSTERESIS && push > PLANTED_SLIP * scale * scale;
}

static void gather_foot_evidence(footfall_finder *s, int foot) {
    for (int i = 0; i < s->feet->step_count; i++)
        s->evidence[i] = (gt_plant_evidence){INFINITY, false};
    for (int point = 0; point < s->feet->point_count; point++)
        for (int i = 0; s->feet->points[point].foot == foot && i < s->feet->step_count; i++)
            measure_sample(s, point, i);
}

/* Counts the footfalls, and writes them in order of plant time unless `falls` is NULL. */
static int list_footfalls(const gt_feet *feet, const bool *planted, gt_footfall *falls) {
    int count = 0;
    int steps = feet->step_count;
    for (int i = 0; i < steps; i++)
        for (int foot = 0; foot < feet->foot_count; foot++) {
            const bool *of_foot = planted + (size_t)foot * (size_t)steps;
            if (!of_foot[i] || (i > 0 && of_foot[i - 1])) continue;
            int lift = i;
            while (lift < steps && of_foot[lift])
                lift++;
            if (falls)
                falls[count] =
                    (gt_footfall){gt_feet_time(feet, i), gt_feet_time(feet, lift), foot, 0};
            count++;
        }
    return count;
}

gait_status gt_feet_footfalls(const gt_feet *feet, const gait_motion *added, gt_arena *arena,
                              gt_footfalls *footfalls, double *slide, gait_error *error) {
    size_t steps = (size_t)feet->step_count;
    size_t all = steps * (size_t)feet->foot_count;
    footfall_finder s = {feet,
                         GT_ARENA_NEW(arena, bool, all),
                         GT_ARENA_NEW(arena, gt_plant_evidence, steps),
                         GT_ARENA_NEW(arena, gait_delta, steps),
                         added != NULL,
                         feet->input->loops && !feet->turns && gt_feet_are_steady(feet)};
    if (!s.planted || !s.evidence || !s.moves) return GT_NO_MEMORY(error);
    for (int i = 0; added && i < feet->step_count; i++)
        s.moves[i] = gait_delta_between(gait_motion_at(added, gt_feet_time(feet, i)),
                                        gait_motion_at(added, gt_feet_time(feet, i + 1)));
    for (int foot = 0; steps > 0 && foot < feet->foot_count; foot++) {
        gather_foot_evidence(&s, foot);
        threshold_contacts(feet, s.evidence, s.planted + (size_t)foot * steps);
    }
    int count = list_footfalls(feet, s.planted, NULL);
    gt_footfall *falls = GT_ARENA_NEW(arena, gt_footfall, count);
    if (!falls) return GT_NO_MEMORY(error);
    list_footfalls(feet, s.planted, falls);
    *footfalls = (gt_footfalls){feet->contacts, falls, feet->foot_count, count};
    const gt_analysis_input *input = feet->input;
    gt_performance performance = {.scene = input->scene,
                                  .animation = input->animation,
                                  .ground = &input->ground,
                                  .added = added,
                                  .from = input->from,
                                  .to = input->to,
                                  .height = input->height};
    return gt_slide_measure(&performance, footfalls, &arena->allocator, slide, error);
}
