/* Plays a job's clips, tick by tick, and records where their feet touch the ground. */
#include "convert/trace/playback.h"

#include "core/scalar.h"
#include "rig/legs.h"
#include "rig/slide.h"

#include <math.h>

/* In the order of the choices of the options `wrap` and `sync`. */
static const gait_wrap wraps[] = {GAIT_WRAP_LOOP, GAIT_WRAP_ONCE, GAIT_WRAP_PING_PONG};
static const gait_sync syncs[] = {GAIT_SYNC_FOOTFALLS, GAIT_SYNC_MARKERS, GAIT_SYNC_TIME};

/* A fraction of a tick. Key times are floats, so a clip may overrun a whole number of ticks by this
 * much. */
static const double SLIVER = 1e-3;

static bool list_layers(gait_job *job, gt_playback *playback, const gt_document *document,
                        const gt_settings *settings) {
    if (!gt_setting_find(settings, "clip"))
        if (!GT_APPEND(job, playback->layers, playback->count, ((layer){document->clips, 1})))
            return false;
    for (const gt_setting *setting = settings->items;
         setting && setting < settings->items + settings->count; setting++) {
        if (gt_setting_is(setting, "clip"))
            if (!GT_APPEND(
                    job, playback->layers, playback->count,
                    ((layer){&document->clips[gt_document_find(document, setting->text)], 1})))
                return false;
        if (gt_setting_is(setting, "weight") && playback->count > 0)
            playback->layers[playback->count - 1].weight = setting->numbers[0];
    }
    for (int i = 0; i < playback->count; i++)
        if (playback->layers[i].weight > playback->layers[playback->heaviest].weight)
            playback->heaviest = i;
    return true;
}

/* Synced clips share one cycle, the weighted mean of theirs. Otherwise the longest clip counts. */
static double cycle_seconds(const gt_playback *playback, bool synced) {
    double longest = 0;
    double weighted = 0;
    double total = 0;
    for (const layer *each = playback->layers; each < playback->layers + playback->count; each++) {
        if (each->weight > 0) longest = fmax(longest, each->clip->summary.duration);
        weighted += each->weight * each->clip->summary.duration;
        total += each->weight;
    }
    if (total == 0) return playback->layers[0].clip->summary.duration;
    return synced ? weighted / total : longest;
}

static gait_status create_character(gait_job *job, gt_playback *playback,
                                    const gt_settings *settings, gait_error *error) {
    const gait_clip **clips =
        gt_job_allocate(job, (size_t)playback->count, sizeof(const gait_clip *));
    if (!clips) return GT_NO_MEMORY(error);
    for (int i = 0; i < playback->count; i++)
        clips[i] = playback->layers[i].clip->compiled;
    gait_play_options options;
    gait_play_options_init(&options, sizeof options);
    options.speed = gt_setting_number(settings, "speed", 1);
    options.wrap = wraps[(int)gt_setting_number(settings, "wrap", 0)];
    static const char *const axes[] = {"axisX", "axisY", "axisZ", "axisYaw"};
    for (int axis = 0; axis < GT_COUNT(axes); axis++)
        options.axes[axis] = (gait_axis_mode)gt_setting_number(settings, axes[axis], 0);
    const gt_setting *by = gt_setting_find(settings, "sync");
    gait_status status = gait_character_of_clips(
        clips, playback->count, &options, by ? syncs[(int)by->numbers[0]] : GAIT_SYNC_NONE,
        &job->arena.allocator, &playback->character, error);
    for (int i = 0; i < playback->count && status == GAIT_OK; i++)
        status =
            gait_character_set_weight(playback->character, i, playback->layers[i].weight, 0, error);
    return status;
}

static bool seek(gait_job *job, gt_playback *playback, int index, double time, bool loops) {
    const gt_job_clip *clip = playback->layers[index].clip;
    double from = clip->summary.from;
    double to = clip->summary.to;
    double within = fmin(fmax(time, from), to);
    if (loops && within != time && to > from)
        within = time - floor((time - from) / (to - from)) * (to - from);
    if (fabs(within - time) > GT_TIME_SLACK)
        GT_NOTICE(job, "%s runs from %s to %s s, so it starts at %s s",
                  gt_job_clip_location(job, clip), gt_rounded(job, from, 3), gt_rounded(job, to, 3),
                  gt_rounded(job, within, 3));
    gait_error error;
    return gt_job_clip_check(
        job, clip, gait_character_seek(playback->character, index, within, &error), &error);
}

bool gt_playback_start(gait_job *job, gt_playback *playback, const gt_document *document,
                       const gt_settings *settings) {
    *playback = (gt_playback){0};
    if (!list_layers(job, playback, document, settings)) return false;
    gait_error error;
    if (!gt_job_check(job, document->path, create_character(job, playback, settings, &error),
                      &error))
        return false;

    bool synced = gt_setting_find(settings, "sync");
    bool loops = wraps[(int)gt_setting_number(settings, "wrap", 0)] == GAIT_WRAP_LOOP;
    const gt_setting *start = gt_setting_find(settings, "start");
    /* Seeking one player of a sync group seeks all of them. */
    for (int i = 0; start && i < (synced ? 1 : playback->count); i++)
        if (!seek(job, playback, i, start->numbers[0], loops)) return false;

    double pace = fabs(gt_setting_number(settings, "speed", 1));
    playback->seconds = gt_setting_number(settings, "seconds",
                                          cycle_seconds(playback, synced) / (pace > 0 ? pace : 1));
    return true;
}

bool gt_playback_start_graph(gait_job *job, gt_playback *playback, gt_document *document,
                             const gt_job_clip *feet_from) {
    *playback = (gt_playback){0};
    if (!GT_APPEND(job, playback->layers, playback->count, ((layer){feet_from, 1})) ||
        !gt_graph_play_start(job, &playback->graph, document))
        return false;
    playback->character = playback->graph.character;
    playback->seconds = playback->graph.seconds;
    return true;
}

long gt_playback_ticks(const gt_playback *playback, double rate) {
    return playback->seconds > 0 ? (long)fmax(1, ceil(playback->seconds * rate - SLIVER)) : 0;
}

bool gt_playback_advance(gait_job *job, gt_playback *playback, long tick, double rate) {
    double time =
        tick < gt_playback_ticks(playback, rate) ? (double)tick / rate : playback->seconds;
    gait_error error;
    gait_status status;
    if (playback->graph.character) {
        status = gt_graph_play_until(&playback->graph, time, &error);
        playback->actor = playback->graph.actor;
    } else {
        status = gait_character_tick(playback->character, time - playback->time, NULL, &error);
        playback->actor =
            gait_delta_then(playback->actor, gait_character_delta(playback->character));
    }
    playback->time = time;
    return gt_job_clip_check(job, playback->layers[0].clip, status, &error);
}

void gt_playback_stop(gt_playback *playback) {
    if (!playback->graph.character) gait_character_destroy(playback->character);
    gt_graph_play_stop(&playback->graph);
    *playback = (gt_playback){0};
}

/* A fraction of a foot's length. Joints that are closer along the ground do not show which way it
 * points. */
static const double LEAST_REACH = 0.2;

static bool list_feet(gait_job *job, gt_trail *trail, const gait_clip *compiled) {
    int count = gait_skeleton_joint_count(trail->skeleton);
    bool *is_foot = gt_job_allocate(job, (size_t)count, sizeof *is_foot);
    if (!is_foot) return false;
    for (int i = 0; i < gait_clip_footfall_count(compiled); i++)
        is_foot[gait_clip_footfall(compiled, i, NULL, NULL)] = true;
    for (int joint = 0; joint < count; joint++) {
        if (!is_foot[joint]) continue;
        gt_trail_foot foot = {.print = GAIT_NONE};
        if (!GT_APPEND(job, foot.joints, foot.joint_count, joint)) return false;
        for (int i = 0; i < count; i++)
            if (i != joint && gt_joint_under(trail->skeleton, i, joint))
                if (!GT_APPEND(job, foot.joints, foot.joint_count, i)) return false;
        if (!GT_APPEND(job, trail->feet, trail->foot_count, foot)) return false;
    }
    return true;
}

static bool is_down(const gait_clip *compiled, int joint, double time) {
    for (int i = 0; i < gait_clip_footfall_count(compiled); i++) {
        double plant, lift;
        int foot = gait_clip_footfall(compiled, i, &plant, &lift);
        if (plant > time) break;
        if (foot == joint && time <= lift) return true;
    }
    return false;
}

/* Adds this tick's joints to a footprint. `world` has a matrix for each joint of the skeleton. */
static bool extend_print(gait_job *job, footprint *print, const gt_trail_foot *foot,
                         const gait_matrix *world) {
    int stored = print->tick_count * foot->joint_count;
    for (int i = 0; i < foot->joint_count; i++) {
        const float *matrix = world[foot->joints[i]].m;
        gt_vec position = {matrix[12], matrix[13], matrix[14]};
        if (!GT_APPEND(job, print->joints, stored, position)) return false;
    }
    const gt_vec *now = &print->joints[stored - foot->joint_count];
    if (print->tick_count == 0) print->middle = (gt_chart_point){now[0].x, now[0].z};
    for (int i = 1; i < foot->joint_count; i++) {
        gt_vec tip = gt_vec_horizontal(gt_vec_sub(now[i], now[0]));
        if (gt_vec_length(tip) <= print->reach) continue;
        print->flattest = print->tick_count;
        print->reach = gt_vec_length(tip);
        print->yaw = gt_atan2(tip.x, tip.z);
        print->middle = (gt_chart_point){now[0].x + tip.x / 2, now[0].z + tip.z / 2};
    }
    print->tick_count++;
    return true;
}

static bool record_feet(gait_job *job, gt_trail *trail, const gt_playback *playback,
                        const gait_matrix *world) {
    const gait_clip *leader = playback->layers[playback->heaviest].clip->compiled;
    double time = gait_character_time(playback->character, playback->heaviest);
    footprint fresh = {.yaw = playback->actor.yaw,
                       .reach = LEAST_REACH * FOOT_LENGTH * gait_skeleton_height(trail->skeleton)};
    for (fresh.foot = 0; fresh.foot < trail->foot_count; fresh.foot++) {
        gt_trail_foot *foot = &trail->feet[fresh.foot];
        const bool *is_lifted = playback->graph.is_lifted;
        if (is_lifted ? is_lifted[foot->joints[0]] : !is_down(leader, foot->joints[0], time)) {
            foot->print = GAIT_NONE;
            continue;
        }
        if (foot->print == GAIT_NONE) {
            foot->print = trail->print_count;
            if (!GT_APPEND(job, trail->prints, trail->print_count, fresh)) return false;
        }
        if (!extend_print(job, &trail->prints[foot->print], foot, world)) return false;
    }
    return true;
}

static bool record_tick(gait_job *job, gt_trail *trail, const gt_playback *playback,
                        gait_pose *pose, gait_matrix *world) {
    gait_matrix base = gait_delta_matrix(playback->actor);
    gait_error error;
    gait_status status = gait_character_pose(playback->character, pose, &error);
    if (status == GAIT_OK) status = gait_pose_matrices(pose, &base, world, sizeof base, &error);
    if (!gt_job_clip_check(job, playback->layers[0].clip, status, &error)) return false;
    if (!record_feet(job, trail, playback, world)) return false;
    trail->path[trail->count] = (gt_chart_point){playback->actor.x, playback->actor.z};
    trail->yaws[trail->count++] = playback->actor.yaw;
    return true;
}

/* How far a foot slid in the step that ends at `tick`. `levels` has the height at which each of its
 * joints stands on the ground. */
static gt_vec slide_before(const footprint *print, int joint_count, int tick, const double *levels,
                           double character_height) {
    const gt_vec *to = &print->joints[(size_t)tick * (size_t)joint_count];
    const gt_vec *from = to - joint_count;
    gt_step_slide slide = GT_NO_STEP_SLIDE;
    for (int i = 0; i < joint_count; i++) {
        double distance = gt_vec_length(gt_vec_horizontal(gt_vec_sub(to[i], from[i])));
        double clearance = (gt_max(from[i].y, to[i].y) - levels[i]) / character_height;
        gt_step_slide_add(&slide, i, distance, clearance, GT_CONTACT_BAND);
    }
    if (slide.node == GAIT_NONE) return (gt_vec){0, 0, 0};
    return gt_vec_scale(gt_vec_sub(to[slide.node], from[slide.node]), slide.weight);
}

/* Adds up a footprint's slide into a line that passes through the middle of the flat foot. In a
 * blend, one clip may lift a foot while the heaviest clip has it down; that adds nothing. */
static bool find_track(gait_job *job, const gt_trail *trail, footprint *print) {
    int joint_count = trail->feet[print->foot].joint_count;
    double *levels = gt_job_allocate(job, (size_t)joint_count, sizeof *levels);
    gt_chart_point *track = gt_job_allocate(job, (size_t)print->tick_count, sizeof *track);
    if (!levels || !track) return false;
    for (int i = 0; i < print->tick_count * joint_count; i++) {
        double *level = &levels[i % joint_count];
        *level = i < joint_count ? print->joints[i].y : gt_min(*level, print->joints[i].y);
    }
    double height = gait_skeleton_height(trail->skeleton);
    for (int tick = 1; tick < print->tick_count; tick++) {
        gt_vec slid = slide_before(print, joint_count, tick, levels, height);
        track[tick] = (gt_chart_point){track[tick - 1].x + slid.x, track[tick - 1].y + slid.z};
    }
    gt_chart_point flat = track[print->flattest];
    for (int tick = 0; tick < print->tick_count; tick++) {
        track[tick].x += print->middle.x - flat.x;
        track[tick].y += print->middle.y - flat.y;
    }
    print->track = track;
    return true;
}

bool gt_trail_record(gait_job *job, gt_trail *trail, gt_playback *playback, double rate) {
    const gt_job_clip *leader = playback->layers[playback->heaviest].clip;
    long ticks = gt_playback_ticks(playback, rate);
    *trail = (gt_trail){.skeleton = gait_clip_skeleton(leader->compiled),
                        .path = gt_job_allocate(job, (size_t)ticks + 1, sizeof *trail->path),
                        .yaws = gt_job_allocate(job, (size_t)ticks + 1, sizeof *trail->yaws)};
    if (!list_feet(job, trail, leader->compiled)) return false;

    size_t count = (size_t)gait_skeleton_joint_count(trail->skeleton);
    gait_matrix *world = gt_job_allocate(job, count, sizeof *world);
    if (!trail->path || !trail->yaws || !world) return false;
    gait_error error;
    gait_pose *pose = NULL;
    gait_status status = gait_pose_create(trail->skeleton, &job->arena.allocator, &pose, &error);
    bool going = gt_job_clip_check(job, leader, status, &error) &&
                 record_tick(job, trail, playback, pose, world);
    for (long tick = 1; going && tick <= ticks; tick++)
        going = gt_playback_advance(job, playback, tick, rate) &&
                record_tick(job, trail, playback, pose, world);
    gait_pose_destroy(pose);
    for (int i = 0; going && i < trail->print_count; i++)
        going = find_track(job, trail, &trail->prints[i]);
    return going;
}
