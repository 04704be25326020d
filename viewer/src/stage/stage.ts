/** The canvas and its orbiting camera. It draws one set, or several side by side. */
import { PerspectiveCamera, Spherical, Vector3, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import type { Anatomy } from '../anatomy.ts';
import { div, html } from '../ui/dom.ts';
import type { StageSet } from './set.ts';

const FIELD_OF_VIEW = 32; // degrees, of the shorter side
const GAP = 2; // pixels between sets

/** Where the camera is: so many of the character's sizes away, and at these angles. */
export interface Viewpoint {
  distance: number;
  /** From straight above. */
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
  /** The user moves this one about the origin; it is then carried to each set's focus. */
  readonly #orbiting = new PerspectiveCamera();
  readonly #camera = new PerspectiveCamera();
  readonly #controls: OrbitControls;

  constructor(private readonly anatomy: Anatomy) {
    const label = 'The character. Drag, or press Q and E, to orbit.';
    const canvas = html('canvas', { tabindex: 0, role: 'img', 'aria-label': label });
    this.#renderer = makeRenderer(canvas);
    this.element = div('stage', this.#renderer ? canvas : withoutWebGl());
    this.#controls = new OrbitControls(this.#orbiting, canvas);
    this.#controls.minDistance = 0.4 * anatomy.size;
    this.#controls.maxDistance = 24 * anatomy.size;
    this.#controls.maxPolarAngle = Math.PI / 2;
  }

  get viewpoint(): Viewpoint {
    const { radius, phi, theta } = new Spherical().setFromVector3(this.#offset());
    return { distance: radius / this.anatomy.size, tilt: phi, yaw: theta };
  }

  set viewpoint({ distance, tilt, yaw }: Viewpoint) {
    const { size, floor, stature } = this.anatomy;
    const target = this.#controls.target.set(0, floor + 0.42 * stature, 0);
    this.#orbiting.position.setFromSphericalCoords(distance * size, tilt, yaw).add(target);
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
    camera.far = 4 * distance + 30 * this.anatomy.size;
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
