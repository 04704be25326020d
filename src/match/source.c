/* Playing a database's sources. */
#include "match/database.h"

/* Seconds at a source's end that give the velocity to go on at. */
static const double LAST_STRETCH = 0.1;

const gt_row_source *gt_source_of(const gt_tables *tables, int row) {
    const gt_row_source *source = tables->sources;
    for (int left = tables->source_count; left > 1; left -= left / 2)
        if (source[left / 2].first_row <= row) source += left / 2;
    return source;
}

gt_step gt_part_step(const gait_database *database, const gt_part *part, double from, double to) {
    gt_step step = gt_step_of(&database->views[part->take]);
    step.timeline.wrap = step.clip->loops ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE;
    step.time_before = part->start + from * part->pace;
    step.time = part->start + to * part->pace;
    step.weight_before = step.weight = part->weight;
    step.axes[GAIT_AXIS_X] = step.axes[GAIT_AXIS_Z] = step.axes[GAIT_AXIS_YAW] = GAIT_AXIS_FORWARD;
    return step;
}

double gt_part_time(const gait_database *database, const gt_part *part, double time) {
    gt_step step = gt_part_step(database, part, time, time);
    return gt_timeline_fold(&step.timeline, step.time).time;
}

static gait_mix mix_of(const gait_database *database, const gt_row_source *source, double from,
                       double to, gt_step *steps) {
    gait_mix mix = gt_mix_view(steps, GT_MAX_PARTS);
    for (; mix.count < source->part_count; mix.count++)
        steps[mix.count] = gt_part_step(database, &source->parts[mix.count], from, to);
    return mix;
}

gait_delta gt_source_travel(const gait_database *database, const gt_row_source *source, double from,
                            double to) {
    gt_step steps[GT_MAX_PARTS];
    if (!source->loops) from = gt_source_fold(source, from), to = gt_source_fold(source, to);
    gait_mix mix = mix_of(database, source, from, to, steps);
    for (int i = 0; i < mix.count; i++) {
        /* The path as a motion of its own has every axis, and needs no modes. */
        steps[i].motion = &steps[i].clip->path, steps[i].clip = NULL;
        steps[i].axes[GAIT_AXIS_X] = steps[i].axes[GAIT_AXIS_Z] = GAIT_AXIS_EXTRACTED;
        steps[i].axes[GAIT_AXIS_YAW] = GAIT_AXIS_EXTRACTED;
    }
    return gait_mix_root(&mix);
}

gait_delta gt_source_extrapolate(const gait_database *database, const gt_row_source *source,
                                 double from, double to) {
    gait_delta within = gt_source_travel(database, source, from, to);
    double end = gt_source_fold(source, to);
    if (source->loops || end == to) return within;
    double back = copysign(gt_min(LAST_STRETCH, source->duration), end - to);
    gait_delta last = gt_source_travel(database, source, end, end + back);
    gt_vec beyond = gt_vec_scale(gt_vec_flat(gt_delta_offset(last)), (to - end) / back);
    return gait_delta_then(within, gt_delta_make(beyond, 0));
}

void gt_source_pose(const gait_database *database, const gt_row_source *source, double time,
                    gait_pose *pose) {
    gt_step steps[GT_MAX_PARTS];
    gait_mix mix = mix_of(database, source, time, time, steps);
    gt_mix_pose(&mix, pose);
}
