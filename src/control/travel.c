/* The poses that motion matching may play. See travel.h. */
#include "control/travel.h"

#include "adjust/frame.h"

/* Motion matching jumps only to poses with this fraction of the walk's speed. */
static const double MATCHED_SPEED_FRACTION = 0.3;
/* A pose crouches if its hips are this many character heights lower than they get in any cycle of
 * up to this multiple of its speed. Clips of several performers differ like that, and switching
 * between them would bob. */
static const double MATCH_CROUCH_DEPTH = 0.01;
static const double COMPARED_SPEED_RATIO = 1.4;
/* What a loop that can play for ever has left, in seconds. */
static const float ENDLESS_SECONDS = 1e6F;

static bool part_is_matched(const gait_part *part) {
    return part && (part->role == GAIT_ROLE_CYCLE || part->role == GAIT_ROLE_TRAVEL);
}

bool gt_travel_may_enter(const gait_controller *controller, int row) {
    const gt_tables *tables = &controller->database->tables;
    const gt_row *pose = &tables->rows[row];
    return (pose->flags & GT_ROW_SEARCHABLE) && !pose->traits &&
           controller->seconds_left[row] >= GT_SHORTEST_MATCH_SECONDS &&
           pose->speed > MATCHED_SPEED_FRACTION * gt_controller_walk_speed(controller) &&
           part_is_matched(controller->source_parts[gt_source_of(tables, row) - tables->sources]);
}

/* The mean height of the legs' hips in a pose. */
static float posed_hips_height(const gait_legs *legs, const gait_pose *pose) {
    float sum = 0;
    for (int i = 0; i < gait_legs_count(legs); i++)
        if (legs->legs[i].bone_count)
            sum += GT_Y(gt_joint_axes(pose, legs->legs[i].joints[0]).origin) / (float)legs->count;
    return sum;
}

static gait_status measure_row_hips(const gait_controller *controller, float *hips,
                                    gait_error *error) {
    const gt_tables *tables = &controller->database->tables;
    gait_pose *pose;
    GT_TRY(gait_pose_create(controller->skeleton, &controller->arena.allocator, &pose, error));
    gait_status status = GAIT_OK;
    for (int row = 0; row < tables->row_count && status == GAIT_OK; row++) {
        const gt_row_source *source = gt_source_of(tables, row);
        double time = gt_row_time(source, row);
        gt_step step = gt_part_step(controller->database, source->parts, time, time);
        status = gait_pose_sample(pose, step.clip, gt_timeline_fold(&step.timeline, step.time).time,
                                  error);
        hips[row] = posed_hips_height(controller->legs, pose);
    }
    gait_pose_destroy(pose);
    return status;
}

static double lowest_hips_of(const gait_controller *controller, const gt_cycle *cycle,
                             const float *hips) {
    const gt_row_source *source = gt_controller_source(controller, cycle->source);
    double lowest = INFINITY;
    for (int row = source->first_row; row < source->first_row + source->row_count; row++)
        lowest = gt_min(lowest, hips[row]);
    return lowest;
}

/* Replaces each row's height of the hips by 0 if it may not be played, and otherwise by 1. */
static void mark_playable_rows(const gait_controller *controller, float *rows) {
    const gt_tables *tables = &controller->database->tables;
    double lowest[GT_MAX_CYCLES] = {0};
    for (int i = 0; i < controller->cycle_count; i++)
        lowest[i] = lowest_hips_of(controller, &controller->cycles[i], rows);
    for (int row = 0; row < tables->row_count; row++) {
        double least = lowest[0];
        for (int i = 1; i < controller->cycle_count; i++)
            if (controller->cycles[i].speed < COMPARED_SPEED_RATIO * tables->rows[row].speed)
                least = gt_min(least, lowest[i]);
        rows[row] = (tables->rows[row].flags & GT_ROW_PLAYABLE) &&
                    rows[row] >= least - MATCH_CROUCH_DEPTH * controller->skeleton->height;
    }
}

/* Replaces the marks of a source's rows by the seconds for which each can be played on. */
static void count_seconds_left(const gt_row_source *source, float *rows) {
    float step = (float)gt_source_step(source);
    float left = source->loops ? ENDLESS_SECONDS : 0;
    /* A loop's last rows go on into its first, which the first pass counts. */
    for (int pass = 0; pass <= (source->loops != 0); pass++)
        for (int row = source->first_row + source->row_count - 1; row >= source->first_row; row--) {
            left = rows[row] > 0 ? left + step : 0;
            rows[row] = left;
        }
}

static gait_status index_entries(gait_controller *controller, gait_error *error) {
    const gt_tables *tables = &controller->database->tables;
    int *rows = gt_alloc(&controller->arena.allocator, (size_t)tables->row_count, sizeof *rows);
    if (!rows) return GT_NO_MEMORY(error);
    int count = 0;
    for (int row = 0; row < tables->row_count; row++)
        if (gt_travel_may_enter(controller, row)) rows[count++] = row;
    gait_status status = GAIT_OK;
    gt_table table = {tables->values, tables->multipliers, tables->column_count};
    if (count > 0)
        status = gt_index_build(&controller->arena, &table, rows, count, controller->skeleton->simd,
                                &controller->index, error);
    gt_free(&controller->arena.allocator, rows);
    return status;
}

gait_status gt_travel_index(gait_controller *controller, gait_error *error) {
    const gt_tables *tables = &controller->database->tables;
    bool has_more_than_cycles = false;
    for (int i = 0; i < tables->source_count; i++) {
        const gait_part *part = controller->source_parts[i];
        if (part_is_matched(part))
            has_more_than_cycles |=
                part->role == GAIT_ROLE_TRAVEL || tables->sources[i].part_count > 1;
    }
    if (!has_more_than_cycles) return GAIT_OK;
    float *rows = GT_ARENA_NEW(&controller->arena, float, tables->row_count);
    if (!rows) return GT_NO_MEMORY(error);
    GT_TRY(measure_row_hips(controller, rows, error));
    mark_playable_rows(controller, rows);
    for (int i = 0; i < tables->source_count; i++)
        count_seconds_left(&tables->sources[i], rows);
    controller->seconds_left = rows;
    return index_entries(controller, error);
}
