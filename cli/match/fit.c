#include "match/fit.h"

#include "base/report.h"
#include "files/paths.h"
#include "text/numbers.h"

#include <gait/gait.h>

#include <math.h>

/* In metres: the height of a person, and of the largest character that is taken to be in metres
 * only because its format says so. */
static const double SHORTEST_PERSON = 1, TALLEST_PERSON = 2.6, TALLEST_CREATURE = 10;

/* In character heights: the most that hips bob and crouch on level ground. */
static const double BOBBING = 0.25;

/* Heights from the origin beyond which a float key is coarser than 0.0005 heights. */
static const double FLOAT_REACH = 4096;

/* Heights a second: a tenth of a walk. A route that never reaches it, nor that fraction of the
 * clips' top speed, is in other units. One that spans less than ROUNDING heights is meant to stand.
 */
static const double CRAWLING = 0.07, SLOWEST_FRACTION = 0.1, ROUNDING = 1e-6;

static double height_of(const document *opened) {
    return gait_skeleton_height(gait_pack_skeleton(opened->pack));
}

static double clips_top_speed(const document *opened) {
    gait_database_report report;
    gait_database_report_init(&report, sizeof report);
    gait_database_describe(gait_pack_database(opened->pack, 0), &report);
    return report.fastest;
}

static double top_speed(const route *way) {
    double fastest = 0;
    for (const route_point *at = way->points; at + 1 < way->points + way->count; at++)
        fastest = fmax(fastest, hypot(at[1].x - at->x, at[1].z - at->z) / (at[1].time - at->time));
    return fastest;
}

const char *route_speeds(const route *way, const document *opened) {
    return format("the route's top speed is %.3g units a second and the clips' %.3g, for a "
                  "character %.3g tall",
                  top_speed(way), clips_top_speed(opened), height_of(opened));
}

/* Metres in one of the clips' units, or 0 if that cannot be told. BVH has no unit, and many glTF
 * files are in centimetres although the format says metres. */
static double clip_unit(const document *opened) {
    static const double UNITS[] = {1, 0.01, 0.001};
    double height = height_of(opened);
    for (int i = 0; i < COUNT_OF(UNITS); i++)
        if (height * UNITS[i] >= SHORTEST_PERSON && height * UNITS[i] <= TALLEST_PERSON)
            return UNITS[i];
    return height < TALLEST_CREATURE && !path_is(opened->path, ".bvh") ? 1 : 0;
}

static bool convert(const char *path, route *way, const document *opened) {
    if (way->unit == 0) return true;
    double unit = clip_unit(opened);
    if (unit == 0)
        return FAIL("%s: the header names a unit of length, but the clips' is not known: the "
                    "character is %.3g tall. Give x and z in the clips' units, and name none",
                    path, height_of(opened));
    if (unit != 1)
        notice("%s: the character is %.0f tall, so the route is converted for clips in %s", path,
               height_of(opened), unit == 0.01 ? "centimetres" : "millimetres");
    double scale = way->unit / unit;
    for (route_point *point = way->points; point < way->points + way->count; point++) {
        point->x *= scale;
        point->y *= scale;
        point->z *= scale;
    }
    return true;
}

/* The farthest that the route gets from its first point, along each axis. */
static gait_dvec3 extent_of(const route *way) {
    gait_dvec3 extent = {0, 0, 0};
    for (const route_point *point = way->points; point < way->points + way->count; point++) {
        extent.x = fmax(extent.x, fabs(point->x - way->points->x));
        extent.y = fmax(extent.y, fabs(point->y - way->points->y));
        extent.z = fmax(extent.z, fabs(point->z - way->points->z));
    }
    return extent;
}

/* With Z up a route may be right-handed or left-handed, so it is not turned on a guess. */
static bool check_axes(const char *path, gait_dvec3 extent, double height) {
    if (extent.y <= extent.z || extent.y <= fmin(BOBBING * height, extent.x)) return true;
    return FAIL(
        "%s: y changes by %.3g and z by %.3g, as if z were up; in gait y is up. If z is up, "
        "put -y in the column z (+y from a left-handed program). Then remove the column y",
        path, extent.y, extent.z);
}

static bool check_speed(const char *path, const route *way, const document *opened,
                        gait_dvec3 extent) {
    double height = height_of(opened);
    double fastest = clips_top_speed(opened);
    if (hypot(extent.x, extent.z) <= ROUNDING * height) return true;
    if (top_speed(way) < fmin(CRAWLING * height, SLOWEST_FRACTION * fastest))
        return FAIL("%s: the route is too slow to take a step: %s. If it is in other units, name "
                    "them in the header, as in \"time (ms),x (m),z (m)\"",
                    path, route_speeds(way, opened));
    if (fastest < CRAWLING * height && fastest < SLOWEST_FRACTION * top_speed(way))
        return FAIL("%s: none of the clips travels: %s", path, route_speeds(way, opened));
    return true;
}

static void bring_near(const char *path, route *way, double height) {
    route_point first = way->points[0];
    if (hypot(first.x, first.z) <= FLOAT_REACH * height) return;
    for (route_point *point = way->points; point < way->points + way->count; point++) {
        point->x -= first.x;
        point->z -= first.z;
    }
    notice("%s: the route starts too far out for float keys, so the clip starts at the origin; "
           "place it at x %.12g, z %.12g",
           path, first.x, first.z);
}

bool route_fit(const char *path, route *way, const document *opened) {
    if (!convert(path, way, opened)) return false;
    gait_dvec3 extent = extent_of(way);
    if (!check_axes(path, extent, height_of(opened)) || !check_speed(path, way, opened, extent))
        return false;
    bring_near(path, way, height_of(opened));
    return true;
}
