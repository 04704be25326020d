/** Nodes, skins and keyframes, as the host's own importer gives them. See gait/scene.h. */
import { EXTRACT_OPTIONS, SUMMARY, type ExtractOptions, type Summary } from './extract.ts';
import { MATRIX_FLOATS, TRANSFORM_FLOATS } from './math.ts';
import { ask, call, make, MALLOC } from './native/call.ts';
import { choice, countOf, floats, hidden, int, pointerTo, Struct } from './native/fields.ts';
import { copyIn, floatsAt, scoped, textIn } from './native/memory.ts';
import { Owned } from './native/owned.ts';

export interface SceneNode {
  name?: string;
  /** The index of any node, even a later one. */
  parent?: number;
  translation?: ArrayLike<number>;
  rotation?: ArrayLike<number>;
  scale?: ArrayLike<number>;
}

export type Property = 'translation' | 'rotation' | 'scale';

export interface Track {
  node: number;
  property: Property;
  /** A cubic key is glTF's: an in-tangent, a value and an out-tangent. By default, linear. */
  interpolation?: 'linear' | 'step' | 'cubic';
  times: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** Only the places of vertices matter: they show where the soles of the feet are. */
export type Mesh = { positions: ArrayLike<number> } & (
  { node: number } | { skin: number; joints: ArrayLike<number>; weights: ArrayLike<number> }
);

const PROPERTY = choice('translation', 'rotation', 'scale');
const INTERPOLATION = choice('linear', 'step', 'cubic');
const JOINTS_PER_VERTEX = 4;

const trackFields = { node: int, property: PROPERTY, interpolation: INTERPOLATION };
const size = hidden(int);
const TRACK = new Struct('gait_track', {
  ...{ size, times: floats, values: floats, count: countOf('times') },
  ...trackFields,
});
const TRACK_FOUND = new Struct('gait_track', {
  ...{ size, times: int, values: int, count: int },
  ...trackFields,
});

const MESH = new Struct('gait_mesh', {
  size,
  positions: floats,
  joints: pointerTo((list: ArrayLike<number>) => copyIn(Uint16Array.from(list))),
  weights: floats,
  count: countOf('positions', 3),
  node: int,
  skin: int,
  unused: hidden(int),
});

const floatsPerKey = ({ property, interpolation }: Pick<Track, 'property' | 'interpolation'>) =>
  (property === 'rotation' ? 4 : 3) * (interpolation === 'cubic' ? 3 : 1);

/** @internal C takes the lengths of arrays on trust. */
export function expectLength(what: string, list: ArrayLike<unknown>, length: number): void {
  if (list.length !== length)
    throw new RangeError(`${what} has ${list.length} numbers, and should have ${length}`);
}

function restOf({ translation, rotation, scale }: SceneNode): number[] {
  const parts = [translation ?? [0, 0, 0], rotation ?? [0, 0, 0, 1], scale ?? [1, 1, 1]];
  const rest = parts.flatMap((part) => Array.from(part));
  expectLength("a node's transform", rest, TRANSFORM_FLOATS);
  return rest;
}

/** What extraction and compiling read. All that it is given is copied. */
export class Scene extends Owned {
  constructor(nodes: readonly SceneNode[]) {
    super(make('gait_scene_create', MALLOC), 'gait_scene_destroy');
    const names = () => copyIn(Int32Array.from(nodes, (node) => textIn(node.name ?? '')));
    const parents = Int32Array.from(nodes, (node) => node.parent ?? -1);
    const rests = Float32Array.from(nodes.flatMap(restOf));
    call('gait_scene_add_nodes', this, names, parents, rests, nodes.length);
  }

  /** Returns the skin's index. */
  addSkin(joints: readonly number[], inverseBinds: ArrayLike<number>): number {
    expectLength('inverseBinds', inverseBinds, joints.length * MATRIX_FLOATS);
    const binds = Float32Array.from(inverseBinds);
    return make('gait_scene_add_skin', this, Int32Array.from(joints), binds, joints.length);
  }

  /** Optional, except on rigs whose legs end above the ground. */
  addMesh(mesh: Mesh): void {
    const influences = (mesh.positions.length / 3) * JOINTS_PER_VERTEX;
    if ('skin' in mesh) expectLength('joints', mesh.joints, influences);
    if ('skin' in mesh) expectLength('weights', mesh.weights, influences);
    call('gait_scene_add_mesh', this, () => MESH.put(mesh));
  }

  /** Returns the animation's index. By default it loops if its last pose meets its first. */
  addAnimation(name: string, tracks: readonly Track[], loops?: boolean): number {
    for (const track of tracks)
      expectLength(`a track of "${name}"`, track.values, track.times.length * floatsPerKey(track));
    const animation = make('gait_scene_add_animation', this, name);
    for (const track of tracks)
      call('gait_scene_set_track', this, animation, () => TRACK.put(track));
    if (loops !== undefined) call('gait_scene_set_looping', this, animation, loops ? 1 : 2);
    return animation;
  }

  /** Names a moment. Compiled clips keep their markers. */
  addMarker(animation: number, name: string, time: number): void {
    call('gait_scene_add_marker', this, animation, name, time);
  }

  /** A copy of the keys of one property, if it has any. */
  track(animation: number, node: number, property: Property): Track | undefined {
    return scoped(() => {
      const at = TRACK_FOUND.put();
      if (!ask('gait_scene_track', this, animation, node, PROPERTY.encode(property), at)) return;
      const { count, ...found } = TRACK_FOUND.read(at);
      const values = floatsAt(found.values, count * floatsPerKey(found)).slice();
      return { ...found, times: floatsAt(found.times, count).slice(), values };
    });
  }

  /** Finds how an animation travels: from its root, or else from its feet. */
  analyze(animation: number, options?: ExtractOptions): Summary {
    return this.#analyzed(animation, options, (summary) => summary);
  }

  /** Appends a copy of an animation that plays in place. Its index is `inPlace`. */
  extract(animation: number, options?: ExtractOptions): { inPlace: number; summary: Summary } {
    return this.#analyzed(animation, options, (summary, analysis) => ({
      inPlace: make('gait_extract', this, analysis, undefined),
      summary,
    }));
  }

  #analyzed<T>(
    animation: number,
    options: ExtractOptions | undefined,
    use: (summary: Summary, analysis: number) => T,
  ): T {
    return scoped(() => {
      const summary = SUMMARY.put();
      const analysis = make('gait_analyze', this, animation, EXTRACT_OPTIONS.put(options), MALLOC);
      try {
        ask('gait_analysis_summary', analysis, summary);
        return use(SUMMARY.read(summary), analysis);
      } finally {
        ask('gait_analysis_destroy', analysis);
      }
    });
  }
}
