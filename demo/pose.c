/* The trunk and arms answer to the feet and the path, as a walker's do: the hips twist with the
 * leading foot and sway over the bearing one, the shoulders and arms go against them, and the trunk
 * leans into each change of speed a little before it comes. */
#include "pose.h"

#include "feet.h"

#define STRETCH 0.994  /* The most that a leg extends, since a straight knee would pop. */
#define FALL 3.0       /* m/s^2: how sharply the hips dip to keep a planted foot in reach */
#define HIP_TWIST 11.0 /* degrees for each metre that one foot leads the other */
#define HIP_TILT 3.5   /* degrees up on the bearing side */
enum {
    MARGIN = 18, /* keys beyond each end of a clip that its poses depend on */
    BLUR = 3     /* keys to each side that a dip is smoothed over */
};

/* One key's cues, with the feet as seen from the path. */
typedef struct cues {
    hero_foot feet[2];
    hero_accent accent;
    double lead;    /* m that the left foot is ahead of the right */
    double bearing; /* 1 on the left foot, -1 on the right */
    double lean, bank;
    vec hips;
    quat pelvis;
    double excess; /* m that the hips are too high for a planted foot */
} cues;

static double leg_length(void) {
    return -bone(HERO_LEFT_THIGH, HERO_LEFT_FOOT).y;
}

static vec hip_socket(vec hips, quat pelvis, hero_side side) {
    return add(hips, rotate(pelvis, bone(HERO_HIPS, sided(HERO_LEFT_THIGH, side))));
}

/* The path's acceleration along the ground, over a span that reaches further ahead than back. */
static vec acceleration(const hero_script *script, double time) {
    const double span = 0.25;
    const double early = 0.05;
    gait_delta place = script->path(time);
    vec sum = {0, 0, 0};
    for (int i = -1; i <= 1; i++) {
        gait_delta near = gait_delta_between(place, script->path(time + early + i * span));
        sum = add(sum, scaled((vec){near.x, 0, near.z}, i ? 1 : -2));
    }
    return scaled(sum, 1 / (span * span));
}

static double excess_height(const cues *now) {
    double most = 0;
    double reach = STRETCH * leg_length();
    for (hero_side side = HERO_LEFT; side <= HERO_RIGHT; side++) {
        if (now->feet[side].airborne > 1e-9) continue;
        vec leg = sub(hip_socket(now->hips, now->pelvis, side), now->feet[side].ankle);
        most = fmax(most, leg.y - sqrt(reach * reach - leg.x * leg.x - leg.z * leg.z));
    }
    return most;
}

static cues cues_at(const hero_script *script, double time) {
    const hero_manner *manner = script->manner;
    gait_delta place = script->path(time);
    cues now = {.accent = script->accent ? script->accent(time) : (hero_accent){0}};
    for (hero_side side = HERO_LEFT; side <= HERO_RIGHT; side++) {
        now.feet[side] = hero_foot_at(script, side, time);
        now.feet[side].ankle = seen_from(place, now.feet[side].ankle);
        now.feet[side].yaw -= place.yaw;
    }
    const hero_foot *left = &now.feet[HERO_LEFT];
    const hero_foot *right = &now.feet[HERO_RIGHT];
    now.lead = left->ankle.z - right->ankle.z;
    now.bearing = left->load - right->load;
    vec push = acceleration(script, time);
    now.lean = (manner->lean + now.accent.bow + 6 * tanh(push.z / 2)) * DEGREE;
    now.bank = -3.5 * push.x * DEGREE;
    double sink = manner->sink + manner->bounce * (left->load + right->load) + now.accent.crouch;
    now.hips = (vec){manner->sway * now.bearing + now.accent.shift,
                     hero_joints[HERO_HIPS].place.y + place.y - sink,
                     -0.35 * now.accent.crouch}; /* a crouch sits back, to stay in balance */
    double tilt = HIP_TILT * now.bearing + 90 * now.accent.shift;
    now.pelvis = turned(-HIP_TWIST * DEGREE * now.lead, now.lean / 2, tilt * DEGREE + now.bank / 2);
    now.excess = excess_height(&now);
    return now;
}

/* How far the hips come down: at least the excess, but starting early and with no corners. */
static double dip(const cues *now) {
    double sum = 0;
    for (int blurred = -BLUR; blurred <= BLUR; blurred++) {
        double most = 0;
        for (int key = BLUR - MARGIN; key <= MARGIN - BLUR; key++) {
            double away = (double)key / HERO_RATE;
            most = fmax(most, now[blurred + key].excess - FALL / 2 * away * away);
        }
        sum += most;
    }
    /* Blurring takes at most this off the top of each parabola. */
    double lost = FALL / 2 * BLUR * (BLUR + 1) / 3 / (HERO_RATE * HERO_RATE);
    return sum / (2 * BLUR + 1) + lost;
}

/* Two-bone IK, with the knee over the toes. */
static void pose_leg(hero_pose *pose, hero_side side, const hero_foot *foot) {
    quat pelvis = pose->rotations[HERO_HIPS];
    vec leg = sub(foot->ankle, hip_socket(pose->hips, pelvis, side));
    double stretch = sqrt(dot(leg, leg)) / leg_length();
    /* A swinging foot gives way before its knee can lock. */
    double give = 0.04 * foot->airborne;
    double over = stretch - (STRETCH - give);
    if (over > 0) stretch = STRETCH - (give > 0 ? give * exp(-over / give) : 0);
    double bend = acos(stretch); /* thigh and shin are of one length */
    quat facing = yawed(0.7 * foot->yaw);
    quat straight = mul(between((vec){0, -1, 0}, unit(leg)), facing);
    quat thigh = mul(straight, pitched(-bend));
    quat shin = mul(straight, pitched(bend));
    quat *rotations = pose->rotations + sided(0, side);
    rotations[HERO_LEFT_THIGH] = mul(inverse(pelvis), thigh);
    rotations[HERO_LEFT_SHIN] = pitched(2 * bend);
    rotations[HERO_LEFT_FOOT] = mul(inverse(shin), turned(foot->yaw, foot->pitch, 0));
    rotations[HERO_LEFT_TOE] = pitched(-foot->toe_bend);
}

/* Each joint down the arm follows a little later, which makes it hang loose. */
static void pose_arm(hero_pose *pose, hero_side side, const hero_manner *manner, const cues *now) {
    double out = outward(side);
    double forward[3];
    for (int joint = 0; joint < 3; joint++) {
        const cues *then = now - 3 * joint;
        forward[joint] = (then->accent.reach - out * manner->swing * then->lead) * DEGREE;
    }
    double elbow = manner->elbow * DEGREE;
    double open = (7 + 1.5 * out * now->bearing) * DEGREE;
    quat *rotations = pose->rotations + sided(0, side);
    rotations[HERO_LEFT_SHOULDER] = yawed(-out * 0.1 * forward[0]);
    rotations[HERO_LEFT_ARM] =
        mul(turned(0, 0.22 * elbow - forward[0], out * (open + elbow / 16)), yawed(-out * 0.2));
    rotations[HERO_LEFT_FOREARM] = pitched(-elbow - 0.42 * sin(clamp(forward[1], -0.6, 2.4)));
    rotations[HERO_LEFT_HAND] = turned(0, 0.7 * (forward[1] - forward[2]), -out * 0.12);
}

/* The head stays level and looks ahead, whatever the trunk does. */
static void pose_trunk(hero_pose *pose, const cues *now) {
    double twist = HIP_TWIST * DEGREE * now[-1].lead;
    double look = now->accent.look * DEGREE;
    double tilt = now->bank - (1.2 * now[-3].bearing + 50 * now->accent.shift) * DEGREE;
    quat spine = turned(0.15 * look, 0.8 * now->lean, tilt);
    quat chest = turned(twist + 0.35 * look, now[-2].lean, tilt);
    quat neck = turned(0.4 * twist + 0.7 * look, 0.7 * now[-3].lean + 0.05, tilt / 2);
    quat head = turned(0.1 * twist + look, 0.3 * now[-5].lean, now->bank / 3);
    pose->rotations[HERO_HIPS] = now->pelvis;
    pose->rotations[HERO_SPINE] = mul(inverse(now->pelvis), spine);
    pose->rotations[HERO_CHEST] = mul(inverse(spine), chest);
    pose->rotations[HERO_NECK] = mul(inverse(chest), neck);
    pose->rotations[HERO_HEAD] = mul(inverse(neck), head);
}

int hero_perform(const hero_script *script, hero_pose poses[MAX_KEYS]) {
    int count = (int)lround(script->facts.duration * HERO_RATE) + 1;
    cues all[MAX_KEYS + 2 * MARGIN] = {0};
    for (int key = -MARGIN; key < count + MARGIN; key++)
        all[MARGIN + key] = cues_at(script, (double)key / HERO_RATE);
    for (int key = 0; key < count; key++) {
        const cues *now = &all[MARGIN + key];
        hero_pose *pose = &poses[key];
        for (int node = 0; node < HERO_NODES; node++)
            pose->rotations[node] = (quat){.w = 1};
        pose->hips = sub(now->hips, (vec){0, dip(now), 0});
        pose_trunk(pose, now);
        for (hero_side side = HERO_LEFT; side <= HERO_RIGHT; side++) {
            pose_leg(pose, side, &now->feet[side]);
            pose_arm(pose, side, script->manner, now);
        }
    }
    return count;
}
