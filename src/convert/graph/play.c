/* Plays a pack's graph for trace and drive. */
#include "convert/graph/play.h"

#include "convert/drive/polish.h"
#include "core/scalar.h"
#include "io/files.h"
#include "pack/pack.h"

#include <gait/record.h>

#include <math.h>
#include <string.h>

/* A row of the CSV is applied this many seconds early, so that rounding cannot delay it by a tick.
 */
static const double ROW_SLACK = 1e-9;
static const double LONGEST_TICK = 3600; /* Seconds. */

/* These choose how clips play, which a graph decides for itself. */
static bool check_graph_options(gait_job *job) {
    static const char *const names[] = {"weight", "sync",  "start",   "speed", "wrap",  "axisX",
                                        "axisY",  "axisZ", "axisYaw", "style", "noLock"};
    for (int i = 0; i < GT_COUNT(names); i++)
        if (gt_setting_find(&job->options, names[i]))
            return GT_JOB_MISUSE(job, "`%s` does not apply to a graph; set it in the graph file",
                                 names[i]);
    if (job->parameters_text || gt_setting_find(&job->options, "seconds")) return true;
    return GT_JOB_MISUSE(job,
                         "a graph needs a CSV of parameters, whose last row ends the playback");
}

bool gt_graph_play_start(gait_job *job, gt_graph_play *play, gt_document *document) {
    *play =
        (gt_graph_play){.title = gt_path_name(job->graph_text ? job->graph_path : document->path)};
    if (!check_graph_options(job) || !gt_document_compile(job, document) ||
        !gt_document_store_roles(job, document) || !gt_document_add_graph(job, document))
        return false;
    gait_error error;
    gait_status status =
        gait_graph_of_pack(document->pack, &job->arena.allocator, &play->graph, &error);
    if (status == GAIT_ERROR_NOT_FOUND && !gt_pack_object(document->pack, GT_GRAPH_TAG, 0))
        return GT_JOB_FAIL(job,
                           "%s: there is no graph for the parameters to drive; give a graph file",
                           document->path);
    if (status == GAIT_OK)
        status =
            gait_character_create(play->graph, &job->arena.allocator, &play->character, &error);
    if (!gt_job_check(job, document->path, status, &error) ||
        (job->parameters_text && !gt_graph_read_parameters(job, play)))
        return false;
    play->seconds = gt_setting_number(&job->options, "seconds", play->seconds);
    int joints = gait_skeleton_joint_count(gait_pack_skeleton(document->pack));
    play->is_lifted = gt_job_allocate(job, (size_t)joints, sizeof *play->is_lifted);
    return play->is_lifted &&
           gt_job_check(job, job->parameters_path, gt_graph_play_until(play, 0, &error), &error);
}

/* The actor is read from the mover, since a state's mode may ignore the root motion. */
static gait_status tick_graph(gt_graph_play *play, double dt, gait_error *error) {
    GT_TRY(gait_character_tick(play->character, dt, NULL, error));
    gait_place at = gait_mover_place(gait_character_mover(play->character));
    double near = play->actor.yaw + gait_character_delta(play->character).yaw;
    double yaw = 2 * gt_atan2(at.rotation.y, at.rotation.w);
    play->actor = (gait_delta){at.position.x, at.position.y, at.position.z,
                               near + remainder(yaw - near, 360 * GT_DEGREE)};
    gait_event event;
    gait_event_init(&event, sizeof event);
    while (gait_character_poll(play->character, &event))
        if (event.joint != GAIT_NONE) play->is_lifted[event.joint] = event.kind == GAIT_EVENT_LIFT;
    return GAIT_OK;
}

gait_status gt_graph_play_until(gt_graph_play *play, double time, gait_error *error) {
    for (;;) {
        double end = fmin(time, play->time + LONGEST_TICK);
        for (; play->next_change < play->change_count; play->next_change++) {
            const gt_parameter_change *change = &play->changes[play->next_change];
            if (change->time > play->time + ROW_SLACK) {
                if (change->time < end - ROW_SLACK) end = change->time;
                break;
            }
            GT_TRY(gait_character_set(play->character, change->name, change->value, error));
        }
        if (end <= play->time) return GAIT_OK;
        GT_TRY(tick_graph(play, end - play->time, error));
        play->time = end;
    }
}

void gt_graph_play_stop(gt_graph_play *play) {
    gait_character_destroy(play->character);
    gait_graph_destroy(play->graph);
    *play = (gt_graph_play){0};
}

typedef struct graph_recording {
    gait_job *job;
    gt_graph_play play;
    int steps;
} graph_recording;

static gait_status record_graph_frame(void *context, int frame, gait_pose *pose, gait_delta *actor,
                                      gait_error *error) {
    graph_recording *recording = context;
    gt_graph_play *play = &recording->play;
    if (!gt_job_progress(recording->job, "drive", frame, recording->steps + 1))
        return GT_FAIL(error, GAIT_ERROR_IO, "the job was cancelled");
    GT_TRY(gt_graph_play_until(play, play->seconds * frame / recording->steps, error));
    *actor = play->actor;
    return gait_character_pose(play->character, pose, error);
}

static bool record_started_graph(graph_recording *recording, gt_document *document, double rate) {
    gait_job *job = recording->job;
    double seconds = recording->play.seconds;
    if (seconds < GT_TIME_SLACK)
        return GT_JOB_FAIL(job,
                           "%s: the recording ends at the last row, which must be after time 0",
                           job->parameters_path);
    recording->steps = (int)fmax(round(seconds * rate), 1);
    const char *name = gt_setting_text(&job->options, "take");
    gt_polish polish = {name ? name : "drive", seconds,
                        gt_setting_number(&job->options, "soften", 0), recording->steps, false};
    gait_error error;
    gait_status status = gait_record(
        document->scene, gait_pack_skeleton(document->pack), polish.name, seconds,
        recording->steps + 1, &(gait_performer){record_graph_frame, recording}, NULL, &error);
    if (status == GAIT_OK) status = gt_polish_last(job, document, &polish, &error);
    job->figures.outcome =
        gt_job_format(job, "%s s of %s", gt_rounded(job, seconds, 2), recording->play.title);
    return gt_job_is_ok(job) && gt_job_check(job, job->parameters_path, status, &error);
}

bool gt_graph_record(gait_job *job, gt_document *document, double rate) {
    graph_recording recording = {.job = job};
    bool recorded = gt_graph_play_start(job, &recording.play, document) &&
                    record_started_graph(&recording, document, rate);
    gt_graph_play_stop(&recording.play);
    return recorded;
}
