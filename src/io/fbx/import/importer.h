/* From FBX objects to a GLB in metres, with +Y up. Nodes and skins go through a draft scene.
 * Meshes, materials and clips go straight into the glTF writer's JSON. */
#ifndef GT_IO_FBX_IMPORT_IMPORTER_H
#define GT_IO_FBX_IMPORT_IMPORTER_H

#include "io/fbx/import/geometry.h"
#include "io/fbx/import/transform.h"
#include "io/gltf/writer.h"

typedef struct gt_fbx_importer {
    const gt_input *input;
    gt_fbx_file *file;
    gt_fbx_graph graph;
    gt_fbx_take *takes;
    gt_fbx_space space;
    gt_fbx_node *nodes; /* Depth first, and numbered as in the draft, where helpers follow them. */
    int node_count;
    gait_scene *draft;
    gait_scene *result; /* The scene that is being loaded, which receives the notices. */
    gt_writer writer;
    gt_tree_node *textures; /* By an image's path: its texture's index, or false if it has none. */
    gt_tree_node *videos; /* By an image's path or name: the index of the object that embeds it. */
} gt_fbx_importer;

#define GT_FBX_NOTIFY(importer, ...)                                                               \
    gt_scene_notify((importer)->result, (importer)->file->error, __VA_ARGS__)

/* The steps, in their order. */
gait_status gt_fbx_add_nodes(gt_fbx_importer *importer);
gait_status gt_fbx_read_geometry(gt_fbx_importer *importer);
gait_status gt_fbx_add_skins(gt_fbx_importer *importer);
gait_status gt_fbx_write_meshes(gt_fbx_importer *importer);
gait_status gt_fbx_correct_ranges(gt_fbx_importer *importer);
gait_status gt_fbx_write_clips(gt_fbx_importer *importer);

/* Parts of gt_fbx_read_geometry. */
gait_status gt_fbx_read_shapes(gt_fbx_importer *importer, gt_fbx_geometry *geometry);
gait_status gt_fbx_read_weights(gt_fbx_importer *importer, gt_fbx_geometry *geometry);

typedef struct gt_fbx_material {
    int index;   /* The material's index in the glTF. */
    int uv_sets; /* The number of UV sets that its textures need. */
} gt_fbx_material;

/* Sets `object->material`, unless that is done. Textures name their UV set, so they need a
 * geometry. Before version 7 the colour texture belongs to the polygons, and is passed here; it may
 * be NULL. */
gait_status gt_fbx_write_material(gt_fbx_importer *importer, gt_fbx_object *object,
                                  const gt_fbx_geometry *geometry,
                                  const gt_fbx_object *polygon_texture);

/* Embeds a Texture's image, once. `index` is GAIT_NONE, with a notice, if it cannot be had. */
gait_status gt_fbx_write_texture(gt_fbx_importer *importer, const gt_fbx_object *texture,
                                 int *index);

/* Appends an object to one of the glTF's top arrays, such as "meshes". `index` may be NULL. */
static inline gt_tree_node *gt_fbx_append(gt_writer *writer, const char *array, int *index) {
    gt_tree_node *list = gt_tree_open(&writer->tree, writer->root, array, GT_JSON_ARRAY);
    if (index) *index = gt_tree_count(list);
    return gt_tree_push(&writer->tree, list, gt_tree_object(&writer->tree));
}

/* Steps of work to count for an accessor, whose JSON costs more than a few numbers in it. */
enum { GT_FBX_ACCESSOR_COST = 256 };

/* Adds an accessor, and makes a member refer to it. */
static inline void gt_fbx_link_numbers(gt_writer *writer, gt_tree_node *owner, const char *key,
                                       gt_numbers numbers) {
    gt_slots_link(&writer->tree, &writer->accessors, owner, key,
                  gt_writer_add_accessor(writer, numbers));
}

#endif
