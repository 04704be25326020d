/* Stores a distance curve as a pack section, which follows its clip's, and reads it back. */
#include "motion/distance.h"
#include "pack/pack.h"
#include "pose/checks.h"

enum {
    CURVE_ARRAY_HEAD,
    CURVE_ARRAY_NAME,
    CURVE_ARRAY_TIMES,
    CURVE_ARRAY_DISTANCES,
    CURVE_ARRAY_COUNT
};

typedef struct curve_header {
    double marker;
    int clip, basis;
} curve_header;

typedef struct stored_curve {
    gait_curve curve;
    const gait_clip *clip;
    const char *name;
} stored_curve;

static void describe_curve_arrays(const curve_header *header, const char *name,
                                  const gait_curve *curve, gt_array *arrays) {
    arrays[CURVE_ARRAY_HEAD] = GT_ARRAY(header, 1);
    arrays[CURVE_ARRAY_NAME] = GT_ARRAY(name, (int)strlen(name) + 1);
    arrays[CURVE_ARRAY_TIMES] = GT_ARRAY(curve->times, curve->count);
    arrays[CURVE_ARRAY_DISTANCES] = GT_ARRAY(curve->distances, curve->count);
}

gait_status gt_curve_read(const gait_pack *pack, gt_section *section, gait_error *error) {
    stored_curve *stored = GT_ARENA_NEW(&section->arena, stored_curve, 1);
    if (!stored) return GT_NO_MEMORY(error);
    gt_array arrays[CURVE_ARRAY_COUNT];
    describe_curve_arrays(NULL, "", &stored->curve, arrays);
    GT_TRY(gt_section_arrays(section, arrays, CURVE_ARRAY_COUNT, error));
    const curve_header *header = arrays[CURVE_ARRAY_HEAD].items;
    const char *name = arrays[CURVE_ARRAY_NAME].items;
    if (arrays[CURVE_ARRAY_HEAD].count != 1 ||
        arrays[CURVE_ARRAY_TIMES].count != arrays[CURVE_ARRAY_DISTANCES].count ||
        arrays[CURVE_ARRAY_NAME].count < 1 || name[arrays[CURVE_ARRAY_NAME].count - 1] != 0 ||
        !gait_pack_clip(pack, header->clip) || (unsigned)header->basis > GAIT_BASIS_HEIGHT)
        return GT_BAD_DATA(error, "a curve needs a clip, a name, a basis and a time for each key");
    *stored =
        (stored_curve){{arrays[CURVE_ARRAY_TIMES].items, arrays[CURVE_ARRAY_DISTANCES].items,
                        header->marker, arrays[CURVE_ARRAY_TIMES].count, (gait_basis)header->basis},
                       gait_pack_clip(pack, header->clip),
                       name};
    section->object = stored;
    return gt_curve_check(&stored->curve, error);
}

/* The curve that a section holds for a clip, or NULL. */
static const stored_curve *curve_in_section(const gt_section *section, const gait_clip *clip) {
    if (memcmp(section->tag, GT_CURVE_TAG, GT_TAG_SIZE) != 0) return NULL;
    const stored_curve *stored = section->object;
    return stored->clip == clip ? stored : NULL;
}

gait_status gait_pack_find_curve(const gait_pack *pack, const gait_clip *clip, const char *name,
                                 const gait_curve **curve, gait_error *error) {
    if (curve) *curve = NULL;
    if (!pack || !clip || !name || !curve)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT,
                       "no pack, clip, name or output pointer for the curve");
    char others[sizeof error->message / 2] = "";
    for (int i = 0; i < pack->section_count; i++) {
        const stored_curve *stored = curve_in_section(&pack->sections[i], clip);
        if (!stored) continue;
        if (strcmp(stored->name, name) == 0) {
            *curve = &stored->curve;
            return GAIT_OK;
        }
        gt_append(others, sizeof others, "%s\"%s\"", *others ? ", " : "", stored->name);
    }
    return GT_FAIL(error, GAIT_ERROR_NOT_FOUND, "clip \"%s\" has no curve \"%s\"; it has %s",
                   clip->names, name, *others ? others : "none");
}

gait_status gait_pack_add_curve(gait_pack *pack, const gait_clip *clip, const char *name,
                                const gait_curve *curve, gait_error *error) {
    if (!pack || !name || !curve)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "no pack, no name or no curve");
    curve_header header = {curve->marker, gt_pack_clip_index(pack, clip), (int)curve->basis};
    if (header.clip == GAIT_NONE)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "the clip is not one of the pack's");
    const gait_curve *twin;
    if (gait_pack_find_curve(pack, clip, name, &twin, NULL) == GAIT_OK)
        return GT_FAIL(error, GAIT_ERROR_ARGUMENT, "clip \"%s\" has a curve \"%s\" already",
                       clip->names, name);
    gt_array arrays[CURVE_ARRAY_COUNT];
    describe_curve_arrays(&header, name, curve, arrays);
    return gt_pack_add(pack, GT_CURVE_TAG, arrays, CURVE_ARRAY_COUNT, error);
}
