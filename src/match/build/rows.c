/* What tags and the ends of clips make of each row. */
#include "match/build/plan.h"

/* Seconds around a row over which its speed and rate of turn are taken. */
static const double PACE_SECONDS = 0.2;

/* Seconds by which rounding may put a row outside a range that it is on the end of. */
static const double ROUNDING = 1e-6;

/* A row that has fewer seconds than this left to play brings another jump nearer, and costs up to
 * so many times more. Without that, a good last step of a clip would be repeated for ever. */
static const double SOON = 1, SOON_COST = 1.5;

static void apply_tag(gt_draft *draft, const gt_row_source *source, int part, const gt_tag *tag) {
    /* A ban between two rows takes the nearer, or it would be played through. */
    bool bans = tag->kind == GAIT_TAG_DO_NOT_USE;
    double slack = ROUNDING + (bans ? gt_source_step(source) * source->parts[part].pace / 2 : 0);
    if (part > 0 && !bans) return;
    for (int row = source->first_row; row < source->first_row + source->row_count; row++) {
        double time =
            gt_part_time(&draft->database, &source->parts[part], gt_row_time(source, row));
        if (time < tag->from - slack || time > tag->to + slack) continue;
        float *cost = &draft->multipliers.items[row];
        if (bans) draft->rows.items[row].flags = 0;
        if (tag->kind == GAIT_TAG_NO_ENTRY) draft->rows.items[row].flags &= GT_ROW_PLAYABLE;
        if (tag->kind == GAIT_TAG_TRAIT) draft->rows.items[row].traits |= 1U << tag->trait;
        if (tag->kind == GAIT_TAG_COST)
            *cost = (float)gt_clamp(*cost * tag->cost, GT_LEAST_COST, GT_MOST_COST);
    }
}

/* Nothing jumps to a row that would have to be left at once. */
static void close_edges(gt_draft *draft, const gt_row_source *source,
                        const gait_database_clip_options *use) {
    const gt_tables *t = &draft->database.tables;
    double ahead = 0, behind = 0, step = gt_source_step(source);
    for (int i = 0; i < t->time_count && !source->loops && use->ends == GAIT_ENDS_SKIP; i++) {
        if (!use->after) ahead = gt_max(ahead, t->times[i]);
        if (!use->before) behind = gt_max(behind, -t->times[i]);
    }
    gt_row *rows = draft->rows.items + source->first_row;
    int last = source->row_count - 1;
    /* A loop briefer than the edge is a mere pose, as a T-pose is. It is left to the holds. */
    double left = source->loops && source->duration >= draft->plan->options.edge ? INFINITY : -step;
    for (int i = source->loops ? 2 * last - 1 : last; i >= 0; i--) {
        gt_row *row = &rows[source->loops ? i % last : i];
        left = row->flags & GT_ROW_PLAYABLE ? left + step : 0;
        bool passes_end = !source->loops &&
                          ((last - i) * step < ahead - ROUNDING || i * step < behind - ROUNDING);
        if (left < draft->plan->options.edge - ROUNDING || passes_end)
            row->flags &= GT_ROW_PLAYABLE;
        float *cost = &draft->multipliers.items[row - draft->rows.items];
        double short_by = gt_max(1 - left / SOON, 0);
        if (i <= last) *cost = (float)gt_min(*cost * gt_lerp(1, SOON_COST, short_by), GT_MOST_COST);
    }
    rows[last].flags &= GT_ROW_PLAYABLE; /* a loop's last row is its first again */
}

static void set_pace(const gt_draft *draft, const gt_row_source *source, int row) {
    double time = gt_row_time(source, row), from = time - PACE_SECONDS / 2,
           to = time + PACE_SECONDS / 2;
    if (!source->loops) from = gt_source_fold(source, from), to = gt_source_fold(source, to);
    gait_delta step = gt_source_travel(&draft->database, source, from, to);
    draft->rows.items[row].speed = (float)(gt_hypot(step.x, step.z) / (to - from));
    draft->rows.items[row].turning = (float)(step.yaw / (to - from));
}

gait_status gt_draft_rows(gt_draft *draft, gait_error *error) {
    const gt_row_source *last = &draft->sources.items[draft->sources.count - 1];
    int count = last->first_row + last->row_count;
    GT_RESERVE(&draft->scratch, draft->rows, count, error);
    GT_RESERVE(&draft->scratch, draft->multipliers, count, error);
    draft->rows.count = draft->multipliers.count = count;
    for (int i = 0; i < draft->sources.count; i++) {
        const gt_row_source *source = &draft->sources.items[i];
        for (int row = source->first_row; row < source->first_row + source->row_count; row++) {
            draft->rows.items[row].flags = GT_ROW_PLAYABLE | GT_ROW_SEARCHABLE;
            draft->multipliers.items[row] = (float)source->cost;
            set_pace(draft, source, row);
        }
        for (int part = 0; part < source->part_count; part++)
            for (int k = 0; k < draft->tags.count; k++)
                if (draft->tags.items[k].clip == draft->takes.items[source->parts[part].take].clip)
                    apply_tag(draft, source, part, &draft->tags.items[k]);
        close_edges(draft, source, &draft->uses.items[i]->options);
    }
    return GAIT_OK;
}
