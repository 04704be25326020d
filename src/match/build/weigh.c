/* Scaling values so that squared distance is cost. A block is a vector of a feature. Each is
 * divided by its spread over the searchable rows, which removes its unit, and the weights of a
 * group are scaled to its share of the balance. So two random poses differ by a cost of about 2. */
#include "match/build/plan.h"

/* The least spreads, so that what hardly varies in the clips, such as the facing of straight walks,
 * does not have its noise magnified. Lengths are in character heights, and per second for speeds.
 */
static const double LEAST_LENGTH = 0.05, LEAST_SPEED = 0.2, LEAST_ANGLE = 0.2;

typedef struct block {
    int first, count;
    double weight, least;
    bool responds;
} block;

static block *add_points(const gait_feature *f, block whole, double height, block *next) {
    int width = gt_feature_width(f->kind);
    for (int i = 0; i < f->time_count; i++) {
        double weight = f->weight * (f->times[i] < 0 ? f->past_weight : 1) / f->time_count;
        double least = gt_max(LEAST_LENGTH, LEAST_SPEED * fabs(f->times[i])) * height;
        int first = whole.first + i * width;
        *next++ = (block){first, width - 2, weight, least, whole.responds};
        *next++ =
            (block){first + width - 2, 2, weight * f->second_weight, LEAST_ANGLE, whole.responds};
    }
    return next;
}

static block *add_blocks(const gait_feature *f, int first, double height, block *next) {
    block whole = {first, f->value_count, f->weight, LEAST_LENGTH * height, f->responds != 0};
    if (gt_is_trajectory(f->kind)) return add_points(f, whole, height, next);
    if (f->kind == GAIT_FEATURE_BONE_LOCATION_VELOCITY) {
        whole.count = 3;
        *next++ = whole;
        whole.first += 3, whole.weight *= f->second_weight, whole.least = LEAST_SPEED * height;
    }
    if (gt_is_momentum(f->kind) || f->kind == GAIT_FEATURE_BONE_VELOCITY)
        whole.least = LEAST_SPEED * height;
    if (f->kind == GAIT_FEATURE_MOMENTUM_TURN || f->kind == GAIT_FEATURE_BONE_FACING ||
        (f->kind == GAIT_FEATURE_DISTANCE && f->axis == GAIT_AXIS_YAW))
        whole.least = LEAST_ANGLE;
    if (f->kind == GAIT_FEATURE_CUSTOM) whole.least = 0;
    *next++ = whole;
    return next;
}

/* Sets each column's mean, and its scale to its variance for now. */
static void find_spreads(const gt_tables *t, const float *values, gt_column *columns) {
    double count = 0;
    for (int row = 0; row < t->row_count; row++, values += t->column_count) {
        if (!(t->rows[row].flags & GT_ROW_SEARCHABLE)) continue;
        double share = 1 / ++count;
        for (int i = 0; i < t->column_count; i++) {
            double offset = values[i] - columns[i].mean;
            columns[i].mean += offset * share;
            columns[i].scale += offset * (values[i] - columns[i].mean);
        }
    }
    for (int i = 0; i < t->column_count && count > 0; i++)
        columns[i].scale /= count;
}

static void set_scales(const gt_draft *draft, gt_column *columns) {
    block blocks[2 * GT_MAX_FEATURES + GT_MAX_COLUMNS / 2], *end = blocks;
    for (int i = 0; i < draft->features.count; i++)
        end = add_blocks(&draft->features.items[i], draft->database.tables.features[i].first,
                         draft->database.skeleton->height, end);
    double totals[2] = {0, 0}, balance = draft->plan->options.balance;
    for (const block *b = blocks; b < end; b++)
        totals[b->responds] += b->weight;
    for (const block *b = blocks; b < end; b++) {
        double variance = 0, share = totals[!b->responds] == 0 ? 1
                                     : b->responds             ? balance
                                                               : 1 - balance;
        for (int i = 0; i < b->count; i++)
            variance += columns[b->first + i].scale;
        variance = gt_max(variance, b->least * b->least);
        double scale = variance > 0 && b->weight > 0
                           ? sqrt(share * b->weight / totals[b->responds] / variance)
                           : 0;
        for (int i = 0; i < b->count; i++)
            columns[b->first + i].scale = scale;
    }
}

static gait_status check_finite(const gt_draft *draft, const float *values, gait_error *error) {
    const gt_tables *t = &draft->database.tables;
    for (int row = 0; row < t->row_count; row++)
        for (int i = 0; i < t->feature_count; i++)
            for (int k = 0; k < t->features[i].count; k++) {
                if (isfinite(*values++)) continue;
                double time = 0;
                const gait_clip *clip = gait_database_pose(&draft->database, row, &time, NULL);
                return GT_FAIL(error, GAIT_ERROR_DATA,
                               "clip \"%s\" at %g s: feature \"%s\" is not finite",
                               gait_clip_name(clip), time, t->names + t->features[i].name);
            }
    return GAIT_OK;
}

gait_status gt_draft_weigh(gt_draft *draft, float *values, gait_error *error) {
    gt_tables *t = &draft->database.tables;
    GT_TRY(check_finite(draft, values, error));
    gt_column *columns = GT_ARENA_NEW(&draft->database.arena, gt_column, t->column_count);
    if (!columns) return GT_NO_MEMORY(error);
    find_spreads(t, values, columns);
    set_scales(draft, columns);
    t->columns = columns, t->values = values;
    for (int row = 0; row < t->row_count; row++)
        for (int i = 0; i < t->column_count; i++, values++)
            *values = (float)gt_clamp((*values - columns[i].mean) * columns[i].scale,
                                      -GT_LARGEST_VALUE, GT_LARGEST_VALUE);
    return GAIT_OK;
}
