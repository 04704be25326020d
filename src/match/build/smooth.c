/* The root that a character is steered by. In raw capture the root is the hips, which sway and
 * twist with every step. A line is fitted to them around each moment, which unlike a mean does not
 * lag at a clip's ends. */
#include "match/build/plan.h"

static const double KEYS_PER_SECOND = 60;

/* The default spread of the fit, in seconds: about a third of a step. */
static const double SPREAD = 0.2;

/* A root this high, in character heights, is the hips and not a bone laid along the ground. */
static const double HIGH_ROOT = 0.2;

/* Below this speed, in character heights a second, the fit narrows. So a stop stays where it is,
 * and a standing character does not creep. */
static const double WALKING = 0.4;

/* Seconds at a clip's start over which the centred pose faces ahead. */
static const double FIRST_STRIDE = 1;

/* A root that keeps this near the extracted motion, in character heights and radians, only sways.
 */
static const double SWAY = 0.05, TWIST = 20 * GT_DEGREE;

typedef struct trace {
    gait_delta *raw; /* from key -reach to count + reach, if the take loops */
    double step;
    int count, reach;
    bool loops;
} trace;

static int clamp_key(const trace *t, int key) {
    return t->loops ? key : gt_imin(gt_imax(key, 0), t->count - 1);
}

/* `spread` is in keys. */
static gait_delta fit(const trace *t, int key, double spread) {
    int reach = gt_imin((int)(3 * spread), t->reach);
    gait_delta at = t->raw[key];
    if (reach == 0) return at;
    double w = 0, wk = 0, wkk = 0, sums[3] = {0, 0, 0}, moments[3] = {0, 0, 0};
    for (int i = clamp_key(t, key - reach); i <= clamp_key(t, key + reach); i++) {
        /* A bell that reaches zero at three spreads. */
        double k = i - key, bell = 1 - k * k / (9 * spread * spread), weight = bell * bell * bell;
        double values[] = {t->raw[i].x - at.x, t->raw[i].z - at.z, t->raw[i].yaw - at.yaw};
        w += weight, wk += weight * k, wkk += weight * k * k;
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += weight * values[axis], moments[axis] += weight * k * values[axis];
    }
    double determinant = w * wkk - wk * wk;
    if (!(determinant > 1e-9)) return at;
    for (int axis = 0; axis < 3; axis++)
        sums[axis] = (wkk * sums[axis] - wk * moments[axis]) / determinant;
    return (gait_delta){at.x + sums[0], at.y, at.z + sums[1], at.yaw + sums[2]};
}

static double speed_at(const trace *t, int key) {
    int first = clamp_key(t, key - t->reach / 3), last = clamp_key(t, key + t->reach / 3);
    double way = gt_hypot(t->raw[last].x - t->raw[first].x, t->raw[last].z - t->raw[first].z);
    return last > first ? way / ((last - first) * t->step) : 0;
}

static double spread_of(gt_draft *draft, const gait_clip *clip) {
    if (draft->plan->options.smoothing != GAIT_AUTO) return draft->plan->options.smoothing;
    if (clip->root == GAIT_NONE) return 0;
    gait_pose_sample(&draft->pose, clip, clip->from, NULL);
    double height = gt_pose_model(&draft->pose, clip->root).origin.y;
    return fabs(height) > HIGH_ROOT * clip->skeleton->height ? SPREAD : 0;
}

/* A path's heading starts at zero however the hips are twisted then. The in-place pose does not. */
static double twist_at_start(const gait_clip *clip, const trace *t) {
    int count = (int)gt_min(t->count, FIRST_STRIDE / t->step + 1);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += t->raw[i].yaw - gait_motion_at(gt_clip_motion(clip), clip->from + i * t->step).yaw;
    return sum / count;
}

static bool only_sways(const gait_clip *clip) {
    for (int i = 0; i < clip->path.count; i++) {
        gait_delta off = gait_delta_between(
            gait_motion_at(gt_clip_motion(clip), clip->path.times[i]), clip->path.keys[i]);
        if (gt_hypot(off.x, off.z) > SWAY * clip->skeleton->height || fabs(off.yaw) > TWIST)
            return false;
    }
    return true;
}

/* Where the extracted motion has left the sway behind already, it is the better start. */
static void fill(const gait_clip *clip, trace *t) {
    const gait_motion *course = only_sways(clip) ? gt_clip_motion(clip) : &clip->path;
    gait_delta start = gait_motion_at(course, clip->from);
    gt_timeline line = {clip->from, clip->to, t->loops ? GAIT_WRAP_LOOP : GAIT_WRAP_ONCE};
    for (int i = -t->reach; i < t->count + t->reach; i++) {
        double time = clip->from + i * t->step;
        t->raw[i] = gait_delta_then(start, gt_timeline_delta(&line, course, clip->from, time));
        t->raw[i].y = gait_motion_at(&clip->path, time).y;
    }
}

static void smooth(const gait_clip *clip, trace *t, double spread, double *times,
                   gait_delta *keys) {
    fill(clip, t);
    double twist = twist_at_start(clip, t);
    for (int i = 0; i < t->count; i++) {
        double share = gt_min(speed_at(t, i) / (WALKING * clip->skeleton->height), 1);
        times[i] = i + 1 < t->count ? clip->from + i * t->step : clip->to;
        keys[i] = fit(t, i, spread * share / t->step);
        keys[i].yaw -= twist;
    }
}

gait_status gt_draft_smooth(gt_draft *draft, gt_take *take, gait_error *error) {
    const gait_clip *clip = draft->clips.items[take->clip];
    double seconds = clip->to - clip->from;
    double spread = seconds * KEYS_PER_SECOND >= 2 ? spread_of(draft, clip) : 0;
    take->first_key = draft->path_keys.count;
    take->key_count = spread > 0 ? (int)round(seconds * KEYS_PER_SECOND) + 1 : clip->path.count;
    if (take->key_count > 4 * GT_MAX_ROWS - take->first_key)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the database's clips are too long together");
    GT_RESERVE(&draft->scratch, draft->path_times, take->key_count, error);
    GT_RESERVE(&draft->scratch, draft->path_keys, take->key_count, error);
    double *times = draft->path_times.items + take->first_key;
    gait_delta *keys = draft->path_keys.items + take->first_key;
    draft->path_times.count = draft->path_keys.count += take->key_count;
    if (spread == 0) {
        memcpy(times, clip->path.times, (size_t)take->key_count * sizeof *times);
        memcpy(keys, clip->path.keys, (size_t)take->key_count * sizeof *keys);
        return GAIT_OK;
    }
    trace t = {.step = seconds / (take->key_count - 1),
               .count = take->key_count,
               .loops = take->loops != 0};
    t.reach = (int)(3 * spread / t.step);
    gait_delta *room =
        gt_alloc(&draft->scratch.allocator, (size_t)t.count + 2 * (size_t)t.reach, sizeof *room);
    if (!room) return GT_NO_MEMORY(error);
    t.raw = room + t.reach;
    smooth(clip, &t, spread, times, keys);
    gt_free(&draft->scratch.allocator, room);
    return GAIT_OK;
}
