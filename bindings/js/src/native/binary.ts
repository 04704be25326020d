/** The bytes of gait.wasm. Tests read them from the build; bundles replace this file with a copy. */
import { readFileSync } from 'node:fs';

export function binary(): Uint8Array<ArrayBuffer> {
  const path = new URL('../../../../build/bindings/js/gait.wasm', import.meta.url);
  return new Uint8Array(readFileSync(path));
}
