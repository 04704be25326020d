/** A lit, endless floor, and the point on it that the camera follows. Lengths are the file's. */
import {
  CanvasTexture,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  RepeatWrapping,
  Scene,
  ShadowMaterial,
  SRGBColorSpace,
  Vector3,
} from 'three';
import type { Anatomy } from '../anatomy.ts';
import { easing } from '../ui/format.ts';
import { colour } from './theme.ts';

const CELLS = 400; // along a side of the floor, which moves along under the camera
const FOLLOW_SECONDS = 0.12;
const SUN = new Vector3(-0.55, 1, -0.5).normalize();
const SHADOW_REACH = 3; // in the character's sizes

/** The side of a cell: 1, 2 or 5 times a power of ten, and about half the character's height. */
export function cellSize(height: number): number {
  const power = 10 ** Math.floor(Math.log10(height * 0.7));
  return power * ([5, 2].find((times) => power * times <= height * 0.7) ?? 1);
}

function gridTexture(): CanvasTexture {
  const [side, stroke] = [128, 2];
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = colour('grid').getStyle();
  pen.fillRect(0, 0, side, side);
  pen.fillStyle = colour('floor').getStyle();
  pen.fillRect(stroke / 2, stroke / 2, side - stroke, side - stroke);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(CELLS);
  texture.anisotropy = 8;
  return texture;
}

export class StageSet extends Scene {
  /** At the height of the actor's origin. */
  readonly focus = new Vector3();
  readonly #sun = new DirectionalLight(0xffffff, 1.9);
  readonly #floor: Mesh;
  readonly #fog = new Fog(colour('sky'));

  constructor(private readonly anatomy: Anatomy) {
    super();
    this.background = colour('sky');
    this.fog = this.#fog;

    const side = CELLS * cellSize(anatomy.height);
    const plane = new PlaneGeometry(side, side, 20, 20).rotateX(-Math.PI / 2);
    // Feet that sink a little stay whole, since the floor hides nothing.
    const material = new MeshBasicMaterial({ map: gridTexture(), depthWrite: false });
    this.#floor = new Mesh(plane, material);
    this.#floor.renderOrder = -2;
    const reach = SHADOW_REACH * anatomy.size;
    const shadows = new Mesh(
      new PlaneGeometry(3 * reach, 3 * reach).rotateX(-Math.PI / 2),
      new ShadowMaterial({ opacity: 0.2, depthWrite: false }),
    );
    shadows.receiveShadow = true;
    this.#floor.add(shadows);

    const frustum = { left: -reach, right: reach, top: reach, bottom: -reach, far: 4 * reach };
    Object.assign(this.#sun.shadow.camera, frustum, { near: 0 });
    this.#sun.shadow.mapSize.setScalar(1024);
    this.#sun.shadow.radius = 2;
    this.#sun.shadow.normalBias = anatomy.height / 50;
    this.#sun.castShadow = true;
    this.add(
      this.#floor,
      this.#sun,
      this.#sun.target,
      new HemisphereLight(0xffffff, 0xa9aeb8, 1.7),
    );
  }

  /** An infinite `dt` cuts. */
  follow(point: Vector3, dt: number): void {
    const { height, size, floor } = this.anatomy;
    this.focus.lerp(point, easing(dt, FOLLOW_SECONDS));
    const cell = cellSize(height);
    this.#floor.position
      .copy(this.focus)
      .divideScalar(cell)
      .round()
      .multiplyScalar(cell)
      .setY(floor);
    this.#sun.target.position.copy(this.focus);
    this.#sun.position.copy(this.focus).addScaledVector(SUN, 2 * SHADOW_REACH * size);
  }

  /** The floor fades out before its edge shows. */
  fadeFor(cameraDistance: number): void {
    this.#fog.near = 1.5 * cameraDistance;
    this.#fog.far = 3 * cameraDistance + 14 * this.anatomy.size;
  }
}
