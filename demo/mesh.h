/* The mannequin's surface: smooth shells over darker joints, as on an artist's lay figure. */
#ifndef DEMO_MESH_H
#define DEMO_MESH_H

#include "body.h"

typedef enum hero_paint { HERO_SHELL, HERO_JOINT, HERO_TRIM, HERO_PAINTS } hero_paint;

enum { MAX_VERTICES = 10000 };

/* Joints are the skin's: a node less HERO_HIPS. Triangles are sorted by paint. */
typedef struct hero_mesh {
    gait_vec3 positions[MAX_VERTICES], normals[MAX_VERTICES];
    uint16_t joints[MAX_VERTICES][4];
    float weights[MAX_VERTICES][4];
    uint16_t corners[6 * MAX_VERTICES];
    int vertex_count, corner_count;
    int paint_starts[HERO_PAINTS + 1]; /* in `corners` */
} hero_mesh;

/* Fills a zeroed mesh. */
void hero_model(hero_mesh *mesh);

#endif
