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

/* A vertex at rest, with the node that moves it most. */
static gt_vertex read_vertex(const gt_poser *rest, const gt_mesh *mesh, int index) {
    gt_vec place = gt_vec_from(mesh->positions[index]);
    int node = mesh->node;
    if (mesh->skin != GAIT_NONE) {
        const gt_skin *skin = &rest->scene->skins[mesh->skin];
        size_t first = INFLUENCES * (size_t)index, most = first;
        for (size_t i = first + 1; i < first + INFLUENCES; i++)
            if (mesh->weights[i] > mesh->weights[most]) most = i;
        gt_affine unbind = gt_affine_from(&skin->inverse_binds[mesh->joints[most]]);
        place = gt_affine_point(&unbind, place);
        node = skin->joints[mesh->joints[most]];
    }
    return (gt_vertex){gt_affine_point(&rest->nodes[node].world, place), node};
}

static bool is_of_body(const gait_scene *scene, const gt_mesh *mesh, const int *owners) {
    if (mesh->skin == GAIT_NONE) return owners[mesh->node] != GAIT_NONE;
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
        if (is_of_body(scene, &scene->meshes[i], owners)) total += (size_t)scene->meshes[i].count;
    size_t skip = total / MOST_VERTICES + 1, next = 0;
    *flesh = (gt_flesh){GT_ARENA_NEW(arena, gt_vertex, total / skip + 1), 0};
    if (!flesh->vertices) return GT_NO_MEMORY(error);
    for (int i = 0; i < scene->mesh_count; i++) {
        const gt_mesh *mesh = &scene->meshes[i];
        if (!is_of_body(scene, mesh, owners)) continue;
        for (; next < (size_t)mesh->count; next += skip) {
            gt_vertex vertex = read_vertex(rest, mesh, (int)next);
            vertex.joint = owners[vertex.joint];
            if (vertex.joint != GAIT_NONE) flesh->vertices[flesh->count++] = vertex;
        }
        next -= (size_t)mesh->count;
    }
    return GAIT_OK;
}

void gt_flesh_sole(const gt_flesh *flesh, const gt_poser *rest, gt_pad *pad) {
    static const double compass[GT_SOLE_POINTS][2] = {{1, 0},  {0.7, 0.7},   {0, 1},  {-0.7, 0.7},
                                                      {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}};
    gt_affine to_node;
    if (!gt_affine_invert(&rest->nodes[pad->node].world, &to_node)) return;
    double depths[GT_SOLE_POINTS] = {0};
    for (int i = 0; i < flesh->count; i++) {
        if (flesh->vertices[i].joint != pad->node) continue;
        gt_vec place = flesh->vertices[i].place;
        for (int way = 0; way < GT_SOLE_POINTS; way++) {
            double depth = TIP * (place.x * compass[way][0] + place.z * compass[way][1]) - place.y;
            if (pad->kind == GT_PAD_SOLE && depth <= depths[way]) continue;
            depths[way] = depth;
            pad->points[way] = gt_affine_point(&to_node, place);
        }
        pad->kind = GT_PAD_SOLE;
        pad->point_count = GT_SOLE_POINTS;
    }
}
