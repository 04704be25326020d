/* FBX polygons, geometric transforms, skins and blend shapes. */
#include "fbx_text.h"
#include "io/gltf/document.h"

#define PRIMITIVE "/meshes/0/primitives/0"

/* C shows a concave quad of area 1. A fan from its first corner would cover 3. */
static fbx_text with_dart(void) {
    return (fbx_text){.objects = "Geometry: 20, \"Geometry::Dart\", \"Mesh\" {\n"
                                 "Vertices: *12 { a: 0,0,0, 1,1,0, 2,0,0, 1,2,0 }\n"
                                 "PolygonVertexIndex: *4 { a: 0,1,2,-4 } }\n",
                      .connections = "C: \"OO\",20,3\n"};
}

/* Reads the accessor that a JSON pointer names. */
static void read_floats(const char *pointer, size_t count, float *floats) {
    int accessor = (int)tree_number(round_trip("out.gltf", NULL), pointer);
    assert_ok(load("out.gltf"));
    gt_gltf_document *document = (gt_gltf_document *)gt_gltf_document_of(loaded);
    assert_int_equal(document->accessors[accessor].count, count);
    assert_ok(gt_accessor_read(document, accessor, count, floats, &failure));
}

/* Checks the signed area of each of the dart's triangles, and returns its first vertex. */
static gait_vec3 check_dart(double area) {
    gait_vec3 p[4];
    float indices[6];
    read_floats(PRIMITIVE "/attributes/POSITION", 4, &p->x);
    read_floats(PRIMITIVE "/indices", 6, indices);
    for (int i = 0; i < 6; i += 3) {
        gt_vec a = gt_vec_from(p[(int)indices[i]]);
        gt_vec ab = gt_vec_sub(gt_vec_from(p[(int)indices[i + 1]]), a);
        gt_vec ac = gt_vec_sub(gt_vec_from(p[(int)indices[i + 2]]), a);
        assert_near(gt_vec_cross(ab, ac).z / 2, area, 1e-6);
    }
    return p[0];
}

TEST(cuts_a_concave_polygon_inside_its_outline) {
    fbx_text text = with_dart();
    assert_ok(load_fbx(&text));
    check_dart(0.5);
}

TEST(tells_of_a_hidden_mesh) {
    fbx_text text = with_dart();
    assert_ok(load_fbx(&text));
    assert_null(gait_scene_notice(loaded, 0));
    text.bones[C] = P("Visibility", "0");
    assert_ok(load_fbx(&text));
    assert_contains(gait_scene_notice(loaded, 0), "Hidden meshes are kept");
}

TEST(moves_only_the_mesh_by_a_geometric_transform) {
    fbx_text text = with_dart();
    text.bones[C] = P("GeometricTranslation", "0,0,5") P("GeometricScaling", "-2,1,1");
    assert_ok(load_fbx(&text));
    assert_vec(position_at(GAIT_NONE, C, 0), 0, 0, 0);
    gait_vec3 first = check_dart(1); /* Mirrored, and still facing +Z. */
    assert_vec(first, 0, 0, 5);
}

TEST(leaves_a_point_without_weights_with_its_mesh) {
    fbx_text text = with_dart();
    ADD_OBJECTS(&text, "Deformer: 21, \"\", \"Skin\"\nDeformer: 22, \"\", \"Cluster\" {\n"
                       "Indexes: *1 { a: 1 } Weights: *1 { a: 0.5 } }\n");
    CONNECT(&text, "C: \"OO\",21,20 C: \"OO\",22,21 C: \"OO\",1,22\n");
    assert_ok(load_fbx(&text));
    const gt_mesh *mesh = loaded->meshes;
    assert_int_equal(loaded->skins->joints[mesh->joints[0]], C);
    assert_int_equal(loaded->skins->joints[mesh->joints[4]], A);
    assert_near(mesh->weights[4], 1, 0);
}

TEST(blends_shapes_through_their_in_betweens) {
    fbx_text text = with_dart();
    ADD_OBJECTS(&text, "Deformer: 21, \"\", \"BlendShape\"\n"
                       "Deformer: 22, \"\", \"BlendShapeChannel\" {\n"
                       "DeformPercent: 10 FullWeights: *2 { a: 100,50 } }\n"
                       "Geometry: 23, \"Geometry::Open\", \"Shape\" {\n"
                       "Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,2 } }\n"
                       "Geometry: 24, \"Geometry::Ajar\", \"Shape\" {\n"
                       "Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,1 } }\n");
    CONNECT(&text, "C: \"OO\",21,20 C: \"OO\",22,21 C: \"OO\",23,22 C: \"OO\",24,22\n");
    ADD_CURVE(&text, .object = 22, .property = "DeformPercent", .times = {0, 1}, .values = "0,100");
    assert_ok(load_fbx(&text));
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_string_equal(tree_text(json, "/meshes/0/extras/targetNames"), "[\"Ajar\",\"Open\"]");
    assert_near(tree_number(json, "/meshes/0/weights/0"), 0.2, 1e-9);
    assert_string_equal(tree_text(json, "/animations/0/channels/0/target/path"), "weights");
    const float expected[] = {0, 0, 1, 0, 0, 1};
    float weights[GT_COUNT(expected)];
    read_floats("/animations/0/samplers/0/output", GT_COUNT(weights), weights);
    for (int i = 0; i < GT_COUNT(weights); i++)
        assert_near(weights[i], expected[i], 1e-6);
    gait_vec3 offsets[4];
    read_floats(PRIMITIVE "/targets/1/POSITION", 4, &offsets->x);
    assert_vec(offsets[0], 0, 0, 2);
}

TEST(reads_version_6) {
    assert_ok(load(FIXTURE("flag-6100.fbx")));
    assert_string_equal(gait_scene_animation_name(loaded, 0), "wave");
    assert_near(position_at(0, 0, 0.5).x, 0.125, 1e-3); /* t cubed, for the first second */
    assert_near(position_at(0, 0, 1.5).x, 1, 1e-6);
    assert_vec(position_at(0, 0, 2), 3, 0.5, 0);
    gt_tree_node *json = round_trip("out.gltf", NULL);
    assert_string_equal(tree_text(json, "/meshes/0/weights"), "[0.25]");
    assert_string_equal(tree_text(json, "/images/0/mimeType"), "image/png");
    assert_true(tree_has(json, "/materials/0/pbrMetallicRoughness/baseColorTexture"));
    assert_true(tree_has(json, PRIMITIVE "/attributes/NORMAL"));
    assert_true(tree_has(json, PRIMITIVE "/attributes/_COLOR_0"));
}

RUN(CASE(cuts_a_concave_polygon_inside_its_outline), CASE(tells_of_a_hidden_mesh),
    CASE(moves_only_the_mesh_by_a_geometric_transform),
    CASE(leaves_a_point_without_weights_with_its_mesh),
    CASE(blends_shapes_through_their_in_betweens), CASE(reads_version_6))
