/* Gameplay pushes a walking character up a ramp, slower than its clip and at an angle to it. Prints
 * how far a planted toe slides: as it is, locked by a host of its own, and warped and locked in a
 * graph. */
#include "common.h"

enum { FRAMES = 240, MOST_JOINTS = 64 };
static const double DT = 1.0 / 60;
static const double SLOPE = 0.15;
static const gait_dvec3 VELOCITY = {0.3, 0.15, 1};

static bool find_ramp(void *context, gait_dvec3 from, gait_dvec3 to, gait_dvec3 *point,
                      gait_dvec3 *normal) {
    (void)context;
    *point = (gait_dvec3){from.x, SLOPE * from.z, from.z};
    *normal = (gait_dvec3){0, 1, -SLOPE};
    return point->y <= from.y && point->y >= to.y;
}

static const gait_ground ramp = {find_ramp, NULL};

typedef struct stage {
    const gait_clip *walk;
    gait_legs *legs;
    gait_pose *pose;
    int toe;
    float x, z;  /* where the toe last was */
    double slid; /* while it was flat on the ground */
} stage;

static void watch(stage *s, gait_matrix actor, int frame) {
    gait_matrix world[MOST_JOINTS];
    must(gait_pose_matrices(s->pose, &actor, world, sizeof *world, &error));
    float x = world[s->toe].m[12];
    float z = world[s->toe].m[14];
    if (frame % 60 > 10 && frame % 60 <= 30) s->slid += hypotf(x - s->x, z - s->z);
    s->x = x;
    s->z = z;
}

static double play_by_hand(stage s, bool lock) {
    const gait_legs *legs = s.legs;
    gait_locks *locks = calloc(1, gait_locks_size(legs));
    gait_footing footing;
    gait_footing_init(&footing, sizeof footing);
    footing.ground = &ramp;
    for (int frame = 1; frame <= FRAMES; frame++) {
        double now = frame * DT;
        double time = fmod(now, gait_clip_to(s.walk));
        gait_delta actor = {VELOCITY.x * now, VELOCITY.y * now, VELOCITY.z * now, 0};
        must(gait_pose_sample(s.pose, s.walk, time, &error));
        footing.actor = actor;
        footing.dt = DT;
        footing.planted = gait_legs_planted_at(legs, s.walk, time);
        if (lock) must(gait_lock_feet(legs, locks, &footing, s.pose, &error));
        watch(&s, gait_delta_matrix(actor), frame);
    }
    free(locks);
    return s.slid;
}

static double play_in_graph(stage s) {
    gait_graph *graph;
    gait_character *hero;
    int walking;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    must(gait_graph_add_player(graph, s.walk, NULL, &walking, &error));
    must(gait_graph_add_leg_warp(graph, s.legs, NULL, NULL, &error));
    must(gait_graph_add_foot_lock(graph, s.legs, NULL, &error));
    must(gait_graph_finish(graph, walking, &error));
    must(gait_character_create(graph, NULL, &hero, &error));
    gait_mover *mover = gait_character_mover(hero);
    must(gait_mover_set_mode(mover, GAIT_MODE_IGNORE, &error));
    must(gait_mover_set_velocity(mover, VELOCITY, &error));
    for (int frame = 1; frame <= FRAMES; frame++) {
        must(gait_character_tick(hero, DT, NULL, &error));
        must(gait_character_pose_on(hero, &ramp, s.pose, &error));
        watch(&s, gait_mover_matrix(mover), frame);
    }
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    return s.slid;
}

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    const gait_skeleton *skeleton = gait_pack_skeleton(pack);
    stage s = {.walk = find_clip(pack, "walk")};
    expect(gait_skeleton_joint_count(skeleton) <= MOST_JOINTS, "too many joints");
    must(gait_skeleton_find_joint(skeleton, "LeftToe", &s.toe, &error));
    must(gait_pose_create(skeleton, NULL, &s.pose, &error));
    must(gait_legs_create(skeleton, &s.walk, 1, NULL, NULL, &s.legs, &error));

    double plain = play_by_hand(s, false);
    double locked = play_by_hand(s, true);
    double both = play_in_graph(s);
    printf("In four steps the toe slides %.1f mm; locked, %.1f mm; warped and locked, %.1f mm.\n",
           1000 * plain, 1000 * locked, 1000 * both);
    expect(locked < plain / 50 && both < plain / 50, "the foot did not hold");
    gait_legs_destroy(s.legs);
    gait_pose_destroy(s.pose);
    gait_pack_destroy(pack);
    return 0;
}
