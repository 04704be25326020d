#include "trace/trail.h"

#include "base/memory.h"

#include <math.h>

/* Of a foot's length. Joints that are closer along the ground do not show which way it points. */
static const double LEAST_REACH = 0.2;

/* In character heights, above its lowest in a stay: about 3 cm. In a blend, another clip may carry
 * a foot higher while the heaviest still has it down. */
static const double AIRBORNE = 0.015;

/* The joints in the world, at this tick and the one before. */
typedef struct stride {
    gait_pose *pose;
    gait_matrix *now, *before;
} stride;

static bool hangs_from(const gait_skeleton *skeleton, int joint, int ancestor) {
    while (joint != GAIT_NONE && joint != ancestor)
        joint = gait_skeleton_joint_parent(skeleton, joint);
    return joint == ancestor;
}

static void list_feet(trail *left, const gait_clip *compiled) {
    int count = gait_skeleton_joint_count(left->skeleton);
    bool *is_foot = allocate((size_t)count, sizeof *is_foot);
    for (int i = 0; i < gait_clip_footfall_count(compiled); i++)
        is_foot[gait_clip_footfall(compiled, i, NULL, NULL)] = true;
    for (int joint = 0; joint < count; joint++) {
        if (!is_foot[joint]) continue;
        trail_foot foot = {.print = GAIT_NONE};
        APPEND(foot.joints, foot.joint_count, joint);
        for (int i = 0; i < count; i++)
            if (i != joint && hangs_from(left->skeleton, i, joint))
                APPEND(foot.joints, foot.joint_count, i);
        APPEND(left->feet, left->foot_count, foot);
    }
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

static chart_point between(const gait_matrix *from, const gait_matrix *to) {
    return (chart_point){(double)to->m[12] - from->m[12], (double)to->m[14] - from->m[14]};
}

static double length_of(chart_point step) {
    return hypot(step.across, step.up);
}

static chart_point slip_of(const trail_foot *foot, const stride *joints) {
    chart_point least = {INFINITY, 0};
    for (int i = 0; i < foot->joint_count; i++) {
        chart_point step = between(&joints->before[foot->joints[i]], &joints->now[foot->joints[i]]);
        if (length_of(step) < length_of(least)) least = step;
    }
    return least;
}

static double height_of(const trail_foot *foot, const stride *joints) {
    double lowest = INFINITY;
    for (int i = 0; i < foot->joint_count; i++)
        lowest = fmin(lowest, joints->now[foot->joints[i]].m[13]);
    return lowest;
}

static void press(footprint *print, const trail_foot *foot, const stride *joints) {
    const gait_matrix *ankle = &joints->now[foot->joints[0]];
    chart_point at = {ankle->m[12], ankle->m[14]};
    if (print->count > 0) {
        chart_point last = print->track[print->count - 1], slip = slip_of(foot, joints);
        at = (chart_point){last.across + slip.across, last.up + slip.up};
    }
    print->heights = make_room(print->heights, print->count, sizeof *print->heights);
    print->heights[print->count] = height_of(foot, joints);
    APPEND(print->track, print->count, at);
    for (int i = 1; i < foot->joint_count; i++) {
        chart_point tip = between(ankle, &joints->now[foot->joints[i]]);
        if (length_of(tip) <= print->reach) continue;
        print->reach = length_of(tip);
        print->yaw = atan2(tip.across, tip.up);
        print->shift = (chart_point){ankle->m[12] + tip.across / 2 - at.across,
                                     ankle->m[14] + tip.up / 2 - at.up};
    }
}

static void record_feet(trail *left, const playback *playing, const stride *joints) {
    const gait_clip *leader = playing->layers[playing->heaviest].clip->compiled;
    double time = gait_character_time(playing->character, playing->heaviest);
    footprint fresh = {.yaw = playing->actor.yaw,
                       .reach = LEAST_REACH * FOOT_LENGTH * gait_skeleton_height(left->skeleton)};
    for (fresh.foot = 0; fresh.foot < left->foot_count; fresh.foot++) {
        trail_foot *foot = &left->feet[fresh.foot];
        if (!is_down(leader, foot->joints[0], time)) {
            foot->print = GAIT_NONE;
            continue;
        }
        if (foot->print == GAIT_NONE) {
            foot->print = left->print_count;
            APPEND(left->prints, left->print_count, fresh);
        }
        press(&left->prints[foot->print], foot, joints);
    }
}

static bool record_tick(trail *left, const playback *playing, stride *joints) {
    *joints = (stride){joints->pose, .now = joints->before, .before = joints->now};
    gait_matrix base = gait_delta_matrix(playing->actor);
    gait_error error;
    gait_status status = gait_character_pose(playing->character, joints->pose, &error);
    if (status == GAIT_OK)
        status = gait_pose_matrices(joints->pose, &base, joints->now, sizeof base, &error);
    if (!clip_check(playing->layers[0].clip, status, &error)) return false;
    record_feet(left, playing, joints);
    left->path[left->count] = (chart_point){playing->actor.x, playing->actor.z};
    left->yaws[left->count++] = playing->actor.yaw;
    return true;
}

/* Cuts off the ticks at either end in which the foot is in the air, and centres the rest. */
static void settle(footprint *print, double character_height) {
    double limit = INFINITY;
    for (int i = 0; i < print->count; i++)
        limit = fmin(limit, print->heights[i] + AIRBORNE * character_height);
    while (print->heights[print->count - 1] > limit)
        print->count--;
    for (; print->heights[0] > limit; print->count--) {
        print->heights++;
        print->track++;
    }
    for (int i = 0; i < print->count; i++) {
        print->track[i].across += print->shift.across;
        print->track[i].up += print->shift.up;
    }
}

bool trail_record(trail *left, playback *playing, double rate) {
    const clip *leader = playing->layers[playing->heaviest].clip;
    long ticks = playback_ticks(playing, rate);
    *left = (trail){.skeleton = gait_clip_skeleton(leader->compiled),
                    .path = allocate((size_t)ticks + 1, sizeof *left->path),
                    .yaws = allocate((size_t)ticks + 1, sizeof *left->yaws)};
    list_feet(left, leader->compiled);

    size_t count = (size_t)gait_skeleton_joint_count(left->skeleton);
    stride joints = {.now = allocate(count, sizeof *joints.now),
                     .before = allocate(count, sizeof *joints.before)};
    gait_error error;
    gait_status status = gait_pose_create(left->skeleton, NULL, &joints.pose, &error);
    bool going = clip_check(leader, status, &error) && record_tick(left, playing, &joints);
    for (long tick = 1; going && tick <= ticks; tick++)
        going = playback_advance(playing, tick, rate) && record_tick(left, playing, &joints);
    gait_pose_destroy(joints.pose);
    for (int i = 0; i < left->print_count; i++)
        settle(&left->prints[i], gait_skeleton_height(left->skeleton));
    return going;
}
