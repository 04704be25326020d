/* Finds the feet with no names: they are the ends of limbs that the body stands on. */
#include "extract/soles.h"

enum { MOST_POSES = 128 };                 /* of a survey: a long take adds no new feet */
static const double POSES_PER_SECOND = 12; /* no stance is missed by much */
/* In character heights: how far above the ground a foot's sole, or lacking one its joint, can be.
 * An ankle is at 0.05, and a knee at 0.25. */
static const double SOLE_BAND = 0.03;
static const double JOINT_BAND = 0.08;
static const double FOOT_SIZE = 0.15; /* heights from an ankle to the furthest of its toes */
static const double STILL = 0.02;     /* heights: a joint that moves less just sits there */
static const double BEARING = 0.15;   /* the least share of a clip for which a foot is down */

/* What the survey learns of a node. */
typedef struct part {
    bool is_limb; /* it could be a foot */
    bool has_flesh, under_hips, is_foot;
    gt_vec bottom;      /* its lowest point at rest, in its own space */
    double rest_height; /* of that point */
    double lowest;      /* that point in the clip */
    double reach;       /* how far it gets from where it starts */
    gt_vec start;
    int near, touching; /* poses in which it is within the band of the ground, and on it */
    int foot;
} part;

typedef struct survey {
    const gt_subject *subject;
    gt_poser rest, clip;
    gt_flesh flesh;
    part *parts; /* by node */
    double band, rest_ground;
    int poses;
    int standing; /* poses in which the body is on what it stands on at rest */
} survey;

static part *joint_part(const survey *s, int joint) {
    return &s->parts[s->subject->joints[joint]];
}

static void find_bottoms(survey *s) {
    for (int i = 0; i < s->subject->scene->node_count; i++)
        s->parts[i].rest_height = gt_poser_position(&s->rest, i).y;
    for (int i = 0; i < s->flesh.count; i++) {
        const gt_vertex *vertex = &s->flesh.vertices[i];
        part *p = &s->parts[vertex->joint];
        if (p->has_flesh && vertex->place.y >= p->rest_height) continue;
        p->has_flesh = true;
        p->rest_height = vertex->place.y;
        p->bottom = vertex->place;
    }
    for (int i = 0; i < s->subject->scene->node_count; i++) {
        part *p = &s->parts[i];
        gt_affine to_node = GT_AFFINE_IDENTITY;
        if (p->has_flesh && gt_affine_invert(&s->rest.nodes[i].world, &to_node))
            p->bottom = gt_affine_point(&to_node, p->bottom);
    }
}

/* The hips and all above them are no limbs. Nor, where there are meshes, is what moves none of
 * them: IK targets, poles and other controls. */
static void find_limbs(survey *s) {
    const gt_subject *subject = s->subject;
    const gait_scene *scene = subject->scene;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i], parent = scene->nodes[node].parent;
        s->parts[node].under_hips =
            parent != GAIT_NONE && (parent == subject->hips || s->parts[parent].under_hips);
    }
    int fleshy = 0;
    for (int i = 0; i < subject->joint_count; i++)
        joint_part(s, i)->is_limb = true;
    for (int up = subject->hips; up != GAIT_NONE; up = scene->nodes[up].parent)
        s->parts[up].is_limb = false;
    for (int i = 0; i < subject->joint_count; i++)
        fleshy += joint_part(s, i)->is_limb && joint_part(s, i)->has_flesh;
    s->band = (fleshy > 1 ? SOLE_BAND : JOINT_BAND) * subject->height;
    s->rest_ground = INFINITY;
    for (int i = 0; i < subject->joint_count; i++) {
        part *p = joint_part(s, i);
        p->is_limb &= p->has_flesh || fleshy <= 1;
        if (p->is_limb) s->rest_ground = gt_min(s->rest_ground, p->rest_height);
    }
}

static bool stands_at_rest(const survey *s, const part *p) {
    return p->rest_height < s->rest_ground + s->band;
}

static gt_vec bottom_now(const survey *s, int joint) {
    int node = s->subject->joints[joint];
    return gt_affine_point(&s->clip.nodes[node].world, s->parts[node].bottom);
}

/* Heights count from the lowest limb of each pose, so that stairs and jumps change nothing. */
static void survey_pose(survey *s, bool first) {
    double ground = INFINITY;
    for (int i = 0; i < s->subject->joint_count; i++)
        if (joint_part(s, i)->is_limb) ground = gt_min(ground, bottom_now(s, i).y);
    bool standing = false;
    for (int i = 0; i < s->subject->joint_count; i++) {
        part *p = joint_part(s, i);
        if (!p->is_limb) continue;
        gt_vec place = bottom_now(s, i);
        if (first) p->start = place;
        p->lowest = first ? place.y : gt_min(p->lowest, place.y);
        p->reach = gt_max(p->reach, gt_vec_distance(place, p->start));
        bool touching = place.y < ground + STILL * s->subject->height;
        p->near += place.y < ground + s->band;
        p->touching += touching;
        standing |= touching && stands_at_rest(s, p);
    }
    s->standing += standing;
}

static void survey_clip(survey *s) {
    const gt_subject *subject = s->subject;
    double duration = subject->to - subject->from;
    s->poses = (int)gt_clamp(duration * POSES_PER_SECOND, POSES_PER_SECOND, MOST_POSES);
    gt_poser_select(&s->clip, subject->joints, subject->joint_count);
    for (int i = 0; i < s->poses; i++) {
        gt_poser_seek(&s->clip, subject->from + duration * i / s->poses);
        survey_pose(s, i == 0);
    }
}

/* A rig's feet are those of its rest pose, so that its clips agree on them and a fall adds no
 * elbows. A cycle may walk on more, and a rest pose may be no standing figure at all. */
static void choose_feet(survey *s) {
    double enough = BEARING * s->poses, ground = INFINITY;
    for (int i = 0; i < s->subject->joint_count; i++)
        if (joint_part(s, i)->is_limb) ground = gt_min(ground, joint_part(s, i)->lowest);
    for (int i = 0; i < s->subject->joint_count; i++) {
        part *p = joint_part(s, i);
        bool walks = s->subject->loops && p->touching >= enough && p->lowest < ground + s->band &&
                     p->reach > FOOT_SIZE * s->subject->height;
        p->is_foot =
            p->is_limb && (s->standing ? stands_at_rest(s, p) || walks : p->near >= enough);
    }
}

/* With no mesh to tell, what lies beside the hips is a control if the legs reach the ground
 * themselves, or if it sits still while two others move. */
static void drop_controls(survey *s) {
    double height = s->subject->height, legs = INFINITY, others = INFINITY;
    int moving = 0;
    for (int i = 0; i < s->subject->joint_count; i++) {
        const part *p = joint_part(s, i);
        if (!p->is_foot) continue;
        moving += p->reach > STILL * height;
        if (p->under_hips) legs = gt_min(legs, p->lowest);
        if (!p->under_hips) others = gt_min(others, p->lowest);
    }
    for (int i = 0; i < s->subject->joint_count; i++) {
        part *p = joint_part(s, i);
        if (p->under_hips || p->has_flesh) continue;
        if (legs < others + s->band || (moving > 1 && p->reach <= STILL * height))
            p->is_foot = false;
    }
}

/* The highest joint of the foot that a node is part of. Toes share the ankle that they hang from,
 * but legs do not share the hips. */
static int ankle_of(const survey *s, int node) {
    const gt_node *nodes = s->subject->scene->nodes;
    int ankle = node;
    for (int up = nodes[node].parent; up != GAIT_NONE; up = nodes[up].parent) {
        const part *p = &s->parts[up];
        double apart =
            gt_vec_distance(gt_poser_position(&s->rest, up), gt_poser_position(&s->rest, ankle));
        if (p->is_foot)
            ankle = up;
        else
            return p->under_hips && apart < FOOT_SIZE * s->subject->height ? up : ankle;
    }
    return ankle;
}

/* What stands on the ground: the middle of the first pad's sole, or the joint itself. */
static gt_contact contact_of(const gt_pad *pad) {
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < pad->point_count; i++)
        sum = gt_vec_add(sum, pad->points[i]);
    return (gt_contact){pad->node, gt_vec_floats(gt_vec_scale(sum, 1.0 / pad->point_count))};
}

static void add_pad(const survey *s, gt_feet *feet, int node, bool starts_foot) {
    if (feet->pad_count == GT_MAX_PADS) return;
    gt_pad *pad = &feet->pads[feet->pad_count++];
    *pad = (gt_pad){.node = node, .foot = feet->foot_count - !starts_foot, .point_count = 1};
    gt_flesh_sole(&s->flesh, &s->rest, pad);
    if (starts_foot) feet->contacts[feet->foot_count++] = contact_of(pad);
}

static void add_found_pads(const survey *s, gt_feet *feet) {
    const gait_scene *scene = s->subject->scene;
    int last = GAIT_NONE;
    for (int i = 0; i < scene->node_count; i++) {
        int node = scene->order[i];
        if (!s->parts[node].is_foot) continue;
        int ankle = ankle_of(s, node);
        add_pad(s, feet, node, ankle != last);
        last = ankle;
    }
}

gait_status gt_feet_find(gt_feet *feet, gt_arena *arena, gt_arena *scratch, gait_error *error) {
    const gt_subject *subject = feet->subject;
    const gait_scene *scene = subject->scene;
    const gait_extract_options *options = &subject->options;
    int most = gt_imin(GT_MAX_PADS, gt_imax(subject->joint_count, options->contact_count));
    survey s = {.subject = subject, .parts = GT_ARENA_NEW(scratch, part, scene->node_count)};
    feet->pads = GT_ARENA_NEW(arena, gt_pad, most);
    feet->contacts = GT_ARENA_NEW(arena, gt_contact, most);
    if (!s.parts || !feet->pads || !feet->contacts) return GT_NO_MEMORY(error);
    GT_TRY(gt_poser_init(&s.rest, scratch, scene, NULL, &subject->ground, error));
    GT_TRY(gt_flesh_read(subject, &s.rest, scratch, &s.flesh, error));
    for (int i = 0; i < options->contact_count; i++)
        add_pad(&s, feet, options->contact_nodes[i], true);
    if (options->contact_count) return GAIT_OK;
    GT_TRY(gt_poser_init(&s.clip, scratch, scene, subject->animation, &subject->ground, error));
    find_bottoms(&s);
    find_limbs(&s);
    survey_clip(&s);
    choose_feet(&s);
    drop_controls(&s);
    add_found_pads(&s, feet);
    return GAIT_OK;
}
