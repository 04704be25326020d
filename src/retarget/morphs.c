/* Carries morph weights over to the character's morph targets of the same names. A target is named
 * "MESH.TARGET". It follows the source's of that whole name, or else the first of that TARGET, in
 * any letter case. So one face drives a head, its teeth and its lashes. */
#include "retarget/transfer.h"

#include "core/names.h"
#include "core/text.h"
#include "scene/curves.h"

#include <string.h>

/* A mesh has one track, so weights that are keyed unalike are sampled this many times a second. */
static const double MORPH_SAMPLE_RATE = 60;
static const double MAX_MORPH_SAMPLES = 1 << 16;

typedef struct morph_carrier {
    const gt_pairing *pairing;
    const gt_animation *source;
    gt_arena *arena;
    gt_scene_curves curves; /* The source's. */
    bool *is_carried;       /* By curve. */
    gt_name_table by_name, by_target;
} morph_carrier;

/* The TARGET of "MESH.TARGET", in lower case. NULL for want of memory. */
static char *bare_morph_name(const gait_scene *scene, gt_curve_target target, gt_arena *arena) {
    const char *mesh = scene->nodes[target.node].name;
    size_t length = strlen(mesh);
    /* A mesh with no name of its own goes by its number. */
    if (strncmp(target.name, mesh, length) != 0 || target.name[length] != '.')
        length = strcspn(target.name, ".");
    char *name = gt_format(arena, "%s", target.name + length + 1);
    for (char *at = name; at && *at; at++)
        *at = (char)gt_ascii_lower(*at);
    return name;
}

static gait_status index_source_morphs(morph_carrier *carrier, gait_error *error) {
    size_t count = (size_t)carrier->curves.count;
    carrier->is_carried = GT_ARENA_NEW(carrier->arena, bool, count);
    if (!carrier->is_carried) return GT_NO_MEMORY(error);
    GT_TRY(gt_name_table_init(&carrier->by_name, carrier->arena, count, error));
    GT_TRY(gt_name_table_init(&carrier->by_target, carrier->arena, count, error));
    for (int i = carrier->curves.count - 1; i >= 0; i--) {
        gt_curve_target target = carrier->curves.items[i].target;
        if (target.morph == GAIT_NONE) continue;
        const char *bare =
            bare_morph_name(carrier->pairing->performer.file, target, carrier->arena);
        if (!bare) return GT_NO_MEMORY(error);
        /* A target with only a number means nothing on another character. */
        bool is_named = *bare != '#';
        if (is_named) *gt_name_table_at(&carrier->by_target, bare) = i;
        if (is_named || carrier->pairing->likeness == GT_LIKE_EXACTLY)
            *gt_name_table_at(&carrier->by_name, target.name) = i;
    }
    return GAIT_OK;
}

static bool are_keyed_alike(const gt_track *a, const gt_track *b) {
    return a == b || (a->count == b->count && a->interpolation == b->interpolation &&
                      memcmp(a->times, b->times, (size_t)a->count * sizeof *a->times) == 0);
}

/* Copies one component's keys, with any tangents, to a track that is keyed alike. */
static void copy_component_keys(const gt_scene_curve *curve, gt_track *track, int component) {
    size_t count = (size_t)track->count * (size_t)(gt_track_stride(track) / track->width);
    for (size_t i = 0; i < count; i++)
        track->values[i * (size_t)track->width + (size_t)component] =
            curve->track->values[i * (size_t)curve->track->width + (size_t)curve->component];
}

/* Makes a track of one float from a curve, in the arena. */
static gait_status isolate_curve(const gt_scene_curve *curve, gt_arena *arena, gt_track *track,
                                 gait_error *error) {
    *track =
        gt_curve_track(curve->track->times, NULL, curve->track->count, curve->track->interpolation);
    track->values =
        GT_ARENA_NEW(arena, float, (size_t)track->count *(size_t)gt_track_stride(track));
    if (!track->values) return GT_NO_MEMORY(error);
    copy_component_keys(curve, track, 0);
    return GAIT_OK;
}

static gait_status resample_weight(const gt_scene_curve *curve, gt_arena *arena, gt_track *track,
                                   int component, gait_error *error) {
    gt_track alone;
    GT_TRY(isolate_curve(curve, arena, &alone, error));
    int cursor = 0;
    for (int key = 0; key < track->count; key++) {
        double value;
        gt_track_sample(&alone, track->times[key], &cursor, &value);
        gt_track_value(track, key)[component] = (float)value;
    }
    return GAIT_OK;
}

/* Adds a mesh's track, with every target at rest. It has the times of `like`, or even ones if that
 * is NULL. */
static gait_status add_resting_weights(const morph_carrier *carrier, gt_morph_set set,
                                       const gt_track *like, gt_animation *made,
                                       gait_error *error) {
    const gait_allocator *allocator = &carrier->arena->allocator;
    double from, to;
    gt_animation_range(carrier->source, &from, &to);
    int steps = (int)gt_clamp(ceil((to - from) * MORPH_SAMPLE_RATE), 1, MAX_MORPH_SAMPLES);
    gt_track track =
        gt_curve_track(NULL, NULL, 0, like ? like->interpolation : GAIT_INTERPOLATION_LINEAR);
    track.width = set.count;
    track.curves = set.targets;
    track.edited = true;
    GT_TRY(gt_track_alloc(allocator, &track, like ? like->count : steps + 1, error));
    for (int key = 0; key < track.count; key++) {
        track.times[key] = like ? like->times[key] : (float)gt_lerp(from, to, (double)key / steps);
        for (int i = 0; i < set.count; i++)
            gt_track_value(&track, key)[i] = set.targets[i].rest;
    }
    return gt_animation_append(allocator, made, &track, error);
}

static gait_status carry_mesh_weights(const morph_carrier *carrier, gt_morph_set set,
                                      gt_animation *made, gait_error *error) {
    int *sources = GT_ARENA_NEW(carrier->arena, int, set.count);
    if (!sources) return GT_NO_MEMORY(error);
    const gt_track *like = NULL;
    bool is_exact = true;
    for (int i = 0; i < set.count; i++) {
        const char *bare =
            bare_morph_name(carrier->pairing->character.file, set.targets[i], carrier->arena);
        if (!bare) return GT_NO_MEMORY(error);
        sources[i] = gt_name_table_find(&carrier->by_name, set.targets[i].name);
        if (sources[i] == GAIT_NONE) sources[i] = gt_name_table_find(&carrier->by_target, bare);
        if (sources[i] == GAIT_NONE) continue;
        const gt_track *keys = carrier->curves.items[sources[i]].track;
        if (like && !are_keyed_alike(like, keys)) is_exact = false;
        like = keys;
    }
    if (!like) return GAIT_OK;
    GT_TRY(add_resting_weights(carrier, set, is_exact ? like : NULL, made, error));
    gt_track *track = &made->tracks[made->track_count - 1];
    for (int i = 0; i < set.count; i++) {
        if (sources[i] == GAIT_NONE) continue;
        const gt_scene_curve *curve = &carrier->curves.items[sources[i]];
        carrier->is_carried[sources[i]] = true;
        if (is_exact)
            copy_component_keys(curve, track, i);
        else
            GT_TRY(resample_weight(curve, carrier->arena, track, i, error));
    }
    return GAIT_OK;
}

/* A node's animated property becomes a named curve. A pointer to a material, light or camera means
 * nothing outside its file. */
static gait_status carry_other_curves(const morph_carrier *carrier, gt_animation *made,
                                      const char **lost, gait_error *error) {
    for (int i = 0; i < carrier->curves.count; i++) {
        const gt_scene_curve *curve = &carrier->curves.items[i];
        if (carrier->is_carried[i] || !curve->track->curves) continue;
        gt_track alone;
        GT_TRY(isolate_curve(curve, carrier->arena, &alone, error));
        if (curve->target.morph == GAIT_NONE && *curve->target.name != '/')
            GT_TRY(gt_animation_add_curve(&carrier->arena->allocator, made, curve->target.name,
                                          &alone, error));
        else if (!*lost &&
                 (gt_track_varies(&alone) || *gt_track_value(&alone, 0) != curve->target.rest))
            *lost = curve->target.name;
    }
    return GAIT_OK;
}

gait_status gt_transfer_morphs(const gt_pairing *pairing, const gt_animation *source,
                               gt_arena *arena, gt_animation *made, const char **lost,
                               gait_error *error) {
    morph_carrier carrier = {.pairing = pairing, .source = source, .arena = arena};
    *lost = NULL;
    GT_TRY(gt_list_curves(source, 1, arena, &carrier.curves, error));
    if (carrier.curves.count == 0) return GAIT_OK;
    GT_TRY(index_source_morphs(&carrier, error));
    const gait_scene *scene = pairing->character.file;
    for (int node = 0; node < scene->morph_set_count; node++)
        if (scene->morph_sets[node].count > 0)
            GT_TRY(carry_mesh_weights(&carrier, scene->morph_sets[node], made, error));
    return carry_other_curves(&carrier, made, lost, error);
}
