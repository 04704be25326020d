/* Prints a layout, in the plainest form of BVH so that any reader takes it. */
#include "io/bvh/bvh.h"
#include "io/bvh/layout.h"
#include "io/bvh/text.h"

#include <limits.h>
#include <string.h>

enum {
    DECIMALS = 6,      /* a micrometre, where the unit is the metre */
    TIME_DECIMALS = 9, /* its error adds up over the frames */
    DEEPEST_INDENT = 64
};

typedef struct printer {
    const gait_allocator *allocator;
    char *text;
    int size, capacity;
    gait_status status; /* the first failure */
} printer;

static void put_bytes(printer *out, const char *bytes, size_t size) {
    if (out->status != GAIT_OK) return;
    if (size > (size_t)(INT_MAX / 2 - out->size)) {
        out->status = GAIT_ERROR_LIMIT;
        return;
    }
    char *text = gt_grow(out->allocator, out->text, &out->capacity, out->size + (int)size, 1);
    if (!text) {
        out->status = GAIT_ERROR_MEMORY;
        return;
    }
    memcpy(text + out->size, bytes, size);
    out->text = text;
    out->size += (int)size;
}

static void put(printer *out, const char *text) {
    put_bytes(out, text, strlen(text));
}

/* By hand, since printf's decimal point is the locale's. Zeros at the end are left out. */
static void put_number(printer *out, const char *before, double number, int decimals) {
    double whole = fabs(number);
    for (int i = 0; i < decimals; i++)
        whole *= 10;
    if (!(whole <= GT_TEXT_LARGEST * 1e6)) {
        out->status = GAIT_ERROR_LIMIT;
        return;
    }
    char text[32], *end = text + sizeof text, *at = end;
    uint64_t digits = (uint64_t)round(whole);
    bool negative = number < 0 && digits > 0;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0) *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    if (negative) *--at = '-';
    put(out, before);
    put_bytes(out, at, (size_t)(end - at));
}

static void put_vector(printer *out, const char *before, gt_vec v) {
    put_number(out, before, v.x, DECIMALS);
    put_number(out, " ", v.y, DECIMALS);
    put_number(out, " ", v.z, DECIMALS);
}

static void start_line(printer *out, int depth, const char *text) {
    put(out, "\n");
    for (int i = 0; i < gt_imin(depth, DEEPEST_INDENT); i++)
        put(out, "\t");
    put(out, text);
}

/* As one word, since many readers stop at a space. */
static void put_name(printer *out, const gait_scene *scene, int node) {
    const char *name = node == GAIT_NONE ? "Scene" : scene->nodes[node].name;
    if (!*name) put_number(out, "Node", node, 0);
    for (; *name; name++)
        put_bytes(out, (unsigned char)*name <= ' ' || strchr("{}", *name) ? "_" : name, 1);
}

static void put_end_site(printer *out, int depth, gt_vec offset) {
    start_line(out, depth, "End Site");
    start_line(out, depth, "{");
    start_line(out, depth + 1, "OFFSET");
    put_vector(out, " ", offset);
    start_line(out, depth, "}");
}

static void open_joint(printer *out, const gait_scene *scene, const gt_bvh_bone *bone) {
    start_line(out, bone->depth, bone->parent == GAIT_NONE ? "ROOT " : "JOINT ");
    put_name(out, scene, bone->node);
    start_line(out, bone->depth, "{");
    start_line(out, bone->depth + 1, "OFFSET");
    put_vector(out, " ", bone->offset);
    start_line(out, bone->depth + 1, "CHANNELS ");
    put(out, bone->shifts ? "6 Xposition Yposition Zposition" : "3");
    put(out, " Zrotation Xrotation Yrotation");
    if (bone->children == 0) put_end_site(out, bone->depth + 1, (gt_vec){0, 0, 0});
}

static void put_hierarchy(printer *out, const gt_bvh_layout *layout) {
    put(out, "HIERARCHY");
    for (int i = 0; i < layout->bone_count; i++) {
        const gt_bvh_bone *bone = &layout->bones[i];
        if (bone->is_end)
            put_end_site(out, bone->depth, bone->offset);
        else
            open_joint(out, layout->poser.scene, bone);
        int next = i + 1 < layout->bone_count ? bone[1].depth : 0;
        for (int depth = bone->depth - bone->is_end; depth >= next; depth--)
            start_line(out, depth, "}");
    }
}

static gt_vec unwrapped(gt_vec angles, gt_vec before) {
    gt_vec step = gt_vec_sub(angles, before);
    return gt_vec_add(
        before, (gt_vec){gt_wrap_angle(step.x), gt_wrap_angle(step.y), gt_wrap_angle(step.z)});
}

/* The angles about Z, X and Y, in that order. Of all that give the rotation they are the nearest to
 * the frame before, since readers interpolate them. By half angles, which stay exact where the
 * first and the last axis line up. */
static gt_vec euler_angles(gt_quat q, gt_vec before) {
    double sum = gt_atan2(q.z + q.y, q.w + q.x), difference = gt_atan2(q.z - q.y, q.w - q.x);
    double x =
        2 * gt_atan2(gt_hypot(q.z + q.y, q.w + q.x), gt_hypot(q.z - q.y, q.w - q.x)) - GT_PI / 2;
    gt_vec one = unwrapped((gt_vec){sum + difference, x, sum - difference}, before);
    gt_vec other = unwrapped((gt_vec){one.x + GT_PI, GT_PI - x, one.z + GT_PI}, before);
    return gt_vec_distance(one, before) <= gt_vec_distance(other, before) ? one : other;
}

static void put_motion(printer *out, gt_bvh_layout *layout, gt_vec *angles) {
    put_number(out, "\nMOTION\nFrames: ", layout->frame_count, 0);
    put_number(out, "\nFrame Time: ", layout->frame_time, TIME_DECIMALS);
    for (int frame = 0; frame < layout->frame_count && out->status == GAIT_OK; frame++) {
        gt_bvh_layout_seek(layout, frame);
        for (int i = 0; i < layout->bone_count; i++) {
            const gt_bvh_bone *bone = &layout->bones[i];
            if (bone->is_end) continue;
            if (bone->shifts) put_vector(out, i ? " " : "\n", bone->position);
            angles[i] = euler_angles(bone->rotation, angles[i]);
            put_vector(out, " ", gt_vec_scale(angles[i], 1 / GT_DEGREE));
        }
    }
    put(out, "\n");
}

gait_status gt_bvh_write(gt_arena *arena, const gait_scene *scene, const char *path,
                         gt_outputs *outputs, gait_error *error) {
    if (scene->animation_count > 1)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a BVH file holds one clip, and there are %d: choose one (--clip NAME)",
                       scene->animation_count);
    gt_bvh_layout layout;
    const gt_animation *clip = scene->animation_count ? scene->animations : NULL;
    GT_TRY(gt_bvh_lay_out(scene, clip, arena, &layout, error));
    gt_vec *angles = GT_ARENA_NEW(arena, gt_vec, layout.bone_count);
    if (!angles) return GT_NO_MEMORY(error);
    printer out = {.allocator = &arena->allocator};
    put_hierarchy(&out, &layout);
    put_motion(&out, &layout, angles);
    gt_bytes text = {NULL, (size_t)out.size};
    if (out.status == GAIT_OK) text.data = gt_arena_copy(arena, out.text, (size_t)out.size, 1);
    gt_free(out.allocator, out.text);
    if (out.status == GAIT_ERROR_LIMIT)
        return GT_FAIL(error, GAIT_ERROR_LIMIT,
                       "as BVH it is over 1 GiB, or has a length over 1e12");
    if (!text.data) return GT_NO_MEMORY(error);
    outputs->files[outputs->count++] = (gt_file){path, text};
    return GAIT_OK;
}
