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

static const gait_trajectory_options TRAJECTORY_DEFAULTS = {.size = sizeof TRAJECTORY_DEFAULTS,
                                                            .speed = GAIT_AUTO,
                                                            .move_response = 6,
                                                            .turn_response = 8,
                                                            .acceleration = GAIT_AUTO,
                                                            .braking = GAIT_AUTO,
                                                            .friction = 2,
                                                            .turn_rate = 2 * GT_PI,
                                                            .speed_behind = 1};

typedef struct full_trajectory {
    gait_trajectory trajectory;
    gt_trajectory_sample samples[GT_HISTORY + GAIT_MAX_WAYPOINTS];
} full_trajectory;

typedef struct owned_trajectory {
    full_trajectory full;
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
    GT_CHECK_FIELD(o, move_response, 0.01, MAX_TRAJECTORY_VALUE, error);
    GT_CHECK_FIELD(o, turn_response, 0.01, MAX_TRAJECTORY_VALUE, error);
    GT_CHECK_FIELD(o, turn_rate, 0, MAX_TRAJECTORY_VALUE, error);
    GT_CHECK_FIELD(o, speed_behind, 0, 1, error);
    GT_CHECK_FIELD(o, prediction, 0, GAIT_PREDICTION_MOVEMENT, error);
    GT_CHECK_FIELD(o, profile_count, 0, o->profiles ? GAIT_MAX_PROFILES : 0, error);
    for (int i = 0; i < o->profile_count; i++) {
        const gait_input_profile *profile = &o->profiles[i];
        GT_CHECK_FIELD(profile, from, 0, 1, error);
        GT_CHECK_FIELD(profile, to, profile->from, MAX_TRAJECTORY_VALUE, error);
        GT_CHECK_FIELD(profile, speed, 0, 100, error);
        GT_CHECK_FIELD(profile, move_response, 0.01, 100, error);
        GT_CHECK_FIELD(profile, turn_response, 0.01, 100, error);
    }
    return GAIT_OK;
}

static void apply_trajectory_options(gait_trajectory *t, const gait_trajectory_options *o) {
    t->speed = o->speed == GAIT_AUTO ? t->auto_speed : o->speed;
    double automatic = gt_max(2 * t->speed, MIN_TRAJECTORY_VALUE);
    t->acceleration = o->acceleration == GAIT_AUTO ? automatic : o->acceleration;
    t->braking = o->braking == GAIT_AUTO ? automatic : o->braking;
    t->move_response = o->move_response;
    t->turn_response = o->turn_response;
    t->friction = o->friction;
    t->turn_rate = o->turn_rate;
    t->speed_behind = o->speed_behind;
    t->prediction = (int)o->prediction;
    t->keep_facing = o->keep_facing != 0;
    t->profile_count = o->profile_count;
    for (int i = 0; i < o->profile_count; i++)
        t->profiles[i] = o->profiles[i];
}

void gt_trajectory_init(gait_trajectory *trajectory, gt_trajectory_room room, double auto_speed) {
    memset(trajectory, 0, sizeof *trajectory);
    trajectory->room = room;
    trajectory->auto_speed = auto_speed;
    apply_trajectory_options(trajectory, &TRAJECTORY_DEFAULTS);
}

/* Whether restored options pass the same checks as when they were set. */
static bool trajectory_options_are_valid(const gait_trajectory *t) {
    if (!gt_in_range(t->prediction, 0, GAIT_PREDICTION_MOVEMENT)) return false;
    gait_trajectory_options options = TRAJECTORY_DEFAULTS;
    options.move_response = t->move_response;
    options.turn_response = t->turn_response;
    options.friction = t->friction;
    options.turn_rate = t->turn_rate;
    options.speed_behind = t->speed_behind;
    options.profiles = t->profiles;
    options.profile_count = t->profile_count;
    /* These may come from GAIT_AUTO, which doubles the speed. */
    return check_trajectory_options(&options, NULL) == GAIT_OK &&
           gt_in_range(t->speed, 0, MAX_TRAJECTORY_VALUE) &&
           gt_in_range(t->auto_speed, 0, MAX_TRAJECTORY_VALUE) &&
           gt_in_range(t->acceleration, MIN_TRAJECTORY_VALUE, 2 * MAX_TRAJECTORY_VALUE) &&
           gt_in_range(t->braking, MIN_TRAJECTORY_VALUE, 2 * MAX_TRAJECTORY_VALUE) &&
           gt_in_range(t->keep_facing, 0, 1);
}

static bool trajectory_sample_is_valid(const gt_trajectory_sample *stop) {
    return gt_is_moderate(stop->time) && gt_vec_is_moderate(stop->position) &&
           gt_vec_is_moderate(gt_vec_from(stop->facing));
}

/* Samples beyond each count are written before they are read, so they may hold anything. */
bool gt_trajectory_is_valid(const char *bytes, gt_trajectory_room room) {
    full_trajectory saved;
    const gait_trajectory *t = &saved.trajectory;
    memcpy(&saved, bytes, sizeof *t + gt_trajectory_samples_size(room));
    if (t->room.ahead != room.ahead || t->room.behind != room.behind ||
        !gt_in_range(t->steering, GT_STEER_BY_STICK, GT_STEER_BY_WAYPOINTS) ||
        !gt_in_range(t->ahead_count, t->steering != GT_STEER_BY_STICK, room.ahead) ||
        !gt_is_index(t->segment,
                     t->steering == GT_STEER_BY_PATH ? t->ahead_count : GAIT_MAX_WAYPOINTS) ||
        !gt_in_range(t->behind_count, 0, room.behind) ||
        !gt_is_index(t->newest, gt_imax(room.behind, 1)))
        return false;
    for (int i = 0; i < t->ahead_count; i++)
        if (!trajectory_sample_is_valid(&gt_samples_ahead(t)[i])) return false;
    for (int i = 0; i < t->behind_count; i++)
        if (!trajectory_sample_is_valid(gt_past_sample(t, i))) return false;
    return trajectory_options_are_valid(t) && gt_is_duration(t->clock) &&
           gt_vec_is_moderate(t->stick) && gt_vec_is_moderate(t->strafe) &&
           gt_vec_is_moderate(t->heading) && gt_vec_is_moderate(t->simulated.velocity) &&
           gt_vec_is_moderate(t->simulated.acceleration) &&
           gt_vec_is_moderate(t->simulated.facing) && gt_is_moderate(t->simulated.yaw_rate);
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
    gt_trajectory_init(&made.full.trajectory, GT_FULL_TRAJECTORY, 1);
    GT_TRY(gait_trajectory_configure(&made.full.trajectory, options, error));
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
    trajectory->stick = stick;
    if (gt_vec_length(stick) > 0) trajectory->heading = stick;
    return GAIT_OK;
}

gait_status gait_trajectory_set_facing(gait_trajectory *trajectory, gait_dvec3 facing,
                                       gait_error *error) {
    GT_TRY(check_trajectory_vector(trajectory, facing, "the facing", error));
    trajectory->strafe = facing;
    return GAIT_OK;
}

static gait_status check_room_ahead(const gait_trajectory *trajectory, gait_error *error) {
    if (!trajectory) return GT_BAD_ARGUMENT(error, "no trajectory");
    if (trajectory->room.ahead > 0) return GAIT_OK;
    return GT_BAD_ARGUMENT(error,
                           "the trajectory takes only a stick: its node has `stick_only` set");
}

gait_status gait_trajectory_set_path(gait_trajectory *trajectory, const gait_dvec3 *points,
                                     int count, gait_error *error) {
    if (!points) return GT_BAD_ARGUMENT(error, "no points");
    GT_TRY(check_room_ahead(trajectory, error));
    GT_TRY(gt_check_within(count, 1, GAIT_MAX_WAYPOINTS, "the number of points", error));
    for (int i = 0; i < count; i++)
        GT_TRY(check_trajectory_vector(trajectory, points[i], "a point of the path", error));
    for (int i = 0; i < count; i++)
        gt_samples_ahead(trajectory)[i] = (gt_trajectory_sample){.position = points[i]};
    trajectory->steering = GT_STEER_BY_PATH;
    trajectory->ahead_count = count;
    trajectory->segment = 0;
    return GAIT_OK;
}

gait_status gait_trajectory_set_waypoints(gait_trajectory *trajectory,
                                          const gait_waypoint *waypoints, int count,
                                          gait_error *error) {
    if (!waypoints) return GT_BAD_ARGUMENT(error, "no waypoints");
    GT_TRY(check_room_ahead(trajectory, error));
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
        gt_samples_ahead(trajectory)[i] =
            (gt_trajectory_sample){.time = trajectory->clock + waypoints[i].time,
                                   .position = waypoints[i].position,
                                   .facing = gt_vec_floats(gt_vec_unit(facing))};
    }
    trajectory->steering = GT_STEER_BY_WAYPOINTS;
    trajectory->ahead_count = count;
    return GAIT_OK;
}
