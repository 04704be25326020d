/* Measures the gap at the end of a clip, and detects cycles that lack their last frames. */
#include "extract/seam.h"

/* A gap of up to this many character heights between the last pose and the first is not visible. */
static const double CLOSED_GAP = 0.025;

/* Many exporters leave out a cycle's last frame, as it repeats the first. No frame is longer than
 * this, in seconds. */
static const double LONGEST_FRAME = 0.05;

/* Hand-made cycles often leave a tail or a hoof out of place. A clip no longer than a stride, in
 * seconds, still loops if the root mean square gap of its joints is small: both in character
 * heights, and as a fraction of how far they swing. A travelling clip may be twice as long if
 * that gap is within CLOSED_GAP. */
static const double LONGEST_OPEN_CYCLE = 2;
static const double NEARLY_CLOSED = 0.035;
static const double GAP_SWING_FRACTION = 0.2;

/* A stride may also end up to this many frames early. The gap then points along the joints' motion,
 * with at least this cosine. */
static const double MOST_MISSING = 3;
static const double ALONG_MOTION = 0.85;

static void in_place_joints_at(const gt_analysis_input *input, gt_poser *poser,
                               const gait_motion *taken, double time, gt_vec *points) {
    gt_affine undo = gt_delta_affine(gt_delta_inverse(gait_motion_at(taken, time)));
    gt_poser_seek(poser, time);
    for (int i = 0; i < input->joint_count; i++)
        points[i] = gt_affine_point(&undo, gt_poser_position(poser, input->joints[i]));
}

/* The shortest last key interval of any track, or 0 if that is too long to be a frame. */
static double last_frame_seconds(const gt_analysis_input *input) {
    double shortest = INFINITY;
    for (int i = 0; i < input->animation->track_count; i++) {
        const gt_track *track = &input->animation->tracks[i];
        const float *end = &track->times[track->count - 1];
        if (track->count > 1 && end[0] == input->to && end[0] > end[-1])
            shortest = gt_min(shortest, (double)end[0] - end[-1]);
    }
    return shortest <= gt_min(LONGEST_FRAME, input->to - input->from) ? shortest : 0;
}

/* Whether a joint moves with the body. A root bone does not: it stays behind while the hips
 * travel. */
static bool moves_with_body(const gt_analysis_input *input, const gt_poser *poser, int joint) {
    return poser->nodes[joint].moves &&
           (joint == input->hips || !gt_scene_is_in_subtree(input->scene, input->hips, joint));
}

static double typical_gap(const gt_analysis_input *input, const gt_poser *poser, const gt_vec *a,
                          const gt_vec *b) {
    double squares = 0;
    int count = 0;
    for (int i = 0; i < input->joint_count; i++) {
        if (!moves_with_body(input, poser, input->joints[i])) continue;
        squares += gt_vec_dot(gt_vec_sub(a[i], b[i]), gt_vec_sub(a[i], b[i]));
        count++;
    }
    return sqrt(squares / gt_imax(count, 1)) / input->height;
}

static bool nearly_closes(const gt_analysis_input *input, gt_poser *poser, const gait_motion *taken,
                          const gt_vec *first, const gt_vec *last, gt_vec *scratch) {
    double gap = typical_gap(input, poser, first, last);
    double duration = input->to - input->from;
    bool is_stride = duration <= LONGEST_OPEN_CYCLE && gap <= NEARLY_CLOSED;
    bool is_two_strides = taken && duration <= 2 * LONGEST_OPEN_CYCLE && gap <= CLOSED_GAP;
    if (!is_stride && !is_two_strides) return false;
    for (int quarter = 1; quarter < 4; quarter++) {
        in_place_joints_at(input, poser, taken, gt_lerp(input->from, input->to, quarter / 4.0),
                           scratch);
        if (gap <= GAP_SWING_FRACTION * typical_gap(input, poser, first, scratch)) return true;
    }
    return false;
}

/* The time by which a stride was cut short, or 0. The gap must be what the joints would cover in a
 * few more frames, at the mean of their velocities on either side of it. */
static double missing_frames(const gt_analysis_input *input, gt_poser *poser,
                             const gait_motion *taken, const gt_vec *first, const gt_vec *last,
                             gt_vec *before, gt_vec *after) {
    double frame = last_frame_seconds(input);
    double duration = input->to - input->from;
    if (frame == 0 || duration > LONGEST_OPEN_CYCLE || duration < 8 * frame) return 0;
    in_place_joints_at(input, poser, taken, input->to - 2 * frame, before);
    in_place_joints_at(input, poser, taken, input->from + 2 * frame, after);
    double gaps = 0;
    double steps = 0;
    double products = 0;
    for (int i = 0; i < input->joint_count; i++) {
        if (!moves_with_body(input, poser, input->joints[i])) continue;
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

gait_status gt_seam_measure(const gt_analysis_input *input, gt_poser *poser,
                            const gait_motion *taken, gt_arena *arena, gt_seam *seam,
                            gait_error *error) {
    size_t count = (size_t)input->joint_count;
    gt_vec *first = GT_ARENA_NEW(arena, gt_vec, 4 * count);
    if (!first) return GT_NO_MEMORY(error);
    gt_vec *before_last = first + count;
    gt_vec *last = before_last + count;
    gt_vec *second = last + count;
    gt_poser_select(poser, input->joints, input->joint_count);
    in_place_joints_at(input, poser, taken, input->from, first);
    in_place_joints_at(input, poser, taken, input->from + last_frame_seconds(input), second);
    in_place_joints_at(input, poser, taken, input->to - last_frame_seconds(input), before_last);
    in_place_joints_at(input, poser, taken, input->to, last);
    double gap = 0;
    double gap_a_frame_on = 0;
    double squares = 0;
    double squares_unexplained = 0;
    for (size_t i = 0; i < count; i++) {
        if (!moves_with_body(input, poser, input->joints[i])) continue;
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
    seam->gap = gap / input->height;
    /* If one frame is missing, extrapolating from the last two removes most of the gap. A run's
     * feet change direction too sharply for that, but the gap still resembles the movement in
     * the frames on either side of it. */
    bool lacks_frame = gap_a_frame_on < gap / 2 || squares_unexplained < squares / 4;
    seam->missing_frame = lacks_frame ? last_frame_seconds(input) : 0;
    if (!lacks_frame && seam->gap > CLOSED_GAP)
        seam->missing_frame = missing_frames(input, poser, taken, first, last, before_last, second);
    seam->closes = seam->gap <= CLOSED_GAP || seam->missing_frame > 0 ||
                   nearly_closes(input, poser, taken, first, last, second);
    return GAIT_OK;
}
