/* The demo character: a skinned mannequin 1.8 m tall who faces +Z, with clips whose travel is known
 * in closed form. The build also writes it to hero.glb.
 *
 * The hips carry the travel: they follow the clip's path, and bob, sway and twist about it. Each
 * clip is there twice: animation `clip` travels, and animation HERO_IN_PLACE + `clip`, named
 * NAME_in_place, is the same with the path's ground travel and turn left out. Clips start at time 0
 * and at the origin. Every cycle starts as the left foot lands. */
#ifndef DEMO_HERO_H
#define DEMO_HERO_H

#include <gait/scene.h>

#define HERO_HEIGHT 1.8

enum { HERO_RATE = 60 }; /* keys per second */

/* The scene's nodes. All but the armature are the skin's joints. */
enum {
    HERO_ARMATURE,
    HERO_HIPS,
    HERO_SPINE,
    HERO_CHEST,
    HERO_NECK,
    HERO_HEAD,
    HERO_HEAD_TOP,
    HERO_LEFT_SHOULDER,
    HERO_LEFT_ARM,
    HERO_LEFT_FOREARM,
    HERO_LEFT_HAND,
    HERO_LEFT_THIGH,
    HERO_LEFT_SHIN,
    HERO_LEFT_FOOT, /* the ankle */
    HERO_LEFT_HEEL,
    HERO_LEFT_TOE, /* the ball of the foot */
    HERO_LEFT_TOE_TIP,
    HERO_RIGHT_SHOULDER,
    HERO_RIGHT_ARM,
    HERO_RIGHT_FOREARM,
    HERO_RIGHT_HAND,
    HERO_RIGHT_THIGH,
    HERO_RIGHT_SHIN,
    HERO_RIGHT_FOOT,
    HERO_RIGHT_HEEL,
    HERO_RIGHT_TOE,
    HERO_RIGHT_TOE_TIP,
    HERO_NODES
};

typedef enum hero_clip {
    HERO_IDLE,         /* 3 s */
    HERO_WALK,         /* 1 s, 1.4 m */
    HERO_RUN,          /* 0.7 s, 2.8 m */
    HERO_WALK_BACK,    /* 1 s, 1 m along -Z */
    HERO_STRAFE_LEFT,  /* 0.8 s, 0.56 m along +X */
    HERO_STRAFE_RIGHT, /* the same along -X */
    HERO_ARC_LEFT,     /* the walk, along 45 degrees of a circle */
    HERO_ARC_RIGHT,    /* the same, to -45 degrees */
    HERO_START,        /* 2.2 s, 1.75 m: stands, then gains 1.4 m/s from 0.55 to 1.35 s */
    HERO_STOP,         /* 2.2 s, 1.54 m: walks, then brakes evenly from 0.7 to 1.5 s */
    HERO_PLANT,        /* 2.9 s: walks 1.33 m out by 1.2 s, turns about, and walks 2.03 m back */
    HERO_JUMP,         /* 2.4 s, 1.5 m from a stand to a stand, in the air from 0.9 to 1.4 s */
    HERO_CLIPS,
    HERO_IN_PLACE = HERO_CLIPS
} hero_clip;

typedef enum hero_side { HERO_LEFT, HERO_RIGHT } hero_side;

typedef struct hero_facts {
    const char *name;
    double duration;
    bool loops; /* the last pose meets the first */
    /* The start, stop, plant or apex that the clip is about, and its time; or NULL. */
    const char *marker;
    double marker_time;
} hero_facts;

/* A foot's time on the ground. At every key, the heel is still until the foot is flat and the toe
 * from then on (the other way round where the foot lands on its toes or leaves from its heel).
 * Between keys, interpolation moves it by under 1 mm; 3 mm in the run, 6 mm in the jump. */
typedef struct hero_plant {
    double land, flat, roll, lift; /* the whole foot is still from `flat` to `roll` */
    gait_delta print;              /* the ground below the ankle, and the foot's heading */
} hero_plant;

/* Makes the scene: nodes, one skin, its mesh and 2 * HERO_CLIPS animations. */
gait_status hero_create(const gait_allocator *allocator, gait_scene **scene, gait_error *error);

/* Appends two more animations to that scene: "roll" (1.3 s, forwards from a stand to a stand) and
 * "attack" (0.9 s, a punch on the spot that lands from 0.32 to 0.48 s). */
gait_status hero_add_moves(gait_scene *scene, gait_error *error);

hero_facts hero_clip_facts(hero_clip clip);

/* Where the clip's path is at a time. Only the jump has a height, which stays in both versions. */
gait_delta hero_path(hero_clip clip, double time);

/* A foot's plants that overlap the clip, from index 0 on, then false. Their times are not cut. */
bool hero_clip_plant(hero_clip clip, hero_side side, int index, hero_plant *plant);

#endif
