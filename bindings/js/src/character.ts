/** Characters, which play a graph and move an actor. See gait/character.h. */
import { Controller, type Locomotion, type Style } from './controller.ts';
import type { Graph } from './graph.ts';
import { withCallbacks, type Ground, type Physics } from './host.ts';
import { packedPoints, type Delta, type Place, type Vector } from './math.ts';
import { Actor } from './mover.ts';
import { call, callFor } from './native/call.ts';
import { GAIT_AUTO, type Enums, type Outputs } from './native/generated.ts';
import { bytesAt, scoped, scratch, textAt } from './native/memory.ts';
import type { Pointer } from './native/types.ts';
import { intVariable, pointerField, structVariable } from './native/values.ts';
import type { AxisMode, Pose } from './pose.ts';

export type CharacterEvent = Outputs['gait_event'];

/** The simulation's `state`, which the path depends on, or the `history` that posing remembers. */
export type Block = Enums['gait_block'];

const EXPLANATION_BYTES = 1 << 14;

/** One playing instance of a graph. Whatever you set takes effect at the start of the next tick. */
export class Character extends Actor<'gait_character'> {
  constructor(source: Graph | Controller) {
    const graph = source instanceof Controller ? call('gait_controller_graph', source) : source;
    super(callFor('gait_character_create', graph), 'gait_character_destroy', source);
  }

  /** @internal */
  override get mover(): Pointer<'gait_mover'> {
    return call('gait_character_mover', this);
  }

  /** Advances animation by `dt` seconds and moves the actor. Without physics, nothing blocks it. */
  tick(dt: number, physics?: Physics): void {
    withCallbacks({ physics }, (pointers) => {
      call('gait_character_tick', this, dt, pointers.physics);
    });
  }

  /** The first half of `tick`, for physics that runs at its own rate. `move` is the second. */
  animate(dt: number): void {
    call('gait_character_animate', this, dt);
  }

  /** With a controller: sets the wanted velocity. With a `facing`, it strafes or turns on the spot. */
  steer(velocity: Vector, facing?: Vector): void {
    call('gait_character_steer', this, velocity, facing);
  }

  /**
   * With a controller: steers along straight lines, and stops on the last point. Call it before each
   * tick. `next` is the point that it is heading for: start at 0, and pass back what is returned,
   * which is the number of points on arrival.
   */
  follow(points: readonly Vector[], speed: number, next: number): number {
    return scoped(() => {
      const index = intVariable(next);
      call('gait_character_follow', this, packedPoints(points), points.length, speed, index);
      return index.read();
    });
  }

  /** With a controller: jumps to a height, unless it is in the air. */
  jump(height: number): void {
    call('gait_character_jump', this, height);
  }

  /** With a controller: changes how clips are chosen. */
  setStyle(style: Style): void {
    call('gait_character_set_style', this, style);
  }

  /** With a controller: turns foot locking on or off. */
  lockFeet(lock: boolean): void {
    call('gait_character_lock_feet', this, lock);
  }

  /** With a controller: what it is doing. */
  locomotion(): Locomotion {
    return scoped(() => {
      const found = structVariable('gait_locomotion');
      call('gait_character_locomotion', this, found);
      const clip = pointerField('gait_locomotion', found, 'clip') as Pointer<'gait_clip'>;
      return { ...found.read(), clipName: call('gait_clip_name', clip) };
    });
  }

  /** Evaluates the character's pose at the end of the last tick into `pose`. */
  pose(pose: Pose, ground?: Ground): void {
    withCallbacks({ ground }, (pointers) => {
      call('gait_character_pose_on', this, pointers.ground, pose);
    });
  }

  /** Removes and returns the events of the last tick, in order of time. */
  events(): CharacterEvent[] {
    return scoped(() => {
      const event = structVariable('gait_event');
      const found: CharacterEvent[] = [];
      while (call('gait_character_poll', this, event)) found.push(event.read());
      return found;
    });
  }

  /** The root motion of the last tick, whatever the mode. */
  get delta(): Delta {
    return call('gait_character_delta', this);
  }

  /** Sets a motion warp's target or a leash's capsule, in the world. Without one, clears it. */
  setTarget(node: number, target?: Place): void {
    call('gait_character_set_target', this, node, target);
  }

  /** A copy of all that the character remembers, for rollback, replays or the network. */
  snapshot(block: Block = 'state'): Uint8Array {
    const size = call('gait_character_block_size', this, block);
    return bytesAt(call('gait_character_block', this, block), size).slice();
  }

  /** Goes back to a snapshot of a character of the same graph. Other bytes are refused. */
  restore(snapshot: Uint8Array, block: Block = 'state'): void {
    call('gait_character_restore', this, block, snapshot, snapshot.length);
  }

  /** Sets one of the graph's parameters. `true` also fires a trigger. */
  set(parameter: string, value: number | boolean = true): void {
    call('gait_character_set', this, parameter, Number(value));
  }

  /** A parameter's value, or 0 if there is none of that name. */
  get(parameter: string): number {
    return call('gait_character_get', this, parameter);
  }

  /** The node of the state that a machine is in, or is fading to. */
  state(machine: number): number {
    return call('gait_character_state', this, machine);
  }

  /** What it is doing and why, for a person to read. */
  explain(): string {
    return scoped(() => {
      const text = scratch(EXPLANATION_BYTES);
      call('gait_character_explain', this, text, EXPLANATION_BYTES);
      return textAt(text);
    });
  }

  /** Carries on from a character of another graph or pack, as when a graph file is reloaded. */
  takeOver(from: Character, seconds: number = GAIT_AUTO): void {
    call('gait_character_take_over', this, from, seconds);
  }

  /** Sets the world target of a reach or look-at node, and eases its weight over `seconds`. */
  aim(node: number, target: Vector, weight = 1, seconds = 0): void {
    call('gait_character_aim', this, node, target, weight, seconds);
  }

  /** Replaces the `pole` of a reach node's options, for this character. */
  setPole(node: number, pole: Vector): void {
    call('gait_character_set_pole', this, node, pole);
  }

  /** Fades the weight of a child of a blend node. */
  setWeight(node: number, weight: number, seconds = 0): void {
    call('gait_character_set_weight', this, node, weight, seconds);
  }

  /** The current weight of a node in its parent, before normalising. */
  weight(node: number): number {
    return call('gait_character_weight', this, node);
  }

  /** Sets a blend space's parameter: a speed, or a velocity's x (left) and z (forward). */
  setPoint(space: number, x: number, y = 0): void {
    call('gait_character_set_point', this, space, x, y);
  }

  /** Starts a switch's transition to this child, or fires this one-shot. */
  play(node: number, seconds: number = GAIT_AUTO): void {
    call('gait_character_play', this, node, seconds);
  }

  /** Fades a one-shot out early. */
  stop(shot: number, seconds: number = GAIT_AUTO): void {
    call('gait_character_stop', this, shot, seconds);
  }

  /** Smooths a discontinuity in the next tick, such as a seek. See the graph's option `inertialize`. */
  inertialize(seconds: number): void {
    call('gait_character_inertialize', this, seconds);
  }

  /** Sets what happens to a player's root motion along one axis. */
  setAxis(player: number, axis: Enums['gait_axis'], mode: AxisMode): void {
    call('gait_character_set_axis', this, player, axis, mode);
  }

  /** Sets whether a player's root joint keeps its rest orientation in the pose. */
  zeroRootRotation(player: number, zero: boolean): void {
    call('gait_character_zero_root_rotation', this, player, zero);
  }

  /** Sets whether the root is held at the pose's origin with no rotation. */
  pinRoot(pin: boolean): void {
    call('gait_character_pin_root', this, pin);
  }

  /** Time matching: seeks a distance node, so that playing reaches its marker in `seconds`. */
  seekMarker(node: number, seconds: number): void {
    call('gait_character_seek_marker', this, node, seconds);
  }

  /** Sets a distance node's distance to its marker or, for a loop, the distance of the next tick. */
  setDistance(node: number, distance: number): void {
    call('gait_character_set_distance', this, node, distance);
  }

  /** Sets a player's playback rate, which may be negative. */
  setSpeed(player: number, speed: number): void {
    call('gait_character_set_speed', this, player, speed);
  }

  /** Moves a player to a time in its clip. The actor does not move. */
  seek(player: number, time: number): void {
    call('gait_character_seek', this, player, time);
  }

  /** A player's time in its clip. */
  time(player: number): number {
    return call('gait_character_time', this, player);
  }
}
