/* From a file of any clips to a steered, posed character: example-steer hero.glb */
#include "common.h"

int main(int argc, char **argv) {
    gait_pack *pack = load_pack(argc, argv);
    gait_controller *controller;
    gait_character *hero;
    gait_pose *pose;

    must(gait_controller_create(pack, NULL, NULL, &controller, &error));
    must(gait_character_create(gait_controller_graph(controller), NULL, &hero, &error));
    must(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error));
    for (int frame = 0; frame < 180; frame++) {
        gait_dvec3 stick = {gait_controller_run_speed(controller), 0, 0};
        must(gait_character_steer(hero, stick, NULL, &error));
        must(gait_character_tick(hero, 1.0 / 60, NULL, &error));
        must(gait_character_pose(hero, pose, &error));
    }
    gait_mover *actor = gait_character_mover(hero);

    printf("It has turned, and runs along X at %.1f.\n", gait_mover_real_velocity(actor).x);
    gait_pose_destroy(pose);
    gait_character_destroy(hero);
    gait_controller_destroy(controller);
    gait_pack_destroy(pack);
    return 0;
}
