/* A finished analysis, as the character's space sees it. */
#include "extract/finding.h"

#include "core/sized.h"

GT_NO_TAIL_PADDING(gait_summary, animation);

void gait_summary_init(gait_summary *summary, size_t size) {
    gait_summary empty = {
        .reason = "", .root_node = GAIT_NONE, .character_node = GAIT_NONE, .animation = GAIT_NONE};
    gt_sized_init(summary, size, &empty, sizeof empty);
}

void gait_analysis_destroy(gait_analysis *analysis) {
    if (analysis) gt_arena_free(&analysis->arena);
}

void gait_analysis_summary(const gait_analysis *analysis, gait_summary *summary) {
    if (analysis) gt_sized_write(summary, &analysis->summary, sizeof analysis->summary);
}

const gait_motion *gait_analysis_motion(const gait_analysis *analysis) {
    bool has_one = analysis && analysis->summary.source != GAIT_SOURCE_NONE;
    return has_one ? &analysis->motion : NULL;
}

static gait_delta since_start(const gait_analysis *analysis, double time) {
    const gait_motion *motion = gait_analysis_motion(analysis);
    if (!motion) return GT_DELTA_ZERO;
    return gait_delta_between(motion->keys[0], gait_motion_at(motion, time));
}

/* Adding zero turns -0 into 0. */
static gt_vec in_character_space(const gait_analysis *analysis, gt_vec vector) {
    gt_affine from_ground = GT_AFFINE_IDENTITY;
    gt_affine_invert(&analysis->character, &from_ground);
    return gt_vec_add(gt_affine_vector(&from_ground, vector), (gt_vec){0, 0, 0});
}

gait_dvec3 gait_analysis_offset(const gait_analysis *analysis, double time) {
    if (!analysis) return (gt_vec){0, 0, 0};
    gt_vec pivot = gt_vec_flat(analysis->pivot);
    gt_vec carried = gt_delta_apply(since_start(analysis, time), pivot);
    return in_character_space(analysis, gt_vec_sub(carried, pivot));
}

double gait_analysis_turn(const gait_analysis *analysis, double time) {
    double yaw = since_start(analysis, time).yaw;
    return yaw != 0 && gt_affine_determinant(&analysis->character) < 0 ? -yaw : yaw;
}

int gait_analysis_footfall(const gait_analysis *analysis, int footfall, double *plant,
                           double *lift) {
    if (!analysis || footfall < 0 || footfall >= analysis->footfalls.count) return GAIT_NONE;
    const gt_footfall *fall = &analysis->footfalls.falls[footfall];
    if (plant) *plant = fall->plant;
    if (lift) *lift = fall->lift;
    return analysis->footfalls.contacts[fall->contact].node;
}

static double path_length(const gait_analysis *analysis) {
    const gait_motion *motion = gait_analysis_motion(analysis);
    double length = 0;
    gt_vec before = {0, 0, 0};
    for (int i = 1; motion && i < motion->count; i++) {
        gt_vec offset = gait_analysis_offset(analysis, motion->times[i]);
        length += gt_vec_distance(offset, before);
        before = offset;
    }
    return length;
}

void gt_analysis_summarise(gait_analysis *analysis, const gt_subject *subject) {
    gait_summary *summary = &analysis->summary;
    summary->reason = analysis->reason;
    summary->notice = *analysis->notice ? analysis->notice : NULL;
    summary->from = subject->from;
    summary->to = subject->to;
    summary->duration = subject->to - subject->from;
    summary->character_node = subject->options.character_node;
    summary->character_height =
        gt_vec_length(in_character_space(analysis, (gt_vec){0, subject->height, 0}));
    summary->up_axis = subject->options.up;
    summary->cycle_offset = gait_analysis_offset(analysis, subject->to);
    summary->cycle_distance = gt_vec_length(summary->cycle_offset);
    summary->cycle_rotation = gait_analysis_turn(analysis, subject->to);
    summary->travel_direction = gt_vec_unit(summary->cycle_offset);
    summary->path_length = path_length(analysis);
    summary->average_speed =
        summary->duration > 0 ? summary->cycle_distance / summary->duration : 0;
    summary->loops = subject->loops;
}
