/** Converts what an AnimationAction has just played into a step of a gait mix. */
import { AdditiveAnimationBlendMode, LoopOnce, LoopPingPong, type AnimationAction } from 'three';
import type { Clip, Step } from '../index.ts';

const TIME_SLACK = 1e-9; // In seconds, to allow for rounding.

export class Follower {
  #time = 0;
  #weight = 0;

  constructor(readonly clip: Clip) {}

  /**
   * The step for an update that advanced the mixer by `dt`. Its start time is computed from the
   * action's rate, so setting or resetting the action's time does not move the model.
   */
  step(action: AnimationAction | null, dt: number): Step | undefined {
    const timeBefore = this.#time;
    const weightBefore = this.#weight;
    const plays = action?.isScheduled() && action.blendMode !== AdditiveAnimationBlendMode;
    this.#weight = action && plays ? action.getEffectiveWeight() : 0;
    if (!action || !plays) return undefined;
    this.#time = action.time;

    let advance = dt * action.getEffectiveTimeScale();
    if (!action.isRunning()) {
      // The action has not started yet, or has reached its end during this update.
      const played = action.time - timeBefore;
      advance = Math.abs(played) <= Math.abs(advance) + TIME_SLACK ? played : 0;
    }
    // three.js disables an action in the update in which it ends, but that last part did play.
    const hasJustEnded = !action.enabled && action.loop === LoopOnce && advance !== 0;
    const weight = hasJustEnded ? weightBefore : this.#weight;
    if (!(weight > 0)) return undefined;

    const { clip } = this;
    const time = clip.from + action.time + (isPlayingBackwards(action) ? clip.duration : 0);
    return { clip, weight, time, timeBefore: time - advance, wrap: wrapOf(action) };
  }
}

function wrapOf({ loop }: AnimationAction): Step['wrap'] {
  if (loop === LoopOnce) return 'once';
  return loop === LoopPingPong ? 'ping-pong' : 'loop';
}

/** Reads a private field, because no public one says which half of a ping-pong is playing. */
function isPlayingBackwards(action: AnimationAction): boolean {
  const { _loopCount: laps = 0 } = action as { _loopCount?: number };
  return action.loop === LoopPingPong && laps > 0 && laps % 2 === 1;
}
