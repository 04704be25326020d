/** Plays a graph and moves an actor. See gait/character.h and gait/mover.h. */
import type { Graph } from './graph.ts';
import { withHost, type Ground, type Physics } from './host.ts';
import { DELTA, PLACE, VECTOR, type Delta, type Place, type Vector } from './math.ts';
import { ask, askFor, call, make, MALLOC } from './native/call.ts';
import { choice, f64, hidden, int, Struct, text, type Result } from './native/fields.ts';
import { scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Pose } from './pose.ts';

/**
 * What root motion does to the actor: nothing (`ignore`), move it through walls (`translate`), cap
 * the velocity that you set (`velocity`), or ask physics to move it (`accel`).
 */
export type Mode = 'ignore' | 'translate' | 'velocity' | 'accel';

const MODES = ['ignore', 'translate', 'velocity', 'accel'] as const;
const MODE = choice(...MODES);
const AUTO = -1;

export const EVENT = new Struct('gait_event', {
  size: hidden(int),
  clip: hidden(int),
  /** A marker's. */
  name: text,
  /** On the clip's clock. */
  time: f64,
  /** From the tick's start. */
  seconds: f64,
  /** Of its node in the whole graph: every clip of a blend has events. */
  weight: f64,
  kind: choice('end', 'loop', 'marker', 'plant', 'lift', 'mode'),
  node: int,
  /** The foot, or -1. */
  joint: int,
  mode: MODE,
});

export type CharacterEvent = Result<typeof EVENT>;

/** What you set acts from the start of the next tick. */
export class Character extends Owned {
  constructor(graph: Graph) {
    super(make('gait_character_create', graph, MALLOC), 'gait_character_destroy', graph);
  }

  /** @internal */
  get mover(): number {
    return ask('gait_character_mover', this);
  }

  /** Runs animation for `dt` seconds and moves the actor. Without physics nothing is in the way. */
  tick(dt: number, physics?: Physics): void {
    withHost({ physics }, (pointer) => {
      call('gait_character_tick', this, dt, pointer);
    });
  }

  /** Sets a pose to the character's at the end of the last tick. */
  pose(pose: Pose, ground?: Ground): void {
    withHost({ ground }, (_, pointer) => {
      call('gait_character_pose_on', this, pointer, pose);
    });
  }

  /** Takes the events of the last tick, in order of time. */
  events(): CharacterEvent[] {
    return scoped(() => {
      const [event, found] = [EVENT.put(), [] as CharacterEvent[]];
      while (ask('gait_character_poll', this, event)) found.push(EVENT.read(event));
      return found;
    });
  }

  /** The last tick's root motion, whatever the mode. */
  get delta(): Delta {
    return askFor(DELTA, 'gait_character_delta', this);
  }

  /** A copy of where the actor is. Assign to put it elsewhere, or to steer it. */
  get place(): Place {
    return askFor(PLACE, 'gait_mover_place', this.mover);
  }

  set place(place: Place) {
    call('gait_mover_set_place', this.mover, () => PLACE.put(place));
  }

  /** At first `translate`. A new mode is announced by the next tick, and works in the one after. */
  get mode(): Mode {
    return MODES[ask('gait_mover_mode', this.mover)] as Mode;
  }

  set mode(mode: Mode) {
    call('gait_mover_set_mode', this.mover, MODE.encode(mode));
  }

  /** How fast the actor really went in the last tick, in the world. */
  get realVelocity(): Vector {
    return askFor(VECTOR, 'gait_mover_real_velocity', this.mover);
  }

  /** The velocity that gameplay wants, in the world, for the ignore and velocity modes. */
  setVelocity(velocity: Vector): void {
    call('gait_mover_set_velocity', this.mover, () => VECTOR.put(velocity));
  }

  /** Fades the weight of a child of a blend. */
  setWeight(node: number, weight: number, seconds = 0): void {
    call('gait_character_set_weight', this, node, weight, seconds);
  }

  /** The present weight of a node in its parent, before normalising. */
  weight(node: number): number {
    return ask('gait_character_weight', this, node);
  }

  /** Moves the point of a blend space: a speed, or a velocity's x (left) and z (forward). */
  setPoint(space: number, x: number, y = 0): void {
    call('gait_character_set_point', this, space, x, y);
  }

  /** Has a switch go over to this child, or fires this shot. */
  play(node: number, seconds: number = AUTO): void {
    call('gait_character_play', this, node, seconds);
  }

  /** Sets a distance node's distance to its marker; for a loop, how far the next tick goes. */
  setDistance(node: number, distance: number): void {
    call('gait_character_set_distance', this, node, distance);
  }

  /** Sets a player's speed, of either sign. */
  setSpeed(player: number, speed: number): void {
    call('gait_character_set_speed', this, player, speed);
  }

  /** Puts a player at a time of its clip. The actor does not move. */
  seek(player: number, time: number): void {
    call('gait_character_seek', this, player, time);
  }

  /** A player's time on its clip's clock. */
  time(player: number): number {
    return ask('gait_character_time', this, player);
  }
}
