/**
 * The Play tab's obstacle course: a wall, a ramp and steps, with just enough physics to walk on
 * them.
 */
import { Box3, BoxGeometry, Group, Mesh, MeshLambertMaterial, Ray, Vector3 } from 'three';
import type { Ground, MoveRequest } from '../../../bindings/js/src/index.ts';
import type { Anatomy } from '../anatomy.ts';
import { colour } from '../stage/marks.ts';
import { easing } from '../ui/format.ts';

/** A box whose top slopes along Z, from the first height to the second. */
interface Block {
  x: [number, number];
  z: [number, number];
  top: [number, number];
}

/**
 * Heights here are in character heights, and horizontal lengths in multiples of the character's
 * size. The character starts at the origin, facing +Z.
 */
const RISE = 0.075;
const TREAD = 0.24;
const STEPS = 4;
const DECK = RISE * (STEPS + 1);
const ACTOR_RADIUS = 0.16; // For collisions.
const HIGHEST_STEP = 0.17;
const CLIMB_SECONDS = 0.1; // The actor is eased up or down a step over this time.
const GRAVITY = 5.5; // In character heights per second squared: Earth's gravity, for a person.
const SEE_THROUGH = 0.22; // The opacity of the wall while it is in front of the actor.
const FADE_SECONDS = 0.1;

const stairs = (x: Block['x'], start: number, direction: 1 | -1): Block[] =>
  Array.from({ length: STEPS }, (_, step) => {
    const ends = [step, step + 1].map((each) => start + direction * each * TREAD);
    const top = RISE * (step + 1);
    return { x, z: [Math.min(...ends), Math.max(...ends)], top: [top, top] };
  });

const WALL: Block = { x: [-0.9, 0.9], z: [2.4, 2.55], top: [0.8, 0.8] };
const BLOCKS: Block[] = [
  WALL,
  { x: [1.4, 2.6], z: [0.8, 2.8], top: [0, DECK] },
  { x: [1.4, 2.6], z: [2.8, 3.8], top: [DECK, DECK] },
  { x: [1.4, 2.6], z: [3.8, 5.8], top: [DECK, 0] },
  ...stairs([-2.6, -1.4], 2.8 - STEPS * TREAD, 1),
  { x: [-2.6, -1.4], z: [2.8, 3.8], top: [DECK, DECK] },
  ...stairs([-2.6, -1.4], 3.8 + STEPS * TREAD, -1),
];

const slopeOf = ({ z, top }: Block) => (top[1] - top[0]) / (z[1] - z[0]);

/**
 * The height of a block's top nearest to a point, or 0 if the point is further than `margin` from
 * it.
 */
function topOf(block: Block, x: number, z: number, margin: number): number {
  const outside = ([low, high]: [number, number], at: number) => Math.max(low - at, at - high, 0);
  if (Math.hypot(outside(block.x, x), outside(block.z, z)) > margin) return 0;
  return (
    block.top[0] + slopeOf(block) * (Math.min(Math.max(z, block.z[0]), block.z[1]) - block.z[0])
  );
}

const highest = (x: number, z: number, margin = 0) =>
  Math.max(...BLOCKS.map((block) => topOf(block, x, z, margin)));

export class Course extends Group {
  readonly #unit: Vector3;
  readonly #wall = new MeshLambertMaterial({ color: colour('block'), transparent: true });
  #falling = 0;

  constructor(private readonly anatomy: Anatomy) {
    super();
    this.#unit = this.scale.set(anatomy.size, anatomy.height, anatomy.size);
    this.position.y = anatomy.floor;
    const material = new MeshLambertMaterial({ color: colour('block') });
    for (const block of BLOCKS) {
      const mesh = new Mesh(geometryOf(block), block === WALL ? this.#wall : material);
      mesh.castShadow = true;
      mesh.receiveShadow = true;
      this.add(mesh);
    }
  }

  /** Fades the wall while it is between the actor and a camera that is at `toCamera` from it. */
  reveal(actor: Vector3, toCamera: Vector3, dt: number): void {
    const margin = Math.max(this.anatomy.reach / this.anatomy.size, ACTOR_RADIUS);
    const wall = new Box3(
      new Vector3(WALL.x[0] - margin, 0, WALL.z[0]),
      new Vector3(WALL.x[1] + margin, WALL.top[0], WALL.z[1]),
    );
    const feet = actor.clone().divide(this.#unit);
    const sight = new Ray(feet, toCamera.clone().divide(this.#unit).normalize());
    const opacity = sight.intersectsBox(wall) ? SEE_THROUGH : 1;
    this.#wall.opacity += (opacity - this.#wall.opacity) * easing(dt, FADE_SECONDS);
  }

  /**
   * Moves the actor along each axis separately, which makes it slide along walls. In a jump it rises
   * and falls as it asks to, until it meets the ground. Otherwise it follows the ground.
   */
  move({ place, offset, dt }: MoveRequest, isJumping: boolean): Vector3 {
    const from = new Vector3().copy(place.position).divide(this.#unit);
    const to = from.clone();
    const reach = Math.max(from.y, highest(from.x, from.z)) + HIGHEST_STEP;
    // An animal's nose meets the wall long before its middle does.
    const nose = this.anatomy.reach / this.anatomy.size;
    const isFree = ({ x, z }: Vector3) =>
      Math.max(highest(x, z, ACTOR_RADIUS), topOf(WALL, x, z, nose)) <= reach;
    for (const axis of ['x', 'z'] as const) {
      const next = to.clone();
      next[axis] += offset[axis] / this.#unit[axis];
      // An actor that starts inside a wall may walk out of it.
      if (isFree(next) || (!isFree(to) && highest(next.x, next.z) <= reach)) to.copy(next);
    }

    const gap = highest(to.x, to.z) - from.y;
    const falls = !isJumping && (gap < -HIGHEST_STEP || (this.#falling > 0 && gap < 0));
    this.#falling = falls ? this.#falling + dt : 0;
    const fall = -GRAVITY * this.#falling * dt;
    if (isJumping) to.y += Math.max(offset.y / this.#unit.y, gap);
    else if (this.#falling > 0) to.y += Math.max(fall, gap);
    else to.y += gap * Math.min(dt / CLIMB_SECONDS, 1);
    return to.sub(from).multiply(this.#unit);
  }

  /** Casts a ray, which libgait always aims straight down. */
  readonly ground: Ground = (from, to) => {
    const x = from.x / this.#unit.x;
    const z = from.z / this.#unit.z;
    const top = highest(x, z);
    const point = { x: from.x, y: top * this.#unit.y, z: from.z };
    if (point.y > from.y || point.y < to.y || this.anatomy.floor !== 0) return undefined;
    const block = BLOCKS.find((each) => top > 0 && topOf(each, x, z, 0) === top);
    return {
      point,
      normal: new Vector3(0, 1, block ? -slopeOf(block) : 0).divide(this.#unit).normalize(),
    };
  };
}

function geometryOf({ x, z, top }: Block): BoxGeometry {
  const box = new BoxGeometry();
  const corners = box.getAttribute('position');
  for (let i = 0; i < corners.count; i++) {
    const [side, end] = [corners.getX(i) > 0 ? 1 : 0, corners.getZ(i) > 0 ? 1 : 0] as const;
    corners.setXYZ(i, x[side], corners.getY(i) > 0 ? top[end] : 0, z[end]);
  }
  box.computeVertexNormals();
  return box;
}
