/* Searches for the smallest keys that meet the tolerance, starting at the source's own frame rate.
 * If that rate meets it, lower rates are tried. If not, the channels that cause the error become
 * loose tracks, and higher rates are tried in case they are cheaper. */
#include "compile/keying.h"

#include "core/limits.h"
#include "pose/sample.h"

/* Error measurement. A candidate is sampled as a game would sample it, at and between every source
 * key and frame, and compared with the source in model space. */

/* A frame within this fraction of a frame of a source key is not sampled separately. */
static const double SAME_FRAME_TOLERANCE = 1.0 / 256;

typedef struct compared_joint {
    gt_affine source, played;
    bool moves;
} compared_joint;

typedef struct error_meter {
    gt_keying *keying;
    gait_clip *trial;
    gait_pose pose;
    compared_joint *joints; /* In rank order. */
    bool started;           /* Set after the first sample. Static joints are then skipped. */
} error_meter;

static gt_affine compose_channel_values(const gt_key_value *values) {
    gt_trs parts = {gt_value_vec(values[GAIT_PROPERTY_TRANSLATION]),
                    gt_value_quat(values[GAIT_PROPERTY_ROTATION]),
                    gt_value_vec(values[GAIT_PROPERTY_SCALE])};
    return gt_affine_compose(&parts);
}

/* Computes a joint's source and played transforms, and updates its channels' errors. */
static void compare_joint(const error_meter *meter, int rank, double time) {
    gait_transform sampled = gt_group_get(&meter->pose.groups[rank / GT_LANES], rank % GT_LANES);
    gt_key_value source[GT_PROPERTIES], played[GT_PROPERTIES];
    compared_joint *own = &meter->joints[rank];
    for (int property = 0; property < GT_PROPERTIES; property++) {
        gt_key_channel *channel = gt_channel_at(meter->keying, rank, property);
        source[property] = gt_channel_local(channel, gt_channel_value(channel, time));
        played[property] = gt_transform_value(&sampled, property);
        if (meter->trial->additive) played[property] = gt_channel_local(channel, played[property]);
        if (meter->started && !channel->track) continue;
        double distance = gt_channel_distance(channel, source[property], played[property]);
        channel->max_error = gt_max(channel->max_error, distance * channel->lever);
        own->moves |= channel->track != NULL;
    }
    own->source = compose_channel_values(source);
    own->played = compose_channel_values(played);
    int parent = gt_parent_rank(meter->trial->skeleton, rank);
    if (parent == GAIT_NONE) return;
    own->source = gt_affine_mul(&meter->joints[parent].source, &own->source);
    own->played = gt_affine_mul(&meter->joints[parent].played, &own->played);
    own->moves |= meter->joints[parent].moves;
}

/* Returns the larger squared error of two points, one on each side of a joint along an axis. */
static double skin_point_error(gt_vec offset, gt_vec source, gt_vec played, double skin_radius) {
    gt_vec axis = gt_vec_scale(gt_vec_sub(played, source), skin_radius);
    return gt_vec_dot(offset, offset) + gt_vec_dot(axis, axis) + 2 * fabs(gt_vec_dot(offset, axis));
}

static void measure_error_at(error_meter *meter, double time) {
    gt_sample_clip(gt_kernels_of(&meter->pose), meter->trial, time, 0, meter->pose.animated_groups,
                   meter->pose.groups);
    double worst = 0;
    for (int rank = 0; rank < meter->trial->skeleton->joint_count; rank++) {
        if (meter->started && !meter->joints[rank].moves) continue;
        compare_joint(meter, rank, time);
        const gt_affine *a = &meter->joints[rank].source;
        const gt_affine *b = &meter->joints[rank].played;
        gt_vec offset = gt_vec_sub(b->origin, a->origin);
        double skin_radius = meter->keying->skin_radius[rank];
        worst = gt_max(skin_point_error(offset, a->x, b->x, skin_radius), worst);
        worst = gt_max(skin_point_error(offset, a->y, b->y, skin_radius), worst);
        worst = gt_max(skin_point_error(offset, a->z, b->z, skin_radius), worst);
    }
    meter->trial->error = gt_max(meter->trial->error, sqrt(worst));
    meter->started = true;
}

static void measure_error_in_span(error_meter *meter, double from, double to) {
    static const double probes[] = GT_ERROR_PROBES;
    for (int i = 0; i < GT_COUNT(probes); i++)
        measure_error_at(meter, gt_lerp(from, to, probes[i]));
    measure_error_at(meter, to);
}

/* Samples from one source key time to the next, splitting the interval at each frame. */
static void measure_error_between_keys(error_meter *meter, double from, double to) {
    const gt_frames *frames = &meter->trial->keys.frames;
    int last = (int)ceil(gt_frames_position(frames, meter->trial->from, to) - SAME_FRAME_TOLERANCE);
    for (int frame =
             (int)(gt_frames_position(frames, meter->trial->from, from) + SAME_FRAME_TOLERANCE) + 1;
         frame < last; frame++) {
        double time = gt_frame_time(meter->trial, frames, frame);
        measure_error_in_span(meter, from, time);
        from = time;
    }
    measure_error_in_span(meter, from, to);
}

/* Plays `trial`, and sets its error and each channel's. Stops once the error exceeds
 * `give_up_error`. */
static gait_status measure_key_error(gt_keying *keying, gait_clip *trial, double give_up_error,
                                     gt_arena *arena, gait_error *error) {
    const gait_skeleton *skeleton = trial->skeleton;
    error_meter meter = {keying, trial,
                         gt_pose_view(skeleton, gt_arena_alloc(arena, 1, gt_pose_size(skeleton))),
                         GT_ARENA_NEW(arena, compared_joint, skeleton->joint_count), false};
    if (!meter.pose.groups || !meter.joints) return GT_NO_MEMORY(error);
    for (int i = 0; i < keying->channel_count; i++)
        keying->channels[i].max_error = 0;
    trial->error = 0;
    measure_error_at(&meter, trial->from);
    for (int i = 1; i < keying->key_time_count && trial->error <= give_up_error; i++)
        measure_error_between_keys(&meter, keying->key_times[i - 1], keying->key_times[i]);
    return GAIT_OK;
}

/* The search. */

/* Sampling can miss the worst error, so the search aims for this fraction of the tolerance. */
static const double TOLERANCE_MARGIN = 0.95;

/* Channels whose own error exceeds this fraction of the tolerance are the first to become loose. */
static const double CHANNEL_ERROR_FRACTION = 0.5;

/* A loose track's error may be this fraction of the per-channel error limit. */
static const double LOOSE_ERROR_FRACTION = 0.25;

/* Loose tracks are slow to play, so each adds this fraction to the clip's size when costs are
 * compared. */
static const double LOOSE_TRACK_COST = 0.25;

enum {
    MAX_RATE_DOUBLINGS = 3, /* How often the source's frame rate may be doubled. */
    /* Halvings of the per-channel limit. Beyond this, float precision is the limit. */
    MAX_LIMIT_HALVINGS = 12,
    MAX_GRID_VALUES = 1 << 28 /* The most 16-bit values in one clip's grid. */
};

/* One candidate encoding of the clip. */
typedef struct key_candidate {
    gait_clip clip;
    gt_arena arena;
    gt_key_spacing spacing;
    double channel_limit; /* A channel with more error than this becomes loose. */
} key_candidate;

/* Returns the number of values that the grid would have, or infinity if that exceeds the limits. */
static double grid_values(const gt_keying *keying, gt_key_spacing spacing) {
    int frames = gt_frames_on(keying->clip, spacing).count;
    double values = (double)frames * gt_grid_stride(keying);
    return frames <= GT_MAX_KEYS && values <= MAX_GRID_VALUES ? values : INFINITY;
}

static bool exceeds_tolerance(const gt_keying *keying, const gait_clip *clip) {
    return !(clip->error <= TOLERANCE_MARGIN * keying->tolerance);
}

static double encoding_cost(const gait_clip *clip) {
    return (double)gait_clip_size(clip) * (1 + LOOSE_TRACK_COST * clip->keys.loose_count);
}

/* Encodes a candidate and measures its error. Measuring stops once the error exceeds
 * `give_up_error`. */
static gait_status try_candidate(gt_keying *keying, key_candidate *candidate, double give_up_error,
                                 gait_error *error) {
    gt_arena_free(&candidate->arena);
    candidate->clip = *keying->clip;
    candidate->clip.keys = (gt_clip_keys){0};
    GT_TRY(
        gt_grid_write(keying, candidate->spacing, &candidate->arena, &candidate->clip.keys, error));
    GT_TRY(gt_loose_write(keying, LOOSE_ERROR_FRACTION * candidate->channel_limit,
                          &candidate->arena, &candidate->clip.keys, error));
    candidate->clip.keys.extent =
        gt_keys_extent(&candidate->clip.keys, candidate->clip.skeleton->group_count);
    return measure_key_error(keying, &candidate->clip, give_up_error, &candidate->arena, error);
}

/* Makes a candidate the best so far. It takes the previous best's memory in exchange, to free
 * later. */
static void keep_candidate(gt_keying *keying, key_candidate *candidate) {
    gt_arena old = keying->arena;
    keying->arena = candidate->arena;
    candidate->arena = old;
    *keying->clip = candidate->clip;
}

/* Tries every second frame, every third and so on, until the tolerance is missed. */
static gait_status try_lower_rates(gt_keying *keying, key_candidate *candidate, gait_error *error) {
    double natural = candidate->spacing.step;
    for (int stride = 2; keying->clip->keys.frames.count > 2; stride += gt_imax(1, stride / 2)) {
        candidate->spacing.step = natural * stride;
        if (candidate->spacing.step >= keying->clip->to - keying->clip->from)
            candidate->spacing = (gt_key_spacing){keying->clip->from, INFINITY};
        GT_TRY(try_candidate(keying, candidate, TOLERANCE_MARGIN * keying->tolerance, error));
        if (exceeds_tolerance(keying, &candidate->clip)) break;
        keep_candidate(keying, candidate);
    }
    return GAIT_OK;
}

/* Makes each channel with more error than the limit loose. Returns whether any had, in which case
 * encoding again may help. */
static bool loosen_worst_channels(gt_keying *keying, double channel_limit) {
    bool any = false;
    for (int i = 0; i < keying->channel_count; i++) {
        if (!(keying->channels[i].max_error > channel_limit)) continue;
        keying->channels[i].form = GT_FORM_LOOSE;
        any = true;
    }
    return any;
}

/* Lowers the per-channel limit until the candidate meets the tolerance. */
static gait_status loosen_until_accurate(gt_keying *keying, key_candidate *candidate,
                                         gait_error *error) {
    for (int i = 0; i < MAX_LIMIT_HALVINGS && exceeds_tolerance(keying, &candidate->clip); i++) {
        if (loosen_worst_channels(keying, candidate->channel_limit))
            GT_TRY(try_candidate(keying, candidate, INFINITY, error));
        candidate->channel_limit /= 2;
    }
    return GAIT_OK;
}

/* Meets the tolerance with loose tracks, then tries whether higher frame rates cost less. */
static gait_status try_higher_rates(gt_keying *keying, key_candidate *candidate,
                                    gait_error *error) {
    GT_TRY(loosen_until_accurate(keying, candidate, error));
    keep_candidate(keying, candidate);
    for (int i = 0; i < MAX_RATE_DOUBLINGS; i++) {
        gt_keying_choose_forms(keying);
        candidate->spacing.step /= 2;
        candidate->channel_limit = CHANNEL_ERROR_FRACTION * keying->tolerance;
        if (grid_values(keying, candidate->spacing) * sizeof(int16_t) >=
            encoding_cost(keying->clip))
            break;
        GT_TRY(try_candidate(keying, candidate, INFINITY, error));
        GT_TRY(loosen_until_accurate(keying, candidate, error));
        if (!exceeds_tolerance(keying, &candidate->clip) &&
            encoding_cost(&candidate->clip) < encoding_cost(keying->clip))
            keep_candidate(keying, candidate);
    }
    return GAIT_OK;
}

static gait_status search_encodings(gt_keying *keying, key_candidate *candidate,
                                    gait_error *error) {
    GT_TRY(gt_keying_source_spacing(keying, &candidate->spacing, error));
    if (isinf(grid_values(keying, candidate->spacing)))
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "its keys would take more than 512 MB");
    GT_TRY(try_candidate(keying, candidate, INFINITY, error));
    if (exceeds_tolerance(keying, &candidate->clip))
        return try_higher_rates(keying, candidate, error);
    keep_candidate(keying, candidate);
    return try_lower_rates(keying, candidate, error);
}

gait_status gt_keying_run(gt_keying *keying, const gt_keying_input *source, gait_error *error) {
    GT_TRY(gt_channels_make(keying, source, error));
    GT_TRY(gt_keying_measure_channels(keying, error));
    GT_TRY(gt_keying_collect_times(keying, error));
    key_candidate candidate = {.arena = gt_arena_make(&keying->arena.allocator),
                               .channel_limit = CHANNEL_ERROR_FRACTION * keying->tolerance};
    gait_status status = search_encodings(keying, &candidate, error);
    gt_arena_free(&candidate.arena);
    return status;
}
