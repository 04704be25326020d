/** Reads what an AnimationAction has just played, as a step of a gait mix. */
import { AdditiveAnimationBlendMode, LoopOnce, LoopPingPong, type AnimationAction } from 'three';
import type { Clip, Step } from '../index.ts';

const TIME_SLACK = 1e-9; // seconds of rounding

export class Follower {
  #time = 0;
  #weight = 0;

  constructor(readonly clip: Clip) {}

  /**
   * The step of an update in which the mixer's clock went on by `dt`. Its start is worked back from
   * the action's rate, so setting the action's time, or resetting it, moves nobody.
   */
  step(action: AnimationAction | null, dt: number): Step | undefined {
    const [timeBefore, weightBefore] = [this.#time, this.#weight];
    const plays = action?.isScheduled() && action.blendMode !== AdditiveAnimationBlendMode;
    this.#weight = action && plays ? action.getEffectiveWeight() : 0;
    if (!action || !plays) return undefined;
    this.#time = action.time;

    let advance = dt * action.getEffectiveTimeScale();
    if (!action.isRunning()) {
      // It waits for its start, or has met its end part of the way through this update.
      const played = action.time - timeBefore;
      advance = Math.abs(played) <= Math.abs(advance) + TIME_SLACK ? played : 0;
    }
    // three.js turns an action off in the update in which it ends, but that last piece was played.
    const hasJustEnded = !action.enabled && action.loop === LoopOnce && advance !== 0;
    const weight = hasJustEnded ? weightBefore : this.#weight;
    if (!(weight > 0)) return undefined;

    const { clip } = this;
    const time = clip.from + action.time + (isOnItsWayBack(action) ? clip.duration : 0);
    return { clip, weight, time, timeBefore: time - advance, wrap: wrapOf(action) };
  }
}

function wrapOf({ loop }: AnimationAction): Step['wrap'] {
  if (loop === LoopOnce) return 'once';
  return loop === LoopPingPong ? 'ping-pong' : 'loop';
}

/** Nothing public tells which half of a ping-pong an action is in. */
function isOnItsWayBack(action: AnimationAction): boolean {
  const { _loopCount: laps = 0 } = action as { _loopCount?: number };
  return action.loop === LoopPingPong && laps > 0 && laps % 2 === 1;
}
