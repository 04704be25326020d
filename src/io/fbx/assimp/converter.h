/* From assimp's reading of an FBX file to a GLB in metres, with +Y up. Nodes, skins and takes go
 * through a scene; meshes and materials, which a scene does not hold, straight into the writer. */
#ifndef GT_IO_FBX_ASSIMP_CONVERTER_H
#define GT_IO_FBX_ASSIMP_CONVERTER_H

#include "io/gltf/writer.h"

#include <assimp/scene.h>

/* The functions of assimp that are needed once a file is imported. */
typedef struct gt_assimp {
    aiReturn (*floats)(const struct aiMaterial *, const char *, unsigned, unsigned, ai_real *,
                       unsigned *);
    aiReturn (*text)(const struct aiMaterial *, const char *, unsigned, unsigned,
                     struct aiString *);
} gt_assimp;

typedef struct gt_fbx_node {
    const struct aiNode *source;
    int skin;     /* of its meshes, or GAIT_NONE */
    bool sparse;  /* it has keys far apart */
    bool chained; /* its keys take its pivots into account */
} gt_fbx_node;

typedef struct gt_converter {
    const gt_input *input;
    gt_arena *arena;
    gt_assimp assimp;
    const struct aiScene *source;
    const struct aiScene *unfolded; /* the same with pivots as nodes, once that is needed */
    double metres;                  /* in one of the file's units */
    gt_quat turn;                   /* from the file's axes to glTF's; it goes into the top nodes */
    gait_scene *scene;
    gt_fbx_node *nodes; /* as the scene numbers them: depth first */
    int node_count;     /* of those; the scene may end with one more, above several top joints */
    int last_found;
    gt_writer writer;
    int *uv_sets;           /* by material: how many its textures need */
    gt_tree_node *textures; /* what became of each image's path */
} gt_converter;

/* Opens assimp, sets `assimp`, and imports the file with its pivots as nodes or folded away. */
gait_status gt_fbx_import(gt_converter *converter, bool unfold, const struct aiScene **scene,
                          gait_error *error);

/* A number in assimp's metadata, or `otherwise`. */
double gt_fbx_number(const struct aiMetadata *metadata, const char *key, double otherwise);

/* The node of that name, or GAIT_NONE. */
int gt_fbx_find_node(gt_converter *converter, const char *name);

/* With its translation in metres. */
gt_affine gt_fbx_affine(const gt_converter *converter, const struct aiMatrix4x4 *matrix);

static inline gt_vec gt_fbx_vec(struct aiVector3D v) {
    return (gt_vec){v.x, v.y, v.z};
}

/* Brought into the range from 0 to 1. */
static inline float gt_fbx_share(float number) {
    return number > 1 ? 1 : number > 0 ? number : 0;
}

/* assimp takes its transforms apart in floats, which leaves a scale of 1 a few bits off. */
static inline gt_vec gt_fbx_tidy_scale(gt_vec scale) {
    const double rounding = 1e-5;
    const gt_vec one = {1, 1, 1};
    return gt_vec_distance(scale, one) < rounding ? one : scale;
}

/* The steps, in their order. */
gait_status gt_fbx_add_nodes(gt_converter *converter, gait_error *error);
gait_status gt_fbx_add_takes(gt_converter *converter, gait_error *error);
gait_status gt_fbx_add_skins(gt_converter *converter, gait_error *error);
gait_status gt_fbx_warn(gt_converter *converter, gait_error *error);
gait_status gt_fbx_write_materials(gt_converter *converter, gait_error *error);
gait_status gt_fbx_write_meshes(gt_converter *converter, gait_error *error);

/* A track with no keys yet. */
static inline gt_track gt_fbx_track(int node, int property) {
    return (gt_track){.width = gt_property_width(property),
                      .node = node,
                      .property = property,
                      .origin = GAIT_NONE};
}

/* Sets a key's value to the track's one of the parts. */
void gt_fbx_set_key(gt_track *track, int key, const gt_trs *parts);

/* A channel's keys. A property that it lacks gets a track with none. */
gait_status gt_fbx_read_channel(gt_converter *converter, const struct aiAnimation *take,
                                const struct aiNodeAnim *channel, int node,
                                gt_track tracks[GT_PROPERTIES], gait_error *error);

#define GT_FBX_LINK_MARK                                                                           \
    "_$AssimpFbx$_" /* between a node's name and that of a link of its chain                       \
                     */

/* The same for a node with pivots, whose links have the channels. */
gait_status gt_fbx_read_chain(gt_converter *converter, const struct aiAnimation *take, int node,
                              gt_track tracks[GT_PROPERTIES], gait_error *error);

/* The texture of an image's path; GAIT_NONE, with a notice, if the image cannot be had. */
gait_status gt_fbx_texture(gt_converter *converter, const char *path, int *texture,
                           gait_error *error);

/* Whether a mesh has triangles. Points and lines, such as a rig's control curves, are left out. */
static inline bool gt_fbx_is_solid(const struct aiMesh *mesh) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3) return true;
    return false;
}

/* Gives a primitive a solid mesh's vertices, triangles and blend shapes. `skin` may be NULL. */
gait_status gt_fbx_write_vertices(gt_converter *converter, const struct aiMesh *mesh,
                                  const gt_skin *skin, gt_tree_node *primitive, gait_error *error);

enum { GT_FBX_INFLUENCES = 8 }; /* kept for a vertex: two of glTF's sets, all that engines read */

typedef struct gt_influences {
    float weights[GT_FBX_INFLUENCES]; /* falling, and summing to 1 */
    uint16_t joints[GT_FBX_INFLUENCES];
} gt_influences;

/* Fills one zeroed item for each of the mesh's vertices. */
void gt_fbx_weigh(gt_converter *converter, const struct aiMesh *mesh, const gt_skin *skin,
                  gt_influences *vertices);

#endif
