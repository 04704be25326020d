/**
 * Nodes, skins and keyframes from the host's own importer, and the extraction of root motion from
 * them. See gait/scene.h and gait/extract.h.
 */
import { expectLength, MATRIX_FLOATS, TRANSFORM_FLOATS } from './math.ts';
import { keysOfMotion, Motion } from './motion.ts';
import { call, callFor, times } from './native/call.ts';
import { GAIT_NONE, type Enums, type Outputs } from './native/generated.ts';
import { floatsAt, scoped } from './native/memory.ts';
import { Owned } from './native/owned.ts';
import type { Pointer } from './native/types.ts';
import { doubleVariable, pointerField, structVariable, type Options } from './native/values.ts';
import type { Footfall } from './pack.ts';

export type ExtractOptions = Options<'gait_extract_options'>;
export type Summary = Outputs['gait_summary'];

/** A node and its local rest transform. */
export interface SceneNode {
  /** Default: none. */
  name?: string;
  /** The index of any node, even a later one. Default: none. */
  parent?: number;
  /** x, y and z. Default: zero. */
  translation?: ArrayLike<number>;
  /** A quaternion's x, y, z and w. Default: the identity. */
  rotation?: ArrayLike<number>;
  /** x, y and z. Default: 1 for each. */
  scale?: ArrayLike<number>;
}

export type Property = Enums['gait_property'];

/** The keyframes of one property of one node. */
export interface Track {
  /** The index of the node. */
  node: number;
  /** What it animates. */
  property: Property;
  /** A cubic key is an in-tangent, a value and an out-tangent, as in glTF. Default: linear. */
  interpolation?: Enums['gait_interpolation'];
  /** The time of each key, in seconds. */
  times: ArrayLike<number>;
  /** Three numbers for each key, or four for a rotation. */
  values: ArrayLike<number>;
}

/** A rigid or skinned mesh. Only vertex positions are needed: they locate the soles of the feet. */
export type Mesh = { positions: ArrayLike<number> } & (
  { node: number } | { skin: number; joints: ArrayLike<number>; weights: ArrayLike<number> }
);

const JOINTS_PER_VERTEX = 4;

const floatsPerKey = ({ property, interpolation }: Pick<Track, 'property' | 'interpolation'>) =>
  (property === 'rotation' ? 4 : 3) * (interpolation === 'cubic' ? 3 : 1);

function restTransform({ translation, rotation, scale }: SceneNode): number[] {
  const parts = [translation ?? [0, 0, 0], rotation ?? [0, 0, 0, 1], scale ?? [1, 1, 1]];
  const rest = parts.flatMap((part) => Array.from(part));
  expectLength("a node's transform", rest, TRANSFORM_FLOATS);
  return rest;
}

/** The input of extraction and compiling. It copies everything that it is given. */
export class Scene extends Owned<'gait_scene'> {
  constructor(nodes: readonly SceneNode[]) {
    super(callFor('gait_scene_create'), 'gait_scene_destroy');
    const names = nodes.map((node) => node.name ?? '');
    const parents = nodes.map((node) => node.parent ?? GAIT_NONE);
    const rests = Float32Array.from(nodes.flatMap(restTransform));
    call('gait_scene_add_nodes', this, names, parents, rests, nodes.length);
  }

  /** Adds a skin, and returns its index. */
  addSkin(joints: readonly number[], inverseBinds: ArrayLike<number>): number {
    expectLength('inverseBinds', inverseBinds, joints.length * MATRIX_FLOATS);
    const binds = Float32Array.from(inverseBinds);
    return callFor('gait_scene_add_skin', this, joints, binds, joints.length);
  }

  /** Adds a mesh. Meshes are optional, except on rigs whose last leg joints are above the ground. */
  addMesh(mesh: Mesh): void {
    const count = mesh.positions.length / 3;
    if ('skin' in mesh) {
      expectLength('joints', mesh.joints, count * JOINTS_PER_VERTEX);
      expectLength('weights', mesh.weights, count * JOINTS_PER_VERTEX);
    }
    const positions = Float32Array.from(mesh.positions);
    call('gait_scene_add_mesh', this, { ...mesh, positions, count });
  }

  /** Adds an animation, and returns its index. By default it loops if its end matches its start. */
  addAnimation(name: string, tracks: readonly Track[], loops?: boolean): number {
    for (const track of tracks)
      expectLength(`a track of "${name}"`, track.values, track.times.length * floatsPerKey(track));
    const animation = callFor('gait_scene_add_animation', this, name);
    for (const track of tracks)
      call('gait_scene_set_track', this, animation, { ...track, count: track.times.length });
    if (loops !== undefined) call('gait_scene_set_looping', this, animation, loops ? 'yes' : 'no');
    return animation;
  }

  /** The name of each animation, by its index. */
  animationNames(): string[] {
    const count = call('gait_scene_animation_count', this);
    return times(count, (animation) => call('gait_scene_animation_name', this, animation));
  }

  /** Gives an animation another name. */
  renameAnimation(animation: number, name: string): void {
    call('gait_scene_rename_animation', this, animation, name);
  }

  /** Removes an animation. The indices after it go down by one. */
  removeAnimation(animation: number): void {
    call('gait_scene_remove_animation', this, animation);
  }

  /** Overwrites an animation but for its name, and then removes `replacement`. */
  replaceAnimation(animation: number, replacement: number): void {
    call('gait_scene_replace_animation', this, animation, replacement);
  }

  /** Names a time in an animation, or a span of `length` seconds. Compiled clips keep their markers. */
  addMarker(animation: number, name: string, time: number, length = 0): void {
    if (length === 0) call('gait_scene_add_marker', this, animation, name, time);
    else call('gait_scene_add_marker_range', this, animation, name, time, length);
  }

  /** Adds a named curve to an animation, with a value for each time. See `Pose.curve`. */
  setCurve(
    animation: number,
    name: string,
    times: ArrayLike<number>,
    values: ArrayLike<number>,
  ): void {
    expectLength(`the curve "${name}"`, values, times.length);
    call('gait_scene_set_curve', this, animation, name, { times, values, count: times.length });
  }

  /** A copy of the keys of one property of a node, if it has any. */
  track(animation: number, node: number, property: Property): Track | undefined {
    return scoped(() => {
      const track = structVariable('gait_track');
      if (!call('gait_scene_track', this, animation, node, property, track)) return undefined;
      const { count, ...found } = track.read();
      const copy = (field: 'times' | 'values', length: number) =>
        floatsAt(pointerField('gait_track', track, field), length).slice();
      const values = copy('values', count * floatsPerKey(found));
      return { ...found, times: copy('times', count), values };
    });
  }

  /** Finds an animation's root motion: from its root node if that travels, or else from its feet. */
  analyze(animation: number, options?: ExtractOptions): Summary {
    return this.#withAnalysis(animation, options, (summary) => summary);
  }

  /** The root motion that `analyze` finds, if there is any. */
  motion(animation: number, options?: ExtractOptions): Motion | undefined {
    return this.#withAnalysis(animation, options, (_, analysis) => {
      const motion = call('gait_analysis_motion', analysis);
      return motion ? new Motion(keysOfMotion(motion)) : undefined;
    });
  }

  /** The footfalls that `analyze` finds, in order of their plant times. */
  footfalls(animation: number, options?: ExtractOptions): Footfall[] {
    return this.#withAnalysis(animation, options, (_, analysis) =>
      scoped(() => {
        const plant = doubleVariable();
        const lift = doubleVariable();
        const found: Footfall[] = [];
        for (;;) {
          const joint = call('gait_analysis_footfall', analysis, found.length, plant, lift);
          if (joint === GAIT_NONE) return found;
          found.push({ joint, plant: plant.read(), lift: lift.read() });
        }
      }),
    );
  }

  /** Appends an in-place copy of an animation, whose index is `inPlace`. */
  extract(animation: number, options?: ExtractOptions): { inPlace: number; summary: Summary } {
    return this.#withAnalysis(animation, options, (summary, analysis) => ({
      inPlace: callFor('gait_extract', this, analysis, undefined),
      summary,
    }));
  }

  #withAnalysis<T>(
    animation: number,
    options: ExtractOptions | undefined,
    use: (summary: Summary, analysis: Pointer<'gait_analysis'>) => T,
  ): T {
    const analysis = callFor('gait_analyze', this, animation, options);
    try {
      return use(callFor('gait_analysis_summary', analysis), analysis);
    } finally {
      call('gait_analysis_destroy', analysis);
    }
  }
}
