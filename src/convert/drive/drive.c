/* The job drive: checks that a route suits the clips, records a character that follows it, and
 * polishes the result. */
#include "control/follower.h"
#include "convert/drive/csv.h"
#include "convert/drive/polish.h"

#include <gait/gait.h>

#include <math.h>

static const double DEFAULT_RATE = 60; /* Hz */
/* Seconds. It halves jitter at 7 Hz, and removes 1.5% of a walk's leg swing. */
static const double DEFAULT_SOFTENING = 0.028;
static const double SHORTEST = 0.001;
static const double LONGEST = 24 * 3600; /* The duration of a route, in seconds. */
static const double LOST = 0.5;          /* Character heights from the route. */
static const double BRIEFLY = 1;         /* Seconds of facing elsewhere, as in a sharp turn. */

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

static double height_of(const gt_document *document) {
    return gait_skeleton_height(gait_pack_skeleton(document->pack));
}

static double clips_top_speed(const gt_document *document) {
    gait_database_report report;
    gait_database_report_init(&report, sizeof report);
    gait_database_describe(gait_pack_database(document->pack, 0), &report);
    return report.fastest;
}

static double top_speed(const gt_timed_route *route) {
    double fastest = 0;
    for (const gt_route_point *at = route->points; at + 1 < route->points + route->count; at++)
        fastest = fmax(fastest, hypot(at[1].x - at->x, at[1].z - at->z) / (at[1].time - at->time));
    return fastest;
}

static const char *route_speeds(gait_job *job, const gt_timed_route *route,
                                const gt_document *document) {
    return gt_job_format(job,
                         "the route's top speed is %.3g units a second and the clips' %.3g, for a "
                         "character %.3g tall",
                         top_speed(route), clips_top_speed(document), height_of(document));
}

/* Metres in one of the clips' units, or 0 if that cannot be told. BVH has no unit, and many glTF
 * files are in centimetres although the format says metres. */
static double clip_unit(const gt_document *document) {
    static const double UNITS[] = {1, 0.01, 0.001};
    double height = height_of(document);
    for (int i = 0; i < GT_COUNT(UNITS); i++)
        if (height * UNITS[i] >= SHORTEST_PERSON && height * UNITS[i] <= TALLEST_PERSON)
            return UNITS[i];
    return height < TALLEST_CREATURE && !gt_file_is(document->path, ".bvh") ? 1 : 0;
}

static bool convert_units(gait_job *job, const char *path, gt_timed_route *route,
                          const gt_document *document) {
    if (route->unit == 0) return true;
    double unit = clip_unit(document);
    if (unit == 0)
        return GT_JOB_FAIL(
            job,
            "%s: the header names a unit of length, but the clips' is not known: the "
            "character is %.3g tall. Give x and z in the clips' units, and name none",
            path, height_of(document));
    if (unit != 1)
        GT_NOTICE(job, "%s: the character is %.0f tall, so the route is converted for clips in %s",
                  path, height_of(document), unit == 0.01 ? "centimetres" : "millimetres");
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
                        const gt_document *document, gait_dvec3 extent) {
    double height = height_of(document);
    double fastest = clips_top_speed(document);
    if (hypot(extent.x, extent.z) <= ROUNDING * height) return true;
    if (top_speed(route) < fmin(CRAWLING * height, SLOWEST_FRACTION * fastest))
        return GT_JOB_FAIL(
            job,
            "%s: the route is too slow to take a step: %s. If it is in other units, name "
            "them in the header, as in \"time (ms),x (m),z (m)\"",
            path, route_speeds(job, route, document));
    if (fastest < CRAWLING * height && fastest < SLOWEST_FRACTION * top_speed(route))
        return GT_JOB_FAIL(job, "%s: none of the clips travels: %s", path,
                           route_speeds(job, route, document));
    return true;
}

static void move_near_origin(gait_job *job, const char *path, gt_timed_route *route,
                             double height) {
    gt_route_point first = route->points[0];
    if (hypot(first.x, first.z) <= FLOAT_REACH * height) return;
    for (gt_route_point *point = route->points; point < route->points + route->count; point++) {
        point->x -= first.x;
        point->z -= first.z;
    }
    GT_NOTICE(job,
              "%s: the route starts too far out for float keys, so the clip starts at the origin; "
              "place it at x %.12g, z %.12g",
              path, first.x, first.z);
}

static bool fit_route(gait_job *job, const char *path, gt_timed_route *route,
                      const gt_document *document) {
    if (!convert_units(job, path, route, document)) return false;
    gait_dvec3 extent = extent_of(route);
    if (!check_axes(job, path, extent, height_of(document)) ||
        !check_speed(job, path, route, document, extent))
        return false;
    move_near_origin(job, path, route, height_of(document));
    return true;
}

/* A clip that has lost its route is of no use, so none is written. */
static bool check_followed(gait_job *job, const gt_follower *follower, const gt_document *document,
                           int frames, const char *path) {
    if (follower->error_sum / frames <= LOST && follower->last_error <= LOST) return true;
    return GT_JOB_FAIL(
        job,
        "%s: the clips cannot follow this route, and at %s s are %s heights from it: %s. "
        "Check its units; \"gait pack `match`\" shows the speeds and turns that they cover",
        path, gt_rounded(job, follower->worst_time, 1), gt_rounded(job, follower->worst_error, 1),
        route_speeds(job, follower->route, document));
}

static void report_straying(gait_job *job, const gt_follower *follower, const gt_document *document,
                            const char *path) {
    if (follower->worst_error <= LOST) return;
    GT_NOTICE(job,
              "%s: near %s s the route is faster or sharper than any clip, so the character is %s "
              "heights from it before it rejoins: %s",
              path, gt_rounded(job, follower->worst_time, 1),
              gt_rounded(job, follower->worst_error, 1),
              route_speeds(job, follower->route, document));
}

static void report_misfacing(gait_job *job, const gt_follower *follower, const char *path) {
    if (follower->misfacing_seconds <= BRIEFLY) return;
    GT_NOTICE(
        job,
        "%s: no clip strafes or turns on the spot as the yaw asks: for %s s, first at %s s, the "
        "character faces over %d degrees from it, to keep to the route",
        path, gt_rounded(job, follower->misfacing_seconds, 1),
        gt_rounded(job, follower->first_misfacing, 1), GT_FOLLOWER_YAW_LIMIT);
}

bool gt_drive_read_route(gait_job *job) {
    job->route = gt_job_allocate(job, 1, sizeof *job->route);
    if (!job->route || !gt_route_parse(job, job->route_path, job->route_text, job->route))
        return false;
    double seconds = gt_route_duration(job->route);
    if (seconds >= SHORTEST && seconds <= LONGEST) return true;
    return GT_JOB_FAIL(job, "%s: a route lasts from a millisecond to a day, and this one %g s",
                       job->route_path, seconds);
}

typedef struct recording {
    gait_job *job;
    gait_legs *legs; /* NULL if feet are not locked, or the clips stand on none. */
    gt_follower follower;
    int frames;
} recording;

static gait_status record_frame(void *context, int frame, gait_pose *pose, gait_delta *actor,
                                gait_error *error) {
    recording *state = context;
    if (!gt_job_progress(state->job, "drive", frame, state->frames))
        return GT_FAIL(error, GAIT_ERROR_IO, "the job was cancelled");
    return gt_follower_step(&state->follower, frame, pose, actor, error);
}

static bool find_legs(gait_job *job, const gt_document *document, gait_legs **legs) {
    const gait_clip **clips = (const gait_clip **)gt_job_allocate(job, (size_t)document->count,
                                                                  sizeof(const gait_clip *));
    if (!clips) return false;
    for (int i = 0; i < document->count; i++)
        clips[i] = document->clips[i].compiled;
    gait_error error;
    gait_status status =
        gait_legs_create(gait_pack_skeleton(document->pack), clips, document->count, NULL,
                         &job->arena.allocator, legs, &error);
    return status == GAIT_ERROR_NOT_FOUND || gt_job_check(job, document->path, status, &error);
}

static bool record(gait_job *job, gt_document *document, recording *state) {
    const char *name = gt_setting_text(&job->options, "take");
    double seconds = gt_route_duration(job->route);
    int steps =
        (int)fmax(round(seconds * gt_setting_number(&job->options, "rate", DEFAULT_RATE)), 1);
    gt_polish polish = {name ? name : "drive", seconds,
                        gt_setting_number(&job->options, "soften", DEFAULT_SOFTENING), steps,
                        !gt_setting_on(&job->options, "noLock")};
    state->frames = steps + 1;
    if (polish.locks && !find_legs(job, document, &state->legs)) return false;

    const gait_skeleton *skeleton = gait_pack_skeleton(document->pack);
    gait_error error;
    gait_status status = gt_follower_start(&state->follower, job->route, seconds / steps, skeleton,
                                           gait_pack_database(document->pack, 0), state->legs,
                                           &job->arena.allocator, &error);
    if (!gt_job_check(job, document->path, status, &error)) return false;
    status = gait_record(document->scene, skeleton, polish.name, seconds, state->frames,
                         &(gait_performer){record_frame, state}, NULL, &error);
    return gt_job_is_ok(job) && gt_job_check(job, job->route_path, status, &error) &&
           check_followed(job, &state->follower, document, state->frames, job->route_path) &&
           gt_job_check(job, job->route_path, gt_polish_last(job, document, &polish, &error),
                        &error);
}

static void summarise(gait_job *job, const gt_document *document, const recording *state) {
    report_straying(job, &state->follower, document, job->route_path);
    report_misfacing(job, &state->follower, job->route_path);
    gait_match match;
    gait_match_init(&match, sizeof match);
    gait_character_match(state->follower.character, 0, &match, NULL);
    job->figures.route_error = state->follower.error_sum / state->frames;
    job->figures.outcome = gt_job_format(
        job, "%s s in %s from %s, on average %s heights from the route",
        gt_rounded(job, gt_route_duration(job->route), 2),
        gt_counted(job, (int)match.jumps + 1, "piece"), gt_counted(job, document->count, "clip"),
        gt_rounded(job, job->figures.route_error, 3));
}

bool gt_run_drive(gait_job *job, gt_document *document) {
    if (document->count == 0)
        return GT_JOB_FAIL(job, "%s: there is no clip to play", document->path);
    if (!gt_document_compile(job, document) || !gt_document_add_database(job, document) ||
        !fit_route(job, job->route_path, job->route, document))
        return false;
    recording state = {.job = job};
    bool recorded = record(job, document, &state);
    if (recorded) summarise(job, document, &state);
    gt_follower_stop(&state.follower);
    gait_legs_destroy(state.legs);
    if (!recorded || !gt_document_describe(job, document)) return false;

    /* The output keeps the character, and of its animations only the last. */
    for (int i = gait_scene_animation_count(document->scene) - 2; i >= 0; i--)
        gait_scene_remove_animation(document->scene, i, NULL);
    return true;
}
