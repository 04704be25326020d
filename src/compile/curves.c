/* Compiles curves: the skeleton's table of them, and each clip's keys. Every interpolation becomes
 * linear keys, and those that a line can replace are dropped. */
#include "scene/curves.h"
#include "compile/compile.h"
#include "core/limits.h"
#include "core/names.h"
#include "pose/curves.h"

/* The largest error of a compiled curve, as a fraction of the range of its values. Half goes to
 * flattening splines, and half to dropping keys. */
static const double CURVE_TOLERANCE = 0.001;

/* The most linear pieces for one spline segment. Only extreme tangents would need more. */
enum { MAX_SPLINE_PIECES = 256 };

static float bounded_curve_value(double value) {
    return (float)gt_clamp(value, -GT_MAX_CURVE_VALUE, GT_MAX_CURVE_VALUE);
}

/* A named curve with the name of a morph weight drives that morph target. */
static void find_morph_curves(const gait_scene *scene, gt_scene_curves *curves,
                              gt_name_table *table) {
    for (int node = 0; node < scene->morph_set_count; node++) {
        gt_morph_set set = gt_scene_morphs(scene, node);
        for (int i = 0; i < set.count; i++) {
            int index = gt_name_table_find(table, set.targets[i].name);
            if (index != GAIT_NONE) curves->items[index].target = set.targets[i];
        }
    }
}

gait_status gt_build_skeleton_curves(const gait_scene *scene, gt_arena *arena,
                                     gait_skeleton *skeleton, gait_error *error) {
    gt_scene_curves found;
    GT_TRY(gt_list_curves(scene->animations, scene->animation_count, arena, &found, error));
    if (found.count == 0) return GAIT_OK;
    gt_name_table table;
    GT_TRY(gt_name_table_init(&table, arena, (size_t)found.count, error));
    size_t size = 0;
    for (int i = 0; i < found.count; i++) {
        *gt_name_table_at(&table, found.items[i].target.name) = i;
        gt_names_append(NULL, &size, found.items[i].target.name);
    }
    find_morph_curves(scene, &found, &table);
    char *names = size <= INT32_MAX ? GT_ARENA_NEW(arena, char, size) : NULL;
    gt_skeleton_curve *curves = GT_ARENA_NEW(arena, gt_skeleton_curve, found.count);
    if (!names || !curves) return GT_NO_MEMORY(error);
    size = 0;
    for (int i = 0; i < found.count; i++) {
        gt_curve_target target = found.items[i].target;
        curves[i] = (gt_skeleton_curve){gt_names_append(names, &size, target.name), target.node,
                                        target.morph, bounded_curve_value(target.rest)};
    }
    skeleton->curves = curves;
    skeleton->curve_count = found.count;
    skeleton->curve_names = names;
    skeleton->curve_names_size = (int)size;
    return GAIT_OK;
}

/* Collects a clip's keys, and drops them as they come by the swinging door method: it keeps the
 * range of slopes from the last firm key that pass close enough to every key since. */
typedef struct curve_keyer {
    const gait_allocator *allocator;
    gt_curve_key *keys;
    int count, capacity;
    int first; /* The first key of the present curve. */
    double tolerance, reference;
    double least_slope, most_slope;
    bool failed;
} curve_keyer;

/* Whether the last key can be dropped, because a line from the key before it to `next` passes close
 * enough. */
static bool replaces_last_key(curve_keyer *keyer, gt_curve_key next) {
    if (keyer->count - keyer->first < 2) return false;
    gt_curve_key firm = keyer->keys[keyer->count - 2];
    gt_curve_key last = keyer->keys[keyer->count - 1];
    double span = (double)last.time - firm.time;
    if (span == 0 || next.time == last.time) return false;
    double rise = (double)last.value - firm.value;
    /* A value that is held stays exact, since gameplay may compare it. */
    bool holds = rise == 0 || next.value == last.value;
    double tolerance = holds ? 0 : keyer->tolerance;
    keyer->least_slope = gt_max(keyer->least_slope, (rise - tolerance) / span);
    keyer->most_slope = gt_min(keyer->most_slope, (rise + tolerance) / span);
    double slope = ((double)next.value - firm.value) / ((double)next.time - firm.time);
    return slope >= keyer->least_slope && slope <= keyer->most_slope;
}

static void add_curve_key(curve_keyer *keyer, double time, double value) {
    gt_curve_key key = {(float)time, bounded_curve_value(value - keyer->reference)};
    if (keyer->failed) return;
    if (keyer->count > keyer->first) {
        gt_curve_key *last = &keyer->keys[keyer->count - 1];
        if (last->time == key.time && last->value == key.value) return;
        if (replaces_last_key(keyer, key)) {
            *last = key;
            return;
        }
    }
    gt_curve_key *keys = keyer->count < GT_MAX_KEYS
                             ? gt_grow(keyer->allocator, keyer->keys, &keyer->capacity,
                                       keyer->count + 1, sizeof *keys)
                             : NULL;
    keyer->failed = !keys;
    if (!keys) return;
    keyer->keys = keys;
    keys[keyer->count++] = key;
    keyer->least_slope = -INFINITY;
    keyer->most_slope = INFINITY;
}

/* The part of a curve from one key to the next, as the cubic a + b s + c s^2 + d s^3. */
typedef struct curve_segment {
    double a, b, c, d;
} curve_segment;

static curve_segment find_curve_segment(const gt_scene_curve *curve, int key) {
    const gt_track *track = curve->track;
    const float *from = gt_track_value(track, key) + curve->component;
    if (key + 1 == track->count || track->interpolation == GAIT_INTERPOLATION_STEP)
        return (curve_segment){*from, 0, 0, 0};
    const float *to = gt_track_value(track, key + 1) + curve->component;
    double rise = (double)*to - *from;
    if (track->interpolation == GAIT_INTERPOLATION_LINEAR)
        return (curve_segment){*from, rise, 0, 0};
    double seconds = (double)track->times[key + 1] - track->times[key];
    double out = from[track->width] * seconds;
    double in = to[-track->width] * seconds;
    return (curve_segment){*from, out, 3 * rise - 2 * out - in, out + in - 2 * rise};
}

static double curve_segment_at(curve_segment segment, double s) {
    return segment.a + s * (segment.b + s * (segment.c + s * segment.d));
}

static double scene_curve_at(const gt_scene_curve *curve, double time) {
    const gt_track *track = curve->track;
    int key = gt_track_find(track, time, 0);
    double seconds = key + 1 < track->count ? (double)track->times[key + 1] - track->times[key] : 0;
    double fraction = seconds > 0 ? gt_clamp((time - track->times[key]) / seconds, 0, 1) : 0;
    return curve_segment_at(find_curve_segment(curve, key), fraction);
}

/* Points within each segment count too, because a spline may move between equal keys. */
static double scene_curve_range(const gt_scene_curve *curve) {
    double low = INFINITY;
    double high = -INFINITY;
    for (int key = 0; key < curve->track->count; key++)
        for (int third = 0; third < 3; third++) {
            double value = curve_segment_at(find_curve_segment(curve, key), third / 3.0);
            low = gt_min(low, value);
            high = gt_max(high, value);
        }
    return high - low;
}

/* A chord over a fraction h of a segment errs by at most h^2 / 8 of its largest second
 * derivative. */
static int count_segment_pieces(curve_segment segment, double tolerance) {
    double bend = gt_max(fabs(2 * segment.c), fabs(2 * segment.c + 6 * segment.d));
    if (bend == 0 || tolerance == 0) return 1;
    return (int)gt_clamp(ceil(sqrt(bend / (8 * tolerance))), 1, MAX_SPLINE_PIECES);
}

static void key_scene_curve(curve_keyer *keyer, const gt_scene_curve *curve) {
    const gt_track *track = curve->track;
    keyer->first = keyer->count;
    keyer->tolerance = CURVE_TOLERANCE / 2 * scene_curve_range(curve);
    for (int key = 0; key < track->count; key++) {
        curve_segment segment = find_curve_segment(curve, key);
        if (key > 0 && track->interpolation == GAIT_INTERPOLATION_STEP)
            add_curve_key(keyer, track->times[key], find_curve_segment(curve, key - 1).a);
        add_curve_key(keyer, track->times[key], segment.a);
        int pieces = count_segment_pieces(segment, keyer->tolerance);
        for (int piece = 1; piece < pieces; piece++) {
            double s = (double)piece / pieces;
            add_curve_key(keyer, gt_lerp(track->times[key], track->times[key + 1], s),
                          curve_segment_at(segment, s));
        }
    }
    /* The last value holds without a key at the end. */
    if (keyer->count - keyer->first > 1 &&
        keyer->keys[keyer->count - 1].value == keyer->keys[keyer->count - 2].value)
        keyer->count--;
}

/* Returns what an additive clip's curve is the difference from. */
static double curve_reference(const gait_clip *clip, const gait_build_options *options, int index,
                              const gt_scene_curve *curve) {
    const gait_pose *pose = options->reference_pose;
    if (!clip->additive) return 0;
    if (!pose)
        return scene_curve_at(curve, gt_clamp(options->reference_time, clip->from, clip->to));
    int own = gt_curve_index_in(pose->skeleton, clip->skeleton, index);
    return own == GAIT_NONE ? clip->skeleton->curves[index].rest : gait_pose_curve(pose, own);
}

/* Sets, for each of the skeleton's curves, the animation's keys for it or NULL. */
static gait_status match_clip_curves(const gait_skeleton *skeleton, const gt_scene_curves *found,
                                     gt_arena *arena, const gt_scene_curve **sources,
                                     gait_error *error) {
    gt_name_table table;
    GT_TRY(gt_name_table_init(&table, arena, (size_t)skeleton->curve_count, error));
    for (int i = 0; i < skeleton->curve_count; i++)
        *gt_name_table_at(&table, gait_skeleton_curve_name(skeleton, i)) = i;
    for (int i = 0; i < found->count; i++) {
        int index = gt_name_table_find(&table, found->items[i].target.name);
        if (index == GAIT_NONE)
            return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                           "the skeleton has no curve \"%.100s\": create the pack from a scene "
                           "that already animates it",
                           found->items[i].target.name);
        sources[index] = &found->items[i];
    }
    return GAIT_OK;
}

gait_status gt_build_clip_curves(const gt_animation *animation, const gait_build_options *options,
                                 gt_arena *arena, gait_clip *clip, gait_error *error) {
    gt_scene_curves found;
    GT_TRY(gt_list_curves(animation, 1, arena, &found, error));
    if (found.count == 0) return GAIT_OK;
    const gait_skeleton *skeleton = clip->skeleton;
    const gt_scene_curve **sources =
        GT_ARENA_NEW(arena, const gt_scene_curve *, skeleton->curve_count);
    gt_clip_curve *curves = GT_ARENA_NEW(arena, gt_clip_curve, found.count);
    if (!sources || !curves) return GT_NO_MEMORY(error);
    GT_TRY(match_clip_curves(skeleton, &found, arena, sources, error));
    curve_keyer keyer = {.allocator = &arena->allocator};
    for (int i = 0; i < skeleton->curve_count; i++) {
        if (!sources[i]) continue;
        keyer.reference = curve_reference(clip, options, i, sources[i]);
        key_scene_curve(&keyer, sources[i]);
        curves[clip->curve_count++] = (gt_clip_curve){i, keyer.first, keyer.count - keyer.first};
    }
    clip->curves = curves;
    clip->curve_key_count = keyer.count;
    if (!keyer.failed)
        clip->curve_keys =
            gt_arena_copy(arena, keyer.keys, (size_t)keyer.count, sizeof *keyer.keys);
    gt_free(keyer.allocator, keyer.keys);
    if (keyer.failed && keyer.count >= GT_MAX_KEYS - found.count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "its curves need over %d keys", GT_MAX_KEYS);
    return clip->curve_keys ? GAIT_OK : GT_NO_MEMORY(error);
}
