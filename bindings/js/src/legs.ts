/** A skeleton's rig and legs; foot locking and foot slide. See gait/rig.h, legs.h, lock.h and slide.h. */
import type { Character } from './character.ts';
import { withCallbacks, type Ground } from './host.ts';
import type { Delta, Place, Vector } from './math.ts';
import { call, callFor } from './native/call.ts';
import type { Enums, Inputs } from './native/generated.ts';
import { allocate, heap, scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Memory } from './native/types.ts';
import { intVariable, type Options } from './native/values.ts';
import type { Clip, Skeleton } from './pack.ts';
import type { Mix, Pose } from './pose.ts';

export type LegsOptions = Omit<Options<'gait_legs_options'>, 'hips' | 'shins'>;

/** What a skeleton is, as gait finds it from the skeleton's shape and from how the clips move it. */
export class Rig extends Owned<'gait_rig'> {
  /** The joint where the body forks into legs and trunk. */
  readonly hips: number = call('gait_rig_hips', this);
  /** The joint that turns the head, or the highest joint of a body with no legs or no neck. */
  readonly head: number = call('gait_rig_head', this);
  /** The yaw from +Z that the character faces in its own space: a whole number of quarter turns. */
  readonly facing: number = call('gait_rig_facing', this);
  /** The height of the ground in the character's space. */
  readonly floor: number = call('gait_rig_floor', this);
  /** The body's largest dimension: its height, length or width. */
  readonly size: number = call('gait_rig_size', this);
  /** Absent if no clip has a foot on the ground. They are freed with the rig. */
  readonly legs: Legs | undefined = call('gait_rig_legs', this) ? new Legs(this) : undefined;

  constructor(skeleton: Skeleton, clips: readonly Clip[]) {
    super(callFor('gait_rig_create', skeleton, clips, clips.length), 'gait_rig_destroy', skeleton);
  }

  /** Whether a joint is part of the body. Root bones, mesh nodes and cameras are not. */
  isBody(joint: number): boolean {
    return Boolean(call('gait_rig_is_body', this, joint));
  }

  /** The part of the body that a joint moves. A body without a pair of legs has no parts. */
  part(joint: number): Enums['gait_body_part'] {
    return call('gait_rig_part', this, joint);
  }

  /** The side of the body that a joint is on. */
  side(joint: number): Enums['gait_side'] {
    return call('gait_rig_side', this, joint);
  }

  /** A joint's twin on the other side of the body, or -1. */
  twin(joint: number): number {
    return call('gait_rig_twin', this, joint);
  }

  override free(): void {
    this.legs?.free();
    super.free();
  }
}

/** The joint chains that end in feet. They are found from the clips' contacts, not from names. */
export class Legs extends Owned<'gait_legs'> {
  constructor(skeleton: Skeleton, clips: readonly Clip[], options?: LegsOptions);
  /** @internal The legs that belong to a rig. */
  constructor(rig: Rig);
  constructor(source: Skeleton | Rig, clips: readonly Clip[] = [], options?: LegsOptions) {
    const isRig = source instanceof Rig;
    const legs = isRig
      ? call('gait_rig_legs', source)
      : callFor('gait_legs_create', source, clips, clips.length, options);
    super(legs, isRig ? undefined : 'gait_legs_destroy', source);
  }

  /** The number of legs. */
  get count(): number {
    return call('gait_legs_count', this);
  }

  /** The leg whose foot includes a joint, or -1. */
  find(joint: number): number {
    return call('gait_legs_find', this, joint);
  }

  /** The joint of a leg's ankle. */
  foot(leg: number): number {
    return call('gait_legs_foot', this, leg);
  }

  /** The joints that bend a leg, from the hip down. */
  joints(leg: number): number[] {
    return scoped(() => {
      const joints = intVariable();
      const count = call('gait_legs_joints', this, leg, joints);
      return [...new Int32Array(heap().buffer, joints.read(), count)];
    });
  }

  /** Inverse kinematics: bends a leg so that its ankle is at a point of the character's space. */
  reach(pose: Pose, leg: number, target: Vector): void {
    call('gait_legs_reach', this, leg, target, pose);
  }

  /** Makes steps `ratio` times as long, along a direction that is given as a yaw from +Z. */
  warpStride(pose: Pose, direction: number, ratio: number): void {
    call('gait_legs_warp_stride', this, direction, ratio, pose);
  }

  /** Rotates the pelvis and the legs by a yaw, and the spine back again. */
  warpOrientation(pose: Pose, yaw: number): void {
    call('gait_legs_warp_orientation', this, yaw, pose);
  }

  /** A bit mask of the legs that are planted at the end of a mix's tick. */
  planted(mix: Mix): number {
    return call('gait_legs_planted', this, mix);
  }

  /** A bit mask of the legs that are planted at a time of a clip. */
  plantedAt(clip: Clip, time: number): number {
    return call('gait_legs_planted_at', this, clip, time);
  }
}

/** Where a character stands, and on which feet, for one pose. */
export interface Footing {
  /** The actor's position and yaw in the world. */
  actor: Delta;
  /** The actor's uniform scale. Default: 1. */
  scale?: number;
  /** The seconds since the last pose. */
  dt: number;
  /** The result of `Legs.planted`. */
  planted: number;
  /** Fits the feet to slopes and steps. Default: none, which is level ground. */
  ground?: Ground;
}

/** Allocates a block of state that starts as zeros. */
function zeros(size: number): Memory {
  const block = allocate(size);
  heap().fill(0, block, block + size);
  return block;
}

/** Runs `work` with a footing whose ground C can call. */
function withFooting(
  footing: Partial<Footing>,
  work: (footing: Inputs['gait_footing']) => void,
): void {
  withCallbacks(footing, ({ ground }) => {
    work({ ...footing, ground: ground && { pointer: ground } });
  });
}

/** The foot locking state of one character. */
export class FootLocks extends Owned<never> {
  /** It can be used until the legs are freed. */
  constructor(legs: Legs);
  /** The locks of a character's foot lock node, which was made with these legs. */
  constructor(legs: Legs, character: Character, node: number);
  constructor(
    /** The legs that it locks. */
    readonly legs: Legs,
    character?: Character,
    node = -1,
  ) {
    const size = call('gait_locks_size', legs);
    const locks = character ? call('gait_character_locks', character, node) : zeros(size);
    if (!locks) throw new RangeError(`node ${node} does not lock feet`);
    super(locks as Memory, character ? undefined : 'gait_js_free');
    if (character) this.retain(character);
  }

  /** A bit mask of the legs that were locked in the last pose. */
  get locked(): number {
    return call('gait_locks_locked', this);
  }

  /** Locks or releases a foot whatever is planted, for `seconds`. */
  hold(leg: number, hold: Enums['gait_hold'], seconds = Infinity): void {
    call('gait_locks_hold', this.legs, this, leg, hold, seconds);
  }

  /** Carries a foot along with a platform that has moved from one transform to another. */
  carry(leg: number, from: Place, to: Place): void {
    call('gait_locks_carry', this.legs, this, leg, from, to);
  }

  /** Forgets where the feet were, as a teleport does. */
  reset(): void {
    call('gait_locks_reset', this);
  }

  /** Bends the legs of a pose with IK, so that planted feet stay where they landed. */
  apply(pose: Pose, footing: Footing): void {
    withFooting(footing, (converted) => {
      call('gait_lock_feet', this.legs, this, converted, pose);
    });
  }
}

/** Measures how much the feet of a playing character slide, as gait does for clips. */
export class SlideMeter extends Owned<never> {
  /** It can be used until the legs are freed. */
  constructor(
    /** The legs whose feet it measures. */
    readonly legs: Legs,
  ) {
    super(zeros(call('gait_slide_meter_size', legs)), 'gait_js_free');
  }

  /** The slide in character heights per second, averaged over about the last second. */
  get slide(): number {
    return call('gait_slide_meter_read', this);
  }

  /** Gives the meter the next pose. After a teleport, pass a negative `dt`. */
  update(pose: Pose, footing: Omit<Footing, 'planted'>): void {
    withFooting(footing, (converted) => {
      call('gait_slide_meter_update', this.legs, this, converted, pose);
    });
  }
}
