/* Creates and validates a trajectory, and stores its options and gameplay's input. trajectory.c
 * evaluates it. */
#include "move/trajectory.h"

#include "core/checks.h"
#include "core/limits.h"
#include "core/memory.h"
#include "core/sized.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_trajectory_options, unused);

/* Far beyond real use, and safe to multiply and divide by. */
static const double MIN_TRAJECTORY_VALUE = 1e-6;
static const double MAX_TRAJECTORY_VALUE = 1e9;
static const double MAX_TRAJECTORY_LENGTH = 1e15;
static const double MIN_RESPONSE = 0.01;
static const double MAX_PROFILE_FACTOR = 100;

static const gait_trajectory_options TRAJECTORY_DEFAULTS = {.size = sizeof TRAJECTORY_DEFAULTS,
                                                            .speed = GAIT_AUTO,
                                                            .move_response = 6,
                                                            .turn_response = 8,
                                                            .acceleration = GAIT_AUTO,
                                                            .braking = GAIT_AUTO,
                                                            .friction = 2,
                                                            .turn_rate = 2 * GT_PI,
                                                            .speed_behind = 1};

typedef struct owned_trajectory {
    gait_trajectory trajectory;
    gait_allocator allocator;
} owned_trajectory;

void gait_trajectory_options_init(gait_trajectory_options *options, size_t size) {
    gt_sized_init(options, size, &TRAJECTORY_DEFAULTS, sizeof TRAJECTORY_DEFAULTS);
}

static gait_status check_trajectory_options(const gait_trajectory_options *o, gait_error *error) {
    if (o->speed != GAIT_AUTO) GT_CHECK_FIELD(o, speed, 0, MAX_TRAJECTORY_VALUE, error);
    if (o->acceleration != GAIT_AUTO)
        GT_CHECK_FIELD(o, acceleration, MIN_TRAJECTORY_VALUE, MAX_TRAJECTORY_VALUE, error);
    if (o->braking != GAIT_AUTO)
        GT_CHECK_FIELD(o, braking, MIN_TRAJECTORY_VALUE, MAX_TRAJECTORY_VALUE, error);
    if (o->friction != 0)
        GT_CHECK_FIELD(o, friction, MIN_TRAJECTORY_VALUE, MAX_TRAJECTORY_VALUE, error);
    GT_CHECK_FIELD(o, move_response, MIN_RESPONSE, MAX_TRAJECTORY_VALUE, error);
    GT_CHECK_FIELD(o, turn_response, MIN_RESPONSE, MAX_TRAJECTORY_VALUE, error);
    GT_CHECK_FIELD(o, turn_rate, 0, MAX_TRAJECTORY_VALUE, error);
    GT_CHECK_FIELD(o, speed_behind, 0, 1, error);
    GT_CHECK_FIELD(o, prediction, 0, GAIT_PREDICTION_MOVEMENT, error);
    GT_CHECK_FIELD(o, profile_count, 0, o->profiles ? GAIT_MAX_PROFILES : 0, error);
    for (int i = 0; i < o->profile_count; i++) {
        const gait_input_profile *profile = &o->profiles[i];
        GT_CHECK_FIELD(profile, from, 0, 1, error);
        GT_CHECK_FIELD(profile, to, profile->from, MAX_TRAJECTORY_VALUE, error);
        GT_CHECK_FIELD(profile, speed, 0, MAX_PROFILE_FACTOR, error);
        GT_CHECK_FIELD(profile, move_response, MIN_RESPONSE, MAX_PROFILE_FACTOR, error);
        GT_CHECK_FIELD(profile, turn_response, MIN_RESPONSE, MAX_PROFILE_FACTOR, error);
    }
    return GAIT_OK;
}

static void apply_trajectory_options(gait_trajectory *t, const gait_trajectory_options *o) {
    t->speed = o->speed == GAIT_AUTO ? t->auto_speed : (float)o->speed;
    double automatic = gt_max(2.0 * t->speed, MIN_TRAJECTORY_VALUE);
    t->acceleration = (float)(o->acceleration == GAIT_AUTO ? automatic : o->acceleration);
    t->braking = (float)(o->braking == GAIT_AUTO ? automatic : o->braking);
    t->move_response = (float)o->move_response;
    t->turn_response = (float)o->turn_response;
    t->friction = (float)o->friction;
    t->turn_rate = (float)o->turn_rate;
    t->speed_behind = (float)o->speed_behind;
    t->prediction = (uint8_t)o->prediction;
    t->keep_facing = o->keep_facing != 0;
    t->profile_count = (uint8_t)o->profile_count;
    for (int i = 0; i < o->profile_count; i++) {
        const gait_input_profile *given = &o->profiles[i];
        t->profiles[i] =
            (gt_input_profile){(float)given->from, (float)given->to, (float)given->speed,
                               (float)given->move_response, (float)given->turn_response};
    }
}

void gt_trajectory_init(gait_trajectory *trajectory, double auto_speed) {
    memset(trajectory, 0, sizeof *trajectory);
    trajectory->auto_speed = (float)auto_speed;
    apply_trajectory_options(trajectory, &TRAJECTORY_DEFAULTS);
}

/* Whether an option could have been within its limits before it was rounded to a float. */
static bool option_is_within(float value, double low, double high) {
    return value >= (float)low && value <= (float)high;
}

static bool input_profile_is_valid(const gt_input_profile *profile) {
    return option_is_within(profile->from, 0, 1) &&
           option_is_within(profile->to, profile->from, MAX_TRAJECTORY_VALUE) &&
           option_is_within(profile->speed, 0, MAX_PROFILE_FACTOR) &&
           option_is_within(profile->move_response, MIN_RESPONSE, MAX_PROFILE_FACTOR) &&
           option_is_within(profile->turn_response, MIN_RESPONSE, MAX_PROFILE_FACTOR);
}

/* GAIT_AUTO makes the acceleration and the braking twice the speed. */
static bool trajectory_options_are_valid(const gait_trajectory *t) {
    if (t->prediction > GAIT_PREDICTION_MOVEMENT || t->profile_count > GAIT_MAX_PROFILES)
        return false;
    for (int i = 0; i < t->profile_count; i++)
        if (!input_profile_is_valid(&t->profiles[i])) return false;
    return option_is_within(t->speed, 0, MAX_TRAJECTORY_VALUE) &&
           option_is_within(t->auto_speed, 0, MAX_TRAJECTORY_VALUE) &&
           option_is_within(t->acceleration, MIN_TRAJECTORY_VALUE, 2 * MAX_TRAJECTORY_VALUE) &&
           option_is_within(t->braking, MIN_TRAJECTORY_VALUE, 2 * MAX_TRAJECTORY_VALUE) &&
           (t->friction == 0 ||
            option_is_within(t->friction, MIN_TRAJECTORY_VALUE, MAX_TRAJECTORY_VALUE)) &&
           option_is_within(t->move_response, MIN_RESPONSE, MAX_TRAJECTORY_VALUE) &&
           option_is_within(t->turn_response, MIN_RESPONSE, MAX_TRAJECTORY_VALUE) &&
           option_is_within(t->turn_rate, 0, MAX_TRAJECTORY_VALUE) &&
           option_is_within(t->speed_behind, 0, 1) && gt_is_flag(&t->keep_facing);
}

static bool trail_point_is_valid(gt_trail_point point) {
    return gt_is_moderate(point.time) && gt_vec_is_moderate(point.position);
}

bool gt_trajectory_is_valid(const gait_trajectory *trajectory) {
    const gait_trajectory *t = trajectory;
    return t->steering <= GT_STEER_BY_WAYPOINTS &&
           gt_in_range(t->ahead_count, t->steering != GT_STEER_BY_STICK, GAIT_MAX_WAYPOINTS) &&
           t->segment < (t->steering == GT_STEER_BY_PATH ? t->ahead_count : GAIT_MAX_WAYPOINTS) &&
           t->behind_count <= GT_HISTORY && trail_point_is_valid(t->last_ahead) &&
           trail_point_is_valid(t->last_behind) && trajectory_options_are_valid(t) &&
           gt_is_flag(&t->is_stick_held) && gt_floats_are_moderate(&t->heading, 3) &&
           gt_floats_are_moderate(&t->strafe, 3) &&
           gt_floats_are_moderate(&t->simulated, sizeof t->simulated / sizeof(float));
}

gait_status gait_trajectory_configure(gait_trajectory *trajectory,
                                      const gait_trajectory_options *options, gait_error *error) {
    if (!trajectory) return GT_BAD_ARGUMENT(error, "no trajectory");
    gait_trajectory_options chosen = TRAJECTORY_DEFAULTS;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, options, "gait_trajectory_options", error));
    GT_TRY(check_trajectory_options(&chosen, error));
    apply_trajectory_options(trajectory, &chosen);
    return GAIT_OK;
}

gait_status gait_trajectory_create(const gait_trajectory_options *options,
                                   const gait_allocator *allocator, gait_trajectory **trajectory,
                                   gait_error *error) {
    if (!trajectory) return GT_BAD_ARGUMENT(error, "no output pointer for the trajectory");
    *trajectory = NULL;
    owned_trajectory made = {.allocator = gt_allocator(allocator)};
    gt_trajectory_init(&made.trajectory, 1);
    GT_TRY(gait_trajectory_configure(&made.trajectory, options, error));
    *trajectory = gt_copy(allocator, &made, 1, sizeof made);
    return *trajectory ? GAIT_OK : GT_NO_MEMORY(error);
}

void gait_trajectory_destroy(gait_trajectory *trajectory) {
    if (trajectory) gt_free(&((owned_trajectory *)trajectory)->allocator, trajectory);
}

static gait_status check_trajectory_vector(const gait_trajectory *trajectory, gt_vec vector,
                                           const char *what, gait_error *error) {
    if (!trajectory) return GT_BAD_ARGUMENT(error, "no trajectory");
    return gt_vec_length(vector) <= MAX_TRAJECTORY_LENGTH
               ? GAIT_OK
               : GT_BAD_ARGUMENT(error, "%s is not finite", what);
}

gait_status gait_trajectory_set_stick(gait_trajectory *trajectory, gait_dvec3 stick,
                                      gait_error *error) {
    GT_TRY(check_trajectory_vector(trajectory, stick, "the stick", error));
    trajectory->steering = GT_STEER_BY_STICK;
    gait_vec3 rounded = gt_vec_floats(stick);
    trajectory->is_stick_held = rounded.x != 0 || rounded.y != 0 || rounded.z != 0;
    if (trajectory->is_stick_held) trajectory->heading = rounded;
    return GAIT_OK;
}

gait_status gait_trajectory_set_facing(gait_trajectory *trajectory, gait_dvec3 facing,
                                       gait_error *error) {
    GT_TRY(check_trajectory_vector(trajectory, facing, "the facing", error));
    trajectory->strafe = gt_vec_floats(facing);
    return GAIT_OK;
}

static void set_point_ahead(gait_trajectory *trajectory, int index, gt_trail_point point,
                            gt_vec facing) {
    if (index == 0) trajectory->last_ahead = point;
    trajectory->ahead[index] = gt_trail_extend(&trajectory->last_ahead, point, facing);
    trajectory->ahead_count = (uint8_t)(index + 1);
}

gait_status gait_trajectory_set_path(gait_trajectory *trajectory, const gait_dvec3 *points,
                                     int count, gait_error *error) {
    if (!points) return GT_BAD_ARGUMENT(error, "no points");
    if (!trajectory) return GT_BAD_ARGUMENT(error, "no trajectory");
    GT_TRY(gt_check_within(count, 1, GAIT_MAX_WAYPOINTS, "the number of points", error));
    for (int i = 0; i < count; i++)
        GT_TRY(check_trajectory_vector(trajectory, points[i], "a point of the path", error));
    /* A repeated point is dropped, as rounding would make it a tiny leg in any direction. */
    for (int i = 0, kept = 0; i < count; i++)
        if (i == 0 || gt_vec_distance(points[i], points[i - 1]) > 0)
            set_point_ahead(trajectory, kept++, (gt_trail_point){0, points[i]}, (gt_vec){0, 0, 0});
    trajectory->steering = GT_STEER_BY_PATH;
    trajectory->segment = 0;
    return GAIT_OK;
}

gait_status gait_trajectory_set_waypoints(gait_trajectory *trajectory,
                                          const gait_waypoint *waypoints, int count,
                                          gait_error *error) {
    if (!waypoints) return GT_BAD_ARGUMENT(error, "no waypoints");
    if (!trajectory) return GT_BAD_ARGUMENT(error, "no trajectory");
    GT_TRY(gt_check_within(count, 1, GAIT_MAX_WAYPOINTS, "the number of waypoints", error));
    for (int i = 0; i < count; i++) {
        GT_TRY(check_trajectory_vector(trajectory, waypoints[i].position, "a waypoint's position",
                                       error));
        GT_TRY(
            check_trajectory_vector(trajectory, waypoints[i].facing, "a waypoint's facing", error));
        if (!(fabs(waypoints[i].time) <= GT_MAX_SECONDS) ||
            (i > 0 && waypoints[i].time <= waypoints[i - 1].time))
            return GT_BAD_ARGUMENT(error, "waypoint %d: times must rise, and lie within a day", i);
    }
    gt_vec direction = {0, 0, 0}; /* Carried over where the waypoints do not move. */
    for (int i = 0; i < count; i++) {
        gt_vec across = gt_vec_sub(waypoints[gt_imin(i + 1, count - 1)].position,
                                   waypoints[gt_imax(i - 1, 0)].position);
        if (gt_vec_length(across) > 0) direction = across;
        gt_vec facing = gt_vec_length(waypoints[i].facing) > 0 ? waypoints[i].facing : direction;
        set_point_ahead(trajectory, i, (gt_trail_point){waypoints[i].time, waypoints[i].position},
                        facing);
    }
    trajectory->steering = GT_STEER_BY_WAYPOINTS;
    return GAIT_OK;
}
