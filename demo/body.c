/* The demo character's joints at rest, and their inverse bind matrices. */
#include "body.h"

const hero_joint hero_joints[HERO_NODES] = {
    {"Armature", GAIT_NONE, {0, 0, 0}},
    {"Hips", HERO_ARMATURE, {0, 0.98, 0}},
    {"Spine", HERO_HIPS, {0, 1.08, 0}},
    {"Chest", HERO_SPINE, {0, 1.2, 0}},
    {"Neck", HERO_CHEST, {0, 1.49, -0.01}},
    {"Head", HERO_NECK, {0, 1.58, 0}},
    {"HeadTop", HERO_HEAD, {0, HERO_HEIGHT, 0}},
    {"LeftShoulder", HERO_CHEST, {0.04, 1.44, 0}},
    {"LeftArm", HERO_LEFT_SHOULDER, {0.2, 1.43, 0}},
    {"LeftForearm", HERO_LEFT_ARM, {0.2, 1.14, 0}},
    {"LeftHand", HERO_LEFT_FOREARM, {0.2, 0.89, 0}},
    {"LeftThigh", HERO_HIPS, {0.09, 0.93, 0}},
    {"LeftShin", HERO_LEFT_THIGH, {0.09, 0.505, 0}},
    {"LeftFoot", HERO_LEFT_SHIN, {0.09, 0.08, 0}},
    {"LeftHeel", HERO_LEFT_FOOT, {0.09, 0, -0.055}},
    {"LeftToe", HERO_LEFT_FOOT, {0.09, 0.02, 0.135}},
    {"LeftToeTip", HERO_LEFT_TOE, {0.09, 0, 0.205}},
    {"RightShoulder", HERO_CHEST, {-0.04, 1.44, 0}},
    {"RightArm", HERO_RIGHT_SHOULDER, {-0.2, 1.43, 0}},
    {"RightForearm", HERO_RIGHT_ARM, {-0.2, 1.14, 0}},
    {"RightHand", HERO_RIGHT_FOREARM, {-0.2, 0.89, 0}},
    {"RightThigh", HERO_HIPS, {-0.09, 0.93, 0}},
    {"RightShin", HERO_RIGHT_THIGH, {-0.09, 0.505, 0}},
    {"RightFoot", HERO_RIGHT_SHIN, {-0.09, 0.08, 0}},
    {"RightHeel", HERO_RIGHT_FOOT, {-0.09, 0, -0.055}},
    {"RightToe", HERO_RIGHT_FOOT, {-0.09, 0.02, 0.135}},
    {"RightToeTip", HERO_RIGHT_TOE, {-0.09, 0, 0.205}},
};

gait_matrix hero_inverse_bind(int joint) {
    vec back = bone(joint, HERO_ARMATURE);
    return gait_delta_matrix((gait_delta){back.x, back.y, back.z, 0});
}
