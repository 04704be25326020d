/* All that playing and searching rely on in tables that were stored. */
#include "core/limits.h"
#include "match/features.h"
#include "pose/checks.h"

/* Beyond any real scale, length or pace, and safe to multiply. */
static const double HUGE_NUMBER = 1e30, MOST_PACE = 1e6;

static bool within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool features_are_sound(const gt_tables *t, const gait_skeleton *skeleton) {
    int next = 0;
    if (!within(t->feature_count, 1, GT_MAX_FEATURES)) return false;
    for (const gt_feature *f = t->features; f < t->features + t->feature_count; f++) {
        if (!within(f->kind, 0, GAIT_FEATURE_CUSTOM) || !within(f->count, 1, GT_MAX_COLUMNS) ||
            f->first != next || !gt_is_name(t->names, t->names_size, f->name))
            return false;
        int width = gt_feature_width(f->kind);
        bool fits =
            gt_is_trajectory(f->kind)
                ? f->count % width == 0 && gt_is_run(f->first_time, f->count / width, t->time_count)
                : f->count == width || f->kind == GAIT_FEATURE_CUSTOM;
        if (gt_is_bone(f->kind))
            fits &= gt_skeleton_has(skeleton, f->joint) && within(f->axis, 0, 2);
        if (!fits) return false;
        next += f->count;
    }
    bool sound = next == t->column_count && next <= GT_MAX_COLUMNS;
    for (int i = 0; i < t->time_count; i++)
        sound &= fabs(t->times[i]) <= GT_MAX_SECONDS;
    for (int i = 0; i < t->column_count; i++)
        sound &=
            fabs(t->columns[i].mean) <= HUGE_NUMBER && within(t->columns[i].scale, 0, HUGE_NUMBER);
    return sound;
}

static bool takes_are_sound(const gt_tables *t, bool has_mirror) {
    for (const gt_take *take = t->takes; take < t->takes + t->take_count; take++)
        if (!gt_is_run(take->clip, 1, t->clip_count) || t->clips[take->clip]->additive ||
            (take->mirrored && !has_mirror) ||
            !gt_is_run(take->first_key, take->key_count, t->key_count) ||
            gt_motion_check(t->path_times + take->first_key, t->path_keys + take->first_key,
                            take->key_count, NULL))
            return false;
    for (int i = 0; i < t->key_count; i++)
        if (!(gt_vec_length(gt_delta_offset(t->path_keys[i])) + fabs(t->path_keys[i].yaw) <=
              HUGE_NUMBER))
            return false;
    for (const gt_tag *tag = t->tags; tag < t->tags + t->tag_count; tag++)
        if (!gt_is_name(t->names, t->names_size, tag->name) ||
            !within(tag->trait, GAIT_NONE, GT_MAX_TRAITS - 1))
            return false;
    return true;
}

static bool sources_are_sound(const gt_tables *t) {
    int next = 0;
    for (const gt_row_source *s = t->sources; s < t->sources + t->source_count; s++) {
        if (s->first_row != next || !within(s->row_count, 2, t->row_count - next) ||
            !within(s->part_count, 1, GT_MAX_PARTS) ||
            !within(s->cost, GT_LEAST_COST, GT_MOST_COST) ||
            !within(s->duration, 1e-9, MOST_PACE * GT_MAX_SECONDS) ||
            !(gt_hypot(s->entry[0], s->entry[1]) + gt_hypot(s->exit[0], s->exit[1]) < 3))
            return false;
        for (const gt_part *part = s->parts; part < s->parts + s->part_count; part++)
            if (!gt_is_run(part->take, 1, t->take_count) || !within(part->weight, 0, 1) ||
                !within(part->front, 0, GT_FRONTS - 1) || !within(part->pace, 0, MOST_PACE) ||
                !(fabs(part->start) <= 2 * GT_MAX_SECONDS))
                return false;
        next += s->row_count;
    }
    return next == t->row_count;
}

static bool rows_are_sound(const gt_tables *t) {
    bool sound = true;
    for (int i = 0; i < t->row_count; i++)
        sound &= within(t->multipliers[i], (float)GT_LEAST_COST, GT_MOST_COST) &&
                 within(t->rows[i].speed, 0, HUGE_NUMBER) && isfinite(t->rows[i].turning);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)t->row_count * t->column_count; i++)
        sound &= fabsf(t->values[i]) <= GT_LARGEST_VALUE;
    return sound;
}

gait_status gt_tables_check(const gt_tables *tables, const gait_skeleton *skeleton, bool has_mirror,
                            gait_error *error) {
    const char *fault = !features_are_sound(tables, skeleton)  ? "features"
                        : !takes_are_sound(tables, has_mirror) ? "clips"
                        : !sources_are_sound(tables)           ? "sources"
                        : !rows_are_sound(tables)              ? "poses"
                                                               : NULL;
    return fault ? GT_BAD_DATA(error, "the database's %s are malformed", fault) : GAIT_OK;
}
