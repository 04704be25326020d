/* From a file to a moving, posed character: example-walk hero.glb walk */
#include "common.h"

int main(int argc, char **argv) {
    expect(argc == 3, "usage: example-walk FILE CLIP");
    gait_scene *scene;
    gait_pack *pack;
    const gait_clip *walk;
    gait_character *hero;
    gait_pose *pose;

    must(gait_scene_load(argv[1], NULL, NULL, &scene, &error));
    must(gait_pack_build(scene, NULL, NULL, &pack, &error));
    must(gait_pack_find_clip(pack, argv[2], &walk, &error));
    must(gait_character_of_clips(&walk, 1, NULL, GAIT_SYNC_NONE, NULL, &hero, &error));
    must(gait_pose_create(gait_pack_skeleton(pack), NULL, &pose, &error));
    for (int frame = 0; frame < 120; frame++) {
        must(gait_character_tick(hero, 1.0 / 60, NULL, &error));
        must(gait_character_pose(hero, pose, &error));
    }
    gait_dvec3 at = gait_mover_place(gait_character_mover(hero)).position;

    printf("After 2 s the character is %.2f ahead, and its root at %.2f.\n", at.z,
           gait_pose_joint(pose, gait_clip_root(walk)).translation.y);
    gait_pose_destroy(pose);
    gait_character_destroy(hero);
    gait_pack_destroy(pack);
    gait_scene_destroy(scene);
    return 0;
}
