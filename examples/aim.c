/* A standing character looks at a cup and reaches for it: example-aim hero.glb */
#include "common.h"

enum { MOST_JOINTS = 64 };

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    const gait_skeleton *skeleton = gait_pack_skeleton(pack);
    expect(gait_skeleton_joint_count(skeleton) <= MOST_JOINTS, "too many joints");
    gait_graph *graph;
    int standing;
    must(gait_graph_create(NULL, NULL, &graph, &error));
    must(gait_graph_add_player(graph, find_clip(pack, "idle"), NULL, &standing, &error));

    int looking;
    gait_look_options look;
    gait_look_options_init(&look, sizeof look);
    must(gait_skeleton_find_joint(skeleton, "Head", &look.head, &error));
    must(gait_graph_add_look_at(graph, skeleton, &look, &looking, &error));

    int reaching;
    gait_reach_options reach;
    gait_reach_options_init(&reach, sizeof reach);
    must(gait_skeleton_find_joint(skeleton, "RightHand", &reach.hand, &error));
    must(gait_graph_add_reach(graph, skeleton, &reach, &reaching, &error));
    must(gait_graph_finish(graph, standing, &error));

    gait_character *hero;
    gait_pose *pose;
    must(gait_character_create(graph, NULL, &hero, &error));
    must(gait_pose_create(skeleton, NULL, &pose, &error));
    gait_dvec3 cup = {-0.2, 1.2, 0.4};
    must(gait_character_aim(hero, looking, cup, 1, 0.3, &error));
    must(gait_character_aim(hero, reaching, cup, 1, 0.5, &error));
    for (int frame = 0; frame < 60; frame++) {
        must(gait_character_tick(hero, 1.0 / 60, NULL, &error));
        must(gait_character_pose(hero, pose, &error));
    }

    gait_matrix joints[MOST_JOINTS];
    must(gait_pose_matrices(pose, NULL, joints, sizeof *joints, &error));
    const float *hand = &joints[reach.hand].m[12];
    double gap = hypot(hypot(hand[0] - cup.x, hand[1] - cup.y), hand[2] - cup.z);
    printf("The hand is %.1f mm from the cup.\n", 1000 * gap);
    expect(gap < 0.001, "the hand missed the cup");

    gait_pose_destroy(pose);
    gait_character_destroy(hero);
    gait_graph_destroy(graph);
    gait_pack_destroy(pack);
    return 0;
}
