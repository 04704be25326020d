/* The other characters that a clip animates. A clip has one motion, so they either go along with
 * the main one and are carried with it, or the clip cannot be rewritten until one is chosen. */
#ifndef GT_EXTRACT_COMPANY_H
#define GT_EXTRACT_COMPANY_H

#include "extract/subject.h"

/* Marks in `carried`, by node, the joints of each other skin that goes along with the subject.
 * `taken` is the motion that the subject's keys hold, or NULL. Returns the top joint of a character
 * that goes its own way, or GAIT_NONE. */
int gt_company_follow(const gt_subject *subject, gt_poser *poser, const gait_motion *taken,
                      bool *carried);

#endif
