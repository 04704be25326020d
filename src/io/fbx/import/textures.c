/* Finds the images that textures name, inside the file or near it, and embeds them. */
#include "io/fbx/import/importer.h"

#include "io/gltf/uri.h"

static const char *file_name(const char *path) {
    const char *name = gt_path_name(path);
    const char *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

/* The path that a Texture or a Video gives for its image. */
static const char *path_of(const gt_fbx_object *object) {
    static const char *const names[] = {"RelativeFilename", "FileName", "Filename"};
    const char *path = "";
    for (int i = 0; object && i < GT_COUNT(names) && !*path; i++)
        path = gt_fbx_text(gt_fbx_child(object->record, names[i]), 0);
    return path;
}

static const gt_fbx_record *content_of(const gt_fbx_object *video) {
    const gt_fbx_record *content = video ? gt_fbx_child(video->record, "Content") : NULL;
    if (!content || content->value_count == 0) return NULL;
    gt_fbx_value_kind kind = content->values->kind;
    return (kind == GT_FBX_BYTES || kind == GT_FBX_TEXT) && content->values->size > 0 ? content
                                                                                      : NULL;
}

/* Of several videos with one image, only one holds its bytes. */
static void list_videos(gt_fbx_importer *importer) {
    gt_tree *tree = &importer->writer.tree;
    importer->videos = gt_tree_object(tree);
    for (int i = 0; i < importer->graph.count; i++) {
        const gt_fbx_object *video = &importer->graph.objects[i];
        if (!gt_fbx_is(video, "Video") || !content_of(video)) continue;
        gt_tree_set_whole(tree, importer->videos, file_name(path_of(video)), i);
        gt_tree_set_whole(tree, importer->videos, path_of(video), i);
    }
}

static const gt_fbx_record *find_embedded(const gt_fbx_importer *importer,
                                          const gt_fbx_object *video, const char *path) {
    if (content_of(video)) return content_of(video);
    const gt_tree_node *index = gt_tree_get(importer->videos, path);
    if (!index) index = gt_tree_get(importer->videos, file_name(path));
    return index ? content_of(&importer->graph.objects[gt_tree_as_whole(index)]) : NULL;
}

/* An ASCII file has the bytes in base64, in pieces that are each padded. If one is damaged, `bytes`
 * stays empty. */
static gait_status read_embedded(gt_fbx_file *file, const gt_fbx_record *content, gt_bytes *bytes) {
    if (content->values->kind == GT_FBX_BYTES) {
        *bytes = (gt_bytes){(unsigned char *)content->values->bytes, content->values->size};
        return GAIT_OK;
    }
    size_t capacity = 0;
    for (int i = 0; i < content->value_count; i++)
        capacity += strlen(gt_fbx_text(content, i));
    GT_FBX_NEW(file, bytes->data, capacity + 1);
    for (int i = 0; i < content->value_count; i++) {
        gt_arena scratch = gt_arena_make(&file->arena.allocator);
        const char *uri = gt_format(&scratch, "data:;base64,%s", gt_fbx_text(content, i));
        gt_bytes piece = {NULL, 0};
        gait_status status = uri ? gt_uri_decode(&scratch, uri, &piece, NULL) : GAIT_ERROR_MEMORY;
        if (status == GAIT_OK) memcpy(bytes->data + bytes->size, piece.data, piece.size);
        bytes->size = status == GAIT_OK ? bytes->size + piece.size : 0;
        gt_arena_free(&scratch);
        if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(file->error);
        if (status != GAIT_OK) break;
    }
    return GAIT_OK;
}

/* The path is often one on the author's machine, so the usual folders are tried for its name. */
static gait_status read_nearby(const gt_fbx_importer *importer, const char *path, gt_bytes *bytes) {
    gt_arena *arena = &importer->file->arena;
    const gt_side_files *near = &importer->input->side_files;
    const char *name = file_name(path);
    const char *fbx = gt_path_name(importer->input->path);
    const char *paths[] = {
        path,
        name,
        gt_format(arena, "%.*s.fbm/%s", (int)(gt_path_extension(fbx) - fbx), fbx, name),
        gt_format(arena, "textures/%s", name),
        gt_format(arena, "Textures/%s", name),
        gt_format(arena, "%s/%s", near->asset_root ? near->asset_root : "", name)};
    for (int i = 0; i < GT_COUNT(paths); i++)
        if (!paths[i]) return GT_NO_MEMORY(importer->file->error);
    for (int i = 0; i < GT_COUNT(paths) - !near->asset_root; i++) {
        gt_file file;
        gait_status status = gt_uri_fetch(arena, near, paths[i], GT_FETCH_READ, &file, NULL);
        if (status == GAIT_ERROR_MEMORY) return GT_NO_MEMORY(importer->file->error);
        if (status != GAIT_OK) continue;
        *bytes = file.bytes;
        break;
    }
    return GAIT_OK;
}

/* A glTF texture repeats unless it has a sampler. FBX's wrap modes are 0 to repeat and 1 to clamp.
 */
static void write_wrapping(gt_fbx_importer *importer, const gt_fbx_object *texture,
                           gt_tree_node *written) {
    enum { REPEAT = 10497, CLAMP_TO_EDGE = 33071 };
    bool clamps_u = gt_fbx_scalar(&importer->graph, texture, "WrapModeU", 0) == 1;
    bool clamps_v = gt_fbx_scalar(&importer->graph, texture, "WrapModeV", 0) == 1;
    if (!clamps_u && !clamps_v) return;
    gt_tree *tree = &importer->writer.tree;
    int index;
    gt_tree_node *sampler = gt_fbx_append(&importer->writer, "samplers", &index);
    gt_tree_set_whole(tree, sampler, "wrapS", clamps_u ? CLAMP_TO_EDGE : REPEAT);
    gt_tree_set_whole(tree, sampler, "wrapT", clamps_v ? CLAMP_TO_EDGE : REPEAT);
    gt_tree_set_whole(tree, written, "sampler", index);
}

static gait_status add_texture(gt_fbx_importer *importer, const gt_fbx_object *texture,
                               const gt_fbx_object *video, const char *path, int *index) {
    gt_writer *writer = &importer->writer;
    const gt_fbx_record *content = find_embedded(importer, video, path);
    gt_bytes bytes = {NULL, 0};
    GT_TRY(content ? read_embedded(importer->file, content, &bytes)
                   : read_nearby(importer, path, &bytes));
    const char *name = file_name(path);
    if (!bytes.data)
        return GT_FBX_NOTIFY(importer,
                             "The texture \"%s\" is left out, as it is not in or beside the file; "
                             "put it there, or make its folder the asset root.",
                             name);
    const char *type = gt_image_type(bytes);
    if (!type || (strcmp(type, "image/png") != 0 && strcmp(type, "image/jpeg") != 0))
        return GT_FBX_NOTIFY(
            importer, "The texture \"%s\" is left out, as glTF holds only PNG and JPEG images.",
            name);
    gt_tree_node *image = gt_fbx_append(writer, "images", index);
    gt_write_name(&writer->tree, image, NULL, name);
    gt_writer_embed(writer, image, bytes);
    gt_tree_node *written = gt_fbx_append(writer, "textures", NULL);
    gt_tree_set_whole(&writer->tree, written, "source", *index);
    write_wrapping(importer, texture, written);
    return content ? gt_fbx_spend(importer->file, bytes.size, content) : GAIT_OK;
}

gait_status gt_fbx_write_texture(gt_fbx_importer *importer, const gt_fbx_object *texture,
                                 int *index) {
    gt_tree *tree = &importer->writer.tree;
    *index = GAIT_NONE;
    if (importer->input->options.skip_textures) return GAIT_OK;
    if (!importer->textures) {
        importer->textures = gt_tree_object(tree);
        list_videos(importer);
    }
    const gt_fbx_object *video = gt_fbx_source(&importer->graph, texture, "Video");
    const char *path = *path_of(texture) ? path_of(texture) : path_of(video);
    if (!*path && content_of(video)) path = video->name;
    const gt_tree_node *known = gt_tree_get(importer->textures, path);
    *index = gt_tree_is_whole(known) ? (int)gt_tree_as_whole(known) : GAIT_NONE;
    if (known || !*path) return GAIT_OK;
    GT_TRY(add_texture(importer, texture, video, path, index));
    gt_tree_set(tree, importer->textures, path,
                *index == GAIT_NONE ? gt_tree_boolean(tree, false) : gt_tree_whole(tree, *index));
    return GAIT_OK;
}
