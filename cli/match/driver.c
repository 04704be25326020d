#include "match/driver.h"

#include "base/memory.h"
#include "text/numbers.h"

#include <math.h>

enum { MATCHING }; /* the first node */

/* The seconds from now at which the node is shown the route: closely where features usually lie. */
static const double SHOWN[] = {-10, -3,  -2,      -1.5, -1,  -0.75, -0.5,    -0.25, 0,
                               0.1, 0.2, 1.0 / 3, 0.4,  0.5, 0.6,   2.0 / 3, 0.8,   0.9,
                               1,   1.1, 1.25,    1.5,  2,   3,     5,       10};

/* Seconds each way over which the route shows its heading, and the least way that does, in heights.
 */
static const double HEADING_SECONDS = 0.1, LEAST_WAY = 0.002;

/* Seconds in which the way that the node is shown leads from the actor back to the route. */
static const double REJOIN = 0.5;

/* The actor is also drawn onto the route: by the speed that it lacks, and by its distance at this
 * rate a second. The pull eases in at twice that, and is at most a share of the actor's speed,
 * which longer and shorter strides hide. */
static const double PULL_RATE = 3, MOST_PULL = 0.35;

/* A route leaves no choice, so error warping goes further than it does for a player's stick. */
static const double WARP_RATE = 180 * DEGREE, WARP_PACE = 1.25;

static bool is_zero(gait_dvec3 direction) {
    return direction.x == 0 && direction.z == 0;
}

/* The way that the route faces at a time; zero where it stands and has no yaw. A yaw gives way
 * as far as it must for the clips to keep to the route. */
static gait_dvec3 facing_at(const driver *d, double time) {
    gait_delta from = route_at(d->route, time - HEADING_SECONDS),
               to = route_at(d->route, time + HEADING_SECONDS);
    double x = to.x - from.x, z = to.z - from.z, way = hypot(x, z);
    bool moves = way > LEAST_WAY * d->height;
    if (!d->route->has_yaw) return moves ? (gait_dvec3){x, 0, z} : (gait_dvec3){0, 0, 0};
    double yaw = route_at(d->route, time).yaw;
    if (moves) yaw += bearings_turn(&d->travels, atan2(x, z) - yaw, way / (2 * HEADING_SECONDS));
    return (gait_dvec3){sin(yaw), 0, cos(yaw)};
}

static gait_delta actor_of(const driver *d) {
    gait_place place = gait_mover_place(gait_character_mover(d->character));
    return (gait_delta){place.position.x, place.position.y, place.position.z,
                        2 * atan2(place.rotation.y, place.rotation.w)};
}

static gait_status show_route(const driver *d, double now, gait_error *error) {
    gait_waypoint ahead[COUNT_OF(SHOWN)];
    gait_delta actor = actor_of(d), here = route_at(d->route, now);
    gait_dvec3 own = {sin(actor.yaw + d->front), 0, cos(actor.yaw + d->front)};
    for (int i = 0; i < COUNT_OF(SHOWN); i++) {
        gait_delta at = route_at(d->route, now + SHOWN[i]);
        gait_dvec3 facing = facing_at(d, now + SHOWN[i]);
        if (is_zero(facing)) facing = SHOWN[i] > 0 ? ahead[i - 1].facing : own;
        double off = fmax(1 - fmax(SHOWN[i], 0) / REJOIN, 0);
        ahead[i] = (gait_waypoint){
            SHOWN[i],
            {at.x + (actor.x - here.x) * off, actor.y, at.z + (actor.z - here.z) * off},
            facing};
    }
    gait_trajectory *trajectory = gait_character_trajectory(d->character, MATCHING);
    gait_status status = gait_trajectory_set_waypoints(trajectory, ahead, COUNT_OF(ahead), error);
    return status == GAIT_OK && d->route->has_yaw
               ? gait_trajectory_set_facing(trajectory, facing_at(d, now), error)
               : status;
}

static void draw_onto_route(driver *d, double now) {
    gait_mover *mover = gait_character_mover(d->character);
    gait_place place = gait_mover_place(mover);
    gait_delta here = route_at(d->route, now), before = route_at(d->route, now - d->dt);
    gait_dvec3 played = gait_mover_real_velocity(mover);
    double x = (here.x - place.position.x) * PULL_RATE + ((here.x - before.x) / d->dt - played.x);
    double z = (here.z - place.position.z) * PULL_RATE + ((here.z - before.z) / d->dt - played.z);
    double most = MOST_PULL * hypot(played.x, played.z),
           share = hypot(x, z) > most ? most / hypot(x, z) : 1;
    double eased = 1 - exp(-2 * PULL_RATE * d->dt);
    d->pull.x += (x * share - d->pull.x) * eased, d->pull.z += (z * share - d->pull.z) * eased;
    place.position.x += d->pull.x * d->dt, place.position.z += d->pull.z * d->dt;
    gait_mover_set_place(mover, place, NULL);
}

gait_status driver_perform(void *context, int frame, gait_pose *pose, gait_delta *actor,
                           gait_error *error) {
    driver *d = context;
    double now = frame * d->dt;
    gait_status status = show_route(d, frame > 0 ? now - d->dt : 0, error);
    if (status == GAIT_OK)
        status = gait_character_tick(d->character, frame > 0 ? d->dt : 0, NULL, error);
    if (status != GAIT_OK) return status;
    if (frame > 0) draw_onto_route(d, now);
    *actor = actor_of(d);
    gait_delta here = route_at(d->route, now);
    double stray = hypot(here.x - actor->x, here.z - actor->z) / d->height;
    d->stray_sum += stray;
    d->last_stray = stray;
    if (stray > d->worst_stray) d->worst_stray = stray, d->worst_time = now;
    if (d->route->has_yaw && cos(here.yaw - actor->yaw - d->front) < cos(ASKEW * DEGREE)) {
        if (d->askew_seconds == 0) d->first_askew = now;
        d->askew_seconds += d->dt;
    }
    return gait_character_pose(d->character, pose, error);
}

/* At the route's first point, facing the way that it first goes. */
static gait_place start_of(const driver *d) {
    gait_delta at = route_at(d->route, 0);
    gait_dvec3 facing = facing_at(d, 0);
    for (int i = 1; i < d->route->count && is_zero(facing); i++)
        facing = (gait_dvec3){d->route->points[i].x - at.x, 0, d->route->points[i].z - at.z};
    double yaw = atan2(facing.x, facing.z) - d->front;
    return (gait_place){{at.x, 0, at.z}, {0, sin(yaw / 2), 0, cos(yaw / 2)}};
}

static gait_status add_legs(driver *d, const document *opened, gait_error *error) {
    const gait_clip **clips =
        (const gait_clip **)allocate((size_t)opened->count, sizeof(const gait_clip *));
    for (int i = 0; i < opened->count; i++)
        clips[i] = opened->clips[i].compiled;
    gait_status status = gait_legs_create(gait_pack_skeleton(opened->pack), clips, opened->count,
                                          NULL, NULL, &d->legs, error);
    if (status == GAIT_ERROR_NOT_FOUND) return GAIT_OK;
    if (status == GAIT_OK) status = gait_graph_add_leg_warp(d->graph, d->legs, NULL, NULL, error);
    return status == GAIT_OK ? gait_graph_add_foot_lock(d->graph, d->legs, NULL, error) : status;
}

bool driver_start(driver *driving, const document *opened, const route *way, double dt,
                  const settings *flags) {
    *driving = (driver){
        .route = way, .dt = dt, .height = gait_skeleton_height(gait_pack_skeleton(opened->pack))};
    driving->front = gait_database_facing(gait_pack_database(opened->pack, 0));
    if (way->has_yaw) driving->travels = bearings_of(gait_pack_database(opened->pack, 0));
    gait_matching_options options;
    gait_matching_options_init(&options, sizeof options);
    options.warp_rate = WARP_RATE, options.warp_angle = 180 * DEGREE, options.warp_pace = WARP_PACE;
    gait_error error;

    gait_status status = gait_graph_create(NULL, NULL, &driving->graph, &error);
    if (status == GAIT_OK)
        status = gait_graph_add_matching(driving->graph, gait_pack_database(opened->pack, 0),
                                         &options, NULL, &error);
    if (status == GAIT_OK && !setting_on(flags, "no-lock"))
        status = add_legs(driving, opened, &error);
    if (status == GAIT_OK) status = gait_graph_finish(driving->graph, MATCHING, &error);
    if (status == GAIT_OK)
        status = gait_character_create(driving->graph, NULL, &driving->character, &error);
    if (status == GAIT_OK)
        status = gait_mover_set_place(gait_character_mover(driving->character), start_of(driving),
                                      &error);
    return check(opened->path, status, &error);
}

void driver_stop(driver *driving) {
    gait_character_destroy(driving->character);
    gait_graph_destroy(driving->graph);
    gait_legs_destroy(driving->legs);
}
