/** The bytes of gait-convert.wasm. Tests read them from the build; bundles embed a copy. */
import { readFileSync } from 'node:fs';

export function binary(): Uint8Array<ArrayBuffer> {
  const path = new URL('../../../../build/bindings/js/gait-convert.wasm', import.meta.url);
  return new Uint8Array(readFileSync(path));
}
