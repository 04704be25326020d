/* The first build stage. It turns each clip or blend that was added into takes, with smoothed root
 * paths, and into sources that play them. */
#include "match/build/plan.h"

/* Root smoothing. In raw motion capture the root is the hips, which sway and twist with every step.
 * The path is smoothed by local linear regression, which unlike a moving average does not lag at
 * the ends of a clip. */

static const double PATH_KEY_RATE = 60;

/* The default bandwidth of the regression, in seconds: about a third of a step. */
static const double DEFAULT_BANDWIDTH = 0.2;

/* A root joint above this many character heights is the hips, not a bone on the ground. */
static const double MIN_HIPS_ROOT_HEIGHT = 0.2;

/* Below this speed, in character heights per second, the bandwidth shrinks. That keeps stops in
 * place, and keeps a standing character from drifting. */
static const double FULL_SMOOTHING_SPEED = 0.4;

/* The in-place pose faces forward on average over this many seconds at a clip's start. */
static const double START_FACING_SECONDS = 1;

/* A root path that stays this close to the extracted motion, in character heights and radians,
 * differs from it only by sway. */
static const double MAX_SWAY_DISTANCE = 0.05;
static const double MAX_SWAY_YAW = 20 * GT_DEGREE;

/* The unsmoothed root path, sampled every `step` seconds. */
typedef struct raw_path {
    gait_delta *raw; /* Has `reach` extra keys before index 0 and after `count`, for loops. */
    double step;
    int count, reach;
    bool loops;
} raw_path;

static int clamp_path_key(const raw_path *path, int key) {
    return path->loops ? key : gt_imin(gt_imax(key, 0), path->count - 1);
}

/* Fits a weighted line around one key, and returns its value there. `bandwidth` is in keys. */
static gait_delta fit_local_line(const raw_path *path, int key, double bandwidth) {
    int reach = gt_imin((int)(3 * bandwidth), path->reach);
    gait_delta at = path->raw[key];
    if (reach == 0) return at;
    double w = 0;
    double wk = 0;
    double wkk = 0;
    double sums[3] = {0, 0, 0};
    double moments[3] = {0, 0, 0};
    for (int i = clamp_path_key(path, key - reach); i <= clamp_path_key(path, key + reach); i++) {
        /* The triweight kernel, which reaches zero at three bandwidths. */
        double k = i - key;
        double falloff = 1 - k * k / (9 * bandwidth * bandwidth);
        double weight = falloff * falloff * falloff;
        double values[] = {path->raw[i].x - at.x, path->raw[i].z - at.z, path->raw[i].yaw - at.yaw};
        w += weight;
        wk += weight * k;
        wkk += weight * k * k;
        for (int axis = 0; axis < 3; axis++) {
            sums[axis] += weight * values[axis];
            moments[axis] += weight * k * values[axis];
        }
    }
    double determinant = w * wkk - wk * wk;
    if (!(determinant > 1e-9)) return at;
    for (int axis = 0; axis < 3; axis++)
        sums[axis] = (wkk * sums[axis] - wk * moments[axis]) / determinant;
    return (gait_delta){at.x + sums[0], at.y, at.z + sums[1], at.yaw + sums[2]};
}

static double raw_path_speed(const raw_path *path, int key) {
    int first = clamp_path_key(path, key - path->reach / 3);
    int last = clamp_path_key(path, key + path->reach / 3);
    double distance =
        gt_hypot(path->raw[last].x - path->raw[first].x, path->raw[last].z - path->raw[first].z);
    return last > first ? distance / ((last - first) * path->step) : 0;
}

static double bandwidth_of(gt_draft *draft, const gait_clip *clip) {
    if (draft->plan->options.smoothing != GAIT_AUTO) return draft->plan->options.smoothing;
    if (clip->root == GAIT_NONE) return 0;
    gait_pose_sample(&draft->pose, clip, clip->from, NULL);
    double height = gt_pose_model(&draft->pose, clip->root).origin.y;
    return fabs(height) > MIN_HIPS_ROOT_HEIGHT * clip->skeleton->height ? DEFAULT_BANDWIDTH : 0;
}

/* Returns the yaw to subtract from the path. A path starts at zero yaw however the hips are twisted
 * at that moment, but the in-place pose does not. */
static double twist_at_start(const gait_clip *clip, const raw_path *path) {
    int count = (int)gt_min(path->count, START_FACING_SECONDS / path->step + 1);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += path->raw[i].yaw -
               gait_motion_at(gt_clip_motion(clip), clip->from + i * path->step).yaw;
    return sum / count;
}

static bool only_sways(const gait_clip *clip) {
    for (int i = 0; i < clip->path.count; i++) {
        gait_delta offset = gait_delta_between(
            gait_motion_at(gt_clip_motion(clip), clip->path.times[i]), clip->path.keys[i]);
        if (gt_hypot(offset.x, offset.z) > MAX_SWAY_DISTANCE * clip->skeleton->height ||
            fabs(offset.yaw) > MAX_SWAY_YAW)
            return false;
    }
    return true;
}

/* Samples the path to be smoothed. If the extracted motion is just the root path without its sway,
 * it is the better input. */
static void sample_raw_path(const gait_clip *clip, raw_path *path) {
    const gait_motion *motion = only_sways(clip) ? gt_clip_motion(clip) : &clip->path;
    gait_delta start = gait_motion_at(motion, clip->from);
    gt_timeline line = {clip->from, clip->to, path->loops ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE};
    for (int i = -path->reach; i < path->count + path->reach; i++) {
        double time = clip->from + i * path->step;
        path->raw[i] = gait_delta_then(start, gt_timeline_delta(&line, motion, clip->from, time));
        path->raw[i].y = gait_motion_at(&clip->path, time).y;
    }
}

static void smooth_raw_path(const gait_clip *clip, raw_path *path, double bandwidth, double *times,
                            gait_delta *keys) {
    sample_raw_path(clip, path);
    double twist = twist_at_start(clip, path);
    for (int i = 0; i < path->count; i++) {
        double fraction =
            gt_min(raw_path_speed(path, i) / (FULL_SMOOTHING_SPEED * clip->skeleton->height), 1);
        times[i] = i + 1 < path->count ? clip->from + i * path->step : clip->to;
        keys[i] = fit_local_line(path, i, bandwidth * fraction / path->step);
        keys[i].yaw -= twist;
    }
}

/* Appends the smoothed root path of a take's clip, and sets the take's range of keys. */
static gait_status add_smoothed_path(gt_draft *draft, gt_take *take, gait_error *error) {
    const gait_clip *clip = draft->clips.items[take->clip];
    double seconds = clip->to - clip->from;
    double bandwidth = seconds * PATH_KEY_RATE >= 2 ? bandwidth_of(draft, clip) : 0;
    take->first_key = draft->path_keys.count;
    take->key_count = bandwidth > 0 ? (int)round(seconds * PATH_KEY_RATE) + 1 : clip->path.count;
    if (take->key_count > 4 * GT_MAX_ROWS - take->first_key)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the database's clips are too long together");
    GT_RESERVE(&draft->scratch, draft->path_times, take->key_count, error);
    GT_RESERVE(&draft->scratch, draft->path_keys, take->key_count, error);
    double *times = draft->path_times.items + take->first_key;
    gait_delta *keys = draft->path_keys.items + take->first_key;
    draft->path_keys.count += take->key_count;
    draft->path_times.count = draft->path_keys.count;
    if (bandwidth == 0) {
        memcpy(times, clip->path.times, (size_t)take->key_count * sizeof *times);
        memcpy(keys, clip->path.keys, (size_t)take->key_count * sizeof *keys);
        return GAIT_OK;
    }
    raw_path path = {.step = seconds / (take->key_count - 1),
                     .count = take->key_count,
                     .loops = take->loops != 0};
    path.reach = (int)(3 * bandwidth / path.step);
    gait_delta *storage = gt_alloc(&draft->scratch.allocator,
                                   (size_t)path.count + 2 * (size_t)path.reach, sizeof *storage);
    if (!storage) return GT_NO_MEMORY(error);
    path.raw = storage + path.reach;
    smooth_raw_path(clip, &path, bandwidth, times, keys);
    gt_free(&draft->scratch.allocator, storage);
    return GAIT_OK;
}

/* Takes and sources. */

/* The duration given to a source with a single pose, and the duration below which a clip counts as
 * a single pose. Both are in seconds. */
static const double SINGLE_POSE_SECONDS = 0.1;
static const double MIN_MOVING_SECONDS = 1e-4;

/* A source's entry direction is measured over this many seconds at its start. */
static const double ENTRY_SECONDS = 0.05;

/* Below this speed, in character heights per second, travel has no direction. */
static const double MIN_DIRECTED_SPEED = 0.02;

/* A cycle with more strides than this is blended as if it were one stride. */
enum { MAX_SYNCED_STRIDES = 4 };

/* Finds or adds a take. A take and its mirror image share one path. */
static gait_status find_take(gt_draft *draft, const gait_clip *clip, bool loops, bool mirrored,
                             int *found, gait_error *error) {
    gt_take take = {.clip = gt_draft_clip(draft, clip), .loops = loops, .mirrored = mirrored};
    if (take.clip == GAIT_NONE) {
        GT_RESERVE(&draft->scratch, draft->clips, 1, error);
        take.clip = draft->clips.count++;
        draft->clips.items[take.clip] = clip;
    }
    for (*found = 0; *found < draft->takes.count; ++*found) {
        const gt_take *other = &draft->takes.items[*found];
        if (other->clip != take.clip || other->loops != take.loops) continue;
        if (other->mirrored == take.mirrored) return GAIT_OK;
        take.first_key = other->first_key;
        take.key_count = other->key_count;
    }
    if (take.key_count == 0) GT_TRY(add_smoothed_path(draft, &take, error));
    GT_RESERVE(&draft->scratch, draft->takes, 1, error);
    draft->takes.items[draft->takes.count++] = take;
    return GAIT_OK;
}

/* Returns how many times a foot plants in a cycle, and sets the time of the first plant. */
static int count_cycle_plants(const gait_clip *clip, int foot, double *first) {
    int count = 0;
    bool cut = false;
    bool ends_down = false;
    for (int i = 0; i < clip->footfalls.count; i++) {
        const gt_footfall *fall = &clip->footfalls.falls[i];
        if (clip->footfalls.contacts[fall->contact].node != foot) continue;
        ends_down |= fall->lift >= clip->to;
        if (fall->plant <= clip->from)
            cut = true;
        else if (count++ == 0)
            *first = fall->plant;
    }
    return count + (cut && !ends_down);
}

/* Sets a source's duration, and the start and rate of each part. The parts of a blend go through
 * their strides in sync, and a stride lasts the weighted mean of theirs. */
static void set_source_timing(const gt_use *use, gt_row_source *source) {
    const gt_footfalls *feet = &use->clips[0]->footfalls;
    bool synced = use->count > 1 && source->loops && feet->contact_count > 0;
    int strides[GT_MAX_PARTS];
    int common = 1;
    double stride = 0;
    double timed = 0;
    for (int i = 0; i < use->count; i++) {
        const gait_clip *clip = use->clips[i];
        source->parts[i].start = clip->from;
        strides[i] =
            synced ? count_cycle_plants(clip, feet->contacts[0].node, &source->parts[i].start) : 1;
        if (strides[i] < 1 || strides[i] > MAX_SYNCED_STRIDES) strides[i] = 1;
        for (int step = common; common % strides[i] != 0;)
            common += step;
        /* A single pose has no stride duration to contribute. */
        if (use->count > 1 && clip->to - clip->from < SINGLE_POSE_SECONDS) continue;
        stride += use->weights[i] * (clip->to - clip->from) / strides[i];
        timed += use->weights[i];
    }
    if (timed > 0) stride /= timed;
    source->duration =
        stride < MIN_MOVING_SECONDS ? SINGLE_POSE_SECONDS : stride * common / use->options.rate;
    for (int i = 0; i < use->count; i++) {
        double length = use->clips[i]->to - use->clips[i]->from;
        source->parts[i].pace = length / strides[i] * common / source->duration;
    }
}

gait_status gt_draft_add_source(gt_draft *draft, gt_row_source *source, const gt_use *use,
                                gait_error *error) {
    const gt_row_source *last =
        draft->sources.count > 0 ? &draft->sources.items[draft->sources.count - 1] : NULL;
    double steps = source->parts[0].pace > 0
                       ? round(source->duration * draft->plan->options.poses_per_second)
                       : 1;
    source->first_row = last ? last->first_row + last->row_count : 0;
    if (steps + 2 > GT_MAX_ROWS - source->first_row)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "a database holds at most %d poses", GT_MAX_ROWS);
    source->row_count = (int)gt_max(steps, 1) + 1;
    source->cost = use->options.cost;
    GT_RESERVE(&draft->scratch, draft->sources, 1, error);
    GT_RESERVE(&draft->scratch, draft->uses, 1, error);
    draft->sources.items[draft->sources.count++] = *source;
    draft->uses.items[draft->uses.count++] = use;
    return GAIT_OK;
}

static gait_status add_source_for_use(gt_draft *draft, const gt_use *use, bool mirrored,
                                      gait_error *error) {
    gt_row_source source = {.part_count = use->count, .loops = use->options.loops};
    set_source_timing(use, &source);
    for (int i = 0; i < use->count; i++) {
        source.parts[i].weight = use->weights[i];
        GT_TRY(find_take(draft, use->clips[i], source.loops != 0, mirrored, &source.parts[i].take,
                         error));
    }
    /* A single pose can be held indefinitely. */
    if (source.parts[0].pace == 0 && use->count == 1) source.loops = 1;
    return gt_draft_add_source(draft, &source, use, error);
}

static gait_status find_database_mirror(gt_draft *draft, gait_error *error) {
    bool wanted = false;
    bool needed = false;
    for (int i = 0; i < draft->plan->uses.count; i++) {
        int mirror = draft->plan->uses.items[i].options.mirror;
        wanted |= mirror != 0;
        needed |= mirror != 0 && mirror != GAIT_AUTO;
    }
    if (!wanted) return GAIT_OK;
    gait_database *database = &draft->database;
    gait_status status = gt_mirror_find(&database->arena, database->skeleton, &draft->plan->mirror,
                                        &database->mirror, error);
    return status == GAIT_ERROR_NOT_FOUND && !needed ? GAIT_OK : status;
}

/* Sets an entry or exit direction: the caller's if one was given, and otherwise that of the travel
 * in the first `seconds`. */
static void set_source_direction(const gt_draft *draft, const gt_row_source *source, gt_vec given,
                                 double seconds, double *direction) {
    gt_vec travel =
        gt_vec_horizontal(gt_delta_offset(gt_source_travel(&draft->database, source, 0, seconds)));
    if (gt_vec_length(travel) < MIN_DIRECTED_SPEED * draft->database.skeleton->height * seconds)
        travel = (gt_vec){0, 0, 0};
    const gait_mirror *mirror = draft->database.views[source->parts[0].take].mirror;
    if (draft->takes.items[source->parts[0].take].mirrored) {
        double *across = mirror && mirror->across_z ? &given.z : &given.x;
        *across = -*across;
    }
    travel = gt_vec_unit(gt_vec_length(given) > 0 ? gt_vec_horizontal(given) : travel);
    direction[0] = travel.x;
    direction[1] = travel.z;
}

gait_status gt_draft_sources(gt_draft *draft, gait_error *error) {
    GT_TRY(find_database_mirror(draft, error));
    for (const gt_use *use = draft->plan->uses.items;
         use < draft->plan->uses.items + draft->plan->uses.count; use++) {
        GT_TRY(add_source_for_use(draft, use, false, error));
        if (use->options.mirror && draft->database.mirror)
            GT_TRY(add_source_for_use(draft, use, true, error));
    }
    GT_TRY(gt_draft_facing(draft, error));
    gt_tables *tables = &draft->database.tables;
    gt_arena *kept = &draft->database.arena;
    tables->key_count = draft->path_keys.count;
    tables->path_times =
        gt_arena_copy(kept, draft->path_times.items, (size_t)tables->key_count, sizeof(double));
    tables->path_keys =
        gt_arena_copy(kept, draft->path_keys.items, (size_t)tables->key_count, sizeof(gait_delta));
    if (!tables->path_times || !tables->path_keys) return GT_NO_MEMORY(error);
    gt_draft_sync_tables(draft);
    GT_TRY(gt_database_view(&draft->database, kept, error));
    for (int i = 0; i < draft->sources.count; i++) {
        gt_row_source *source = &draft->sources.items[i];
        set_source_direction(draft, source, draft->uses.items[i]->options.entry, ENTRY_SECONDS,
                             source->entry);
        set_source_direction(draft, source, draft->uses.items[i]->options.exit, source->duration,
                             source->exit);
    }
    return GAIT_OK;
}
