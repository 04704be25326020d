/* The BVH reader: parses a take, drops its junk frames, rotates it so that up is +Y, scales it, and
 * fills a scene. */
#include "io/bvh/bvh.h"
#include "io/bvh/take.h"

#include <string.h>

/* The rotations from the file's axes to the scene's, for the keys and for the rest pose. Only root
 * joints are rotated, so that all others keep the axes that they have in other files of the same
 * rig. */
typedef struct axis_change {
    gt_quat rotation, rest_rotation;
} axis_change;

/* The extent of a box along a direction. */
static double extent_along(gt_vec extent, gt_vec up) {
    return fabs(extent.x * up.x) + fabs(extent.y * up.y) + fabs(extent.z * up.z);
}

static gait_status find_axis_change(const gait_load_options *options, const gt_bvh_figure *figure,
                                    gait_scene *scene, axis_change *axes, gait_error *error) {
    const gt_vec y = {0, 1, 0};
    const gt_vec z = {0, 0, 1};
    gt_vec up = gt_vec_unit(options->up);
    if (gt_vec_length(up) == 0) {
        up = gt_bvh_is_z_up(figure) ? z : y;
        if (up.z > 0)
            GT_TRY(gt_scene_notify(scene, error,
                                   "The figure stands along Z, and was turned so that up is Y."));
    }
    axes->rotation = gt_quat_between(up, y);
    bool rests_upright = figure->rest_extent.y > 2 * extent_along(figure->rest_extent, up);
    axes->rest_rotation = rests_upright ? GT_QUAT_IDENTITY : axes->rotation;
    return GAIT_OK;
}

static gait_status add_nodes(gt_bvh_take *take, const axis_change *axes, gait_scene *scene,
                             gait_error *error) {
    const char **names = GT_ARENA_NEW(&take->arena, const char *, take->joint_count);
    int *parents = GT_ARENA_NEW(&take->arena, int, take->joint_count);
    gait_transform *rests = GT_ARENA_NEW(&take->arena, gait_transform, take->joint_count);
    if (!names || !parents || !rests) return GT_NO_MEMORY(error);
    for (int i = 0; i < take->joint_count; i++) {
        const gt_bvh_joint *joint = &take->joints[i];
        gt_trs rest = {gt_bvh_offset(joint), GT_QUAT_IDENTITY, {1, 1, 1}};
        if (joint->parent == GAIT_NONE) {
            rest.translation = gt_quat_apply(axes->rotation, rest.translation);
            rest.rotation =
                joint->keys[GAIT_PROPERTY_ROTATION] ? axes->rest_rotation : axes->rotation;
        }
        names[i] = joint->name;
        parents[i] = joint->parent;
        rests[i] = gt_trs_floats(&rest);
    }
    return gait_scene_add_nodes(scene, names, parents, rests, take->joint_count, error);
}

static void rotate_track(gt_track *track, gt_quat rotation) {
    for (int key = 0; key < track->count; key++) {
        float *v = gt_track_value(track, key);
        if (track->property == GAIT_PROPERTY_TRANSLATION) {
            gait_vec3 position = gt_vec_floats(gt_quat_apply(rotation, (gt_vec){v[0], v[1], v[2]}));
            memcpy(v, &position, sizeof position);
        } else if (track->property == GAIT_PROPERTY_ROTATION) {
            gait_quat q = gt_quat_floats(gt_quat_mul(rotation, (gt_quat){v[0], v[1], v[2], v[3]}));
            memcpy(v, &q, sizeof q);
        }
    }
}

static gait_status add_track(const gt_bvh_take *take, const axis_change *axes, int node,
                             int property, gait_scene *scene, gait_error *error) {
    gt_track track = {.width = gt_property_width(property),
                      .node = node,
                      .property = property,
                      .origin = GAIT_NONE};
    GT_TRY(gt_track_alloc(&scene->allocator, &track, take->last - take->first + 1, error));
    for (int key = 0; key < track.count; key++)
        track.times[key] = (float)(key * take->frame_time);
    memcpy(track.values, take->joints[node].keys[property] + take->first * track.width,
           (size_t)(track.count * track.width) * sizeof *track.values);
    if (take->joints[node].parent == GAIT_NONE) rotate_track(&track, axes->rotation);
    return gt_animation_append(&scene->allocator, &scene->animations[0], &track, error);
}

/* A take has no name of its own, so the animation is named after the file. */
static gait_status add_animation(gt_bvh_take *take, const axis_change *axes, const char *path,
                                 gait_scene *scene, gait_error *error) {
    const char *file = gt_path_name(path);
    char *name = gt_format(&take->arena, "%.*s", (int)(gt_path_extension(file) - file), file);
    if (!name) return GT_NO_MEMORY(error);
    GT_TRY(gait_scene_add_animation(scene, name, NULL, error));
    for (int node = 0; node < take->joint_count; node++)
        for (int property = 0; property < GT_PROPERTIES; property++)
            if (take->joints[node].keys[property])
                GT_TRY(add_track(take, axes, node, property, scene, error));
    return GAIT_OK;
}

/* Returns false if a scaled length would be too large. */
static bool scale_lengths(float *lengths, int count, double scale) {
    for (int i = 0; i < count; i++) {
        if (!(fabs(lengths[i] * scale) <= GT_BVH_MAX_NUMBER)) return false;
        lengths[i] = (float)(lengths[i] * scale);
    }
    return true;
}

static gait_status scale_scene(gait_scene *scene, double scale, gait_error *error) {
    bool fits = true;
    for (int node = 0; node < scene->node_count; node++) {
        gait_vec3 *rest = &scene->nodes[node].rest.translation;
        float lengths[3] = {rest->x, rest->y, rest->z};
        fits &= scale_lengths(lengths, 3, scale);
        *rest = (gait_vec3){lengths[0], lengths[1], lengths[2]};
    }
    for (int i = 0; scene->animation_count > 0 && i < scene->animations[0].track_count; i++) {
        gt_track *track = &scene->animations[0].tracks[i];
        if (track->property == GAIT_PROPERTY_TRANSLATION)
            fits &= scale_lengths(track->values, 3 * track->count, scale);
    }
    return fits ? GAIT_OK : GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the scale or height is too large");
}

static gait_status resize(const gait_load_options *options, const gt_bvh_figure *figure,
                          gait_scene *scene, gait_error *error) {
    if (options->height == GAIT_AUTO)
        return options->scale == 1 ? GAIT_OK : scale_scene(scene, options->scale, error);
    if (figure->size <= 0)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the skeleton has no height to scale");
    return scale_scene(scene, options->height / figure->size, error);
}

static gait_status read_take(const gt_input *input, gt_bvh_take *take, gait_scene *scene,
                             gait_error *error) {
    gt_bvh_figure figure;
    axis_change axes;
    GT_TRY(gt_bvh_parse(input->bytes, input->size, take, scene, error));
    GT_TRY(gt_bvh_measure(take, &figure, error));
    GT_TRY(gt_bvh_find_jumps(take, &figure, input->options.keep_first_frame, scene, error));
    GT_TRY(find_axis_change(&input->options, &figure, scene, &axes, error));
    GT_TRY(add_nodes(take, &axes, scene, error));
    if (take->frame_count > 0) GT_TRY(add_animation(take, &axes, input->path, scene, error));
    return resize(&input->options, &figure, scene, error);
}

gait_status gt_bvh_read(const gt_input *input, gait_scene *scene, gait_error *error) {
    gt_bvh_take take = {.arena = gt_arena_make(&scene->allocator)};
    gait_status status = read_take(input, &take, scene, error);
    gt_arena_free(&take.arena);
    return status;
}
