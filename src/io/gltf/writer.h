/* A glTF on its way out: a copy of the source document, brought up to date with the scene.
 *
 * Keyframes come and go, and their accessors and views with them. But extensions that gait does not
 * know may hold indices into those lists, so nothing is renumbered that they could mean. */
#ifndef GT_IO_GLTF_WRITER_H
#define GT_IO_GLTF_WRITER_H

#include "io/gltf/document.h"
#include "io/json/tree.h"

/* What becomes of one of the source's accessors or views. */
typedef enum gt_fate {
    GT_PINNED, /* keeps its index */
    GT_DEAD,   /* held only keyframes or binds, and nothing links to it yet: its place is free */
    GT_LINKED  /* the same, but in use; it may move, as all links to it are known */
} gt_fate;

/* The accessors or the views. Until they are placed, an item goes by an id: its index in the
 * source, or for an added one, a number after those. */
typedef struct gt_slots {
    unsigned char *fates; /* a gt_fate for each of the source's */
    int source_count;
    gt_tree_node *added; /* an array of the new items */
    gt_tree_node *links; /* an array of the numbers in the document that hold ids */
} gt_slots;

typedef struct gt_writer {
    gt_arena *arena;
    const gait_scene *scene;
    const gt_document *source; /* an empty one for a scene that came from no glTF */
    gt_tree tree;
    gt_tree_node *root;
    gt_slots accessors, views;
    bool *held;              /* by view: more than accessors may read it, so it stays whole */
    bool has_unknown;        /* extensions */
    bool portable;           /* as in gait_save_options */
    gt_keys *converted;      /* see gt_gltf_write */
    bool *formatted;         /* by animation: the motion format applies to it. NULL: to all. */
    const char *way;         /* the URI of the source's folder, seen from the output's */
    struct gt_piece *pieces; /* of the output's buffer */
    uint64_t buffer_size, fallback_size;
} gt_writer;

/* Copies the source and writes the scene's nodes and skins. */
gait_status gt_writer_begin(gt_writer *writer, gt_arena *arena, const gait_scene *scene,
                            gait_error *error);

/* Lays out the data, and gives a GLB. */
gait_status gt_writer_glb(gt_writer *writer, gt_bytes *file, gait_error *error);

/* Adds bytes, which must last, to the buffer, and sets `json`'s "buffer", "byteOffset" and
 * "byteLength" to them. */
void gt_writer_put(gt_writer *writer, gt_tree_node *json, gt_bytes bytes);

/* Adds a view of bytes that must last. `target` may be 0. Returns its id. */
int gt_writer_add_view(gt_writer *writer, gt_bytes bytes, int target);

typedef struct gt_numbers {
    const void *data; /* must last */
    size_t count;     /* elements */
    int width;        /* 1 to 4, 9 or 16 */
    gt_component component;
    int target;   /* of its view, or 0 */
    bool bounded; /* write the "min" and "max" of these floats */
} gt_numbers;

/* Adds an accessor with a view of its own. Returns its id. */
int gt_writer_add_accessor(gt_writer *writer, gt_numbers numbers);

/* The media type of an image that glTF or an extension of it can hold; else NULL. */
const char *gt_image_type(gt_bytes image);

/* Makes an image's JSON hold these bytes, which must last and have a type. */
void gt_writer_embed(gt_writer *writer, gt_tree_node *image, gt_bytes bytes);

/* Sets a member to the index that an item will have. */
void gt_slots_link(gt_tree *tree, gt_slots *slots, gt_tree_node *object, const char *key, int id);

/* Takes over an item, and returns its id. */
int gt_slots_add(gt_tree *tree, gt_slots *slots, gt_tree_node *item);

/* Makes the output's list of `kept` (by source index; NULL for the dead) and the added items, and
 * sets the links. A free place before a pinned item gets `stand_in`. */
gt_tree_node *gt_slots_place(gt_writer *writer, const gt_slots *slots, gt_tree_node *kept,
                             gt_tree_node *stand_in);

#define GT_STAND_IN_NAME "gait: unused"

/* The steps of writing, in their order. */
gait_status gt_find_fates(gt_writer *writer, gait_error *error);
void gt_write_nodes(gt_writer *writer);
void gt_write_skins(gt_writer *writer);
gait_status gt_write_animations(gt_writer *writer, gait_motion_format format, gait_error *error);
gait_status gt_write_images(gt_writer *writer, const char *path_to_source, bool embed,
                            gait_error *error);
gait_status gt_write_data(gt_writer *writer, gait_error *error);
void gt_write_unknown(gt_writer *writer);

typedef struct gt_written_times {
    const float *times;
    int count, accessor;
} gt_written_times;

enum { GT_RECENT_TIMES = 16 }; /* more lists of times than a baked clip has */

typedef struct gt_recent_times {
    gt_written_times items[GT_RECENT_TIMES];
    int count; /* ever added */
} gt_recent_times;

/* Sets a sampler's input, output and interpolation. `like` is the source's output accessor for a
 * track that moves no node; else NULL. */
void gt_write_keys(gt_writer *writer, gt_tree_node *sampler, const gt_track *track,
                   const gt_accessor *like, gt_recent_times *recent);

/* The node without a parent that a node is, or hangs from. */
int gt_top_of(const gait_scene *scene, int node);

/* Whether four floats are a rotation that a validator accepts. */
bool gt_is_unit_rotation(const float *q);

/* Sets or removes the "name", unless it is the one that `source`, which may be NULL, has. */
void gt_write_name(gt_tree *tree, gt_tree_node *json, const gt_json *source, const char *name);

#endif
