/* What a skin tells about its rig: the pose that it was bound in, and where the last bones end. */
#include "retarget/stance.h"

typedef struct tip_survey {
    const gt_rig *rig;
    const bool *is_leaf;
    gt_vec *directions; /* By node: the sum of its vertices, and later that as a unit vector. */
    double *reaches;    /* By node: its farthest vertex along that. NULL in the first pass. */
} tip_survey;

static void extend_corners(gt_skin_corners *corners, gt_vec point) {
    for (int i = 0; i < GT_SKIN_CORNERS; i++) {
        gt_vec diagonal = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        if (gt_vec_dot(point, diagonal) > gt_vec_dot(corners->points[i], diagonal))
            corners->points[i] = point;
    }
}

static void survey_vertex(const tip_survey *survey, int node, gt_vec point) {
    if (survey->reaches && gt_vec_finite(point)) extend_corners(&survey->rig->corners[node], point);
    if (survey->reaches)
        survey->reaches[node] =
            gt_max(survey->reaches[node], gt_vec_dot(point, survey->directions[node]));
    else
        survey->directions[node] = gt_vec_add(survey->directions[node], point);
}

static void survey_mesh(const tip_survey *survey, const gt_mesh *mesh) {
    if (mesh->skin == GAIT_NONE) {
        for (int i = 0; survey->is_leaf[mesh->node] && i < mesh->count; i++)
            survey_vertex(survey, mesh->node, gt_vec_from(mesh->positions[i]));
        return;
    }
    const gt_skin *skin = &survey->rig->scene->skins[mesh->skin];
    for (size_t i = 0; i < 4 * (size_t)mesh->count; i++) {
        if (mesh->weights[i] <= 0.5F || !survey->is_leaf[skin->joints[mesh->joints[i]]]) continue;
        gt_affine inverse_bind = gt_affine_from(&skin->inverse_binds[mesh->joints[i]]);
        survey_vertex(survey, skin->joints[mesh->joints[i]],
                      gt_affine_point(&inverse_bind, gt_vec_from(mesh->positions[i / 4])));
    }
}

gait_status gt_rig_find_tips(gt_rig *rig, gt_arena *arena, gait_error *error) {
    const gait_scene *scene = rig->scene;
    bool *is_leaf = GT_ARENA_NEW(arena, bool, scene->node_count);
    double *reaches = GT_ARENA_NEW(arena, double, scene->node_count);
    rig->tips = GT_ARENA_NEW(arena, gt_vec, scene->node_count);
    rig->corners = GT_ARENA_NEW(arena, gt_skin_corners, scene->node_count);
    if (!is_leaf || !reaches || !rig->tips || !rig->corners) return GT_NO_MEMORY(error);
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        is_leaf[node] = gt_rig_has(rig, node);
        if (is_leaf[node] && scene->nodes[node].parent != GAIT_NONE)
            is_leaf[scene->nodes[node].parent] = false;
    }
    tip_survey survey = {rig, is_leaf, rig->tips, NULL};
    for (int i = 0; i < scene->mesh_count; i++)
        survey_mesh(&survey, &scene->meshes[i]);
    for (int node = 0; node < scene->node_count; node++)
        rig->tips[node] = gt_vec_unit(rig->tips[node]);
    survey.reaches = reaches;
    for (int i = 0; i < scene->mesh_count; i++)
        survey_mesh(&survey, &scene->meshes[i]);
    for (int node = 0; node < scene->node_count; node++) {
        gt_vec tip = gt_vec_scale(rig->tips[node], reaches[node]);
        rig->tips[node] = gt_vec_finite(tip) ? tip : (gt_vec){0, 0, 0};
    }
    return GAIT_OK;
}

static bool is_bound(const gt_trs *binds, int node) {
    return node != GAIT_NONE && binds[node].scale.x > 0;
}

static bool is_bound_limb(const gt_rig *rig, const gt_trs *binds, int node) {
    int parent = rig->scene->nodes[node].parent;
    return is_bound(binds, node) && is_bound(binds, parent) && rig->is_carried[parent];
}

bool gt_rig_read_binds(const gt_rig *rig, gt_trs *binds) {
    const gait_scene *scene = rig->scene;
    /* Each skin has a space of its own, so only the largest is read. */
    const gt_skin *largest = NULL;
    for (const gt_skin *skin = scene->skins; skin < scene->skins + scene->skin_count; skin++)
        if (skin->count > (largest ? largest->count : 0) && rig->body.is_joint[skin->joints[0]])
            largest = skin;
    for (int i = 0; largest && i < largest->count; i++) {
        gt_affine inverse = gt_affine_from(&largest->inverse_binds[i]);
        gt_affine bind;
        if (!(gt_affine_determinant(&inverse) > 0) || !gt_affine_invert(&inverse, &bind))
            return false;
        binds[largest->joints[i]] = gt_affine_decompose(&bind);
    }
    double rest_length = 0;
    double bound_length = 0;
    for (int node = 0; node < scene->node_count; node++) {
        if (!is_bound_limb(rig, binds, node)) continue;
        int parent = scene->nodes[node].parent;
        rest_length += gt_vec_distance(gt_rig_position(rig, node), gt_rig_position(rig, parent));
        bound_length += gt_vec_distance(binds[node].translation, binds[parent].translation);
    }
    if (!(bound_length > 0)) return false;
    for (int node = 0; node < scene->node_count; node++)
        binds[node].translation = gt_vec_scale(binds[node].translation, rest_length / bound_length);
    return true;
}

void gt_rig_bind(gt_rig *rig, const gt_trs *binds, gt_quat turn, gt_vec offset) {
    const gait_scene *scene = rig->scene;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        const gt_trs *parent = gt_parent_world(scene, rig->worlds, &rig->base, node);
        gt_trs *local = &rig->locals[node];
        *local = gt_trs_from(&scene->nodes[node].rest);
        if (is_bound(binds, node)) {
            local->rotation = gt_local_rotation(parent, gt_quat_mul(turn, binds[node].rotation));
            if (!is_bound_limb(rig, binds, node))
                local->translation = gt_local_point(
                    parent, gt_vec_add(offset, gt_quat_apply(turn, binds[node].translation)));
        }
        rig->worlds[node] = gt_world_of(parent, local);
    }
}
