#include "extract/company.h"

/* In character heights. One that keeps its place beside the subject to within this goes along. */
static const double KEEPS_PLACE = 0.25;
/* One this near is worn, held or ridden. */
static const double WITHIN_REACH = 0.5;
/* One that is farther walks in place too if its feet, which are this low, swing by this much. */
static const double FOOT_HEIGHT = 0.15;
static const double FOOT_SWING = 0.1;

enum { MOMENTS = 4 }; /* at which the feet are compared with their first position */

typedef struct company {
    const gt_subject *subject;
    gt_poser *poser;
    const gait_motion *taken;
    const gt_skin *skin;
} company;

static gt_vec in_place(const company *c, int node, double time) {
    gt_poser_select(c->poser, &node, 1);
    gt_poser_seek(c->poser, time);
    gait_delta undo = gt_delta_inverse(gait_motion_at(c->taken, time));
    return gt_delta_apply(undo, gt_poser_position(c->poser, node));
}

/* The mean position of the skin's joints, with the subject's motion taken out. */
static gt_vec middle_at(const company *c, double time) {
    gt_vec sum = {0, 0, 0};
    gt_poser_select(c->poser, c->skin->joints, c->skin->count);
    gt_poser_seek(c->poser, time);
    for (int i = 0; i < c->skin->count; i++)
        sum = gt_vec_add(sum, gt_poser_position(c->poser, c->skin->joints[i]));
    gait_delta undo = gt_delta_inverse(gait_motion_at(c->taken, time));
    return gt_vec_flat(gt_delta_apply(undo, gt_vec_scale(sum, 1.0 / c->skin->count)));
}

static bool swings_feet(const company *c) {
    const gt_subject *subject = c->subject;
    for (int i = 0; i < c->skin->count; i++) {
        gt_vec start = in_place(c, c->skin->joints[i], subject->from);
        if (start.y > subject->body.figure.floor + FOOT_HEIGHT * subject->height) continue;
        for (int moment = 1; moment < MOMENTS; moment++) {
            double time = gt_lerp(subject->from, subject->to, (double)moment / MOMENTS);
            if (gt_vec_distance(in_place(c, c->skin->joints[i], time), start) >
                FOOT_SWING * subject->height)
                return true;
        }
    }
    return false;
}

static bool goes_along(const company *c) {
    const gt_subject *subject = c->subject;
    gt_vec start = middle_at(c, subject->from);
    if (gt_vec_distance(middle_at(c, subject->to), start) > KEEPS_PLACE * subject->height)
        return false;
    gt_vec hips = gt_vec_flat(in_place(c, subject->hips, subject->from));
    gait_delta travelled = gait_delta_between(gait_motion_at(c->taken, subject->from),
                                              gait_motion_at(c->taken, subject->to));
    return gt_vec_distance(hips, start) < WITHIN_REACH * subject->body.size ||
           gt_vec_length(gt_delta_offset(travelled)) > 2 * KEEPS_PLACE * subject->height ||
           swings_feet(c);
}

static bool is_another_character(const company *c, const bool *carried) {
    bool moves = false;
    for (int i = 0; i < c->skin->count; i++) {
        if (carried[c->skin->joints[i]]) return false;
        moves |= c->poser->nodes[c->skin->joints[i]].moves;
    }
    return moves;
}

int gt_company_follow(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                      bool *carried) {
    int stranger = GAIT_NONE;
    for (int i = 0; i < subject->scene->skin_count; i++) {
        company c = {subject, poser, taken, &subject->scene->skins[i]};
        if (!is_another_character(&c, carried)) continue;
        if (!goes_along(&c)) {
            stranger = c.skin->joints[0];
            continue;
        }
        for (int joint = 0; joint < c.skin->count; joint++)
            carried[c.skin->joints[joint]] = true;
    }
    return stranger;
}
