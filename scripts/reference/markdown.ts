/** The pieces of Markdown that every page of the reference is made of. */

/** What a generator produces. */
export interface Reference {
  /** The text of each page, by its path. */
  pages: Record<string, string>;
  /** Each public name whose comment is missing or incomplete, with its file. */
  faults: string[];
}

/** Joins the blocks that are not empty, with a blank line between them. */
export const blocks = (...parts: (string | string[])[]): string =>
  parts.flat().filter(Boolean).join('\n\n');

/** A whole page. `source` says where to edit it. */
export const page = (title: string, source: string, ...parts: (string | string[])[]): string =>
  blocks(`<!-- \`make reference\` writes this from ${source}. -->\n# ${title}`, ...parts) + '\n';

export const fenced = (language: string, code: string): string =>
  `\`\`\`${language}\n${code}\n\`\`\``;

/** A table, or nothing if it has no rows. */
export function table(titles: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0
    ? [line(titles), `|${'---|'.repeat(titles.length)}`, ...rows.map(line)].join('\n')
    : '';
}

/** The link target of a heading, as GitHub derives it. */
export const anchor = (heading: string): string =>
  '#' +
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

export const oneLine = (text: string): string => text.trim().replace(/\s+/g, ' ');

/** Changes the parts of a text that are not between backticks. */
export const outsideCode = (text: string, change: (prose: string) => string): string =>
  text
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 ? part : change(part)))
    .join('');

/** Keeps a comment's punctuation from being read as Markdown or HTML. */
export const escaped = (text: string): string =>
  outsideCode(text, (prose) => prose.replace(/[\\*<[]/g, '\\$&'));
