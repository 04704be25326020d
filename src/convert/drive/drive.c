/* The job drive: records the locomotion controller as it follows a route or obeys a stick. */
#include "convert/drive/drive.h"

#include "convert/drive/csv.h"
#include "convert/drive/polish.h"
#include "convert/graph/play.h"
#include "core/scalar.h"

#include <gait/gait.h>

#include <math.h>
#include <string.h>

static const double DEFAULT_RATE = 60; /* Hz */
/* Seconds. It halves jitter at 9 Hz. More would blur each landing into a slide. */
static const double DEFAULT_SOFTENING = 0.02;
/* The duration of a route or a stick, in seconds. */
static const double SHORTEST = 0.001;
static const double LONGEST = 24 * 3600;
/* A stick's row is due at a frame that rounding leaves this many seconds before it. */
static const double ROW_TIME_SLACK = 1e-9;

bool gt_drive_read_route(gait_job *job) {
    job->route = gt_job_allocate(job, 1, sizeof *job->route);
    if (!job->route || !gt_route_parse(job, job->route_path, job->route_text, job->route))
        return false;
    double seconds = gt_route_duration(job->route);
    if (seconds >= SHORTEST && seconds <= LONGEST) return true;
    return GT_JOB_FAIL(job, "%s: a %s lasts from a millisecond to a day, and this one %g s",
                       job->route_path, job->route_is_stick ? "stick" : "route", seconds);
}

/* Ticks up to a frame, with the row that was held when the tick began. */
static gait_status obey_stick(gt_drive *drive, int frame, gait_error *error) {
    const gt_timed_route *stick = drive->job->route;
    if (frame == 0)
        return stick->has_yaw ? gt_controller_put(drive->controller, drive->character,
                                                  (gait_delta){.yaw = stick->points->yaw}, error)
                              : GAIT_OK;
    double now = (frame - 1) * drive->dt + ROW_TIME_SLACK;
    while (drive->row + 1 < stick->count && stick->points[drive->row + 1].time <= now)
        drive->row++;
    const gt_route_point *row = &stick->points[drive->row];
    gt_sincos yaw = gt_sin_cos(row->yaw);
    gait_dvec3 facing = {yaw.sin, 0, yaw.cos};
    GT_TRY(gait_character_steer(drive->character, (gait_dvec3){row->x, 0, row->z},
                                stick->has_yaw ? &facing : NULL, error));
    return gait_character_tick(drive->character, drive->dt, NULL, error);
}

static gait_status record_frame(void *context, int frame, gait_pose *pose, gait_delta *actor,
                                gait_error *error) {
    gt_drive *drive = context;
    if (!gt_job_progress(drive->job, "drive", frame, drive->frames))
        return GT_FAIL(error, GAIT_ERROR_IO, "the job was cancelled");
    if (drive->job->route_is_stick)
        GT_TRY(obey_stick(drive, frame, error));
    else if (frame == 0)
        GT_TRY(gt_follower_start(&drive->follower, pose, error));
    else
        GT_TRY(gt_follower_step(&drive->follower, frame, error));
    gait_place at = gait_mover_place(gait_character_mover(drive->character));
    *actor = (gait_delta){at.position.x, at.position.y, at.position.z,
                          2 * gt_atan2(at.rotation.y, at.rotation.w)};
    return gait_character_pose(drive->character, pose, error);
}

/* Whether any setting describes a match database. Without one, the controller builds its own. */
static bool describes_database(const gait_job *job, const gt_document *document) {
    for (const gt_job_clip *clip = document->clips; clip < document->clips + document->count;
         clip++)
        for (int i = 0; i < clip->settings.count; i++) {
            const char *name = clip->settings.items[i].option->name;
            if (strncmp(name, "match", strlen("match")) == 0 || strcmp(name, "mirror") == 0 ||
                strcmp(name, "tags") == 0)
                return true;
        }
    return job->config.match.count > 0;
}

static bool create_character(gait_job *job, gt_drive *drive) {
    gt_document *document = drive->document;
    if (!gt_document_compile(job, document) || !gt_document_store_roles(job, document) ||
        (describes_database(job, document) && !gt_document_add_database(job, document)))
        return false;
    gait_controller_options options;
    gait_controller_options_init(&options, sizeof options);
    options.database = gait_pack_database(document->pack, 0);
    options.style = (gait_style)gt_setting_number(&job->options, "style", GAIT_STYLE_AUTO);
    options.lock_feet = !gt_setting_on(&job->options, "noLock");
    gait_error error;
    gait_status status = gait_controller_create(document->pack, &options, &job->arena.allocator,
                                                &drive->controller, &error);
    if (status == GAIT_OK)
        status = gait_character_create(gait_controller_graph(drive->controller),
                                       &job->arena.allocator, &drive->character, &error);
    return gt_job_check(job, document->path, status, &error);
}

/* A stick is recorded as a game would show it, so only a route is polished by default. */
static bool record(gait_job *job, gt_drive *drive) {
    const char *name = gt_setting_text(&job->options, "take");
    bool follows = !job->route_is_stick;
    double seconds = gt_route_duration(job->route);
    int steps =
        (int)fmax(round(seconds * gt_setting_number(&job->options, "rate", DEFAULT_RATE)), 1);
    gt_polish polish = {name ? name : "drive", seconds,
                        gt_setting_number(&job->options, "soften", follows ? DEFAULT_SOFTENING : 0),
                        steps, follows && !gt_setting_on(&job->options, "noLock")};
    drive->frames = steps + 1;
    drive->dt = seconds / steps;
    drive->follower =
        (gt_follower){job->route, drive->controller, drive->character, .dt = drive->dt};
    gait_error error;
    gait_status status =
        gait_record(drive->document->scene, gait_pack_skeleton(drive->document->pack), polish.name,
                    seconds, drive->frames, &(gait_performer){record_frame, drive}, NULL, &error);
    return gt_job_is_ok(job) && gt_job_check(job, job->route_path, status, &error) &&
           gt_route_check_followed(job, &drive->follower, drive, drive->frames, job->route_path) &&
           gt_job_check(job, job->route_path, gt_polish_last(job, drive->document, &polish, &error),
                        &error);
}

static int count_cast_clips(const gait_controller *controller, const gt_document *document) {
    int count = 0;
    gait_part part;
    gait_part_init(&part, sizeof part);
    for (const gt_job_clip *clip = document->clips; clip < document->clips + document->count;
         clip++) {
        bool is_cast = false;
        for (int i = 0; gait_controller_part(controller, i, &part); i++)
            is_cast |= part.clip == clip->compiled;
        count += is_cast;
    }
    return count;
}

static void summarise(gait_job *job, const gt_drive *drive) {
    static const char *const STYLES[] = {"auto", "blend", "distance", "matching"};
    gait_locomotion locomotion;
    gait_locomotion_init(&locomotion, sizeof locomotion);
    gait_character_locomotion(drive->character, &locomotion, NULL);
    job->figures.outcome =
        gt_job_format(job, "%s s in the %s style from %d of %s",
                      gt_rounded(job, gt_route_duration(job->route), 2), STYLES[locomotion.style],
                      count_cast_clips(drive->controller, drive->document),
                      gt_counted(job, drive->document->count, "clip"));
    if (job->route_is_stick) return;
    gt_route_report(job, &drive->follower, drive);
    job->figures.route_error = drive->follower.error_sum / drive->frames;
    job->figures.outcome =
        gt_job_format(job, "%s, on average %s heights from the route", job->figures.outcome,
                      gt_rounded(job, job->figures.route_error, 3));
}

static bool record_controller(gait_job *job, gt_document *document) {
    gt_drive drive = {.job = job, .document = document};
    bool recorded =
        create_character(job, &drive) &&
        (job->route_is_stick ? gt_stick_check(job, &drive)
                             : gt_route_fit(job, job->route_path, job->route, &drive)) &&
        record(job, &drive);
    if (recorded) summarise(job, &drive);
    gait_character_destroy(drive.character);
    gait_controller_destroy(drive.controller);
    return recorded;
}

bool gt_run_drive(gait_job *job, gt_document *document) {
    if (document->count == 0)
        return GT_JOB_FAIL(job, "%s: there is no clip to play", document->path);
    double rate = gt_setting_number(&job->options, "rate", DEFAULT_RATE);
    bool recorded = gt_job_plays_graph(job) ? gt_graph_record(job, document, rate)
                                            : record_controller(job, document);
    if (!recorded || !gt_document_describe(job, document)) return false;

    /* The output keeps the character, and of its animations only the last. */
    for (int i = gait_scene_animation_count(document->scene) - 2; i >= 0; i--)
        gait_scene_remove_animation(document->scene, i, NULL);
    return true;
}
