/* Makes the dwarf by scaling each part of the mannequin about its joint. */
#include "dwarf.h"

/* The scale of the part that a joint moves, along the scene's axes. */
static vec part_scale(int joint) {
    int left =
        joint < HERO_RIGHT_SHOULDER ? joint : joint - HERO_RIGHT_SHOULDER + HERO_LEFT_SHOULDER;
    if (left >= HERO_LEFT_FOOT) return (vec){1.25, 1, 0.9};
    if (left >= HERO_LEFT_THIGH) return (vec){1.25, 0.55, 1.25};
    if (left >= HERO_LEFT_HAND) return (vec){1.2, 0.9, 1.2};
    if (left >= HERO_LEFT_SHOULDER) return (vec){1.5, 0.7, 1.3};
    if (left >= HERO_HEAD) return (vec){1.35, 1.15, 1.25};
    return (vec){1.35, 0.8, 1.3};
}

static vec stretched(vec v, vec scale) {
    return (vec){v.x * scale.x, v.y * scale.y, v.z * scale.z};
}

static vec from_hips(int joint) {
    vec sum = {0, 0, 0};
    for (; joint != HERO_HIPS; joint = hero_joints[joint].parent) {
        int parent = hero_joints[joint].parent;
        sum = add(sum, stretched(bone(parent, joint), part_scale(parent)));
    }
    return sum;
}

vec dwarf_position(int joint) {
    if (joint == HERO_ARMATURE) return hero_joints[joint].place;
    vec hips = {0, -from_hips(HERO_LEFT_HEEL).y, 0}; /* The heels stay on the floor. */
    return add(hips, from_hips(joint));
}

void dwarf_reshape(hero_mesh *mesh) {
    for (int vertex = 0; vertex < mesh->vertex_count; vertex++) {
        /* Only a foot's vertices have two joints, and those have the same scale. */
        int joint = HERO_HIPS + mesh->joints[vertex][mesh->weights[vertex][0] > 0 ? 0 : 1];
        vec scale = part_scale(joint);
        gait_vec3 at = mesh->positions[vertex];
        vec offset = sub((vec){at.x, at.y, at.z}, hero_joints[joint].place);
        mesh->positions[vertex] = floats(add(dwarf_position(joint), stretched(offset, scale)));
        gait_vec3 normal = mesh->normals[vertex];
        mesh->normals[vertex] =
            floats(unit((vec){normal.x / scale.x, normal.y / scale.y, normal.z / scale.z}));
    }
}
