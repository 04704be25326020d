/* FBX binds each mesh to its own bones. Meshes that agree about where the bones were share a skin,
 * since engines make a skeleton of each. */
#include "io/fbx/import/importer.h"

/* Bind matrices that differ by less are the same: a fraction of an axis's length, or metres. */
static const double SAME_BIND = 1e-5;

static bool same_vec(gt_vec a, gt_vec b) {
    return gt_vec_distance(a, b) <= SAME_BIND * gt_max(1, gt_vec_length(a));
}

static bool same_bind(const gt_affine *a, const gt_affine *b) {
    return same_vec(a->x, b->x) && same_vec(a->y, b->y) && same_vec(a->z, b->z) &&
           same_vec(a->origin, b->origin);
}

static const gt_fbx_binding *find_binding(gt_fbx_file *file, const gt_fbx_node *node, int skin) {
    const gt_fbx_binding *binding = node->bindings;
    for (; binding && binding->skin != skin; file->work++)
        binding = binding->next;
    return binding;
}

/* Makes a node a joint of a skin, unless it is one. */
static gait_status bind(gt_fbx_file *file, gt_fbx_node *node, int skin, const gt_affine *inverse) {
    GT_TRY(gt_fbx_spend(file, 1, node->object->record));
    if (find_binding(file, node, skin)) return GAIT_OK;
    gt_fbx_binding *binding;
    GT_FBX_NEW(file, binding, 1);
    *binding = (gt_fbx_binding){*inverse, skin, 0, node->bindings};
    node->bindings = binding;
    return GAIT_OK;
}

static bool agrees_with(gt_fbx_file *file, const gt_fbx_geometry *geometry, int skin) {
    for (const gt_fbx_cluster *cluster = geometry->clusters; cluster; cluster = cluster->next) {
        const gt_fbx_binding *binding = find_binding(file, cluster->bone, skin);
        file->work++;
        if (binding && !same_bind(&binding->inverse_bind, &cluster->inverse_bind)) return false;
    }
    return true;
}

/* Takes a skin that shares a bone with the mesh and contradicts none, or else starts one. */
static gait_status choose_skin(gt_fbx_file *file, gt_fbx_geometry *geometry, int *skin_count) {
    for (const gt_fbx_cluster *cluster = geometry->clusters; cluster; cluster = cluster->next) {
        for (const gt_fbx_binding *binding = cluster->bone->bindings;
             binding && geometry->skin == GAIT_NONE; binding = binding->next) {
            GT_TRY(gt_fbx_spend(file, 1, geometry->object->record));
            if (same_bind(&binding->inverse_bind, &cluster->inverse_bind) &&
                agrees_with(file, geometry, binding->skin))
                geometry->skin = binding->skin;
        }
    }
    if (geometry->skin == GAIT_NONE) geometry->skin = (*skin_count)++;
    for (gt_fbx_cluster *cluster = geometry->clusters; cluster; cluster = cluster->next) {
        GT_TRY(bind(file, cluster->bone, geometry->skin, &cluster->inverse_bind));
        cluster->binding = find_binding(file, cluster->bone, geometry->skin);
    }
    return GAIT_OK;
}

static gt_affine inverse_world(const gt_fbx_node *node) {
    gt_affine inverse = GT_AFFINE_IDENTITY;
    gt_affine_invert(&node->world, &inverse);
    return inverse;
}

/* Without a mesh, only a skin tells the skeleton from the lights and helpers around it. */
static gait_status bind_bones_at_rest(gt_fbx_importer *importer, int *skin_count) {
    for (int i = 0; i < importer->node_count; i++) {
        gt_fbx_node *node = &importer->nodes[i];
        if (!gt_fbx_is_bone(node)) continue;
        gt_affine inverse = inverse_world(node);
        GT_TRY(bind(importer->file, node, 0, &inverse));
        *skin_count = 1;
    }
    return GAIT_OK;
}

/* Marks the nodes that some take translates. */
static void find_sliding_nodes(const gt_fbx_take *take) {
    for (; take; take = take->next) {
        for (const gt_fbx_animated *each = take->animated; each; each = each->next_of_take) {
            if (!each->object->node || !gt_fbx_equal(each->name, "Lcl Translation")) continue;
            for (int i = 0; i < 3; i++) {
                const gt_fbx_curve *curve = each->bottom->curves[i];
                each->object->node->slides |= curve && !curve->is_flat;
            }
        }
    }
}

/* Bones that move no vertex belong to the skeleton too, as do other nodes that are fixed to it,
 * such as the ends of toes. Those that slide about, such as a marker on the floor, do not. */
static gait_status bind_descendants(gt_fbx_importer *importer) {
    find_sliding_nodes(importer->takes);
    for (int i = 0; i < importer->node_count; i++) {
        gt_fbx_node *node = &importer->nodes[i];
        if (!node->parent || node->geometry || (node->slides && !gt_fbx_is_bone(node))) continue;
        gt_affine inverse = inverse_world(node);
        gt_affine from_parent = gt_affine_mul(&inverse, &node->parent->world);
        for (const gt_fbx_binding *above = node->parent->bindings; above; above = above->next) {
            gt_affine inverse_bind = gt_affine_mul(&from_parent, &above->inverse_bind);
            GT_TRY(bind(importer->file, node, above->skin, &inverse_bind));
        }
    }
    return GAIT_OK;
}

/* glTF requires a skin's joints to have a common ancestor, so one is added if they have none. */
static gait_status join_tops(gt_fbx_importer *importer, const gt_skin *skin, int *root) {
    gait_scene *draft = importer->draft;
    const gt_fbx_node *nodes = importer->nodes;
    if (nodes[skin->joints[0]].top == nodes[skin->joints[skin->count - 1]].top) return GAIT_OK;
    if (*root == GAIT_NONE) {
        *root = draft->node_count;
        GT_TRY(gait_scene_add_nodes(draft, (const char *[]){"RootNode"}, (int[]){GAIT_NONE},
                                    &(gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, 1,
                                    importer->file->error));
    }
    for (int i = 0; i < skin->count; i++)
        draft->nodes[nodes[skin->joints[i]].top - nodes].parent = *root;
    return GAIT_OK;
}

/* Numbers each skin's joints in the order of the nodes. */
static gait_status list_joints(gt_fbx_importer *importer, gt_skin *skins, int count) {
    for (int i = 0; i < importer->node_count; i++)
        for (gt_fbx_binding *each = importer->nodes[i].bindings; each; each = each->next)
            each->joint = skins[each->skin].count++;
    for (int i = 0; i < count; i++) {
        GT_FBX_NEW(importer->file, skins[i].joints, skins[i].count);
        GT_FBX_NEW(importer->file, skins[i].inverse_binds, skins[i].count);
    }
    for (int i = 0; i < importer->node_count; i++) {
        for (const gt_fbx_binding *each = importer->nodes[i].bindings; each; each = each->next) {
            skins[each->skin].joints[each->joint] = i;
            skins[each->skin].inverse_binds[each->joint] = gt_affine_floats(&each->inverse_bind);
        }
    }
    return GAIT_OK;
}

gait_status gt_fbx_add_skins(gt_fbx_importer *importer) {
    gt_fbx_file *file = importer->file;
    int count = 0;
    for (int i = 0; i < importer->node_count; i++) {
        gt_fbx_geometry *geometry = importer->nodes[i].geometry;
        if (geometry && geometry->clusters && geometry->skin == GAIT_NONE)
            GT_TRY(choose_skin(file, geometry, &count));
    }
    if (count == 0) GT_TRY(bind_bones_at_rest(importer, &count));
    GT_TRY(bind_descendants(importer));
    gt_skin *skins;
    int root = GAIT_NONE;
    GT_FBX_NEW(file, skins, count);
    GT_TRY(list_joints(importer, skins, count));
    for (const gt_skin *skin = skins; skin < skins + count; skin++) {
        GT_TRY(join_tops(importer, skin, &root));
        GT_TRY(gait_scene_add_skin(importer->draft, skin->joints, skin->inverse_binds, skin->count,
                                   NULL, file->error));
    }
    return root == GAIT_NONE ? GAIT_OK : gt_scene_sort(importer->draft, file->error);
}
