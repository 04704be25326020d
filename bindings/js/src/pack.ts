/** A pack, and the skeleton and compiled clips that it holds. See gait/pack.h and gait/clip.h. */
import type { Role } from './controller.ts';
import type { Curve } from './distance.ts';
import type { Delta, Transform } from './math.ts';
import { keysOfMotion, Motion, type Basis } from './motion.ts';
import { call, callFor, times } from './native/call.ts';
import { allocate, bytesAt, copyIn, scoped, scratch } from './native/memory.ts';
import { Owned, Part } from './native/owned.ts';
import type { Pointer } from './native/types.ts';
import { doubleVariable, intVariable, readStruct, type Options } from './native/values.ts';
import type { Scene } from './scene.ts';

export type BuildOptions = Options<'gait_build_options'>;

/** A named number that clips animate. */
export interface SkeletonCurve {
  /** The name that `Skeleton.curve` finds it by. */
  name: string;
  /** For a morph weight, the joint of its mesh; else -1. */
  joint: number;
  /** For a morph weight, the index of its target in that mesh; else -1. */
  target: number;
}

/** It has a joint for every node of the scene that it was built from, with the same index. */
export class Skeleton extends Part<'gait_skeleton'> {
  /** The number of joints. */
  readonly jointCount: number = call('gait_skeleton_joint_count', this);
  /** The character's height. Thresholds are given as fractions of it. */
  readonly height: number = call('gait_skeleton_height', this);
  /** Each joint's name, or "" if it has none. */
  readonly names: readonly string[] = times(this.jointCount, (joint) =>
    call('gait_skeleton_joint_name', this, joint),
  );
  /** Each joint's parent, or -1 if it has none. */
  readonly parents: readonly number[] = times(this.jointCount, (joint) =>
    call('gait_skeleton_joint_parent', this, joint),
  );

  /** The number of skins, which are those of the scene. */
  readonly skinCount: number = call('gait_skeleton_skin_count', this);

  /** A joint's rest transform, relative to its parent. */
  rest(joint: string | number): Transform {
    const rest = call('gait_skeleton_joint_rest', this, this.joint(joint));
    if (!rest) throw new RangeError(`there is no joint ${joint}`);
    return readStruct('gait_transform', rest);
  }

  /** A joint's position in the order of `Pose.setDetail`, from 0. */
  rank(joint: string | number): number {
    return call('gait_skeleton_joint_rank', this, this.joint(joint));
  }

  /** The named numbers that clips animate. */
  curves(): SkeletonCurve[] {
    return scoped(() => {
      const target = intVariable();
      return times(call('gait_skeleton_curve_count', this), (curve) => ({
        name: call('gait_skeleton_curve_name', this, curve),
        joint: call('gait_skeleton_curve_morph', this, curve, target),
        target: target.read(),
      }));
    });
  }

  /** The index of the curve of a name, or an index itself. */
  curve(which: string | number): number {
    return typeof which === 'number' ? which : callFor('gait_skeleton_find_curve', this, which);
  }

  /** The index of the first joint of a name, or an index itself. The error lists similar names. */
  joint(which: string | number): number {
    return typeof which === 'number' ? which : callFor('gait_skeleton_find_joint', this, which);
  }
}

/** A named time in a clip. */
export interface Marker {
  /** Several markers may have the same name. */
  name: string;
  /** In seconds, on the clip's clock. */
  time: number;
  /** In seconds. It is 0 for an instant. */
  length: number;
}

/** One contact of a foot with the ground, from the time of its plant to the time of its lift. */
export interface Footfall {
  /** The joint of the foot. */
  joint: number;
  /** The time at which it lands. */
  plant: number;
  /** The time at which it leaves the ground. */
  lift: number;
}

/** An in-place animation and its root motion. Its times are in seconds, and need not start at 0. */
export class Clip extends Part<'gait_clip'> {
  /** Its name, or "" if it has none. */
  readonly name: string = call('gait_clip_name', this);
  /** The time of its first frame. */
  readonly from: number = call('gait_clip_from', this);
  /** The time of its last frame. */
  readonly to: number = call('gait_clip_to', this);
  /** The seconds from its first frame to its last. */
  readonly duration: number = this.to - this.from;
  /** Whether it is a cycle. */
  readonly loops: boolean = call('gait_clip_loops', this);
  /** Whether it holds differences, to be added to other clips. */
  readonly additive: boolean = call('gait_clip_additive', this);
  /** Whether it has any root motion. */
  readonly moves: boolean = call('gait_clip_motion', this) !== 0;
  /** The joint that the root motion was taken from, or -1. */
  readonly root: number = call('gait_clip_root', this);
  /** The bytes of its pose data. */
  readonly size: number = call('gait_clip_size', this);
  /** The largest distance that compression has moved a joint, or the skin near it. */
  readonly maxError: number = call('gait_clip_max_error', this);

  /** A copy of its root motion, if it has any. */
  motion(): Motion | undefined {
    return this.moves ? new Motion(keysOfMotion(call('gait_clip_motion', this))) : undefined;
  }

  /** A copy of the root's whole path, whatever was extracted. */
  path(): Motion {
    return new Motion(keysOfMotion(call('gait_clip_path', this)));
  }

  /** The curves that it animates, as indices of `Skeleton.curves`. */
  curves(): number[] {
    return times(call('gait_clip_curve_count', this), (i) => call('gait_clip_curve', this, i));
  }

  /** The time of its first marker of that name, or else of a detected "start", "stop", "plant" or "apex". */
  findMarker(name: string, basis: Basis = 'position'): number {
    return callFor('gait_clip_find_marker', this, name, basis);
  }

  /** The root motion between two times. Beyond the clip's ends it continues, lap after lap. */
  delta(from: number = this.from, to: number = this.to): Delta {
    return call('gait_motion_delta', call('gait_clip_motion', this), from, to);
  }

  /** The markers, in order of time. */
  markers(): Marker[] {
    return scoped(() => {
      const time = doubleVariable();
      return times(call('gait_clip_marker_count', this), (index) => ({
        name: call('gait_clip_marker', this, index, time),
        time: time.read(),
        length: call('gait_clip_marker_length', this, index),
      }));
    });
  }

  /** The footfalls, in order of their plant times. */
  footfalls(): Footfall[] {
    return scoped(() => {
      const plant = doubleVariable();
      const lift = doubleVariable();
      return times(call('gait_clip_footfall_count', this), (index) => ({
        joint: call('gait_clip_footfall', this, index, plant, lift),
        plant: plant.read(),
        lift: lift.read(),
      }));
    });
  }
}

/** A skeleton and its compiled clips, with any distance curves, match databases and graph. */
export class Pack extends Owned<'gait_pack'> {
  /** The skeleton that all its clips animate. */
  readonly skeleton: Skeleton = new Skeleton(call('gait_pack_skeleton', this), this);
  readonly #clips = times(
    call('gait_pack_clip_count', this),
    (index) => new Clip(call('gait_pack_clip', this, index), this),
  );

  private constructor(pointer: Pointer<'gait_pack'>) {
    super(pointer, 'gait_pack_destroy');
  }

  /** Makes a pack that has a scene's skeleton, and no clips yet. */
  static of(scene: Scene, options?: BuildOptions): Pack {
    return new Pack(callFor('gait_pack_create', scene, options));
  }

  /** Validates and copies the bytes of a .gait file, which `gait pack` writes. */
  static load(file: ArrayBuffer | ArrayBufferView): Pack {
    const bytes = copyIn(ArrayBuffer.isView(file) ? file : new Uint8Array(file), allocate);
    try {
      const pack = new Pack(callFor('gait_pack_load', bytes, file.byteLength));
      pack.adopt(bytes);
      return pack;
    } catch (error) {
      call('gait_js_free', bytes);
      throw error;
    }
  }

  /** Its clips, in the order in which they were added. */
  get clips(): readonly Clip[] {
    return this.#clips;
  }

  /** Compiles an animation into a clip. The scene's nodes must match the skeleton. */
  addClip(scene: Scene, animation: number, options?: BuildOptions): Clip {
    const clip = new Clip(callFor('gait_pack_add_clip', this, scene, animation, options), this);
    this.#clips.push(clip);
    return clip;
  }

  /** Stores a copy of a distance curve with a clip. `Curve.stored` finds it again. */
  addCurve(clip: Clip, name: string, curve: Curve): void {
    call('gait_pack_add_curve', this, clip, name, curve);
  }

  /** Overrules what a clip is used for, in controllers that are made afterwards. */
  setRole(clip: Clip, role: Role): void {
    call('gait_pack_set_role', this, clip, role);
  }

  /** The bytes of a .gait file. */
  save(): Uint8Array {
    return scoped(() => {
      const size = call('gait_pack_size', this);
      const at = scratch(size);
      call('gait_pack_save', this, at, size);
      return bytesAt(at, size).slice();
    });
  }

  /** Finds the first clip of that name. If there is none, the error lists similar names. */
  clip(name: string): Clip {
    const pointer = callFor('gait_pack_find_clip', this, name);
    return this.#clips.find((clip) => clip.pointer === pointer) as Clip;
  }
}
