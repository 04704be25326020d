/* Reads the feet of a clip: finds them, samples them, and makes a first fit for straight travel on
 * level ground. */
#include "feet/solver.h"

/* Sampling the contact points and the hips through the clip. */

/* The smoothing time, in seconds, that removes the surge and twist of each footstep. */
static const double STEP_SPAN = 0.4;
/* Feet slower than this, in character heights per second, only fidget. */
static const double LEAST_PACE = 0.1;
/* In character heights per second. Slower movement is only rounding error. */
static const double FROZEN_SPEED = 1e-4;
/* The fraction of a frame by which rounded key times may be off. */
static const double KEY_TIME_SLACK = 0.05;
/* Hips whose yaw spans less than this only twist, and do not turn. */
static const double MAX_HIP_TWIST = 40 * GT_DEGREE;
static const double TRUNK_SECONDS = 0.1; /* The time between two poses of the trunk. */

/* The small rotation from one transform to the next, as an axis times an angle. */
static gt_vec rotation_vector_between(const gt_affine *a, const gt_affine *b) {
    const gt_vec from[] = {a->x, a->y, a->z};
    const gt_vec to[] = {b->x, b->y, b->z};
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < GT_COUNT(from); i++) {
        double size = gt_vec_dot(from[i], from[i]) + gt_vec_dot(to[i], to[i]);
        if (size > 0) sum = gt_vec_add(sum, gt_vec_scale(gt_vec_cross(from[i], to[i]), 1 / size));
    }
    return sum;
}

/* A foot rolls, so the point of its rim that stands still is whichever is lowest now. */
static gt_point_sample sample_between(const gt_contact_point *point, const gt_affine *a,
                                      const gt_affine *b, gait_vec3 angular_velocity, double step) {
    gt_vec up = {a->x.y + b->x.y, a->y.y + b->y.y, a->z.y + b->z.y};
    gt_vec lowest = point->rim[0];
    for (int i = 1; i < point->rim_count; i++)
        if (gt_vec_dot(up, point->rim[i]) < gt_vec_dot(up, lowest)) lowest = point->rim[i];
    gt_vec from = gt_affine_point(a, lowest);
    gt_vec to = gt_affine_point(b, lowest);
    return (gt_point_sample){.position = gt_vec_floats(gt_vec_lerp(from, to, 0.5)),
                             .velocity =
                                 gt_vec_floats(gt_vec_scale(gt_vec_sub(to, from), 1 / step)),
                             .angular_velocity = angular_velocity};
}

/* Samples one step, sets its pace before smoothing, and returns the hips' change of yaw in it. */
static double sample_one_step(gt_feet *feet, int step, const gt_poser *poser,
                              const gt_affine *before) {
    const gt_affine *hips = &poser->nodes[feet->input->hips].world;
    const gt_affine *hips_before = &before[feet->point_count];
    gt_vec hips_velocity =
        gt_vec_scale(gt_vec_sub(hips->origin, hips_before->origin), 1 / feet->step);
    gt_body_step *body = &feet->body_steps[step];
    body->hips_velocity = gt_vec_floats(hips_velocity);
    body->hips = gt_vec_lerp(hips_before->origin, hips->origin, 0.5);
    gait_vec3 angular_velocity = {0, 0, 0};
    double activity = gt_vec_length(hips_velocity);
    for (int i = 0; i < feet->point_count; i++) {
        const gt_contact_point *point = &feet->points[i];
        gt_point_sample *sample = &gt_feet_samples(feet, i)[step];
        const gt_affine *now = &poser->nodes[point->node].world;
        if (i == 0 || point->node != point[-1].node)
            angular_velocity = gt_vec_floats(
                gt_vec_scale(rotation_vector_between(&before[i], now), 1 / feet->step));
        *sample = sample_between(point, &before[i], now, angular_velocity, feet->step);
        gt_vec own = gt_vec_sub(gt_vec_from(sample->velocity), hips_velocity);
        body->pace += gt_flat_length(own) / feet->point_count;
        activity += fabs(own.y);
    }
    body->frozen = activity + body->pace < FROZEN_SPEED * feet->input->height;
    return rotation_vector_between(hips_before, hips).y;
}

static void smooth_pace(gt_feet *feet) {
    gt_smoother *smoother = &feet->smoother;
    for (int i = 0; i < feet->step_count; i++)
        smoother->values[i].y = feet->body_steps[i].pace;
    gt_smoother_even(smoother, STEP_SPAN / feet->step);
    for (int i = 0; i < feet->step_count; i++)
        feet->body_steps[i].pace = gt_max(smoother->values[i].y, LEAST_PACE * feet->input->height);
}

/* Sets each step's heading frame from the changes of yaw, which the smoother holds. If the
 * source itself turns, velocity is smooth only in the turning frame, and only there is it
 * continuous across a cycle's seam. */
static void sum_heading(gt_feet *feet) {
    const gt_vec *yaws = feet->smoother.values;
    double heading = 0;
    double least = 0;
    double most = 0;
    for (int i = 0; i < feet->step_count; i++) {
        heading += yaws[i].x;
        least = gt_min(least, heading);
        most = gt_max(most, heading);
    }
    bool turning = most - least > MAX_HIP_TWIST ||
                   (feet->input->loops && fabs(heading) > feet->input->options.min_turn);
    heading = 0;
    for (int i = 0; i < feet->step_count; i++) {
        feet->body_steps[i].heading =
            turning ? gt_sin_cos(heading + yaws[i].x / 2) : (gt_sincos){0, 1};
        heading += yaws[i].x;
    }
}

/* Speed jumps at each key, so steps that end on the keys measure it exactly. Returns at least as
 * many steps as the options ask for. */
static int count_feet_steps(const gt_analysis_input *input, const gt_poser *poser) {
    const gt_track *densest = NULL;
    for (int i = 0; i < poser->active_count; i++)
        for (int property = 0; property < GT_PROPERTIES; property++) {
            const gt_posed_node *node = &poser->nodes[poser->active[i]];
            const gt_track *track = node->tracks[property];
            if (node->varies[property] && (!densest || track->count > densest->count))
                densest = track;
        }
    int wanted = input->sample_count - 1;
    if (!densest || densest->count < 2) return wanted;
    double frame = (double)densest->times[1] - densest->times[0];
    double frames = (input->to - input->from) / frame;
    double whole = round(frames);
    if (!(whole >= 1 && whole <= wanted && fabs(frames - whole) < KEY_TIME_SLACK)) return wanted;
    return (int)(whole * ceil(wanted / whole - KEY_TIME_SLACK));
}

/* The direction of +Z after the hips' rotation from the standing pose. */
static gt_vec hips_heading(const gt_analysis_input *input, const gt_poser *poser) {
    gt_quat standing = gt_affine_rotation(&input->body.standing.nodes[input->hips].world);
    gt_quat now = gt_affine_rotation(&poser->nodes[input->hips].world);
    return gt_quat_apply(gt_quat_mul(now, gt_quat_inverse(standing)), (gt_vec){0, 0, 1});
}

static gait_status allocate_steps(gt_feet *feet, int steps, gt_arena *arena, gait_error *error) {
    feet->step_count = steps;
    feet->step = (feet->input->to - feet->input->from) / steps;
    feet->body_steps = GT_ARENA_NEW(arena, gt_body_step, steps);
    feet->samples = GT_ARENA_NEW(arena, gt_point_sample, (size_t)feet->point_count * (size_t)steps);
    if (!feet->body_steps || !feet->samples) return GT_NO_MEMORY(error);
    return gt_smoother_init(&feet->smoother, arena, steps, feet->input->loops, error);
}

/* The trunk leans slowly, so it is posed only every TRUNK_SECONDS, and interpolated between. */
static void sample_trunk(gt_feet *feet, gt_poser *poser) {
    const int nodes[] = {feet->input->hips, feet->input->body.figure.head};
    int stride = (int)gt_clamp(TRUNK_SECONDS / feet->step, 1, feet->step_count);
    gt_poser_select(poser, nodes, GT_COUNT(nodes));
    gt_vec before = {0, 0, 0};
    for (int first = 0, end = 0; first < feet->step_count;
         first = end, end = gt_imin(end + stride, feet->step_count)) {
        gt_poser_seek(poser, gt_feet_time(feet, end));
        gt_vec now =
            gt_vec_sub(gt_poser_position(poser, nodes[1]), gt_poser_position(poser, nodes[0]));
        for (int i = first; i < end; i++)
            feet->body_steps[i].trunk =
                gt_vec_floats(gt_vec_lerp(before, now, (i - first + 0.5) / (end - first)));
        before = now;
    }
}

/* Cuts the clip into steps. Sets each sample's position and velocities, and each body step's
 * hips, trunk, heading, pace and `frozen`. */
static gait_status sample_feet(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                               gait_error *error) {
    const gt_analysis_input *input = feet->input;
    int nodes[GT_MAX_CONTACT_POINTS + 1];
    int count = feet->point_count + 1;
    gt_affine *before = GT_ARENA_NEW(scratch, gt_affine, count);
    if (!before) return GT_NO_MEMORY(error);
    for (int i = 0; i < count; i++)
        nodes[i] = i < feet->point_count ? feet->points[i].node : input->hips;
    gt_poser_select(poser, nodes, count);
    GT_TRY(allocate_steps(feet, count_feet_steps(input, poser), arena, error));
    gt_vec heading = {0, 0, 0};
    for (int sample = 0; sample <= feet->step_count; sample++) {
        gt_poser_seek(poser, gt_feet_time(feet, sample));
        heading = gt_vec_add(heading, hips_heading(input, poser));
        if (sample > 0)
            feet->smoother.values[sample - 1].x = sample_one_step(feet, sample - 1, poser, before);
        for (int i = 0; i < count; i++)
            before[i] = poser->nodes[nodes[i]].world;
    }
    feet->mean_hips_yaw = gt_atan2(heading.x, heading.z);
    sample_trunk(feet, poser);
    smooth_pace(feet);
    sum_heading(feet);
    return GAIT_OK;
}

/* A contact point slower than this, in character heights per second, stands on something. */
static const double STANDING_SPEED = 0.12;
/* The ground at either end of a clip is looked for within this many seconds of it. */
static const double END_SEARCH_SECONDS = 0.6;
/* Feet that move relative to the hips faster than this, in character heights per second, are
 * taking steps. */
static const double STEPPING_SPEED = 0.05;

static gait_status read_and_fit_feet(gt_feet *feet, gt_arena *arena, gt_arena *scratch,
                                     gait_error *error) {
    const gt_analysis_input *input = feet->input;
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, scratch, input->scene, input->animation, &input->ground, error));
    GT_TRY(gt_feet_find(feet, &poser, arena, scratch, error));
    if (!feet->point_count || input->sample_count < 2) return GAIT_OK;
    GT_TRY(sample_feet(feet, &poser, arena, scratch, error));
    GT_TRY(gt_feet_score(feet, scratch, error));
    gt_feet_thaw_flights(feet);
    gt_feet_fit(feet);
    return GAIT_OK;
}

gait_status gt_feet_read(const gt_analysis_input *input, gt_arena *arena, gt_feet **feet,
                         gait_error *error) {
    *feet = GT_ARENA_NEW(arena, gt_feet, 1);
    if (!*feet) return GT_NO_MEMORY(error);
    (*feet)->input = input;
    if (input->hips == GAIT_NONE) return GAIT_OK;
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = read_and_fit_feet(*feet, arena, &scratch, error);
    gt_arena_free(&scratch);
    return status;
}

const gt_contact *gt_feet_contacts(const gt_feet *feet, int *count) {
    *count = feet->foot_count;
    return feet->contacts;
}

bool gt_feet_take_steps(const gt_feet *feet) {
    double distance = 0;
    for (int point = 0; point < feet->point_count; point++)
        for (int i = 0; i < feet->step_count; i++)
            distance += gt_vec_distance(gt_vec_from(gt_feet_samples(feet, point)[i].velocity),
                                        gt_vec_from(feet->body_steps[i].hips_velocity));
    return distance > STEPPING_SPEED * feet->input->height * feet->point_count * feet->step_count;
}

void gt_feet_add_travel(const gt_feet *feet, gt_keys *trace) {
    gt_vec offset = {0, 0, 0};
    for (int key = 0, step = 0; key < trace->count; key++) {
        for (; step < feet->step_count && gt_feet_time(feet, step + 1) <= trace->times[key]; step++)
            offset = gt_vec_add(offset, gt_vec_scale(feet->body_steps[step].velocity, feet->step));
        trace->keys[key].x += offset.x;
        trace->keys[key].z += offset.z;
    }
}

/* The height of the lowest contact point at the first step in which some point stands still. The
 * search begins at step `start` and goes in the direction `inwards` (1 or -1). Returns NAN if no
 * point stands near that end. */
static double ground_near(const gt_feet *feet, int start, int inwards) {
    int steps = (int)gt_clamp(END_SEARCH_SECONDS / feet->step, 1, feet->step_count);
    for (int i = 0; i < steps; i++) {
        int step = start + inwards * i;
        double lowest = INFINITY;
        double slowest = INFINITY;
        for (int point = 0; point < feet->point_count; point++) {
            const gt_point_sample *sample = &gt_feet_samples(feet, point)[step];
            lowest = gt_min(lowest, sample->position.y);
            slowest = gt_min(slowest, gt_vec_length(gt_vec_from(sample->velocity)));
        }
        if (slowest < STANDING_SPEED * feet->input->height) return lowest;
    }
    return NAN;
}

bool gt_feet_ground_rise(const gt_feet *feet, double *rise) {
    if (feet->step_count == 0) return false;
    double found = ground_near(feet, feet->step_count - 1, -1) - ground_near(feet, 0, 1);
    if (isnan(found)) return false;
    *rise = found;
    return true;
}
