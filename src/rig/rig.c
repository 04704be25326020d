/* The public description of a compiled skeleton. It gathers what the other files of this room find:
 * the hips and dimensions (figure.c), twins (sides.c), parts (anatomy.c), legs (legs.c) and facing
 * (facing.c). */
#include <gait/rig.h>

#include "core/sort.h"
#include "rig/anatomy.h"
#include "rig/facing.h"
#include "rig/figure.h"
#include "rig/legs.h"

/* Planted feet between these heights, in character heights, are taken to stand on y = 0. The upper
 * bound allows for legs whose last joint is the knee. */
static const double LOWEST_PLANTED_JOINT = -0.03;
static const double HIGHEST_PLANTED_JOINT = 0.6;
/* The floor is the median of the first footfalls of each clip, up to this many in all. */
enum { FLOOR_SAMPLES = 256, FLOOR_SAMPLES_PER_CLIP = 16 };

struct gait_rig {
    gt_arena arena;
    gt_figure figure;
    gt_anatomy anatomy;
    int *twins;       /* By joint: its twin, or GAIT_NONE. */
    gait_side *sides; /* By joint. */
    gait_legs *legs;  /* NULL if no clip has a foot on the ground. */
    double facing;    /* A yaw from +Z. */
    double floor;
};

/* The first clip that poses the whole body, or NULL. */
static const gait_clip *first_body_clip(const gait_clip *const *clips, int count) {
    for (int i = 0; i < count; i++)
        if (!clips[i]->additive && clips[i]->root != GAIT_NONE) return clips[i];
    return NULL;
}

/* A skeleton has a node for every mesh and camera of its scene too. The character is what hangs
 * from the clips' root, and the skins that share a joint with that. Where skins hold most of it,
 * it is the skins alone. `marks` starts as false for every node. */
static void mark_character(const gait_skeleton *skeleton, int root, bool *marks,
                           gt_figure *figure) {
    int carried = 0;
    for (int i = 0; i < figure->node_count; i++) {
        gt_figure_node *node = &figure->nodes[figure->order[i]];
        node->is_joint = root == GAIT_NONE || figure->order[i] == root ||
                         (node->parent != GAIT_NONE && figure->nodes[node->parent].is_joint);
        carried += node->is_joint;
    }
    int skinned = 0;
    for (int skin = 0; skin < skeleton->skin_count; skin++) {
        const int *joints;
        int count = gait_skeleton_skin_joints(skeleton, skin, &joints);
        bool is_carried = false;
        for (int i = 0; i < count; i++)
            is_carried |= figure->nodes[joints[i]].is_joint;
        for (int i = 0; is_carried && i < count; i++) {
            skinned += !marks[joints[i]];
            marks[joints[i]] = true;
        }
    }
    for (int i = 0; i < figure->node_count; i++)
        figure->nodes[i].is_joint =
            marks[i] || (figure->nodes[i].is_joint && 2 * skinned < carried);
}

static gt_vec matrix_position(const gait_matrix *matrix) {
    return (gt_vec){matrix->m[12], matrix->m[13], matrix->m[14]};
}

static void stand_figure(gt_figure *figure, const gait_matrix *matrices) {
    for (int i = 0; i < figure->node_count; i++)
        figure->nodes[i].position = matrix_position(&matrices[i]);
}

static void probe_clip(gt_facing_probe *probe, const gait_clip *clip, double time) {
    gait_pose_sample(&probe->pose, clip, time, NULL);
    gait_pose_matrices(&probe->pose, NULL, probe->posed, sizeof *probe->posed, NULL);
}

/* Notes which joints the clip translates, and takes its pose if the rest pose does not stand. */
static void consult_clip(gt_figure *figure, gt_facing_probe *probe, const gait_clip *clip) {
    gt_vec rest = gt_figure_extent(figure);
    probe_clip(probe, clip, clip->from);
    for (int i = 0; i < figure->node_count; i++) {
        gt_vec posed = gt_vec_from(gt_pose_get(&probe->pose, i).translation);
        gt_vec own = gt_vec_from(clip->skeleton->joints[i].rest.translation);
        figure->nodes[i].translates = gt_vec_distance(posed, own) > 1e-3 * gt_vec_length(own);
    }
    stand_figure(figure, probe->posed);
    if (gt_extent_stands_like(rest, gt_figure_extent(figure))) stand_figure(figure, probe->rest);
}

static double lowest_of_contact(const gait_rig *rig, const gait_matrix *matrices, int contact) {
    int leg = gait_legs_find(rig->legs, contact);
    double lowest = matrix_position(&matrices[contact]).y;
    for (int joint = 0; leg != GAIT_NONE && joint < rig->figure.node_count; joint++)
        if (gait_legs_find(rig->legs, joint) == leg)
            lowest = gt_min(lowest, matrix_position(&matrices[joint]).y);
    return lowest;
}

static gait_status find_rig_floor(gait_rig *rig, gt_facing_probe *probe,
                                  const gait_clip *const *clips, int count, gait_error *error) {
    gt_keyed heights[FLOOR_SAMPLES];
    int found = 0;
    for (int i = 0; i < count; i++) {
        const gt_footfalls *feet = &clips[i]->footfalls;
        int falls = clips[i]->additive ? 0 : gt_imin(feet->count, FLOOR_SAMPLES_PER_CLIP);
        for (int j = 0; j < falls && found < FLOOR_SAMPLES; j++) {
            const gt_footfall *fall = &feet->falls[j];
            probe_clip(probe, clips[i], (fall->plant + fall->lift) / 2);
            double height =
                lowest_of_contact(rig, probe->posed, feet->contacts[fall->contact].node);
            if (isfinite(height)) heights[found++] = (gt_keyed){height, 0};
        }
    }
    if (found == 0) return GAIT_OK;
    if (!gt_sort(&rig->arena.allocator, heights, found)) return GT_NO_MEMORY(error);
    double median = heights[found / 2].key;
    double fraction = median / probe->pose.skeleton->height;
    if (fraction <= LOWEST_PLANTED_JOINT || fraction >= HIGHEST_PLANTED_JOINT) rig->floor = median;
    return GAIT_OK;
}

static void assign_sides(gait_rig *rig) {
    const gt_figure *figure = &rig->figure;
    gt_vec left = gt_vec_rotate_yaw((gt_vec){1, 0, 0}, gt_sin_cos(rig->facing));
    for (int i = 0; i < figure->node_count; i++) {
        int joint = figure->order[i];
        int twin = rig->twins[joint];
        int parent = figure->nodes[joint].parent;
        if (twin == GAIT_NONE) continue;
        if (parent != figure->nodes[twin].parent) {
            rig->sides[joint] = rig->sides[parent];
            continue;
        }
        /* Limbs may start at one point, so the whole limbs are compared. */
        double lead = 0;
        for (int below = 0; below < figure->node_count; below++)
            if (rig->twins[below] != GAIT_NONE && gt_figure_is_under(figure, below, joint))
                lead += gt_vec_dot(left, gt_vec_sub(figure->nodes[below].position,
                                                    figure->nodes[rig->twins[below]].position));
        bool is_left = lead > 0 || (lead == 0 && joint < twin);
        rig->sides[joint] = is_left ? GAIT_SIDE_LEFT : GAIT_SIDE_RIGHT;
    }
}

static gait_status describe_rig(gait_rig *rig, const gait_skeleton *skeleton,
                                const gait_clip *const *clips, int count, gt_arena *scratch,
                                gait_error *error) {
    /* This also checks the clips. */
    gait_status status =
        gait_legs_create(skeleton, clips, count, NULL, &scratch->allocator, &rig->legs, error);
    if (status != GAIT_OK && status != GAIT_ERROR_NOT_FOUND) return status;

    gt_figure *figure = &rig->figure;
    gt_facing_probe probe;
    GT_TRY(gt_figure_of_skeleton(skeleton, &rig->arena, figure, error));
    GT_TRY(gt_facing_probe_init(&probe, skeleton, scratch, error));
    bool *marks = GT_ARENA_NEW(scratch, bool, figure->node_count);
    rig->twins = GT_ARENA_NEW(&rig->arena, int, figure->node_count);
    rig->sides = GT_ARENA_NEW(&rig->arena, gait_side, figure->node_count);
    if (!marks || !rig->twins || !rig->sides) return GT_NO_MEMORY(error);

    gt_sides sides = {.partners = rig->twins};
    status = gt_figure_find_sides(figure, NULL, 0, scratch, &sides, NULL);
    if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(error);
    if (status != GAIT_OK) sides.normal = (gt_vec){0, 0, 0};
    for (int i = 0; i < figure->node_count; i++)
        if (status != GAIT_OK || rig->twins[i] == i) rig->twins[i] = GAIT_NONE;

    const gait_clip *first = first_body_clip(clips, count);
    mark_character(skeleton, first ? first->root : GAIT_NONE, marks, figure);
    if (first) consult_clip(figure, &probe, first);
    GT_TRY(gt_figure_describe(figure, skeleton->height, scratch, error));
    GT_TRY(gt_anatomy_find(figure, &rig->arena, &rig->anatomy, error));
    if (first)
        rig->facing = gt_facing_of_clips(&probe, clips, count, sides.normal) * GT_PI / 2;
    else
        gt_figure_facing(figure, &rig->facing);
    rig->facing = gt_wrap_angle(rig->facing);
    assign_sides(rig);
    return find_rig_floor(rig, &probe, clips, count, error);
}

gait_status gait_rig_create(const gait_skeleton *skeleton, const gait_clip *const *clips,
                            int clip_count, const gait_allocator *allocator, gait_rig **rig,
                            gait_error *error) {
    if (rig) *rig = NULL;
    if (!skeleton || !rig)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no skeleton, or no pointer to receive the rig");
    gt_arena arena = gt_arena_make(allocator);
    gait_rig *made = GT_ARENA_NEW(&arena, gait_rig, 1);
    if (!made) return GT_NO_MEMORY(error);
    made->arena = arena;
    gt_arena scratch = gt_arena_make(allocator);
    gait_status status = describe_rig(made, skeleton, clips, clip_count, &scratch, error);
    gt_arena_free(&scratch);
    if (status == GAIT_OK)
        *rig = made;
    else
        gait_rig_destroy(made);
    return status;
}

void gait_rig_destroy(gait_rig *rig) {
    if (!rig) return;
    gait_legs_destroy(rig->legs);
    gt_arena_free(&rig->arena);
}

static bool rig_has_joint(const gait_rig *rig, int joint) {
    return rig && joint >= 0 && joint < rig->figure.node_count;
}

int gait_rig_hips(const gait_rig *rig) {
    return rig ? rig->figure.hips : GAIT_NONE;
}

int gait_rig_head(const gait_rig *rig) {
    if (!rig) return GAIT_NONE;
    return rig->anatomy.head != GAIT_NONE ? rig->anatomy.head : rig->figure.head;
}

gait_body_part gait_rig_part(const gait_rig *rig, int joint) {
    return rig_has_joint(rig, joint) ? rig->anatomy.parts[joint] : GAIT_BODY_NONE;
}

int gait_rig_is_body(const gait_rig *rig, int joint) {
    if (!rig_has_joint(rig, joint)) return 0;
    const gt_figure *figure = &rig->figure;
    bool is_root_bone = joint != figure->hips && gt_figure_is_under(figure, figure->hips, joint) &&
                        !gt_figure_is_raised(figure, joint);
    return figure->nodes[joint].is_joint && !is_root_bone;
}

int gait_rig_twin(const gait_rig *rig, int joint) {
    return rig_has_joint(rig, joint) ? rig->twins[joint] : GAIT_NONE;
}

gait_side gait_rig_side(const gait_rig *rig, int joint) {
    return rig_has_joint(rig, joint) ? rig->sides[joint] : GAIT_SIDE_MIDDLE;
}

const gait_legs *gait_rig_legs(const gait_rig *rig) {
    return rig ? rig->legs : NULL;
}

double gait_rig_facing(const gait_rig *rig) {
    return rig ? rig->facing : 0;
}

double gait_rig_floor(const gait_rig *rig) {
    return rig ? rig->floor : 0;
}

double gait_rig_size(const gait_rig *rig) {
    return rig ? rig->figure.size : 0;
}
