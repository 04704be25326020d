/* FBX's Phong materials, as the nearest of glTF's. */
#include "io/fbx/assimp/converter.h"

#include "io/fbx/scan.h"

typedef struct material {
    gt_converter *converter;
    const struct aiMaterial *source;
    int *uv_sets; /* that its textures need */
} material;

/* Leaves the numbers as they are where the material has none. */
static void read_numbers(const material *m, const char *key, unsigned type, unsigned index,
                         float *numbers, unsigned count) {
    ai_real given[sizeof(struct aiUVTransform) / sizeof(ai_real)];
    unsigned found = count;
    if (m->converter->assimp.floats(m->source, key, type, index, given, &found) != aiReturn_SUCCESS)
        return;
    for (unsigned i = 0; i < found && i < count; i++)
        if (isfinite(given[i])) numbers[i] = (float)given[i];
}

static void write_colour(gt_tree *tree, gt_tree_node *json, const char *key, float *colour,
                         int count) {
    for (int i = 0; i < count; i++)
        colour[i] = gt_fbx_share(colour[i]);
    gt_tree_set(tree, json, key, gt_tree_floats(tree, colour, count));
}

/* FBX's v runs up, and glTF's down. */
static void write_tiling(const material *m, float *offset, float *scale, gt_tree_node *json) {
    static const char name[] = "KHR_texture_transform";
    gt_writer *writer = &m->converter->writer;
    gt_tree *tree = &writer->tree;
    if (offset[0] == 0 && offset[1] == 0 && scale[0] == 1 && scale[1] == 1) return;
    /* Blender writes the size of a tile, where the others write how many there are. */
    if (scale[0] != 0 && scale[1] != 0 && gt_fbx_is_from_blender(m->converter->input))
        for (int i = 0; i < 2; i++)
            scale[i] = 1 / scale[i];
    offset[1] = 1 - scale[1] - offset[1];
    gt_tree_node *extensions = gt_tree_open(tree, json, "extensions", GT_JSON_OBJECT);
    gt_tree_node *tiling = gt_tree_open(tree, extensions, name, GT_JSON_OBJECT);
    gt_tree_set(tree, tiling, "offset", gt_tree_floats(tree, offset, 2));
    gt_tree_set(tree, tiling, "scale", gt_tree_floats(tree, scale, 2));
    gt_tree_node *used = gt_tree_open(tree, writer->root, "extensionsUsed", GT_JSON_ARRAY);
    if (gt_tree_count(used) == 0) gt_tree_push(tree, used, gt_tree_text(tree, name));
}

static gait_status write_mapping(const material *m, enum aiTextureType type, const char *path,
                                 gt_tree_node *json, gait_error *error) {
    float set = 0, given[5] = {0, 0, 1, 1, 0}; /* as aiUVTransform: offset, scale and turn */
    read_numbers(m, AI_MATKEY_UVWSRC(type, 0), &set, 1);
    if (set == 1) gt_tree_set_whole(&m->converter->writer.tree, json, "texCoord", 1);
    *m->uv_sets = gt_imax(*m->uv_sets, set == 1 ? 2 : 1);
    read_numbers(m, AI_MATKEY_UVTRANSFORM(type, 0), given, GT_COUNT(given));
    write_tiling(m, given, given + 2, json);
    if (fabsf(given[4]) <= GT_FBX_ROUNDING && set <= 1) return GAIT_OK;
    /* Exporters disagree about a turn's unit, sign and centre. */
    return gt_scene_notify(
        m->converter->scene, error,
        "The texture \"%s\" is %s, which is left out; export the file as glTF to "
        "keep that.",
        path, set > 1 ? "on a third or later UV set" : "turned");
}

/* From the first of two slots that has a file: Phong's, and that of the physical materials. */
static gait_status write_texture(const material *m, gt_tree_node *owner, const char *key,
                                 enum aiTextureType phong, enum aiTextureType physical,
                                 gait_error *error) {
    gt_converter *converter = m->converter;
    gt_tree *tree = &converter->writer.tree;
    const enum aiTextureType types[] = {phong, physical};
    for (int i = 0; i < GT_COUNT(types); i++) {
        struct aiString path;
        int texture;
        if (converter->assimp.text(m->source, AI_MATKEY_TEXTURE(types[i], 0), &path) !=
                aiReturn_SUCCESS ||
            path.length == 0)
            continue;
        GT_TRY(gt_fbx_texture(converter, path.data, &texture, error));
        if (texture == GAIT_NONE) continue;
        gt_tree_node *json = gt_tree_open(tree, owner, key, GT_JSON_OBJECT);
        gt_tree_set_whole(tree, json, "index", texture);
        return write_mapping(m, types[i], path.data, json, error);
    }
    return GAIT_OK;
}

/* A texture takes the place of its colour in FBX, and is multiplied by it in glTF. */
static void read_colour(const material *m, const char *key, unsigned type, unsigned index,
                        bool textured, float colour[3]) {
    read_numbers(m, key, type, index, colour, 3);
    if (textured) colour[0] = colour[1] = colour[2] = 1;
}

static void write_factors(const material *m, gt_tree_node *json, gt_tree_node *surface) {
    gt_tree *tree = &m->converter->writer.tree;
    float base[4] = {1, 1, 1, 1}, glow[3] = {0, 0, 0}, shininess = 0;
    bool has_base = gt_tree_get(surface, "baseColorTexture");
    read_colour(m, AI_MATKEY_COLOR_DIFFUSE, has_base, base);
    read_colour(m, AI_MATKEY_COLOR_EMISSIVE, gt_tree_get(json, "emissiveTexture"), glow);
    read_numbers(m, AI_MATKEY_OPACITY, &base[3], 1);
    read_numbers(m, AI_MATKEY_SHININESS, &shininess, 1);
    /* Exporters disagree about which end of the transparency is clear; none means invisible. */
    if (base[3] <= 0) base[3] = 1;
    struct aiString path;
    bool cut_out = has_base &&
                   m->converter->assimp.text(m->source, AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0),
                                             &path) == aiReturn_SUCCESS;
    if (base[3] < 1 || cut_out)
        gt_tree_set_text(tree, json, "alphaMode", base[3] < 1 ? "BLEND" : "MASK");
    write_colour(tree, surface, "baseColorFactor", base, 4);
    write_colour(tree, json, "emissiveFactor", glow, 3);
    /* The roughness whose highlight is as wide as that of this Blinn-Phong exponent. */
    double roughness = sqrt(sqrt(2 / (gt_max(shininess, 0) + 2)));
    gt_tree_set(tree, surface, "roughnessFactor", gt_tree_float(tree, (float)roughness));
    gt_tree_set_whole(tree, surface, "metallicFactor", 0);
}

static gait_status write_material(const material *m, gt_tree_node *json, gait_error *error) {
    gt_tree *tree = &m->converter->writer.tree;
    struct aiString name;
    if (m->converter->assimp.text(m->source, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS)
        gt_write_name(tree, json, NULL, name.data);
    gt_tree_node *surface = gt_tree_open(tree, json, "pbrMetallicRoughness", GT_JSON_OBJECT);
    GT_TRY(write_texture(m, surface, "baseColorTexture", aiTextureType_DIFFUSE,
                         aiTextureType_BASE_COLOR, error));
    GT_TRY(write_texture(m, json, "normalTexture", aiTextureType_NORMALS,
                         aiTextureType_NORMAL_CAMERA, error));
    GT_TRY(write_texture(m, json, "emissiveTexture", aiTextureType_EMISSIVE,
                         aiTextureType_EMISSION_COLOR, error));
    GT_TRY(write_texture(m, json, "occlusionTexture", aiTextureType_LIGHTMAP,
                         aiTextureType_AMBIENT_OCCLUSION, error));
    write_factors(m, json, surface);
    return GAIT_OK;
}

gait_status gt_fbx_write_materials(gt_converter *converter, gait_error *error) {
    gt_tree *tree = &converter->writer.tree;
    const struct aiScene *source = converter->source;
    converter->uv_sets = GT_ARENA_NEW(converter->arena, int, source->mNumMaterials);
    if (!converter->uv_sets) return GT_NO_MEMORY(error);
    for (unsigned i = 0; i < source->mNumMaterials && source->mNumMeshes > 0; i++) {
        gt_tree_node *list = gt_tree_open(tree, converter->writer.root, "materials", GT_JSON_ARRAY);
        material m = {converter, source->mMaterials[i], &converter->uv_sets[i]};
        GT_TRY(write_material(&m, gt_tree_push(tree, list, gt_tree_object(tree)), error));
    }
    return GAIT_OK;
}
