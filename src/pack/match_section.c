/* A match database as a section. Its index is built anew on loading, so that no bytes can make a
 * search inexact. */
#include "match/database.h"
#include "pack/pack.h"
#include "pose/checks.h"

enum {
    HEAD,
    CLIPS,
    PARTNERS,
    NAMES,
    FEATURES,
    TIMES,
    COLUMNS,
    TAKES,
    PATH_TIMES,
    PATH_KEYS,
    SOURCES,
    TAGS,
    ROWS,
    MULTIPLIERS,
    VALUES,
    ARRAYS
};

typedef struct head {
    gt_vec normal; /* of the mirror */
    int glitches, holds;
} head;

static void describe(const gait_database *database, const head *first, const int *clips,
                     gt_array *arrays) {
    const gt_tables *t = &database->tables;
    const int *partners = database->mirror ? database->mirror->partners : NULL;
    arrays[HEAD] = GT_ARRAY(first, 1);
    arrays[CLIPS] = GT_ARRAY(clips, t->clip_count);
    arrays[PARTNERS] = GT_ARRAY(partners, partners ? database->skeleton->joint_count : 0);
    arrays[NAMES] = GT_ARRAY(t->names, t->names_size);
    arrays[FEATURES] = GT_ARRAY(t->features, t->feature_count);
    arrays[TIMES] = GT_ARRAY(t->times, t->time_count);
    arrays[COLUMNS] = GT_ARRAY(t->columns, t->column_count);
    arrays[TAKES] = GT_ARRAY(t->takes, t->take_count);
    arrays[PATH_TIMES] = GT_ARRAY(t->path_times, t->key_count);
    arrays[PATH_KEYS] = GT_ARRAY(t->path_keys, t->key_count);
    arrays[SOURCES] = GT_ARRAY(t->sources, t->source_count);
    arrays[TAGS] = GT_ARRAY(t->tags, t->tag_count);
    arrays[ROWS] = GT_ARRAY(t->rows, t->row_count);
    arrays[MULTIPLIERS] = GT_ARRAY(t->multipliers, t->row_count);
    arrays[VALUES] = GT_ARRAY(t->values, t->row_count * t->column_count);
}

static gait_status number_clips(const gait_pack *pack, const gt_tables *t, int *numbers,
                                gait_error *error) {
    for (int i = 0; i < t->clip_count; i++) {
        while (numbers[i] < pack->clip_count && pack->clips[numbers[i]] != t->clips[i])
            numbers[i]++;
        if (numbers[i] == pack->clip_count)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                           "the database's clip \"%s\" is not in the pack", t->clips[i]->names);
    }
    return GAIT_OK;
}

gait_status gait_pack_add_database(gait_pack *pack, const gait_database *database,
                                   gait_error *error) {
    if (!pack || !database || database->plan)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pack, or no finished database");
    const gt_tables *t = &database->tables;
    int *clips = gt_alloc(&pack->arena.allocator, (size_t)t->clip_count, sizeof *clips);
    if (!clips) return GT_NO_MEMORY(error);
    head first = {.glitches = t->glitches, .holds = t->holds};
    if (database->mirror) first.normal = database->mirror->normal;
    gt_array arrays[ARRAYS];
    describe(database, &first, clips, arrays);
    gait_status status = number_clips(pack, t, clips, error);
    if (status == GAIT_OK) status = gt_pack_add(pack, GT_MATCH_TAG, arrays, ARRAYS, error);
    gt_free(&pack->arena.allocator, clips);
    return status;
}

const gait_database *gait_pack_database(const gait_pack *pack, int database) {
    return database >= 0 ? gt_pack_object(pack, GT_MATCH_TAG, database) : NULL;
}

static gt_tables tables_of(const gt_array *arrays) {
    const head *first = arrays[HEAD].items;
    return (gt_tables){.clip_count = arrays[CLIPS].count,
                       .names = arrays[NAMES].items,
                       .names_size = arrays[NAMES].count,
                       .features = arrays[FEATURES].items,
                       .feature_count = arrays[FEATURES].count,
                       .times = arrays[TIMES].items,
                       .time_count = arrays[TIMES].count,
                       .columns = arrays[COLUMNS].items,
                       .column_count = arrays[COLUMNS].count,
                       .takes = arrays[TAKES].items,
                       .take_count = arrays[TAKES].count,
                       .path_times = arrays[PATH_TIMES].items,
                       .path_keys = arrays[PATH_KEYS].items,
                       .key_count = arrays[PATH_KEYS].count,
                       .sources = arrays[SOURCES].items,
                       .source_count = arrays[SOURCES].count,
                       .tags = arrays[TAGS].items,
                       .tag_count = arrays[TAGS].count,
                       .rows = arrays[ROWS].items,
                       .row_count = arrays[ROWS].count,
                       .multipliers = arrays[MULTIPLIERS].items,
                       .values = arrays[VALUES].items,
                       .glitches = first->glitches,
                       .holds = first->holds};
}

static bool lengths_agree(const gait_pack *pack, const gt_array *arrays) {
    int rows = arrays[ROWS].count, partners = arrays[PARTNERS].count;
    return arrays[HEAD].count == 1 && (partners == 0 || partners == pack->skeleton->joint_count) &&
           arrays[PATH_TIMES].count == arrays[PATH_KEYS].count && rows <= GT_MAX_ROWS &&
           arrays[MULTIPLIERS].count == rows &&
           arrays[VALUES].count == (int64_t)rows * arrays[COLUMNS].count;
}

gait_status gt_match_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    gait_database *database = GT_ARENA_NEW(&section->arena, gait_database, 1);
    if (!database) return GT_NO_MEMORY(error);
    database->skeleton = pack->skeleton;
    gt_array arrays[ARRAYS];
    describe(database, NULL, NULL, arrays);
    GT_TRY(gt_section_arrays(section, arrays, ARRAYS, error));
    if (!lengths_agree(pack, arrays))
        return GT_BAD_DATA(error, "the lengths of the database's arrays do not agree");
    const gait_clip **clips = GT_ARENA_NEW(&section->arena, const gait_clip *, arrays[CLIPS].count);
    if (!clips) return GT_NO_MEMORY(error);
    for (int i = 0; i < arrays[CLIPS].count; i++) {
        clips[i] = gait_pack_clip(pack, ((const int *)arrays[CLIPS].items)[i]);
        if (!clips[i]) return GT_BAD_DATA(error, "the database has a clip that the pack lacks");
    }
    database->tables = tables_of(arrays);
    database->tables.clips = clips;
    bool has_mirror = arrays[PARTNERS].count > 0;
    GT_TRY(gt_tables_check(&database->tables, pack->skeleton, has_mirror, error));
    if (has_mirror)
        GT_TRY(gt_mirror_restore(&section->arena, pack->skeleton, arrays[PARTNERS].items,
                                 ((const head *)arrays[HEAD].items)->normal, &database->mirror,
                                 error));
    section->object = database;
    GT_TRY(gt_database_view(database, &section->arena, error));
    return gt_database_open(database, &section->arena, error);
}
