/** The panel that lists a project's files, its removed clips and the notices of its conversion. */
import { withSettings } from '../project/config.ts';
import { withCharacter, withGraph, withoutInput } from '../project/project.ts';
import type { Session } from '../project/session.ts';
import { button, labelled, menu } from '../ui/controls.ts';
import { disclosure, note, row } from '../ui/dom.ts';

function removedClips(session: Session): HTMLElement | false {
  const entries = (session.project.config.clips ?? []).filter(({ remove }) => remove === true);
  const rows = entries.map((entry) => {
    const name = [entry.file, entry.clip ?? 'other clips'].filter(Boolean).join(': ');
    const restore = () => {
      session.configure((config) => withSettings(config, entry, { remove: undefined }));
    };
    return row(name, button('Restore', restore, `Restore ${name}`));
  });
  return rows.length > 0 && disclosure('Removed', rows.length, ...rows);
}

function inputFiles(session: Session): HTMLElement {
  const { inputs } = session.project;
  const character = menu('Character', inputs, inputs[0] ?? '', (path) => {
    void session.change((project) => withCharacter(project, path));
  });
  character.className = 'wide';
  const rows = inputs.map((path) => {
    const remove = () => void session.change((project) => withoutInput(project, path));
    return row(path, button('Remove', remove, `Remove ${path}`));
  });
  const chooser = inputs.length > 1 && labelled('Character', character);
  const { graph } = session.project.options;
  const removeGraph = () => void session.change((project) => withGraph(project));
  if (typeof graph === 'string')
    rows.push(row(graph, button('Remove', removeGraph, `Remove ${graph}`)));
  return disclosure('Files', rows.length, chooser, ...rows);
}

export function projectPanels(session: Session): (HTMLElement | false)[] {
  const notices = session.subject?.notices ?? [];
  return [
    removedClips(session),
    inputFiles(session),
    notices.length > 0 && disclosure('Notices', notices.length, ...notices.map(note)),
  ];
}
