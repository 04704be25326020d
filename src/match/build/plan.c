/* The public functions that create a database and add features, clips, tags and blend spaces to it.
 * They only validate their input and record it in the plan, which gait_database_finish builds. */
#include "match/build/plan.h"

#include "core/sized.h"
#include "core/triangulation.h"

GT_NO_TAIL_PADDING(gait_database_options, hold_standing);
GT_NO_TAIL_PADDING(gait_database_clip_options, unused);
GT_NO_TAIL_PADDING(gait_tag, unused);

static const gait_database_options DEFAULT_DATABASE_OPTIONS = {
    .size = sizeof DEFAULT_DATABASE_OPTIONS,
    .poses_per_second = 30,
    .balance = 0.5,
    .smoothing = GAIT_AUTO,
    .edge = 0.25,
    .hold_standing = 1,
};

static const gait_database_clip_options DEFAULT_DATABASE_CLIP = {
    .size = sizeof DEFAULT_DATABASE_CLIP, .rate = 1, .cost = 1, .loops = GAIT_AUTO};

static const gait_tag DEFAULT_TAG = {
    .size = sizeof DEFAULT_TAG, .from = -INFINITY, .to = INFINITY, .cost = 1};

void gait_database_options_init(gait_database_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULT_DATABASE_OPTIONS, sizeof DEFAULT_DATABASE_OPTIONS);
}

void gait_database_clip_options_init(gait_database_clip_options *options, size_t size) {
    gt_sized_init(options, size, &DEFAULT_DATABASE_CLIP, sizeof DEFAULT_DATABASE_CLIP);
}

void gait_tag_init(gait_tag *tag, size_t size) {
    gt_sized_init(tag, size, &DEFAULT_TAG, sizeof DEFAULT_TAG);
}

GT_NO_TAIL_PADDING(gait_feature, value_count);

enum { MAX_DATABASE_TAGS = 1 << 16 };

/* The farthest that a trajectory point may be from the present, in seconds. */
static const double MAX_POINT_SECONDS = 10;

static const double DEFAULT_POINT_TIMES[] = {1.0 / 3, 2.0 / 3, 1};

static const gait_feature DEFAULT_FEATURE = {.size = sizeof DEFAULT_FEATURE,
                                             .weight = 1,
                                             .second_weight = 1,
                                             .past_weight = 1,
                                             .lead = INFINITY,
                                             .tail = INFINITY,
                                             .joint = GAIT_NONE,
                                             .axis = GAIT_AXIS_Z,
                                             .responds = GAIT_AUTO};

void gait_feature_init(gait_feature *feature, size_t size) {
    gt_sized_init(feature, size, &DEFAULT_FEATURE, sizeof DEFAULT_FEATURE);
}

static gait_status check_feature_fields(const gait_skeleton *skeleton, const gait_feature *f,
                                        gait_error *error) {
    if (gt_is_trajectory(f->kind)) {
        GT_CHECK_FIELD(f, time_count, 1, GT_MAX_COLUMNS, error);
        for (int i = 0; i < f->time_count; i++)
            GT_TRY(gt_check_within(f->times[i], -MAX_POINT_SECONDS, MAX_POINT_SECONDS,
                                   "a trajectory's time", error));
    } else if (gt_is_bone(f->kind)) {
        GT_TRY(gt_skeleton_check_joint(skeleton, f->joint, error));
        GT_CHECK_FIELD(f, axis, GAIT_AXIS_X, GAIT_AXIS_Z, error);
        if (f->responds)
            return GT_BAD_ARGUMENT(error,
                                   "a bone feature is a quality feature, and cannot respond");
    } else if (f->kind == GAIT_FEATURE_DISTANCE) {
        GT_CHECK_FIELD(f, lead, 0, INFINITY, error);
        GT_CHECK_FIELD(f, tail, 0, INFINITY, error);
        if (!f->marker) return GT_BAD_ARGUMENT(error, "a distance needs the name of a marker");
    } else if (f->kind == GAIT_FEATURE_CUSTOM) {
        GT_CHECK_FIELD(f, value_count, 1, GT_MAX_COLUMNS, error);
        if (!f->measure)
            return GT_BAD_ARGUMENT(error, "a custom feature needs a function to measure it");
    }
    return GAIT_OK;
}

gait_status gt_plan_read_feature(const gait_skeleton *skeleton, const gait_feature *feature,
                                 gait_feature *chosen, gait_error *error) {
    *chosen = DEFAULT_FEATURE;
    GT_TRY(gt_sized_read(chosen, sizeof *chosen, feature, "gait_feature", error));
    GT_CHECK_FIELD(chosen, kind, 0, GAIT_FEATURE_CUSTOM, error);
    GT_CHECK_FIELD(chosen, weight, 0, 1e6, error);
    GT_CHECK_FIELD(chosen, second_weight, 0, 1e6, error);
    GT_CHECK_FIELD(chosen, past_weight, 0, 1e6, error);
    bool points = gt_is_trajectory(chosen->kind);
    if (chosen->responds == GAIT_AUTO)
        chosen->responds = points || chosen->kind == GAIT_FEATURE_DISTANCE;
    if (!points || !chosen->times) {
        chosen->times = DEFAULT_POINT_TIMES;
        chosen->time_count = points ? GT_COUNT(DEFAULT_POINT_TIMES) : 0;
    }
    GT_TRY(check_feature_fields(skeleton, chosen, error));
    if (chosen->kind != GAIT_FEATURE_CUSTOM)
        chosen->value_count = gt_feature_width(chosen->kind) * (points ? chosen->time_count : 1);
    return GAIT_OK;
}

/* Copies a string into the arena. NULL gives "". */
static const char *copy_plan_text(gt_arena *arena, const char *text) {
    return text ? gt_arena_copy(arena, text, strlen(text) + 1, 1) : "";
}

gait_status gait_database_add_feature(gait_database *database, const gait_feature *feature,
                                      gait_error *error) {
    GT_TRY(gt_plan_check_open(database, error));
    gt_plan *plan = database->plan;
    gait_feature chosen;
    GT_TRY(gt_plan_read_feature(database->skeleton, feature, &chosen, error));
    int columns = chosen.value_count;
    for (int i = 0; i < plan->features.count; i++)
        columns += plan->features.items[i].value_count;
    if (plan->features.count == GT_MAX_FEATURES || columns > GT_MAX_COLUMNS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "a database takes at most %d features, with %d values together",
                       GT_MAX_FEATURES, GT_MAX_COLUMNS);
    GT_RESERVE(&database->arena, plan->features, 1, error);
    chosen.name = copy_plan_text(&database->arena, chosen.name);
    chosen.marker = copy_plan_text(&database->arena, chosen.marker);
    chosen.times =
        gt_arena_copy(&database->arena, chosen.times, (size_t)chosen.time_count, sizeof(double));
    if (!chosen.name || !chosen.marker || !chosen.times) return GT_NO_MEMORY(error);
    plan->features.items[plan->features.count++] = chosen;
    return GAIT_OK;
}

static gait_status read_database_options(const gait_database_options *options, gt_plan *plan,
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
        return GT_BAD_ARGUMENT(error, "the skeleton or the pointer for the database is NULL");
    gt_plan plan = {.options = DEFAULT_DATABASE_OPTIONS};
    GT_TRY(read_database_options(options, &plan, error));
    gt_arena arena = gt_arena_make(allocator);
    plan.mirror.pairs =
        gt_arena_copy(&arena, plan.mirror.pairs, 2 * (size_t)plan.mirror.pair_count, sizeof(int));
    gt_plan *kept = gt_arena_copy(&arena, &plan, 1, sizeof plan);
    gait_database *made = plan.mirror.pairs && kept ? gt_alloc(allocator, 1, sizeof *made) : NULL;
    if (!made) {
        gt_arena_free(&arena);
        return GT_NO_MEMORY(error);
    }
    made->arena = arena;
    made->skeleton = skeleton;
    made->plan = kept;
    *database = made;
    return GAIT_OK;
}

gait_status gt_plan_check_open(const gait_database *database, gait_error *error) {
    if (!database) return GT_BAD_ARGUMENT(error, "no database");
    return database->plan ? GAIT_OK : GT_BAD_ARGUMENT(error, "the database is finished");
}

/* Validates `count` clips and the caller's options (NULL for the defaults), and stores the options
 * in `use`. */
static gait_status plan_read_use(const gait_database *database, const gait_clip *const *clips,
                                 int count, const gait_database_clip_options *options, gt_use *use,
                                 gait_error *error) {
    GT_TRY(gt_plan_check_open(database, error));
    gait_database_clip_options *chosen = &use->options;
    *use = (gt_use){.options = DEFAULT_DATABASE_CLIP};
    GT_TRY(gt_sized_read(chosen, sizeof *chosen, options, "gait_database_clip_options", error));
    GT_CHECK_FIELD(chosen, rate, 0.01, 100, error);
    GT_CHECK_FIELD(chosen, cost, GT_MIN_COST_MULTIPLIER, GT_MAX_COST_MULTIPLIER, error);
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
    GT_TRY(plan_read_use(database, &clip, 1, options, &use, error));
    use.clips[0] = clip;
    use.weights[0] = 1;
    use.count = 1;
    gt_plan *plan = database->plan;
    GT_RESERVE(&database->arena, plan->uses, 1, error);
    plan->uses.items[plan->uses.count++] = use;
    return GAIT_OK;
}

static bool plan_uses_clip(const gt_plan *plan, const gait_clip *clip) {
    for (int i = plan->uses.count - 1; i >= 0; i--)
        for (int k = 0; k < plan->uses.items[i].count; k++)
            if (plan->uses.items[i].clips[k] == clip) return true;
    return false;
}

gait_status gait_database_add_tag(gait_database *database, const gait_clip *clip,
                                  const gait_tag *tag, gait_error *error) {
    GT_TRY(gt_plan_check_open(database, error));
    gt_plan *plan = database->plan;
    gait_tag chosen = DEFAULT_TAG;
    GT_TRY(gt_sized_read(&chosen, sizeof chosen, tag, "gait_tag", error));
    GT_CHECK_FIELD(&chosen, kind, 0, GAIT_TAG_TRAIT, error);
    GT_CHECK_FIELD(&chosen, cost, GT_MIN_COST_MULTIPLIER, GT_MAX_COST_MULTIPLIER, error);
    if (!plan_uses_clip(plan, clip))
        return GT_BAD_ARGUMENT(error, "a clip must be added before it is tagged");
    if (!(chosen.from <= chosen.to && chosen.from <= clip->to && chosen.to >= clip->from))
        return GT_BAD_ARGUMENT(
            error, "a tag from %g to %g s covers none of clip \"%s\", which runs from %g to %g s",
            chosen.from, chosen.to, clip->names, clip->from, clip->to);
    static const char *const unnamed[] = {NULL, "do not use", "no entry", "cost", NULL};
    if (!chosen.name || !*chosen.name) chosen.name = unnamed[chosen.kind];
    if (!chosen.name) return GT_BAD_ARGUMENT(error, "a trait, or a tag of your own, needs a name");
    if (plan->tags.count == MAX_DATABASE_TAGS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a database takes at most %d tags",
                       MAX_DATABASE_TAGS);
    GT_RESERVE(&database->arena, plan->tags, 1, error);
    chosen.name = copy_plan_text(&database->arena, chosen.name);
    if (!chosen.name) return GT_NO_MEMORY(error);
    plan->tags.items[plan->tags.count++] = (gt_planned_tag){chosen, clip};
    return GAIT_OK;
}

/* Blend spaces. Each is sampled on a grid, and every blend is then treated like a clip. */

enum { MAX_SPACE_STEPS = 32 };

/* Blend weights below this are rounding error, and so are differences between weights. */
static const double BLEND_WEIGHT_EPSILON = 1e-6;

static gait_status read_space_points(const double *points, int count, gt_triangulation *mesh,
                                     gt_point *low, gt_point *high, gait_error *error) {
    *low = (gt_point){points[0], points[1]};
    *high = *low;
    for (mesh->count = 0; mesh->count < count; points += 2) {
        gt_point point = {points[0], points[1]};
        GT_TRY(gt_check_within(gt_hypot(point.x, point.y), 0, 1e9, "a point's distance from zero",
                               error));
        for (int i = 0; i < mesh->count; i++)
            if (mesh->points[i].x == point.x && mesh->points[i].y == point.y)
                return GT_BAD_ARGUMENT(error, "two clips of the space are at (%g, %g)", point.x,
                                       point.y);
        *low = (gt_point){gt_min(low->x, point.x), gt_min(low->y, point.y)};
        *high = (gt_point){gt_max(high->x, point.x), gt_max(high->y, point.y)};
        mesh->points[mesh->count++] = point;
    }
    return GAIT_OK;
}

static void set_use_blend(gt_use *use, const gait_clip *const *clips, gt_spot spot) {
    double total = 0;
    for (use->count = 0; use->count < GT_MAX_PARTS; use->count++) {
        int heaviest = 0;
        for (int i = 1; i < GT_MAX_PARTS; i++)
            if (spot.weights[i] > spot.weights[heaviest]) heaviest = i;
        if (spot.weights[heaviest] < BLEND_WEIGHT_EPSILON) break;
        use->clips[use->count] = clips[spot.cell.corners[heaviest]];
        use->weights[use->count] = spot.weights[heaviest];
        total += spot.weights[heaviest];
        spot.weights[heaviest] = 0;
    }
    for (int i = 0; i < use->count; i++)
        use->weights[i] /= total;
}

static bool is_duplicate_blend(const gt_use *use, const gt_use *first, const gt_use *end) {
    for (const gt_use *other = first; other < end; other++) {
        bool same = other->count == use->count;
        for (int i = 0; same && i < use->count; i++)
            same = other->clips[i] == use->clips[i] &&
                   fabs(other->weights[i] - use->weights[i]) < BLEND_WEIGHT_EPSILON;
        if (same) return true;
    }
    return false;
}

gait_status gait_database_add_blend_space(gait_database *database, const gait_clip *const *clips,
                                          const double *points, int count, int steps,
                                          const gait_database_clip_options *options,
                                          gait_error *error) {
    GT_TRY(gt_check_within(clips && points ? count : 0, 2, GT_MAX_TRIANGULATED,
                           "the number of a space's clips", error));
    GT_TRY(gt_check_within(steps, 1, MAX_SPACE_STEPS, "a space's steps", error));
    gt_use use;
    GT_TRY(plan_read_use(database, clips, count, options, &use, error));
    gt_triangulation mesh = {.count = 0};
    gt_point low, high;
    GT_TRY(read_space_points(points, count, &mesh, &low, &high, error));
    GT_TRY(gt_triangulation_join(&database->arena, &mesh, error));
    gt_plan *plan = database->plan;
    int across = steps + 1;
    int grid = across * across;
    GT_RESERVE(&database->arena, plan->uses, count + grid, error);
    const gt_use *first = plan->uses.items + plan->uses.count;
    /* The clips themselves come first, because the grid may miss them. Grid points outside the
     * convex hull move to its boundary. */
    for (int i = -count; i < grid; i++) {
        int column = i % across;
        int line = i / across;
        gt_point point = i < 0 ? mesh.points[i + count]
                               : (gt_point){gt_lerp(low.x, high.x, (double)column / steps),
                                            gt_lerp(low.y, high.y, (double)line / steps)};
        set_use_blend(&use, clips, gt_triangulation_nearest(&mesh, point));
        if (!is_duplicate_blend(&use, first, plan->uses.items + plan->uses.count))
            plan->uses.items[plan->uses.count++] = use;
    }
    return GAIT_OK;
}
