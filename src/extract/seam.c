#include "extract/seam.h"

/* A gap of this many character heights does not catch the eye. */
static const double CLOSED = 0.025;

/* Many exporters leave out a cycle's last frame, as it repeats the first. No frame is longer than
 * this, in seconds. */
static const double LONGEST_FRAME = 0.05;

/* Cycles made by hand often leave a tail or a hoof open. A clip no longer than a stride, in
 * seconds, still loops if its joints' root mean square gap is small: in character heights, and as a
 * share of how far they swing. */
static const double LONGEST_STRIDE = 2, NEARLY_CLOSED = 0.035, SHARE_OF_SWING = 0.2;

/* A stride may also end up to this many frames early. The gap then points along the joints' motion,
 * with at least this cosine. */
static const double MOST_MISSING = 3, ALONG_MOTION = 0.85;

static void pose_at(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                    double time, gt_vec *points) {
    gt_affine undo = gt_delta_affine(gt_delta_inverse(gait_motion_at(taken, time)));
    gt_poser_seek(poser, time);
    for (int i = 0; i < subject->joint_count; i++)
        points[i] = gt_affine_point(&undo, gt_poser_position(poser, subject->joints[i]));
}

/* The shortest last span of any track, or 0 if that is too long for a frame. */
static double last_frame(const gt_subject *subject) {
    double shortest = INFINITY;
    for (int i = 0; i < subject->animation->track_count; i++) {
        const gt_track *track = &subject->animation->tracks[i];
        const float *end = &track->times[track->count - 1];
        if (track->count > 1 && end[0] == subject->to && end[0] > end[-1])
            shortest = gt_min(shortest, (double)end[0] - end[-1]);
    }
    return shortest <= gt_min(LONGEST_FRAME, subject->to - subject->from) ? shortest : 0;
}

/* Not so a root bone, which stays behind while the hips travel. */
static bool goes_along(const gt_subject *subject, const gt_poser *poser, int joint) {
    return poser->nodes[joint].moves &&
           (joint == subject->hips || !gt_scene_is_under(subject->scene, subject->hips, joint));
}

static double typical_gap(const gt_subject *subject, const gt_poser *poser, const gt_vec *a,
                          const gt_vec *b) {
    double squares = 0;
    int count = 0;
    for (int i = 0; i < subject->joint_count; i++) {
        if (!goes_along(subject, poser, subject->joints[i])) continue;
        squares += gt_vec_dot(gt_vec_sub(a[i], b[i]), gt_vec_sub(a[i], b[i]));
        count++;
    }
    return sqrt(squares / gt_imax(count, 1)) / subject->height;
}

static bool nearly_closes(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                          const gt_vec *first, const gt_vec *last, gt_vec *scratch) {
    double gap = typical_gap(subject, poser, first, last);
    if (gap > NEARLY_CLOSED || subject->to - subject->from > LONGEST_STRIDE) return false;
    for (int quarter = 1; quarter < 4; quarter++) {
        pose_at(subject, poser, taken, gt_lerp(subject->from, subject->to, quarter / 4.0), scratch);
        if (gap <= SHARE_OF_SWING * typical_gap(subject, poser, first, scratch)) return true;
    }
    return false;
}

/* The time by which a stride was cut short, or 0. The gap must be what the joints would cover in a
 * few more frames, at the mean of their velocities on either side of it. */
static double missing_frames(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                             const gt_vec *first, const gt_vec *last, gt_vec *before,
                             gt_vec *after) {
    double frame = last_frame(subject), duration = subject->to - subject->from;
    if (frame == 0 || duration > LONGEST_STRIDE || duration < 8 * frame) return 0;
    pose_at(subject, poser, taken, subject->to - 2 * frame, before);
    pose_at(subject, poser, taken, subject->from + 2 * frame, after);
    double gaps = 0, steps = 0, products = 0;
    for (int i = 0; i < subject->joint_count; i++) {
        if (!goes_along(subject, poser, subject->joints[i])) continue;
        gt_vec gap = gt_vec_sub(first[i], last[i]);
        gt_vec step = gt_vec_scale(
            gt_vec_add(gt_vec_sub(last[i], before[i]), gt_vec_sub(after[i], first[i])), 0.25);
        gaps += gt_vec_dot(gap, gap);
        steps += gt_vec_dot(step, step);
        products += gt_vec_dot(gap, step);
    }
    if (!(products > ALONG_MOTION * sqrt(gaps * steps))) return 0;
    double frames = gt_max(round(products / steps), 1);
    bool is_brief = frames <= MOST_MISSING && frames * frame <= duration / 6;
    return is_brief ? frames * frame : 0;
}

gait_status gt_seam_measure(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                            gt_arena *arena, gt_seam *seam, gait_error *error) {
    size_t count = (size_t)subject->joint_count;
    gt_vec *first = GT_ARENA_NEW(arena, gt_vec, 4 * count);
    if (!first) return GT_NO_MEMORY(error);
    gt_vec *before_last = first + count, *last = before_last + count, *second = last + count;
    gt_poser_select(poser, subject->joints, subject->joint_count);
    pose_at(subject, poser, taken, subject->from, first);
    pose_at(subject, poser, taken, subject->from + last_frame(subject), second);
    pose_at(subject, poser, taken, subject->to - last_frame(subject), before_last);
    pose_at(subject, poser, taken, subject->to, last);
    double gap = 0, gap_a_frame_on = 0, squares = 0, squares_unexplained = 0;
    for (size_t i = 0; i < count; i++) {
        if (!goes_along(subject, poser, subject->joints[i])) continue;
        gt_vec next = gt_vec_lerp(before_last[i], last[i], 2);
        gap = gt_max(gap, gt_vec_distance(last[i], first[i]));
        gap_a_frame_on = gt_max(gap_a_frame_on, gt_vec_distance(next, first[i]));
        gt_vec across = gt_vec_sub(first[i], last[i]);
        gt_vec step =
            gt_vec_lerp(gt_vec_sub(last[i], before_last[i]), gt_vec_sub(second[i], first[i]), 0.5);
        gt_vec unexplained = gt_vec_sub(across, step);
        squares += gt_vec_dot(across, across);
        squares_unexplained += gt_vec_dot(unexplained, unexplained);
    }
    seam->gap = gap / subject->height;
    /* Where a frame is missing, guessing it from the last two removes most of the gap. A run's
     * feet turn too sharply for that, but the gap is still like the steps on either side of it. */
    bool lacks_frame = gap_a_frame_on < gap / 2 || squares_unexplained < squares / 4;
    seam->missing_frame = lacks_frame ? last_frame(subject) : 0;
    if (!lacks_frame && seam->gap > CLOSED)
        seam->missing_frame =
            missing_frames(subject, poser, taken, first, last, before_last, second);
    seam->closes = seam->gap <= CLOSED || seam->missing_frame > 0 ||
                   nearly_closes(subject, poser, taken, first, last, second);
    return GAIT_OK;
}
