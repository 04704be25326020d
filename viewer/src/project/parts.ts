/** Reads the files that are embedded in the page, by its bundler or by `gait view`. */
export function part(id: string): Uint8Array<ArrayBuffer> | undefined {
  const element = document.getElementById(id);
  if (!element) return undefined;
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function requiredPart(id: string): Uint8Array<ArrayBuffer> {
  const bytes = part(id);
  if (!bytes) throw new Error('the page is cut short; write it again with gait view');
  return bytes;
}

/** Parses JSON in UTF-8 or, by its byte order mark, UTF-16. */
export function parseJson(bytes: Uint8Array): unknown {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  return JSON.parse(new TextDecoder(encoding).decode(bytes));
}

const GLB_JSON_START = 20; // After the headers of the file and of its first chunk.

/** The JSON of a GLB file that gait has written. */
export function jsonOfGlb(glb: Uint8Array): object {
  const size = new DataView(glb.buffer, glb.byteOffset).getUint32(GLB_JSON_START - 8, true);
  return parseJson(glb.subarray(GLB_JSON_START, GLB_JSON_START + size)) as object;
}
