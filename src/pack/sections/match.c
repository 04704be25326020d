/* Stores a match database as a pack section, and reads it back. Its search index is rebuilt on
 * loading, so that no stored bytes can make a search inexact. */
#include "match/database.h"
#include "pack/pack.h"
#include "pose/checks.h"

enum {
    DATABASE_ARRAY_HEAD,
    DATABASE_ARRAY_CLIPS,
    DATABASE_ARRAY_PARTNERS,
    DATABASE_ARRAY_NAMES,
    DATABASE_ARRAY_FEATURES,
    DATABASE_ARRAY_TIMES,
    DATABASE_ARRAY_COLUMNS,
    DATABASE_ARRAY_TAKES,
    DATABASE_ARRAY_PATH_TIMES,
    DATABASE_ARRAY_PATH_KEYS,
    DATABASE_ARRAY_SOURCES,
    DATABASE_ARRAY_TAGS,
    DATABASE_ARRAY_ROWS,
    DATABASE_ARRAY_MULTIPLIERS,
    DATABASE_ARRAY_VALUES,
    DATABASE_ARRAY_COUNT
};

typedef struct database_header {
    gt_vec normal; /* The normal of the mirror plane. */
    int glitches, holds;
} database_header;

static void describe_database_arrays(const gait_database *database, const database_header *header,
                                     const int *clips, gt_array *arrays) {
    const gt_tables *t = &database->tables;
    const int *partners = database->mirror ? database->mirror->partners : NULL;
    arrays[DATABASE_ARRAY_HEAD] = GT_ARRAY(header, 1);
    arrays[DATABASE_ARRAY_CLIPS] = GT_ARRAY(clips, t->clip_count);
    arrays[DATABASE_ARRAY_PARTNERS] =
        GT_ARRAY(partners, partners ? database->skeleton->joint_count : 0);
    arrays[DATABASE_ARRAY_NAMES] = GT_ARRAY(t->names, t->names_size);
    arrays[DATABASE_ARRAY_FEATURES] = GT_ARRAY(t->features, t->feature_count);
    arrays[DATABASE_ARRAY_TIMES] = GT_ARRAY(t->times, t->time_count);
    arrays[DATABASE_ARRAY_COLUMNS] = GT_ARRAY(t->columns, t->column_count);
    arrays[DATABASE_ARRAY_TAKES] = GT_ARRAY(t->takes, t->take_count);
    arrays[DATABASE_ARRAY_PATH_TIMES] = GT_ARRAY(t->path_times, t->key_count);
    arrays[DATABASE_ARRAY_PATH_KEYS] = GT_ARRAY(t->path_keys, t->key_count);
    arrays[DATABASE_ARRAY_SOURCES] = GT_ARRAY(t->sources, t->source_count);
    arrays[DATABASE_ARRAY_TAGS] = GT_ARRAY(t->tags, t->tag_count);
    arrays[DATABASE_ARRAY_ROWS] = GT_ARRAY(t->rows, t->row_count);
    arrays[DATABASE_ARRAY_MULTIPLIERS] = GT_ARRAY(t->multipliers, t->row_count);
    arrays[DATABASE_ARRAY_VALUES] = GT_ARRAY(t->values, t->row_count * t->column_count);
}

static gait_status index_database_clips(const gait_pack *pack, const gt_tables *t, int *numbers,
                                        gait_error *error) {
    for (int i = 0; i < t->clip_count; i++) {
        numbers[i] = gt_pack_clip_index(pack, t->clips[i]);
        if (numbers[i] == GAIT_NONE)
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
    database_header header = {.glitches = t->glitches, .holds = t->holds};
    if (database->mirror) header.normal = database->mirror->normal;
    gt_array arrays[DATABASE_ARRAY_COUNT];
    describe_database_arrays(database, &header, clips, arrays);
    gait_status status = index_database_clips(pack, t, clips, error);
    if (status == GAIT_OK)
        status = gt_pack_add(pack, GT_MATCH_TAG, arrays, DATABASE_ARRAY_COUNT, error);
    gt_free(&pack->arena.allocator, clips);
    return status;
}

const gait_database *gait_pack_database(const gait_pack *pack, int database) {
    return database >= 0 ? gt_pack_object(pack, GT_MATCH_TAG, database) : NULL;
}

static gt_tables stored_tables(const gt_array *arrays) {
    const database_header *header = arrays[DATABASE_ARRAY_HEAD].items;
    return (gt_tables){.clip_count = arrays[DATABASE_ARRAY_CLIPS].count,
                       .names = arrays[DATABASE_ARRAY_NAMES].items,
                       .names_size = arrays[DATABASE_ARRAY_NAMES].count,
                       .features = arrays[DATABASE_ARRAY_FEATURES].items,
                       .feature_count = arrays[DATABASE_ARRAY_FEATURES].count,
                       .times = arrays[DATABASE_ARRAY_TIMES].items,
                       .time_count = arrays[DATABASE_ARRAY_TIMES].count,
                       .columns = arrays[DATABASE_ARRAY_COLUMNS].items,
                       .column_count = arrays[DATABASE_ARRAY_COLUMNS].count,
                       .takes = arrays[DATABASE_ARRAY_TAKES].items,
                       .take_count = arrays[DATABASE_ARRAY_TAKES].count,
                       .path_times = arrays[DATABASE_ARRAY_PATH_TIMES].items,
                       .path_keys = arrays[DATABASE_ARRAY_PATH_KEYS].items,
                       .key_count = arrays[DATABASE_ARRAY_PATH_KEYS].count,
                       .sources = arrays[DATABASE_ARRAY_SOURCES].items,
                       .source_count = arrays[DATABASE_ARRAY_SOURCES].count,
                       .tags = arrays[DATABASE_ARRAY_TAGS].items,
                       .tag_count = arrays[DATABASE_ARRAY_TAGS].count,
                       .rows = arrays[DATABASE_ARRAY_ROWS].items,
                       .row_count = arrays[DATABASE_ARRAY_ROWS].count,
                       .multipliers = arrays[DATABASE_ARRAY_MULTIPLIERS].items,
                       .values = arrays[DATABASE_ARRAY_VALUES].items,
                       .glitches = header->glitches,
                       .holds = header->holds};
}

static bool database_lengths_agree(const gait_pack *pack, const gt_array *arrays) {
    int rows = arrays[DATABASE_ARRAY_ROWS].count;
    int partners = arrays[DATABASE_ARRAY_PARTNERS].count;
    return arrays[DATABASE_ARRAY_HEAD].count == 1 &&
           (partners == 0 || partners == pack->skeleton->joint_count) &&
           arrays[DATABASE_ARRAY_PATH_TIMES].count == arrays[DATABASE_ARRAY_PATH_KEYS].count &&
           rows <= GT_MAX_ROWS && arrays[DATABASE_ARRAY_MULTIPLIERS].count == rows &&
           arrays[DATABASE_ARRAY_VALUES].count ==
               (int64_t)rows * arrays[DATABASE_ARRAY_COLUMNS].count;
}

gait_status gt_match_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    gait_database *database = GT_ARENA_NEW(&section->arena, gait_database, 1);
    if (!database) return GT_NO_MEMORY(error);
    database->skeleton = pack->skeleton;
    gt_array arrays[DATABASE_ARRAY_COUNT];
    describe_database_arrays(database, NULL, NULL, arrays);
    GT_TRY(gt_section_arrays(section, arrays, DATABASE_ARRAY_COUNT, error));
    if (!database_lengths_agree(pack, arrays))
        return GT_BAD_DATA(error, "the lengths of the database's arrays do not agree");
    const gait_clip **clips =
        GT_ARENA_NEW(&section->arena, const gait_clip *, arrays[DATABASE_ARRAY_CLIPS].count);
    if (!clips) return GT_NO_MEMORY(error);
    for (int i = 0; i < arrays[DATABASE_ARRAY_CLIPS].count; i++) {
        clips[i] = gait_pack_clip(pack, ((const int *)arrays[DATABASE_ARRAY_CLIPS].items)[i]);
        if (!clips[i]) return GT_BAD_DATA(error, "the database has a clip that the pack lacks");
    }
    database->tables = stored_tables(arrays);
    database->tables.clips = clips;
    bool has_mirror = arrays[DATABASE_ARRAY_PARTNERS].count > 0;
    GT_TRY(gt_tables_check(&database->tables, pack->skeleton, has_mirror, error));
    if (has_mirror)
        GT_TRY(gt_mirror_restore(
            &section->arena, pack->skeleton, arrays[DATABASE_ARRAY_PARTNERS].items,
            ((const database_header *)arrays[DATABASE_ARRAY_HEAD].items)->normal, &database->mirror,
            error));
    section->object = database;
    GT_TRY(gt_database_view(database, &section->arena, error));
    return gt_database_open(database, &section->arena, error);
}
