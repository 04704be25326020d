/** Characters, which play a graph and move an actor, alone or in a crowd. See gait/character.h. */
import { Controller, type Locomotion, type Style } from './controller.ts';
import type { Graph } from './graph.ts';
import { withCallbacks, type Ground, type Physics } from './host.ts';
import { MATRIX_FLOATS, refuseOthers, type Delta, type Place, type Vector } from './math.ts';
import { call, callFor } from './native/call.ts';
import { GAIT_AUTO, GAIT_NONE, type Enums, type Inputs, type Outputs } from './native/generated.ts';
import {
  allocate,
  bytesAt,
  copyIn,
  floatsAt,
  GaitError,
  heap,
  scoped,
  scratch,
  textAt,
} from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Memory, Pointer } from './native/types.ts';
import { intVariable, pointerField, structVariable } from './native/values.ts';
import type { Skeleton } from './pack.ts';
import type { AxisMode, Pose } from './pose.ts';

/**
 * What root motion does to the actor: nothing (`ignore`), move it without collisions (`translate`),
 * cap the velocity that you set (`velocity`), or ask your physics to move it (`accel`).
 */
export type Mode = Enums['gait_mode'];

export type CharacterEvent = Outputs['gait_event'];

/** The simulation's `state`, which the path depends on, or the `history` that posing remembers. */
export type Block = Enums['gait_block'];

/** A host's coordinates: a character's axes in them, and their units in one of the clips'. */
export interface Space {
  up: Vector;
  forward: Vector;
  leftHanded?: boolean;
  unit?: number;
}

export interface MoverOptions extends Pick<Inputs['gait_mover_options'], 'mode' | 'physicsFirst'> {
  /** The space of all places, velocities and rays. Default: glTF's. */
  space?: Space;
}

const EXPLANATION_BYTES = 1 << 14;

function spaceStruct({ up, forward, leftHanded = false, unit = 1, ...others }: Space) {
  refuseOthers(others);
  return callFor('gait_space_make', up, forward, leftHanded, unit);
}

/** One playing instance of a graph. Whatever you set takes effect at the start of the next tick. */
export class Character extends Owned<'gait_character'> {
  constructor(source: Graph | Controller) {
    const graph = source instanceof Controller ? call('gait_controller_graph', source) : source;
    super(callFor('gait_character_create', graph), 'gait_character_destroy', source);
  }

  /** @internal */
  get mover(): Pointer<'gait_mover'> {
    return call('gait_character_mover', this);
  }

  /** Advances animation by `dt` seconds and moves the actor. Without physics, nothing blocks it. */
  tick(dt: number, physics?: Physics): void {
    withCallbacks({ physics }, (pointers) => {
      call('gait_character_tick', this, dt, pointers.physics);
    });
  }

  /** The first half of `tick`, for physics that runs at its own rate. */
  animate(dt: number): void {
    call('gait_character_animate', this, dt);
  }

  /** The second half of `tick`: one step of physics, which takes its part of the root motion. */
  move(dt: number, physics?: Physics): void {
    withCallbacks({ physics }, (pointers) => {
      call('gait_mover_move', this.mover, dt, pointers.physics);
    });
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
      const numbers = new Float64Array(points.flatMap(({ x, y, z }) => [x, y, z]));
      call('gait_character_follow', this, numbers, points.length, speed, index);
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

  /** A copy of the actor's position and rotation. Assign to it to teleport or steer the actor. */
  get place(): Place {
    return call('gait_mover_place', this.mover);
  }

  set place(place: Place) {
    call('gait_mover_set_place', this.mover, place);
  }

  /** Default: `translate`. The next tick reports a new mode as an event, and the one after uses it. */
  get mode(): Mode {
    return call('gait_mover_mode', this.mover);
  }

  set mode(mode: Mode) {
    call('gait_mover_set_mode', this.mover, mode);
  }

  /** The actor's actual velocity in the last tick, in world space. */
  get realVelocity(): Vector {
    return call('gait_mover_real_velocity', this.mover);
  }

  /** Sets the velocity that gameplay wants, in world space, for the modes `ignore` and `velocity`. */
  setVelocity(velocity: Vector): void {
    call('gait_mover_set_velocity', this.mover, velocity);
  }

  /** Sets the character's size relative to its clips. Root motion scales with it. */
  setScale(scale: number): void {
    call('gait_mover_set_scale', this.mover, scale);
  }

  /** Puts the actor at the origin, at rest, with these options. */
  resetMover({ space, ...options }: MoverOptions = {}): void {
    call('gait_mover_reset', this.mover, { ...options, space: space && spaceStruct(space) });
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

export interface CrowdOptions {
  /** The skin whose skinning matrices are computed. Default: none, which gives joint matrices. */
  skin?: number;
  /** Whether the matrices are in world space and not in each character's. Default: true. */
  inWorld?: boolean;
}

/** Ticks and poses many characters in one call. They share a skeleton, and may have any graphs. */
export class Crowd extends Owned<'gait_worker'> {
  /** The number of matrices of each character. */
  readonly matrixCount: number;
  readonly #count: number;
  readonly #matrices: Memory;
  readonly #crowd: Inputs['gait_crowd'];

  constructor(
    skeleton: Skeleton,
    readonly characters: readonly Character[],
    { skin = GAIT_NONE, inWorld = true, ...others }: CrowdOptions = {},
  ) {
    refuseOthers(others);
    if (new Set(characters).size < characters.length)
      throw new GaitError('argument', 'a character is in the crowd twice');
    const pointers = Int32Array.from(characters, (character) => character.pointer);
    super(callFor('gait_worker_create', skeleton), 'gait_worker_destroy', skeleton);
    for (const character of characters) this.retain(character);
    this.#count = characters.length;
    this.matrixCount =
      skin < 0 ? skeleton.jointCount : call('gait_skeleton_skin_joints', skeleton, skin, undefined);
    const size = this.#count * this.matrixCount * MATRIX_FLOATS * Float32Array.BYTES_PER_ELEMENT;
    this.#matrices = this.adopt(allocate(size));
    heap().fill(0, this.#matrices, this.#matrices + size);
    this.#crowd = {
      characters: { pointer: this.adopt(copyIn(pointers, allocate)) },
      matrices: { pointer: this.#matrices },
      count: this.#count,
      skin,
      inWorld,
    };
  }

  /**
   * Ticks and poses every character, and returns their matrices, one character after another. The
   * array is a view of WebAssembly's memory: upload or copy it before the next call to gait, which
   * may detach it.
   */
  update(dt: number): Float32Array {
    call('gait_crowd_update', { ...this.#crowd, dt }, 0, this.#count, this);
    return floatsAt(this.#matrices, this.#count * this.matrixCount * MATRIX_FLOATS);
  }
}
