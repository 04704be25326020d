/** The entry point gait-motion/three: root motion for your own AnimationMixer, or the controller. */
import { AnimationClip, Vector3, type AnimationMixer, type Object3D } from 'three';
import { init, Legs, Mix, Pack } from '../index.ts';
import type { Clip, Delta, ExtractOptions, Ground, LegsOptions, Step, Summary } from '../index.ts';
import { refuseOthers } from '../math.ts';
import { Feet } from './feet.ts';
import { Follower } from './follower.ts';
import { ModelScene } from './scene.ts';

export type { ModelController, ModelControllerOptions } from '../model-controller.ts';
export { control } from './controller.ts';

/** A node's name, as the file or as three.js spells it, or the object itself. */
export type NodeName = string | Object3D;

/** How one clip's root motion is extracted. */
export type ClipOptions = Omit<ExtractOptions, 'rootNode' | 'contactNodes' | 'characterNode'> & {
  /** The node whose motion is tried first. Default: detected. */
  root?: NodeName;
  /** The nodes that touch the ground. Default: detected. */
  contacts?: readonly NodeName[];
};

/** The options of `RootMotion.create`. */
export interface RootMotionOptions {
  /** How root motion is extracted: options for all clips, or a function that gives each clip's. */
  extract?: ClipOptions | ((clip: AnimationClip) => ClipOptions | undefined);
  /** The limits of foot locking. */
  legs?: Omit<LegsOptions, 'feet'>;
  /** The initial value of `RootMotion.lockFeet`. Default: false. */
  lockFeet?: boolean;
}

interface Entry {
  source: AnimationClip;
  inPlace: AnimationClip;
  summary: Summary;
  follower: Follower;
}

const UP = new Vector3(0, 1, 0);
const STANDING_SPEED = 0.02; // In character heights per second. A slower blend counts as standing.
const offset = new Vector3();

/** Moves a model by the root motion of the clips that your own AnimationMixer plays. */
export class RootMotion {
  /** Whether planted feet are held in place, whatever the blend and the model's movement. */
  lockFeet: boolean;
  /** A ray cast that fits locked feet to slopes and steps. */
  ground: Ground | undefined;

  readonly #objects: readonly Object3D[];
  readonly #pack: Pack;
  readonly #mix: Mix;
  readonly #entries: Entry[];
  #feet: Feet | undefined;

  /**
   * Extracts each clip's root motion. Call it before the model is animated, because its current
   * pose is taken as the rest pose.
   */
  static async create(
    model: Object3D,
    clips: readonly AnimationClip[],
    { extract, legs, lockFeet, ...others }: RootMotionOptions = {},
  ): Promise<RootMotion> {
    refuseOthers(others);
    await init();
    const scene = new ModelScene(model);
    try {
      return new RootMotion(model, scene, clips, { extract, legs, lockFeet });
    } finally {
      scene.free();
    }
  }

  private constructor(
    /** The model that it moves. */
    readonly model: Object3D,
    scene: ModelScene,
    clips: readonly AnimationClip[],
    private readonly options: RootMotionOptions,
  ) {
    const animations = clips.map((source) => ({ source, animation: scene.addClip(source) }));
    this.lockFeet = options.lockFeet ?? false;
    this.#objects = scene.objects;
    this.#pack = Pack.of(scene);
    this.#mix = new Mix(Math.max(clips.length, 1));
    this.#entries = animations.map(({ source, animation }) => {
      const given =
        typeof options.extract === 'function' ? options.extract(source) : options.extract;
      const extract = withIndices(scene, given ?? {});
      const { inPlace, summary } = scene.extract(animation, extract);
      // Centring here would make the motion disagree with the keys that three.js plays.
      const clip = this.#pack.addClip(scene, inPlace, { center: false, name: source.name });
      const follower = new Follower(clip);
      return { source, summary, follower, inPlace: playable(scene, source, inPlace, clip) };
    });
  }

  /** The clips to give your mixer: copies that play in place, under the same names. */
  get clips(): AnimationClip[] {
    return this.#entries.map((entry) => entry.inPlace);
  }

  /** One of `clips`, by its name or by the clip that it was made from. */
  clip(which: string | AnimationClip): AnimationClip {
    return this.#entry(which).inPlace;
  }

  /** What was found about a clip's root motion, and why. */
  summary(which: string | AnimationClip): Summary {
    return this.#entry(which).summary;
  }

  /** Call it after `mixer.update(dt)`. Moves and turns the model, and locks its feet. */
  update(mixer: AnimationMixer, dt: number): Delta {
    const delta = this.delta(mixer, dt);
    offset.copy(delta).multiply(this.model.scale).applyQuaternion(this.model.quaternion);
    this.model.position.add(offset);
    this.model.rotateOnAxis(UP, delta.yaw);
    this.settleFeet(dt);
    return delta;
  }

  /**
   * The first half of `update`, for a model that physics moves. Returns the root motion in the
   * model's space.
   */
  delta(mixer: AnimationMixer, dt: number): Delta {
    const steps = this.#entries.map(({ follower, inPlace }) =>
      follower.step(mixer.existingAction(inPlace, this.model), dt * mixer.timeScale),
    );
    return this.#mix.set(steps.filter((step): step is Step => step !== undefined)).root();
  }

  /**
   * The second half of `update`: locks the feet. Call it once the model is where it will be drawn.
   */
  settleFeet(dt: number): void {
    this.#feet?.restore();
    if (!this.lockFeet) return;
    const { skeleton, clips } = this.#pack;
    this.#feet ??= new Feet(
      this.model,
      this.#objects,
      skeleton,
      new Legs(skeleton, clips, this.options.legs),
    );
    this.#feet.lock(this.#mix, dt, this.ground);
  }

  /**
   * Sets the mixer's time scale so that what plays travels at `speed`, in the units of the model's
   * parent, but at most `maxRate` times faster or slower. Returns the time scale.
   */
  matchSpeed(mixer: AnimationMixer, speed: number, maxRate = 2): number {
    let weights = 0;
    offset.set(0, 0, 0);
    for (const { inPlace, summary } of this.#entries) {
      const action = mixer.existingAction(inPlace, this.model);
      if (!action?.isRunning()) continue;
      const weight = action.getEffectiveWeight();
      const clipSpeed = summary.duration > 0 ? summary.pathLength / summary.duration : 0;
      const direction = new Vector3().copy(summary.travelDirection);
      offset.addScaledVector(direction, weight * clipSpeed * action.getEffectiveTimeScale());
      weights += weight;
    }
    const natural = offset.length() / Math.max(weights, 1);
    const stands = natural < STANDING_SPEED * this.#pack.skeleton.height;
    const rate = stands ? 1 : speed / (natural * this.model.scale.z);
    mixer.timeScale = Math.min(Math.max(rate, 1 / maxRate), maxRate);
    return mixer.timeScale;
  }

  /** Frees the WebAssembly memory. The clips keep working, in place. */
  dispose(): void {
    this.#feet?.free();
    this.#mix.free();
    this.#pack.free();
  }

  #entry(which: string | AnimationClip): Entry {
    const found = this.#entries.find(({ source, inPlace }) =>
      [source, inPlace, source.name].includes(which),
    );
    if (found) return found;
    const names = this.#entries.map((entry) => `"${entry.source.name}"`).join(', ');
    throw new Error(`no clip "${typeof which === 'string' ? which : which.name}" among ${names}`);
  }
}

function withIndices(scene: ModelScene, { root, contacts, ...rest }: ClipOptions): ExtractOptions {
  const rootNode = root === undefined ? undefined : scene.node(root);
  return { ...rest, rootNode, contactNodes: contacts?.map((contact) => scene.node(contact)) };
}

/**
 * Builds the in-place clip. three.js loops from time 0, so a clip that starts later is shifted
 * there, with its other tracks.
 */
function playable(scene: ModelScene, source: AnimationClip, animation: number, clip: Clip) {
  const others = source.tracks.filter((track) => !scene.targetOf(track));
  const tracks = [...scene.tracksOf(animation), ...others.map((track) => track.clone())];
  for (const track of tracks) track.shift(-clip.from);
  return new AnimationClip(source.name, clip.duration || source.duration, tracks, source.blendMode);
}
