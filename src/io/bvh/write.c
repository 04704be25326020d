/* The BVH writer. It first lays the scene's skeleton out as bones and frames that BVH can hold, and
 * then prints them in the plainest form of the format, so that any reader accepts it. */
#include "io/bvh/bvh.h"

#include "io/bvh/take.h"
#include "scene/poser.h"

#include <limits.h>
#include <string.h>

#define DEFAULT_RATE 60.0 /* Frames a second, for keys that are not evenly spaced. */
#define MIN_RATE 14.5     /* Evenly spaced keys that are sparser than 15 a second are resampled. */
#define KEY_TIME_TOLERANCE 0.02 /* How far rounding may move an evenly spaced key, in frames. */
/* A joint needs position channels if it leaves its offset by this fraction of the longest bone.
 * Less is rounding. */
#define MIN_TRANSLATION 1e-5

/* BVH stores every joint in every frame, so two keys far apart could expand to gigabytes. An hour
 * of 75 joints at 60 frames a second is within both limits. */
enum { MAX_FRAMES = 1 << 20, MAX_JOINT_FRAMES = 1 << 24 };

/* A joint as BVH can hold it. BVH has one root, no scale, and no rotation in the rest pose. So each
 * joint keeps its world position, but its axes are realigned with the scene's in the rest pose. */
typedef struct bvh_bone {
    int node;   /* The scene node, or GAIT_NONE for a root added above several. */
    int parent; /* An earlier bone, or GAIT_NONE. */
    int depth, children;
    bool is_end;          /* It is written as an end site. */
    bool translates;      /* It needs position channels. */
    gt_vec offset;        /* From its parent, in the rest pose. */
    gt_quat inverse_rest; /* The inverse of its world rest rotation. */
    /* The bone in the frame last posed: in world space, and relative to its parent. */
    gt_vec world_position, position;
    gt_quat world_rotation, rotation;
} bvh_bone;

typedef struct bvh_layout {
    gt_poser poser;
    bvh_bone *bones; /* In depth-first order. */
    int bone_count, frame_count;
    double from, frame_time;
} bvh_layout;

/* Which scene nodes become BVH joints. */
typedef struct node_selection {
    bool selected;
    int branches; /* Children that are selected or have a selected descendant. */
    int bone;
} node_selection;

/* Selects the joints of the skins. Without a skin, it selects the animated nodes and their
 * descendants, or every node if none is animated. */
static void select_joints(const gait_scene *scene, const gt_animation *animation,
                          node_selection *selections) {
    for (const gt_skin *skin = scene->skins; skin && skin < scene->skins + scene->skin_count;
         skin++)
        for (int i = 0; i < skin->count; i++)
            selections[skin->joints[i]].selected = true;
    bool animated = false;
    for (int i = 0; scene->skin_count == 0 && animation && i < animation->track_count; i++) {
        int node = animation->tracks[i].node;
        if (node == GAIT_NONE) continue;
        selections[node].selected = true;
        animated = true;
    }
    for (int i = 0; scene->skin_count == 0 && i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        selections[node].selected |=
            !animated || (parent != GAIT_NONE && selections[parent].selected);
    }
}

/* Also selects each node where the paths to selected nodes branch. Returns the number of roots. */
static int select_branch_points(const gait_scene *scene, node_selection *selections) {
    int roots = 0;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        selections[node].selected |= selections[node].branches > 1;
        if (!selections[node].selected && selections[node].branches == 0) continue;
        ++*(parent == GAIT_NONE ? &roots : &selections[parent].branches);
    }
    return roots;
}

static void add_bones(bvh_layout *layout, const gt_poser *rest, node_selection *selections,
                      int roots) {
    const gait_scene *scene = rest->scene;
    bvh_bone *bones = layout->bones;
    if (roots > 1) bones[layout->bone_count++] = (bvh_bone){.node = GAIT_NONE, .parent = GAIT_NONE};
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent_node = scene->nodes[node].parent;
        int parent = parent_node != GAIT_NONE ? selections[parent_node].bone
                     : roots > 1              ? 0
                                              : GAIT_NONE;
        selections[node].bone = selections[node].selected ? layout->bone_count++ : parent;
        if (!selections[node].selected) continue;
        bvh_bone *bone = &bones[selections[node].bone];
        *bone = (bvh_bone){.node = node, .parent = parent};
        bone->inverse_rest = gt_quat_inverse(gt_affine_rotation(&rest->nodes[node].world));
        bone->world_position = gt_poser_position(rest, node);
        bone->offset = bone->world_position;
        if (parent == GAIT_NONE) continue;
        bone->offset = gt_vec_sub(bone->world_position, bones[parent].world_position);
        bone->depth = bones[parent].depth + 1;
        bones[parent].children++;
    }
}

/* Whether a track's keys are evenly spaced over all of [from, to], and dense enough to be the
 * frames. */
static bool is_evenly_keyed(const gt_track *track, double from, double to) {
    double gap = (to - from) / gt_imax(track->count - 1, 1);
    for (int key = 0; key < track->count; key++)
        if (fabs(track->times[key] - from - key * gap) > KEY_TIME_TOLERANCE * gap) return false;
    return gap * MIN_RATE < 1;
}

static gait_status find_frames(const gt_animation *animation, bvh_layout *layout,
                               gait_error *error) {
    double to = 0;
    double frames = 0;
    if (animation) gt_animation_range(animation, &layout->from, &to);
    for (int i = 0; animation && to > layout->from && i < animation->track_count; i++)
        if (animation->tracks[i].count > frames &&
            is_evenly_keyed(&animation->tracks[i], layout->from, to))
            frames = animation->tracks[i].count;
    if (frames < 2) frames = 1 + ceil((to - layout->from) * DEFAULT_RATE * (1 - 1e-6));
    if (frames > MAX_FRAMES || frames * layout->bone_count > MAX_JOINT_FRAMES ||
        frames * layout->poser.scene->node_count > GT_BVH_MAX_JOINT_FRAMES)
        return GT_FAIL(
            error, GAIT_ERROR_LIMIT,
            "the clip has too many frames for BVH: %.0f, of %d joints; the limits are %d "
            "frames, and %d joints times frames",
            frames, layout->bone_count, MAX_FRAMES, MAX_JOINT_FRAMES);
    layout->frame_count = (int)frames;
    layout->frame_time = frames > 1 ? (to - layout->from) / (frames - 1) : 1 / DEFAULT_RATE;
    return GAIT_OK;
}

static void pose_layout(bvh_layout *layout, int frame) {
    /* Key times are floats. Rounding this time the same way lands exactly on them, which matters
     * for STEP tracks. */
    gt_poser_seek(&layout->poser, (float)(layout->from + frame * layout->frame_time));
    for (bvh_bone *bone = layout->bones; bone < layout->bones + layout->bone_count; bone++) {
        bone->world_rotation = GT_QUAT_IDENTITY;
        if (bone->node != GAIT_NONE) {
            const gt_affine *world = &layout->poser.nodes[bone->node].world;
            bone->world_position = world->origin;
            bone->world_rotation = gt_quat_mul(gt_affine_rotation(world), bone->inverse_rest);
        }
        bone->position = bone->world_position;
        bone->rotation = bone->world_rotation;
        if (bone->parent == GAIT_NONE) continue;
        const bvh_bone *parent = &layout->bones[bone->parent];
        gt_quat to_parent = gt_quat_inverse(parent->world_rotation);
        bone->position =
            gt_quat_apply(to_parent, gt_vec_sub(bone->world_position, parent->world_position));
        bone->rotation = gt_quat_mul(to_parent, bone->world_rotation);
    }
}

static void find_translating_bones(bvh_layout *layout) {
    bvh_bone *end = layout->bones + layout->bone_count;
    double longest = 0;
    for (bvh_bone *bone = layout->bones + 1; bone < end; bone++)
        longest = gt_max(longest, gt_vec_length(bone->offset));
    layout->bones[0].translates = true; /* Readers expect a root to have six channels. */
    for (int frame = 0; frame < layout->frame_count; frame++) {
        pose_layout(layout, frame);
        for (bvh_bone *bone = layout->bones; bone < end; bone++)
            bone->translates |=
                gt_vec_distance(bone->position, bone->offset) > MIN_TRANSLATION * longest;
    }
}

/* Whether a bone is an end site that the BVH reader turned into a node. */
static bool is_end(const bvh_layout *layout, const bvh_bone *bone) {
    if (bone->children > 0 || bone->translates) return false;
    const bvh_bone *parent = &layout->bones[bone->parent];
    if (parent->children > 1 || layout->poser.nodes[bone->node].tracks[GAIT_PROPERTY_ROTATION])
        return false;
    const char *name = gait_scene_node_name(layout->poser.scene, bone->node);
    const char *stem = gait_scene_node_name(layout->poser.scene, parent->node);
    return strncmp(name, stem, strlen(stem)) == 0 && strcmp(name + strlen(stem), GT_BVH_END) == 0;
}

/* Chooses the bones and the frames. A NULL animation gives one frame of the rest pose. */
static gait_status lay_out(const gait_scene *scene, const gt_animation *animation, gt_arena *arena,
                           bvh_layout *layout, gait_error *error) {
    *layout = (bvh_layout){.bones = GT_ARENA_NEW(arena, bvh_bone, scene->node_count + 1)};
    node_selection *selections = GT_ARENA_NEW(arena, node_selection, scene->node_count);
    if (!layout->bones || !selections) return GT_NO_MEMORY(error);
    gt_poser rest;
    GT_TRY(gt_poser_init(&rest, arena, scene, NULL, NULL, error));
    GT_TRY(gt_poser_init(&layout->poser, arena, scene, animation, NULL, error));
    select_joints(scene, animation, selections);
    add_bones(layout, &rest, selections, select_branch_points(scene, selections));
    if (layout->bone_count == 0)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED, "BVH needs at least one joint");
    GT_TRY(find_frames(animation, layout, error));
    find_translating_bones(layout);
    for (int i = 0; i < layout->bone_count; i++)
        layout->bones[i].is_end = is_end(layout, &layout->bones[i]);
    return GAIT_OK;
}

enum {
    DECIMALS = 6,      /* A micrometre, if the unit is the metre. */
    TIME_DECIMALS = 9, /* More, because the frame time's error accumulates. */
    MAX_INDENT = 64
};

typedef struct printer {
    const gait_allocator *allocator;
    char *text;
    int size, capacity;
    gait_status status; /* The first failure, after which nothing is printed. */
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

/* Prints in fixed point without trailing zeros. Integer arithmetic keeps this fast and independent
 * of the locale. */
static void put_number(printer *out, const char *before, double number, int decimals) {
    double whole = fabs(number);
    for (int i = 0; i < decimals; i++)
        whole *= 10;
    if (!(whole <= GT_BVH_MAX_NUMBER * 1e6)) {
        out->status = GAIT_ERROR_LIMIT;
        return;
    }
    char text[32];
    char *end = text + sizeof text;
    char *at = end;
    uint64_t digits = (uint64_t)round(whole);
    bool negative = number < 0 && digits > 0;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    for (int printed = 0; digits > 0 || printed <= decimals; printed++, digits /= 10) {
        if (printed == decimals && printed > 0) *--at = '.';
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
    for (int i = 0; i < gt_imin(depth, MAX_INDENT); i++)
        put(out, "\t");
    put(out, text);
}

/* Prints a name as one word, because many readers stop at a space. */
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

static void open_joint(printer *out, const gait_scene *scene, const bvh_bone *bone) {
    start_line(out, bone->depth, bone->parent == GAIT_NONE ? "ROOT " : "JOINT ");
    put_name(out, scene, bone->node);
    start_line(out, bone->depth, "{");
    start_line(out, bone->depth + 1, "OFFSET");
    put_vector(out, " ", bone->offset);
    start_line(out, bone->depth + 1, "CHANNELS ");
    put(out, bone->translates ? "6 Xposition Yposition Zposition" : "3");
    put(out, " Zrotation Xrotation Yrotation");
    if (bone->children == 0) put_end_site(out, bone->depth + 1, (gt_vec){0, 0, 0});
}

static void put_hierarchy(printer *out, const bvh_layout *layout) {
    put(out, "HIERARCHY");
    for (int i = 0; i < layout->bone_count; i++) {
        const bvh_bone *bone = &layout->bones[i];
        if (bone->is_end)
            put_end_site(out, bone->depth, bone->offset);
        else
            open_joint(out, layout->poser.scene, bone);
        int next = i + 1 < layout->bone_count ? bone[1].depth : 0;
        for (int depth = bone->depth - bone->is_end; depth >= next; depth--)
            start_line(out, depth, "}");
    }
}

/* Adds whole revolutions to each angle, to bring it nearest to the one before. */
static gt_vec unwrapped(gt_vec angles, gt_vec before) {
    gt_vec step = gt_vec_sub(angles, before);
    return gt_vec_add(
        before, (gt_vec){gt_wrap_angle(step.x), gt_wrap_angle(step.y), gt_wrap_angle(step.z)});
}

/* Euler angles about Z, X and Y, in that order. Of all the triples that give the rotation, it
 * returns the nearest to the previous frame, because readers interpolate them. The half-angle
 * formulas stay exact at gimbal lock. */
static gt_vec euler_angles(gt_quat q, gt_vec before) {
    double sum = gt_atan2(q.z + q.y, q.w + q.x);
    double difference = gt_atan2(q.z - q.y, q.w - q.x);
    double x =
        2 * gt_atan2(gt_hypot(q.z + q.y, q.w + q.x), gt_hypot(q.z - q.y, q.w - q.x)) - GT_PI / 2;
    gt_vec one = unwrapped((gt_vec){sum + difference, x, sum - difference}, before);
    gt_vec other = unwrapped((gt_vec){one.x + GT_PI, GT_PI - x, one.z + GT_PI}, before);
    return gt_vec_distance(one, before) <= gt_vec_distance(other, before) ? one : other;
}

static void put_motion(printer *out, bvh_layout *layout, gt_vec *angles) {
    put_number(out, "\nMOTION\nFrames: ", layout->frame_count, 0);
    put_number(out, "\nFrame Time: ", layout->frame_time, TIME_DECIMALS);
    for (int frame = 0; frame < layout->frame_count && out->status == GAIT_OK; frame++) {
        pose_layout(layout, frame);
        for (int i = 0; i < layout->bone_count; i++) {
            const bvh_bone *bone = &layout->bones[i];
            if (bone->is_end) continue;
            if (bone->translates) put_vector(out, i ? " " : "\n", bone->position);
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
                       "a BVH file holds one clip, and there are %d; keep only one",
                       scene->animation_count);
    bvh_layout layout;
    const gt_animation *clip = scene->animation_count ? scene->animations : NULL;
    GT_TRY(lay_out(scene, clip, arena, &layout, error));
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
