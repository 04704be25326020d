/* FBX binds each mesh to its own bones. Meshes that agree about where the bones were share a skin,
 * since engines make a skeleton of each. */
#include "io/fbx/assimp/converter.h"

#include "io/fbx/scan.h"
#include "scene/poser.h"

#define SAME_BIND 1e-5 /* share of an axis's length, or metres: rounding */

/* A skin in the making, by node. */
typedef struct binding {
    gt_affine *binds;
    bool *bound;
} binding;

typedef struct skinner {
    gt_converter *converter;
    binding *skins;
    int count;
} skinner;

static bool same_vec(gt_vec a, gt_vec b) {
    return gt_vec_distance(a, b) <= SAME_BIND * gt_max(1, gt_vec_length(a));
}

static bool same_bind(const gt_affine *a, const gt_affine *b) {
    return same_vec(a->x, b->x) && same_vec(a->y, b->y) && same_vec(a->z, b->z) &&
           same_vec(a->origin, b->origin);
}

/* What a node's bones have to do with a skin. */
typedef struct overlap {
    int bones, shared, differing;
} overlap;

/* Compares the bones of a node's meshes with a skin, which may be NULL, or adds them to it. */
static overlap meet(gt_converter *converter, const struct aiNode *node, binding *skin, bool add) {
    overlap found = {0, 0, 0};
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = converter->source->mMeshes[node->mMeshes[i]];
        if (!gt_fbx_is_solid(mesh)) continue;
        for (unsigned j = 0; j < mesh->mNumBones; j++) {
            int joint = gt_fbx_find_node(converter, mesh->mBones[j]->mName.data);
            if (joint == GAIT_NONE) continue;
            gt_affine bind = gt_fbx_affine(converter, &mesh->mBones[j]->mOffsetMatrix);
            found.bones++;
            if (skin && skin->bound[joint]) {
                found.shared++;
                found.differing += !same_bind(&skin->binds[joint], &bind);
            } else if (add) {
                skin->binds[joint] = bind;
                skin->bound[joint] = true;
            }
        }
    }
    return found;
}

static gait_status start_skin(skinner *s, gait_error *error) {
    binding *skin = &s->skins[s->count++];
    skin->binds = GT_ARENA_NEW(s->converter->arena, gt_affine, s->converter->node_count);
    skin->bound = GT_ARENA_NEW(s->converter->arena, bool, s->converter->node_count);
    return skin->binds && skin->bound ? GAIT_OK : GT_NO_MEMORY(error);
}

static gait_status choose_skin(skinner *s, gt_fbx_node *node, gait_error *error) {
    gt_converter *converter = s->converter;
    if (meet(converter, node->source, NULL, false).bones == 0) return GAIT_OK;
    for (node->skin = 0; node->skin < s->count; node->skin++) {
        overlap found = meet(converter, node->source, &s->skins[node->skin], false);
        if (found.shared > 0 && found.differing == 0) break;
    }
    if (node->skin == s->count) GT_TRY(start_skin(s, error));
    meet(converter, node->source, &s->skins[node->skin], true);
    return GAIT_OK;
}

/* Without a mesh, only a skin tells the skeleton from the lights and helpers around it. */
static gait_status bind_bones_at_rest(skinner *s, gait_error *error) {
    gt_converter *converter = s->converter;
    char name[GT_FBX_NAME_SIZE];
    gt_poser poser;
    GT_TRY(gt_poser_init(&poser, converter->arena, converter->scene, NULL, NULL, error));
    for (size_t at = 0; gt_fbx_next_bone(converter->input, &at, name);) {
        int node = gt_fbx_find_node(converter, name);
        if (node == GAIT_NONE) continue;
        if (s->count == 0) GT_TRY(start_skin(s, error));
        s->skins->binds[node] = GT_AFFINE_IDENTITY;
        gt_affine_invert(&poser.nodes[node].world, &s->skins->binds[node]);
        s->skins->bound[node] = true;
    }
    return GAIT_OK;
}

/* Bones that move no vertex, such as the ends of toes, belong to the skeleton too. */
static void bind_descendants(const gt_converter *converter, binding *skin) {
    for (int node = 0; node < converter->node_count; node++) {
        const gt_scene_node *below = &converter->scene->nodes[node];
        if (skin->bound[node] || below->parent < 0 || below->parent >= converter->node_count ||
            !skin->bound[below->parent] || converter->nodes[node].source->mNumMeshes > 0)
            continue;
        gt_trs rest = gt_trs_from(&below->rest);
        gt_affine local = gt_affine_compose(&rest), inverse = GT_AFFINE_IDENTITY;
        gt_affine_invert(&local, &inverse);
        skin->binds[node] = gt_affine_mul(&inverse, &skin->binds[below->parent]);
        skin->bound[node] = true;
    }
}

/* glTF wants a skin's joints to hang from one node. */
static gait_status join_tops(gt_converter *converter, const int *joints, int count,
                             gait_error *error) {
    gait_scene *scene = converter->scene;
    int first = gt_top_of(scene, joints[0]), root = converter->node_count;
    if (first == gt_top_of(scene, joints[count - 1])) return GAIT_OK;
    if (scene->node_count == root)
        GT_TRY(gait_scene_add_nodes(scene, (const char *[]){"RootNode"}, (int[]){GAIT_NONE},
                                    &(gait_transform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}, 1,
                                    error));
    for (int i = 0; i < count; i++) {
        int top = gt_top_of(scene, joints[i]);
        if (top != root) scene->nodes[top].parent = root;
    }
    return gt_scene_sort(scene, error);
}

static gait_status add_skin(gt_converter *converter, binding *skin, gait_error *error) {
    int *joints = GT_ARENA_NEW(converter->arena, int, converter->node_count), count = 0;
    gait_matrix *binds = GT_ARENA_NEW(converter->arena, gait_matrix, converter->node_count);
    if (!joints || !binds) return GT_NO_MEMORY(error);
    bind_descendants(converter, skin);
    for (int node = 0; node < converter->node_count; node++) {
        if (!skin->bound[node]) continue;
        joints[count] = node;
        binds[count++] = gt_affine_floats(&skin->binds[node]);
    }
    GT_TRY(join_tops(converter, joints, count, error));
    return gait_scene_add_skin(converter->scene, joints, binds, count, NULL, error);
}

gait_status gt_fbx_add_skins(gt_converter *converter, gait_error *error) {
    skinner s = {converter, GT_ARENA_NEW(converter->arena, binding, converter->node_count), 0};
    if (!s.skins) return GT_NO_MEMORY(error);
    for (int node = 0; node < converter->node_count; node++)
        GT_TRY(choose_skin(&s, &converter->nodes[node], error));
    if (s.count == 0) GT_TRY(bind_bones_at_rest(&s, error));
    for (int i = 0; i < s.count; i++)
        GT_TRY(add_skin(converter, &s.skins[i], error));
    return GAIT_OK;
}
