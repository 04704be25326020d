/* Finds the offset between the shown pose and the new animation at a jump, and decays it. See
 * pose_inertia.h. */
#include "adjust/pose_inertia.h"

#include "pose/curves.h"

#include <math.h>
#include <string.h>

/* An offset is the difference between two poses, and a trend is its rate of change. For a
 * rotation it is the quaternion from one to the other, in the parent's space. The others are
 * plain differences. */

/* The loops run over lanes, with no branches, so that compilers vectorize them. */

/* The most that a trend may change a quaternion's component by. The curve applies 4/27 of that,
 * or 35 degrees. A pop just before a jump must not send a limb spinning. */
static const float WILDEST_TREND = 2;

typedef struct lane_quat {
    float x, y, z, w;
} lane_quat;

static inline lane_quat lane_rotation(const gt_group *group, int lane) {
    const float(*rows)[GT_LANES] = group->rotation;
    return (lane_quat){rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]};
}

static inline void set_lane_rotation(gt_group *group, int lane, lane_quat q) {
    float(*rows)[GT_LANES] = group->rotation;
    rows[0][lane] = q.x;
    rows[1][lane] = q.y;
    rows[2][lane] = q.z;
    rows[3][lane] = q.w;
}

static inline float lane_dot(lane_quat a, lane_quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline lane_quat lane_scaled(lane_quat q, float by) {
    return (lane_quat){q.x * by, q.y * by, q.z * by, q.w * by};
}

static inline lane_quat lane_sum(lane_quat a, lane_quat b) {
    return (lane_quat){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static inline lane_quat lane_product(lane_quat a, lane_quat b) {
    lane_quat across = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x,
                        -lane_dot(a, b)};
    return lane_sum(lane_sum(lane_scaled(b, a.w), lane_scaled(a, b.w)), across);
}

/* Sets the offset that takes `from` to `to` by the shortest arc. */
static void offset_between(gt_group *restrict offset, const gt_group *from, const gt_group *to) {
    for (int lane = 0; lane < GT_LANES; lane++) {
        lane_quat back = lane_rotation(from, lane);
        lane_quat rotation =
            lane_product(lane_rotation(to, lane), (lane_quat){-back.x, -back.y, -back.z, back.w});
        set_lane_rotation(offset, lane, lane_scaled(rotation, copysignf(1, rotation.w)));
    }
    for (int row = 0; row < 3; row++)
        for (int lane = 0; lane < GT_LANES; lane++) {
            offset->translation[row][lane] =
                to->translation[row][lane] - from->translation[row][lane];
            offset->scale[row][lane] = to->scale[row][lane] - from->scale[row][lane];
        }
}

/* Scales have no trend, because they are often stepped to hide things.
 * Replaces an earlier offset with `times` the change from it to the present one. */
static void offset_trend(gt_group *restrict earlier, const gt_group *offset, float times) {
    for (int lane = 0; lane < GT_LANES; lane++) {
        lane_quat now = lane_rotation(offset, lane);
        lane_quat then = lane_rotation(earlier, lane);
        lane_quat change = lane_scaled(
            lane_sum(now, lane_scaled(then, -copysignf(1, lane_dot(now, then)))), times);
        float size = sqrtf(lane_dot(change, change));
        set_lane_rotation(earlier, lane,
                          lane_scaled(change, size > WILDEST_TREND ? WILDEST_TREND / size : 1));
    }
    for (int row = 0; row < 3; row++)
        for (int lane = 0; lane < GT_LANES; lane++)
            earlier->translation[row][lane] =
                (offset->translation[row][lane] - earlier->translation[row][lane]) * times;
}

/* Applies a fraction of an offset and a fraction of its trend. */
static void offset_apply(gt_group *restrict group, const gt_group *offset, float fraction,
                         const gt_group *trend, float trend_fraction) {
    for (int lane = 0; lane < GT_LANES; lane++) {
        lane_quat rotation = lane_sum(lane_scaled(lane_rotation(offset, lane), fraction),
                                      lane_scaled(lane_rotation(trend, lane), trend_fraction));
        rotation.w += 1 - fraction;
        lane_quat rotated = lane_product(rotation, lane_rotation(group, lane));
        set_lane_rotation(group, lane, lane_scaled(rotated, 1 / sqrtf(lane_dot(rotated, rotated))));
    }
    for (int row = 0; row < 3; row++)
        for (int lane = 0; lane < GT_LANES; lane++) {
            group->translation[row][lane] += offset->translation[row][lane] * fraction +
                                             trend->translation[row][lane] * trend_fraction;
            group->scale[row][lane] += offset->scale[row][lane] * fraction;
        }
}

/* At a jump, the new mix is wound back to the times of the last two poses that were shown, and
 * compared with them. So a jump to the very same animation changes nothing. */

/* A pose older than this many seconds says nothing about the next one: the character has been
 * out of sight. */
static const double STALE_POSE_SECONDS = 0.25;

/* Where these are stored in `groups`, after the two poses that were shown. */
enum { OFFSET_SLOT = 2, TREND_SLOT = 3 };

static gt_group *stored_groups(gt_pose_inertia *memory, const gait_pose *pose, int which) {
    return memory->groups + (ptrdiff_t)which * pose->skeleton->group_count;
}

/* Poses the mix as it would have been `ago` seconds before its end. A clip that plays once goes no
 * farther back than `margin` seconds from its start. */
static void pose_earlier(const gt_played_mix *played, double ago, double margin, gait_pose *pose) {
    gait_mix mix = *played->mix;
    mix.steps = played->spare;
    for (int i = 0; i < mix.count; i++) {
        gt_step step = played->mix->steps[i];
        double speed = (step.time - step.time_before) / played->seconds;
        step.time -= speed * ago;
        if (step.timeline.wrap == GAIT_WRAP_ONCE)
            step.time = speed < 0 ? gt_min(step.time, step.timeline.to + speed * margin)
                                  : gt_max(step.time, step.timeline.from + speed * margin);
        mix.steps[i] = step;
    }
    gt_mix_pose(&mix, pose);
}

static void compare_with_shown(gt_pose_inertia *memory, const gait_pose *pose, int shown,
                               int into) {
    for (int i = 0; i < memory->offset_groups; i++)
        offset_between(stored_groups(memory, pose, into) + i, &pose->groups[i],
                       stored_groups(memory, pose, shown) + i);
}

static void find_trend(gt_pose_inertia *memory, const gt_played_mix *played, gait_pose *pose) {
    int latest = memory->latest;
    double ago = played->now - memory->shown_at[latest];
    double apart = memory->shown_at[latest] - memory->shown_at[!latest];
    gt_group *trend = stored_groups(memory, pose, TREND_SLOT);
    memset(trend, 0, (size_t)memory->offset_groups * sizeof *trend);
    if (memory->shown_groups[!latest] < memory->offset_groups || apart > STALE_POSE_SECONDS) return;
    pose_earlier(played, ago + apart, 0, pose);
    compare_with_shown(memory, pose, !latest, TREND_SLOT);
    pose_earlier(played, ago, apart, pose);
    compare_with_shown(memory, pose, latest, OFFSET_SLOT);
    for (int i = 0; i < memory->offset_groups; i++)
        offset_trend(&trend[i], stored_groups(memory, pose, OFFSET_SLOT) + i,
                     (float)(memory->seconds / apart));
}

static void find_pose_offset(gt_pose_inertia *memory, const gt_inertia *root,
                             const gt_played_mix *played, gait_pose *pose) {
    double shown_at = memory->shown_at[memory->latest];
    memory->jump = root->began;
    /* After a rollback, the jump may be earlier than the last pose that was shown. */
    memory->began = gt_max(root->began, shown_at);
    memory->seconds = root->seconds - (memory->began - root->began);
    memory->offset_groups = gt_imin(memory->shown_groups[memory->latest], pose->animated_groups);
    if (played->now - memory->began >= memory->seconds ||
        root->began - shown_at > STALE_POSE_SECONDS)
        memory->offset_groups = 0;
    if (memory->offset_groups == 0) return;
    find_trend(memory, played, pose);
    pose_earlier(played, played->now - shown_at, 0, pose);
    compare_with_shown(memory, pose, memory->latest, OFFSET_SLOT);
}

static void apply_pose_offset(gt_pose_inertia *memory, double now, gait_pose *pose) {
    if (now - memory->began >= memory->seconds) memory->offset_groups = 0;
    if (memory->offset_groups == 0) return;
    double fraction = (now - memory->began) / memory->seconds;
    float left = (float)gt_inertia_curve(fraction);
    float carried = (float)(fraction * (1 - fraction) * (1 - fraction));
    for (int i = 0; i < gt_imin(memory->offset_groups, pose->animated_groups); i++)
        offset_apply(&pose->groups[i], stored_groups(memory, pose, OFFSET_SLOT) + i, left,
                     stored_groups(memory, pose, TREND_SLOT) + i, carried);
}

static void remember_shown_pose(gt_pose_inertia *memory, double now, const gait_pose *pose) {
    if (now - memory->shown_at[memory->latest] >= GT_MIN_MEASURABLE_SECONDS)
        memory->latest = !memory->latest;
    memory->shown_at[memory->latest] = now;
    memory->shown_groups[memory->latest] = pose->animated_groups;
    memcpy(stored_groups(memory, pose, memory->latest), pose->groups,
           (size_t)pose->animated_groups * sizeof(gt_group));
}

/* Until time moves on from a jump, the new animation has no velocity, so the old pose is shown.
 * Returns false if there is none that is recent. */
static bool hold_shown_pose(gt_pose_inertia *memory, const gt_played_mix *played, gait_pose *pose) {
    int count = gt_imin(memory->shown_groups[memory->latest], pose->animated_groups);
    gt_mix_pose(played->mix, pose);
    if (played->now - memory->shown_at[memory->latest] > STALE_POSE_SECONDS) return false;
    memcpy(pose->groups, stored_groups(memory, pose, memory->latest),
           (size_t)count * sizeof(gt_group));
    return count > 0;
}

/* Curves have no trend: they are often stepped, and a morph weight must not overshoot. They are
 * stored in the order of the graph's skeleton, which the pose's may not share. */

typedef enum curve_stage { CURVES_JUMP, CURVES_HOLD, CURVES_SHOW } curve_stage;

static void inertialize_curves(gt_pose_inertia *memory, const gait_skeleton *skeleton,
                               curve_stage stage, double now, gait_pose *pose) {
    float *shown = gt_pose_inertia_curves(memory, skeleton);
    float *offsets = shown + skeleton->curve_count;
    double left = 0;
    if (stage == CURVES_SHOW && memory->offset_groups > 0)
        left = gt_inertia_curve((now - memory->began) / memory->seconds);
    for (int i = 0; i < skeleton->curve_count; i++) {
        int curve = gt_curve_index_in(pose->skeleton, skeleton, i);
        if (curve == GAIT_NONE) continue;
        float *value = &gt_pose_curves(pose)[curve];
        if (stage == CURVES_JUMP) {
            offsets[i] = shown[i] - *value;
        } else if (stage == CURVES_HOLD) {
            *value = shown[i];
        } else {
            *value += (float)(left * offsets[i]);
            shown[i] = *value;
        }
    }
}

void gt_pose_inertia_mix(gt_pose_inertia *memory, const gait_skeleton *skeleton,
                         const gt_inertia *root, const gt_played_mix *played, gait_pose *pose) {
    if (played->now < memory->shown_at[memory->latest]) memset(memory, 0, sizeof *memory);
    if (root->began != memory->jump) {
        if (played->seconds < GT_MIN_MEASURABLE_SECONDS &&
            played->now - root->began < root->seconds) {
            if (hold_shown_pose(memory, played, pose))
                inertialize_curves(memory, skeleton, CURVES_HOLD, played->now, pose);
            return;
        }
        find_pose_offset(memory, root, played, pose);
        /* That has left the new mix in the pose, as it was when the last pose was shown. */
        if (memory->offset_groups > 0)
            inertialize_curves(memory, skeleton, CURVES_JUMP, played->now, pose);
    }
    gt_mix_pose(played->mix, pose);
    apply_pose_offset(memory, played->now, pose);
    remember_shown_pose(memory, played->now, pose);
    if (skeleton->curve_count > 0)
        inertialize_curves(memory, skeleton, CURVES_SHOW, played->now, pose);
}
