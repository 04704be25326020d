/** Root motion for a three.js model that your own AnimationMixer plays. */
import { AnimationClip, Vector3, type AnimationMixer, type Object3D } from 'three';
import { init, Legs, Mix, Pack } from '../index.ts';
import type { Clip, Delta, ExtractOptions, Ground, LegsOptions, Step, Summary } from '../index.ts';
import { Feet } from './feet.ts';
import { Follower } from './follower.ts';
import { ModelScene } from './scene.ts';

/** A node's name, as the file or as three.js spells it, or the object itself. */
export type NodeName = string | Object3D;

export type ClipOptions = Omit<ExtractOptions, 'rootNode' | 'contactNodes' | 'characterNode'> & {
  /** The node whose travel is tried first. */
  root?: NodeName;
  /** The nodes that touch the ground. */
  contacts?: readonly NodeName[];
};

export interface RootMotionOptions {
  /** How travel is found, for all clips or for each. */
  extract?: ClipOptions | ((clip: AnimationClip) => ClipOptions | undefined);
  /** How far foot locking may bend legs. */
  legs?: Omit<LegsOptions, 'feet'>;
  /** The first value of the property. */
  lockFeet?: boolean;
}

interface Entry {
  source: AnimationClip;
  inPlace: AnimationClip;
  summary: Summary;
  follower: Follower;
}

const UP = new Vector3(0, 1, 0);
const STANDING = 0.02; // a slower blend, in heights a second, has no pace to match
const offset = new Vector3();

export class RootMotion {
  /** Whether planted feet are held in place, whatever the blend and the model's movement. */
  lockFeet: boolean;
  /** For locked feet on slopes and steps. */
  ground: Ground | undefined;

  readonly #objects: readonly Object3D[];
  readonly #pack: Pack;
  readonly #mix: Mix;
  readonly #entries: Entry[];
  #feet: Feet | undefined;

  /** Finds the travel of each clip. Call it before the model is animated: it is taken as at rest. */
  static async create(
    model: Object3D,
    clips: readonly AnimationClip[],
    options: RootMotionOptions = {},
  ): Promise<RootMotion> {
    await init();
    const scene = new ModelScene(model);
    try {
      return new RootMotion(model, scene, clips, options);
    } finally {
      scene.free();
    }
  }

  private constructor(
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
      // Centring here would part the motion from the keys that three.js plays.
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

  /** How a clip travels, and why. */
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

  /** The first half of `update`, for a model that physics moves: the step, in the model's space. */
  delta(mixer: AnimationMixer, dt: number): Delta {
    const steps = this.#entries.map(({ follower, inPlace }) =>
      follower.step(mixer.existingAction(inPlace, this.model), dt * mixer.timeScale),
    );
    return this.#mix.set(steps.filter((step): step is Step => step !== undefined)).root();
  }

  /** The second half, once the model is where it will be drawn. */
  settleFeet(dt: number): void {
    this.#feet?.unbend();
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
      const pace = summary.duration > 0 ? summary.pathLength / summary.duration : 0;
      const direction = new Vector3().copy(summary.travelDirection);
      offset.addScaledVector(direction, weight * pace * action.getEffectiveTimeScale());
      weights += weight;
    }
    const natural = offset.length() / Math.max(weights, 1);
    const stands = natural < STANDING * this.#pack.skeleton.height;
    const rate = stands ? 1 : speed / (natural * this.model.scale.z);
    return (mixer.timeScale = Math.min(Math.max(rate, 1 / maxRate), maxRate));
  }

  /** Frees its WebAssembly memory. The clips go on working, in place. */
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

/** three.js loops from 0, so a clip that starts later is moved there, with its other tracks. */
function playable(scene: ModelScene, source: AnimationClip, animation: number, clip: Clip) {
  const others = source.tracks.filter((track) => !scene.targetOf(track));
  const tracks = [...scene.tracksOf(animation), ...others.map((track) => track.clone())];
  for (const track of tracks) track.shift(-clip.from);
  return new AnimationClip(source.name, clip.duration || source.duration, tracks, source.blendMode);
}
