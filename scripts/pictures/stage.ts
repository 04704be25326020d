/** Runs in the browser: draws characters frozen at moments of their clips, with three.js alone. */
import { AnimationMixer, Color, DirectionalLight, HemisphereLight, PlaneGeometry } from 'three';
import { CatmullRomCurve3, Mesh, MeshBasicMaterial, SphereGeometry, TubeGeometry } from 'three';
import { OrthographicCamera, Scene, Vector3, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';

export type Point = [number, number, number];

export interface Picture {
  width: number;
  height: number;
  /** The camera looks at `target` from the direction `from`, and sees `span` metres across. */
  view: { target: Point; from: Point; span: number };
  /** Each is a GLB in base 64, drawn once for each time, and moved by `offset`. */
  figures: { glb: string; clip: string; times: number[]; offset?: Point }[];
  /** Each is drawn as a line through dots. */
  paths?: Point[][];
  labels?: { text: string; at: Point }[];
}

const PATH_MATERIAL = new MeshBasicMaterial({ color: '#1f6feb' });

async function addFigure(scene: Scene, figure: Picture['figures'][number]): Promise<void> {
  const bytes = Uint8Array.from(atob(figure.glb), (letter) => letter.charCodeAt(0));
  const gltf = await new GLTFLoader().parseAsync(bytes.buffer, '');
  const clip = gltf.animations.find(({ name }) => name === figure.clip);
  if (!clip) throw new Error(`there is no clip "${figure.clip}"`);
  for (const time of figure.times) {
    const model = clone(gltf.scene);
    const mixer = new AnimationMixer(model);
    mixer.clipAction(clip).play();
    mixer.update(time);
    model.position.fromArray(figure.offset ?? [0, 0, 0]);
    model.traverse((object) => (object.frustumCulled = false));
    scene.add(model);
  }
}

function addPath(scene: Scene, path: Point[]): void {
  const points = path.map((point) => new Vector3(...point));
  scene.add(new Mesh(new TubeGeometry(new CatmullRomCurve3(points), 200, 0.012), PATH_MATERIAL));
  for (const { x, y, z } of points)
    scene.add(new Mesh(new SphereGeometry(0.04).translate(x, y, z), PATH_MATERIAL));
}

export async function draw(picture: Picture): Promise<void> {
  const { width, height, view } = picture;
  const scene = new Scene();
  scene.background = new Color('#e4e9f0');
  const sun = new DirectionalLight('white', 1.8);
  sun.position.fromArray(view.from).normalize().y += 0.8;
  scene.add(sun, new HemisphereLight('white', '#556', 1.2));
  const floor = new PlaneGeometry(3, 60).rotateX(-Math.PI / 2).translate(view.target[0], 0, 0);
  scene.add(new Mesh(floor, new MeshBasicMaterial({ color: '#ccd4de' })));
  for (const figure of picture.figures) await addFigure(scene, figure);
  for (const path of picture.paths ?? []) addPath(scene, path);

  const right = view.span / 2;
  const top = (right * height) / width;
  const camera = new OrthographicCamera(-right, right, top, -top, -50, 50);
  camera.position.fromArray(view.from).add(new Vector3(...view.target));
  camera.lookAt(...view.target);
  const renderer = new WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.setPixelRatio(2);
  renderer.setSize(width, height);
  renderer.render(scene, camera);
  document.body.replaceChildren(renderer.domElement);

  for (const { text, at } of picture.labels ?? []) {
    const { x, y } = new Vector3(...at).project(camera);
    const label = document.body.appendChild(document.createElement('div'));
    label.textContent = text;
    label.style.cssText = `position: fixed; left: ${50 + 50 * x}%; top: ${50 - 50 * y}%;
      translate: -50% -50%; white-space: nowrap; font: 17px sans-serif; color: #1c2430`;
  }
}
