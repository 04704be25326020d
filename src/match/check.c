/* Validates database tables that were loaded from a pack. It checks every index and range that
 * playback and search rely on, so that they need no checks of their own. */
#include "core/limits.h"
#include "match/features.h"
#include "pose/checks.h"

/* Larger than any real scale, length or playback rate, but safe to multiply. */
static const double MAX_TABLE_NUMBER = 1e30;
static const double MAX_PART_RATE = 1e6;

static bool is_in_closed_range(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool features_are_valid(const gt_tables *tables, const gait_skeleton *skeleton) {
    int next = 0;
    if (!is_in_closed_range(tables->feature_count, 1, GT_MAX_FEATURES)) return false;
    for (const gt_feature *feature = tables->features;
         feature < tables->features + tables->feature_count; feature++) {
        if (!is_in_closed_range(feature->kind, 0, GAIT_FEATURE_CUSTOM) ||
            !is_in_closed_range(feature->count, 1, GT_MAX_COLUMNS) || feature->first != next ||
            !gt_is_name(tables->names, tables->names_size, feature->name))
            return false;
        int width = gt_feature_width(feature->kind);
        bool fits = gt_is_trajectory(feature->kind)
                        ? feature->count % width == 0 &&
                              gt_is_subrange(feature->first_time, feature->count / width,
                                             tables->time_count)
                        : feature->count == width || feature->kind == GAIT_FEATURE_CUSTOM;
        if (gt_is_bone(feature->kind))
            fits &= gt_skeleton_has(skeleton, feature->joint) &&
                    is_in_closed_range(feature->axis, 0, 2);
        if (!fits) return false;
        next += feature->count;
    }
    bool valid = next == tables->column_count && next <= GT_MAX_COLUMNS;
    for (int i = 0; i < tables->time_count; i++)
        valid &= fabs(tables->times[i]) <= GT_MAX_SECONDS;
    for (int i = 0; i < tables->column_count; i++)
        valid &= fabs(tables->columns[i].mean) <= MAX_TABLE_NUMBER &&
                 is_in_closed_range(tables->columns[i].scale, 0, MAX_TABLE_NUMBER);
    return valid;
}

static bool takes_are_valid(const gt_tables *tables, bool has_mirror) {
    for (const gt_take *take = tables->takes; take < tables->takes + tables->take_count; take++)
        if (!gt_is_subrange(take->clip, 1, tables->clip_count) ||
            tables->clips[take->clip]->additive || (take->mirrored && !has_mirror) ||
            !gt_is_subrange(take->first_key, take->key_count, tables->key_count) ||
            gt_motion_check(tables->path_times + take->first_key,
                            tables->path_keys + take->first_key, take->key_count, NULL))
            return false;
    for (int i = 0; i < tables->key_count; i++)
        if (!(gt_vec_length(gt_delta_offset(tables->path_keys[i])) +
                  fabs(tables->path_keys[i].yaw) <=
              MAX_TABLE_NUMBER))
            return false;
    for (const gt_tag *tag = tables->tags; tag < tables->tags + tables->tag_count; tag++)
        if (!gt_is_name(tables->names, tables->names_size, tag->name) ||
            !is_in_closed_range(tag->trait, GAIT_NONE, GT_MAX_TRAITS - 1))
            return false;
    return true;
}

static bool row_sources_are_valid(const gt_tables *tables) {
    int next = 0;
    for (const gt_row_source *source = tables->sources;
         source < tables->sources + tables->source_count; source++) {
        if (source->first_row != next ||
            !is_in_closed_range(source->row_count, 2, tables->row_count - next) ||
            !is_in_closed_range(source->part_count, 1, GT_MAX_PARTS) ||
            !is_in_closed_range(source->cost, GT_MIN_COST_MULTIPLIER, GT_MAX_COST_MULTIPLIER) ||
            !is_in_closed_range(source->duration, 1e-9, MAX_PART_RATE * GT_MAX_SECONDS) ||
            !(gt_hypot(source->entry[0], source->entry[1]) +
                  gt_hypot(source->exit[0], source->exit[1]) <
              3))
            return false;
        for (const gt_source_part *part = source->parts; part < source->parts + source->part_count;
             part++)
            if (!gt_is_subrange(part->take, 1, tables->take_count) ||
                !is_in_closed_range(part->weight, 0, 1) ||
                !is_in_closed_range(part->front, 0, GT_FRONTS - 1) ||
                !is_in_closed_range(part->pace, 0, MAX_PART_RATE) ||
                !(fabs(part->start) <= 2 * GT_MAX_SECONDS))
                return false;
        next += source->row_count;
    }
    return next == tables->row_count;
}

static bool rows_are_valid(const gt_tables *tables) {
    bool valid = true;
    for (int i = 0; i < tables->row_count; i++)
        valid &= is_in_closed_range(tables->multipliers[i], (float)GT_MIN_COST_MULTIPLIER,
                                    GT_MAX_COST_MULTIPLIER) &&
                 is_in_closed_range(tables->rows[i].speed, 0, MAX_TABLE_NUMBER) &&
                 isfinite(tables->rows[i].turning);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)tables->row_count * tables->column_count; i++)
        valid &= fabsf(tables->values[i]) <= GT_LARGEST_VALUE;
    return valid;
}

gait_status gt_tables_check(const gt_tables *tables, const gait_skeleton *skeleton, bool has_mirror,
                            gait_error *error) {
    const char *fault = !features_are_valid(tables, skeleton)  ? "features"
                        : !takes_are_valid(tables, has_mirror) ? "clips"
                        : !row_sources_are_valid(tables)       ? "sources"
                        : !rows_are_valid(tables)              ? "poses"
                                                               : NULL;
    return fault ? GT_BAD_DATA(error, "the database's %s are malformed", fault) : GAIT_OK;
}
