/* Follows a route by giving it to a matching node as the trajectory to match, and by pulling the
 * actor gently towards where it should be. */
#include "control/follower.h"

#include "core/error.h"
#include "core/memory.h"

#include <gait/leg_nodes.h>
#include <gait/match.h>

#include <math.h>

#define FOLLOWER_DEGREE (3.14159265358979323846 / 180)
#define FOLLOWER_FULL_TURN (360 * FOLLOWER_DEGREE)
#define FOLLOWER_SECTOR (FOLLOWER_FULL_TURN / GT_FOLLOWER_SECTORS)

enum { FOLLOWER_NODE }; /* The matching node is the graph's first. */

/* Seconds from now at which the route is sampled. They are dense where features usually lie. */
static const double FOLLOWER_WAYPOINT_TIMES[] = {
    -10, -3,  -2,      -1.5, -1,  -0.75, -0.5, -0.25, 0,   0.1, 0.2, 1.0 / 3, 0.4,
    0.5, 0.6, 2.0 / 3, 0.8,  0.9, 1,     1.1,  1.25,  1.5, 2,   3,   5,       10};
/* The route's heading is a central difference over this many seconds each way. It has none where it
 * moves less than the distance, which is in character heights. */
static const double FOLLOWER_HEADING_SECONDS = 0.1;
static const double FOLLOWER_HEADING_DISTANCE = 0.002;
/* Seconds in which the trajectory leads from the actor back to the route. */
static const double FOLLOWER_REJOIN_SECONDS = 0.5;
/* The pull is the velocity that the actor lacks, plus its distance from the route times this rate
 * (per second). It eases in at twice the rate. It is limited to a fraction of the actor's speed,
 * which longer and shorter strides can hide. */
static const double FOLLOWER_PULL_RATE = 3;
static const double FOLLOWER_PULL_LIMIT = 0.35;
/* Seconds over which a clip's direction of travel is measured: longer than a sway or a side step.
 */
static const double FOLLOWER_TRAVEL_SECONDS = 0.75;
/* A sector is usable if it reaches this fraction of the wanted speed. Warping makes up the rest. */
static const double FOLLOWER_USABLE_SPEED = 0.5;
/* Matching can alternate between directions that are this far apart, such as ahead and sideways. */
static const double FOLLOWER_WIDEST_GAP = 105 * FOLLOWER_DEGREE;

static void follower_measure_sectors(gt_follower *follower, const gait_database *database) {
    const gait_clip *clip;
    double time;
    bool mirrored;
    for (int pose = 0; (clip = gait_database_pose(database, pose, &time, &mirrored)); pose++) {
        double end = time + FOLLOWER_TRAVEL_SECONDS;
        if (!gait_clip_loops(clip)) end = fmin(end, gait_clip_to(clip));
        gait_delta step = gait_motion_delta(gait_clip_motion(clip), time, end);
        /* The chord of an arc deviates from its first tangent by half of the arc's yaw. */
        double angle =
            (atan2(step.x, step.z) - step.yaw / 2 - follower->front) * (mirrored ? -1 : 1);
        long sector = lround(remainder(angle, FOLLOWER_FULL_TURN) / FOLLOWER_SECTOR);
        double *top =
            &follower->sector_speeds[(sector + GT_FOLLOWER_SECTORS) % GT_FOLLOWER_SECTORS];
        double speed = hypot(step.x, step.z) / FOLLOWER_TRAVEL_SECONDS;
        *top = fmax(*top, speed);
        follower->top_speed = fmax(follower->top_speed, speed);
    }
}

/* The smallest change of yaw that lets the clips travel at this angle from the body's facing, at
 * about this speed. It is 0 if they can already. */
static double follower_yaw_concession(const gt_follower *follower, double angle, double speed) {
    /* The angles to the nearest usable sector on each side. */
    double left = INFINITY;
    double right = INFINITY;
    for (int i = 0; i < GT_FOLLOWER_SECTORS; i++) {
        if (follower->sector_speeds[i] < FOLLOWER_USABLE_SPEED * fmin(speed, follower->top_speed))
            continue;
        double apart = remainder(i * FOLLOWER_SECTOR - angle, FOLLOWER_FULL_TURN);
        if (apart < 0) apart += FOLLOWER_FULL_TURN;
        left = fmin(left, apart);
        right = fmin(right, FOLLOWER_FULL_TURN - apart);
    }
    if (left + right <= FOLLOWER_WIDEST_GAP) return 0;
    /* A bias of half a sector keeps a tie, as between forwards and backwards, from flickering. */
    return left < right + copysign(FOLLOWER_SECTOR / 2, -sin(angle)) ? -left : right;
}

static bool follower_lacks_facing(gait_dvec3 direction) {
    return direction.x == 0 && direction.z == 0;
}

/* The direction to face at a time. It is zero where the route stands still and has no yaw. Keeping
 * to the route comes before its yaw. */
static gait_dvec3 follower_facing(const gt_follower *follower, double time) {
    gait_delta from = gt_route_sample(follower->route, time - FOLLOWER_HEADING_SECONDS);
    gait_delta to = gt_route_sample(follower->route, time + FOLLOWER_HEADING_SECONDS);
    double x = to.x - from.x;
    double z = to.z - from.z;
    double distance = hypot(x, z);
    bool moves = distance > FOLLOWER_HEADING_DISTANCE * follower->height;
    if (!follower->route->has_yaw) return moves ? (gait_dvec3){x, 0, z} : (gait_dvec3){0, 0, 0};
    double yaw = gt_route_sample(follower->route, time).yaw;
    if (moves)
        yaw += follower_yaw_concession(follower, atan2(x, z) - yaw,
                                       distance / (2 * FOLLOWER_HEADING_SECONDS));
    return (gait_dvec3){sin(yaw), 0, cos(yaw)};
}

static gait_delta follower_actor(const gt_follower *follower) {
    gait_place transform = gait_mover_place(gait_character_mover(follower->character));
    return (gait_delta){transform.position.x, transform.position.y, transform.position.z,
                        2 * atan2(transform.rotation.y, transform.rotation.w)};
}

static gait_status follower_set_trajectory(const gt_follower *follower, double now,
                                           gait_error *error) {
    gait_waypoint waypoints[GT_COUNT(FOLLOWER_WAYPOINT_TIMES)];
    gait_delta actor = follower_actor(follower);
    gait_delta here = gt_route_sample(follower->route, now);
    gait_dvec3 current = {sin(actor.yaw + follower->front), 0, cos(actor.yaw + follower->front)};
    for (int i = 0; i < GT_COUNT(waypoints); i++) {
        double time = FOLLOWER_WAYPOINT_TIMES[i];
        gait_delta at = gt_route_sample(follower->route, now + time);
        gait_dvec3 facing = follower_facing(follower, now + time);
        if (follower_lacks_facing(facing)) facing = time > 0 ? waypoints[i - 1].facing : current;
        double offset = fmax(1 - fmax(time, 0) / FOLLOWER_REJOIN_SECONDS, 0);
        gait_dvec3 position = {at.x + (actor.x - here.x) * offset, actor.y,
                               at.z + (actor.z - here.z) * offset};
        waypoints[i] = (gait_waypoint){time, position, facing};
    }
    gait_trajectory *trajectory = gait_character_trajectory(follower->character, FOLLOWER_NODE);
    GT_TRY(gait_trajectory_set_waypoints(trajectory, waypoints, GT_COUNT(waypoints), error));
    if (!follower->route->has_yaw) return GAIT_OK;
    return gait_trajectory_set_facing(trajectory, follower_facing(follower, now), error);
}

static void follower_pull(gt_follower *follower, double now) {
    double dt = follower->dt;
    gait_mover *mover = gait_character_mover(follower->character);
    gait_place transform = gait_mover_place(mover);
    gait_delta here = gt_route_sample(follower->route, now);
    gait_delta before = gt_route_sample(follower->route, now - dt);
    gait_dvec3 played = gait_mover_real_velocity(mover);
    double x = (here.x - transform.position.x) * FOLLOWER_PULL_RATE +
               ((here.x - before.x) / dt - played.x);
    double z = (here.z - transform.position.z) * FOLLOWER_PULL_RATE +
               ((here.z - before.z) / dt - played.z);
    double limit = FOLLOWER_PULL_LIMIT * hypot(played.x, played.z);
    double fraction = hypot(x, z) > limit ? limit / hypot(x, z) : 1;
    double easing = 1 - exp(-2 * FOLLOWER_PULL_RATE * dt);
    follower->pull.x += (x * fraction - follower->pull.x) * easing;
    follower->pull.z += (z * fraction - follower->pull.z) * easing;
    transform.position.x += follower->pull.x * dt;
    transform.position.z += follower->pull.z * dt;
    gait_mover_set_place(mover, transform, NULL);
}

static void follower_measure_error(gt_follower *follower, double now, gait_delta actor) {
    gait_delta here = gt_route_sample(follower->route, now);
    follower->last_error = hypot(here.x - actor.x, here.z - actor.z) / follower->height;
    follower->error_sum += follower->last_error;
    if (follower->last_error > follower->worst_error) {
        follower->worst_error = follower->last_error;
        follower->worst_time = now;
    }
    if (follower->route->has_yaw && cos(here.yaw - actor.yaw - follower->front) <
                                        cos(GT_FOLLOWER_YAW_LIMIT * FOLLOWER_DEGREE)) {
        if (follower->misfacing_seconds == 0) follower->first_misfacing = now;
        follower->misfacing_seconds += follower->dt;
    }
}

gait_status gt_follower_step(gt_follower *follower, int frame, gait_pose *pose, gait_delta *actor,
                             gait_error *error) {
    double now = frame * follower->dt;
    GT_TRY(follower_set_trajectory(follower, frame > 0 ? now - follower->dt : 0, error));
    GT_TRY(gait_character_tick(follower->character, frame > 0 ? follower->dt : 0, NULL, error));
    if (frame > 0) follower_pull(follower, now);
    *actor = follower_actor(follower);
    follower_measure_error(follower, now, *actor);
    return gait_character_pose(follower->character, pose, error);
}

/* The actor starts on the route's first point, facing the direction in which it first moves. */
static gait_place follower_start_transform(const gt_follower *follower) {
    const gt_timed_route *route = follower->route;
    gait_delta at = gt_route_sample(route, 0);
    gait_dvec3 facing = follower_facing(follower, 0);
    for (int i = 1; i < route->count && follower_lacks_facing(facing); i++)
        facing = (gait_dvec3){route->points[i].x - at.x, 0, route->points[i].z - at.z};
    double yaw = atan2(facing.x, facing.z) - follower->front;
    return (gait_place){{at.x, 0, at.z}, {0, sin(yaw / 2), 0, cos(yaw / 2)}};
}

gait_status gt_follower_start(gt_follower *follower, const gt_timed_route *route, double dt,
                              const gait_skeleton *skeleton, const gait_database *database,
                              const gait_legs *legs, const gait_allocator *allocator,
                              gait_error *error) {
    *follower = (gt_follower){.route = route,
                              .dt = dt,
                              .height = gait_skeleton_height(skeleton),
                              .front = gait_database_facing(database)};
    if (route->has_yaw) follower_measure_sectors(follower, database);

    /* A route must be kept to, so error warping goes further than it does for a player's stick. */
    gait_matching_options options;
    gait_matching_options_init(&options, sizeof options);
    options.warp_rate = 180 * FOLLOWER_DEGREE;
    options.warp_angle = 180 * FOLLOWER_DEGREE;
    options.warp_pace = 1.25;

    GT_TRY(gait_graph_create(NULL, allocator, &follower->graph, error));
    GT_TRY(gait_graph_add_matching(follower->graph, database, &options, NULL, error));
    if (legs) {
        GT_TRY(gait_graph_add_leg_warp(follower->graph, legs, NULL, NULL, error));
        GT_TRY(gait_graph_add_foot_lock(follower->graph, legs, NULL, error));
    }
    GT_TRY(gait_graph_finish(follower->graph, FOLLOWER_NODE, error));
    GT_TRY(gait_character_create(follower->graph, allocator, &follower->character, error));
    return gait_mover_set_place(gait_character_mover(follower->character),
                                follower_start_transform(follower), error);
}

void gt_follower_stop(gt_follower *follower) {
    gait_character_destroy(follower->character);
    gait_graph_destroy(follower->graph);
}
