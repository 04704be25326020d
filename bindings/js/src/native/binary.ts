/** The bytes of gait.wasm. Tests read the build's; the bundles replace this file with a copy. */
import { readFileSync } from 'node:fs';

export function binary(): Uint8Array<ArrayBuffer> {
  return new Uint8Array(readFileSync(new URL('../../../../build/bindings/js/gait.wasm', import.meta.url)));
}
