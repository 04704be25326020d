/* The nodes and skins of a character on a root bone. */
#include "bake/rooting.h"

#include <string.h>

static const char DEFAULT_NAME[] = "root", DISPLACED[] = " (old)";

/* Two joints were bound in the rest pose if they agree on the mesh's place this well, as a share of
 * the character's height. */
static const double SAME_BIND = 1e-3;

static gait_status add_nodes(const gt_rooting *r, const char *name, gt_arena *arena,
                             gait_scene *draft, gait_error *error) {
    const gait_scene *scene = r->scene;
    int count = gt_imax(scene->node_count, r->root + 1);
    size_t size = strlen(name) + sizeof DISPLACED;
    const char **names = GT_ARENA_NEW(arena, const char *, count);
    int *parents = GT_ARENA_NEW(arena, int, count);
    char *displaced = gt_arena_alloc(arena, size, 1);
    if (!names || !parents || !displaced) return GT_NO_MEMORY(error);
    gt_append(displaced, size, "%s%s", name, DISPLACED);
    for (int node = 0; node < scene->node_count; node++) {
        names[node] = scene->nodes[node].name;
        parents[node] = r->stations[node] == GT_TOP ? r->root : scene->nodes[node].parent;
        if (node == r->root || strcmp(names[node], name) != 0) continue;
        names[node] = displaced; /* engines find the root by its name */
        GT_TRY(gt_scene_notify(
            draft, error, "the node \"%.100s\" is now \"%.110s\", as the root bone has its name",
            name, displaced));
    }
    names[r->root] = name;
    parents[r->root] = GAIT_NONE;
    GT_TRY(gait_scene_add_nodes(draft, names, parents, r->rests, count, error));
    for (int node = 0; node < scene->node_count; node++)
        draft->nodes[node].holds = scene->nodes[node].holds;
    return GAIT_OK;
}

/* Where a joint puts the skin's vertices in the rest pose. */
static gt_affine bound_place(const gt_rooting *r, const gt_skin *skin, int index) {
    gt_affine bind = gt_affine_from(&skin->inverse_binds[index]);
    return gt_affine_mul(&r->rest.nodes[skin->joints[index]].world, &bind);
}

/* Importers draw the bind pose from these matrices, so the root's should agree with the others. */
static gt_affine root_bind(const gt_rooting *r, const gt_skin *skin) {
    gt_affine first = bound_place(r, skin, 0), last = bound_place(r, skin, skin->count - 1);
    bool agree = gt_vec_distance(first.origin, last.origin) < SAME_BIND * r->body.height &&
                 gt_vec_distance(first.y, last.y) < SAME_BIND * gt_vec_length(first.y);
    return agree ? first : GT_AFFINE_IDENTITY;
}

static gait_matrix folded_bind(const gt_rooting *r, const gt_skin *skin, int index) {
    int joint = skin->joints[index];
    gt_affine bind = gt_affine_from(&skin->inverse_binds[index]);
    if (joint == r->root) {
        bind = bound_place(r, skin, index);
        return gt_affine_floats(&bind);
    }
    double fold = r->folds[joint];
    gt_affine grow = {{fold, 0, 0}, {0, fold, 0}, {0, 0, fold}, {0, 0, 0}};
    bind = gt_affine_mul(&grow, &bind);
    return gt_affine_floats(&bind);
}

/* Sets `rooted` if the skin is the character's. */
static gait_status add_skin(const gt_rooting *r, const gt_skin *skin, gt_arena *arena,
                            gait_scene *draft, bool *rooted, gait_error *error) {
    int *joints = GT_ARENA_NEW(arena, int, skin->count + 1);
    gait_matrix *binds = GT_ARENA_NEW(arena, gait_matrix, skin->count + 1);
    if (!joints || !binds) return GT_NO_MEMORY(error);
    bool is_under = true, has_root = false;
    for (int i = 0; i < skin->count; i++) {
        joints[i] = skin->joints[i];
        binds[i] = folded_bind(r, skin, i);
        is_under &= r->stations[joints[i]] >= GT_ROOT;
        has_root |= joints[i] == r->root;
    }
    gt_affine bind = root_bind(r, skin);
    joints[skin->count] = r->root;
    binds[skin->count] = gt_affine_floats(&bind);
    int added;
    GT_TRY(gait_scene_add_skin(draft, joints, binds, skin->count + (is_under && !has_root), &added,
                               error));
    draft->skins[added].skeleton = is_under ? r->root : skin->skeleton;
    *rooted |= is_under;
    if (is_under) return GAIT_OK;
    return gt_scene_notify(draft, error,
                           "the skin of \"%.100s\" is not the character's, and is not put on the "
                           "root bone; --character chooses another",
                           r->scene->nodes[skin->joints[0]].name);
}

static gait_status add_whole_skin(const gt_rooting *r, gt_arena *arena, gait_scene *draft,
                                  gait_error *error) {
    int *joints = GT_ARENA_NEW(arena, int, draft->node_count), count = 0, added;
    gait_matrix *binds = GT_ARENA_NEW(arena, gait_matrix, draft->node_count);
    if (!joints || !binds) return GT_NO_MEMORY(error);
    gt_poser rest;
    GT_TRY(gt_poser_init(&rest, arena, draft, NULL, NULL, error));
    for (int i = 0; i < draft->node_count; i++) {
        int node = draft->order[i];
        if (r->stations[node] < GT_ROOT) continue;
        gt_affine bind = GT_AFFINE_IDENTITY;
        gt_affine_invert(&rest.nodes[node].world, &bind);
        joints[count] = node;
        binds[count++] = gt_affine_floats(&bind);
    }
    GT_TRY(gait_scene_add_skin(draft, joints, binds, count, &added, error));
    draft->skins[added].skeleton = r->root;
    return GAIT_OK;
}

/* Without a skin, only its name tells a root joint from an armature's node. */
static bool is_called_root(const char *name) {
    size_t length = strlen(name), end = strlen(DEFAULT_NAME);
    for (size_t i = 0; length >= end && i < end; i++)
        if ((name[length - end + i] | ('a' - 'A')) != DEFAULT_NAME[i]) return false;
    return length >= end;
}

gait_status gt_rooting_build(const gt_rooting *r, const char *name, gt_arena *arena,
                             gait_scene *draft, gait_error *error) {
    const gait_scene *scene = r->scene;
    /* A rig's root gets the same name with a skin and without. */
    const char *old = r->root < scene->node_count ? scene->nodes[r->root].name : "";
    if (!name) name = *old && (r->body.skinned || is_called_root(old)) ? old : DEFAULT_NAME;
    GT_TRY(add_nodes(r, name, arena, draft, error));
    bool rooted = false;
    for (int i = 0; i < scene->skin_count; i++)
        GT_TRY(add_skin(r, &scene->skins[i], arena, draft, &rooted, error));
    return rooted ? GAIT_OK : add_whole_skin(r, arena, draft, error);
}
