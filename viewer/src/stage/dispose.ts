/** Frees the GPU's copies of objects, which three.js keeps until it is told. */
import { InstancedMesh, Light, Mesh, SkinnedMesh, Texture } from 'three';
import type { Object3D } from 'three';

/** A mesh whose `userData.isCopy` is set keeps its geometry and materials, which are the model's. */
export function disposeTree(root: Object3D): void {
  root.traverse((object) => {
    if (object instanceof Light || object instanceof InstancedMesh) object.dispose();
    if (object instanceof SkinnedMesh) object.skeleton.dispose();
    if (!(object instanceof Mesh) || object.userData.isCopy) return;
    const { geometry, material } = object as Mesh;
    geometry.dispose();
    for (const each of [material].flat()) {
      for (const value of Object.values(each)) if (value instanceof Texture) value.dispose();
      each.dispose();
    }
  });
}
