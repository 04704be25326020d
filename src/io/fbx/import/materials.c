/* FBX's Phong materials, as the nearest of glTF's. */
#include "io/fbx/import/importer.h"

typedef struct material_writer {
    gt_fbx_importer *importer;
    const gt_fbx_object *object;
    const gt_fbx_geometry *geometry;
} material_writer;

/* The properties that a map may be connected to: Phong's, and then those of the physical materials
 * of Maya and 3ds Max, without their prefix, such as "Maya|". */
static const char *const COLOUR_SLOTS[] = {"DiffuseColor", "baseColor", "TEX_color_map",
                                           "base_color_map", NULL};
static const char *const NORMAL_SLOTS[] = {"NormalMap", "normalCamera", "TEX_normal_map",
                                           "bump_map",  "norm_map",     NULL};
static const char *const EMISSION_SLOTS[] = {"EmissiveColor",
                                             "EmissiveFactor",
                                             "emissionColor",
                                             "TEX_emissive_map",
                                             "emission_map",
                                             "emit_color_map",
                                             NULL};
static const char *const OCCLUSION_SLOTS[] = {"TEX_ao_map", "ao_map", NULL};
static const char *const OPACITY_SLOTS[] = {"TransparentColor", "TransparencyFactor", "opacity_map",
                                            NULL};

/* Of a layered texture, the first layer counts. */
static const gt_fbx_object *find_texture(const material_writer *m, const char *const *slots) {
    const gt_fbx_graph *graph = &m->importer->graph;
    for (; *slots; slots++) {
        for (const gt_fbx_link *link = m->object->sources; link; link = link->next) {
            const char *bar = strrchr(link->property, '|');
            if (!gt_fbx_equal(bar ? bar + 1 : link->property, *slots)) continue;
            if (gt_fbx_is(link->object, "Texture")) return link->object;
            if (gt_fbx_is(link->object, "LayeredTexture"))
                return gt_fbx_source(graph, link->object, "Texture");
        }
    }
    return NULL;
}

static void write_tiling(const material_writer *m, const gt_fbx_object *texture,
                         gt_tree_node *json) {
    static const char name[] = "KHR_texture_transform";
    const gt_fbx_graph *graph = &m->importer->graph;
    gt_writer *writer = &m->importer->writer;
    gt_tree *tree = &writer->tree;
    gt_vec offset = gt_fbx_vector(graph, texture, "Translation", (gt_vec){0, 0, 0});
    gt_vec scale = gt_fbx_vector(graph, texture, "Scaling", (gt_vec){1, 1, 1});
    if (offset.x == 0 && offset.y == 0 && scale.x == 1 && scale.y == 1) return;
    /* Blender writes the size of a tile, where the others write how many there are. */
    if (scale.x != 0 && scale.y != 0 && graph->is_from_blender)
        scale = (gt_vec){1 / scale.x, 1 / scale.y, 1};
    gt_tree_node *extensions = gt_tree_open(tree, json, "extensions", GT_JSON_OBJECT);
    gt_tree_node *tiling = gt_tree_open(tree, extensions, name, GT_JSON_OBJECT);
    /* FBX's v runs up, and glTF's down. */
    gt_tree_set(tree, tiling, "offset",
                gt_tree_doubles(tree, (double[]){offset.x, 1 - scale.y - offset.y}, 2));
    gt_tree_set(tree, tiling, "scale", gt_tree_doubles(tree, (double[]){scale.x, scale.y}, 2));
    gt_tree_node *used = gt_tree_open(tree, writer->root, "extensionsUsed", GT_JSON_ARRAY);
    if (gt_tree_count(used) == 0) gt_tree_push(tree, used, gt_tree_text(tree, name));
}

/* The index of the UV set that a texture names. An unknown name means the first. */
static int find_uv_set(const material_writer *m, const gt_fbx_object *texture) {
    const char *name = gt_fbx_string(&m->importer->graph, texture, "UVSet");
    int set = 0;
    GT_FBX_EACH (layer, m->geometry->object->record, "LayerElementUV") {
        if (*name && gt_fbx_equal(name, gt_fbx_text(gt_fbx_child(layer, "Name"), 0))) return set;
        set++;
    }
    return 0;
}

static gait_status write_map(const material_writer *m, gt_tree_node *owner, const char *key,
                             const gt_fbx_object *texture) {
    const double rounding = 1e-4; /* Degrees. */
    gt_tree *tree = &m->importer->writer.tree;
    int index = GAIT_NONE;
    if (texture) GT_TRY(gt_fbx_write_texture(m->importer, texture, &index));
    if (index == GAIT_NONE) return GAIT_OK;
    gt_tree_node *json = gt_tree_open(tree, owner, key, GT_JSON_OBJECT);
    gt_tree_set_whole(tree, json, "index", index);
    int set = find_uv_set(m, texture);
    if (set == 1) gt_tree_set_whole(tree, json, "texCoord", 1);
    m->object->material->uv_sets = gt_imax(m->object->material->uv_sets, set == 1 ? 2 : 1);
    write_tiling(m, texture, json);
    /* Exporters disagree about a rotation's unit, sign and centre. */
    gt_vec rotation = gt_fbx_vector(&m->importer->graph, texture, "Rotation", (gt_vec){0, 0, 0});
    if (fabs(rotation.z) <= rounding && set < GT_FBX_UV_SETS) return GAIT_OK;
    return GT_FBX_NOTIFY(m->importer, "The texture \"%s\" is %s, which is left out.", texture->name,
                         set < GT_FBX_UV_SETS ? "rotated" : "on a third or later UV set");
}

static gt_vec read_colour(const material_writer *m, const char *colour, const char *factor,
                          double grey) {
    const gt_fbx_graph *graph = &m->importer->graph;
    return gt_vec_scale(gt_fbx_vector(graph, m->object, colour, (gt_vec){grey, grey, grey}),
                        gt_fbx_scalar(graph, m->object, factor, 1));
}

static double read_opacity(const material_writer *m) {
    gt_vec clear = read_colour(m, "TransparentColor", "TransparencyFactor", 0);
    double opacity = gt_fbx_scalar(&m->importer->graph, m->object, "Opacity",
                                   1 - (clear.x + clear.y + clear.z) / 3);
    /* Exporters disagree about which end of the transparency is clear; none means invisible. */
    return opacity > 0 ? opacity : 1;
}

static gt_tree_node *colour_json(gt_tree *tree, gt_vec colour, double alpha, int count) {
    const float parts[] = {(float)gt_clamp(colour.x, 0, 1), (float)gt_clamp(colour.y, 0, 1),
                           (float)gt_clamp(colour.z, 0, 1), (float)gt_clamp(alpha, 0, 1)};
    return gt_tree_floats(tree, parts, count);
}

static void write_factors(const material_writer *m, gt_tree_node *json, gt_tree_node *surface) {
    const gt_fbx_graph *graph = &m->importer->graph;
    gt_tree *tree = &m->importer->writer.tree;
    /* A texture takes the place of its colour in FBX, and is multiplied by it in glTF. */
    const gt_vec white = {1, 1, 1};
    bool has_base = gt_tree_get(surface, "baseColorTexture");
    bool has_emission = gt_tree_get(json, "emissiveTexture");
    gt_vec base = has_base ? white : read_colour(m, "DiffuseColor", "DiffuseFactor", 1);
    gt_vec emission = has_emission ? white : read_colour(m, "EmissiveColor", "EmissiveFactor", 0);
    double opacity = read_opacity(m);
    if (opacity < 1 || (has_base && find_texture(m, OPACITY_SLOTS)))
        gt_tree_set_text(tree, json, "alphaMode", opacity < 1 ? "BLEND" : "MASK");
    gt_tree_set(tree, surface, "baseColorFactor", colour_json(tree, base, opacity, 4));
    gt_tree_set(tree, json, "emissiveFactor", colour_json(tree, emission, 1, 3));
    /* The roughness whose highlight is as wide as that of this Blinn-Phong exponent. */
    double shininess = gt_fbx_scalar(graph, m->object, "ShininessExponent",
                                     gt_fbx_scalar(graph, m->object, "Shininess", 0));
    if (gt_equal_ignoring_case(gt_fbx_text(gt_fbx_child(m->object->record, "ShadingModel"), 0),
                               "lambert"))
        shininess = 0;
    double roughness = sqrt(sqrt(2 / (gt_max(shininess, 0) + 2)));
    gt_tree_set(tree, surface, "roughnessFactor", gt_tree_float(tree, (float)roughness));
    gt_tree_set_whole(tree, surface, "metallicFactor", 0);
}

gait_status gt_fbx_write_material(gt_fbx_importer *importer, gt_fbx_object *object,
                                  const gt_fbx_geometry *geometry,
                                  const gt_fbx_object *polygon_texture) {
    if (object->material) return GAIT_OK;
    gt_tree *tree = &importer->writer.tree;
    material_writer m = {importer, object, geometry};
    GT_FBX_NEW(importer->file, object->material, 1);
    gt_tree_node *json = gt_fbx_append(&importer->writer, "materials", &object->material->index);
    gt_write_name(tree, json, NULL, object->name);
    gt_tree_node *surface = gt_tree_open(tree, json, "pbrMetallicRoughness", GT_JSON_OBJECT);
    const gt_fbx_object *colour = find_texture(&m, COLOUR_SLOTS);
    GT_TRY(write_map(&m, surface, "baseColorTexture", colour ? colour : polygon_texture));
    GT_TRY(write_map(&m, json, "normalTexture", find_texture(&m, NORMAL_SLOTS)));
    GT_TRY(write_map(&m, json, "emissiveTexture", find_texture(&m, EMISSION_SLOTS)));
    GT_TRY(write_map(&m, json, "occlusionTexture", find_texture(&m, OCCLUSION_SLOTS)));
    write_factors(&m, json, surface);
    return GAIT_OK;
}
