/**
 * Lists what the public headers declare, with the comments. clang says where each declaration is;
 * its text and the comments around it are then cut from the source, as their author wrote them.
 */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** A field of a struct, or a value of an enum. */
export interface Member {
  /** Several fields may share a declaration, as in `double from, to`. */
  names: string[];
  code: string;
  comment: string;
}

export interface Declaration {
  /** A note is a comment that stands by itself. */
  kind: 'function' | 'struct' | 'enum' | 'type' | 'macro' | 'note';
  name: string;
  code: string;
  comment: string;
  members: Member[];
}

export interface Header {
  /** The comment that the file starts with. */
  overview: string;
  declarations: Declaration[];
}

interface Location {
  file?: string;
  offset: number;
  tokLen: number;
  /** Where a macro is used, if the token came from one. */
  expansionLoc?: Location;
}

/** The parts of a node of clang's syntax tree that are used here. */
interface Node {
  kind: string;
  name?: string;
  isImplicit?: boolean;
  completeDefinition?: boolean;
  range: { begin: Location; end: Location };
  inner?: Node[];
}

const inSource = (location: Location) => location.expansionLoc ?? location;
const startOf = (node: Node) => inSource(node.range.begin).offset;
const endOf = (node: Node) => inSource(node.range.end).offset + inSource(node.range.end).tokLen;

/** clang names a location's file only when it differs from that of the location before. */
function parse(header: string): Node[] {
  const flags = ['-std=c11', '-ffreestanding', '-fsyntax-only', '-Xclang', '-ast-dump=json'];
  const json = execFileSync('clang', [...flags, header], { encoding: 'utf8', maxBuffer: Infinity });
  let file: string | undefined;
  const unit = JSON.parse(json, (_, value: Partial<Location> | null) => {
    if (value?.offset === undefined) return value;
    file = value.file ?? file;
    return { ...value, file };
  }) as Node;
  return (unit.inner ?? []).filter((node) => !node.isImplicit);
}

const COMMENT = String.raw`/\*(?:(?!\*/)[^])*\*/`;

/** A comment's text without its stars. Indented lines, which are code, keep their indentation. */
const textOf = (comment = '') =>
  Buffer.from(comment, 'latin1')
    .toString()
    .replace(/^\/\* ?|\s*\*\/$/g, '')
    .replace(/^ *\* ?/gm, '')
    .trim();

/** The comment that starts a line and ends on the line before `gap` does. */
const commentAbove = (gap: string) => textOf(new RegExp(`\n *(${COMMENT})\n *$`).exec(gap)?.[1]);

/** The comment on the rest of the line that `gap` starts on. */
const commentBeside = (gap: string) => textOf(new RegExp(`^[;,]? *(${COMMENT})`).exec(gap)?.[1]);

function membersOf(source: string, parent: Node): Member[] {
  const nodes = (parent.inner ?? []).filter(({ kind }) => /^(Field|EnumConstant)Decl$/.test(kind));
  const starts = [...new Set(nodes.map(startOf))];
  let previousEnd = startOf(parent);
  return starts.map((start) => {
    const together = nodes.filter((node) => startOf(node) === start);
    const end = Math.max(...together.map(endOf));
    const above = commentAbove(source.slice(previousEnd, start));
    previousEnd = end;
    return {
      names: together.map(({ name = '' }) => name),
      code: source.slice(start, end),
      comment: above || commentBeside(source.slice(end)),
    };
  });
}

/** The macros with a value, and the comments that stand alone, between two declarations. */
function declarationsInGap(gap: string): Declaration[] {
  const macro = String.raw`(?:(${COMMENT})\n)?(#define (GAIT_(?!API\b)\w+) .*)`;
  const pattern = new RegExp(`^(?:${macro}|(${COMMENT})\n\n)`, 'gm');
  return [...gap.matchAll(pattern)].map(([, comment, code = '', name = '', note]) => ({
    kind: note ? 'note' : 'macro',
    name,
    code,
    comment: textOf(note ?? comment),
    members: [],
  }));
}

function declarationOf(source: string, node: Node, body: Node | undefined): Declaration {
  const bodyKind = body?.kind === 'EnumDecl' ? 'enum' : 'struct';
  const text = source.slice(startOf(node), endOf(node));
  // The lines that continue a prototype are aligned with its parenthesis.
  const code = text.startsWith('GAIT_API ') ? text.replace(/^(GAIT_API | {9})/gm, '') : text;
  return {
    kind: node.kind === 'FunctionDecl' ? 'function' : body ? bodyKind : 'type',
    name: node.name ?? '',
    code: `${code};`,
    comment: '',
    members: body ? membersOf(source, body) : [],
  };
}

function readHeader(path: string, nodes: Node[]): Header {
  // clang's offsets count bytes, and Latin-1 has a character for each.
  const source = readFileSync(path, 'latin1');
  const overview = new RegExp(`^${COMMENT}`).exec(source)?.[0] ?? '';
  const declarations: Declaration[] = [];
  let previousEnd = overview.length;
  for (const node of nodes.filter(({ kind }) => /^(Function|Typedef)Decl$/.test(kind))) {
    const gap = source.slice(previousEnd, startOf(node));
    const body = nodes.find(
      (other) =>
        other.name === node.name && (other.completeDefinition ?? other.kind === 'EnumDecl'),
    );
    previousEnd = endOf(node);
    const comment = commentAbove(gap) || commentBeside(source.slice(previousEnd));
    declarations.push(...declarationsInGap(gap), { ...declarationOf(source, node, body), comment });
  }
  declarations.push(...declarationsInGap(source.slice(previousEnd)));
  return { overview: textOf(overview), declarations };
}

/** Parses a header, and returns a function that reads it or any header that it includes. */
export function headerReader(umbrella: string): (path: string) => Header {
  const nodes = parse(umbrella);
  return (path) =>
    readHeader(
      path,
      nodes.filter((node) => inSource(node.range.begin).file === path),
    );
}
