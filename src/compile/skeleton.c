/* Compiles a scene's nodes and skins into a skeleton in ground space, and ranks its joints by how
 * visible their movement is. */
#include "compile/compile.h"
#include "core/sort.h"
#include "feet/input.h"

#include <string.h>

/* The last joint of a chain is assumed to move a bone of this fraction of its parent bone's
 * length. */
static const double TIP_BONE_FRACTION = 0.5;

/* With fewer skinned joints than this, the mesh is not the whole body, and shows no controls. */
static const double LEAST_SKINNED_FRACTION = 0.25;

/* The up axis may come from a character node or a stored motion, so it is taken from the first
 * animation if there is one. */
static gait_status find_skeleton_body(const gait_scene *scene, const gait_extract_options *given,
                                      gt_arena *arena, gt_analysis_input *found,
                                      gait_error *error) {
    if (scene->animation_count > 0) {
        GT_TRY(gt_analysis_input_init(found, scene, 0, given, arena, error));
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

typedef struct joint_extent {
    double swing;    /* The length of the longest chain of bones below the joint. */
    double length;   /* `swing` plus the bone that leads to the joint. */
    double children; /* The sum of the children's `length`. */
    double section;  /* Its fraction of the trunk's cross-section. */
    /* Whether its subtree moves a mesh, and whether that of a child does. */
    bool shows, child_shows;
    bool is_control; /* It is in a side branch that moves no mesh, as an animator's controls are. */
} joint_extent;

/* Returns how many joints have vertices of their own. */
static int mark_skinned_joints(const gait_scene *scene, joint_extent *extents) {
    int count = 0;
    for (int index = 0; index < scene->mesh_count; index++) {
        const gt_mesh *mesh = &scene->meshes[index];
        if (mesh->skin == GAIT_NONE || !mesh->joints) continue;
        for (size_t i = 0; i < 4 * (size_t)mesh->count; i++) {
            if (!(mesh->weights[i] > 0)) continue;
            joint_extent *own = &extents[scene->skins[mesh->skin].joints[mesh->joints[i]]];
            count += !own->shows;
            own->shows = true;
        }
    }
    return count;
}

static void mark_controls(const gait_scene *scene, const gt_body *body, joint_extent *extents) {
    if (mark_skinned_joints(scene, extents) < LEAST_SKINNED_FRACTION * body->joint_count) return;
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        extents[node].shows |= extents[node].child_shows || scene->nodes[node].holds;
        if (parent != GAIT_NONE) extents[parent].child_shows |= extents[node].shows;
    }
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        extents[node].is_control = !extents[node].shows && parent != GAIT_NONE &&
                                   (extents[parent].child_shows || extents[parent].is_control);
    }
}

static void measure_joint_extents(const gait_scene *scene, const gt_body *body,
                                  joint_extent *extents) {
    for (int i = scene->node_count - 1; i >= 0; i--) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        joint_extent *own = &extents[node];
        if (parent == GAIT_NONE || own->is_control || (!body->is_joint[node] && own->swing == 0))
            continue;
        double bone = gt_vec_distance(gt_poser_position(&body->standing, node),
                                      gt_poser_position(&body->standing, parent));
        if (!isfinite(bone)) bone = 0;
        if (own->swing == 0) own->swing = TIP_BONE_FRACTION * bone;
        own->length = own->swing + bone;
        extents[parent].swing = gt_max(extents[parent].swing, own->length);
        extents[parent].children += own->length;
    }
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        int parent = scene->nodes[node].parent;
        if (parent == GAIT_NONE)
            extents[node].section = 1;
        else if (extents[node].length > 0)
            extents[node].section =
                extents[parent].section * (extents[node].length / extents[parent].children);
    }
}

/* Ranks joints by the area that they sweep. Children divide their parent's cross-section, as a
 * tree's branches do, which ranks toes before fingers. A parent sweeps at least as much as its
 * children, and comes first in a tie. */
static gait_status rank_joints(const gait_scene *scene, const gt_body *body, gt_arena *arena,
                               gt_joint *joints, gait_error *error) {
    int count = scene->node_count;
    joint_extent *extents = GT_ARENA_NEW(arena, joint_extent, count);
    gt_keyed *order = GT_ARENA_NEW(arena, gt_keyed, count);
    if (!extents || !order) return GT_NO_MEMORY(error);
    mark_controls(scene, body, extents);
    measure_joint_extents(scene, body, extents);
    for (int i = 0; i < count; i++) {
        const joint_extent *own = &extents[scene->order[i]];
        order[i] = (gt_keyed){-own->swing * sqrt(own->section), scene->order[i]};
    }
    if (!gt_sort(&arena->allocator, order, count)) return GT_NO_MEMORY(error);
    for (int rank = 0; rank < count; rank++)
        joints[order[rank].index].rank = rank;
    return GAIT_OK;
}

static gait_transform grounded_rest(const gt_scene_node *node, gt_quat ground) {
    if (node->parent != GAIT_NONE || ground.w == 1) return node->rest;
    gt_trs rest = gt_trs_from(&node->rest);
    rest.translation = gt_quat_apply(ground, rest.translation);
    rest.rotation = gt_quat_mul(ground, rest.rotation);
    return gt_trs_floats(&rest);
}

static gait_status copy_skeleton_joints(const gait_scene *scene, const gt_analysis_input *subject,
                                        gt_arena *arena, gait_skeleton *skeleton,
                                        gait_error *error) {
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
        joints[i] = (gt_joint){grounded_rest(node, ground), node->parent, 0,
                               gt_names_append(names, &size, node->name)};
    }
    skeleton->joints = joints;
    skeleton->joint_count = scene->node_count;
    skeleton->names = names;
    skeleton->names_size = (int)size;
    return rank_joints(scene, &subject->body, arena, joints, error);
}

static gait_status copy_skeleton_skins(const gait_scene *scene, gt_arena *arena,
                                       gait_skeleton *skeleton, gait_error *error) {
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
    skeleton->skins = runs;
    skeleton->skin_count = scene->skin_count;
    skeleton->skin_joints = joints;
    skeleton->inverse_binds = binds;
    skeleton->skin_joint_count = (int)total;
    return GAIT_OK;
}

gait_status gt_build_skeleton(gait_pack *pack, const gait_scene *scene,
                              const gait_build_options *options, gt_arena *scratch,
                              gait_error *error) {
    gt_analysis_input subject;
    GT_TRY(find_skeleton_body(scene, options->extract, scratch, &subject, error));
    gait_skeleton skeleton = {.height = subject.height};
    GT_TRY(copy_skeleton_joints(scene, &subject, scratch, &skeleton, error));
    GT_TRY(copy_skeleton_skins(scene, scratch, &skeleton, error));
    GT_TRY(gt_build_skeleton_curves(scene, scratch, &skeleton, error));
    return gt_pack_add_skeleton(pack, &skeleton, error);
}
