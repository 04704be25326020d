/* Checks that a route or a stick suits the clips, and that the character kept to its route. */
#include "convert/drive/drive.h"

#include "core/scalar.h"

#include <math.h>

static const double LOST = 0.5;  /* Character heights from the route. */
static const double BRIEFLY = 1; /* Seconds of facing elsewhere, as in a sharp turn. */

/* In metres: the height of a person, and of the largest character that is taken to be in metres
 * only because its format says so. */
static const double SHORTEST_PERSON = 1;
static const double TALLEST_PERSON = 2.6;
static const double TALLEST_CREATURE = 10;

/* In character heights: the most that hips bob and crouch on level ground. */
static const double BOBBING = 0.25;

/* Heights from the origin beyond which a float key is coarser than 0.0005 heights. */
static const double FLOAT_REACH = 4096;

/* CRAWLING is a tenth of a walk, in heights a second. A route that reaches neither it nor
 * SLOWEST_FRACTION of the clips' top speed is in other units. A route that spans less than ROUNDING
 * heights is meant to stand still. */
static const double CRAWLING = 0.07;
static const double SLOWEST_FRACTION = 0.1;
static const double ROUNDING = 1e-6;

static double height_of(const gt_drive *drive) {
    return gait_skeleton_height(gait_pack_skeleton(drive->document->pack));
}

static double top_speed(const gt_timed_route *route) {
    double fastest = 0;
    for (const gt_route_point *at = route->points; at + 1 < route->points + route->count; at++)
        fastest =
            fmax(fastest, gt_hypot(at[1].x - at->x, at[1].z - at->z) / (at[1].time - at->time));
    return fastest;
}

static const char *route_speeds(gait_job *job, const gt_timed_route *route, const gt_drive *drive) {
    return gt_job_format(job,
                         "the route's top speed is %.3g units a second and the clips' %.3g, for a "
                         "character %.3g tall",
                         top_speed(route), gait_controller_run_speed(drive->controller),
                         height_of(drive));
}

/* Metres in one of the clips' units, or 0 if that cannot be told. BVH has no unit, and many glTF
 * files are in centimetres although the format says metres. */
static double clip_unit(const gt_drive *drive) {
    static const double UNITS[] = {1, 0.01, 0.001};
    double height = height_of(drive);
    for (int i = 0; i < GT_COUNT(UNITS); i++)
        if (height * UNITS[i] >= SHORTEST_PERSON && height * UNITS[i] <= TALLEST_PERSON)
            return UNITS[i];
    return height < TALLEST_CREATURE && !gt_file_is(drive->document->path, ".bvh") ? 1 : 0;
}

static bool convert_units(gait_job *job, const char *path, gt_timed_route *route,
                          const gt_drive *drive) {
    if (route->unit == 0) return true;
    double unit = clip_unit(drive);
    if (unit == 0)
        return GT_JOB_FAIL(
            job,
            "%s: the header names a unit of length, but the clips' is not known: the "
            "character is %.3g tall. Give x and z in the clips' units, and name none",
            path, height_of(drive));
    if (unit != 1)
        GT_NOTICE(job, "%s: the character is %.0f tall, so the route is converted for clips in %s",
                  path, height_of(drive), unit == 0.01 ? "centimetres" : "millimetres");
    double scale = route->unit / unit;
    for (gt_route_point *point = route->points; point < route->points + route->count; point++) {
        point->x *= scale;
        point->y *= scale;
        point->z *= scale;
    }
    return true;
}

/* The farthest that the route gets from its first point, along each axis. */
static gait_dvec3 extent_of(const gt_timed_route *route) {
    gait_dvec3 extent = {0, 0, 0};
    for (const gt_route_point *point = route->points; point < route->points + route->count;
         point++) {
        extent.x = fmax(extent.x, fabs(point->x - route->points->x));
        extent.y = fmax(extent.y, fabs(point->y - route->points->y));
        extent.z = fmax(extent.z, fabs(point->z - route->points->z));
    }
    return extent;
}

/* With Z up a route may be right-handed or left-handed, so it is not turned on a guess. */
static bool check_axes(gait_job *job, const char *path, gait_dvec3 extent, double height) {
    if (extent.y <= extent.z || extent.y <= fmin(BOBBING * height, extent.x)) return true;
    return GT_JOB_FAIL(
        job,
        "%s: y changes by %.3g and z by %.3g, as if z were up; in gait y is up. If z is up, "
        "put -y in the column z (+y from a left-handed program). Then remove the column y",
        path, extent.y, extent.z);
}

static bool check_speed(gait_job *job, const char *path, const gt_timed_route *route,
                        const gt_drive *drive, gait_dvec3 extent) {
    double height = height_of(drive);
    double fastest = gait_controller_run_speed(drive->controller);
    if (gt_hypot(extent.x, extent.z) <= ROUNDING * height) return true;
    if (top_speed(route) < fmin(CRAWLING * height, SLOWEST_FRACTION * fastest))
        return GT_JOB_FAIL(
            job,
            "%s: the route is too slow to take a step: %s. If it is in other units, name "
            "them in the header, as in \"time (ms),x (m),z (m)\"",
            path, route_speeds(job, route, drive));
    return true;
}

static void move_near_origin(gait_job *job, const char *path, gt_timed_route *route,
                             double height) {
    gt_route_point first = route->points[0];
    if (gt_hypot(first.x, first.z) <= FLOAT_REACH * height) return;
    for (gt_route_point *point = route->points; point < route->points + route->count; point++) {
        point->x -= first.x;
        point->z -= first.z;
    }
    GT_NOTICE(job,
              "%s: the route starts too far out for float keys, so the clip starts at the origin; "
              "place it at x %.12g, z %.12g",
              path, first.x, first.z);
}

bool gt_route_fit(gait_job *job, const char *path, gt_timed_route *route, const gt_drive *drive) {
    if (!convert_units(job, path, route, drive)) return false;
    gait_dvec3 extent = extent_of(route);
    if (!check_axes(job, path, extent, height_of(drive)) ||
        !check_speed(job, path, route, drive, extent))
        return false;
    move_near_origin(job, path, route, height_of(drive));
    return true;
}

/* A clip that has lost its route is of no use, so none is written. */
bool gt_route_check_followed(gait_job *job, const gt_follower *follower, const gt_drive *drive,
                             int frames, const char *path) {
    if (follower->error_sum / frames <= LOST && follower->last_error <= LOST) return true;
    return GT_JOB_FAIL(
        job,
        "%s: the clips cannot follow this route, and at %s s are %s heights from it: %s. "
        "Check its units",
        path, gt_rounded(job, follower->worst_time, 1), gt_rounded(job, follower->worst_error, 1),
        route_speeds(job, follower->route, drive));
}

static void report_straying(gait_job *job, const gt_follower *follower, const gt_drive *drive,
                            const char *path) {
    if (follower->worst_error <= LOST) return;
    GT_NOTICE(job,
              "%s: near %s s the route is faster or sharper than any clip, so the character is %s "
              "heights from it before it rejoins: %s",
              path, gt_rounded(job, follower->worst_time, 1),
              gt_rounded(job, follower->worst_error, 1), route_speeds(job, follower->route, drive));
}

static void report_misfacing(gait_job *job, const gt_follower *follower, const char *path) {
    if (follower->misfacing_seconds <= BRIEFLY) return;
    GT_NOTICE(
        job,
        "%s: the character cannot turn as fast as the yaw asks: for %s s, first at %s s, it faces "
        "over %d degrees from it",
        path, gt_rounded(job, follower->misfacing_seconds, 1),
        gt_rounded(job, follower->first_misfacing, 1), GT_FOLLOWER_YAW_LIMIT);
}

void gt_route_report(gait_job *job, const gt_follower *follower, const gt_drive *drive) {
    report_straying(job, follower, drive, job->route_path);
    report_misfacing(job, follower, job->route_path);
}

bool gt_stick_check(gait_job *job, const gt_drive *drive) {
    const gt_timed_route *stick = job->route;
    if (!convert_units(job, job->route_path, job->route, drive)) return false;
    double fastest = 0;
    for (const gt_route_point *row = stick->points; row < stick->points + stick->count - 1; row++)
        fastest = fmax(fastest, gt_hypot(row->x, row->z));
    double walk = gait_controller_walk_speed(drive->controller);
    double run = gait_controller_run_speed(drive->controller);
    if (fastest == 0 || (fastest >= SLOWEST_FRACTION * walk && fastest <= run / SLOWEST_FRACTION))
        return true;
    return GT_JOB_FAIL(
        job,
        "%s: the stick's top speed is %.3g units a second, but the clips go from %.3g "
        "to %.3g. Give x and z as a velocity in the clips' units",
        job->route_path, fastest, walk, run);
}
