#include "trace/trail.h"

#include "base/memory.h"

static void add_foot(trail *left, int joint) {
    for (int i = 0; i < left->foot_count; i++)
        if (left->feet[i].joint == joint) return;
    APPEND(left->feet, left->foot_count, ((trail_foot){joint, GAIT_NONE}));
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

static void press(trail *left, int foot, const gait_matrix *joint) {
    int *index = &left->feet[foot].print;
    if (*index == GAIT_NONE) {
        *index = left->print_count;
        APPEND(left->prints, left->print_count, ((footprint){.foot = foot, .first = left->count}));
    }
    footprint *print = &left->prints[*index];
    APPEND(print->track, print->count, ((chart_point){joint->m[12], joint->m[14]}));
}

static bool record_tick(trail *left, const playback *playing, gait_pose *pose, gait_matrix *joints) {
    const clip *leader = playing->layers[playing->heaviest].clip;
    gait_matrix base = gait_delta_matrix(playing->actor);
    gait_error error;
    gait_status status = gait_character_pose(playing->character, pose, &error);
    if (status == GAIT_OK) status = gait_pose_matrices(pose, &base, joints, sizeof *joints, &error);
    if (!clip_check(leader, status, &error)) return false;

    double time = gait_character_time(playing->character, playing->heaviest);
    for (int i = 0; i < left->foot_count; i++) {
        trail_foot *foot = &left->feet[i];
        if (is_down(leader->compiled, foot->joint, time))
            press(left, i, &joints[foot->joint]);
        else
            foot->print = GAIT_NONE;
    }
    left->path[left->count] = (chart_point){playing->actor.x, playing->actor.z};
    left->yaws[left->count++] = playing->actor.yaw;
    return true;
}

bool trail_record(trail *left, playback *playing, double rate) {
    const clip *leader = playing->layers[playing->heaviest].clip;
    long ticks = playback_ticks(playing, rate);
    *left = (trail){.skeleton = gait_clip_skeleton(leader->compiled),
                    .path = allocate((size_t)ticks + 1, sizeof *left->path),
                    .yaws = allocate((size_t)ticks + 1, sizeof *left->yaws)};
    for (int i = 0; i < gait_clip_footfall_count(leader->compiled); i++)
        add_foot(left, gait_clip_footfall(leader->compiled, i, NULL, NULL));

    gait_pose *pose = NULL;
    gait_error error;
    gait_matrix *joints = allocate((size_t)gait_skeleton_joint_count(left->skeleton), sizeof *joints);
    bool going = clip_check(leader, gait_pose_create(left->skeleton, NULL, &pose, &error), &error) &&
                 record_tick(left, playing, pose, joints);
    for (long tick = 1; going && tick <= ticks; tick++)
        going = playback_advance(playing, tick, rate) && record_tick(left, playing, pose, joints);
    gait_pose_destroy(pose);
    return going;
}
