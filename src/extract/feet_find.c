/* Gives each foot its pads and its contact. */
#include "extract/survey.h"

static void add_pad(gt_feet *feet, gt_pad pad) {
    if (feet->pad_count < GT_MAX_PADS) feet->pads[feet->pad_count++] = pad;
}

/* What stands on the ground: the middle of a sole, or the joint itself. */
static gt_contact contact_of(const gt_pad *pad) {
    gt_vec sum = {0, 0, 0};
    for (int i = 0; i < pad->point_count; i++)
        sum = gt_vec_add(sum, pad->points[i]);
    return (gt_contact){pad->node, gt_vec_floats(gt_vec_scale(sum, 1.0 / pad->point_count))};
}

/* A bone touches with its sole. Its joint counts too where that is near the ground, because it is
 * joints that animators pin. */
static void add_bone(const gt_survey *s, gt_feet *feet, int node, bool starts_foot) {
    if (feet->pad_count == GT_MAX_PADS) return;
    feet->foot_count += starts_foot;
    const gt_surveyed_joint *part = &s->parts[node];
    gt_pad joint = {.node = node, .foot = feet->foot_count - 1, .point_count = 1}, sole = joint;
    if (part->has_flesh) gt_flesh_sole(&s->flesh, s->rest, &sole);
    if (starts_foot) feet->contacts[joint.foot] = contact_of(&sole);
    if (s->has_soles) joint.kind = GT_PAD_PIVOT;
    if (sole.kind == GT_PAD_SOLE) add_pad(feet, sole);
    if (sole.kind != GT_PAD_SOLE || part->is_pivot) add_pad(feet, joint);
}

/* Its limbs come first, so that the highest of them names the foot, and then its handles. */
static void add_foot(const gt_survey *s, gt_feet *feet, int ankle) {
    int first_pad = feet->pad_count;
    for (int handles = 0; handles < 2; handles++)
        for (int i = 0; i < s->subject->joint_count; i++) {
            gt_surveyed_joint *part = gt_survey_joint(s, i);
            if (part->ankle != ankle || part->is_limb == handles) continue;
            add_bone(s, feet, s->subject->joints[i], feet->pad_count == first_pad);
            part->ankle = GAIT_NONE;
        }
}

gait_status gt_feet_find(gt_feet *feet, gt_poser *poser, gt_arena *arena, gt_arena *scratch,
                         gait_error *error) {
    const gt_subject *subject = feet->subject;
    gt_survey survey;
    GT_TRY(gt_survey_take(&survey, subject, poser, scratch, error));
    int bones = gt_imin(gt_imax(subject->joint_count, subject->options.contact_count), GT_MAX_PADS);
    feet->pads = GT_ARENA_NEW(arena, gt_pad, 2 * bones);
    feet->contacts = GT_ARENA_NEW(arena, gt_contact, bones);
    if (!feet->pads || !feet->contacts) return GT_NO_MEMORY(error);
    bool on_floor = survey.has_soles && fabs(survey.rest_ground) < survey.band;
    feet->floor = on_floor && survey.stands_at_rest ? survey.rest_ground : INFINITY;
    for (int i = 0; i < subject->options.contact_count; i++)
        add_bone(&survey, feet, subject->options.contact_nodes[i], true);
    if (subject->options.contact_count) return GAIT_OK;
    gt_survey_choose_feet(&survey);
    for (int i = 0; i < subject->joint_count && feet->pad_count < GT_MAX_PADS; i++) {
        const gt_surveyed_joint *part = gt_survey_joint(&survey, i);
        if (part->is_limb && part->ankle != GAIT_NONE) add_foot(&survey, feet, part->ankle);
    }
    return GAIT_OK;
}
