/* The state that the files in write/ share: a copy of the source document's JSON, which they update
 * from the scene.
 *
 * Editing keyframes adds and removes accessors and buffer views. An unknown extension may hold
 * indices into those arrays, so no item that it could refer to is renumbered. */
#ifndef GT_IO_GLTF_WRITER_H
#define GT_IO_GLTF_WRITER_H

#include "io/gltf/document.h"
#include "io/json/tree.h"

/* What happens to one of the source's accessors or buffer views. */
typedef enum gt_slot_state {
    GT_PINNED, /* It keeps its index. */
    /* It held only keyframes or inverse binds, and nothing refers to it yet, so its index is
     * free. */
    GT_UNUSED,
    /* It holds such data and is in use. It may move, as all references to it are known. */
    GT_LINKED
} gt_slot_state;

/* The output's accessors, or its buffer views. Until final indices are assigned, an item is known
 * by an id. That is its index in the source, or for an added item a number after those. */
typedef struct gt_slots {
    unsigned char *states; /* A gt_slot_state for each of the source's items. */
    int source_count;
    gt_tree_node *added; /* An array of the new items. */
    gt_tree_node *links; /* An array of the JSON numbers that hold ids. */
} gt_slots;

typedef struct gt_writer {
    gt_arena *arena;
    const gait_scene *scene;
    const gt_gltf_document *source; /* An empty document if the scene did not come from a glTF. */
    gt_tree tree;
    gt_tree_node *root;
    gt_slots accessors, views;
    /* By view: whether anything but an accessor may read it. */
    bool *keep_whole;
    bool has_unknown_extensions; /* Whether the source has unknown extensions. */
    bool portable;               /* See gait_save_options. */
    gt_keys *converted;          /* See gt_gltf_write. */
    /* By animation: whether the motion format applies to it. NULL means that it applies to all. */
    bool *formatted;
    /* The URI of the source's folder relative to the output's, or NULL if either is not on disk. */
    const char *source_folder_uri;
    struct gt_piece *pieces; /* The byte ranges of the output's buffer, as a linked list. */
    uint64_t buffer_size, fallback_size;
} gt_writer;

/* Starts a writer: copies the source's JSON, and writes the scene's nodes and skins into it. */
gait_status gt_writer_begin(gt_writer *writer, gt_arena *arena, const gait_scene *scene,
                            gait_error *error);

/* Finishes a writer: lays out the binary data and assembles a GLB. */
gait_status gt_writer_glb(gt_writer *writer, gt_bytes *file, gait_error *error);

/* Appends bytes to the output's buffer, and points "buffer", "byteOffset" and "byteLength" of
 * `json` at them. The bytes are not copied until the end, so they must stay valid. */
void gt_writer_put(gt_writer *writer, gt_tree_node *json, gt_bytes bytes);

/* Adds a buffer view of bytes that must stay valid. `target` may be 0. Returns its id. */
int gt_writer_add_view(gt_writer *writer, gt_bytes bytes, int target);

/* The contents of a new accessor. */
typedef struct gt_numbers {
    const void *data; /* Must stay valid until the writer finishes. */
    size_t count;     /* The number of elements. */
    int width;        /* Components in an element: 1 to 4, 9 or 16. */
    gt_component component;
    int target;   /* The buffer view's "target", or 0. */
    bool bounded; /* Whether to write "min" and "max". Only for floats. */
} gt_numbers;

/* Adds an accessor with a view of its own. Returns its id. */
int gt_writer_add_accessor(gt_writer *writer, gt_numbers numbers);

/* The media type of an image that glTF or one of its extensions can hold, or else NULL. */
const char *gt_image_type(gt_bytes image);

/* Embeds an image in the buffer. The bytes must stay valid and have a known media type. */
void gt_writer_embed(gt_writer *writer, gt_tree_node *image, gt_bytes bytes);

/* Sets a member to refer to an item. gt_write_data later replaces the id with the final index. */
void gt_slots_link(gt_tree *tree, gt_slots *slots, gt_tree_node *object, const char *key, int id);

/* Copies everything that gt_writer_put was given into the output's buffer. */
void gt_writer_fill_buffer(const gt_writer *writer, unsigned char *buffer);

/* Rounds a size up to the four-byte alignment that glTF requires. */
static inline uint64_t gt_gltf_padded(uint64_t size) {
    return (size + 3) / 4 * 4;
}

/* The steps of writing, in order. */
gait_status gt_classify_slots(gt_writer *writer, gait_error *error);
void gt_write_nodes(gt_writer *writer);
void gt_write_skins(gt_writer *writer);
gait_status gt_write_animations(gt_writer *writer, gait_motion_format format, gait_error *error);
gait_status gt_write_images(gt_writer *writer, const char *path_to_source, bool embed,
                            gait_error *error);
gait_status gt_write_data(gt_writer *writer, gait_error *error);
void gt_write_unknown_extensions(gt_writer *writer);

/* Whether a quaternion is close enough to unit length for the glTF validator. */
bool gt_is_unit_rotation(const float *q);

/* Sets or removes "name", unless it equals the name in `source`, which may be NULL. */
void gt_write_name(gt_tree *tree, gt_tree_node *json, const gt_json *source, const char *name);

#endif
