/** The codecs that libgait-io takes from its host: zlib's inflate, meshopt, and text. */
import { unzlibSync } from 'fflate';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { bytesAt } from '../native/memory.ts';

export const codecsReady = () => Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);

/** Both libraries throw on damaged data, which C takes as a result of -1. */
function resultOf(decode: () => void): number {
  try {
    decode();
    return 0;
  } catch {
    return -1;
  }
}

const meshoptDecoder =
  (mode: string) => (to: number, count: number, stride: number, from: number, size: number) =>
    resultOf(() => {
      const target = bytesAt(to, count * stride);
      MeshoptDecoder.decodeGltfBuffer(target, count, stride, bytesAt(from, size), mode);
    });

function encodeVertices(to: number, room: number, from: number, count: number, stride: number) {
  const source = bytesAt(from, count * stride);
  const version = 0; // The one that every reader of glTF knows.
  const encoded = MeshoptEncoder.encodeGltfBuffer(source, count, stride, 'ATTRIBUTES', version);
  if (encoded.length > room) return 0;
  bytesAt(to, room).set(encoded);
  return encoded.length;
}

/** The stream must fill its destination exactly. The spare byte shows one that is longer. */
const inflate = (from: number, size: number, to: number, length: number) =>
  resultOf(() => {
    const inflated = unzlibSync(bytesAt(from, size), { out: new Uint8Array(length + 1) });
    if (inflated.length !== length) throw new RangeError('the stream has another size');
    bytesAt(to, length).set(inflated);
  });

/** The text starts with a byte order mark. */
function utf16ToUtf8(from: number, size: number, to: number, room: number): number {
  const bytes = bytesAt(from, size);
  const label = bytes[0] === 0xfe ? 'utf-16be' : 'utf-16le';
  try {
    const text = new TextDecoder(label, { fatal: true }).decode(bytes);
    return new TextEncoder().encodeInto(text, bytesAt(to, room)).written;
  } catch {
    return -1;
  }
}

/** What the C files in wasm/convert import from "codecs". */
export const codecs = {
  inflate,
  utf16ToUtf8,
  meshopt_decodeVertexBuffer: meshoptDecoder('ATTRIBUTES'),
  meshopt_decodeIndexBuffer: meshoptDecoder('TRIANGLES'),
  meshopt_decodeIndexSequence: meshoptDecoder('INDICES'),
  meshopt_encodeVertexBuffer: encodeVertices,
};
