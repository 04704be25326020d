/** Follows one dropped file on the disk, in browsers that give a page its handle. */
const POLL_MILLISECONDS = 400;

let timer: ReturnType<typeof setInterval> | undefined;

/** Calls `changed` whenever the file has been saved anew. It ends the watch of any earlier file. */
export function watchFile(handle: FileSystemFileHandle, changed: (file: File) => void): void {
  let seen: number | undefined;
  async function poll(): Promise<void> {
    // Some editors save by removing the file and renaming another, so it may be missing for a moment.
    const file = await handle.getFile().catch(() => undefined);
    if (!file) return;
    if (seen !== undefined && file.lastModified !== seen) changed(file);
    seen = file.lastModified;
  }
  clearInterval(timer);
  timer = setInterval(() => void poll(), POLL_MILLISECONDS);
  void poll();
}
