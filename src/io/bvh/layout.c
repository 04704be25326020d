#include "io/bvh/layout.h"

#include "io/bvh/take.h"

#include <string.h>

#define DEFAULT_RATE 60.0 /* frames a second, for keys that are not frames */
#define LEAST_RATE 14.5   /* even keys that are sparser than 15 a second are not frames */
#define OFF_BEAT 0.02     /* of a frame: how far rounding moves a key */
#define SHIFT 1e-5        /* of the longest bone: less is rounding, and needs no channels */

/* BVH spells out every joint in every frame, so two keys far apart can unfold into gigabytes. An
 * hour of 75 joints at 60 frames a second is within both limits. */
enum { MOST_FRAMES = 1 << 20, MOST_JOINT_FRAMES = 1 << 24 };

typedef struct choice {
    bool wanted;
    int branches; /* children that are wanted, or lead to one that is */
    int bone;
} choice;

/* The skins' joints; without a skin, all that hangs from an animated node; else every node. */
static void choose(const gait_scene *scene, const gt_animation *animation, choice *choices) {
    for (const gt_skin *skin = scene->skins; skin && skin < scene->skins + scene->skin_count;
         skin++)
        for (int i = 0; i < skin->count; i++)
            choices[skin->joints[i]].wanted = true;
    bool animated = false;
    for (int i = 0; scene->skin_count == 0 && animation && i < animation->track_count; i++) {
        int node = animation->tracks[i].node;
        if (node != GAIT_NONE) animated = choices[node].wanted = true;
    }
    for (int i = 0; scene->skin_count == 0 && i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        choices[node].wanted |= !animated || (parent != GAIT_NONE && choices[parent].wanted);
    }
}

/* Also wants each node where the ways to wanted nodes part. Returns the number of top ones. */
static int join(const gait_scene *scene, choice *choices) {
    int tops = 0;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        choices[node].wanted |= choices[node].branches > 1;
        if (!choices[node].wanted && choices[node].branches == 0) continue;
        ++*(parent == GAIT_NONE ? &tops : &choices[parent].branches);
    }
    return tops;
}

static void add_bones(gt_bvh_layout *layout, const gt_poser *rest, choice *choices, int tops) {
    const gait_scene *scene = rest->scene;
    gt_bvh_bone *bones = layout->bones;
    if (tops > 1)
        bones[layout->bone_count++] = (gt_bvh_bone){.node = GAIT_NONE, .parent = GAIT_NONE};
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], above = scene->nodes[node].parent;
        int parent = above != GAIT_NONE ? choices[above].bone : tops > 1 ? 0 : GAIT_NONE;
        choices[node].bone = choices[node].wanted ? layout->bone_count++ : parent;
        if (!choices[node].wanted) continue;
        gt_bvh_bone *bone = &bones[choices[node].bone];
        *bone = (gt_bvh_bone){.node = node, .parent = parent};
        bone->unrest = gt_quat_inverse(gt_affine_rotation(&rest->nodes[node].world));
        bone->offset = bone->place = gt_poser_position(rest, node);
        if (parent == GAIT_NONE) continue;
        bone->offset = gt_vec_sub(bone->place, bones[parent].place);
        bone->depth = bones[parent].depth + 1;
        bones[parent].children++;
    }
}

/* Whether a track's keys are the frames of all of [from, to]. */
static bool is_even(const gt_track *track, double from, double to) {
    double gap = (to - from) / gt_imax(track->count - 1, 1);
    for (int key = 0; key < track->count; key++)
        if (fabs(track->times[key] - from - key * gap) > OFF_BEAT * gap) return false;
    return gap * LEAST_RATE < 1;
}

static gait_status find_frames(const gt_animation *animation, gt_bvh_layout *layout,
                               gait_error *error) {
    double to = 0, frames = 0;
    if (animation) gt_animation_range(animation, &layout->from, &to);
    for (int i = 0; animation && to > layout->from && i < animation->track_count; i++)
        if (animation->tracks[i].count > frames && is_even(&animation->tracks[i], layout->from, to))
            frames = animation->tracks[i].count;
    if (frames < 2) frames = 1 + ceil((to - layout->from) * DEFAULT_RATE * (1 - 1e-6));
    if (frames > MOST_FRAMES || frames * layout->bone_count > MOST_JOINT_FRAMES ||
        frames * layout->poser.scene->node_count > GT_BVH_MOST_POSED)
        return GT_FAIL(
            error, GAIT_ERROR_LIMIT,
            "the clip has too many frames for BVH: %.0f, of %d joints; the limits are %d "
            "frames, and %d joints times frames",
            frames, layout->bone_count, MOST_FRAMES, MOST_JOINT_FRAMES);
    layout->frame_count = (int)frames;
    layout->frame_time = frames > 1 ? (to - layout->from) / (frames - 1) : 1 / DEFAULT_RATE;
    return GAIT_OK;
}

void gt_bvh_layout_seek(gt_bvh_layout *layout, int frame) {
    /* Keys are floats: rounding the time the same way lands on them, which matters for STEP. */
    gt_poser_seek(&layout->poser, (float)(layout->from + frame * layout->frame_time));
    for (gt_bvh_bone *bone = layout->bones; bone < layout->bones + layout->bone_count; bone++) {
        bone->turn = GT_QUAT_IDENTITY;
        if (bone->node != GAIT_NONE) {
            const gt_affine *world = &layout->poser.nodes[bone->node].world;
            bone->place = world->origin;
            bone->turn = gt_quat_mul(gt_affine_rotation(world), bone->unrest);
        }
        bone->position = bone->place;
        bone->rotation = bone->turn;
        if (bone->parent == GAIT_NONE) continue;
        const gt_bvh_bone *parent = &layout->bones[bone->parent];
        gt_quat back = gt_quat_inverse(parent->turn);
        bone->position = gt_quat_apply(back, gt_vec_sub(bone->place, parent->place));
        bone->rotation = gt_quat_mul(back, bone->turn);
    }
}

static void find_shifts(gt_bvh_layout *layout) {
    gt_bvh_bone *end = layout->bones + layout->bone_count;
    double longest = 0;
    for (gt_bvh_bone *bone = layout->bones + 1; bone < end; bone++)
        longest = gt_max(longest, gt_vec_length(bone->offset));
    layout->bones[0].shifts = true; /* readers expect six channels of a root */
    for (int frame = 0; frame < layout->frame_count; frame++) {
        gt_bvh_layout_seek(layout, frame);
        for (gt_bvh_bone *bone = layout->bones; bone < end; bone++)
            bone->shifts |= gt_vec_distance(bone->position, bone->offset) > SHIFT * longest;
    }
}

/* What the reader made of an end site. */
static bool is_end(const gt_bvh_layout *layout, const gt_bvh_bone *bone) {
    if (bone->children > 0 || bone->shifts) return false;
    const gt_bvh_bone *parent = &layout->bones[bone->parent];
    if (parent->children > 1 || layout->poser.nodes[bone->node].tracks[GAIT_PROPERTY_ROTATION])
        return false;
    const char *name = gait_scene_node_name(layout->poser.scene, bone->node);
    const char *stem = gait_scene_node_name(layout->poser.scene, parent->node);
    return strncmp(name, stem, strlen(stem)) == 0 && strcmp(name + strlen(stem), GT_BVH_END) == 0;
}

gait_status gt_bvh_lay_out(const gait_scene *scene, const gt_animation *animation, gt_arena *arena,
                           gt_bvh_layout *layout, gait_error *error) {
    *layout = (gt_bvh_layout){.bones = GT_ARENA_NEW(arena, gt_bvh_bone, scene->node_count + 1)};
    choice *choices = GT_ARENA_NEW(arena, choice, scene->node_count);
    if (!layout->bones || !choices) return GT_NO_MEMORY(error);
    gt_poser rest;
    GT_TRY(gt_poser_init(&rest, arena, scene, NULL, NULL, error));
    GT_TRY(gt_poser_init(&layout->poser, arena, scene, animation, NULL, error));
    choose(scene, animation, choices);
    add_bones(layout, &rest, choices, join(scene, choices));
    if (layout->bone_count == 0)
        return GT_FAIL(error, GAIT_ERROR_UNSUPPORTED, "BVH needs at least one joint");
    GT_TRY(find_frames(animation, layout, error));
    find_shifts(layout);
    for (int i = 0; i < layout->bone_count; i++)
        layout->bones[i].is_end = is_end(layout, &layout->bones[i]);
    return GAIT_OK;
}
