/* The MOTION section: a row of numbers for each frame. */
#include "io/bvh/take.h"

#include "core/limits.h"

#include <string.h>

/* Exporters miscount by a frame or two, and people delete a few rows. With more missing than both
 * of these, the file was cut. */
enum { MISCOUNT_FRAMES = 5 };
#define MISCOUNT_SHARE 0.05

static int count_rows(gt_text text) {
    int rows = 0;
    for (; gt_text_skip(&text); rows++)
        text.at += strcspn(text.at, "\r\n");
    return rows;
}

static gait_status parse_header(gt_text *text, gt_bvh_take *take, double *stated,
                                gait_error *error) {
    GT_TRY(gt_text_expect(text, "Frames", error));
    gt_text_accept(text, ":");
    GT_TRY(gt_text_number(text, "the number of frames", stated, error));
    if (!gt_text_accept(text, "FrameTime") &&
        !(gt_text_accept(text, "Frame") && gt_text_accept(text, "Time")))
        return gt_text_fail(text, "Frame Time", error);
    gt_text_accept(text, ":");
    return gt_text_number(text, "the seconds between frames", &take->frame_time, error);
}

/* `text` is on the line of the frame time. */
static gait_status check_length(const gt_text *text, const gt_bvh_take *take, gait_error *error) {
    int frames = take->frame_count;
    if (frames > 1 && take->frame_time <= 0)
        return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: the frame time must be above zero",
                       text->line);
    if ((frames - 1) * take->frame_time > GT_MAX_SECONDS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "line %d: the take is over the limit of %d seconds",
                       text->line, GT_MAX_SECONDS);
    if (frames > GT_MAX_SAMPLES || (double)frames * take->joint_count > GT_BVH_MOST_POSED)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "line %d: over the limit of %d frames, or of %.0f for all joints together",
                       text->line, GT_MAX_SAMPLES, GT_BVH_MOST_POSED);
    return GAIT_OK;
}

static gait_status make_room(gt_bvh_take *take, size_t frames, gait_error *error) {
    for (gt_bvh_joint *joint = take->joints; joint < take->joints + take->joint_count; joint++) {
        for (int i = 0; i < joint->channel_count; i++) {
            int property = joint->channels[i].property;
            if (joint->keys[property]) continue;
            joint->keys[property] =
                GT_ARENA_NEW(&take->arena, float, frames *(size_t)gt_property_width(property));
            if (!joint->keys[property]) return GT_NO_MEMORY(error);
        }
    }
    return GAIT_OK;
}

static gait_status parse_row(gt_text *text, double *row, int count, gait_error *error) {
    const char *at = text->at;
    for (int i = 0; i < count; i++) {
        if (gt_text_ends_line(*at))
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "line %d: the row is cut short, at %d of its %d numbers", text->line, i,
                           count);
        const char *end = gt_text_scan(at, &row[i]);
        if (!end) return gt_text_fail(&(gt_text){at, text->line}, "a number", error);
        for (at = end; gt_text_is_blank(*at);)
            at++;
    }
    text->at = at;
    if (gt_text_ends_line(*at)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: the row is longer than the %d channels",
                   text->line, count);
}

/* q = q * (a turn about one axis), without the products by zero. */
static void turn(double q[4], int axis, double degrees) {
    gt_sincos half = gt_sin_cos(degrees * (GT_DEGREE / 2));
    int next = axis == 2 ? 0 : axis + 1, last = 3 - axis - next;
    double a = q[axis], b = q[next], c = q[last], w = q[3];
    q[axis] = a * half.cos + w * half.sin;
    q[next] = b * half.cos + c * half.sin;
    q[last] = c * half.cos - b * half.sin;
    q[3] = w * half.cos - a * half.sin;
}

static void store_key(float *keys, int frame, const double *value, int width) {
    if (!keys) return;
    for (int i = 0; i < width; i++)
        keys[(size_t)frame * (size_t)width + (size_t)i] = (float)value[i];
}

/* Where an angle wraps, its quaternion changes sign, which players that do not slerp would show. */
static void keep_sign(double q[4], const float *before) {
    if (q[0] * before[0] + q[1] * before[1] + q[2] * before[2] + q[3] * before[3] >= 0) return;
    for (int i = 0; i < 4; i++)
        q[i] = -q[i];
}

static void store_joint(gt_bvh_joint *joint, int frame, const double *numbers) {
    double values[GT_PROPERTIES][4] = {
        [GAIT_PROPERTY_TRANSLATION] = {joint->offset[0], joint->offset[1], joint->offset[2]},
        [GAIT_PROPERTY_ROTATION] = {0, 0, 0, 1},
        [GAIT_PROPERTY_SCALE] = {1, 1, 1}};
    for (int i = 0; i < joint->channel_count; i++) {
        gt_bvh_channel channel = joint->channels[i];
        if (channel.property != GAIT_PROPERTY_ROTATION)
            values[channel.property][channel.axis] = numbers[i];
        else if (numbers[i] != 0)
            turn(values[GAIT_PROPERTY_ROTATION], channel.axis, numbers[i]);
    }
    float *rotations = joint->keys[GAIT_PROPERTY_ROTATION];
    if (rotations && frame > 0)
        keep_sign(values[GAIT_PROPERTY_ROTATION], rotations + 4 * (frame - 1));
    store_key(joint->keys[GAIT_PROPERTY_TRANSLATION], frame, values[GAIT_PROPERTY_TRANSLATION], 3);
    store_key(rotations, frame, values[GAIT_PROPERTY_ROTATION], 4);
    store_key(joint->keys[GAIT_PROPERTY_SCALE], frame, values[GAIT_PROPERTY_SCALE], 3);
}

static gait_status parse_rows(gt_text *text, gt_bvh_take *take, gait_error *error) {
    /* A number and its blank take two bytes, so no more whole rows than this can come. */
    size_t most = (strlen(text->at) + 1) / 2 / (size_t)gt_imax(take->channel_count, 1);
    GT_TRY(make_room(take, (size_t)gt_imin(take->frame_count, (int)most), error));
    double *row = GT_ARENA_NEW(&take->arena, double, take->channel_count);
    if (!row) return GT_NO_MEMORY(error);
    for (int frame = 0; gt_text_skip(text); frame++) {
        GT_TRY(parse_row(text, row, take->channel_count, error));
        const double *numbers = row;
        for (int joint = 0; joint < take->joint_count; joint++) {
            if (take->joints[joint].channel_count == 0) continue;
            store_joint(&take->joints[joint], frame, numbers);
            numbers += take->joints[joint].channel_count;
        }
    }
    return GAIT_OK;
}

gait_status gt_bvh_parse_motion(gt_text *text, gt_bvh_take *take, gait_scene *scene,
                                gait_error *error) {
    double stated;
    GT_TRY(parse_header(text, take, &stated, error));
    take->frame_count = count_rows(*text);
    take->last = take->frame_count - 1;
    GT_TRY(check_length(text, take, error));
    GT_TRY(parse_rows(text, take, error));
    if (stated == take->frame_count || take->channel_count == 0) return GAIT_OK;
    if (stated - take->frame_count > gt_max(MISCOUNT_FRAMES, MISCOUNT_SHARE * stated))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "line %d: the file ends after %d of its %.0f frames; if the others were "
                       "removed on purpose, correct \"Frames:\"",
                       text->line, take->frame_count, stated);
    return gt_scene_notify(scene, error, "The file states %.0f frames and has %d; all were read.",
                           stated, take->frame_count);
}
