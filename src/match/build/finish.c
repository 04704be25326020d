/* Finishing a database: its stages in order. */
#include "match/build/plan.h"

/* The most values that a database holds: 1 GB of them. */
enum { MOST_VALUES = 1 << 28 };

gait_status gt_draft_name(gt_draft *draft, const char *name, int *offset, gait_error *error) {
    size_t size = strlen(name) + 1;
    if (size > (size_t)(MOST_VALUES - draft->names.count))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the database's names are too long together");
    GT_RESERVE(&draft->scratch, draft->names, (int)size, error);
    *offset = draft->names.count;
    memcpy(draft->names.items + *offset, name, size);
    draft->names.count += (int)size;
    return GAIT_OK;
}

int gt_draft_clip(const gt_draft *draft, const gait_clip *clip) {
    for (int i = 0; i < draft->clips.count; i++)
        if (draft->clips.items[i] == clip) return i;
    return GAIT_NONE;
}

void gt_draft_show(gt_draft *draft) {
    gt_tables *t = &draft->database.tables;
    t->clips = draft->clips.items, t->clip_count = draft->clips.count;
    t->names = draft->names.items, t->names_size = draft->names.count;
    t->takes = draft->takes.items, t->take_count = draft->takes.count;
    t->sources = draft->sources.items, t->source_count = draft->sources.count;
    t->tags = draft->tags.items, t->tag_count = draft->tags.count;
    t->rows = draft->rows.items, t->row_count = draft->rows.count;
    t->multipliers = draft->multipliers.items;
}

static gait_status add_tags(gt_draft *draft, gait_error *error) {
    const char *traits[GT_MAX_TRAITS];
    int trait_count = 0;
    GT_RESERVE(&draft->scratch, draft->tags, draft->plan->tags.count, error);
    for (int i = 0; i < draft->plan->tags.count; i++) {
        const gait_tag *asked = &draft->plan->tags.items[i].tag;
        gt_tag *tag = &draft->tags.items[draft->tags.count++];
        *tag = (gt_tag){asked->from,      asked->to,
                        asked->cost,      gt_draft_clip(draft, draft->plan->tags.items[i].clip),
                        (int)asked->kind, 0,
                        GAIT_NONE};
        GT_TRY(gt_draft_name(draft, asked->name, &tag->name, error));
        if (asked->kind != GAIT_TAG_TRAIT) continue;
        for (tag->trait = 0;
             tag->trait < trait_count && strcmp(traits[tag->trait], asked->name) != 0;)
            tag->trait++;
        if (tag->trait == GT_MAX_TRAITS)
            return GT_FAIL(error, GAIT_ERROR_LIMIT,
                           "\"%s\" is one more than the %d traits that a database takes",
                           asked->name, GT_MAX_TRAITS);
        if (tag->trait == trait_count) traits[trait_count++] = asked->name;
    }
    return GAIT_OK;
}

/* Copies the lists out of scratch memory. */
static gait_status keep_tables(gt_draft *draft, gait_error *error) {
    gt_tables *t = &draft->database.tables;
    gt_arena *arena = &draft->database.arena;
    t->clips = (const gait_clip **)gt_arena_copy(arena, (const void *)t->clips,
                                                 (size_t)t->clip_count, sizeof(const gait_clip *));
    t->names = gt_arena_copy(arena, t->names, (size_t)t->names_size, 1);
    t->takes = gt_arena_copy(arena, t->takes, (size_t)t->take_count, sizeof *t->takes);
    t->sources = gt_arena_copy(arena, t->sources, (size_t)t->source_count, sizeof *t->sources);
    t->tags = gt_arena_copy(arena, t->tags, (size_t)t->tag_count, sizeof *t->tags);
    t->rows = gt_arena_copy(arena, t->rows, (size_t)t->row_count, sizeof *t->rows);
    t->multipliers = gt_arena_copy(arena, t->multipliers, (size_t)t->row_count, sizeof(float));
    bool kept =
        t->clips && t->names && t->takes && t->sources && t->tags && t->rows && t->multipliers;
    return kept ? GAIT_OK : GT_NO_MEMORY(error);
}

static gait_status run_stages(gt_draft *draft, gait_error *error) {
    const gait_skeleton *skeleton = draft->database.skeleton;
    const gt_tables *t = &draft->database.tables;
    draft->pose =
        gt_pose_view(skeleton, gt_arena_alloc(&draft->scratch, 1, gt_pose_size(skeleton)));
    draft->matrices =
        GT_ARENA_NEW(&draft->scratch, gait_matrix, (GT_DRAFT_POSES * skeleton->joint_count));
    if (!draft->pose.groups || !draft->matrices) return GT_NO_MEMORY(error);
    gait_status (*const stages[])(gt_draft *, gait_error *) = {gt_draft_sources, gt_draft_features,
                                                               add_tags,         gt_draft_glitches,
                                                               gt_draft_rows,    gt_draft_holds};
    for (int i = 0; i < GT_COUNT(stages); i++) {
        GT_TRY(stages[i](draft, error));
        gt_draft_show(draft);
    }
    if (t->row_count > MOST_VALUES / t->column_count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "%d poses of %d values are more than the %d that a database holds",
                       t->row_count, t->column_count, MOST_VALUES);
    float *values = GT_ARENA_NEW(&draft->database.arena, float, (t->row_count * t->column_count));
    if (!values) return GT_NO_MEMORY(error);
    GT_TRY(gt_draft_values(draft, values, error));
    GT_TRY(gt_draft_weigh(draft, values, error));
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
    gait_status status = run_stages(&draft, error);
    gt_arena_free(&draft.scratch);
    if (status != GAIT_OK) {
        gt_arena_free(&draft.database.arena);
        return status;
    }
    gt_arena_free(&database->arena);
    *database = draft.database;
    return GAIT_OK;
}
