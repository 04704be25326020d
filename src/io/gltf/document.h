/* A parsed glTF file. The scene keeps it as its origin, and saving starts from a copy of it, which
 * is how everything that gait does not use survives. */
#ifndef GT_IO_GLTF_DOCUMENT_H
#define GT_IO_GLTF_DOCUMENT_H

#include "io/formats.h"
#include "io/json/value.h"

enum {
    GT_GLB_HEADER = 12, /* Bytes of the header: magic, version and length. */
    GT_GLB_CHUNK = 8,   /* Bytes before a chunk's data: length and type. */
    GT_GLB_MAGIC = 0x46546C67,
    GT_GLB_JSON = 0x4E4F534A,
    GT_GLB_BIN = 0x004E4942
};

typedef enum gt_component {
    GT_INT8 = 5120,
    GT_UINT8 = 5121,
    GT_INT16 = 5122,
    GT_UINT16 = 5123,
    GT_UINT32 = 5125,
    GT_FLOAT = 5126
} gt_component;

typedef struct gt_buffer {
    gt_bytes bytes;   /* `data` is NULL for meshopt's fallback buffer, which has only a size. */
    const char *path; /* The resolved path of its file, or NULL. */
} gt_buffer;

typedef enum gt_meshopt_mode { GT_ATTRIBUTES, GT_TRIANGLES, GT_INDICES } gt_meshopt_mode;

/* How a buffer view is compressed with meshopt. */
typedef struct gt_meshopt {
    const gt_json *json; /* The extension object, or NULL if the view is not compressed. */
    gt_bytes packed;
    size_t stride, count;
    int mode, filter;
} gt_meshopt;

typedef struct gt_view {
    const gt_json *json;
    gt_bytes bytes; /* `data` is NULL if only the compressed form exists. */
    size_t stride;  /* Zero if the elements are tightly packed. */
    gt_meshopt meshopt;
    /* The uncompressed bytes. Compressed views are decoded on first use. */
    const unsigned char *decoded;
} gt_view;

/* The byte range of a buffer view that an accessor reads. */
typedef struct gt_view_range {
    int view; /* GAIT_NONE if there is none. */
    size_t offset, size;
} gt_view_range;

enum { GT_DENSE, GT_SPARSE_INDICES, GT_SPARSE_VALUES, GT_EXTENTS };

typedef struct gt_accessor {
    const gt_json *json;
    gt_view_range extents[GT_EXTENTS];
    size_t count, sparse_count;
    gt_component component, index_component;
    int width, rows; /* Components in an element, and in each of its columns. */
    bool normalized;
} gt_accessor;

typedef struct gt_sampler {
    const gt_json *json;
    int input, output;
    gait_interpolation interpolation;
} gt_sampler;

typedef struct gt_gltf_channel {
    const gt_json *json;
    int sampler;
    /* The node and property that it targets through KHR_animation_pointer. The node is GAIT_NONE if
     * there is no such target. */
    int pointer_node, pointer_property;
    bool overridden; /* Whether a later channel has the same target. */
} gt_gltf_channel;

#define GT_POINTER_EXTENSION "KHR_animation_pointer"

typedef struct gt_source_animation {
    const gt_json *json;
    gt_sampler *samplers;
    gt_gltf_channel *channels;
    int sampler_count, channel_count;
    /* Whether it has keys before time 0. glTF forbids that, but some exporters do it. */
    bool starts_early;
} gt_source_animation;

typedef struct gt_source_skin {
    const gt_json *json;
    gt_skin skin;
    int binds; /* The accessor of the inverse bind matrices, or GAIT_NONE. */
} gt_source_skin;

typedef struct gt_gltf_document {
    gt_arena arena; /* Holds this struct and everything that it points to. */
    const gt_json *json;
    gt_side_files side_files; /* All zero once a document from memory has loaded. */
    gt_bytes *images; /* By image: the bytes that the host supplied while loading, if any. */
    int image_count;
    gt_bytes bin;          /* A GLB's binary chunk. */
    gt_bytes other_chunks; /* A GLB's remaining chunks, with their headers. */
    gt_buffer *buffers;
    gt_view *views;
    gt_accessor *accessors;
    gt_source_skin *skins;
    gt_source_animation *animations;
    gt_json_list nodes;
    int *parents;
    gait_transform *rests;
    int buffer_count, view_count, accessor_count, skin_count, animation_count;
    uint64_t numbers_left; /* How many more numbers may be decoded from the file. */
} gt_gltf_document;

/* The document that a scene came from, or NULL. */
const gt_gltf_document *gt_gltf_document_of(const gait_scene *scene);

static inline uint32_t gt_read_u32(const unsigned char *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* The length that a GLB's header states. */
static inline size_t gt_glb_size(const unsigned char *header) {
    return gt_read_u32(header + 8);
}

/* An object's extension, or NULL. */
static inline const gt_json *gt_extension(const gt_json *object, const char *name) {
    return gt_json_get(gt_json_get(object, "extensions"), name);
}

/* Whether an extension is known to hold no accessor, buffer or URI that saving must track. */
bool gt_extension_is_known(const char *name);

/* An object's meshopt extension, under either of its names, or NULL. */
const gt_json *gt_meshopt_of(const gt_json *object);

/* glTF's names for the interpolations, indexed by gait_interpolation. */
extern const char *const gt_interpolation_words[3];

/* The steps of reading, in order. */
gait_status gt_read_buffers(gt_gltf_document *document, gait_error *error);
gait_status gt_read_views(gt_gltf_document *document, gait_error *error);
gait_status gt_read_accessors(gt_gltf_document *document, gait_error *error);
gait_status gt_read_nodes(gt_gltf_document *document, gait_scene *scene, gait_error *error);
gait_status gt_read_skins(gt_gltf_document *document, gait_scene *scene, gait_error *error);
gait_status gt_read_meshes(gt_gltf_document *document, gait_scene *scene, gait_error *error);
gait_status gt_read_morphs(gt_gltf_document *document, gait_scene *scene, gait_error *error);
gait_status gt_read_animations(gt_gltf_document *document, gait_scene *scene, gait_error *error);

/* Sets the `curves` of a channel's track that transforms no node, if its target is known. */
gait_status gt_read_channel_curves(const gt_json *channel, gait_scene *scene, gt_track *track,
                                   gait_error *error);

/* Decodes a compressed view, without applying its filter. */
gait_status gt_meshopt_decode(gt_arena *arena, const gt_meshopt *meshopt, unsigned char **bytes,
                              gait_error *error);

size_t gt_component_size(gt_component component);

/* Subtracts from `numbers_left`, and fails if that runs out. Call it before allocating the
 * numbers. */
gait_status gt_gltf_document_charge(gt_gltf_document *document, uint64_t numbers,
                                    const gt_json *json, gait_error *error);

/* Reads an accessor's first `count` elements as floats. `numbers` must be zeroed beforehand. */
gait_status gt_accessor_read(gt_gltf_document *document, int accessor, size_t count, float *numbers,
                             gait_error *error);

#endif
