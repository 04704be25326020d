/* write-hero OUT.glb [--moves | --dwarf]: writes the demo character. Its nodes and animations are
 * numbered as in hero.h, and one more node holds the mesh. With --moves, a roll and an attack take
 * the place of the clips that play in place. With --dwarf, it writes the character of dwarf.h. */
#include "dwarf.h"
#include "glb.h"
#include "mesh.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *colour; /* linear RGB */
    double roughness;
} paints[HERO_PAINTS] = {{"Shell", "0.82,0.78,0.7", 0.5},
                         {"Joints", "0.025,0.04,0.065", 0.35},
                         {"Trim", "0.9,0.2,0.04", 0.5}};

static vec rest_position(int node, bool is_dwarf) {
    if (node == GAIT_NONE) return (vec){0, 0, 0};
    return is_dwarf ? dwarf_position(node) : hero_joints[node].place;
}

static void print_nodes(glb_file *file, const gait_scene *scene, bool is_dwarf) {
    glb_print(&file->json, "\"scene\":0,\"scenes\":[{\"nodes\":[0,%d]}],\"nodes\":[", HERO_NODES);
    for (int node = 0; node < HERO_NODES; node++) {
        vec parent = rest_position(gait_scene_node_parent(scene, node), is_dwarf);
        gait_vec3 offset = floats(sub(rest_position(node, is_dwarf), parent));
        glb_print(&file->json, "{\"name\":\"%s\",\"translation\":[%.9g,%.9g,%.9g]",
                  gait_scene_node_name(scene, node), offset.x, offset.y, offset.z);
        int children = 0;
        for (int child = 0; child < HERO_NODES; child++) {
            if (gait_scene_node_parent(scene, child) != node) continue;
            glb_print(&file->json, "%s%d", children++ ? "," : ",\"children\":[", child);
        }
        glb_print(&file->json, "%s},", children ? "]" : "");
    }
    glb_print(&file->json, "{\"name\":\"Hero\",\"mesh\":0,\"skin\":0}],");
}

static void print_skin(glb_file *file, bool is_dwarf) {
    gait_matrix binds[HERO_NODES];
    glb_print(&file->json, "\"skins\":[{\"skeleton\":%d,\"joints\":", HERO_HIPS);
    for (int node = HERO_HIPS; node < HERO_NODES; node++) {
        vec back = sub(rest_position(HERO_ARMATURE, is_dwarf), rest_position(node, is_dwarf));
        binds[node] = gait_delta_matrix((gait_delta){back.x, back.y, back.z, 0});
        glb_print(&file->json, "%c%d", node == HERO_HIPS ? '[' : ',', node);
    }
    int accessor = glb_floats(file, binds + HERO_HIPS, HERO_NODES - HERO_HIPS, 16, GLB_DATA);
    glb_print(&file->json, "],\"inverseBindMatrices\":%d}],", accessor);
}

static void print_mesh(glb_file *file, bool is_dwarf) {
    static hero_mesh mesh;
    hero_model(&mesh);
    if (is_dwarf) dwarf_reshape(&mesh);
    int positions = glb_floats(file, mesh.positions, mesh.vertex_count, 3, GLB_VERTICES);
    int normals = glb_floats(file, mesh.normals, mesh.vertex_count, 3, GLB_VERTICES);
    int joints = glb_shorts(file, mesh.joints, mesh.vertex_count, 4, GLB_VERTICES);
    int weights = glb_floats(file, mesh.weights, mesh.vertex_count, 4, GLB_VERTICES);
    glb_print(&file->json, "\"meshes\":[{\"name\":\"Hero\",\"primitives\":");
    for (int paint = 0; paint < HERO_PAINTS; paint++) {
        int start = mesh.paint_starts[paint];
        int count = mesh.paint_starts[paint + 1] - start;
        int corners = glb_shorts(file, mesh.corners + start, count, 1, GLB_INDICES);
        glb_print(&file->json,
                  "%c{\"attributes\":{\"POSITION\":%d,\"NORMAL\":%d,\"JOINTS_0\":%d,"
                  "\"WEIGHTS_0\":%d},\"indices\":%d,\"material\":%d}",
                  paint ? ',' : '[', positions, normals, joints, weights, corners, paint);
    }
    glb_print(&file->json, "]}],\"materials\":");
    for (int paint = 0; paint < HERO_PAINTS; paint++) {
        glb_print(&file->json,
                  "%c{\"name\":\"%s\",\"pbrMetallicRoughness\":{\"baseColorFactor\":[%s,1],"
                  "\"metallicFactor\":0,\"roughnessFactor\":%g}}",
                  paint ? ',' : '[', paints[paint].name, paints[paint].colour,
                  paints[paint].roughness);
    }
    glb_print(&file->json, "],");
}

/* All tracks of a clip have the same times. */
static void print_animation(glb_file *file, const gait_scene *scene, int animation) {
    gait_track tracks[2 * HERO_NODES];
    int count = 0;
    for (int node = 0; node < HERO_NODES; node++) {
        for (gait_property property = GAIT_PROPERTY_TRANSLATION; property <= GAIT_PROPERTY_ROTATION;
             property++) {
            gait_track_init(&tracks[count], sizeof tracks[count]);
            count += gait_scene_track(scene, animation, node, property, &tracks[count]);
        }
    }
    int times = glb_floats(file, tracks[0].times, tracks[0].count, 1, GLB_DATA);
    glb_print(&file->json, "%c{\"name\":\"%s\",\"samplers\":", animation ? ',' : '[',
              gait_scene_animation_name(scene, animation));
    for (int i = 0; i < count; i++) {
        int width = tracks[i].property == GAIT_PROPERTY_ROTATION ? 4 : 3;
        int values = glb_floats(file, tracks[i].values, tracks[i].count, width, GLB_DATA);
        glb_print(&file->json, "%c{\"input\":%d,\"output\":%d}", i ? ',' : '[', times, values);
    }
    glb_print(&file->json, "],\"channels\":");
    for (int i = 0; i < count; i++) {
        glb_print(&file->json, "%c{\"sampler\":%d,\"target\":{\"node\":%d,\"path\":\"%s\"}}",
                  i ? ',' : '[', i, tracks[i].node,
                  tracks[i].property == GAIT_PROPERTY_ROTATION ? "rotation" : "translation");
    }
    glb_print(&file->json, "]}");
}

static void print_animations(glb_file *file, const gait_scene *scene) {
    glb_print(&file->json, "\"animations\":");
    for (int animation = 0; animation < gait_scene_animation_count(scene); animation++)
        print_animation(file, scene, animation);
    glb_print(&file->json, "],");
}

int main(int argc, char **argv) {
    bool has_moves = argc == 3 && strcmp(argv[2], "--moves") == 0;
    bool is_dwarf = argc == 3 && strcmp(argv[2], "--dwarf") == 0;
    if (argc != 2 && !has_moves && !is_dwarf) {
        fprintf(stderr, "usage: write-hero OUT.glb [--moves | --dwarf]\n");
        return 2;
    }
    gait_scene *scene;
    gait_error error;
    if (hero_create(NULL, &scene, &error) != GAIT_OK ||
        (has_moves && hero_add_moves(scene, &error) != GAIT_OK)) {
        fprintf(stderr, "write-hero: %s\n", error.message);
        return 1;
    }
    for (int clip = 0; has_moves && clip < HERO_CLIPS; clip++)
        gait_scene_remove_animation(scene, HERO_IN_PLACE, NULL);
    glb_file file = {0};
    print_nodes(&file, scene, is_dwarf);
    print_skin(&file, is_dwarf);
    print_mesh(&file, is_dwarf);
    if (!is_dwarf) print_animations(&file, scene);
    gait_scene_destroy(scene);
    if (glb_save(&file, argv[1])) return 0;
    perror(argv[1]);
    return 1;
}
