/* A glTF file as it was read. A scene keeps it as its origin, and saving starts from it. */
#ifndef GT_IO_GLTF_DOCUMENT_H
#define GT_IO_GLTF_DOCUMENT_H

#include "io/files.h"
#include "io/formats.h"
#include "io/json/value.h"

enum {
    GT_GLB_HEADER = 12, /* bytes: magic, version, length */
    GT_GLB_CHUNK = 8,   /* bytes before a chunk's data: length, type */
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
    gt_bytes bytes;   /* no data in meshopt's fallback buffer, which only stands for a size */
    const char *path; /* of its file, or NULL */
} gt_buffer;

typedef enum gt_meshopt_mode { GT_ATTRIBUTES, GT_TRIANGLES, GT_INDICES } gt_meshopt_mode;

/* How a view is compressed. */
typedef struct gt_meshopt {
    const gt_json *json; /* NULL if it is not */
    gt_bytes packed;
    size_t stride, count;
    int mode, filter;
} gt_meshopt;

typedef struct gt_view {
    const gt_json *json;
    gt_bytes bytes; /* no data if they are only there compressed */
    size_t stride;  /* 0: elements lie side by side */
    gt_meshopt meshopt;
    const unsigned char *decoded; /* once they have been asked for */
} gt_view;

/* The bytes of a view that an accessor reads. */
typedef struct gt_extent {
    int view; /* or GAIT_NONE */
    size_t offset, size;
} gt_extent;

enum { GT_DENSE, GT_SPARSE_INDICES, GT_SPARSE_VALUES, GT_EXTENTS };

typedef struct gt_accessor {
    const gt_json *json;
    gt_extent extents[GT_EXTENTS];
    size_t count, sparse_count;
    gt_component component, index_component;
    int width, rows; /* numbers in an element, and in each of its columns */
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
    /* The node and property that KHR_animation_pointer has it move; else the node is GAIT_NONE. */
    int pointer_node, pointer_property;
    bool overridden; /* a later channel has the same target */
} gt_gltf_channel;

#define GT_POINTER_EXTENSION "KHR_animation_pointer"

typedef struct gt_source_animation {
    const gt_json *json;
    gt_sampler *samplers;
    gt_gltf_channel *channels;
    int sampler_count, channel_count;
    bool starts_early; /* before time 0, which glTF forbids and some exporters do */
} gt_source_animation;

typedef struct gt_source_skin {
    const gt_json *json;
    gt_skin skin;
    int binds; /* their accessor, or GAIT_NONE */
} gt_source_skin;

typedef struct gt_document {
    gt_arena arena; /* holds this struct and all that it points to */
    const gt_json *json;
    gt_side_files side_files; /* All zero once a document from memory has loaded. */
    gt_bytes *images; /* By image: the bytes that the host supplied while loading, if any. */
    int image_count;
    gt_bytes bin;          /* a GLB's chunk */
    gt_bytes other_chunks; /* what follows it, with the headers */
    gt_buffer *buffers;
    gt_view *views;
    gt_accessor *accessors;
    gt_source_skin *skins;
    gt_source_animation *animations;
    gt_json_list nodes;
    int *parents;
    gait_transform *rests;
    int buffer_count, view_count, accessor_count, skin_count, animation_count;
    uint64_t numbers_left; /* that the file may still unfold into */
} gt_document;

/* The document that a scene came from, or NULL. */
const gt_document *gt_document_of(const gait_scene *scene);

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

/* Whether gait knows that an extension holds no accessor, buffer or URI that it must look for. */
bool gt_extension_is_known(const char *name);

/* An object's meshopt extension, under either of its names, or NULL. */
const gt_json *gt_meshopt_of(const gt_json *object);

/* glTF's words, by gait_interpolation. */
extern const char *const gt_interpolation_words[3];

/* The steps of reading, in their order. */
gait_status gt_read_buffers(gt_document *document, gait_error *error);
gait_status gt_read_views(gt_document *document, gait_error *error);
gait_status gt_read_accessors(gt_document *document, gait_error *error);
gait_status gt_read_nodes(gt_document *document, gait_scene *scene, gait_error *error);
gait_status gt_read_skins(gt_document *document, gait_scene *scene, gait_error *error);
gait_status gt_read_meshes(gt_document *document, gait_scene *scene, gait_error *error);
gait_status gt_read_animations(gt_document *document, gait_scene *scene, gait_error *error);

/* The bytes that an object's "buffer", "byteOffset" and "byteLength" name. */
gait_status gt_read_range(const gt_document *document, const gt_json *object, gt_bytes *bytes,
                          gait_error *error);

/* A view's bytes, decoded if need be. */
gait_status gt_view_bytes(gt_document *document, int view, const unsigned char **bytes,
                          gait_error *error);

/* Decodes a compressed view, short of its filter. */
gait_status gt_meshopt_decode(gt_arena *arena, const gt_meshopt *meshopt, unsigned char **bytes,
                              gait_error *error);

size_t gt_component_size(gt_component component);

/* Counts numbers against what the file may unfold into. Call it before making room for them. */
gait_status gt_document_charge(gt_document *document, uint64_t numbers, const gt_json *json,
                               gait_error *error);

/* Writes the first `count` elements as floats, over zeros. */
gait_status gt_accessor_read(gt_document *document, int accessor, size_t count, float *numbers,
                             gait_error *error);

#endif
