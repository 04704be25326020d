/* A finished database at run time. This file derives the playable clips, search indices and report
 * from the tables, plays sources, and answers the public queries. */
#include "match/database.h"

#include "core/sized.h"
#include "core/sort.h"

#include <string.h>

/* The top speed must be sustained for this many seconds in total, and by this fraction of the
 * poses. Anything faster may be a lunge or a stumble. */
static const double TOP_SPEED_SECONDS = 0.5;
static const double TOP_SPEED_FRACTION = 0.01;

void *gt_list_room(gt_arena *arena, void *items, int wanted, int *capacity, size_t size) {
    if (items && wanted <= *capacity) return items;
    int larger = gt_imax(wanted, 2 * *capacity);
    void *grown = gt_arena_alloc(arena, (size_t)larger, size);
    if (!grown) return NULL;
    if (items) memcpy(grown, items, (size_t)*capacity * size);
    *capacity = larger;
    return grown;
}

gait_status gt_database_view(gait_database *database, gt_arena *arena, gait_error *error) {
    const gt_tables *tables = &database->tables;
    gait_clip *views = GT_ARENA_NEW(arena, gait_clip, tables->take_count);
    if (!views) return GT_NO_MEMORY(error);
    for (int i = 0; i < tables->take_count; i++) {
        const gt_take *take = &tables->takes[i];
        views[i] = *tables->clips[take->clip];
        views[i].loops = take->loops != 0;
        views[i].path = gt_motion_view(tables->path_times + take->first_key,
                                       tables->path_keys + take->first_key, take->key_count);
        if (take->mirrored) GT_TRY(gt_mirror_reflect(arena, database->mirror, &views[i], error));
        GT_TRY(gt_clip_make_path_course(&views[i], arena, error));
    }
    database->views = views;
    return GAIT_OK;
}

const gt_partition *gt_database_partition(const gait_database *database, uint32_t traits) {
    for (int i = 0; i < database->partition_count; i++)
        if (database->partitions[i].traits == traits) return &database->partitions[i];
    return NULL;
}

/* Builds the two indices of one partition. It overwrites `rows`. */
static gait_status index_partition(gait_database *database, gt_arena *arena, int *rows, int count,
                                   gt_partition *partition, gait_error *error) {
    const gt_tables *tables = &database->tables;
    gt_table table = {tables->values, tables->multipliers, tables->column_count};
    gt_simd_level simd = database->skeleton->simd;
    GT_TRY(gt_index_build(arena, &table, rows, count, simd, &partition->index, error));
    int idle = 0;
    for (int i = 0; i < count; i++)
        if (tables->rows[rows[i]].flags & GT_ROW_IDLE) rows[idle++] = rows[i];
    if (idle > 0) GT_TRY(gt_index_build(arena, &table, rows, idle, simd, &partition->idles, error));
    database->report.index_bytes += partition->index.size + partition->idles.size;
    return GAIT_OK;
}

/* Groups the searchable `rows` by their traits, and indexes each group. It overwrites `rows`.
 * `same` is scratch space of the same length. */
static gait_status partition_by_traits(gait_database *database, gt_arena *arena, int *rows,
                                       int *same, int count, gait_error *error) {
    const gt_tables *tables = &database->tables;
    gt_partition *all = NULL;
    int capacity = 0;
    for (int n = 0; count > 0; n++) {
        if (n == GT_MAX_TRAIT_SETS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "poses have more than %d sets of traits", n);
        all = gt_list_room(arena, all, n + 1, &capacity, sizeof *all);
        if (!all) return GT_NO_MEMORY(error);
        database->partitions = all;
        int found = 0;
        int left = 0;
        all[n].traits = tables->rows[rows[0]].traits;
        for (int i = 0; i < count; i++)
            *(tables->rows[rows[i]].traits == all[n].traits ? &same[found++] : &rows[left++]) =
                rows[i];
        GT_TRY(index_partition(database, arena, same, found, &all[n], error));
        database->partition_count = n + 1;
        count = left;
    }
    return GAIT_OK;
}

/* Finds the ranges of speed and yaw rate of the searchable rows, and the top speed. */
static gait_status measure_speed_range(gait_database *database, gt_arena *scratch, const int *rows,
                                       int count, gait_error *error) {
    const gt_tables *tables = &database->tables;
    gait_database_report *report = &database->report;
    gt_keyed *speeds = GT_ARENA_NEW(scratch, gt_keyed, count);
    if (!speeds) return GT_NO_MEMORY(error);
    report->most_left = tables->rows[rows[0]].turning;
    report->most_right = report->most_left;
    for (int i = 0; i < count; i++) {
        speeds[i].key = tables->rows[rows[i]].speed;
        report->most_left = gt_max(report->most_left, tables->rows[rows[i]].turning);
        report->most_right = gt_min(report->most_right, tables->rows[rows[i]].turning);
        report->seconds += gt_source_step(gt_source_of(tables, rows[i]));
    }
    if (!gt_sort(&scratch->allocator, speeds, count)) return GT_NO_MEMORY(error);
    report->slowest = speeds[0].key;
    report->fastest = speeds[count - 1].key;
    double faster = gt_clamp(TOP_SPEED_SECONDS / report->seconds, TOP_SPEED_FRACTION, 0.5);
    database->top_speed = speeds[(int)((count - 1) * (1 - faster))].key;
    return GAIT_OK;
}

static gait_status open_database(gait_database *database, gt_arena *arena, gt_arena *scratch,
                                 gait_error *error) {
    const gt_tables *tables = &database->tables;
    int *rows = GT_ARENA_NEW(scratch, int, 2 * tables->row_count);
    int count = 0;
    if (!rows) return GT_NO_MEMORY(error);
    for (int row = 0; row < tables->row_count; row++)
        if (tables->rows[row].flags & GT_ROW_SEARCHABLE) rows[count++] = row;
    if (count == 0)
        return GT_FAIL(
            error, GAIT_ERROR_DATA,
            "none of the database's %d poses can be searched: all are excluded by tags, or "
            "too near the end of a clip",
            tables->row_count);
    gait_database_report *report = &database->report;
    *report = (gait_database_report){.feature_bytes = (size_t)tables->row_count *
                                                      (size_t)tables->column_count * sizeof(float),
                                     .poses = tables->row_count,
                                     .searchable = count,
                                     .values = tables->column_count,
                                     .features = tables->feature_count,
                                     .glitches = tables->glitches,
                                     .holds = tables->holds};
    GT_TRY(measure_speed_range(database, scratch, rows, count, error));
    GT_TRY(partition_by_traits(database, arena, rows, rows + tables->row_count, count, error));
    report->bytes = report->feature_bytes + report->index_bytes +
                    (size_t)tables->row_count * (sizeof(gt_row) + sizeof(float)) +
                    (size_t)tables->source_count * sizeof(gt_row_source) +
                    (size_t)tables->key_count * (sizeof(double) + sizeof(gait_delta));
    for (int i = 0; i < tables->take_count; i++) {
        const gait_clip *view = &database->views[i];
        int copied = tables->takes[i].mirrored ? view->path.count + view->motion.count : 0;
        int summed = (view->path_course.sums ? view->path.count : 0) +
                     (tables->takes[i].mirrored && view->course.sums ? view->motion.count : 0);
        report->bytes +=
            sizeof *view + (size_t)copied * sizeof(gait_delta) + (size_t)summed * sizeof(gt_twist);
    }
    return GAIT_OK;
}

gait_status gt_database_open(gait_database *database, gt_arena *arena, gait_error *error) {
    gt_arena scratch = gt_arena_make(&arena->allocator);
    gait_status status = open_database(database, arena, &scratch, error);
    gt_arena_free(&scratch);
    return status;
}

/* Playback of sources. */

/* Extrapolation uses the mean velocity of this many seconds at a source's end. */
static const double EXTRAPOLATION_SECONDS = 0.1;

const gt_row_source *gt_source_of(const gt_tables *tables, int row) {
    const gt_row_source *source = tables->sources;
    for (int left = tables->source_count; left > 1; left -= left / 2)
        if (source[left / 2].first_row <= row) source += left / 2;
    return source;
}

static gt_timeline timeline_of_take(const gait_clip *take) {
    return (gt_timeline){take->from, take->to, take->loops ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE};
}

gt_step gt_part_step(const gait_database *database, const gt_source_part *part, double from,
                     double to) {
    gt_step step = gt_step_of(&database->views[part->take]);
    step.timeline = timeline_of_take(step.clip);
    step.time_before = gt_part_playhead(part, from);
    step.time = gt_part_playhead(part, to);
    step.weight_before = part->weight;
    step.weight = part->weight;
    gt_part_set_axes(&step);
    return step;
}

double gt_part_time(const gait_database *database, const gt_source_part *part, double time) {
    gt_timeline timeline = timeline_of_take(&database->views[part->take]);
    return gt_timeline_fold(&timeline, gt_part_playhead(part, time)).time;
}

static gait_mix mix_of_source(const gait_database *database, const gt_row_source *source,
                              double from, double to, gt_step *steps) {
    gait_mix mix = gt_mix_view(steps, GT_MAX_PARTS);
    for (; mix.count < source->part_count; mix.count++)
        steps[mix.count] = gt_part_step(database, &source->parts[mix.count], from, to);
    return mix;
}

/* gt_source_travel of one part alone, or of the whole source if `part` is NULL. */
static gait_delta travel_of_parts(const gait_database *database, const gt_row_source *source,
                                  const gt_source_part *part, double from, double to) {
    if (!source->loops) {
        from = gt_source_wrap_time(source, from);
        to = gt_source_wrap_time(source, to);
    }
    if (part) {
        const gait_clip *take = &database->views[part->take];
        gt_timeline timeline = timeline_of_take(take);
        return gt_timeline_delta(&timeline, &take->path, gt_part_playhead(part, from),
                                 gt_part_playhead(part, to));
    }
    gt_step steps[GT_MAX_PARTS];
    gait_mix mix = mix_of_source(database, source, from, to, steps);
    for (int i = 0; i < mix.count; i++) {
        /* Play the root path as a plain motion: it has every axis, so no axis modes are needed. */
        steps[i].motion = &steps[i].clip->path;
        steps[i].clip = NULL;
        steps[i].axes[GAIT_AXIS_X] = GAIT_AXIS_EXTRACTED;
        steps[i].axes[GAIT_AXIS_Z] = GAIT_AXIS_EXTRACTED;
        steps[i].axes[GAIT_AXIS_YAW] = GAIT_AXIS_EXTRACTED;
    }
    return gait_mix_root(&mix);
}

gait_delta gt_source_travel(const gait_database *database, const gt_row_source *source, double from,
                            double to) {
    return travel_of_parts(database, source, NULL, from, to);
}

gait_delta gt_source_extrapolate(const gait_database *database, const gt_row_source *source,
                                 const gt_source_part *part, double from, double to) {
    gait_delta within = travel_of_parts(database, source, part, from, to);
    if (source->loops) return within;
    double end = gt_source_wrap_time(source, to);
    if (end == to) return within;
    double back = copysign(gt_min(EXTRAPOLATION_SECONDS, source->duration), end - to);
    gait_delta last = travel_of_parts(database, source, part, end, end + back);
    gt_vec beyond = gt_vec_scale(gt_vec_horizontal(gt_delta_offset(last)), (to - end) / back);
    return gait_delta_then(within, gt_delta_make(beyond, 0));
}

void gt_source_pose(const gait_database *database, const gt_row_source *source, double time,
                    gait_pose *pose) {
    gt_step steps[GT_MAX_PARTS];
    gait_mix mix = mix_of_source(database, source, time, time, steps);
    gt_mix_pose(&mix, pose);
}

/* The public functions that inspect and destroy a database. */

GT_NO_TAIL_PADDING(gait_database_report, holds);

static const gait_database_report EMPTY_DATABASE_REPORT = {.size = sizeof EMPTY_DATABASE_REPORT};

void gait_database_report_init(gait_database_report *report, size_t size) {
    gt_sized_init(report, size, &EMPTY_DATABASE_REPORT, sizeof EMPTY_DATABASE_REPORT);
}

void gait_database_describe(const gait_database *database, gait_database_report *report) {
    gt_sized_write(report, database ? &database->report : &EMPTY_DATABASE_REPORT,
                   sizeof EMPTY_DATABASE_REPORT);
}

double gait_database_facing(const gait_database *database) {
    static const double YAWS[GT_FRONTS] = {0, GT_PI / 2, GT_PI, -GT_PI / 2};
    return database && !database->plan ? YAWS[gt_database_front(database)] : 0;
}

double gait_database_coverage(const gait_database *database, double slowest, double fastest,
                              double most_right, double most_left) {
    double seconds = 0;
    for (int i = 0; database && i < database->tables.source_count; i++) {
        const gt_row_source *source = &database->tables.sources[i];
        const gt_row *row = database->tables.rows + source->first_row;
        int count = 0;
        for (int left = source->row_count; left > 0; left--, row++)
            count += (row->flags & GT_ROW_SEARCHABLE) && row->speed >= slowest &&
                     row->speed < fastest && row->turning >= most_right && row->turning < most_left;
        seconds += count * gt_source_step(source);
    }
    return seconds;
}

static const gt_feature *find_database_feature(const gait_database *database, int feature) {
    bool has = database && feature >= 0 && feature < database->tables.feature_count;
    return has ? &database->tables.features[feature] : NULL;
}

static bool database_has_pose(const gait_database *database, int pose) {
    return database && pose >= 0 && pose < database->tables.row_count;
}

const char *gait_database_feature_name(const gait_database *database, int feature) {
    const gt_feature *found = find_database_feature(database, feature);
    return found ? database->tables.names + found->name : NULL;
}

gait_feature_kind gait_database_feature_kind(const gait_database *database, int feature) {
    const gt_feature *found = find_database_feature(database, feature);
    return found ? (gait_feature_kind)found->kind : GAIT_FEATURE_CUSTOM;
}

int gait_database_values(const gait_database *database, int pose, int feature, double *values) {
    const gt_feature *found = find_database_feature(database, feature);
    if (!found || !database_has_pose(database, pose)) return 0;
    const gt_tables *tables = &database->tables;
    const float *stored = tables->values + (ptrdiff_t)pose * tables->column_count + found->first;
    for (int i = 0; values && i < found->count; i++) {
        gt_column column = tables->columns[found->first + i];
        values[i] = column.mean + (column.scale > 0 ? stored[i] / column.scale : 0);
    }
    return found->count;
}

/* Returns the take with the most weight in a pose, and sets its clip time. */
static const gt_take *main_take_of_pose(const gait_database *database, int pose, double *time) {
    const gt_row_source *source = gt_source_of(&database->tables, pose);
    if (time) *time = gt_part_time(database, source->parts, gt_row_time(source, pose));
    return &database->tables.takes[source->parts[0].take];
}

const gait_clip *gait_database_pose(const gait_database *database, int pose, double *time,
                                    bool *mirrored) {
    if (!database_has_pose(database, pose)) return NULL;
    const gt_take *take = main_take_of_pose(database, pose, time);
    if (mirrored) *mirrored = take->mirrored != 0;
    return database->tables.clips[take->clip];
}

/* Returns the name of the index-th tag that covers a pose. If `name` is not NULL, only tags with
 * that name count. */
static const char *find_pose_tag(const gait_database *database, int pose, const char *name,
                                 int index) {
    if (!database_has_pose(database, pose)) return NULL;
    const gt_tables *tables = &database->tables;
    double time;
    const gt_take *take = main_take_of_pose(database, pose, &time);
    for (const gt_tag *tag = tables->tags; index >= 0 && tag < tables->tags + tables->tag_count;
         tag++)
        if (tag->clip == take->clip && time >= tag->from && time <= tag->to &&
            (!name || strcmp(tables->names + tag->name, name) == 0) && index-- == 0)
            return tables->names + tag->name;
    return NULL;
}

const char *gait_database_tag(const gait_database *database, int pose, int index) {
    return find_pose_tag(database, pose, NULL, index);
}

bool gait_database_has_tag(const gait_database *database, int pose, const char *name) {
    return name && find_pose_tag(database, pose, name, 0);
}

void gait_database_destroy(gait_database *database) {
    if (!database) return;
    gt_arena_free(&database->arena);
    gt_free(&database->arena.allocator, database);
}
