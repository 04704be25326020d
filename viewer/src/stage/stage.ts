/**
 * The 3D stage: a canvas with an orbiting camera, and the scenes that it draws, each a lit and
 * endless floor. Lengths are in the file's units.
 */
import {
  CanvasTexture,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  RepeatWrapping,
  Scene,
  ShadowMaterial,
  Spherical,
  SRGBColorSpace,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Anatomy } from '../anatomy.ts';
import { div, html } from '../ui/dom.ts';
import { easing } from '../ui/format.ts';
import { colour } from './marks.ts';

const CELLS = 400; // Along each side of the floor, which follows the camera.
const FOLLOW_SECONDS = 0.12;
const SUN = new Vector3(-0.55, 1, -0.5).normalize();
const SHADOW_REACH = 3; // In multiples of the character's size.

/**
 * The side of a grid cell: 1, 2 or 5 times a power of ten, and about half the character's height.
 */
export function cellSize(height: number): number {
  const power = 10 ** Math.floor(Math.log10(height * 0.7));
  return power * ([5, 2].find((times) => power * times <= height * 0.7) ?? 1);
}

function gridTexture(): CanvasTexture {
  const side = 128;
  const stroke = 2;
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = colour('grid').getStyle();
  pen.fillRect(0, 0, side, side);
  pen.fillStyle = colour('floor').getStyle();
  pen.fillRect(stroke / 2, stroke / 2, side - stroke, side - stroke);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  texture.wrapS = RepeatWrapping;
  texture.wrapT = RepeatWrapping;
  texture.repeat.setScalar(CELLS);
  texture.anisotropy = 8;
  return texture;
}

export class StageSet extends Scene {
  /** The point that the camera follows, at the height of the actor's origin. */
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
    // The floor writes no depth, so feet that sink into it a little are still drawn whole.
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

  /** Eases the focus towards a point. An infinite `dt` snaps to it. */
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

  /** Sets the fog so that the floor fades out before its edge shows. */
  fadeFor(cameraDistance: number): void {
    this.#fog.near = 1.5 * cameraDistance;
    this.#fog.far = 3 * cameraDistance + 14 * this.anatomy.size;
  }
}

const FIELD_OF_VIEW = 32; // In degrees, across the shorter side of the canvas.
const GAP = 2; // In pixels, between scenes that are side by side.

/**
 * The camera's position in spherical coordinates. The distance is in multiples of the character's
 * size.
 */
export interface Viewpoint {
  distance: number;
  /** The angle from straight above, in radians. */
  tilt: number;
  yaw: number;
}

function makeRenderer(canvas: HTMLCanvasElement): WebGLRenderer | undefined {
  const context = canvas.getContext('webgl2', { antialias: true, alpha: true });
  if (!context) return undefined;
  const renderer = new WebGLRenderer({ canvas, context, alpha: true });
  renderer.shadowMap.enabled = true;
  return renderer;
}

export class Stage {
  readonly element: HTMLElement;
  readonly #renderer: WebGLRenderer | undefined;
  /** The user orbits this camera about the origin. It is then offset to each scene's focus. */
  readonly #orbiting = new PerspectiveCamera();
  readonly #camera = new PerspectiveCamera();
  readonly #controls: OrbitControls;

  #size = 1;
  #targetHeight = 0;

  constructor() {
    const label = 'The character. Drag, or press Q and E, to orbit.';
    const canvas = html('canvas', { tabindex: 0, role: 'img', 'aria-label': label });
    this.#renderer = makeRenderer(canvas);
    this.element = div('stage', this.#renderer ? canvas : withoutWebGl());
    this.#controls = new OrbitControls(this.#orbiting, canvas);
    this.#controls.maxPolarAngle = Math.PI / 2;
  }

  /** Frames a character. */
  look({ size, floor, stature }: Anatomy, viewpoint: Viewpoint): void {
    this.#size = size;
    this.#targetHeight = floor + 0.46 * stature;
    this.#controls.minDistance = 0.4 * size;
    this.#controls.maxDistance = 24 * size;
    this.viewpoint = viewpoint;
  }

  get viewpoint(): Viewpoint {
    const { radius, phi, theta } = new Spherical().setFromVector3(this.#offset());
    return { distance: radius / this.#size, tilt: phi, yaw: theta };
  }

  set viewpoint({ distance, tilt, yaw }: Viewpoint) {
    const target = this.#controls.target.set(0, this.#targetHeight, 0);
    this.#orbiting.position.setFromSphericalCoords(distance * this.#size, tilt, yaw).add(target);
    this.#controls.update();
  }

  draw(sets: readonly StageSet[]): void {
    const renderer = this.#renderer;
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!renderer || width === 0 || height === 0) return;
    const ratio = Math.min(devicePixelRatio, 2);
    const { domElement: canvas } = renderer;
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio))
      renderer.setDrawingBufferSize(width, height, ratio);

    const each = (width - GAP * (sets.length - 1)) / sets.length;
    renderer.setScissorTest(sets.length > 1);
    sets.forEach((set, index) => {
      renderer.setViewport(index * (each + GAP), 0, each, height);
      renderer.setScissor(index * (each + GAP), 0, each, height);
      set.fadeFor(this.#offset().length());
      renderer.render(set, this.#cameraFor(set, each / height));
    });
  }

  #offset(): Vector3 {
    return this.#orbiting.position.clone().sub(this.#controls.target);
  }

  #cameraFor({ focus }: StageSet, aspect: number): PerspectiveCamera {
    const camera = this.#camera;
    const distance = this.#offset().length();
    const zoom = Math.min(aspect, 1);
    Object.assign(camera, { fov: FIELD_OF_VIEW, aspect, zoom, near: distance / 20 });
    camera.far = 4 * distance + 30 * this.#size;
    camera.position.copy(this.#orbiting.position).add(focus);
    camera.quaternion.copy(this.#orbiting.quaternion);
    camera.updateProjectionMatrix();
    return camera;
  }
}

const withoutWebGl = () =>
  html(
    'div',
    { class: 'message', role: 'alert' },
    html('h2', {}, 'The 3D view needs WebGL 2'),
    html(
      'p',
      {},
      'This browser does not offer it. Turn on graphics acceleration in its settings, or open the ' +
        'page in another. The figures and the timeline work without it.',
    ),
  );

/** One of the page's tabs, as the frame loop sees it. */
export interface View {
  /** Each panel's CSS class names the area that it fills: left, right, bottom or overlay. */
  readonly panels: readonly HTMLElement[];
  /** The camera's last position in this tab. */
  viewpoint: Viewpoint;
  /** Advances by `dt` seconds, and returns the scenes to draw. */
  frame(dt: number, camera: Viewpoint): readonly StageSet[];
  /** Handles a key that no control has taken, and returns whether it was used. */
  key(event: KeyboardEvent): boolean;
  /** Frees what it has made. What a later view carries on from stays readable. */
  dispose(): void;
}
