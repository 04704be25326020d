#include "clips/findings.h"

#include "base/memory.h"

#include <math.h>

const char *source_name(gait_source source) {
    if (source == GAIT_SOURCE_NONE) return "none";
    return source == GAIT_SOURCE_ROOT ? "root" : "contacts";
}

double rise_of(const gait_summary *summary) {
    gait_dvec3 offset = summary->cycle_offset, up = summary->up_axis;
    double rise = offset.x * up.x + offset.y * up.y + offset.z * up.z;
    return fabs(rise) > 1e-9 * summary->character_height ? rise : 0;
}

const char *node_label(const char *name, int node) {
    return !name || *name ? name : format("#%d", node);
}

static const char *scene_node(const gait_scene *scene, int node) {
    return node_label(gait_scene_node_name(scene, node), node);
}

/* Stays are added in order of time. */
static void add_stay(finding *of, int node, const char *name, stay next) {
    int index = 0;
    while (index < of->foot_count && of->feet[index].node != node)
        index++;
    if (index == of->foot_count)
        APPEND(of->feet, of->foot_count, ((foot_finding){.node = node, .name = name}));
    APPEND(of->feet[index].stays, of->feet[index].count, next);
}

static finding analysed_finding(const gait_scene *scene, const clip *of) {
    finding found = {.name = clip_title(of), .summary = of->summary};
    found.character = scene_node(scene, of->summary.character_node);
    found.root = scene_node(scene, of->summary.root_node);
    found.contacts = allocate((size_t)of->summary.contact_count, sizeof *found.contacts);
    for (int i = 0; i < of->summary.contact_count; i++)
        found.contacts[i] = scene_node(scene, of->summary.contact_nodes[i]);
    for (int i = 0;; i++) {
        stay next;
        int node = gait_analysis_footfall(of->analysis, i, &next.plant, &next.lift);
        if (node == GAIT_NONE) return found;
        add_stay(&found, node, scene_node(scene, node), next);
    }
}

static const char *joint_label(const gait_clip *compiled, int joint) {
    return node_label(gait_skeleton_joint_name(gait_clip_skeleton(compiled), joint), joint);
}

static finding packed_finding(const clip *of) {
    finding found = {.name = clip_title(of), .summary = of->summary};
    found.root = joint_label(of->compiled, of->summary.root_node);
    for (int i = 0; i < gait_clip_footfall_count(of->compiled); i++) {
        stay next;
        int joint = gait_clip_footfall(of->compiled, i, &next.plant, &next.lift);
        add_stay(&found, joint, joint_label(of->compiled, joint), next);
    }
    for (int i = 0; i < found.foot_count; i++)
        APPEND(found.contacts, found.summary.contact_count, found.feet[i].name);
    return found;
}

findings document_findings(const document *opened) {
    findings found = {.path = opened->path};
    for (int i = 0; i < opened->count; i++) {
        const clip *each = &opened->clips[i];
        APPEND(found.clips, found.count,
               opened->scene ? analysed_finding(opened->scene, each) : packed_finding(each));
    }
    return found;
}
