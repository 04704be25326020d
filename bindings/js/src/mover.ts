/** An actor, and what root motion does to it. See gait/mover.h. */
import { withCallbacks, type Physics } from './host.ts';
import type { Delta, Place, Vector } from './math.ts';
import { call, callFor } from './native/call.ts';
import type { Enums, Inputs } from './native/generated.ts';
import { Owned } from './native/owned.ts';
import type { Pointer } from './native/types.ts';
import { copyOfBlock } from './native/values.ts';
import { spaceStruct, type Space } from './space.ts';

/**
 * What root motion does to the actor: nothing (`ignore`), move it without collisions (`translate`),
 * cap the velocity that you set (`velocity`), or ask your physics to move it (`accel`).
 */
export type Mode = Enums['gait_mode'];

/** How root motion moves an actor, and in which space. */
export interface MoverOptions extends Pick<Inputs['gait_mover_options'], 'mode' | 'physicsFirst'> {
  /** The space of all places, velocities and rays. Default: glTF's. */
  space?: Space;
}

const moverStruct = ({ space, ...options }: MoverOptions) => ({
  ...options,
  space: space && spaceStruct(space),
});

/** What a `Character` and a `Mover` share: a transform in the world, which root motion moves. */
export abstract class Actor<Type extends string = string> extends Owned<Type> {
  /** @internal */
  get mover(): Pointer<'gait_mover'> {
    return this.pointer as Pointer as Pointer<'gait_mover'>;
  }

  /** One step of physics, which takes its part of the root motion. */
  move(dt: number, physics?: Physics): void {
    withCallbacks({ physics }, (pointers) => {
      call('gait_mover_move', this.mover, dt, pointers.physics);
    });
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
  resetMover(options: MoverOptions = {}): void {
    call('gait_mover_reset', this.mover, moverStruct(options));
  }

  /** Whether the latest root motion announced a new mode. */
  get modeChanged(): boolean {
    return call('gait_mover_mode_changed', this.mover);
  }

  /** The matrix from a pose's space to the world, with the host's coordinates and the scale. */
  matrix(): readonly number[] {
    return call('gait_mover_matrix', this.mover).m;
  }

  /**
   * For physics that steps a whole world at once. In the mode `accel`, returns and clears the root
   * motion that has accumulated. Set `place` to where the actor ends up.
   */
  takeDelta(): Delta {
    return call('gait_mover_take', this.mover);
  }
}

/** The root motion modes without a graph, for a host that has its own state machine. */
export class Mover extends Actor<'gait_mover'> {
  constructor(options: MoverOptions = {}) {
    super(callFor('gait_mover_create', moverStruct(options)), 'gait_mover_destroy');
  }

  /** Gives it the root motion of `dt` seconds of animation. Then call `move`. */
  feed(delta: Delta, dt: number): void {
    call('gait_mover_feed', this, delta, dt);
  }

  /** A copy of its state, for rollback. */
  snapshot(): Uint8Array {
    return copyOfBlock((size) => call('gait_mover_block', this, size));
  }

  /** Goes back to a snapshot. Other bytes are refused. */
  restore(snapshot: Uint8Array): void {
    call('gait_mover_restore', this, snapshot, snapshot.length);
  }
}
