/* The roll and the punch. Both interpolate a few key poses. The roll's height and travel then
 * follow from the ground: its lowest part touches it, and does not slide. */
#include "moves.h"

enum { MOST_ANGLES = 8, SMOOTHING_PASSES = 3 };

typedef struct key_pose {
    double time;
    double degrees[MOST_ANGLES];
} key_pose;

/* A Catmull-Rom spline that is at rest at both ends. It gives radians. */
static double angle_at(const key_pose *keys, int count, int angle, double time) {
    int next = 1;
    while (next < count - 1 && keys[next].time < time)
        next++;
    double span = keys[next].time - keys[next - 1].time;
    double slopes[2] = {0, 0};
    for (int end = 0; end < 2; end++) {
        int key = next - 1 + end;
        if (key == 0 || key == count - 1) continue;
        slopes[end] = span * (keys[key + 1].degrees[angle] - keys[key - 1].degrees[angle]) /
                      (keys[key + 1].time - keys[key - 1].time);
    }
    double u = clamp((time - keys[next - 1].time) / span, 0, 1);
    return DEGREE * (glide(keys[next - 1].degrees[angle], slopes[0], keys[next].degrees[angle], u) -
                     slopes[1] * u * u * (1 - u));
}

/* Starts every key from the first pose of the idle, and returns their number. */
static int stand_for(double seconds, hero_pose poses[MAX_KEYS]) {
    int count = (int)lround(seconds * HERO_RATE) + 1;
    hero_perform(&hero_scripts[HERO_IDLE], poses);
    for (int key = 1; key < count; key++)
        poses[key] = poses[0];
    return count;
}

static void turn_joint(hero_pose *pose, int joint, quat by) {
    pose->rotations[joint] = mul(by, pose->rotations[joint]);
}

enum { ROLL_PITCH, ROLL_CURL, ROLL_NECK, ROLL_HIP, ROLL_KNEE, ROLL_ANKLE, ROLL_ARM, ROLL_ELBOW };

static const key_pose ROLL_KEYS[] = {{0, {0, 0, 0, 0, 0, 0, 0, 0}},
                                     {0.2, {45, 12, -5, 105, 90, -30, 85, 10}},
                                     {0.36, {100, 24, 20, 100, 50, 10, 130, 25}},
                                     {0.5, {165, 32, 35, 110, 75, 25, 125, 80}},
                                     {0.64, {240, 32, 35, 125, 120, 10, 75, 70}},
                                     {0.78, {315, 30, 20, 122, 128, -5, 70, 40}},
                                     {0.92, {378, 20, -5, 115, 125, -28, 85, 15}},
                                     {1.08, {385, 8, -8, 70, 68, -23, 40, 10}},
                                     {1.3, {360, 0, 0, 0, 0, 0, 0, 0}}};

static void pose_roll(hero_pose *pose, double time) {
    double angles[MOST_ANGLES];
    for (int i = 0; i < MOST_ANGLES; i++)
        angles[i] = angle_at(ROLL_KEYS, COUNT(ROLL_KEYS), i, time);
    /* The hands bend back to meet the ground. */
    double wrist = 80 * DEGREE * (ease(time, 0.15, 0.33) - ease(time, 0.5, 0.75));
    turn_joint(pose, HERO_HIPS, pitched(angles[ROLL_PITCH]));
    for (int joint = HERO_SPINE; joint <= HERO_HEAD; joint++)
        turn_joint(pose, joint, pitched(angles[joint <= HERO_CHEST ? ROLL_CURL : ROLL_NECK]));
    for (hero_side side = HERO_LEFT; side <= HERO_RIGHT; side++) {
        turn_joint(pose, sided(HERO_LEFT_THIGH, side), pitched(-angles[ROLL_HIP]));
        turn_joint(pose, sided(HERO_LEFT_SHIN, side), pitched(angles[ROLL_KNEE]));
        turn_joint(pose, sided(HERO_LEFT_FOOT, side), pitched(angles[ROLL_ANKLE]));
        turn_joint(pose, sided(HERO_LEFT_ARM, side), pitched(-angles[ROLL_ARM]));
        turn_joint(pose, sided(HERO_LEFT_FOREARM, side), pitched(-angles[ROLL_ELBOW]));
        turn_joint(pose, sided(HERO_LEFT_HAND, side), pitched(-wrist));
    }
}

/* The balls that stand for the body where it meets the ground. */
static const struct {
    int joint;
    double radius;
} BALLS[] = {{HERO_HIPS, 0.12},      {HERO_SPINE, 0.11},     {HERO_CHEST, 0.12},
             {HERO_NECK, 0.1},       {HERO_HEAD, 0.1},       {HERO_HEAD_TOP, 0.02},
             {HERO_LEFT_HAND, 0.07}, {HERO_LEFT_SHIN, 0.06}, {HERO_LEFT_HEEL, 0},
             {HERO_LEFT_TOE_TIP, 0}};

/* A joint's offset from the hips. */
static vec from_hips(const hero_pose *pose, int joint) {
    vec offset = {0, 0, 0};
    for (; joint != HERO_HIPS; joint = hero_joints[joint].parent) {
        int parent = hero_joints[joint].parent;
        offset = rotate(pose->rotations[parent], add(offset, bone(parent, joint)));
    }
    return offset;
}

/* Rests a pose on its lowest ball, which has rolled there from the pose before. */
static void rest_on_ground(hero_pose *pose, const hero_pose *before, double rolled_by) {
    pose->hips.y = 0;
    for (int i = 0; i < COUNT(BALLS); i++) {
        vec now = from_hips(pose, BALLS[i].joint);
        if (BALLS[i].radius - now.y <= pose->hips.y) continue;
        pose->hips.y = BALLS[i].radius - now.y;
        pose->hips.z = before->hips.z + from_hips(before, BALLS[i].joint).z - now.z +
                       BALLS[i].radius * rolled_by;
    }
}

/* The hips jolt wherever another ball takes the weight. */
static void smooth_hips(hero_pose *poses, int count) {
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        vec before = poses[0].hips;
        for (int key = 1; key < count - 1; key++) {
            vec own = poses[key].hips;
            poses[key].hips = scaled(add(add(before, own), poses[key + 1].hips), 1.0 / 3);
            before = own;
        }
    }
}

int hero_roll(hero_pose poses[MAX_KEYS]) {
    int count = stand_for(ROLL_KEYS[COUNT(ROLL_KEYS) - 1].time, poses);
    double pitch = 0;
    for (int key = 1; key < count; key++) {
        double time = (double)key / HERO_RATE;
        double next = angle_at(ROLL_KEYS, COUNT(ROLL_KEYS), ROLL_PITCH, time);
        pose_roll(&poses[key], time);
        rest_on_ground(&poses[key], &poses[key - 1], next - pitch);
        pitch = next;
    }
    smooth_hips(poses, count);
    return count;
}

enum { PUNCH_TWIST, PUNCH_BOW, PUNCH_ARM, PUNCH_ELBOW, PUNCH_GUARD };

/* The right fist draws back, lands from 0.32 to 0.48 s, and returns. */
static const key_pose PUNCH_KEYS[] = {{0, {0, 0, 0, 0, 0}},        {0.22, {-32, -2, -30, 105, 45}},
                                      {0.36, {34, 9, 98, -8, 20}}, {0.48, {36, 10, 98, -6, 18}},
                                      {0.68, {8, 3, 25, 80, 22}},  {0.9, {0, 0, 0, 0, 0}}};

int hero_attack(hero_pose poses[MAX_KEYS]) {
    int count = stand_for(PUNCH_KEYS[COUNT(PUNCH_KEYS) - 1].time, poses);
    for (int key = 0; key < count; key++) {
        hero_pose *pose = &poses[key];
        double angles[MOST_ANGLES];
        for (int i = 0; i < MOST_ANGLES; i++)
            angles[i] = angle_at(PUNCH_KEYS, COUNT(PUNCH_KEYS), i, (double)key / HERO_RATE);
        double twist = angles[PUNCH_TWIST];
        turn_joint(pose, HERO_SPINE, turned(twist / 2, angles[PUNCH_BOW] / 2, 0));
        turn_joint(pose, HERO_CHEST, turned(twist / 2, angles[PUNCH_BOW] / 2, 0));
        /* The head and the fist keep to the target while the trunk twists. */
        turn_joint(pose, HERO_NECK, yawed(-twist / 2));
        turn_joint(pose, HERO_HEAD, yawed(-twist / 2));
        turn_joint(pose, HERO_RIGHT_ARM, turned(-0.7 * twist, -angles[PUNCH_ARM], 0));
        turn_joint(pose, HERO_RIGHT_FOREARM, pitched(-angles[PUNCH_ELBOW]));
        turn_joint(pose, HERO_LEFT_ARM, pitched(-angles[PUNCH_GUARD]));
        turn_joint(pose, HERO_LEFT_FOREARM, pitched(-2 * tanh(4 * angles[PUNCH_GUARD])));
    }
    return count;
}
