/* What is derived from a database's tables: the clips that it plays, its indices and its report. */
#include "match/database.h"

#include "core/sort.h"

/* The top speed is kept up for this many seconds, and in this share of the poses. What is faster
 * may be a lunge or a stumble. */
static const double TOP_SECONDS = 0.5, TOP_SHARE = 0.01;

gait_status gt_database_view(gait_database *database, gt_arena *arena, gait_error *error) {
    const gt_tables *t = &database->tables;
    gait_clip *views = GT_ARENA_NEW(arena, gait_clip, t->take_count);
    if (!views) return GT_NO_MEMORY(error);
    for (int i = 0; i < t->take_count; i++) {
        const gt_take *take = &t->takes[i];
        views[i] = *t->clips[take->clip];
        views[i].loops = take->loops != 0;
        views[i].path = gt_motion_view(t->path_times + take->first_key,
                                       t->path_keys + take->first_key, take->key_count);
        if (take->mirrored) GT_TRY(gt_mirror_reflect(arena, database->mirror, &views[i], error));
    }
    database->views = views;
    return GAIT_OK;
}

const gt_partition *gt_database_partition(const gait_database *database, uint32_t traits) {
    for (int i = 0; i < database->partition_count; i++)
        if (database->partitions[i].traits == traits) return &database->partitions[i];
    return NULL;
}

/* `rows` are used up. */
static gait_status index_rows(gait_database *database, gt_arena *arena, int *rows, int count,
                              gt_partition *partition, gait_error *error) {
    const gt_tables *t = &database->tables;
    gt_table table = {t->values, t->multipliers, t->column_count};
    gait_simd simd = database->skeleton->simd;
    GT_TRY(gt_index_build(arena, &table, rows, count, simd, &partition->index, error));
    int idle = 0;
    for (int i = 0; i < count; i++)
        if (t->rows[rows[i]].flags & GT_ROW_IDLE) rows[idle++] = rows[i];
    if (idle > 0) GT_TRY(gt_index_build(arena, &table, rows, idle, simd, &partition->idles, error));
    database->report.index_bytes += partition->index.size + partition->idles.size;
    return GAIT_OK;
}

/* `rows` are the searchable ones, and are used up. `same` is room for as many. */
static gait_status partition(gait_database *database, gt_arena *arena, int *rows, int *same,
                             int count, gait_error *error) {
    const gt_tables *t = &database->tables;
    gt_partition *all = NULL;
    for (int n = 0; count > 0; n++) {
        if (n == GT_MAX_TRAIT_SETS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "poses have more than %d sets of traits", n);
        if ((n & (n - 1)) == 0) { /* full, at each power of two */
            gt_partition *larger = GT_ARENA_NEW(arena, gt_partition, gt_imax(2 * n, 1));
            if (!larger) return GT_NO_MEMORY(error);
            for (int i = 0; i < n; i++)
                larger[i] = all[i];
            database->partitions = all = larger;
        }
        int found = 0, left = 0;
        all[n].traits = t->rows[rows[0]].traits;
        for (int i = 0; i < count; i++)
            *(t->rows[rows[i]].traits == all[n].traits ? &same[found++] : &rows[left++]) = rows[i];
        GT_TRY(index_rows(database, arena, same, found, &all[n], error));
        database->partition_count = n + 1;
        count = left;
    }
    return GAIT_OK;
}

static gait_status survey(gait_database *database, gt_arena *scratch, const int *rows, int count,
                          gait_error *error) {
    const gt_tables *t = &database->tables;
    gait_database_report *report = &database->report;
    gt_keyed *speeds = GT_ARENA_NEW(scratch, gt_keyed, count);
    if (!speeds) return GT_NO_MEMORY(error);
    report->most_left = report->most_right = t->rows[rows[0]].turning;
    for (int i = 0; i < count; i++) {
        speeds[i].key = t->rows[rows[i]].speed;
        report->most_left = gt_max(report->most_left, t->rows[rows[i]].turning);
        report->most_right = gt_min(report->most_right, t->rows[rows[i]].turning);
        report->seconds += gt_source_step(gt_source_of(t, rows[i]));
    }
    if (!gt_sort(&scratch->allocator, speeds, count)) return GT_NO_MEMORY(error);
    report->slowest = speeds[0].key, report->fastest = speeds[count - 1].key;
    double faster = gt_clamp(TOP_SECONDS / report->seconds, TOP_SHARE, 0.5);
    database->top_speed = speeds[(int)((count - 1) * (1 - faster))].key;
    return GAIT_OK;
}

static gait_status open_in(gait_database *database, gt_arena *arena, gt_arena *scratch,
                           gait_error *error) {
    const gt_tables *t = &database->tables;
    int *rows = GT_ARENA_NEW(scratch, int, 2 * t->row_count), count = 0;
    if (!rows) return GT_NO_MEMORY(error);
    for (int row = 0; row < t->row_count; row++)
        if (t->rows[row].flags & GT_ROW_SEARCHABLE) rows[count++] = row;
    if (count == 0)
        return GT_FAIL(
            error, GAIT_ERROR_DATA,
            "none of the database's %d poses can be searched: all are banned by tags, or "
            "too near the end of a clip",
            t->row_count);
    gait_database_report *report = &database->report;
    *report = (gait_database_report){.feature_bytes = (size_t)t->row_count *
                                                      (size_t)t->column_count * sizeof(float),
                                     .poses = t->row_count,
                                     .searchable = count,
                                     .values = t->column_count,
                                     .features = t->feature_count,
                                     .glitches = t->glitches,
                                     .holds = t->holds};
    GT_TRY(survey(database, scratch, rows, count, error));
    GT_TRY(partition(database, arena, rows, rows + t->row_count, count, error));
    report->bytes = report->feature_bytes + report->index_bytes +
                    (size_t)t->row_count * (sizeof(gt_row) + sizeof(float)) +
                    (size_t)t->source_count * sizeof(gt_row_source) +
                    (size_t)t->key_count * (sizeof(double) + sizeof(gait_delta));
    for (int i = 0; i < t->take_count; i++) {
        const gait_clip *view = &database->views[i];
        int copied = t->takes[i].mirrored ? view->path.count + view->motion.count : 0;
        report->bytes += sizeof *view + (size_t)copied * sizeof(gait_delta);
    }
    return GAIT_OK;
}

gait_status gt_database_open(gait_database *database, gt_arena *arena, gait_error *error) {
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = open_in(database, arena, &scratch, error);
    gt_arena_free(&scratch);
    return status;
}
