#include "clips/findings.h"

#include "base/memory.h"

const char *source_name(gait_source source) {
    if (source == GAIT_SOURCE_NONE) return "none";
    return source == GAIT_SOURCE_ROOT ? "root" : "contacts";
}

const char *node_label(const char *name, int node) {
    return !name || *name ? name : format("#%d", node);
}

static const char *scene_node(const gait_scene *scene, int node) {
    return node_label(gait_scene_node_name(scene, node), node);
}

void finding_add_stay(finding *of, int node, const char *name, stay next) {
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
        finding_add_stay(&found, node, scene_node(scene, node), next);
    }
}

findings document_findings(const document *opened) {
    findings found = {.path = opened->path};
    for (int i = 0; i < opened->count; i++)
        APPEND(found.clips, found.count, analysed_finding(opened->scene, &opened->clips[i]));
    return found;
}
