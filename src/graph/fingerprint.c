/* Hashes a graph's nodes, options and assets into the stamp that its snapshots carry. */
#include "graph/fingerprint.h"

#include "graph/parameters.h"
#include "match/database.h"

#include <string.h>

/* Raise this when a field of a block changes its meaning between releases. */
enum { SNAPSHOT_LAYOUT = 2 };

/* The shift brings the high bits down, which multiplication alone never does. */
static void fingerprint_word(uint64_t *hash, uint64_t word) {
    *hash = (*hash ^ word) * 0x9E3779B97F4A7C15U;
    *hash ^= *hash >> 32;
}

void gt_hash_bytes(uint64_t *hash, const void *bytes, size_t size) {
    fingerprint_word(hash, size);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, size - at);
        fingerprint_word(hash, word);
    }
}

static void fingerprint_text(uint64_t *hash, const char *text) {
    gt_hash_bytes(hash, text, strlen(text));
}

void gt_hash_motion(uint64_t *hash, const gait_motion *motion) {
    gt_hash_bytes(hash, motion->times, (size_t)motion->count * sizeof *motion->times);
    gt_hash_bytes(hash, motion->keys, (size_t)motion->count * sizeof *motion->keys);
}

/* The joints' keys are left out: no state depends on them, and they are most of a clip. */
void gt_hash_cues(uint64_t *hash, const gt_cues *cues) {
    GT_HASH_NUMBERS(hash, cues->timeline.from, cues->timeline.to, cues->timeline.wrap);
    for (int i = 0; i < cues->count; i++) {
        GT_HASH_NUMBERS(hash, cues->cues[i].at, cues->cues[i].kind, cues->cues[i].joint);
        fingerprint_text(hash, cues->cues[i].name);
    }
    const gait_clip *clip = cues->clip;
    if (!clip) return;
    fingerprint_text(hash, clip->names);
    GT_HASH_NUMBERS(hash, clip->additive, clip->mirror != NULL);
    gt_hash_motion(hash, &clip->motion);
    gt_hash_motion(hash, &clip->path);
}

/* The columns' means and scales are derived from the rows' values, so they stand in for them. */
void gt_hash_database(uint64_t *hash, const gait_database *database) {
    const gt_tables *tables = &database->tables;
    gt_hash_bytes(hash, tables->names, (size_t)tables->names_size);
    gt_hash_bytes(hash, tables->features, (size_t)tables->feature_count * sizeof *tables->features);
    gt_hash_bytes(hash, tables->times, (size_t)tables->time_count * sizeof *tables->times);
    gt_hash_bytes(hash, tables->columns, (size_t)tables->column_count * sizeof *tables->columns);
    gt_hash_bytes(hash, tables->sources, (size_t)tables->source_count * sizeof *tables->sources);
    gt_hash_bytes(hash, tables->rows, (size_t)tables->row_count * sizeof *tables->rows);
    gt_hash_bytes(hash, tables->multipliers,
                  (size_t)tables->row_count * sizeof *tables->multipliers);
}

void gt_hash_legs(uint64_t *hash, const gait_legs *legs) {
    for (int i = 0; i < legs->count; i++)
        GT_HASH_NUMBERS(hash, legs->legs[i].foot, legs->legs[i].point_count);
}

static void fingerprint_node(uint64_t *hash, const gt_node *node) {
    const gt_attachment *attachment = &node->attachment;
    fingerprint_text(hash, node->kind->name);
    GT_HASH_NUMBERS(hash, node->parent ? node->parent->id : GAIT_NONE, node->slot,
                    (double)node->state, (double)node->history, node->free_weights,
                    attachment->root_weight, attachment->masks_root, attachment->join,
                    attachment->inertializes, attachment->placed, attachment->restart,
                    attachment->weight, attachment->x, attachment->y, attachment->fade_in,
                    attachment->fade_out);
    if (attachment->mask)
        gt_hash_bytes(hash, attachment->mask->weights,
                      (size_t)attachment->mask->skeleton->joint_count *
                          sizeof *attachment->mask->weights);
    if (node->kind->fingerprint) node->kind->fingerprint(node, hash);
}

static void fingerprint_parameters(uint64_t *hash, const gait_graph *graph) {
    for (int i = 0; i < graph->parameter_count; i++) {
        const gait_parameter *parameter = &graph->parameters[i].options;
        fingerprint_text(hash, parameter->name);
        GT_HASH_NUMBERS(hash, parameter->kind, parameter->least, parameter->most, parameter->hold);
    }
    for (int i = 0; i < graph->binding_count; i++) {
        const gt_binding *binding = &graph->bindings[i];
        fingerprint_text(hash, binding->input->name);
        for (int k = 0; k < binding->input->width; k++)
            GT_HASH_NUMBERS(hash, binding->node->id, binding->member, binding->sources[k].parameter,
                            binding->sources[k].number);
    }
}

gt_stamp gt_graph_stamp(const gait_graph *graph) {
    gt_stamp stamp = {SNAPSHOT_LAYOUT, graph->skeleton ? graph->skeleton->signature : 0};
    fingerprint_text(&stamp.version, GAIT_VERSION);
    GT_HASH_NUMBERS(&stamp.graph, graph->keep_speed, graph->inertializes);
    for (int i = 0; i < graph->node_count; i++)
        fingerprint_node(&stamp.graph, graph->nodes[i]);
    fingerprint_parameters(&stamp.graph, graph);
    return stamp;
}
