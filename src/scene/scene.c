/* The public functions of gait_scene: its lifetime and notices, then its nodes, skins, meshes and
 * list of animations. Each checks the host's input before it changes anything. */
#include "scene/scene.h"

#include "core/checks.h"
#include "core/limits.h"
#include "core/names.h"
#include "core/sized.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

gait_status gait_scene_create(const gait_allocator *allocator, gait_scene **scene,
                              gait_error *error) {
    if (!scene) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no place for the scene");
    *scene = gt_alloc(allocator, 1, sizeof **scene);
    if (!*scene) return GT_NO_MEMORY(error);
    (*scene)->allocator = gt_allocator(allocator);
    (*scene)->arena = gt_arena_make(allocator);
    return GAIT_OK;
}

void gait_scene_destroy(gait_scene *scene) {
    if (!scene) return;
    const gait_allocator *allocator = &scene->allocator;
    if (scene->origin.release) scene->origin.release(scene->origin.file);
    for (int i = 0; i < scene->node_count; i++)
        gt_free(allocator, scene->nodes[i].name);
    for (int i = 0; i < scene->skin_count; i++) {
        gt_free(allocator, scene->skins[i].joints);
        gt_free(allocator, scene->skins[i].inverse_binds);
    }
    for (int i = 0; i < scene->mesh_count; i++) {
        gt_free(allocator, scene->meshes[i].positions);
        gt_free(allocator, scene->meshes[i].joints);
        gt_free(allocator, scene->meshes[i].weights);
    }
    for (int i = 0; i < scene->animation_count; i++)
        gt_animation_free(allocator, &scene->animations[i]);
    for (int i = 0; i < scene->notice_count; i++)
        gt_free(allocator, scene->notices[i]);
    gt_free(allocator, scene->nodes);
    gt_free(allocator, scene->order);
    gt_free(allocator, scene->skins);
    gt_free(allocator, scene->meshes);
    gt_free(allocator, scene->animations);
    gt_free(allocator, scene->notices);
    gt_arena_free(&scene->arena);
    gt_free(allocator, scene);
}

gait_status gt_scene_notify(gait_scene *scene, gait_error *error, const char *format, ...) {
    char **notices = gt_grow(&scene->allocator, scene->notices, &scene->notice_capacity,
                             scene->notice_count + 1, sizeof *notices);
    if (!notices) return GT_NO_MEMORY(error);
    scene->notices = notices;
    va_list values;
    va_start(values, format);
    size_t size = (size_t)gt_imax(vsnprintf(NULL, 0, format, values), 0) + 1;
    va_end(values);
    char *text = gt_alloc(&scene->allocator, size, 1);
    if (!text) return GT_NO_MEMORY(error);
    va_start(values, format);
    (void)vsnprintf(text, size, format, values);
    va_end(values);
    notices[scene->notice_count++] = text;
    return GAIT_OK;
}

const char *gait_scene_notice(const gait_scene *scene, int index) {
    return scene && index >= 0 && index < scene->notice_count ? scene->notices[index] : NULL;
}

static bool scene_has_node(const gait_scene *scene, int node) {
    return scene && node >= 0 && node < scene->node_count;
}

gait_status gt_scene_check_node(const gait_scene *scene, int node, const char *role,
                                gait_error *error) {
    if (scene_has_node(scene, node)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%s is node %d, but the scene has %d nodes", role,
                   node, gait_scene_node_count(scene));
}

bool gt_scene_is_in_subtree(const gait_scene *scene, int node, int top) {
    while (node != GAIT_NONE && node != top)
        node = scene->nodes[node].parent;
    return node == top;
}

typedef struct scene_node_links {
    int first_child, next_sibling;
    bool reached;
} scene_node_links;

/* Links each node to its first child and next sibling. Returns the first root node. */
static int link_scene_nodes(const gait_scene *scene, scene_node_links *links) {
    int first_root = GAIT_NONE;
    for (int node = 0; node < scene->node_count; node++)
        links[node].first_child = GAIT_NONE;
    for (int node = scene->node_count - 1; node >= 0; node--) {
        int parent = scene->nodes[node].parent;
        int *first = parent == GAIT_NONE ? &first_root : &links[parent].first_child;
        links[node].next_sibling = *first;
        *first = node;
    }
    return first_root;
}

/* A node that the traversal did not reach is on a cycle, or descends from one. */
static gait_status check_no_node_cycle(const gait_scene *scene, const scene_node_links *links,
                                       gait_error *error) {
    for (int node = 0; node < scene->node_count; node++) {
        if (links[node].reached) continue;
        for (int step = 0; step < scene->node_count; step++)
            node = scene->nodes[node].parent;
        return GT_FAIL(error, GAIT_ERROR_DATA, "nodes[%d] is its own ancestor: a cycle", node);
    }
    return GAIT_OK;
}

/* Writes the depth-first order, without recursion. */
static gait_status traverse_scene_nodes(const gait_scene *scene, scene_node_links *links,
                                        int *order, gait_error *error) {
    int depth = 1;
    for (int node = link_scene_nodes(scene, links); node != GAIT_NONE;) {
        if (depth > GT_MAX_DEPTH)
            return GT_FAIL(error, GAIT_ERROR_LIMIT, "nodes[%d] is past the limit of %d levels deep",
                           node, GT_MAX_DEPTH);
        *order++ = node;
        links[node].reached = true;
        if (links[node].first_child != GAIT_NONE) {
            node = links[node].first_child;
            depth++;
            continue;
        }
        for (; node != GAIT_NONE && links[node].next_sibling == GAIT_NONE; depth--)
            node = scene->nodes[node].parent;
        if (node != GAIT_NONE) node = links[node].next_sibling;
    }
    return check_no_node_cycle(scene, links, error);
}

gait_status gt_scene_sort(gait_scene *scene, gait_error *error) {
    const gait_allocator *allocator = &scene->allocator;
    int *order = gt_alloc(allocator, (size_t)scene->node_count, sizeof *order);
    scene_node_links *links = gt_alloc(allocator, (size_t)scene->node_count, sizeof *links);
    gait_status status =
        order && links ? traverse_scene_nodes(scene, links, order, error) : GT_NO_MEMORY(error);
    gt_free(allocator, links);
    gt_free(allocator, status == GAIT_OK ? scene->order : order);
    if (status == GAIT_OK) scene->order = order;
    return status;
}

static bool rest_transform_is_finite(const gait_transform *transform) {
    gt_quat rotation = gt_quat_from(transform->rotation);
    return gt_vec_finite(gt_vec_from(transform->translation)) &&
           gt_vec_finite(gt_vec_from(transform->scale)) &&
           isfinite(gt_quat_dot(rotation, rotation));
}

static gait_status append_scene_nodes(gait_scene *scene, const char *const *names,
                                      const int *parents, const gait_transform *rests, int count,
                                      gait_error *error) {
    int total = scene->node_count + count;
    gt_scene_node *nodes =
        gt_grow(&scene->allocator, scene->nodes, &scene->node_capacity, total, sizeof *nodes);
    if (!nodes) return GT_NO_MEMORY(error);
    scene->nodes = nodes;
    for (int i = 0; i < count; i++) {
        if (parents[i] < GAIT_NONE || parents[i] >= total)
            return GT_FAIL(error, GAIT_ERROR_DATA, "nodes[%d]: its parent, %d, is not a node",
                           scene->node_count, parents[i]);
        if (!rest_transform_is_finite(&rests[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA, "nodes[%d]: its transform is not finite",
                           scene->node_count);
        char *name = gt_copy_text(&scene->allocator, names ? names[i] : NULL);
        if (!name) return GT_NO_MEMORY(error);
        nodes[scene->node_count++] = (gt_scene_node){name, parents[i], rests[i], false};
    }
    return gt_scene_sort(scene, error);
}

gait_status gait_scene_add_nodes(gait_scene *scene, const char *const *names, const int *parents,
                                 const gait_transform *rests, int count, gait_error *error) {
    if (!scene || count < 0 || (count > 0 && (!parents || !rests)))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "nodes need a scene, parents and rest poses");
    if (count > GT_MAX_NODES - scene->node_count)
        return GT_FAIL(error, GAIT_ERROR_LIMIT, "more nodes than the limit of %d", GT_MAX_NODES);
    int before = scene->node_count;
    gait_status status = append_scene_nodes(scene, names, parents, rests, count, error);
    while (status != GAIT_OK && scene->node_count > before)
        gt_free(&scene->allocator, scene->nodes[--scene->node_count].name);
    return status;
}

int gait_scene_node_count(const gait_scene *scene) {
    return scene ? scene->node_count : 0;
}

const char *gait_scene_node_name(const gait_scene *scene, int node) {
    return scene_has_node(scene, node) ? scene->nodes[node].name : NULL;
}

int gait_scene_node_parent(const gait_scene *scene, int node) {
    return scene_has_node(scene, node) ? scene->nodes[node].parent : GAIT_NONE;
}

const gait_transform *gait_scene_node_rest(const gait_scene *scene, int node) {
    return scene_has_node(scene, node) ? &scene->nodes[node].rest : NULL;
}

static const char *scene_node_name_at(const void *scene, int node) {
    return gait_scene_node_name(scene, node);
}

gait_status gait_scene_find_node(const gait_scene *scene, const char *name, int *node,
                                 gait_error *error) {
    gt_names names = {"node", scene, scene_node_name_at, gait_scene_node_count(scene)};
    return gt_names_find(&names, name, node, error);
}

enum { MESH_INFLUENCES = 4 }; /* Joints and weights for each vertex. */

GT_NO_TAIL_PADDING(gait_mesh, unused);

static gait_status check_scene_skin(const gait_scene *scene, const int *joints,
                                    const gait_matrix *inverse_binds, int count,
                                    gait_error *error) {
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
    GT_TRY(check_scene_skin(scene, joints, inverse_binds, count, error));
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

static gait_status check_mesh_weights(const gait_scene *scene, const gait_mesh *mesh,
                                      gait_error *error) {
    if (mesh->skin < 0 || mesh->skin >= scene->skin_count || !mesh->joints || !mesh->weights)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a skinned mesh needs joints, weights and one of the scene's skins");
    for (size_t i = 0; i < MESH_INFLUENCES * (size_t)mesh->count; i++)
        if (mesh->joints[i] >= scene->skins[mesh->skin].count || !isfinite(mesh->weights[i]))
            return GT_FAIL(error, GAIT_ERROR_DATA,
                           "vertex %d has a joint outside its skin, or a weight that is not finite",
                           (int)(i / MESH_INFLUENCES));
    return GAIT_OK;
}

static gait_status check_scene_mesh(const gait_scene *scene, const gait_mesh *mesh,
                                    gait_error *error) {
    if (!scene || !mesh->positions || mesh->count < 1)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a mesh needs a scene and at least one vertex");
    for (int i = 0; i < mesh->count; i++)
        if (!gt_vec_finite(gt_vec_from(mesh->positions[i])))
            return GT_FAIL(error, GAIT_ERROR_DATA, "vertex %d is not finite", i);
    if (mesh->skin != GAIT_NONE) return check_mesh_weights(scene, mesh, error);
    return gt_scene_check_node(scene, mesh->node, "a mesh's node", error);
}

gait_status gait_scene_add_mesh(gait_scene *scene, const gait_mesh *mesh, gait_error *error) {
    gait_mesh given;
    gait_mesh_init(&given, sizeof given);
    GT_TRY(gt_sized_read(&given, sizeof given, mesh, "gait_mesh", error));
    GT_TRY(check_scene_mesh(scene, &given, error));
    const gait_allocator *allocator = &scene->allocator;
    gt_mesh *meshes = gt_grow(allocator, scene->meshes, &scene->mesh_capacity,
                              scene->mesh_count + 1, sizeof *meshes);
    if (!meshes) return GT_NO_MEMORY(error);
    scene->meshes = meshes;
    size_t count = (size_t)given.count;
    size_t weights = given.skin == GAIT_NONE ? 0 : MESH_INFLUENCES * count;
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

GT_NO_TAIL_PADDING(gait_track, interpolation);

static bool scene_has_animation(const gait_scene *scene, int animation) {
    return scene && animation >= 0 && animation < scene->animation_count;
}

gait_status gt_scene_check_animation(const gait_scene *scene, int animation, gait_error *error) {
    if (scene_has_animation(scene, animation)) return GAIT_OK;
    return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "there is no animation %d: the scene has %d",
                   animation, gait_scene_animation_count(scene));
}

gait_status gt_scene_adopt(gait_scene *scene, gt_animation *animation, int *index,
                           gait_error *error) {
    gt_animation *animations =
        gt_grow(&scene->allocator, scene->animations, &scene->animation_capacity,
                scene->animation_count + 1, sizeof *animations);
    if (!animations) {
        gt_animation_free(&scene->allocator, animation);
        return GT_NO_MEMORY(error);
    }
    scene->animations = animations;
    if (index) *index = scene->animation_count;
    animations[scene->animation_count++] = *animation;
    return GAIT_OK;
}

gait_status gait_scene_add_animation(gait_scene *scene, const char *name, int *animation,
                                     gait_error *error) {
    if (!scene) return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "an animation needs a scene");
    gt_animation made;
    GT_TRY(gt_animation_init(&scene->allocator, &made, name, error));
    return gt_scene_adopt(scene, &made, animation, error);
}

void gait_track_init(gait_track *track, size_t size) {
    gt_sized_init(track, size, &(gait_track){.property = GAIT_PROPERTY_TRANSLATION}, sizeof *track);
}

gait_status gait_scene_set_track(gait_scene *scene, int animation, const gait_track *track,
                                 gait_error *error) {
    gait_track given;
    gait_track_init(&given, sizeof given);
    GT_TRY(gt_sized_read(&given, sizeof given, track, "gait_track", error));
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    GT_TRY(gt_scene_check_node(scene, given.node, "a track's target", error));
    if ((unsigned)given.property > GAIT_PROPERTY_SCALE ||
        (unsigned)given.interpolation > GAIT_INTERPOLATION_CUBIC)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "a track's property or interpolation is unknown");
    gt_track copy;
    gt_track view = {.times = (float *)given.times,
                     .values = (float *)given.values,
                     .count = given.count,
                     .width = gt_property_width(given.property),
                     .node = given.node,
                     .property = given.property,
                     .interpolation = given.interpolation};
    gait_status status = gt_track_check(&view, error);
    if (status != GAIT_OK) {
        gt_error_within(error, "the %s of \"%s\"", gt_property_name(view.property),
                        scene->nodes[view.node].name);
        return status;
    }
    GT_TRY(gt_track_copy(&scene->allocator, &view, &copy, error));
    return gt_animation_put(&scene->allocator, &scene->animations[animation], &copy, error);
}

bool gait_scene_track(const gait_scene *scene, int animation, int node, gait_property property,
                      gait_track *track) {
    if (!scene_has_animation(scene, animation) || node < 0) return false;
    const gt_track *found = gt_animation_track(&scene->animations[animation], node, property);
    if (!found) return false;
    gait_track view = {sizeof view, found->times, found->values,       found->count,
                       node,        property,     found->interpolation};
    gt_sized_write(track, &view, sizeof view);
    return true;
}

gait_status gait_scene_set_looping(gait_scene *scene, int animation, gait_looping looping,
                                   gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    if ((unsigned)looping > GAIT_LOOPING_NO)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "%d is not a gait_looping", (int)looping);
    scene->animations[animation].looping = looping;
    return GAIT_OK;
}

/* Returns the marker of that name and time, which is added if the animation has none. */
static gait_status find_or_add_marker(gait_scene *scene, int animation, const char *name,
                                      double time, gt_marker **marker, gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    if (!name || !isfinite(time))
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "a marker needs a name and a finite time");
    gt_animation *marked = &scene->animations[animation];
    int index = 0;
    while (index < marked->marker_count &&
           (marked->markers[index].time != time || strcmp(marked->markers[index].name, name) != 0))
        index++;
    if (index == marked->marker_count)
        GT_TRY(gt_animation_add_marker(&scene->allocator, marked, name, time, error));
    *marker = &marked->markers[index];
    return GAIT_OK;
}

gait_status gait_scene_add_marker(gait_scene *scene, int animation, const char *name, double time,
                                  gait_error *error) {
    gt_marker *marker;
    return find_or_add_marker(scene, animation, name, time, &marker, error);
}

gait_status gait_scene_add_marker_range(gait_scene *scene, int animation, const char *name,
                                        double time, double length, gait_error *error) {
    GT_TRY(gt_check_within(length, 0, GT_MAX_SECONDS, "a marker's length", error));
    gt_marker *marker;
    GT_TRY(find_or_add_marker(scene, animation, name, time, &marker, error));
    marker->length = length;
    return GAIT_OK;
}

gait_status gait_scene_rename_animation(gait_scene *scene, int animation, const char *name,
                                        gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    char *copy = gt_copy_text(&scene->allocator, name);
    if (!copy) return GT_NO_MEMORY(error);
    gt_free(&scene->allocator, scene->animations[animation].name);
    scene->animations[animation].name = copy;
    return GAIT_OK;
}

gait_status gait_scene_remove_animation(gait_scene *scene, int animation, gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    gt_animation *removed = &scene->animations[animation];
    gt_animation_free(&scene->allocator, removed);
    scene->animation_count--;
    memmove(removed, removed + 1, (size_t)(scene->animation_count - animation) * sizeof *removed);
    return GAIT_OK;
}

gait_status gait_scene_replace_animation(gait_scene *scene, int animation, int replacement,
                                         gait_error *error) {
    GT_TRY(gt_scene_check_animation(scene, animation, error));
    GT_TRY(gt_scene_check_animation(scene, replacement, error));
    if (animation == replacement) return GAIT_OK;
    gt_animation *target = &scene->animations[animation];
    gt_animation *other = &scene->animations[replacement];
    gt_animation old = *target;
    *target = *other;
    *other = old;
    other->name = target->name;
    target->name = old.name;
    return gait_scene_remove_animation(scene, replacement, error);
}

int gait_scene_animation_count(const gait_scene *scene) {
    return scene ? scene->animation_count : 0;
}

const char *gait_scene_animation_name(const gait_scene *scene, int animation) {
    return scene_has_animation(scene, animation) ? scene->animations[animation].name : NULL;
}

static const char *scene_animation_name_at(const void *scene, int animation) {
    return gait_scene_animation_name(scene, animation);
}

gait_status gait_scene_find_animation(const gait_scene *scene, const char *name, int *animation,
                                      gait_error *error) {
    gt_names names = {"clip", scene, scene_animation_name_at, gait_scene_animation_count(scene)};
    return gt_names_find(&names, name, animation, error);
}
