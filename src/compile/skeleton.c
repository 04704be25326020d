/* A scene's nodes and skins as a skeleton, in ground space. */
#include "compile/compile.h"
#include "core/sort.h"
#include "extract/options.h"
#include "extract/subject.h"

#include <string.h>

/* What the last joint of a chain is taken to swing, as a share of the bone that leads to it. */
static const double TIP = 0.5;

/* An analysis may take up from a character node or a stored motion, so the first one is asked. */
static gait_status find_body(const gait_scene *scene, const gait_extract_options *given,
                             gt_arena *arena, gt_subject *found, gait_error *error) {
    if (scene->animation_count > 0) {
        GT_TRY(gt_subject_init(found, scene, 0, given, arena, error));
    } else {
        GT_TRY(gt_extract_options_read(scene, given, &found->options, error));
        found->ground = gt_ground_for(gt_vec_unit(found->options.up));
        found->height = found->options.height;
    }
    GT_TRY(gt_body_find(scene, NULL, found->options.character_node, &found->ground, arena,
                        &found->body, error));
    if (found->options.height == GAIT_AUTO) found->height = found->body.height;
    return GAIT_OK;
}

typedef struct limb {
    double swing;    /* the length of the longest chain of the body that hangs from the joint */
    double length;   /* that, and the bone that leads to it */
    double children; /* the sum of their lengths */
    double section;  /* its share of the trunk's cross-section */
} limb;

static void measure_limbs(const gait_scene *scene, const gt_body *body, limb *limbs) {
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        limb *own = &limbs[node];
        if (parent == GAIT_NONE || (!body->is_joint[node] && own->swing == 0)) continue;
        double bone = gt_vec_distance(gt_poser_position(&body->standing, node),
                                      gt_poser_position(&body->standing, parent));
        if (!isfinite(bone)) bone = 0;
        if (own->swing == 0) own->swing = TIP * bone;
        own->length = own->swing + bone;
        limbs[parent].swing = gt_max(limbs[parent].swing, own->length);
        limbs[parent].children += own->length;
    }
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        if (parent == GAIT_NONE)
            limbs[node].section = 1;
        else if (limbs[node].length > 0)
            limbs[node].section =
                limbs[parent].section * (limbs[node].length / limbs[parent].children);
    }
}

/* By the area that a joint swings. Limbs share their parent's cross-section, as a tree's branches
 * do, which puts toes before fingers. A parent swings at least what its children do, and comes
 * first in a tie. */
static gait_status rank_joints(const gait_scene *scene, const gt_body *body, gt_arena *arena,
                               gt_joint *joints, gait_error *error) {
    int count = scene->node_count;
    limb *limbs = GT_ARENA_NEW(arena, limb, count);
    gt_keyed *order = GT_ARENA_NEW(arena, gt_keyed, count);
    if (!limbs || !order) return GT_NO_MEMORY(error);
    measure_limbs(scene, body, limbs);
    for (int i = 0; i < count; i++) {
        const limb *own = &limbs[scene->order[i]];
        order[i] = (gt_keyed){-own->swing * sqrt(own->section), scene->order[i]};
    }
    if (!gt_sort(&arena->allocator, order, count)) return GT_NO_MEMORY(error);
    for (int rank = 0; rank < count; rank++)
        joints[order[rank].index].rank = rank;
    return GAIT_OK;
}

static gait_transform rest_of(const gt_scene_node *node, gt_quat ground) {
    if (node->parent != GAIT_NONE || ground.w == 1) return node->rest;
    gt_trs rest = gt_trs_from(&node->rest);
    rest.translation = gt_quat_apply(ground, rest.translation);
    rest.rotation = gt_quat_mul(ground, rest.rotation);
    return gt_trs_floats(&rest);
}

static gait_status copy_joints(const gait_scene *scene, const gt_subject *subject, gt_arena *arena,
                               gait_skeleton *skeleton, gait_error *error) {
    size_t size = 0;
    for (int i = 0; i < scene->node_count; i++)
        gt_names_append(NULL, &size, scene->nodes[i].name);
    gt_joint *joints = GT_ARENA_NEW(arena, gt_joint, scene->node_count);
    char *names = size <= INT32_MAX ? GT_ARENA_NEW(arena, char, size) : NULL;
    if (!joints || !names) return GT_NO_MEMORY(error);
    gt_quat ground = gt_affine_rotation(&subject->ground);
    size = 0;
    for (int i = 0; i < scene->node_count; i++) {
        const gt_scene_node *node = &scene->nodes[i];
        joints[i] = (gt_joint){rest_of(node, ground), node->parent, 0,
                               gt_names_append(names, &size, node->name)};
    }
    skeleton->joints = joints, skeleton->joint_count = scene->node_count;
    skeleton->names = names, skeleton->names_size = (int)size;
    return rank_joints(scene, &subject->body, arena, joints, error);
}

static gait_status copy_skins(const gait_scene *scene, gt_arena *arena, gait_skeleton *skeleton,
                              gait_error *error) {
    int64_t total = 0;
    for (int i = 0; i < scene->skin_count; i++)
        total += scene->skins[i].count;
    if (total > INT32_MAX)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "the skins list too many joints");
    gt_skin_run *runs = GT_ARENA_NEW(arena, gt_skin_run, scene->skin_count);
    int *joints = GT_ARENA_NEW(arena, int, total);
    gait_matrix *binds = GT_ARENA_NEW(arena, gait_matrix, total);
    if (!runs || !joints || !binds) return GT_NO_MEMORY(error);
    for (int i = 0, first = 0; i < scene->skin_count; first += runs[i++].count) {
        const gt_skin *skin = &scene->skins[i];
        runs[i] = (gt_skin_run){first, skin->count};
        memcpy(joints + first, skin->joints, (size_t)skin->count * sizeof *joints);
        memcpy(binds + first, skin->inverse_binds, (size_t)skin->count * sizeof *binds);
    }
    skeleton->skins = runs, skeleton->skin_count = scene->skin_count;
    skeleton->skin_joints = joints, skeleton->inverse_binds = binds;
    skeleton->skin_joint_count = (int)total;
    return GAIT_OK;
}

gait_status gt_build_skeleton(gait_pack *pack, const gait_scene *scene,
                              const gait_build_options *options, gt_arena *scratch,
                              gait_error *error) {
    gt_subject subject;
    GT_TRY(find_body(scene, options->extract, scratch, &subject, error));
    gait_skeleton skeleton = {.height = subject.height};
    GT_TRY(copy_joints(scene, &subject, scratch, &skeleton, error));
    GT_TRY(copy_skins(scene, scratch, &skeleton, error));
    return gt_pack_add_skeleton(pack, &skeleton, error);
}
