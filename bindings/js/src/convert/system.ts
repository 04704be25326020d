/**
 * Gives the converter's module a file system: the imports of wasm/convert/posix.c, and the few WASI
 * calls on descriptors that libc makes.
 */
import { bytesAt, data, textAt } from '../native/memory.ts';

/** The fields of POSIX's `struct stat` that gait reads. */
export interface FileStatus {
  dev: bigint;
  ino: bigint;
  size: bigint;
  mode: bigint;
}

/** As Node.js's `fs.open` spells them. `peek` reads, but does not wait for a pipe's writer. */
export type OpenFlags = 'r' | 'peek' | 'w' | 'wx' | 'a';

/** Each function may throw an error that has a `code` such as "ENOENT", as Node.js's do. */
export interface FileSystem {
  open(path: string, flags: OpenFlags): number;
  /** Returns the number of bytes read, which is 0 at the end. */
  read(descriptor: number, into: Uint8Array): number;
  close(descriptor: number): void;
  status(path: string, followsLinks: boolean): FileStatus;
  descriptorStatus(descriptor: number): FileStatus;
  /** The absolute path with no links, and with forward slashes. */
  resolve(path: string): string;
  /** Absent if the files can only be read. */
  writing?: Writing;
}

export interface Writing {
  write(descriptor: number, bytes: Uint8Array): number;
  list(folder: string): string[];
  rename(from: string, to: string): void;
  remove(path: string): void;
  makeFolder(path: string): void;
  checkWritable(path: string): void;
  setMode(descriptor: number, mode: number): void;
  isTerminal(descriptor: number): boolean;
  readonly processId: number;
}

/** WASI's numbers for errors. Any other is reported as EIO. */
// prettier-ignore
const ERRNO: Record<string, number | undefined> = {
  EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EISDIR: 31,
  ELOOP: 32, EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOSPC: 51, ENOTDIR: 54, EPERM: 63,
  EPIPE: 64, EROFS: 69, ESPIPE: 70, EXDEV: 75,
};
const EIO = 29;
const IOVEC_BYTES = 8;
const FDSTAT_BYTES = 24;

export const systemError = (code: string): Error => Object.assign(new Error(code), { code });

/** Turns what a function throws into a negated errno value. One that returns nothing gives 0. */
function catching<Values extends number[]>(work: (...values: Values) => unknown) {
  return (...values: Values): number => {
    try {
      return Number(work(...values) ?? 0);
    } catch (error) {
      const { code } = error as { code?: unknown };
      if (typeof code !== 'string') throw error;
      return -(ERRNO[code] ?? EIO);
    }
  };
}

/** WASI's calls return 0 or a positive errno value. */
function wasiCall<Values extends number[]>(work: (...values: Values) => void) {
  const caught = catching(work);
  return (...values: Values): number => -caught(...values);
}

function putStatus(at: number, { dev, ino, size, mode }: FileStatus): void {
  [dev, ino, size, mode].forEach((value, i) => {
    data().setBigUint64(at + i * BigUint64Array.BYTES_PER_ELEMENT, value, true);
  });
}

/** Returns the length of the text in bytes. */
function putText(text: string, at: number, room: number): number {
  const bytes = new TextEncoder().encode(text + '\0');
  if (bytes.length > room) throw systemError('ENAMETOOLONG');
  bytesAt(at, room).set(bytes);
  return bytes.length - 1;
}

/** Makes fd_read or fd_write, which work through a list of buffers until one falls short. */
const vectored = (transfer: (descriptor: number, buffer: Uint8Array) => number) =>
  wasiCall((descriptor: number, buffers: number, count: number, totalAt: number) => {
    let total = 0;
    for (let at = buffers; at < buffers + count * IOVEC_BYTES; at += IOVEC_BYTES) {
      const buffer = bytesAt(data().getUint32(at, true), data().getUint32(at + 4, true));
      const done = buffer.length > 0 ? transfer(descriptor, buffer) : 0;
      total += done;
      if (done < buffer.length) break;
    }
    data().setUint32(totalAt, total, true);
  });

/** Thrown through C when it calls `exit`. */
export class Exit extends Error {
  constructor(readonly status: number) {
    super(`exit status ${status}`);
  }
}

export function systemImports(files: FileSystem): WebAssembly.Imports {
  function writing(): Writing {
    if (!files.writing) throw systemError('EROFS');
    return files.writing;
  }
  const listings: Iterator<string, undefined>[] = [];
  const system = {
    open: catching((path: number, flags: number) =>
      files.open(textAt(path), textAt(flags) as OpenFlags),
    ),
    status: catching((path: number, followsLinks: number, at: number) => {
      putStatus(at, files.status(textAt(path), followsLinks !== 0));
    }),
    descriptorStatus: catching((descriptor: number, at: number) => {
      putStatus(at, files.descriptorStatus(descriptor));
    }),
    resolve: catching((path: number, at: number, room: number) =>
      putText(files.resolve(textAt(path)), at, room),
    ),
    openFolder: catching(
      (path: number) => listings.push(writing().list(textAt(path)).values()) - 1,
    ),
    nextName: catching((folder: number, at: number, room: number) =>
      putText(listings[folder]?.next().value ?? '', at, room),
    ),
    rename: catching((from: number, to: number) => {
      writing().rename(textAt(from), textAt(to));
    }),
    remove: catching((path: number) => {
      writing().remove(textAt(path));
    }),
    makeFolder: catching((path: number) => {
      writing().makeFolder(textAt(path));
    }),
    checkWritable: catching((path: number) => {
      writing().checkWritable(textAt(path));
    }),
    setMode: catching((descriptor: number, mode: number) => {
      writing().setMode(descriptor, mode);
    }),
    isTerminal: catching((descriptor: number) => writing().isTerminal(descriptor)),
    processId: () => files.writing?.processId ?? 0,
  };
  const wasi = {
    fd_read: vectored((descriptor, buffer) => files.read(descriptor, buffer)),
    fd_write: vectored((descriptor, buffer) => writing().write(descriptor, buffer)),
    fd_close: wasiCall((descriptor: number) => {
      files.close(descriptor);
    }),
    // gait reads and writes each file from start to end, and sets a file's flags when it opens it.
    fd_seek: () => ERRNO.ESPIPE,
    fd_fdstat_set_flags: () => 0,
    fd_fdstat_get: wasiCall((_descriptor: number, at: number) => {
      bytesAt(at, FDSTAT_BYTES).fill(0);
    }),
    proc_exit: (status: number) => {
      throw new Exit(status);
    },
  };
  return { system, wasi_snapshot_preview1: wasi };
}
