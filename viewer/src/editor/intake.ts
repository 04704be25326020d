/** Reads the files and folders that the user drops on the page, or picks. */
import type { NamedBytes } from '../../../bindings/js/src/convert/memory-files.ts';
import { ASSET_FILE, PACK_FILE, SCENE_FILE } from '../project/project.ts';
import type { Session } from '../project/session.ts';
import { button } from '../ui/controls.ts';
import { html } from '../ui/dom.ts';
import { messageOf } from '../ui/format.ts';
import { watchFile } from './watch.ts';

interface Found {
  path: string;
  open: () => Promise<File>;
  /** With this, the file can be read again after it has changed. */
  handle?: FileSystemFileHandle;
}

/** A folder may hold gigabytes of other things. Hidden files are skipped, as the command does. */
const isWanted = (path: string): boolean =>
  !path.includes('/') ||
  (!path.includes('/.') &&
    [SCENE_FILE, PACK_FILE, ASSET_FILE, /\.gait\.json$/i].some((kind) => kind.test(path)));

async function filesUnder(entry: FileSystemEntry): Promise<Found[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    const open = () =>
      new Promise<File>((resolve, reject) => {
        (entry as FileSystemFileEntry).file(resolve, reject);
      });
    return [{ path, open }];
  }
  if (path.includes('/.')) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[] = [];
  for (;;) {
    // Each call gives the next hundred or so.
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

/** Chromium's newer interface. Its older one, of entries, cannot list a folder on a file:// page. */
type Handle =
  FileSystemFileHandle | (FileSystemDirectoryHandle & { values(): AsyncIterable<Handle> });

async function filesOfHandle(handle: Handle, path = handle.name): Promise<Found[]> {
  if (handle.kind === 'file') return [{ path, open: () => handle.getFile() }];
  const found: Found[] = [];
  for await (const child of handle.values())
    if (!child.name.startsWith('.'))
      found.push(...(await filesOfHandle(child, `${path}/${child.name}`)));
  return found;
}

const handleOf = (item: DataTransferItem): Promise<Handle | null> | undefined =>
  (item as { getAsFileSystemHandle?: () => Promise<Handle | null> }).getAsFileSystemHandle?.();

async function filesOfFolder(item: DataTransferItem, entry: FileSystemEntry): Promise<Found[]> {
  const handle = await handleOf(item);
  return handle ? filesOfHandle(handle) : filesUnder(entry);
}

const foundOf = (file: File): Found => ({
  path: file.webkitRelativePath || file.name,
  open: () => Promise.resolve(file),
});

/** The items can be read only while the event is being handled, so nothing here waits first. */
async function droppedFiles({ items }: DataTransfer): Promise<Found[]> {
  const lists = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesOfFolder(item, entry);
    const file = item.getAsFile();
    if (!file) return [];
    const handle = /\.json$/i.test(file.name) ? await handleOf(item) : undefined;
    return [{ ...foundOf(file), handle: handle?.kind === 'file' ? handle : undefined }];
  });
  return (await Promise.all(lists)).flat();
}

async function take(session: Session, found: readonly Found[]): Promise<void> {
  const problems: string[] = [];
  async function read({ path, open }: Found): Promise<NamedBytes[]> {
    try {
      return [{ name: path, bytes: new Uint8Array(await (await open()).arrayBuffer()) }];
    } catch (error) {
      problems.push(`${path}: cannot read it: ${messageOf(error)}`);
      return [];
    }
  }
  const files = await Promise.all(found.filter(({ path }) => isWanted(path)).map(read));
  await session.add(files.flat());
  session.report(...problems, ...session.problems);
  const graph = found.find(({ path }) => path === session.project.options.graph);
  if (!graph?.handle) return;
  watchFile(graph.handle, (file) => {
    if (session.project.options.graph === graph.path) void take(session, [foundOf(file)]);
  });
}

/** Lets files be dropped anywhere on the page. */
export function acceptDrops(session: Session): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') ?? false;
  const highlight = (on: boolean) => document.body.classList.toggle('dropping', on);
  addEventListener('dragover', (event) => {
    if (highlight(hasFiles(event))) event.preventDefault();
  });
  addEventListener('dragleave', () => highlight(false));
  addEventListener('drop', (event) => {
    highlight(false);
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    droppedFiles(event.dataTransfer).then(
      (found) => take(session, found),
      (error: unknown) => {
        session.report(`The folder cannot be read: ${messageOf(error)}`);
      },
    );
  });
}

/** A button that opens the browser's picker. `attributes` are those of the file input. */
export function picker(
  session: Session,
  label: string,
  attributes: Record<string, string>,
): HTMLElement {
  const input = html('input', { type: 'file', hidden: '', 'data-for': label, ...attributes });
  input.onchange = () => {
    const found = [...(input.files ?? [])].map(foundOf);
    input.value = ''; // The same file may be picked again, after it has changed.
    if (found.length > 0) void take(session, found);
  };
  const open = () => {
    input.click();
  };
  return html('span', {}, button(label, open), input);
}

export const filePickers = (session: Session, verb: string): HTMLElement[] => [
  picker(session, `${verb} files`, { multiple: '' }),
  picker(session, `${verb} a folder`, { webkitdirectory: '' }),
];
