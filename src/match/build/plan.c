/* Making a database, and telling it its clips and tags. */
#include "match/build/plan.h"

#include "core/sized.h"

GT_NO_TAIL_PADDING(gait_database_options, hold_standing);
GT_NO_TAIL_PADDING(gait_database_clip_options, unused);
GT_NO_TAIL_PADDING(gait_tag, unused);

enum { MOST_TAGS = 1 << 16 };

static const gait_database_options DEFAULTS = {.size = sizeof DEFAULTS,
                                               .poses_per_second = 30,
                                               .balance = 0.5,
                                               .smoothing = GAIT_AUTO,
                                               .edge = 0.25,
                                               .hold_standing = 1};

static const gait_database_clip_options USE = {
    .size = sizeof USE, .rate = 1, .cost = 1, .loops = GAIT_AUTO};

static const gait_tag TAG = {.size = sizeof TAG, .from = -INFINITY, .to = INFINITY, .cost = 1};

void gait_database_options_init(gait_database_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

void gait_database_clip_options_init(gait_database_clip_options *options, size_t size) {
    gt_sized_init(options, size, &USE, sizeof USE);
}

void gait_tag_init(gait_tag *tag, size_t size) {
    gt_sized_init(tag, size, &TAG, sizeof TAG);
}

void *gt_list_room(gt_arena *arena, void *items, int wanted, int *capacity, size_t size) {
    if (items && wanted <= *capacity) return items;
    int larger = gt_imax(wanted, 2 * *capacity);
    void *room = gt_arena_alloc(arena, (size_t)larger, size);
    if (!room) return NULL;
    if (items) memcpy(room, items, (size_t)*capacity * size);
    *capacity = larger;
    return room;
}

static gait_status read_options(const gait_database_options *options, gt_plan *plan,
                                gait_error *error) {
    gait_database_options *chosen = &plan->options;
    GT_TRY(gt_sized_read(chosen, sizeof *chosen, options, "gait_database_options", error));
    GT_CHECK_FIELD(chosen, poses_per_second, 1, 240, error);
    GT_CHECK_FIELD(chosen, balance, 0, 1, error);
    GT_CHECK_FIELD(chosen, edge, 0, 10, error);
    if (chosen->smoothing != GAIT_AUTO) GT_CHECK_FIELD(chosen, smoothing, 0, 2, error);
    return gt_mirror_read_options(chosen->mirror, &plan->mirror, error);
}

gait_status gait_database_create(const gait_skeleton *skeleton,
                                 const gait_database_options *options,
                                 const gait_allocator *allocator, gait_database **database,
                                 gait_error *error) {
    if (database) *database = NULL;
    if (!skeleton || !database)
        return GT_BAD_ARGUMENT(error, "no skeleton, or no place for the database");
    gt_plan plan = {.options = DEFAULTS};
    GT_TRY(read_options(options, &plan, error));
    gt_arena arena = gt_arena_make(allocator);
    plan.mirror.pairs =
        gt_arena_copy(&arena, plan.mirror.pairs, 2 * (size_t)plan.mirror.pair_count, sizeof(int));
    gt_plan *kept = gt_arena_copy(&arena, &plan, 1, sizeof plan);
    gait_database *made = plan.mirror.pairs && kept ? gt_alloc(allocator, 1, sizeof *made) : NULL;
    if (!made) {
        gt_arena_free(&arena);
        return GT_NO_MEMORY(error);
    }
    made->arena = arena, made->skeleton = skeleton, made->plan = kept;
    *database = made;
    return GAIT_OK;
}

gait_status gt_plan_check_open(const gait_database *database, gait_error *error) {
    if (!database) return GT_BAD_ARGUMENT(error, "no database");
    return database->plan ? GAIT_OK : GT_BAD_ARGUMENT(error, "the database is finished");
}

gait_status gt_plan_read_use(const gait_database *database, const gait_clip *const *clips,
                             int count, const gait_database_clip_options *options, gt_use *use,
                             gait_error *error) {
    GT_TRY(gt_plan_check_open(database, error));
    gait_database_clip_options *chosen = &use->options;
    *use = (gt_use){.options = USE};
    GT_TRY(gt_sized_read(chosen, sizeof *chosen, options, "gait_database_clip_options", error));
    GT_CHECK_FIELD(chosen, rate, 0.01, 100, error);
    GT_CHECK_FIELD(chosen, cost, GT_LEAST_COST, GT_MOST_COST, error);
    GT_CHECK_FIELD(chosen, ends, 0, GAIT_ENDS_SKIP, error);
    if (!isfinite(gt_vec_length(chosen->entry) + gt_vec_length(chosen->exit)))
        return GT_BAD_ARGUMENT(error, "the entry and exit directions must be finite");
    bool all_loop = true;
    for (int i = 0; i < count; i++) {
        if (!clips[i]) return GT_BAD_ARGUMENT(error, "no clip");
        GT_TRY(gt_clip_check_skeleton(clips[i], database->skeleton, error));
        if (clips[i]->additive)
            return GT_BAD_ARGUMENT(error, "clip \"%s\" is additive, so it has no poses to match",
                                   clips[i]->names);
        all_loop &= clips[i]->loops;
    }
    chosen->loops = chosen->loops == GAIT_AUTO ? all_loop : chosen->loops != 0;
    return GAIT_OK;
}

gait_status gait_database_add_clip(gait_database *database, const gait_clip *clip,
                                   const gait_database_clip_options *options, gait_error *error) {
    gt_use use;
    GT_TRY(gt_plan_read_use(database, &clip, 1, options, &use, error));
    use.clips[0] = clip, use.weights[0] = 1, use.count = 1;
    gt_plan *plan = database->plan;
    GT_RESERVE(&database->arena, plan->uses, 1, error);
    plan->uses.items[plan->uses.count++] = use;
    return GAIT_OK;
}

static bool is_used(const gt_plan *plan, const gait_clip *clip) {
    for (int i = plan->uses.count - 1; i >= 0; i--)
        for (int k = 0; k < plan->uses.items[i].count; k++)
            if (plan->uses.items[i].clips[k] == clip) return true;
    return false;
}

gait_status gait_database_add_tag(gait_database *database, const gait_clip *clip,
                                  const gait_tag *tag, gait_error *error) {
    GT_TRY(gt_plan_check_open(database, error));
    gt_plan *plan = database->plan;
    gait_tag chosen = TAG;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, tag, "gait_tag", error));
    GT_CHECK_FIELD(&chosen, kind, 0, GAIT_TAG_TRAIT, error);
    GT_CHECK_FIELD(&chosen, cost, GT_LEAST_COST, GT_MOST_COST, error);
    if (!is_used(plan, clip))
        return GT_BAD_ARGUMENT(error, "a clip must be added before it is tagged");
    if (!(chosen.from <= chosen.to && chosen.from <= clip->to && chosen.to >= clip->from))
        return GT_BAD_ARGUMENT(
            error, "a tag from %g to %g s covers none of clip \"%s\", which runs from %g to %g s",
            chosen.from, chosen.to, clip->names, clip->from, clip->to);
    static const char *const unnamed[] = {NULL, "do not use", "no entry", "cost", NULL};
    if (!chosen.name || !*chosen.name) chosen.name = unnamed[chosen.kind];
    if (!chosen.name) return GT_BAD_ARGUMENT(error, "a trait, or a tag of your own, needs a name");
    if (plan->tags.count == MOST_TAGS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a database takes at most %d tags", MOST_TAGS);
    GT_RESERVE(&database->arena, plan->tags, 1, error);
    chosen.name = gt_arena_copy(&database->arena, chosen.name, strlen(chosen.name) + 1, 1);
    if (!chosen.name) return GT_NO_MEMORY(error);
    plan->tags.items[plan->tags.count++] = (gt_marked){chosen, clip};
    return GAIT_OK;
}
