/* Counts the joints that clips stand on and travel with. See votes.h. */
#include "rig/votes.h"

/* A loop that travels this many character heights is a gait. */
static const double SHORTEST_GAIT_LAP = 0.15;

gt_contacts gt_contacts_named(const gait_legs_options *options) {
    gt_contacts contacts = {.count = options->foot_count, .named = options->foot_count > 0};
    for (int i = 0; i < options->foot_count; i++)
        contacts.items[i].node = options->feet[i];
    return contacts;
}

void gt_contacts_add(gt_contacts *contacts, const gt_footfalls *footfalls) {
    for (int i = 0; i < footfalls->contact_count; i++) {
        gt_contact contact = footfalls->contacts[i];
        int at = 0;
        while (at < contacts->count && contacts->items[at].node != contact.node)
            at++;
        if (at == contacts->count && !contacts->named && at < GT_MAX_CONTACTS) contacts->count++;
        if (at == contacts->count) continue;
        contacts->items[at] = contact;
        contacts->uses[at]++;
    }
}

static bool is_gait_clip(const gait_clip *clip) {
    if (!clip->loops || clip->footfalls.contact_count < 2) return false;
    gait_delta lap = gait_motion_delta(gt_clip_motion(clip), clip->from, clip->to);
    return gt_hypot(lap.x, lap.z) > SHORTEST_GAIT_LAP * clip->skeleton->height;
}

/* It is also true if no clip is a gait. */
static bool a_gait_steps_on(const gait_clip *const *clips, int count, int joint) {
    bool has_gait = false;
    for (int i = 0; i < count; i++) {
        if (!is_gait_clip(clips[i])) continue;
        has_gait = true;
        for (int contact = 0; contact < clips[i]->footfalls.contact_count; contact++)
            if (clips[i]->footfalls.contacts[contact].node == joint) return true;
    }
    return !has_gait;
}

void gt_contacts_agree(gt_contacts *contacts, const gait_clip *const *clips, int count) {
    for (int i = 0; i < count; i++)
        gt_contacts_add(contacts, &clips[i]->footfalls);
    if (contacts->named) return;
    for (int i = 0; i < contacts->count; i++)
        if (!a_gait_steps_on(clips, count, contacts->items[i].node)) contacts->uses[i] = 0;
    int most = 0;
    int kept = 0;
    for (int i = 0; i < contacts->count; i++)
        most = gt_imax(most, contacts->uses[i]);
    for (int i = 0; i < contacts->count; i++)
        if (3 * contacts->uses[i] > most) contacts->items[kept++] = contacts->items[i];
    contacts->count = kept;
}

gait_status gt_body_votes_init(gt_body_votes *votes, const gait_skeleton *skeleton, gt_arena *arena,
                               gait_error *error) {
    *votes = (gt_body_votes){.joints = GT_ARENA_NEW(arena, gt_joint_votes, skeleton->joint_count),
                             .joint_count = skeleton->joint_count,
                             .hips = GAIT_NONE};
    return votes->joints ? GAIT_OK : GT_NO_MEMORY(error);
}

void gt_body_votes_add(gt_body_votes *votes, const gait_clip *clip) {
    gt_joint_votes *joints = votes->joints;
    for (int i = 0; i < clip->footfalls.contact_count; i++)
        joints[clip->footfalls.contacts[i].node].as_foot++;
    if (clip->root == GAIT_NONE) return;
    joints[clip->root].as_root++;
    if (votes->hips == GAIT_NONE || joints[clip->root].as_root > joints[votes->hips].as_root)
        votes->hips = clip->root;
}

int gt_body_votes_feet(const gt_body_votes *votes, int *feet, int capacity) {
    int most = 0;
    for (int joint = 0; joint < votes->joint_count; joint++)
        most = gt_imax(most, votes->joints[joint].as_foot);
    int count = 0;
    for (int joint = 0; joint < votes->joint_count && count < capacity; joint++)
        if (2 * votes->joints[joint].as_foot > most) feet[count++] = joint;
    return count;
}
