/**
 * A read-only file system that holds a job's files. The job opens them by path, as the command does,
 * so a model finds its buffers and textures in the same way in both.
 */
import { systemError, type FileStatus, type FileSystem } from './system.ts';

/** A file in memory. Its name may have folders, with forward slashes: "clips/walk.bvh". */
export interface NamedBytes {
  /** The file's path, with forward slashes. */
  name: string;
  /** The file's contents. */
  bytes: Uint8Array;
}

const FILE_MODE = 0o100444n;
const FOLDER_MODE = 0o040555n;
const FIRST_DESCRIPTOR = 3; // After the standard streams.

/** Names start at the root, and ".." cannot climb above it. */
function absolute(path: string): string {
  const steps: string[] = [];
  for (const step of path.split('/'))
    if (step === '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  return `/${steps.join('/')}`;
}

interface Entry {
  status: FileStatus;
  bytes: Uint8Array;
}

export function memoryFiles(files: readonly NamedBytes[]): FileSystem {
  const entries = new Map<string, Entry>();
  function add(path: string, mode: bigint, bytes: Uint8Array = new Uint8Array()): void {
    const status = { dev: 0n, ino: BigInt(entries.size + 1), size: BigInt(bytes.length), mode };
    entries.set(path, { status, bytes });
    const folder = absolute(`${path}/..`);
    if (!entries.has(folder)) add(folder, FOLDER_MODE);
  }
  for (const { name, bytes } of files) {
    if (!(bytes instanceof Uint8Array)) throw new TypeError(`${name}: bytes must be a Uint8Array`);
    const known = entries.get(absolute(name));
    if (!known) add(absolute(name), FILE_MODE, bytes);
    else if (known.bytes !== bytes) throw new TypeError(`two files have the name "${name}"`);
  }

  function entryAt(path: string): Entry {
    const entry = entries.get(absolute(path));
    if (!entry) throw systemError('ENOENT');
    return entry;
  }

  /** By descriptor. Each one's bytes are those that have not been read yet. */
  const opened: Entry[] = [];
  function openedAs(descriptor: number): Entry {
    const entry = opened[descriptor - FIRST_DESCRIPTOR];
    if (!entry) throw systemError('EBADF');
    return entry;
  }

  return {
    open(path, flags) {
      if (flags !== 'r' && flags !== 'peek') throw systemError('EROFS');
      return FIRST_DESCRIPTOR + opened.push({ ...entryAt(path) }) - 1;
    },
    read(descriptor, into) {
      const file = openedAs(descriptor);
      const piece = file.bytes.subarray(0, into.length);
      into.set(piece);
      file.bytes = file.bytes.subarray(piece.length);
      return piece.length;
    },
    close: openedAs,
    status: (path) => entryAt(path).status,
    descriptorStatus: (descriptor) => openedAs(descriptor).status,
    resolve(path) {
      entryAt(path);
      return absolute(path);
    },
  };
}
