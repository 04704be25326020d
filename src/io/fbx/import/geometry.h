/* A mesh as FBX holds it: points, polygons whose corners refer to them, and layers of attributes.
 * Skin weights and blend shapes belong to the points. */
#ifndef GT_IO_FBX_IMPORT_GEOMETRY_H
#define GT_IO_FBX_IMPORT_GEOMETRY_H

#include "core/affine.h"
#include "io/fbx/animation/bake.h"

enum {
    /* The most UV sets that are kept: one for textures, one for a light map. */
    GT_FBX_UV_SETS = 2,
    /* The most joints that are kept for a point. They fill two glTF sets, and engines read no
     * more. */
    GT_FBX_INFLUENCES = 8
};

/* What an attribute has one value for. */
typedef enum gt_fbx_mapping {
    GT_FBX_BY_CORNER,
    GT_FBX_BY_POINT,
    GT_FBX_BY_POLYGON,
    GT_FBX_BY_MESH
} gt_fbx_mapping;

typedef struct gt_fbx_attribute {
    const char *name;
    gt_fbx_array values;  /* Empty if the mesh lacks the attribute. */
    gt_fbx_array indices; /* Into the values. Empty if those are in order. */
    gt_fbx_mapping mapping;
    int width;
} gt_fbx_attribute;

/* A point's joints, as node indices. The weights fall, and sum to 1. */
typedef struct gt_fbx_influences {
    float weights[GT_FBX_INFLUENCES];
    uint16_t nodes[GT_FBX_INFLUENCES];
} gt_fbx_influences;

/* A node's joint index and inverse bind matrix in one skin. */
typedef struct gt_fbx_binding {
    gt_affine inverse_bind;
    int skin, joint;
    struct gt_fbx_binding *next; /* The same node's binding in another skin. */
} gt_fbx_binding;

/* A bone that deforms a mesh. */
typedef struct gt_fbx_cluster {
    struct gt_fbx_node *bone;
    gt_affine inverse_bind;
    const gt_fbx_binding *binding;
    struct gt_fbx_cluster *next;
} gt_fbx_cluster;

/* One morph target: offsets for some of the points. */
typedef struct gt_fbx_shape {
    const char *name;
    gt_fbx_array points, offsets;
    double percent; /* The channel's value at which it is fully applied. */
} gt_fbx_shape;

/* A slider that blends in one shape, or passes through in-betweens on its way there. */
typedef struct gt_fbx_channel {
    const gt_fbx_object *owner; /* The object that has the slider as a property. */
    const char *property;
    gt_fbx_property percent;
    gt_fbx_shape *shapes; /* By increasing percent. */
    int shape_count;
    struct gt_fbx_channel *next;
} gt_fbx_channel;

typedef struct gt_fbx_geometry {
    const gt_fbx_object *object;
    struct gt_fbx_node *owner; /* The first node that shows it. */
    gt_fbx_array coordinates;  /* The x, y and z of each point. */
    int *corners;              /* For each polygon corner, the index of its point. */
    /* For each polygon, its first corner. One more item holds the number of corners. */
    int *polygon_starts;
    int point_count, polygon_count, triangle_count;
    gt_fbx_attribute normals, colours, uvs[GT_FBX_UV_SETS], materials, textures;
    gt_fbx_cluster *clusters;
    gt_fbx_influences *influences; /* By point. NULL without a skin. */
    int skin;                      /* In the draft, or GAIT_NONE. */
    gt_fbx_channel *channels;
    int shape_count; /* The number of shapes in all channels. */
    int mesh;        /* The glTF mesh that was written for the owner. */
} gt_fbx_geometry;

static inline gt_vec gt_fbx_vec_at(const double *coordinates, int index) {
    const double *v = coordinates + 3 * (size_t)index;
    return (gt_vec){v[0], v[1], v[2]};
}

/* The numbers of an attribute at a polygon's corner, or NULL if it has none there. */
static inline const double *gt_fbx_attribute_at(const gt_fbx_geometry *geometry,
                                                const gt_fbx_attribute *attribute, int polygon,
                                                int corner) {
    if (attribute->values.count == 0) return NULL;
    int index = attribute->mapping == GT_FBX_BY_CORNER    ? corner
                : attribute->mapping == GT_FBX_BY_POINT   ? geometry->corners[corner]
                : attribute->mapping == GT_FBX_BY_POLYGON ? polygon
                                                          : 0;
    if (attribute->indices.count > 0) {
        if (index >= attribute->indices.count) return NULL;
        index = gt_fbx_index(attribute->indices.items[index], attribute->values.count);
    }
    if (index < 0 || (index + 1) * attribute->width > attribute->values.count) return NULL;
    return attribute->values.items + (size_t)index * (size_t)attribute->width;
}

/* Cuts a polygon of n corners into n - 2 triangles, and writes their corners. `scratch` has room
 * for 2 n numbers. Returns the number of steps that it took. */
uint64_t gt_fbx_triangulate(const gt_fbx_geometry *geometry, int polygon, int *scratch,
                            int *triangles);

/* Makes the channels' properties those of the current take, or those at rest if there is none. */
void gt_fbx_bind_channels(const gt_fbx_graph *graph, gt_fbx_geometry *geometry);

/* Writes the weight of each of a geometry's shapes. It is the `evaluate` of a gt_fbx_function. */
void gt_fbx_shape_weights_at(const void *geometry, double time, double *weights);

#endif
