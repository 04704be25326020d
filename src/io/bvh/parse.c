/* Parses the text of a BVH file into a take: first the tokenizer, then the HIERARCHY and MOTION
 * sections. It accepts the variations that exporters and text editors produce, in any locale. */
#include "io/bvh/take.h"

#include "core/limits.h"
#include "core/number.h"
#include "io/platform/encoding.h"

#include <limits.h>
#include <math.h>
#include <string.h>

/* The tokenizer's position in the file. */
typedef struct tokenizer {
    const char *at; /* UTF-8 that ends with a zero. */
    int line;       /* The line of `at`, from 1. */
} tokenizer;

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

/* The first bytes of the characters that plain_character replaces. */
#define TYPOGRAPHIC_LEAD_BYTES "\x1A\xC2\xE2\xE3\xEF"

/* The ASCII for a space or minus sign of word processors, or 0 for any other character. */
static char plain_character(int code_point) {
    switch (code_point) {
    case 0x1A:   /* Ctrl-Z, which ends a DOS file */
    case 0xA0:   /* no-break space */
    case 0x202F: /* narrow no-break space */
    case 0x3000: /* ideographic space */
    case 0xFEFF: /* zero-width no-break space */
        return ' ';
    case 0x2212: /* minus sign */
        return '-';
    default:
        return 0;
    }
}

/* Keywords and numbers are the same in Latin-1, Shift JIS and the like, so such a file can be read.
 * Only its names cannot be, without guessing which encoding it has. */
static gait_status escape_foreign_bytes(gt_arena *arena, const char **text, gait_scene *scene,
                                        gait_error *error) {
    unsigned char first = (unsigned char)*gt_utf8_find_invalid(*text);
    char *escaped = gt_arena_alloc(arena, strlen(*text) + 1, GT_ESCAPED_BYTE_SIZE);
    if (!escaped) return GT_NO_MEMORY(error);
    gt_text_escape_invalid(escaped, *text);
    *text = escaped;
    return gt_scene_notify(scene, error,
                           "The file is not UTF-8, so some letters of its names become codes such "
                           "as %%%02X; save it as UTF-8 to keep them.",
                           first);
}

/* Converts a file to UTF-8 with plain spaces and minus signs. ASCII text is not copied. */
static gait_status open_text(gt_arena *arena, const unsigned char *bytes, size_t size,
                             tokenizer *text, gait_scene *scene, gait_error *error) {
    if (size >= INT_MAX) return GT_FAIL(error, GAIT_ERROR_LIMIT, "larger than the limit of 2 GiB");
    const char *from;
    GT_TRY(gt_text_to_utf8(arena, bytes, size, &from, error));
    if (gt_utf8_find_invalid(from)) GT_TRY(escape_foreign_bytes(arena, &from, scene, error));
    *text = (tokenizer){from, 1};
    if (!strpbrk(from, TYPOGRAPHIC_LEAD_BYTES)) return GAIT_OK;
    char *to = gt_arena_alloc(arena, strlen(from) + 1, 1);
    if (!to) return GT_NO_MEMORY(error);
    text->at = to;
    while (*from) {
        const char *start = from;
        char plain = plain_character(gt_utf8_decode(&from));
        if (plain) *to++ = plain;
        while (!plain && start < from)
            *to++ = *start++;
    }
    return GAIT_OK;
}

/* Skips blanks and line breaks. Returns false at the end of the text. */
static bool skip_space(tokenizer *text) {
    for (; *text->at; text->at++) {
        char c = *text->at;
        if (!is_blank(c) && !ends_line(c)) return true;
        /* CR, LF and CRLF each end one line. */
        text->line += c == '\n' || (c == '\r' && text->at[1] != '\n');
    }
    return false;
}

static size_t word_length(const char *at) {
    return *at && strchr("{}:", *at) ? 1 : strcspn(at, " \t\r\n{}:");
}

/* Consumes the next token if it is `word`, in any letter case. A brace or a colon is a token. */
static bool accept(tokenizer *text, const char *word) {
    skip_space(text);
    size_t length = 0;
    while (word[length] && gt_ascii_lower(text->at[length]) == gt_ascii_lower(word[length]))
        length++;
    if (word[length] || word_length(text->at) != length) return false;
    text->at += length;
    return true;
}

/* Fails with the line, what was expected there, and what was found instead. */
static gait_status fail_expected(const tokenizer *text, const char *wanted, gait_error *error) {
    if (!*text->at)
        return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: expected %s, but the file ends",
                       text->line, wanted);
    char found[40] = "";
    size_t length = strcspn(text->at, " \t\r\n");
    gt_append(found, sizeof found, "%.*s", (int)(length < 64 ? length : 64), text->at);
    return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: expected %s, found \"%s\"", text->line, wanted,
                   found);
}

static gait_status expect(tokenizer *text, const char *word, gait_error *error) {
    return accept(text, word) ? GAIT_OK : fail_expected(text, word, error);
}

/* Reads a number with a decimal point or comma, and returns its end. Returns NULL if there is none,
 * if other characters follow it directly, or if it is larger than GT_BVH_MAX_NUMBER. */
static inline const char *scan_number(const char *at, double *number) {
    at = gt_number_scan(at, GT_DECIMAL_POINT_OR_COMMA, number);
    if (!at || !(is_blank(*at) || ends_line(*at) || *at == '}')) return NULL;
    return fabs(*number) <= GT_BVH_MAX_NUMBER ? at : NULL;
}

/* Reads the next number, which may be on a later line. */
static gait_status parse_number(tokenizer *text, const char *wanted, double *number,
                                gait_error *error) {
    skip_space(text);
    const char *end = scan_number(text->at, number);
    if (!end) return fail_expected(text, wanted, error);
    text->at = end;
    return GAIT_OK;
}

static const char *const channel_names[GT_PROPERTIES][3] = {
    [GAIT_PROPERTY_TRANSLATION] = {"Xposition", "Yposition", "Zposition"},
    [GAIT_PROPERTY_ROTATION] = {"Xrotation", "Yrotation", "Zrotation"},
    [GAIT_PROPERTY_SCALE] = {"Xscale", "Yscale", "Zscale"}};

/* A name is the rest of the line, up to any brace, because it may contain spaces. Returns NULL if
 * memory runs out. */
static const char *parse_name(tokenizer *text, gt_arena *arena) {
    while (is_blank(*text->at))
        text->at++;
    const char *start = text->at;
    size_t length = strcspn(start, "{\r\n");
    text->at += length;
    while (length > 0 && is_blank(start[length - 1]))
        length--;
    return gt_format(arena, "%.*s", (int)length, start);
}

static bool accept_channel(tokenizer *text, gt_bvh_channel *channel) {
    for (channel->property = 0; channel->property < GT_PROPERTIES; channel->property++)
        for (channel->axis = 0; channel->axis < 3; channel->axis++)
            if (accept(text, channel_names[channel->property][channel->axis])) return true;
    return false;
}

static gait_status parse_channels(tokenizer *text, gt_bvh_joint *joint, gait_error *error) {
    double count;
    GT_TRY(parse_number(text, "the number of channels", &count, error));
    if (count < 0 || count > GT_BVH_CHANNELS || count != floor(count))
        return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: a joint has from 0 to %d channels",
                       text->line, GT_BVH_CHANNELS);
    for (; joint->channel_count < count; joint->channel_count++)
        if (!accept_channel(text, &joint->channels[joint->channel_count]))
            return fail_expected(text, "a channel, such as Xposition or Zrotation", error);
    return GAIT_OK;
}

/* Parses from a joint's opening brace up to its first child. */
static gait_status parse_fields(tokenizer *text, gt_bvh_joint *joint, gait_error *error) {
    GT_TRY(expect(text, "{", error));
    bool channels_first = accept(text, "CHANNELS");
    if (channels_first) GT_TRY(parse_channels(text, joint, error));
    GT_TRY(expect(text, "OFFSET", error));
    for (int axis = 0; axis < 3; axis++)
        GT_TRY(parse_number(text, "three numbers after OFFSET", &joint->offset[axis], error));
    if (channels_first || !accept(text, "CHANNELS")) return GAIT_OK;
    return parse_channels(text, joint, error);
}

/* Parses the start of a child of the joint `*open`, and makes that child the open joint. */
static gait_status open_joint(tokenizer *text, gt_bvh_take *take, int *open, gait_error *error) {
    bool is_root = *open == GAIT_NONE;
    bool is_end = !is_root && (accept(text, "End") || accept(text, "EndSite"));
    if (!is_end && !accept(text, is_root ? "ROOT" : "JOINT")) {
        const char *wanted = take->joint_count ? "MOTION" : "ROOT";
        return fail_expected(text, is_root ? wanted : "JOINT, End Site or }", error);
    }
    if (take->joint_count == GT_MAX_NODES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "line %d: more joints than the limit of %d",
                       text->line, GT_MAX_NODES);
    gt_bvh_joint joint = {.name = parse_name(text, &take->arena), .parent = *open};
    if (joint.name && is_end)
        joint.name = gt_format(&take->arena, "%.255s" GT_BVH_END, take->joints[*open].name);
    if (!joint.name) return GT_NO_MEMORY(error);
    GT_TRY(parse_fields(text, &joint, error));
    take->channel_count += joint.channel_count;
    *open = take->joint_count++;
    take->joints[*open] = joint;
    return GAIT_OK;
}

/* An upper bound on the number of joints, as each has an opening brace. */
static int max_joint_count(const char *text) {
    int count = 0;
    for (; count < GT_MAX_NODES && (text = strchr(text, '{')) != NULL; text++)
        count++;
    return count;
}

/* Parses the HIERARCHY section: the joints, their offsets and their channels. */
static gait_status parse_hierarchy(tokenizer *text, gt_bvh_take *take, gait_error *error) {
    GT_TRY(expect(text, "HIERARCHY", error));
    take->joints = GT_ARENA_NEW(&take->arena, gt_bvh_joint, max_joint_count(text->at));
    if (!take->joints) return GT_NO_MEMORY(error);
    int open = GAIT_NONE;
    do {
        GT_TRY(open_joint(text, take, &open, error));
        while (open != GAIT_NONE && accept(text, "}"))
            open = take->joints[open].parent;
    } while (open != GAIT_NONE || !accept(text, "MOTION"));
    return GAIT_OK;
}

/* Exporters miscount by a frame or two, and people delete a few rows. A file counts as truncated
 * only if the missing frames exceed both this number and this fraction. */
enum { MISCOUNT_FRAMES = 5 };
#define MISCOUNT_FRACTION 0.05

static int count_rows(tokenizer text) {
    int rows = 0;
    for (; skip_space(&text); rows++)
        text.at += strcspn(text.at, "\r\n");
    return rows;
}

static gait_status parse_header(tokenizer *text, gt_bvh_take *take, double *stated,
                                gait_error *error) {
    GT_TRY(expect(text, "Frames", error));
    accept(text, ":");
    GT_TRY(parse_number(text, "the number of frames", stated, error));
    if (!accept(text, "FrameTime") && !(accept(text, "Frame") && accept(text, "Time")))
        return fail_expected(text, "Frame Time", error);
    accept(text, ":");
    return parse_number(text, "the seconds between frames", &take->frame_time, error);
}

/* Checks the take's duration and size. Errors name the line of the frame time, where `text` is. */
static gait_status check_length(const tokenizer *text, const gt_bvh_take *take, gait_error *error) {
    int frames = take->frame_count;
    if (frames > 1 && take->frame_time <= 0)
        return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: the frame time must be above zero",
                       text->line);
    if ((frames - 1) * take->frame_time > GT_MAX_SECONDS)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "line %d: the take is over the limit of %d seconds",
                       text->line, GT_MAX_SECONDS);
    if (frames > GT_MAX_SAMPLES || (double)frames * take->joint_count > GT_BVH_MAX_JOINT_FRAMES)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "line %d: over the limit of %d frames, or of %.0f for all joints together",
                       text->line, GT_MAX_SAMPLES, GT_BVH_MAX_JOINT_FRAMES);
    return GAIT_OK;
}

static gait_status allocate_keys(gt_bvh_take *take, size_t frames, gait_error *error) {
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

static gait_status parse_row(tokenizer *text, double *row, int count, gait_error *error) {
    const char *at = text->at;
    for (int i = 0; i < count; i++) {
        if (ends_line(*at))
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "line %d: the row is cut short, at %d of its %d numbers", text->line, i,
                           count);
        const char *end = scan_number(at, &row[i]);
        if (!end) return fail_expected(&(tokenizer){at, text->line}, "a number", error);
        for (at = end; is_blank(*at);)
            at++;
    }
    text->at = at;
    if (ends_line(*at)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_DATA, "line %d: the row is longer than the %d channels",
                   text->line, count);
}

/* Multiplies q on the right by a rotation about one coordinate axis, skipping the zero terms. */
static void rotate_about_axis(double q[4], int axis, double degrees) {
    gt_sincos half = gt_sin_cos(degrees * (GT_DEGREE / 2));
    int next = axis == 2 ? 0 : axis + 1;
    int last = 3 - axis - next;
    double a = q[axis];
    double b = q[next];
    double c = q[last];
    double w = q[3];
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

/* Keeps a quaternion in the hemisphere of the one before. Its sign flips where an angle wraps,
 * which would show in players that interpolate without slerp. */
static void match_hemisphere(double q[4], const float *before) {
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
            rotate_about_axis(values[GAIT_PROPERTY_ROTATION], channel.axis, numbers[i]);
    }
    float *rotations = joint->keys[GAIT_PROPERTY_ROTATION];
    if (rotations && frame > 0)
        match_hemisphere(values[GAIT_PROPERTY_ROTATION], rotations + 4 * (frame - 1));
    store_key(joint->keys[GAIT_PROPERTY_TRANSLATION], frame, values[GAIT_PROPERTY_TRANSLATION], 3);
    store_key(rotations, frame, values[GAIT_PROPERTY_ROTATION], 4);
    store_key(joint->keys[GAIT_PROPERTY_SCALE], frame, values[GAIT_PROPERTY_SCALE], 3);
}

static gait_status parse_rows(tokenizer *text, gt_bvh_take *take, gait_error *error) {
    /* A number and its separator take at least two bytes, which bounds the number of complete
     * rows. */
    size_t max_rows = (strlen(text->at) + 1) / 2 / (size_t)gt_imax(take->channel_count, 1);
    GT_TRY(allocate_keys(take, (size_t)gt_imin(take->frame_count, (int)max_rows), error));
    double *row = GT_ARENA_NEW(&take->arena, double, take->channel_count);
    if (!row) return GT_NO_MEMORY(error);
    for (int frame = 0; skip_space(text); frame++) {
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

/* Parses the MOTION section: a row of numbers for each frame. */
static gait_status parse_motion(tokenizer *text, gt_bvh_take *take, gait_scene *scene,
                                gait_error *error) {
    double stated;
    GT_TRY(parse_header(text, take, &stated, error));
    take->frame_count = count_rows(*text);
    take->last = take->frame_count - 1;
    GT_TRY(check_length(text, take, error));
    GT_TRY(parse_rows(text, take, error));
    if (stated == take->frame_count || take->channel_count == 0) return GAIT_OK;
    if (stated - take->frame_count > gt_max(MISCOUNT_FRAMES, MISCOUNT_FRACTION * stated))
        return GT_FAIL(error, GAIT_ERROR_DATA,
                       "line %d: the file ends after %d of its %.0f frames; if the others were "
                       "removed on purpose, correct \"Frames:\"",
                       text->line, take->frame_count, stated);
    return gt_scene_notify(scene, error, "The file states %.0f frames and has %d; all were read.",
                           stated, take->frame_count);
}

gait_status gt_bvh_parse(const unsigned char *bytes, size_t size, gt_bvh_take *take,
                         gait_scene *scene, gait_error *error) {
    tokenizer text;
    GT_TRY(open_text(&take->arena, bytes, size, &text, scene, error));
    GT_TRY(parse_hierarchy(&text, take, error));
    return parse_motion(&text, take, scene, error);
}
