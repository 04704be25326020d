/* At a jump the new mix is wound back to the times of the last two poses, and compared with them.
 * So a jump to the very same animation changes nothing. */
#include "adjust/pose_inertia.h"

#include "adjust/pose_offset.h"

#include <string.h>

/* Seconds after which a pose says nothing of the next: the character has been out of sight. */
static const double STALE = 0.25;

enum { OFFSET = 2, TREND = 3 }; /* after the two poses that were shown */

static gt_group *groups_of(gt_pose_inertia *memory, const gait_pose *pose, int which) {
    return memory->groups + (ptrdiff_t)which * pose->skeleton->group_count;
}

/* Poses the mix as it would have been `ago` seconds before its end. A clip that plays once goes no
 * farther back than `margin` seconds from its start. */
static void pose_earlier(const gt_played *played, double ago, double margin, gait_pose *pose) {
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

static void compare(gt_pose_inertia *memory, const gait_pose *pose, int shown, int into) {
    for (int i = 0; i < memory->offset_groups; i++)
        gt_offset_between(groups_of(memory, pose, into) + i, &pose->groups[i],
                          groups_of(memory, pose, shown) + i);
}

static void find_trend(gt_pose_inertia *memory, const gt_played *played, gait_pose *pose) {
    int latest = memory->latest;
    double ago = played->now - memory->shown_at[latest];
    double apart = memory->shown_at[latest] - memory->shown_at[!latest];
    gt_group *trend = groups_of(memory, pose, TREND);
    memset(trend, 0, (size_t)memory->offset_groups * sizeof *trend);
    if (memory->shown_groups[!latest] < memory->offset_groups || apart > STALE) return;
    pose_earlier(played, ago + apart, 0, pose);
    compare(memory, pose, !latest, TREND);
    pose_earlier(played, ago, apart, pose);
    compare(memory, pose, latest, OFFSET);
    for (int i = 0; i < memory->offset_groups; i++)
        gt_offset_trend(&trend[i], groups_of(memory, pose, OFFSET) + i,
                        (float)(memory->seconds / apart));
}

static void find_offset(gt_pose_inertia *memory, const gt_inertia *root, const gt_played *played,
                        gait_pose *pose) {
    double shown_at = memory->shown_at[memory->latest];
    memory->jump = root->began;
    /* After a rollback, the jump may lie before a pose that knew nothing of it. */
    memory->began = gt_max(root->began, shown_at);
    memory->seconds = root->seconds - (memory->began - root->began);
    memory->offset_groups = gt_imin(memory->shown_groups[memory->latest], pose->animated_groups);
    if (played->now - memory->began >= memory->seconds || root->began - shown_at > STALE)
        memory->offset_groups = 0;
    if (memory->offset_groups == 0) return;
    find_trend(memory, played, pose);
    pose_earlier(played, played->now - shown_at, 0, pose);
    compare(memory, pose, memory->latest, OFFSET);
}

static void apply_offset(gt_pose_inertia *memory, double now, gait_pose *pose) {
    if (now - memory->began >= memory->seconds) memory->offset_groups = 0;
    if (memory->offset_groups == 0) return;
    double share = (now - memory->began) / memory->seconds;
    float left = (float)gt_inertia_curve(share),
          carried = (float)(share * (1 - share) * (1 - share));
    for (int i = 0; i < gt_imin(memory->offset_groups, pose->animated_groups); i++)
        gt_offset_apply(&pose->groups[i], groups_of(memory, pose, OFFSET) + i, left,
                        groups_of(memory, pose, TREND) + i, carried);
}

static void remember(gt_pose_inertia *memory, double now, const gait_pose *pose) {
    if (now - memory->shown_at[memory->latest] >= GT_MEASURABLE) memory->latest = !memory->latest;
    memory->shown_at[memory->latest] = now;
    memory->shown_groups[memory->latest] = pose->animated_groups;
    memcpy(groups_of(memory, pose, memory->latest), pose->groups,
           (size_t)pose->animated_groups * sizeof(gt_group));
}

/* Until time moves on from a jump, the new animation has no speed, and the old pose stands. */
static void hold(gt_pose_inertia *memory, const gt_played *played, gait_pose *pose) {
    int count = gt_imin(memory->shown_groups[memory->latest], pose->animated_groups);
    gt_mix_pose(played->mix, pose);
    if (played->now - memory->shown_at[memory->latest] > STALE) return;
    memcpy(pose->groups, groups_of(memory, pose, memory->latest), (size_t)count * sizeof(gt_group));
}

void gt_pose_inertia_mix(gt_pose_inertia *memory, const gt_inertia *root, const gt_played *played,
                         gait_pose *pose) {
    if (played->now < memory->shown_at[memory->latest]) memset(memory, 0, sizeof *memory);
    if (root->began != memory->jump) {
        if (played->seconds < GT_MEASURABLE && played->now - root->began < root->seconds) {
            hold(memory, played, pose);
            return;
        }
        find_offset(memory, root, played, pose);
    }
    gt_mix_pose(played->mix, pose);
    apply_offset(memory, played->now, pose);
    remember(memory, played->now, pose);
}
