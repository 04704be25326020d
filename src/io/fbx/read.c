/* The entry point of the FBX reader: runs the steps that make a GLB, and reads the scene from it.
 */
#include "io/fbx/fbx.h"

#include "io/fbx/import/importer.h"
#include "io/gltf/gltf.h"

static gait_status notify_of_constraints(const gt_fbx_importer *importer) {
    for (int i = 0; i < importer->graph.count; i++) {
        const gt_fbx_object *object = &importer->graph.objects[i];
        /* A character definition is stored as a constraint, but by itself moves nothing. */
        if (gt_fbx_equal(object->type, "Constraint") && !gt_fbx_is(object, "Character") &&
            gt_fbx_scalar(&importer->graph, object, "Active", 1) != 0)
            return GT_FBX_NOTIFY(importer,
                                 "Constraints, such as \"%s\", are left out, as glTF has none; "
                                 "only motion that is keyed arrives.",
                                 object->name);
        GT_TRY(gt_fbx_spend(importer->file, 1, object->record));
    }
    return GAIT_OK;
}

static gait_status convert(gt_fbx_importer *importer, gt_bytes *glb) {
    gt_fbx_file *file = importer->file;
    GT_TRY(gt_fbx_parse(file));
    GT_TRY(gt_fbx_read_graph(file, &importer->graph));
    GT_TRY(gt_fbx_read_takes(&importer->graph, &importer->takes));
    GT_TRY(notify_of_constraints(importer));
    GT_TRY(gait_scene_create(&file->arena.allocator, &importer->draft, file->error));
    GT_TRY(gt_fbx_add_nodes(importer));
    GT_TRY(gt_fbx_read_geometry(importer));
    GT_TRY(gt_fbx_add_skins(importer));
    GT_TRY(gt_writer_begin(&importer->writer, &file->arena, importer->draft, file->error));
    GT_TRY(gt_fbx_write_meshes(importer));
    GT_TRY(gt_fbx_correct_ranges(importer));
    GT_TRY(gt_fbx_write_clips(importer));
    /* The scene keeps the GLB, so that alone goes into the input's arena. */
    importer->writer.arena = importer->input->arena;
    return gt_writer_glb(&importer->writer, glb, file->error);
}

gait_status gt_fbx_read(const gt_input *input, gait_scene *scene, gait_error *error) {
    gt_fbx_file file = {.bytes = input->bytes,
                        .size = input->size,
                        .error = error,
                        .arena = gt_arena_make(&scene->allocator)};
    gt_fbx_importer importer = {.input = input, .file = &file, .result = scene};
    gt_bytes glb = {NULL, 0};
    gait_status status = convert(&importer, &glb);
    gait_scene_destroy(importer.draft);
    gt_arena_free(&file.arena);
    GT_TRY(status);
    gt_input converted = *input;
    converted.bytes = glb.data;
    converted.size = glb.size;
    return gt_gltf_read(&converted, scene, error);
}
