/* Locking hand-keyed walks, whose feet ease into and out of each stride. Such a foot lands and
 * lifts at the body's own speed, so there is a skid to remove at both ends of every contact. */
#include "support/analysis.h"
#include "support/rig_legs.h"

/* Each leg has three nodes. The last is a foot on the shin, or else an IK target on the root. */
enum { ROOT, HIPS, HEAD, THIGH, SHIN, END, LEG_NODES = 3, NODES = THIGH + 2 * LEG_NODES };
enum { FRAMES = 30, KEYS = 2 * FRAMES + 1 };
static const double BONE = 0.5; /* Lengths are in metres, and the clip lasts a second. */
static const double HALF_STRIDE = 0.3;

typedef struct biped {
    double hip_height;
    double lift;   /* The height of a foot in mid-swing. */
    bool has_feet; /* Otherwise it stands on the meshes of its shins. */
} biped;

static gait_quat pitched(double angle) {
    return (gait_quat){(float)sin(angle / 2), 0, 0, (float)cos(angle / 2)};
}

/* Keys a leg by two-bone inverse kinematics. It is down for the first half of its cycle. */
static void key_leg(gait_scene *scene, const biped *how, int leg) {
    float times[KEYS];
    gait_quat rotations[LEG_NODES][KEYS];
    gait_vec3 ends[KEYS];
    for (int i = 0; i < KEYS; i++) {
        double cycle = fmod((double)i / (KEYS - 1) + leg / 2.0, 1);
        double ahead = HALF_STRIDE * cos(2 * PI * cycle);
        double lift = how->lift * pow(fmax(-sin(2 * PI * cycle), 0), 1.5);
        double aim = -atan2(ahead, how->hip_height - lift);
        double bend = acos(hypot(ahead, how->hip_height - lift) / (2 * BONE));
        times[i] = (float)i / (KEYS - 1);
        rotations[0][i] = pitched(aim - bend);
        rotations[1][i] = pitched(2 * bend);
        rotations[2][i] = pitched(-aim - bend);
        ends[i] = (gait_vec3){leg ? -0.1F : 0.1F, (float)lift, (float)ahead};
    }
    for (int i = 0; i < 2 + how->has_feet; i++)
        set_keys(scene, 0, THIGH + leg * LEG_NODES + i, GAIT_PROPERTY_ROTATION,
                 GAIT_INTERPOLATION_LINEAR, times, &rotations[i]->x, KEYS);
    if (!how->has_feet)
        set_keys(scene, 0, END + leg * LEG_NODES, GAIT_PROPERTY_TRANSLATION,
                 GAIT_INTERPOLATION_LINEAR, times, &ends->x, KEYS);
}

static void add_shin_mesh(gait_scene *scene, int shin) {
    const float tip = (float)-BONE;
    const gait_vec3 corners[] = {{0.02F, tip, 0}, {-0.02F, tip, 0}, {0.05F, 0, 0}, {-0.05F, 0, 0}};
    uint16_t joints[4 * 4] = {0};
    float weights[4 * 4] = {0};
    for (int i = 0; i < 4 * 4; i += 4) {
        joints[i] = (uint16_t)shin;
        weights[i] = 1;
    }
    gait_mesh mesh;
    gait_mesh_init(&mesh, sizeof mesh);
    mesh.positions = corners;
    mesh.count = 4;
    mesh.skin = 0;
    mesh.joints = joints;
    mesh.weights = weights;
    assert_ok(gait_scene_add_mesh(scene, &mesh, &failure));
}

static gait_transform placed(double x, double y) {
    return (gait_transform){{(float)x, (float)y, 0}, {0, 0, 0, 1}, {1, 1, 1}};
}

static gait_scene *biped_scene(const biped *how) {
    int parents[NODES] = {GAIT_NONE, ROOT, HIPS};
    gait_transform rests[NODES] = {placed(0, 0), placed(0, 2 * BONE), placed(0, 0.8)};
    for (int leg = 0; leg < 2; leg++) {
        int offset = leg * LEG_NODES;
        double side = leg ? -0.1 : 0.1;
        parents[THIGH + offset] = HIPS;
        parents[SHIN + offset] = THIGH + offset;
        parents[END + offset] = how->has_feet ? SHIN + offset : ROOT;
        rests[THIGH + offset] = placed(side, 0);
        rests[SHIN + offset] = placed(0, -BONE);
        rests[END + offset] = how->has_feet ? placed(0, -BONE) : placed(side, 0);
    }
    int joints[NODES];
    for (int node = 0; node < NODES; node++)
        joints[node] = node;
    gait_scene *scene;
    assert_ok(gait_scene_create(NULL, &scene, &failure));
    assert_ok(gait_scene_add_nodes(scene, NULL, parents, rests, NODES, &failure));
    assert_ok(gait_scene_add_skin(scene, joints, NULL, NODES, NULL, &failure));
    assert_ok(gait_scene_add_animation(scene, "walk", NULL, &failure));
    const float height = (float)how->hip_height;
    set_keys(scene, 0, HIPS, GAIT_PROPERTY_TRANSLATION, GAIT_INTERPOLATION_LINEAR,
             (const float[]){0, 1}, (const float[]){0, height, 0, 0, height, 0}, 2);
    for (int leg = 0; leg < 2; leg++) {
        key_leg(scene, how, leg);
        if (!how->has_feet) add_shin_mesh(scene, SHIN + leg * LEG_NODES);
    }
    return scene;
}

/* Adds the walk with its travel baked in, without and with locking. */
static void bake_both(gait_scene *scene, int *plain, int *locked) {
    const gait_analysis *analysis = analyse(scene, 0);
    assert_ok(gait_bake(scene, analysis, NULL, plain, &failure));
    assert_ok(gait_bake_foot_locks(scene, analysis, NULL, NULL, locked, &failure));
    assert_ok(gait_scene_replace_animation(scene, 0, *locked, &failure));
    assert_ok(gait_bake(scene, analysis, NULL, locked, &failure));
}

static gait_dvec3 shin_end(const gait_scene *scene, int animation, int leg, int frame) {
    return world_point(scene, animation, SHIN + leg * LEG_NODES, (double)frame / FRAMES,
                       (gait_dvec3){0, -BONE, 0});
}

/* Returns the distance that the supporting foot slides in the whole clip. */
static double slid(const gait_scene *scene, int animation) {
    double sum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        int leg = frame >= FRAMES / 2;
        sum += flat_gap(shin_end(scene, animation, leg, frame),
                        shin_end(scene, animation, leg, frame + 1));
    }
    return sum;
}

/* Returns the largest second difference of a knee or an ankle. */
static double sharpest(const gait_scene *scene, int animation) {
    double most = 0;
    for (int node = SHIN; node < NODES; node++)
        for (int frame = 1; frame < FRAMES; frame++) {
            gait_dvec3 a = world_place(scene, animation, node, (frame - 1.0) / FRAMES);
            gait_dvec3 b = world_place(scene, animation, node, (double)frame / FRAMES);
            gait_dvec3 c = world_place(scene, animation, node, (frame + 1.0) / FRAMES);
            most =
                fmax(most, world_gap(c, (gait_dvec3){2 * b.x - a.x, 2 * b.y - a.y, 2 * b.z - a.z}));
        }
    return most;
}

TEST(an_eased_walk_loses_its_slide_without_a_jolt) {
    const biped bipeds[] = {
        {0.8, 0.2, true}, {0.85, 0.1, true}, {0.9, 0.15, true}, {0.94, 0.2, true}};
    for (int i = 0; i < 4; i++) {
        gait_scene *scene = biped_scene(&bipeds[i]);
        int plain;
        int locked;
        bake_both(scene, &plain, &locked);
        assert_true(slid(scene, plain) > 0.15 * 2 * HALF_STRIDE);
        assert_true(slid(scene, locked) < 0.013 * 2 * HALF_STRIDE);
        assert_true(sharpest(scene, locked) < 1.45 * sharpest(scene, plain));
        gait_scene_destroy(scene);
    }
}

TEST(an_ik_target_stays_with_the_end_of_its_leg) {
    gait_scene *scene = biped_scene(&(biped){0.85, 0.2, false});
    int plain;
    int locked;
    bake_both(scene, &plain, &locked);
    assert_int_equal(analysed.contact_nodes[0], SHIN);
    assert_true(slid(scene, locked) < 0.2 * slid(scene, plain));
    for (int leg = 0; leg < 2; leg++)
        for (int frame = 0; frame <= FRAMES; frame++) {
            gait_dvec3 target =
                world_place(scene, locked, END + leg * LEG_NODES, (double)frame / FRAMES);
            assert_near(world_gap(target, shin_end(scene, locked, leg, frame)), 0, 0.001);
        }
    gait_scene_destroy(scene);
}

RUN(CASE(an_eased_walk_loses_its_slide_without_a_jolt),
    CASE(an_ik_target_stays_with_the_end_of_its_leg))
