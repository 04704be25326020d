/** The C reference: an index, and a page for each tier that gait.h lists. */
import { readFileSync } from 'node:fs';
import { headerReader, type Declaration, type Header, type Member } from './c-headers.ts';
import { anchor, blocks, escaped, fenced, oneLine, outsideCode, page, table } from './markdown.ts';
import type { Reference } from './markdown.ts';

const SOURCE = 'the comments in include/gait';

interface Tier {
  title: string;
  /** The name of its page. */
  file: string;
  comment: string;
  headers: (Header & { name: string; summary: string })[];
}

/** In gait.h, a tier is a comment "Title: what it is for", and the includes that follow it. */
function readTiers(folder: string): Tier[] {
  const read = headerReader(`${folder}/gait.h`);
  const tier = /^\/\* (?:\d\. )?([\w ]+): ((?:(?!\*\/)[^])*)\*\/\n((?:#include.*\n)+)/gm;
  const found = [...readFileSync(`${folder}/gait.h`, 'utf8').matchAll(tier)];
  return found.map(([, title = '', comment = '', includes = '']) => ({
    title,
    file: `${title.toLowerCase().replace(/ .*/, '')}.md`,
    comment: capitalized(comment.replace(/^ \* ?/gm, '')),
    headers: [...includes.matchAll(/"(.*)" *\/\* (.*) \*\//g)].map(
      ([, name = '', summary = '']) => ({ name, summary, ...read(`${folder}/${name}`) }),
    ),
  }));
}

const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** The init function sets a struct's first field, and padding means nothing to a reader. */
const isShown = ({ names: [name] }: Member, index: number) =>
  name !== 'unused' && !(name === 'size' && index === 0);

function faultsOf(path: string, { kind, name, comment, members }: Declaration): string[] {
  const faults = kind === 'note' || comment ? [] : [`${name} has no comment`];
  for (const member of members.filter(isShown)) {
    const which = `${member.names.join(', ')} of ${name}`;
    if (!member.comment) faults.push(`${which} has no comment`);
    else if (name.endsWith('_options') && !/\bDefault:/.test(member.comment))
      faults.push(`${which} does not say "Default: ..."`);
  }
  return faults.map((fault) => `${path}: ${fault}`);
}

/** Writes the pages, in which each name that a comment mentions links to its own entry. */
class Writer {
  readonly #targets = new Map<string, { file: string; heading: string }>();

  constructor(private readonly tiers: Tier[]) {
    for (const { file, headers } of tiers)
      for (const header of headers) {
        this.#targets.set(header.name, { file, heading: header.name });
        for (const { kind, name, members } of header.declarations) {
          const values = kind === 'enum' ? members.flatMap(({ names }) => names) : [];
          for (const each of [name, ...values]) this.#targets.set(each, { file, heading: name });
        }
      }
  }

  #link(name: string, from: string): string {
    if (name.startsWith('docs/')) return `[${name}](../${name.slice('docs/'.length)})`;
    const target = this.#targets.get(name);
    if (!target) return `\`${name}\``;
    return `[\`${name}\`](${target.file === from ? '' : target.file}${anchor(target.heading)})`;
  }

  #sentences(text: string, from: string): string {
    const names = /\b(?:gait_\w+|GAIT_\w+|\w+\.h|docs\/\w+\.md)\b/g;
    return outsideCode(escaped(oneLine(text)), (prose) =>
      prose.replace(names, (name) => this.#link(name, from)),
    );
  }

  /** A comment's indented paragraphs are code, and its lines that start with "- " are a list. */
  #prose(comment: string, from: string): string[] {
    return comment.split(/(^ {4}.*(?:\n+ {4}.*)*)/m).flatMap((part, index) => {
      if (index % 2) return fenced('c', part.replace(/^ {4}/gm, ''));
      return part.split('\n\n').map((paragraph) =>
        paragraph
          .split(/\n(?=- )/)
          .map((item) => this.#sentences(item, from))
          .join('\n'),
      );
    });
  }

  #entry({ kind, name, code, comment, members }: Declaration, from: string): string {
    if (kind === 'note') return blocks('---', this.#prose(comment, from));
    const rows = members
      .filter(isShown)
      .map((member) => [`\`${oneLine(member.code)}\``, this.#sentences(member.comment, from)]);
    return blocks(
      `### ${name}`,
      members.length > 0 ? '' : fenced('c', code),
      this.#prose(comment, from),
      table([kind === 'enum' ? 'Value' : 'Field', 'Meaning'], rows),
    );
  }

  tierPage({ title, file, comment, headers }: Tier): string {
    const sections = headers.map(({ name, overview, declarations }) =>
      blocks(
        `## ${name}`,
        this.#prose(overview, file),
        declarations.map((declaration) => this.#entry(declaration, file)),
      ),
    );
    const contents = this.#contents(headers, file);
    const back = 'This page is part of the [reference](README.md).';
    return page(title, SOURCE, this.#prose(comment, file), back, contents, sections);
  }

  #contents(headers: Tier['headers'], from: string): string {
    const rows = headers.map(({ name, summary, declarations }) => [
      this.#link(name, from),
      capitalized(summary),
      String(declarations.filter(({ kind }) => kind === 'function').length),
    ]);
    return table(['Header', 'Holds', 'Functions'], rows);
  }

  indexPage(): string {
    return page(
      'Reference',
      SOURCE,
      'Every public name of the C library, in the order in which to learn them. Most programs need ' +
        'only the first tier. `#include <gait/gait.h>` declares them all, and ' +
        `${this.#link('base.h', '')} has the rules that every function follows.`,
      'A struct that has an `_init` function begins with `size_t size`, which that function sets. ' +
        'The tables leave out that field, and any padding named `unused`.',
      'See also [the command](command.md) and [the npm package](../../bindings/js/REFERENCE.md).',
      this.tiers.map(({ title, file, comment, headers }) =>
        blocks(
          `## [${title}](${file})`,
          this.#sentences(/^[^.]*\./.exec(comment)?.[0] ?? '', ''),
          this.#contents(headers, ''),
        ),
      ),
    );
  }
}

/** `folder` holds gait.h and the headers that it includes. The result also has each name's comment. */
export function cReference(folder: string): Reference & { comments: Map<string, string> } {
  const tiers = readTiers(folder);
  const writer = new Writer(tiers);
  const pages = { 'docs/reference/README.md': writer.indexPage() } as Reference['pages'];
  for (const tier of tiers) pages[`docs/reference/${tier.file}`] = writer.tierPage(tier);
  const headers = tiers.flatMap((tier) => tier.headers);
  const faults = headers.flatMap(({ name, declarations }) =>
    declarations.flatMap((declaration) => faultsOf(`${folder}/${name}`, declaration)),
  );
  const named = headers.flatMap(({ declarations }) => declarations).filter(({ name }) => name);
  return { pages, faults, comments: new Map(named.map(({ name, comment }) => [name, comment])) };
}
