/* The objects of an FBX file: models, geometry, deformers, materials, curves and so on. They form a
 * graph, in which a source object is connected to a destination or to one of its properties. */
#ifndef GT_IO_FBX_OBJECTS_H
#define GT_IO_FBX_OBJECTS_H

#include "core/vector.h"
#include "io/fbx/records/records.h"

typedef struct gt_fbx_object gt_fbx_object;

/* One end of a connection. An object's links are in the order of the file. */
typedef struct gt_fbx_link {
    gt_fbx_object *object; /* The other end. */
    const char *property;  /* The destination's property, or "". */
    struct gt_fbx_link *next;
} gt_fbx_link;

struct gt_fbx_object {
    const gt_fbx_record *record;
    uint64_t id;
    const char *name;
    const char *type;    /* Such as "Model" or "Deformer". */
    const char *subtype; /* Such as "LimbNode" or "Cluster". */
    const gt_fbx_record *properties;
    const gt_fbx_record *defaults; /* The property template of its type. */
    gt_fbx_link *sources, *destinations;
    bool is_in_root;                  /* Whether it is connected to the scene's root. */
    struct gt_fbx_animated *animated; /* Its properties that the current take animates. */
    /* What was made of it, so that a shared object is converted once. Only the code for its type
     * touches these. */
    struct gt_fbx_node *node;
    struct gt_fbx_geometry *geometry;
    struct gt_fbx_material *material;
    struct gt_fbx_curve *curve;
};

typedef struct gt_fbx_graph {
    gt_fbx_file *file;
    gt_fbx_object *objects; /* In the order of the file. */
    int count;
    int *table; /* A hash table by id. Each slot is 1 + an object's index, or 0. */
    size_t table_size;
    gt_fbx_object settings; /* GlobalSettings. */
    double ticks_per_second, frame_rate;
    bool is_from_blender;
} gt_fbx_graph;

gait_status gt_fbx_read_graph(gt_fbx_file *file, gt_fbx_graph *graph);

/* The object that one of a record's values names, by id or by "Class::name", or NULL. */
gt_fbx_object *gt_fbx_object_named(const gt_fbx_graph *graph, const gt_fbx_record *record,
                                   int index);

/* Whether an object is of this type or subtype. */
static inline bool gt_fbx_is(const gt_fbx_object *object, const char *kind) {
    return gt_fbx_equal(object->type, kind) || gt_fbx_equal(object->subtype, kind);
}

/* The first link from `link` on whose object is of this type or subtype, or NULL. */
const gt_fbx_link *gt_fbx_find_link(const gt_fbx_graph *graph, const gt_fbx_link *link,
                                    const char *kind);

/* NOLINTBEGIN(bugprone-macro-parentheses): `link` is declared here */
#define GT_FBX_EACH_LINK(link, graph, links, kind)                                                 \
    for (const gt_fbx_link *link = gt_fbx_find_link(graph, links, kind); (link);                   \
         (link) = gt_fbx_find_link(graph, (link)->next, kind))
/* NOLINTEND(bugprone-macro-parentheses) */

/* An object's first source of this type or subtype, or NULL. */
gt_fbx_object *gt_fbx_source(const gt_fbx_graph *graph, const gt_fbx_object *object,
                             const char *kind);

/* A property's value: the object's own, else its template's, else `otherwise` or "". */
double gt_fbx_scalar(const gt_fbx_graph *graph, const gt_fbx_object *object, const char *name,
                     double otherwise);
gt_vec gt_fbx_vector(const gt_fbx_graph *graph, const gt_fbx_object *object, const char *name,
                     gt_vec otherwise);
const char *gt_fbx_string(const gt_fbx_graph *graph, const gt_fbx_object *object, const char *name);

/* Returns 3 for a user property that is a vector or a colour, 1 for any other user property, and 0
 * for one that FBX itself defines. */
int gt_fbx_user_property_width(const gt_fbx_graph *graph, const gt_fbx_object *object,
                               const char *name);

#endif
