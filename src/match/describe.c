/* What a finished database tells about itself. */
#include "match/database.h"

#include "core/sized.h"

#include <string.h>

GT_NO_TAIL_PADDING(gait_database_report, holds);

static const gait_database_report NO_REPORT = {.size = sizeof NO_REPORT};

void gait_database_report_init(gait_database_report *report, size_t size) {
    gt_sized_init(report, size, &NO_REPORT, sizeof NO_REPORT);
}

void gait_database_describe(const gait_database *database, gait_database_report *report) {
    gt_sized_write(report, database ? &database->report : &NO_REPORT, sizeof NO_REPORT);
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

static const gt_feature *feature_of(const gait_database *database, int feature) {
    bool has = database && feature >= 0 && feature < database->tables.feature_count;
    return has ? &database->tables.features[feature] : NULL;
}

static bool has_pose(const gait_database *database, int pose) {
    return database && pose >= 0 && pose < database->tables.row_count;
}

const char *gait_database_feature_name(const gait_database *database, int feature) {
    const gt_feature *found = feature_of(database, feature);
    return found ? database->tables.names + found->name : NULL;
}

gait_feature_kind gait_database_feature_kind(const gait_database *database, int feature) {
    const gt_feature *found = feature_of(database, feature);
    return found ? (gait_feature_kind)found->kind : GAIT_FEATURE_CUSTOM;
}

int gait_database_values(const gait_database *database, int pose, int feature, double *values) {
    const gt_feature *found = feature_of(database, feature);
    if (!found || !has_pose(database, pose)) return 0;
    const gt_tables *t = &database->tables;
    const float *stored = t->values + (ptrdiff_t)pose * t->column_count + found->first;
    for (int i = 0; values && i < found->count; i++) {
        gt_column column = t->columns[found->first + i];
        values[i] = column.mean + (column.scale > 0 ? stored[i] / column.scale : 0);
    }
    return found->count;
}

/* The take that weighs most in a pose, and its time. */
static const gt_take *take_of(const gait_database *database, int pose, double *time) {
    const gt_row_source *source = gt_source_of(&database->tables, pose);
    if (time) *time = gt_part_time(database, source->parts, gt_row_time(source, pose));
    return &database->tables.takes[source->parts[0].take];
}

const gait_clip *gait_database_pose(const gait_database *database, int pose, double *time,
                                    bool *mirrored) {
    if (!has_pose(database, pose)) return NULL;
    const gt_take *take = take_of(database, pose, time);
    if (mirrored) *mirrored = take->mirrored != 0;
    return database->tables.clips[take->clip];
}

/* Of the tags that a pose lies in and that have this name, unless it is NULL, the one at an index.
 */
static const char *find_tag(const gait_database *database, int pose, const char *name, int index) {
    if (!has_pose(database, pose)) return NULL;
    const gt_tables *t = &database->tables;
    double time;
    const gt_take *take = take_of(database, pose, &time);
    for (const gt_tag *tag = t->tags; index >= 0 && tag < t->tags + t->tag_count; tag++)
        if (tag->clip == take->clip && time >= tag->from && time <= tag->to &&
            (!name || strcmp(t->names + tag->name, name) == 0) && index-- == 0)
            return t->names + tag->name;
    return NULL;
}

const char *gait_database_tag(const gait_database *database, int pose, int index) {
    return find_tag(database, pose, NULL, index);
}

bool gait_database_has_tag(const gait_database *database, int pose, const char *name) {
    return name && find_tag(database, pose, name, 0);
}

void gait_database_destroy(gait_database *database) {
    if (!database) return;
    gt_arena_free(&database->arena);
    gt_free(&database->arena.allocator, database);
}
