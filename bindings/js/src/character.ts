/** Characters, which play a graph and move an actor, alone or in a crowd. See gait/character.h. */
import type { Graph } from './graph.ts';
import { withCallbacks, type Ground, type Physics } from './host.ts';
import { MATRIX_FLOATS, type Delta, type Place, type Vector } from './math.ts';
import { call, callFor } from './native/call.ts';
import { GAIT_AUTO, GAIT_NONE, type Enums, type Inputs, type Outputs } from './native/generated.ts';
import { allocate, copyIn, floatsAt, GaitError, heap, scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Memory, Pointer } from './native/types.ts';
import { structVariable } from './native/values.ts';
import type { Skeleton } from './pack.ts';
import type { Pose } from './pose.ts';

/**
 * What root motion does to the actor: nothing (`ignore`), move it without collisions (`translate`),
 * cap the velocity that you set (`velocity`), or ask your physics to move it (`accel`).
 */
export type Mode = Enums['gait_mode'];

export type CharacterEvent = Outputs['gait_event'];

/** One playing instance of a graph. Whatever you set takes effect at the start of the next tick. */
export class Character extends Owned<'gait_character'> {
  constructor(graph: Graph) {
    super(callFor('gait_character_create', graph), 'gait_character_destroy', graph);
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
    { skin = GAIT_NONE, inWorld = true }: CrowdOptions = {},
  ) {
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
