#include "extract/soles.h"

/* Enough to outline a sole on the finest mesh, and few enough to read again for every clip. */
enum { MOST_VERTICES = 6000, INFLUENCES = 4 };

/* The rim is what would touch if the foot tipped by this slope, as at heel strike and toe off. */
static const double TIP = 0.5;

/* For each node, the joint of the body that it is or hangs from, or GAIT_NONE. */
static int *find_owners(const gt_subject *subject, gt_arena *arena) {
    const gait_scene *scene = subject->scene;
    int *owners = GT_ARENA_NEW(arena, int, scene->node_count);
    if (!owners) return NULL;
    for (int i = 0; i < scene->node_count; i++)
        owners[i] = GAIT_NONE;
    for (int i = 0; i < subject->joint_count; i++)
        owners[subject->joints[i]] = subject->joints[i];
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        if (owners[node] == GAIT_NONE && parent != GAIT_NONE) owners[node] = owners[parent];
    }
    return owners;
}

typedef struct reader {
    const gt_poser *rest;
    const int *owners;
    gt_flesh *flesh;
    gt_affine *placings; /* by joint of `skin`: from its meshes to the rest pose */
    int skin;
    size_t skip, next; /* vertices from one that is read to the next; and that one, in its mesh */
} reader;

static void place_skin(reader *r, int index) {
    const gt_skin *skin = &r->rest->scene->skins[index];
    for (int i = 0; r->skin != index && i < skin->count; i++) {
        gt_affine unbind = gt_affine_from(&skin->inverse_binds[i]);
        r->placings[i] = gt_affine_mul(&r->rest->nodes[skin->joints[i]].world, &unbind);
    }
    r->skin = index;
}

static int heaviest_joint(const gt_mesh *mesh, size_t vertex) {
    size_t first = INFLUENCES * vertex, most = first;
    for (size_t i = first + 1; i < first + INFLUENCES; i++)
        if (mesh->weights[i] > mesh->weights[most]) most = i;
    return mesh->joints[most];
}

static void read_mesh(reader *r, const gt_mesh *mesh) {
    gt_flesh *flesh = r->flesh;
    bool skinned = mesh->skin != GAIT_NONE;
    if (skinned) place_skin(r, mesh->skin);
    for (; r->next < (size_t)mesh->count; r->next += r->skip) {
        int joint = skinned ? heaviest_joint(mesh, r->next) : 0;
        int owner =
            r->owners[skinned ? r->rest->scene->skins[mesh->skin].joints[joint] : mesh->node];
        if (owner == GAIT_NONE) continue;
        const gt_affine *placing =
            skinned ? &r->placings[joint] : &r->rest->nodes[mesh->node].world;
        gt_vec place = gt_affine_point(placing, gt_vec_from(mesh->positions[r->next]));
        flesh->vertices[flesh->count] = (gt_vertex){gt_vec_floats(place), flesh->firsts[owner]};
        flesh->firsts[owner] = flesh->count++;
    }
    r->next -= (size_t)mesh->count;
}

/* A rigid mesh that hangs from a high joint of a skinned body is held or worn, and is no sole even
 * if it reaches the floor, as a sword may. */
static bool is_of_body(const gt_subject *subject, const gt_mesh *mesh, const int *owners) {
    const gait_scene *scene = subject->scene;
    if (mesh->skin == GAIT_NONE) {
        int owner = owners[mesh->node];
        return owner != GAIT_NONE &&
               !(subject->body.skinned && gt_body_is_raised(&subject->body, owner));
    }
    const gt_skin *skin = &scene->skins[mesh->skin];
    return owners[skin->joints[skin->count - 1]] != GAIT_NONE;
}

gait_status gt_flesh_read(const gt_subject *subject, const gt_poser *rest, gt_arena *arena,
                          gt_flesh *flesh, gait_error *error) {
    const gait_scene *scene = subject->scene;
    const int *owners = find_owners(subject, arena);
    if (!owners) return GT_NO_MEMORY(error);
    size_t total = 0;
    for (int i = 0; i < scene->mesh_count; i++)
        if (is_of_body(subject, &scene->meshes[i], owners)) total += (size_t)scene->meshes[i].count;
    int most_joints = 0;
    for (int i = 0; i < scene->skin_count; i++)
        most_joints = gt_imax(most_joints, scene->skins[i].count);
    reader r = {rest,      owners,
                flesh,     GT_ARENA_NEW(arena, gt_affine, most_joints),
                GAIT_NONE, total / MOST_VERTICES + 1,
                0};
    *flesh = (gt_flesh){GT_ARENA_NEW(arena, gt_vertex, total / r.skip + 1),
                        GT_ARENA_NEW(arena, int, scene->node_count), 0};
    if (!r.placings || !flesh->vertices || !flesh->firsts) return GT_NO_MEMORY(error);
    for (int i = 0; i < scene->node_count; i++)
        flesh->firsts[i] = GAIT_NONE;
    for (int i = 0; i < scene->mesh_count; i++)
        if (is_of_body(subject, &scene->meshes[i], owners)) read_mesh(&r, &scene->meshes[i]);
    return GAIT_OK;
}

const gait_vec3 *gt_flesh_bottom(const gt_flesh *flesh, int node) {
    const gait_vec3 *bottom = NULL;
    for (int i = flesh->firsts[node]; i != GAIT_NONE; i = flesh->vertices[i].next)
        if (!bottom || flesh->vertices[i].place.y <= bottom->y) bottom = &flesh->vertices[i].place;
    return bottom;
}

void gt_flesh_sole(const gt_flesh *flesh, const gt_poser *rest, gt_pad *pad) {
    static const double compass[GT_SOLE_POINTS][2] = {{1, 0},  {0.7, 0.7},   {0, 1},  {-0.7, 0.7},
                                                      {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}};
    gt_affine to_node;
    if (!gt_affine_invert(&rest->nodes[pad->node].world, &to_node)) return;
    double depths[GT_SOLE_POINTS] = {0};
    for (int i = flesh->firsts[pad->node]; i != GAIT_NONE; i = flesh->vertices[i].next) {
        gt_vec place = gt_vec_from(flesh->vertices[i].place);
        for (int way = 0; way < GT_SOLE_POINTS; way++) {
            double depth = TIP * (place.x * compass[way][0] + place.z * compass[way][1]) - place.y;
            if (pad->kind == GT_PAD_SOLE && depth < depths[way]) continue;
            depths[way] = depth;
            pad->points[way] = place;
        }
        pad->kind = GT_PAD_SOLE;
        pad->point_count = GT_SOLE_POINTS;
    }
    for (int way = 0; pad->kind == GT_PAD_SOLE && way < GT_SOLE_POINTS; way++)
        pad->points[way] = gt_affine_point(&to_node, pad->points[way]);
}
