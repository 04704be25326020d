/* A state's root motion mode begins at the moment of its transition. The mover counts the seconds
 * that it is fed in each mode, so that no movement is skipped or made twice. */
#include "character/modes.h"

#include "graph/machine.h"

void gt_modes_follow_states(gait_character *character, gait_delta so_far) {
    gait_mover *mover = &character->state->mover;
    gt_state_modes *modes = gt_state_modes_of(character);
    int wanted = gt_machines_mode(character);
    if (wanted == (modes->is_overridden ? modes->state_mode : GAIT_AUTO)) return;
    if (!modes->is_overridden) modes->host_mode = mover->wanted;
    modes->is_overridden = wanted != GAIT_AUTO;
    modes->state_mode = modes->is_overridden ? (uint16_t)wanted : modes->host_mode;
    if (mover->wanted == modes->state_mode) return;
    mover->wanted = (uint8_t)modes->state_mode;
    /* Where physics runs first, it has already moved the actor for this tick. The mode is then
     * announced, and takes effect a tick later, as it does in Unreal. */
    if (mover->physics_first) return;
    if (character->mode_change_count < GT_MAX_MODE_CHANGES) character->mode_change_count++;
    character->mode_changes[character->mode_change_count - 1] =
        (gt_mode_change){so_far, character->tick_elapsed, (gait_mode)mover->wanted};
    character->polled_mode_changes = 0;
}

/* What the adjusters added is spread evenly over the tick. */
void gt_modes_feed(gait_character *character, gait_delta unadjusted) {
    gait_mover *mover = &character->state->mover;
    gait_delta adjustment = gait_delta_between(unadjusted, character->delta);
    double dt = character->dt;
    gait_delta fed = GT_DELTA_ZERO;
    double fed_seconds = 0;
    for (int i = 0; i < character->mode_change_count; i++) {
        const gt_mode_change *change = &character->mode_changes[i];
        mover->wanted = (uint8_t)change->mode;
        if (change->seconds > fed_seconds) {
            gait_delta reached =
                gait_delta_then(change->before, gt_delta_lerp(GT_DELTA_ZERO, adjustment,
                                                              change->seconds / fabs(dt)));
            gait_delta part = gait_delta_between(fed, reached);
            gt_mover_feed(mover, &part, copysign(change->seconds - fed_seconds, dt));
            fed = reached;
            fed_seconds = change->seconds;
        }
        mover->announced = mover->wanted;
    }
    gait_delta rest = gait_delta_between(fed, character->delta);
    gt_mover_feed(mover, &rest, copysign(fabs(dt) - fed_seconds, dt));
}
