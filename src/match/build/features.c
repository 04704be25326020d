/* Which features a database has: those that it was given, or its own choice. */
#include "match/build/plan.h"

#include "core/sized.h"

GT_NO_TAIL_PADDING(gait_feature, value_count);

enum { MOST_FEET = 8, NAME_SIZE = 256 };

/* The farthest that a trajectory's point may lie from now, in seconds. */
static const double FARTHEST_POINT = 10;

static const double TIMES[] = {1.0 / 3, 2.0 / 3, 1};

static const gait_feature DEFAULTS = {.size = sizeof DEFAULTS,
                                      .weight = 1,
                                      .second_weight = 1,
                                      .past_weight = 1,
                                      .lead = INFINITY,
                                      .tail = INFINITY,
                                      .joint = GAIT_NONE,
                                      .axis = GAIT_AXIS_Z,
                                      .responds = GAIT_AUTO};

static const char *const KINDS[] = {"trajectory", "trajectory", "distance",
                                    "momentum",   "momentum",   "rate of turn",
                                    "location",   "velocity",   "location and velocity",
                                    "facing",     "height",     "offset",
                                    "custom"};

void gait_feature_init(gait_feature *feature, size_t size) {
    gt_sized_init(feature, size, &DEFAULTS, sizeof DEFAULTS);
}

static gait_status check_kind(const gait_skeleton *skeleton, const gait_feature *f,
                              gait_error *error) {
    if (gt_is_trajectory(f->kind)) {
        GT_CHECK_FIELD(f, time_count, 1, GT_MAX_COLUMNS, error);
        for (int i = 0; i < f->time_count; i++)
            GT_TRY(gt_check_within(f->times[i], -FARTHEST_POINT, FARTHEST_POINT,
                                   "a trajectory's time", error));
    } else if (gt_is_bone(f->kind)) {
        GT_TRY(gt_skeleton_check_joint(skeleton, f->joint, error));
        GT_CHECK_FIELD(f, axis, GAIT_AXIS_X, GAIT_AXIS_Z, error);
        if (f->responds)
            return GT_BAD_ARGUMENT(error, "a bone is a measure of quality, and cannot respond");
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
    *chosen = DEFAULTS;
    GT_TRY(gt_sized_read(chosen, sizeof *chosen, feature, "gait_feature", error));
    GT_CHECK_FIELD(chosen, kind, 0, GAIT_FEATURE_CUSTOM, error);
    GT_CHECK_FIELD(chosen, weight, 0, 1e6, error);
    GT_CHECK_FIELD(chosen, second_weight, 0, 1e6, error);
    GT_CHECK_FIELD(chosen, past_weight, 0, 1e6, error);
    bool points = gt_is_trajectory(chosen->kind);
    if (chosen->responds == GAIT_AUTO)
        chosen->responds = points || chosen->kind == GAIT_FEATURE_DISTANCE;
    if (!points || !chosen->times)
        chosen->times = TIMES, chosen->time_count = points ? GT_COUNT(TIMES) : 0;
    GT_TRY(check_kind(skeleton, chosen, error));
    if (chosen->kind != GAIT_FEATURE_CUSTOM)
        chosen->value_count = gt_feature_width(chosen->kind) * (points ? chosen->time_count : 1);
    return GAIT_OK;
}

static const char *keep(gt_arena *arena, const char *text) {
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
    chosen.name = keep(&database->arena, chosen.name);
    chosen.marker = keep(&database->arena, chosen.marker);
    chosen.times =
        gt_arena_copy(&database->arena, chosen.times, (size_t)chosen.time_count, sizeof(double));
    if (!chosen.name || !chosen.marker || !chosen.times) return GT_NO_MEMORY(error);
    plan->features.items[plan->features.count++] = chosen;
    return GAIT_OK;
}

/* The feet are the joints that most takes stand on, and the hips the root that most have. */
static gait_status find_body(gt_draft *draft, int *hips, gait_error *error) {
    const gait_database *database = &draft->database;
    int count = database->skeleton->joint_count, most = 0;
    int *votes = GT_ARENA_NEW(&draft->scratch, int, 2 * count);
    if (!votes) return GT_NO_MEMORY(error);
    int *roots = votes + count;
    GT_RESERVE(&draft->scratch, draft->feet, MOST_FEET, error);
    *hips = GAIT_NONE;
    for (const gait_clip *view = database->views; view < database->views + draft->takes.count;
         view++) {
        for (int i = 0; i < view->footfalls.contact_count; i++)
            most = gt_imax(most, ++votes[view->footfalls.contacts[i].node]);
        if (view->root == GAIT_NONE) continue;
        if (++roots[view->root], *hips == GAIT_NONE || roots[view->root] > roots[*hips])
            *hips = view->root;
    }
    for (int joint = 0; joint < count && draft->feet.count < MOST_FEET; joint++)
        if (2 * votes[joint] > most) draft->feet.items[draft->feet.count++] = joint;
    return GAIT_OK;
}

static gait_status add_default(gt_draft *draft, gait_feature_kind kind, int joint,
                               gait_error *error) {
    gait_feature feature = DEFAULTS;
    feature.kind = kind, feature.joint = joint, feature.name = "";
    return gt_plan_read_feature(draft->database.skeleton, &feature,
                                &draft->features.items[draft->features.count++], error);
}

static gait_status choose_features(gt_draft *draft, gait_error *error) {
    int hips;
    GT_TRY(find_body(draft, &hips, error));
    GT_RESERVE(&draft->scratch, draft->features, GT_MAX_FEATURES, error);
    for (int i = 0; i < draft->plan->features.count; i++)
        draft->features.items[draft->features.count++] = draft->plan->features.items[i];
    if (draft->features.count > 0) return GAIT_OK;
    GT_TRY(add_default(draft, GAIT_FEATURE_TRAJECTORY_2D, GAIT_NONE, error));
    for (int i = 0; i < draft->feet.count; i++)
        GT_TRY(
            add_default(draft, GAIT_FEATURE_BONE_LOCATION_VELOCITY, draft->feet.items[i], error));
    return add_default(draft,
                       hips == GAIT_NONE ? GAIT_FEATURE_MOMENTUM_3D : GAIT_FEATURE_BONE_VELOCITY,
                       hips, error);
}

gait_status gt_draft_features(gt_draft *draft, gait_error *error) {
    GT_TRY(choose_features(draft, error));
    gt_tables *t = &draft->database.tables;
    gt_feature *features = GT_ARENA_NEW(&draft->database.arena, gt_feature, draft->features.count);
    double *times = GT_ARENA_NEW(&draft->database.arena, double, GT_MAX_COLUMNS / 4);
    if (!features || !times) return GT_NO_MEMORY(error);
    t->features = features, t->times = times, t->feature_count = draft->features.count;
    for (int i = 0; i < t->feature_count; i++) {
        const gait_feature *f = &draft->features.items[i];
        features[i] = (gt_feature){(int)f->kind,    f->joint,       (int)f->axis,  f->responds != 0,
                                   t->column_count, f->value_count, t->time_count, 0};
        char name[NAME_SIZE] = "";
        if (gt_is_bone(f->kind))
            gt_append(name, sizeof name, "%s ",
                      gait_skeleton_joint_name(draft->database.skeleton, f->joint));
        gt_append(name, sizeof name, "%s", KINDS[f->kind]);
        GT_TRY(gt_draft_name(draft, *f->name ? f->name : name, &features[i].name, error));
        t->column_count += f->value_count;
        for (int k = 0; k < f->time_count; k++)
            times[t->time_count++] = f->times[k];
    }
    return GAIT_OK;
}
