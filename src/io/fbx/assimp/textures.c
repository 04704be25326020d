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
static void find_file(gt_converter *converter, const char *path, gt_bytes *bytes) {
    gt_arena *arena = converter->arena;
    const gt_side_files *near = &converter->input->side_files;
    const char *name = file_name(path), *fbx = gt_path_name(converter->input->path);
    const char *places[] = {
        path,
        name,
        gt_format(arena, "%.*s.fbm/%s", (int)(gt_path_extension(fbx) - fbx), fbx, name),
        gt_format(arena, "textures/%s", name),
        gt_format(arena, "Textures/%s", name),
        near->asset_root ? gt_format(arena, "%s/%s", near->asset_root, name) : NULL};
    for (int i = 0; i < GT_COUNT(places); i++) {
        gt_file file;
        if (!places[i] ||
            gt_uri_fetch(arena, near, places[i], GT_FETCH_READ, &file, NULL) != GAIT_OK)
            continue;
        *bytes = file.bytes;
        return;
    }
    *bytes = (gt_bytes){NULL, 0};
}

static int add_texture(gt_writer *writer, const char *name, gt_bytes bytes) {
    gt_tree *tree = &writer->tree;
    gt_tree_node *images = gt_tree_open(tree, writer->root, "images", GT_JSON_ARRAY);
    gt_tree_node *textures = gt_tree_open(tree, writer->root, "textures", GT_JSON_ARRAY);
    int index = gt_tree_count(images);
    gt_tree_node *image = gt_tree_push(tree, images, gt_tree_object(tree));
    gt_write_name(tree, image, NULL, name);
    gt_writer_embed(writer, image, bytes);
    gt_tree_set_whole(tree, gt_tree_push(tree, textures, gt_tree_object(tree)), "source", index);
    return index;
}

static gait_status load(gt_converter *converter, const char *path, int *texture,
                        gait_error *error) {
    gt_bytes bytes = find_embedded(converter->source, path);
    if (!bytes.data) find_file(converter, path, &bytes);
    const char *type = gt_image_type(bytes), *name = file_name(path);
    *texture = GAIT_NONE;
    if (!bytes.data)
        return gt_scene_notify(converter->scene, error,
                               "The texture \"%s\" is left out, as it is not in or beside the "
                               "file; put it there, or make its folder the asset root.",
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
    gt_tree_node *known = gt_tree_get(converter->textures, path);
    if (known) {
        *texture = (int)gt_tree_as_whole(known);
        return GAIT_OK;
    }
    GT_TRY(load(converter, path, texture, error));
    gt_tree_set_whole(tree, converter->textures, path, *texture);
    return GAIT_OK;
}
