/**
 * Draws lines and dots that have a thickness, which WebGL's own lines lack, in the page's colours.
 */
import type { BufferGeometry, Material } from 'three';
import {
  Color,
  CylinderGeometry,
  DynamicDrawUsage,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';
import { directionOf, UP } from '../space.ts';

const known = new Map<string, Color>();

/** The value of a CSS colour variable, so that the 3D view follows the page's theme. */
export function colour(name: string): Color {
  const read = () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
  const found = known.get(name) ?? new Color(read().trim());
  known.set(name, found);
  return found;
}

/** Call this when the theme has changed. */
export function forgetColours(): void {
  known.clear();
}

/**
 * Solid marks are lit and cast shadows. Flat ones are unlit. Those on top show through the model.
 */
export type Look = 'solid' | 'flat' | 'on top';

const matrix = new Matrix4();
const rotation = new Quaternion();
const direction = new Vector3();
const scale = new Vector3();
const FIRST_CAPACITY = 64;
const RING_SIDES = 32;

/** The instances of one shape, which take one draw call. Its capacity grows as needed. */
class Batch {
  #mesh: InstancedMesh;

  constructor(
    private readonly parent: Group,
    private readonly geometry: BufferGeometry,
    private readonly material: Material,
    private readonly look: Look,
  ) {
    this.#mesh = this.#make(FIRST_CAPACITY);
  }

  clear(): void {
    this.#mesh.count = 0;
  }

  add(transform: Matrix4, colour: Color): void {
    if (this.#mesh.count === this.#mesh.instanceMatrix.count) this.#grow();
    const mesh = this.#mesh;
    mesh.setMatrixAt(mesh.count, transform);
    mesh.setColorAt(mesh.count++, colour);
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  #make(capacity: number): InstancedMesh {
    const mesh = new InstancedMesh(this.geometry, this.material, capacity);
    mesh.instanceMatrix.setUsage(DynamicDrawUsage);
    mesh.setColorAt(0, new Color());
    mesh.count = 0;
    mesh.frustumCulled = false;
    mesh.castShadow = this.look === 'solid';
    mesh.renderOrder = this.look === 'on top' ? 1 : 0;
    this.parent.add(mesh);
    return mesh;
  }

  #grow(): void {
    const old = this.#mesh;
    this.#mesh = this.#make(old.count * 2);
    this.#mesh.instanceMatrix.set(old.instanceMatrix.array);
    this.#mesh.instanceColor?.set(old.instanceColor?.array ?? []);
    this.#mesh.count = old.count;
    old.removeFromParent().dispose();
  }
}

export class Marks extends Group {
  readonly #rods: Batch;
  readonly #balls: Batch;

  constructor(look: Look, sides = 10) {
    super();
    const material =
      look === 'solid'
        ? new MeshLambertMaterial()
        : new MeshBasicMaterial({ depthTest: look === 'flat', transparent: look === 'on top' });
    const rod = new CylinderGeometry(1, 1, 1, sides, 1, true).translate(0, 0.5, 0);
    this.#rods = new Batch(this, rod, material, look);
    this.#balls = new Batch(this, new SphereGeometry(1, 14, 8), material, look);
  }

  erase(): void {
    this.#rods.clear();
    this.#balls.clear();
  }

  line(from: Vector3, to: Vector3, radius: number, colour: Color): void {
    const length = direction.subVectors(to, from).length();
    if (!(length > 0)) return;
    rotation.setFromUnitVectors(UP, direction.divideScalar(length));
    this.#rods.add(matrix.compose(from, rotation, scale.set(radius, length, radius)), colour);
  }

  path(points: readonly Vector3[], radius: number, colour: Color): void {
    points.reduce((from, to) => {
      this.line(from, to, radius, colour);
      return to;
    }, points[0] ?? direction);
  }

  dot(at: Vector3, radius: number, colour: Color): void {
    this.#balls.add(matrix.makeScale(radius, radius, radius).setPosition(at), colour);
  }

  /** Draws a horizontal oval whose long axis points along a yaw. */
  oval(at: Vector3, yaw: number, length: number, colour: Color): void {
    scale.set(length / 4.5, length / 60, length / 2);
    this.#balls.add(matrix.compose(at, rotation.setFromAxisAngle(UP, yaw), scale), colour);
  }

  /** Draws a horizontal circle, with a tick that points along a yaw if one is given. */
  ring(at: Vector3, radius: number, thickness: number, colour: Color, yaw?: number): void {
    const rim = (angle: number, fraction = 1) => directionOf(angle, radius * fraction).add(at);
    const angles = Array.from({ length: RING_SIDES + 1 }, (_, i) => (2 * Math.PI * i) / RING_SIDES);
    this.path(
      angles.map((angle) => rim(angle)),
      thickness,
      colour,
    );
    if (yaw !== undefined) this.line(rim(yaw), rim(yaw, 1.4), thickness, colour);
  }
}
