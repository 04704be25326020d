/* Writes some of a mesh's polygons as one glTF primitive. */
#ifndef GT_IO_FBX_IMPORT_PRIMITIVE_H
#define GT_IO_FBX_IMPORT_PRIMITIVE_H

#include "io/fbx/import/importer.h"

/* Corners of one point that have the same attributes become one vertex. */
typedef struct gt_fbx_vertex {
    struct {
        float normal[3], uvs[GT_FBX_UV_SETS][2], colour[4];
    } attributes;
    int point;
    int earlier; /* 1 + the index of the vertex before it with the same point, or 0. */
} gt_fbx_vertex;

/* What the primitives of a mesh share. */
typedef struct gt_fbx_mesher {
    gt_fbx_importer *importer;
    const gt_fbx_geometry *geometry;
    gt_affine to_node; /* From the points' coordinates to the node's space, in metres. */
    gt_affine normals_to_node;
    bool mirrors; /* Whether that transform would turn the faces inside out. */
    int *latest;  /* By point: 1 + the index of its last vertex in this primitive, or 0. */
    int *scratch; /* For one polygon's triangles. */
    gt_fbx_vertex *vertices;
    int vertex_count, vertex_capacity;
} gt_fbx_mesher;

gait_status gt_fbx_start_mesher(gt_fbx_mesher *mesher, gt_fbx_importer *importer,
                                const gt_fbx_node *node);

/* The polygons are a list that starts at `first`, and goes on through `next` until GAIT_NONE.
 * `uv_sets` is how many the primitive's material needs. */
gait_status gt_fbx_write_primitive(gt_fbx_mesher *mesher, int first, const int *next, int uv_sets,
                                   gt_tree_node *json);

#endif
