/* FBX files. The walker is in centimetres with +Z up, and faces -Y. */
#include "scene/poser.h"
#include "support/gltf.h"

#include <stdio.h>
#include <sys/stat.h>

#define FBX FIXTURE("walker.fbx")

enum { FBX_HIPS, FBX_FOOT, FBX_TOE, FBX_BODY };

static gait_status load_changed(const char *old, const char *fresh) {
    return load(replace_text(FBX, old, fresh, "in.fbx"));
}

/* Where glTF's skinning puts a vertex at the end of the walk. */
static gait_dvec3 skinned(int vertex) {
    const gt_mesh *mesh = loaded->meshes;
    const gt_skin *skin = &loaded->skins[mesh->skin];
    gt_arena arena = gt_arena_make(NULL);
    gt_poser poser;
    gt_vec sum = {0, 0, 0};
    assert_ok(gt_poser_init(&poser, &arena, loaded, loaded->animations, NULL, &failure));
    gt_poser_seek(&poser, 1);
    for (int i = 4 * vertex; i < 4 * vertex + 4; i++) {
        gt_affine bind = gt_affine_from(&skin->inverse_binds[mesh->joints[i]]);
        gt_affine move = gt_affine_mul(&poser.nodes[skin->joints[mesh->joints[i]]].world, &bind);
        gt_vec place = gt_affine_point(&move, gt_vec_from(mesh->positions[vertex]));
        sum = gt_vec_add(sum, gt_vec_scale(place, mesh->weights[i]));
    }
    gt_arena_free(&arena);
    return sum;
}

TEST(reads_takes_in_metres_with_y_up) {
    assert_ok(load(FBX));
    assert_vec(position_at(GAIT_NONE, FBX_TOE, 0), 0.1, 0, 0.2);
    assert_int_equal(gait_scene_animation_count(loaded), 2);
    assert_string_equal(gait_scene_animation_name(loaded, 1), "strafe");
    assert_vec(position_at(0, FBX_TOE, 0.5), 0.1, 0, 1.2);
    assert_vec(position_at(1, FBX_HIPS, 0.5), 0.5, 1, 0);
    assert_ok(load_changed("\"Number\", \"\",1", "\"Number\", \"\",2.54"));
    assert_vec(position_at(0, FBX_HIPS, 1), 0, 2.54, 5.08);
    assert_ok(load_changed("; FBX", "\xEF\xBB\xBF; FBX"));
}

TEST(joins_corners_and_skins_them) {
    assert_ok(load(FBX));
    assert_int_equal(loaded->meshes[0].count, 4);
    assert_int_equal(loaded->skins[0].count, 3); /* with the toe, which moves no vertex */
    assert_int_equal(loaded->meshes[0].joints[4], FBX_FOOT);
    assert_near(loaded->meshes[0].weights[4], 0.75, 0);
    assert_vec(skinned(1), 0.5, 0, 2);
    assert_vec(skinned(2), 0.5, 1.8, 2);
}

TEST(gives_a_skeleton_without_a_mesh_a_skin) {
    assert_ok(load_changed("C: \"OO\",10,4", ""));
    assert_string_equal(tree_text(round_trip("out.gltf", NULL), "/skins/0/joints"), "[0,1,2]");
    gt_affine bind = gt_affine_from(&loaded->skins[0].inverse_binds[FBX_TOE]);
    assert_vec(gt_affine_point(&bind, (gt_vec){0.1, 0, 0.2}), 0, 0, 0);
}

TEST(hangs_several_top_joints_from_one_node) {
    assert_ok(load_changed("C: \"OO\",2,1", "C: \"OO\",2,0"));
    assert_string_equal(tree_text(round_trip("out.gltf", NULL), "/nodes/4/children"), "[0,1]");
    assert_vec(position_at(0, FBX_HIPS, 1), 0, 1, 2);
}

TEST(embeds_a_texture_or_says_why_not) {
    assert_ok(load_changed("", ""));
    assert_contains(notices(), "\"weave.png\" is left out, as it is not in or beside the file");
    assert_string_equal(tree_text(round_trip("out.gltf", NULL),
                                  "/materials/0/pbrMetallicRoughness/baseColorFactor"),
                        "[0.5,0.25,1,1]");
    gait_load_options options;
    gait_load_options_init(&options, sizeof options);
    options.skip_textures = 1;
    gait_scene *plain;
    assert_ok(gait_scene_load("in.fbx", &options, NULL, &plain, &failure));
    assert_null(gait_scene_notice(plain, 0));
    gait_scene_destroy(plain);
    assert_int_equal(mkdir("in.fbm", 0777), 0);
    put_file("in.fbm/weave.png", "BM");
    assert_ok(load("in.fbx"));
    assert_contains(notices(), "only PNG and JPEG");
    put_file("in.fbm/weave.png", "\x89PNG");
    assert_ok(load("in.fbx"));
    assert_string_equal(notices(), "");
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_string_equal(tree_text(json, "/images/0/mimeType"), "image/png");
    assert_true(tree_has(json, "/materials/0/pbrMetallicRoughness/baseColorTexture"));
    assert_true(tree_has(json, "/meshes/0/primitives/0/attributes/TEXCOORD_0"));
}

TEST(turns_a_node_about_its_pivot) {
    replace_text(FBX, "\"Vector\", \"\",0,0,0", "\"Vector\", \"\",0,0,-100", "in.fbx");
    replace_text("in.fbx", "52,1, \"Lcl Translation", "52,1, \"Lcl Rotation", "in.fbx");
    assert_ok(load("in.fbx"));
    assert_vec(position_at(0, FBX_HIPS, 0.5), 0, 1, 1);
    /* The second take now tips the hips forward by 50 degrees, about a point on the ground. */
    assert_vec(position_at(1, FBX_HIPS, 0.5), 0, cos(DEGREES(50)), sin(DEGREES(50)));
    assert_near(position_at(1, FBX_HIPS, 0.25).y, cos(DEGREES(25)), 2e-3);
}

TEST(tells_of_what_gltf_cannot_hold) {
    assert_ok(load_changed("Version: 101", "SkinningType: \"DualQuaternion\""));
    assert_contains(notices(), "\"Body\" has dual-quaternion skinning");
    assert_ok(load_changed("Version: 101", "SkinningType: \"Linear\""));
    assert_null(strstr(notices(), "dual-quaternion"));
    assert_ok(
        load_changed("Objects: {", "Objects: { Constraint: 70, \"Constraint::Look\", \"Aim\""));
    assert_contains(notices(), "Constraints, such as \"Look\", are left out");
}

#define MAP "/materials/0/pbrMetallicRoughness/baseColorTexture"
#define TILING MAP "/extensions/KHR_texture_transform"

/* Gives the texture these properties, and makes one more text replacement in the file. */
static gt_tree_node *mapped(const char *properties, const char *old, const char *fresh) {
    put_file("weave.png", "\x89PNG");
    replace_text(FBX, "FileName:", "Properties70: {\n@\n}\nFileName:", "in.fbx");
    replace_text("in.fbx", "@", properties, "in.fbx");
    assert_ok(load(replace_text("in.fbx", old, fresh, "in.fbx")));
    return round_trip("out.gltf", NULL);
}

TEST(maps_a_texture_as_its_author_meant) {
    const char *tiles = "P: \"Scaling\", \"Vector\", \"\", \"A\",2,4,1";
    gt_tree_node *json = mapped(tiles, "", "");
    assert_string_equal(tree_text(json, TILING), "{\"offset\":[0,-3],\"scale\":[2,4]}");
    json = mapped(tiles, "FBXVersion:", "Creator: \"Blender (stable FBX IO)\"\nFBXVersion:");
    assert_string_equal(tree_text(json, TILING "/scale"), "[0.5,0.25]");
    json =
        mapped("P: \"UVSet\", \"KString\", \"\", \"\",\"light\"", "Layer: 0 {",
               "LayerElementUV: 1 {\nName: \"light\"\nMappingInformationType: \"ByPolygonVertex\"\n"
               "ReferenceInformationType: \"Direct\"\nUV: *12 {\na: 0,0,1,0,1,1,0,0,1,1,0,1\n}\n}\n"
               "Layer: 0 {\nLayerElement: {\nType: \"LayerElementUV\"\nTypedIndex: 1\n}");
    assert_near(tree_number(json, MAP "/texCoord"), 1, 0);
    assert_true(tree_has(json, "/meshes/0/primitives/0/attributes/TEXCOORD_1"));
    assert_false(tree_has(json, "/samplers"));
    json = mapped("P: \"WrapModeV\", \"enum\", \"\", \"\",1", "", "");
    assert_string_equal(tree_text(json, "/samplers/0"), "{\"wrapS\":10497,\"wrapT\":33071}");
    assert_near(tree_number(json, "/textures/0/sampler"), 0, 0);
    mapped("P: \"Rotation\", \"Vector\", \"\", \"A\",0,0,30", "", "");
    assert_ok(load("in.fbx"));
    assert_contains(notices(), "is rotated");
    assert_int_equal(remove("weave.png"), 0);
}

RUN(CASE(reads_takes_in_metres_with_y_up), CASE(joins_corners_and_skins_them),
    CASE(gives_a_skeleton_without_a_mesh_a_skin), CASE(hangs_several_top_joints_from_one_node),
    CASE(embeds_a_texture_or_says_why_not), CASE(turns_a_node_about_its_pivot),
    CASE(tells_of_what_gltf_cannot_hold), CASE(maps_a_texture_as_its_author_meant))
