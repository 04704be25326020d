#include "extract/grid.h"

#include "core/limits.h"

/* How closely a motion follows its root between the source's keys: in character heights, */
static const double FOLLOWING = 1e-4;
/* and in radians. What it misses stays in the pose, so nothing is lost. */
static const double FOLLOWING_YAW = 1e-3;

/* A gap may be this share longer than a sample before it is split: key times are rounded. */
static const double SLACK = 0.05;

typedef struct times {
    double *at;
    int count;
} times;

/* Adds those of the rising `more` that lie inside the list's span, and are not in it yet. */
static gait_status merge(times *list, const double *more, int count, gt_arena *arena,
                         gait_error *error) {
    if (count > GT_MAX_KEYS - list->count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the root has more keys than the limit of %d",
                       GT_MAX_KEYS);
    times both = {GT_ARENA_NEW(arena, double, list->count + count), 0};
    if (!both.at) return GT_NO_MEMORY(error);
    for (int i = 0, j = 0; i < list->count; i++) {
        for (; j < count && more[j] < list->at[i]; j++)
            if (both.count > 0 && more[j] > both.at[both.count - 1])
                both.at[both.count++] = more[j];
        both.at[both.count++] = list->at[i];
    }
    *list = both;
    return GAIT_OK;
}

static gait_status merge_track(times *list, const gt_track *track, gt_arena *arena,
                               gait_error *error) {
    times own = {GT_ARENA_NEW(arena, double, 2 * (size_t)track->count), 0};
    if (!own.at) return GT_NO_MEMORY(error);
    for (int i = 0; i < track->count; i++) {
        bool repeats = i + 1 < track->count && track->times[i + 1] == track->times[i];
        if (repeats || track->interpolation == GAIT_INTERPOLATION_STEP)
            own.at[own.count++] = track->times[i] - GT_INSTANT;
        own.at[own.count++] = track->times[i];
    }
    return merge(list, own.at, own.count, arena, error);
}

static gait_status fill_gaps(const gt_subject *subject, times keys, gt_arena *arena, gt_grid *grid,
                             gait_error *error) {
    int room = keys.count + subject->sample_count + 1;
    *grid = (gt_grid){GT_ARENA_NEW(arena, double, room), GT_ARENA_NEW(arena, bool, room), 0};
    if (!grid->times || !grid->is_key) return GT_NO_MEMORY(error);
    for (int i = 0; i < keys.count; i++) {
        grid->is_key[grid->count] = true;
        grid->times[grid->count++] = keys.at[i];
        double next = keys.at[gt_imin(i + 1, keys.count - 1)];
        int pieces = (int)ceil((next - keys.at[i]) * subject->options.samples_per_second - SLACK);
        for (int piece = 1; piece < pieces; piece++) {
            double time = (float)gt_lerp(keys.at[i], next, (double)piece / pieces);
            if (time > grid->times[grid->count - 1] && time < next)
                grid->times[grid->count++] = time;
        }
    }
    return GAIT_OK;
}

gait_status gt_grid_make(const gt_subject *subject, const gt_poser *poser, int node,
                         const gait_motion *also, gt_arena *arena, gt_grid *grid,
                         gait_error *error) {
    double ends[] = {subject->from, subject->to};
    times keys = {ends, subject->to > subject->from ? 2 : 1};
    for (; node != GAIT_NONE; node = subject->scene->nodes[node].parent)
        for (int property = 0; property < GT_PROPERTIES; property++)
            if (poser->nodes[node].varies[property])
                GT_TRY(merge_track(&keys, poser->nodes[node].tracks[property], arena, error));
    if (also) GT_TRY(merge(&keys, also->times, also->count, arena, error));
    return fill_gaps(subject, keys, arena, grid, error);
}

static bool is_straight(const gt_keys *motion, int first, int last, double height) {
    for (int i = first + 1; i < last; i++) {
        const double *t = motion->times;
        gait_delta on_line = gt_delta_lerp(motion->keys[first], motion->keys[last],
                                           (t[i] - t[first]) / (t[last] - t[first]));
        double off = gt_vec_distance(gt_delta_offset(on_line), gt_delta_offset(motion->keys[i]));
        if (off > FOLLOWING * height || fabs(on_line.yaw - motion->keys[i].yaw) > FOLLOWING_YAW)
            return false;
    }
    return true;
}

gait_status gt_grid_thin(const gt_grid *grid, double height, gt_keys *const *motions, int count,
                         gt_arena *arena, gait_error *error) {
    int *kept = GT_ARENA_NEW(arena, int, grid->count), kept_count = 1;
    double *thinned = GT_ARENA_NEW(arena, double, grid->count);
    if (!kept || !thinned) return GT_NO_MEMORY(error);
    for (int first = 0, last = 1; last < grid->count; last++) {
        if (!grid->is_key[last]) continue;
        bool straight = true;
        for (int i = 0; i < count; i++)
            straight = straight && is_straight(motions[i], first, last, height);
        for (int key = straight ? last : first + 1; key <= last; key++)
            kept[kept_count++] = key;
        first = last;
    }
    for (int key = 0; key < kept_count; key++) {
        thinned[key] = grid->times[kept[key]];
        for (int i = 0; i < count; i++)
            motions[i]->keys[key] = motions[i]->keys[kept[key]];
    }
    for (int i = 0; i < count; i++)
        *motions[i] = (gt_keys){thinned, motions[i]->keys, kept_count};
    return GAIT_OK;
}
