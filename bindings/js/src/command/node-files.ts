/** The real file system, through Node.js. */
import * as fs from 'node:fs';
import { sep } from 'node:path';
import { isatty } from 'node:tty';
import { Exit, type FileSystem } from '../convert/system.ts';

const RETRY_MILLISECONDS = 1;
const BROKEN_PIPE_STATUS = 141; // As a shell reports a process that SIGPIPE ended.
const sleeper = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

/** A parent process may have made a pipe non-blocking, and C expects to wait for it. */
function waiting(transfer: () => number): number {
  for (;;)
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE') throw new Exit(BROKEN_PIPE_STATUS);
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(sleeper, 0, 0, RETRY_MILLISECONDS);
    }
}

export const nodeFiles: FileSystem = {
  open: (path, flags) =>
    fs.openSync(path, flags === 'peek' ? fs.constants.O_RDONLY | fs.constants.O_NONBLOCK : flags),
  read: (descriptor, into) => waiting(() => fs.readSync(descriptor, into)),
  close: fs.closeSync,
  status: (path, followsLinks) =>
    (followsLinks ? fs.statSync : fs.lstatSync)(path, { bigint: true }),
  descriptorStatus: (descriptor) => fs.fstatSync(descriptor, { bigint: true }),
  resolve: (path) => fs.realpathSync.native(path).replaceAll(sep, '/'),
  writing: {
    write: (descriptor, bytes) => waiting(() => fs.writeSync(descriptor, bytes)),
    list: (folder) => fs.readdirSync(folder),
    rename: fs.renameSync,
    remove: fs.unlinkSync,
    makeFolder: fs.mkdirSync,
    checkWritable(path) {
      fs.accessSync(path, fs.constants.W_OK);
    },
    setMode: fs.fchmodSync,
    isTerminal: isatty,
    processId: process.pid,
  },
};
