/* Finds the images that materials name, inside the file or near it, and embeds them. */
#include "io/fbx/assimp/converter.h"

#include "io/gltf/uri.h"

#include <stdlib.h>
#include <string.h>

static const char *file_name(const char *path) {
    const char *name = gt_path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

/* assimp names an embedded image by its path, or as "*N". */
static gt_bytes find_embedded(const struct aiScene *source, const char *path) {
    gt_bytes found = {NULL, 0};
    for (unsigned i = 0; i < source->mNumTextures; i++) {
        const struct aiTexture *image = source->mTextures[i];
        gt_bytes bytes = {(unsigned char *)image->pcData, image->mWidth};
        if (image->mHeight != 0) continue;
        if (*path == '*' ? strtoul(path + 1, NULL, 10) == i
                         : strcmp(path, image->mFilename.data) == 0)
            return bytes;
        if (strcmp(file_name(path), file_name(image->mFilename.data)) == 0) found = bytes;
    }
    return found;
}

/* The path is often one on the author's machine, so the usual folders are tried for its name. */
static gait_status find_file(gt_converter *converter, const char *path, gt_bytes *bytes,
                             gait_error *error) {
    gt_arena *arena = converter->arena;
    gt_document near = {.arena = gt_arena_make(NULL)};
    GT_TRY(gt_find_folders(&near, converter->input, error));
    const char *name = file_name(path), *fbx = gt_path_name(converter->input->path);
    const char *places[] = {
        path,
        name,
        gt_format(arena, "%.*s.fbm/%s", (int)(gt_path_extension(fbx) - fbx), fbx, name),
        gt_format(arena, "textures/%s", name),
        gt_format(arena, "Textures/%s", name),
        near.asset_root ? gt_format(arena, "%s/%s", near.asset_root, name) : NULL};
    for (int i = 0; i < GT_COUNT(places); i++) {
        const char *found;
        if (places[i] && gt_uri_locate(arena, &near, places[i], &found, NULL) == GAIT_OK &&
            gt_file_read(arena, found, bytes, NULL) == GAIT_OK)
            return GAIT_OK;
    }
    *bytes = (gt_bytes){NULL, 0};
    return GAIT_OK;
}

static int add_texture(gt_writer *writer, const char *name, gt_bytes bytes) {
    gt_tree *tree = &writer->tree;
    json_object *images = gt_tree_open(tree, writer->root, "images", json_type_array);
    json_object *textures = gt_tree_open(tree, writer->root, "textures", json_type_array);
    int index = gt_tree_count(images);
    json_object *image = gt_tree_push(tree, images, gt_tree_object(tree));
    gt_write_name(tree, image, NULL, name);
    gt_writer_embed(writer, image, bytes);
    gt_tree_set_whole(tree, gt_tree_push(tree, textures, gt_tree_object(tree)), "source", index);
    return index;
}

static gait_status load(gt_converter *converter, const char *path, int *texture,
                        gait_error *error) {
    gt_bytes bytes = find_embedded(converter->source, path);
    if (!bytes.data) GT_TRY(find_file(converter, path, &bytes, error));
    const char *type = gt_image_type(bytes), *name = file_name(path);
    *texture = GAIT_NONE;
    if (!bytes.data)
        return gt_scene_notify(converter->scene, error,
                               "The texture \"%s\" is left out, as it is not in or beside the "
                               "file; put it there, or name its folder with --asset-root.",
                               name);
    if (!type || (strcmp(type, "image/png") != 0 && strcmp(type, "image/jpeg") != 0))
        return gt_scene_notify(converter->scene, error,
                               "The texture \"%s\" is left out, as glTF holds only PNG and JPEG "
                               "images; export the file again with one of those.",
                               name);
    *texture = add_texture(&converter->writer, name, bytes);
    return GAIT_OK;
}

gait_status gt_fbx_texture(gt_converter *converter, const char *path, int *texture,
                           gait_error *error) {
    gt_tree *tree = &converter->writer.tree;
    if (!converter->textures) converter->textures = gt_tree_object(tree);
    json_object *known = gt_tree_get(converter->textures, path);
    if (known) {
        *texture = json_object_get_int(known);
        return GAIT_OK;
    }
    GT_TRY(load(converter, path, texture, error));
    gt_tree_set_whole(tree, converter->textures, path, *texture);
    return GAIT_OK;
}
