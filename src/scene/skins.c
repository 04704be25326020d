/* The scene's skins, and the vertices that they move. */
#include "scene/scene.h"

#include "core/sized.h"

enum { INFLUENCES = 4 }; /* joints and weights of a vertex */

GT_NO_TAIL_PADDING(gait_mesh, unused);

static gait_status check_skin(const gait_scene *scene, const int *joints,
                              const gait_matrix *inverse_binds, int count, gait_error *error) {
    if (!scene || !joints || count < 1)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a skin needs a scene and at least one joint");
    for (int i = 0; i < count; i++) {
        GT_TRY(gt_scene_check_node(scene, joints[i], "a skin's joint", error));
        for (int j = 0; inverse_binds && j < GT_COUNT(inverse_binds->m); j++)
            if (!isfinite(inverse_binds[i].m[j]))
                return GT_FAIL(error, GAIT_ERROR_DATA, "inverse bind matrix %d is not finite", i);
    }
    return GAIT_OK;
}

gait_status gait_scene_add_skin(gait_scene *scene, const int *joints,
                                const gait_matrix *inverse_binds, int count, int *skin,
                                gait_error *error) {
    GT_TRY(check_skin(scene, joints, inverse_binds, count, error));
    const gait_allocator *allocator = &scene->allocator;
    gt_skin *skins = gt_grow(allocator, scene->skins, &scene->skin_capacity, scene->skin_count + 1,
                             sizeof *skins);
    if (!skins) return GT_NO_MEMORY(error);
    scene->skins = skins;
    gt_skin made = {gt_copy(allocator, joints, (size_t)count, sizeof *joints),
                    gt_alloc(allocator, (size_t)count, sizeof *inverse_binds), count, GAIT_NONE};
    if (!made.joints || !made.inverse_binds) {
        gt_free(allocator, made.joints);
        gt_free(allocator, made.inverse_binds);
        return GT_NO_MEMORY(error);
    }
    gait_matrix identity = gt_affine_floats(&GT_AFFINE_IDENTITY);
    for (int i = 0; i < count; i++)
        made.inverse_binds[i] = inverse_binds ? inverse_binds[i] : identity;
    if (skin) *skin = scene->skin_count;
    skins[scene->skin_count++] = made;
    return GAIT_OK;
}

void gait_mesh_init(gait_mesh *mesh, size_t size) {
    gt_sized_init(mesh, size, &(gait_mesh){.skin = GAIT_NONE}, sizeof *mesh);
}

static gait_status check_weights(const gait_scene *scene, const gait_mesh *mesh,
                                 gait_error *error) {
    if (mesh->skin < 0 || mesh->skin >= scene->skin_count || !mesh->joints || !mesh->weights)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a skinned mesh needs joints, weights and one of the scene's skins");
    for (size_t i = 0; i < INFLUENCES * (size_t)mesh->count; i++)
        if (mesh->joints[i] >= scene->skins[mesh->skin].count || !isfinite(mesh->weights[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "vertex %d has a joint outside its skin, or a weight that is not finite",
                           (int)(i / INFLUENCES));
    return GAIT_OK;
}

static gait_status check_mesh(const gait_scene *scene, const gait_mesh *mesh, gait_error *error) {
    if (!scene || !mesh->positions || mesh->count < 1)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a mesh needs a scene and at least one vertex");
    for (int i = 0; i < mesh->count; i++)
        if (!gt_vec_finite(gt_vec_from(mesh->positions[i])))
            return GT_FAIL(error, GAIT_ERROR_DATA, "vertex %d is not finite", i);
    if (mesh->skin != GAIT_NONE) return check_weights(scene, mesh, error);
    return gt_scene_check_node(scene, mesh->node, "a mesh's node", error);
}

gait_status gait_scene_add_mesh(gait_scene *scene, const gait_mesh *mesh, gait_error *error) {
    gait_mesh given;
    gait_mesh_init(&given, sizeof given);
    GT_TRY(gt_sized_read(&given, sizeof given, mesh, "gait_mesh", error));
    GT_TRY(check_mesh(scene, &given, error));
    const gait_allocator *allocator = &scene->allocator;
    gt_mesh *meshes = gt_grow(allocator, scene->meshes, &scene->mesh_capacity,
                              scene->mesh_count + 1, sizeof *meshes);
    if (!meshes) return GT_NO_MEMORY(error);
    scene->meshes = meshes;
    size_t count = (size_t)given.count, weights = given.skin == GAIT_NONE ? 0 : INFLUENCES * count;
    gt_mesh made = {.count = given.count, .node = given.node, .skin = given.skin};
    made.positions = gt_copy(allocator, given.positions, count, sizeof *made.positions);
    made.joints = gt_copy(allocator, given.joints, weights, sizeof *made.joints);
    made.weights = gt_copy(allocator, given.weights, weights, sizeof *made.weights);
    if (!made.positions || !made.joints || !made.weights) {
        gt_free(allocator, made.positions);
        gt_free(allocator, made.joints);
        gt_free(allocator, made.weights);
        return GT_NO_MEMORY(error);
    }
    meshes[scene->mesh_count++] = made;
    if (made.skin == GAIT_NONE) scene->nodes[made.node].holds = true;
    return GAIT_OK;
}
