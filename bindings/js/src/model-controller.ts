/** The controller on an engine's model: all that the three.js and Babylon.js adapters share. */
import { Character, type CharacterEvent } from './character.ts';
import { Controller, type ControllerOptions, type Role } from './controller.ts';
import { Graph } from './graph.ts';
import type { Ground, Physics } from './host.ts';
import { TRANSFORM_FLOATS, type Place, type Vector } from './math.ts';
import { GaitError } from './native/memory.ts';
import { Pack, type SkeletonCurve } from './pack.ts';
import { Pose } from './pose.ts';
import type { Scene } from './scene.ts';

/** The options of `control`. A pack's graph sets its own controller's, so it refuses those. */
export interface ModelControllerOptions extends ControllerOptions {
  /** Whether a pack's graph plays, if it has one, and not the plain controller. Default: true. */
  graph?: boolean;
  /** Overrules what clips are used for, by their names. `none` leaves a clip out. */
  roles?: Record<string, Role>;
  /** Your collisions. Default: none, so nothing blocks the model. */
  physics?: Physics;
  /** A ray cast that fits the feet to slopes and steps. Default: level ground. */
  ground?: Ground;
}

/** An engine's model. Its transform is relative to its parent, whose space is the "world" here. */
export interface Puppet {
  /** The model's scale. A negative one mirrors it. */
  readonly scale: Vector;
  /** The model's position and rotation, which are read and set in each frame. */
  place: Place;
  /** Sets a joint's local transform from 10 floats: translation, rotation and scale. */
  setJoint(joint: number, floats: Float32Array, offset: number): void;
  /** Gives a function that shows a value of one of the skeleton's curves, if the model has a use for it. */
  curveSetter?(curve: SkeletonCurve): ((value: number) => void) | undefined;
}

const UP: Vector = { x: 0, y: 1, z: 0 };
const JUMP_HEIGHT = 0.4; // In character heights.

const numbersOf = ({ position: p, rotation: r }: Place) => [p.x, p.y, p.z, r.x, r.y, r.z, r.w];

/** @internal Compiles a scene's animations, and frees the scene. */
export function compileAll(scene: Scene, animations: readonly number[]): Pack {
  const pack = Pack.of(scene);
  for (const animation of animations) pack.addClip(scene, animation);
  scene.free();
  return pack;
}

/** Gives the error instead, if no clip walks or runs. */
function controllerOrError(pack: Pack, options: ControllerOptions): Controller | GaitError {
  try {
    return new Controller(pack, options);
  } catch (error) {
    if (error instanceof GaitError && error.code === 'not found') return error;
    throw error;
  }
}

function refuseWithGraph(options: Record<string, unknown>): void {
  const name = Object.keys(options).find((key) => options[key] !== undefined);
  if (name)
    throw new TypeError(
      `"${name}" has no effect on the pack's graph; set it in the graph file, or pass graph: false`,
    );
}

/** Steers, moves and poses one model. Call `steer` and `update` in each frame. */
export class ModelController {
  /** For all else that a character can do: its graph's parameters, its style, its events, snapshots. */
  readonly character: Character;
  /** The pack's graph, if that is what plays. */
  readonly graph: Graph | undefined;
  /** The speed of the walk, at the model's scale. It is 0 if no clip walks or runs. */
  readonly walkSpeed: number;
  /** The speed of the fastest cycle that goes ahead, at the model's scale. */
  readonly runSpeed: number;

  readonly #controller: Controller | GaitError;
  readonly #puppet: Puppet;
  readonly #physics: Physics | undefined;
  readonly #ground: Ground | undefined;
  readonly #height: number;
  readonly #pose: Pose;
  readonly #joints: Float32Array;
  readonly #shownJoints: Float32Array;
  readonly #curves: { curve: number; set: (value: number) => void; shown: number }[];
  #shownPlace: number[] = [];

  /** For an engine of your own. The pack may be freed afterwards. */
  constructor(pack: Pack, puppet: Puppet, options: ModelControllerOptions = {}) {
    const { graph = true, roles = {}, physics, ground, ...rest } = options;
    for (const [name, role] of Object.entries(roles)) pack.setRole(pack.clip(name), role);
    this.#controller = controllerOrError(pack, rest);
    this.graph = graph ? Graph.in(pack) : undefined;
    if (this.graph) refuseWithGraph(rest);
    this.character = new Character(this.graph ?? this.controller);

    // A negative scale mirrors the model, which is how a left-handed engine shows a glTF.
    const { x, y: size, z } = puppet.scale;
    const space = { up: UP, forward: { x: 0, y: 0, z: Math.sign(z) }, leftHanded: x * z < 0 };
    this.character.resetMover({ space, mode: physics ? 'accel' : 'translate' });
    this.character.setScale(size);
    const speeds = this.#controller instanceof Controller ? this.#controller : undefined;
    this.walkSpeed = (speeds?.walkSpeed ?? 0) * size;
    this.runSpeed = (speeds?.runSpeed ?? 0) * size;
    this.#height = pack.skeleton.height * size;

    this.#puppet = puppet;
    this.#physics = physics;
    this.#ground = ground;
    this.#pose = new Pose(pack.skeleton);
    this.#joints = this.#pose.joints();
    this.#shownJoints = this.#pose.joints();
    this.#curves = pack.skeleton.curves().flatMap((each, curve) => {
      const set = puppet.curveSetter?.(each);
      return set ? [{ curve, set, shown: this.#pose.curve(curve) }] : [];
    });
    this.#adoptPlace();
  }

  /** The plain controller, whose `cast` says what each clip is used for. Throws if no clip walks or runs. */
  get controller(): Controller {
    if (this.#controller instanceof GaitError) throw this.#controller;
    return this.#controller;
  }

  /** Sets the wanted velocity. With a `facing`, the model strafes or turns on the spot. */
  steer(velocity: Vector, facing?: Vector): void {
    this.character.steer(velocity, facing);
  }

  /** Jumps, unless it is in the air. The default height is 0.4 of its own. */
  jump(height: number = JUMP_HEIGHT * this.#height): void {
    this.character.jump(height);
  }

  /** Moves and poses the model, and returns what happened, such as footsteps. */
  update(dt: number): CharacterEvent[] {
    this.#adoptPlace();
    this.character.tick(dt, this.#physics);
    this.#puppet.place = this.character.place;
    this.#shownPlace = numbersOf(this.#puppet.place);
    this.character.pose(this.#pose, this.#ground);
    this.#showPose();
    this.#showCurves();
    return this.character.events();
  }

  /** Frees the WebAssembly memory. The model keeps its last pose. */
  dispose(): void {
    for (const each of [this.character, this.graph, this.#pose]) each?.free();
    if (this.#controller instanceof Controller) this.#controller.free();
  }

  /** Teleports the character if the host has moved the model. */
  #adoptPlace(): void {
    const { place } = this.#puppet;
    if (numbersOf(place).some((number, i) => number !== this.#shownPlace[i]))
      this.character.place = place;
  }

  /** Writes only the joints that changed, so the host keeps those that no clip animates. */
  #showPose(): void {
    const joints = this.#pose.joints(this.#joints);
    for (let at = 0; at < joints.length; at += TRANSFORM_FLOATS) {
      let changed = false;
      for (let i = at; i < at + TRANSFORM_FLOATS && !changed; i++)
        changed = joints[i] !== this.#shownJoints[i];
      if (changed) this.#puppet.setJoint(at / TRANSFORM_FLOATS, joints, at);
    }
    this.#shownJoints.set(joints);
  }

  /** Likewise, the host keeps the morph targets that no playing clip animates. */
  #showCurves(): void {
    for (const each of this.#curves) {
      const value = this.#pose.curve(each.curve);
      if (value !== each.shown) each.set(value);
      each.shown = value;
    }
  }
}

/** @internal The engine's node for each joint of a pack, found by name. */
export function nodesOfPack<Node>(
  pack: Pack,
  nodes: readonly Node[],
  nameOf: (node: Node) => string,
) {
  const unused = [...nodes];
  const found = pack.skeleton.names.map((name) => {
    const index = name ? unused.findIndex((node) => nameOf(node) === name) : -1;
    return index < 0 ? undefined : unused.splice(index, 1)[0];
  });
  const missing = pack.clips.find(({ root }) => root >= 0 && !found[root]);
  if (missing || !found.some(Boolean))
    throw new Error(
      `the model has no "${pack.skeleton.names[missing?.root ?? 0] ?? ''}", so it is not the pack's`,
    );
  return found;
}
