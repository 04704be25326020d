/* Finds the offset between the shown pose and the new animation at a jump, and decays it. See
 * pose_inertia.h. */
#include "adjust/pose_inertia.h"

#include "pose/curves.h"

#include <string.h>

/* The most that a trend may change a quaternion's component by. The curve applies 4/27 of that,
 * or 35 degrees. A pop just before a jump must not send a limb spinning. */
static const float WILDEST_TREND = 2;

/* At a jump, the new mix is wound back to the times of the last two poses that were shown, and
 * compared with them. So a jump to the very same animation changes nothing. */

/* A pose older than this many seconds says nothing about the next one: the character has been
 * out of sight. */
static const double STALE_POSE_SECONDS = 0.25;

/* Returns how far a pose that was shown may differ from rest. */
static gt_extent shown_extent(const gt_pose_inertia *memory, int which) {
    int count = memory->shown_groups[which];
    return (gt_extent){count - memory->resting_groups[which],
                       count - memory->resting_vector_groups[which]};
}

/* `group` is one part of the first group's history. `size` is how much of it is needed where there
 * are translations. */
static inline void prefetch_groups(const gt_group *group, gt_extent extent, size_t size) {
    const char *rows = (const char *)group;
    for (int i = 0; i < extent.groups; i++, rows += sizeof(gt_group_history)) {
        gt_prefetch_lines(rows, sizeof group->rotation);
        if (i < extent.vector_groups)
            gt_prefetch_lines(rows + sizeof group->rotation, size - sizeof group->rotation);
    }
}

/* Poses the mix as it would have been `ago` seconds before its end. A clip that plays once goes no
 * farther back than `margin` seconds from its start. Returns whether any was held back. */
static bool pose_earlier(const gt_played_mix *played, double ago, double margin, gait_pose *pose) {
    gait_mix mix = *played->mix;
    mix.steps = played->spare;
    bool held = false;
    for (int i = 0; i < mix.count; i++) {
        gt_step *step = &mix.steps[i];
        *step = played->mix->steps[i];
        double speed = (step->time - step->time_before) / played->seconds;
        double time = step->time - speed * ago;
        step->time = time;
        if (step->timeline.wrap == GAIT_WRAP_ONCE)
            step->time = speed < 0 ? gt_min(time, step->timeline.to + speed * margin)
                                   : gt_max(time, step->timeline.from + speed * margin);
        held |= step->time != time;
    }
    gt_mix_pose(&mix, pose);
    return held;
}

/* Finds the offset and its trend, and leaves the new mix in the pose, as it was when the last pose
 * was shown. Only the first `count` groups are animated in both. Scales have no trend, because they
 * are often stepped to hide things. */
static void find_offset_and_trend(gt_pose_inertia *memory, const gt_played_mix *played, int count,
                                  gait_pose *pose) {
    const gt_kernels *kernels = gt_kernels_of(pose);
    int latest = memory->latest;
    double ago = played->now - memory->shown_at[latest];
    double apart = memory->shown_at[latest] - memory->shown_at[!latest];
    bool has_trend = memory->shown_groups[!latest] >= count && apart <= STALE_POSE_SECONDS;
    gt_extent extent = shown_extent(memory, latest);
    if (has_trend) extent = gt_extent_join(extent, shown_extent(memory, !latest));
    prefetch_groups(&memory->groups->shown[latest], extent, sizeof(gt_group));
    /* A mix moves the same joints at any time. */
    pose_earlier(played, has_trend ? ago + apart : ago, 0, pose);
    extent = gt_extent_within(gt_extent_join(extent, pose->moved), count);
    memory->offset_extent = extent;
    if (has_trend) {
        kernels->find_offset(memory->groups, !latest, pose->groups, extent, true);
        bool was_held = pose_earlier(played, ago, apart, pose);
        kernels->find_offset(memory->groups, latest, pose->groups, extent, false);
        kernels->find_trend(memory->groups, extent, (float)(memory->seconds / apart),
                            WILDEST_TREND);
        if (!was_held) return;
        pose_earlier(played, ago, 0, pose);
    }
    kernels->find_offset(memory->groups, latest, pose->groups, extent, false);
    for (int i = 0; !has_trend && i < extent.groups; i++)
        memset(&memory->groups[i].trend, 0, sizeof(gt_group));
}

static void find_pose_offset(gt_pose_inertia *memory, const gt_inertia *root,
                             const gt_played_mix *played, gait_pose *pose) {
    double shown_at = memory->shown_at[memory->latest];
    memory->jump = root->began;
    /* After a rollback, the jump may be earlier than the last pose that was shown. */
    memory->began = gt_max(root->began, shown_at);
    memory->seconds = root->seconds - (memory->began - root->began);
    memory->offset_extent = (gt_extent){0, 0};
    int count = gt_imin(memory->shown_groups[memory->latest], pose->animated_groups);
    memory->has_offset = count > 0 && played->now - memory->began < memory->seconds &&
                         root->began - shown_at <= STALE_POSE_SECONDS;
    if (memory->has_offset) find_offset_and_trend(memory, played, count, pose);
}

static void apply_pose_offset(gt_pose_inertia *memory, double now, gait_pose *pose) {
    if (now - memory->began >= memory->seconds) memory->has_offset = false;
    if (!memory->has_offset) return;
    double fraction = (now - memory->began) / memory->seconds;
    float left = (float)gt_inertia_curve(fraction);
    float carried = (float)(fraction * (1 - fraction) * (1 - fraction));
    gt_extent extent = gt_extent_within(memory->offset_extent, pose->animated_groups);
    pose->moved = gt_extent_join(pose->moved, extent);
    gt_kernels_of(pose)->apply_offset(pose->groups, extent, memory->groups, left, carried);
}

/* Writes only the groups that are not at rest, in this pose or in the one that it replaces. A
 * crowd's histories do not fit in the cache, so each line that is left alone saves a miss. */
static void remember_shown_pose(gt_pose_inertia *memory, double now, const gait_pose *pose) {
    if (now - memory->shown_at[memory->latest] >= GT_MIN_MEASURABLE_SECONDS)
        memory->latest = !memory->latest;
    int slot = memory->latest;
    int count = pose->animated_groups;
    gt_extent moved = pose->moved;
    gt_extent stale = memory->shown_groups[slot] >= count ? shown_extent(memory, slot)
                                                          : (gt_extent){count, count};
    gt_kernels_of(pose)->remember(memory->groups, slot, pose->groups,
                                  gt_extent_within(gt_extent_join(moved, stale), count));
    memory->shown_at[slot] = now;
    memory->shown_groups[slot] = count;
    memory->resting_groups[slot] = count - moved.groups;
    memory->resting_vector_groups[slot] = count - moved.vector_groups;
}

void gt_pose_inertia_prefetch(const gt_pose_inertia *memory) {
    if (!memory->has_offset) return;
    prefetch_groups(&memory->groups->offset, memory->offset_extent, sizeof(gt_group));
    prefetch_groups(&memory->groups->trend, memory->offset_extent, offsetof(gt_group, scale));
}

/* Until time moves on from a jump, the new animation has no velocity, so the old pose is shown.
 * Returns false if there is none that is recent. */
static bool hold_shown_pose(gt_pose_inertia *memory, const gt_played_mix *played, gait_pose *pose) {
    int count = gt_imin(memory->shown_groups[memory->latest], pose->animated_groups);
    gt_mix_pose(played->mix, pose);
    if (played->now - memory->shown_at[memory->latest] > STALE_POSE_SECONDS) return false;
    for (int i = 0; i < count; i++)
        pose->groups[i] = memory->groups[i].shown[memory->latest];
    pose->moved = gt_extent_join(pose->moved, (gt_extent){count, count});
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
    if (stage == CURVES_SHOW && memory->has_offset)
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
    int oldest = !memory->latest;
    prefetch_groups(&memory->groups->shown[oldest], shown_extent(memory, oldest), sizeof(gt_group));
    if (root->began != memory->jump) {
        if (played->seconds < GT_MIN_MEASURABLE_SECONDS &&
            played->now - root->began < root->seconds) {
            if (hold_shown_pose(memory, played, pose))
                inertialize_curves(memory, skeleton, CURVES_HOLD, played->now, pose);
            return;
        }
        find_pose_offset(memory, root, played, pose);
        if (memory->has_offset)
            inertialize_curves(memory, skeleton, CURVES_JUMP, played->now, pose);
    }
    gt_mix_pose(played->mix, pose);
    apply_pose_offset(memory, played->now, pose);
    remember_shown_pose(memory, played->now, pose);
    if (skeleton->curve_count > 0)
        inertialize_curves(memory, skeleton, CURVES_SHOW, played->now, pose);
}
