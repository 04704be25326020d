/** A skeleton and its compiled clips. See gait/pack.h. */
import { Clip, Skeleton } from './clip.ts';
import { EXTRACT_OPTIONS, type ExtractOptions } from './extract.ts';
import { ask, make, MALLOC, times } from './native/call.ts';
import { f64, flag, hidden, int, pointerTo, Struct, text, type Options } from './native/fields.ts';
import { allocate, copyIn } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Scene } from './scene.ts';

export const BUILD_OPTIONS = new Struct('gait_build_options', {
  size: hidden(int),
  /** How travel is found. */
  extract: pointerTo((options: ExtractOptions) => EXTRACT_OPTIONS.put(options)),
  /** By default, the animation's. */
  name: text,
  referencePose: hidden(int),
  /** The time of the pose that an additive clip is the difference from. */
  referenceTime: f64,
  /** The most that compiling may move a joint, in character heights. */
  tolerance: f64,
  /** On by default: a clip that was captured elsewhere starts at the origin, so that clips blend. */
  center: flag,
  additive: flag,
});

export type BuildOptions = Options<typeof BUILD_OPTIONS>;

export class Pack extends Owned {
  readonly skeleton: Skeleton = new Skeleton(ask('gait_pack_skeleton', this), this);
  readonly #clips = times(
    ask('gait_pack_clip_count', this),
    (index) => new Clip(ask('gait_pack_clip', this, index), this),
  );

  private constructor(pointer: number) {
    super(pointer, 'gait_pack_destroy');
  }

  /** A pack of a scene's skeleton, with no clips yet. */
  static of(scene: Scene, options?: BuildOptions): Pack {
    return new Pack(make('gait_pack_create', scene, () => BUILD_OPTIONS.put(options), MALLOC));
  }

  /** Checks and copies the bytes of a .gait file, which `gait pack` writes. */
  static load(file: ArrayBuffer | ArrayBufferView): Pack {
    const bytes = copyIn(ArrayBuffer.isView(file) ? file : new Uint8Array(file), allocate);
    try {
      const pack = new Pack(make('gait_pack_load', bytes, file.byteLength, MALLOC));
      pack.adopt(bytes);
      return pack;
    } catch (error) {
      ask('free', bytes);
      throw error;
    }
  }

  get clips(): readonly Clip[] {
    return this.#clips;
  }

  /** Compiles an animation of a scene that has the skeleton's nodes. */
  addClip(scene: Scene, animation: number, options?: BuildOptions): Clip {
    const given = () => BUILD_OPTIONS.put(options);
    const clip = new Clip(make('gait_pack_add_clip', this, scene, animation, given), this);
    this.#clips.push(clip);
    return clip;
  }

  /** The first clip of that name. A failure lists the nearest names. */
  clip(name: string): Clip {
    const pointer = make('gait_pack_find_clip', this, name);
    return this.#clips.find((clip) => clip.pointer === pointer) as Clip;
  }
}
