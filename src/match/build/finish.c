/* gait_database_finish: runs the build stages in order on a draft, and replaces the database with
 * the draft only if all of them succeed. */
#include "match/build/plan.h"

/* The most feature values that a database may hold, which is 1 GB of floats. */
enum { MAX_DATABASE_VALUES = 1 << 28 };

/* Copies the plan's tags to the draft, and gives each distinct trait a bit. */
static gait_status add_draft_tags(gt_draft *draft, gait_error *error) {
    const char *traits[GT_MAX_TRAITS];
    int trait_count = 0;
    GT_RESERVE(&draft->scratch, draft->tags, draft->plan->tags.count, error);
    for (int i = 0; i < draft->plan->tags.count; i++) {
        const gait_tag *given = &draft->plan->tags.items[i].tag;
        gt_tag *tag = &draft->tags.items[draft->tags.count++];
        *tag = (gt_tag){given->from,      given->to,
                        given->cost,      gt_draft_clip(draft, draft->plan->tags.items[i].clip),
                        (int)given->kind, 0,
                        GAIT_NONE};
        GT_TRY(gt_draft_name(draft, given->name, &tag->name, error));
        if (given->kind != GAIT_TAG_TRAIT) continue;
        for (tag->trait = 0;
             tag->trait < trait_count && strcmp(traits[tag->trait], given->name) != 0;)
            tag->trait++;
        if (tag->trait == GT_MAX_TRAITS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT,
                           "\"%s\" is one more than the %d traits that a database takes",
                           given->name, GT_MAX_TRAITS);
        if (tag->trait == trait_count) traits[trait_count++] = given->name;
    }
    return GAIT_OK;
}

/* Copies the tables from scratch memory to the database's own arena. */
static gait_status keep_tables(gt_draft *draft, gait_error *error) {
    gt_tables *tables = &draft->database.tables;
    gt_arena *arena = &draft->database.arena;
    tables->clips = (const gait_clip **)gt_arena_copy(
        arena, (const void *)tables->clips, (size_t)tables->clip_count, sizeof(const gait_clip *));
    tables->names = gt_arena_copy(arena, tables->names, (size_t)tables->names_size, 1);
    tables->takes =
        gt_arena_copy(arena, tables->takes, (size_t)tables->take_count, sizeof *tables->takes);
    tables->sources = gt_arena_copy(arena, tables->sources, (size_t)tables->source_count,
                                    sizeof *tables->sources);
    tables->tags =
        gt_arena_copy(arena, tables->tags, (size_t)tables->tag_count, sizeof *tables->tags);
    tables->rows =
        gt_arena_copy(arena, tables->rows, (size_t)tables->row_count, sizeof *tables->rows);
    tables->multipliers =
        gt_arena_copy(arena, tables->multipliers, (size_t)tables->row_count, sizeof(float));
    bool kept = tables->clips && tables->names && tables->takes && tables->sources &&
                tables->tags && tables->rows && tables->multipliers;
    return kept ? GAIT_OK : GT_NO_MEMORY(error);
}

static gait_status run_build_stages(gt_draft *draft, gait_error *error) {
    const gait_skeleton *skeleton = draft->database.skeleton;
    const gt_tables *tables = &draft->database.tables;
    draft->pose =
        gt_pose_view(skeleton, gt_arena_alloc(&draft->scratch, 1, gt_pose_size(skeleton)));
    draft->matrices =
        GT_ARENA_NEW(&draft->scratch, gait_matrix, (GT_DRAFT_POSES * skeleton->joint_count));
    if (!draft->pose.groups || !draft->matrices) return GT_NO_MEMORY(error);
    gait_status (*const stages[])(gt_draft *, gait_error *) = {gt_draft_sources, gt_draft_features,
                                                               add_draft_tags,   gt_draft_glitches,
                                                               gt_draft_rows,    gt_draft_holds};
    for (int i = 0; i < GT_COUNT(stages); i++) {
        GT_TRY(stages[i](draft, error));
        gt_draft_sync_tables(draft);
    }
    if (tables->row_count > MAX_DATABASE_VALUES / tables->column_count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "%d poses of %d values are more than the %d that a database holds",
                       tables->row_count, tables->column_count, MAX_DATABASE_VALUES);
    float *values =
        GT_ARENA_NEW(&draft->database.arena, float, (tables->row_count * tables->column_count));
    if (!values) return GT_NO_MEMORY(error);
    GT_TRY(gt_draft_values(draft, values, error));
    GT_TRY(gt_draft_normalise(draft, values, error));
    GT_TRY(keep_tables(draft, error));
    return gt_database_open(&draft->database, &draft->database.arena, error);
}

gait_status gait_database_finish(gait_database *database, gait_error *error) {
    GT_TRY(gt_plan_check_open(database, error));
    if (database->plan->uses.count == 0) return GT_BAD_ARGUMENT(error, "the database has no clips");
    gt_arena empty = gt_arena_make(&database->arena.allocator);
    gt_draft draft = {.database = {.arena = empty, .skeleton = database->skeleton},
                      .scratch = empty,
                      .plan = database->plan};
    gait_status status = run_build_stages(&draft, error);
    gt_arena_free(&draft.scratch);
    if (status != GAIT_OK) {
        gt_arena_free(&draft.database.arena);
        return status;
    }
    gt_arena_free(&database->arena);
    *database = draft.database;
    return GAIT_OK;
}
