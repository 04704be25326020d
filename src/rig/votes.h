/* Finds the feet and the hips that a set of clips agree on. Each clip knows only its own, and some
 * stand on a hand or a knee. */
#ifndef GT_RIG_VOTES_H
#define GT_RIG_VOTES_H

#include "pose/clip.h"

#include <gait/legs.h>

/* There are more contacts than legs, because clips may name different joints of one foot. */
enum { GT_MAX_CONTACTS = 4 * GAIT_MAX_LEGS };

/* The feet to find legs for: the named ones, or else the contacts of the clips. */
typedef struct gt_contacts {
    gt_contact items[GT_MAX_CONTACTS];
    int uses[GT_MAX_CONTACTS]; /* The number of clips that stand on each. */
    int count;
    bool named;
} gt_contacts;

gt_contacts gt_contacts_named(const gait_legs_options *options);

/* Adds a clip's contacts. If the feet were named, it only updates their sole positions. */
void gt_contacts_add(gt_contacts *contacts, const gt_footfalls *footfalls);

/* Adds the contacts of all clips. Unless the feet were named, it then drops what only a few clips
 * stand on, such as a hand in a roll, and what no gait steps on, such as a staff in an idle. */
void gt_contacts_agree(gt_contacts *contacts, const gait_clip *const *clips, int count);

/* The number of clips that name a joint as a foot, and as their root. */
typedef struct gt_joint_votes {
    int as_foot, as_root;
} gt_joint_votes;

/* A count over every joint. Unlike gt_contacts it has no limit, and keeps no sole positions. */
typedef struct gt_body_votes {
    gt_joint_votes *joints;
    int joint_count;
    int hips; /* The most common root joint so far, or GAIT_NONE. The first to lead wins a tie. */
} gt_body_votes;

gait_status gt_body_votes_init(gt_body_votes *votes, const gait_skeleton *skeleton, gt_arena *arena,
                               gait_error *error);

void gt_body_votes_add(gt_body_votes *votes, const gait_clip *clip);

/* Lists up to `capacity` joints that most clips stand on, by index, and returns their number. This
 * is stricter than gt_contacts_agree, whose contacts are merged into legs afterwards. */
int gt_body_votes_feet(const gt_body_votes *votes, int *feet, int capacity);

#endif
