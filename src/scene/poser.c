/* Samples the tracks of an animation and runs forward kinematics. See poser.h. */
#include "scene/poser.h"

static inline void sample_posed_property(gt_posed_node *node, int property, double time) {
    const gt_track *track = node->tracks[property];
    gt_trs *local = &node->local;
    if (property == GAIT_PROPERTY_ROTATION)
        gt_track_rotation(track, time, &node->cursors[property], &local->rotation);
    else
        gt_track_vector(track, time, &node->cursors[property],
                        property == GAIT_PROPERTY_SCALE ? &local->scale : &local->translation);
}

static void update_posed_world(gt_poser *poser, int index) {
    gt_affine local = gt_affine_compose(&poser->nodes[index].local);
    poser->nodes[index].world = gt_affine_mul(gt_poser_parent_world(poser, index), &local);
}

static void pose_at_first_keys(gt_poser *poser, int index) {
    const gt_scene_node *source = &poser->scene->nodes[index];
    gt_posed_node *node = &poser->nodes[index];
    node->local = gt_trs_from(&source->rest);
    node->moves = source->parent != GAIT_NONE && poser->nodes[source->parent].moves;
    for (int property = 0; property < GT_PROPERTIES; property++) {
        if (!node->tracks[property]) continue;
        node->varies[property] = gt_track_varies(node->tracks[property]);
        node->moves |= node->varies[property];
        sample_posed_property(node, property, -INFINITY);
    }
    update_posed_world(poser, index);
}

gait_status gt_poser_init(gt_poser *poser, gt_arena *arena, const gait_scene *scene,
                          const gt_animation *animation, const gt_affine *base, gait_error *error) {
    *poser = (gt_poser){scene, base ? *base : GT_AFFINE_IDENTITY,
                        GT_ARENA_NEW(arena, gt_posed_node, scene->node_count),
                        GT_ARENA_NEW(arena, int, scene->node_count), 0};
    if (!poser->nodes || !poser->active) return GT_NO_MEMORY(error);
    for (int i = 0; animation && i < animation->track_count; i++) {
        const gt_track *track = &animation->tracks[i];
        if (track->property < GT_PROPERTIES)
            poser->nodes[track->node].tracks[track->property] = track;
    }
    for (int i = 0; i < scene->node_count; i++)
        pose_at_first_keys(poser, scene->order[i]);
    gt_poser_select(poser, NULL, 0);
    return GAIT_OK;
}

void gt_poser_select(gt_poser *poser, const int *nodes, int count) {
    const gait_scene *scene = poser->scene;
    for (int i = 0; i < scene->node_count; i++)
        poser->nodes[i].selected = !nodes;
    for (int i = 0; nodes && i < count; i++)
        for (int ancestor = nodes[i]; ancestor != GAIT_NONE && !poser->nodes[ancestor].selected;
             ancestor = scene->nodes[ancestor].parent)
            poser->nodes[ancestor].selected = true;
    poser->active_count = 0;
    for (int i = 0; i < scene->node_count; i++) {
        const gt_posed_node *node = &poser->nodes[scene->order[i]];
        if (node->selected && node->moves) poser->active[poser->active_count++] = scene->order[i];
    }
}

void gt_poser_seek(gt_poser *poser, double time) {
    for (int i = 0; i < poser->active_count; i++) {
        gt_posed_node *node = &poser->nodes[poser->active[i]];
        for (int property = 0; property < GT_PROPERTIES; property++)
            if (node->varies[property]) sample_posed_property(node, property, time);
        update_posed_world(poser, poser->active[i]);
    }
}
