/**
 * The npm package's reference, from TypeScript's checker. Many of its option types are derived from
 * C's structs, so their fields are listed as the checker resolves them, with the headers' comments.
 */
import { relative } from 'node:path';
import ts from 'typescript';
import { anchor, blocks, escaped, fenced, oneLine, page, table } from './markdown.ts';
import type { Reference } from './markdown.ts';

const { NoTruncation, UseAliasDefinedOutsideCurrentScope, UseSingleQuotesForStringLiteralType } =
  ts.TypeFormatFlags;

/** Whether a declaration is for the package's users, and is not inherited from another package. */
function isPublic(node: ts.Declaration): boolean {
  const name = ts.getNameOfDeclaration(node);
  return (
    !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) &&
    !(name && ts.isPrivateIdentifier(name)) &&
    !ts.getJSDocTags(node).some(({ tagName }) => tagName.text === 'internal') &&
    !node.getSourceFile().fileName.includes('node_modules')
  );
}

/** How the source names a type that is generated from C's, as in `Options<'gait_step'>`. */
const C_TYPE = /\b(?:Options|Inputs|Outputs|Enums)[<[]['"](gait_\w+)['"][>\]]/g;

/** The C type that a type alias starts from, if any. */
function cTypeOf({ declarations: [node] = [] }: ts.Symbol): string | undefined {
  const text = node && ts.isTypeAliasDeclaration(node) ? node.type.getText() : '';
  const [first] = text.matchAll(C_TYPE);
  return first && /^((Omit|Pick|Partial)<\s*)*$/.test(text.slice(0, first.index))
    ? first[1]
    : undefined;
}

const isChoice = (type: ts.Type) => type.isUnion() && type.types.every((t) => t.isStringLiteral());

class Writer {
  readonly faults = new Set<string>();

  /** The exported type that stands for each of C's types. */
  readonly #aliases = new Map<string, string>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly cComments: ReadonlyMap<string, string>,
    files: ts.SourceFile[],
  ) {
    for (const { name, symbol } of files.flatMap((file) => this.#exportsOf(file))) {
      const cType = cTypeOf(symbol);
      if (cType && !this.#aliases.has(cType)) this.#aliases.set(cType, name);
    }
  }

  #exportsOf(file: ts.SourceFile): { name: string; symbol: ts.Symbol }[] {
    const { checker } = this;
    const resolved = (symbol: ts.Symbol) =>
      symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return checker
      .getExportsOfModule(checker.getSymbolAtLocation(file) as ts.Symbol)
      .map((symbol) => ({ name: symbol.name, symbol: resolved(symbol) }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  /** A comment as one line. If `name` is given, the lack of one is a fault. */
  #comment(owner: ts.Symbol | ts.Signature, name?: string): string {
    const text = ts.displayPartsToString(owner.getDocumentationComment(this.checker));
    const node = 'getDeclaration' in owner ? owner.declaration : owner.declarations?.[0];
    const file = relative('.', node?.getSourceFile().fileName ?? '');
    if (!text && name) this.faults.add(`${file}: ${name} has no comment`);
    return escaped(oneLine(text));
  }

  /** A type as its author wrote it, unless that would hide its choices or show a private name. */
  #type(type: ts.Type, written?: ts.Node, flags = ts.TypeFormatFlags.None): string {
    const text = oneLine(written?.getText() ?? '').replace(
      C_TYPE,
      (whole, cType: string) => this.#aliases.get(cType) ?? whole,
    );
    const hidesChoices = isChoice(type) && written?.getText().includes('gait_');
    if (text && !hidesChoices && !text.includes('gait_')) return text;
    return this.checker
      .typeToString(
        type,
        undefined,
        flags |
          NoTruncation |
          UseAliasDefinedOutsideCurrentScope |
          UseSingleQuotesForStringLiteralType,
      )
      .replaceAll(' | undefined;', ';');
  }

  /** Parameters are as their author wrote them, which keeps the names of types and the defaults. */
  #parameters({ declaration }: ts.Signature): string {
    const parameters = (declaration?.parameters ?? []) as readonly ts.ParameterDeclaration[];
    const spelled = parameters.map(({ dotDotDotToken, name, questionToken, type, initializer }) => {
      const label = ts.isIdentifier(name) ? name.text : 'options';
      return [
        dotDotDotToken ? `...${label}` : label,
        questionToken ? '?' : '',
        type ? `: ${this.#type(this.checker.getTypeFromTypeNode(type), type)}` : '',
        initializer ? ` = ${initializer.getText()}` : '',
      ].join('');
    });
    return `(${oneLine(spelled.join(', '))})`;
  }

  #call(name: string, signature: ts.Signature): string {
    const result = this.#type(signature.getReturnType(), signature.declaration?.type);
    return `${name}${this.#parameters(signature)}: ${result}`;
  }

  #signatures(signatures: readonly ts.Signature[]): ts.Signature[] {
    return signatures.filter(({ declaration }) => declaration && isPublic(declaration));
  }

  #property(symbol: ts.Symbol): string {
    const isOptional = Boolean(symbol.flags & ts.SymbolFlags.Optional);
    const type = this.checker.getTypeOfSymbol(symbol);
    const written = (symbol.declarations?.[0] as ts.HasType | undefined)?.type;
    const text = this.#type(isOptional ? type.getNonNullableType() : type, written);
    return `${symbol.name}${isOptional ? '?' : ''}: ${text}`;
  }

  /** A row for each field, and for each overload of a method. */
  #members(owner: string, type: ts.Type, prefix = ''): string[][] {
    const symbols = type.getProperties().filter(({ declarations }) => declarations?.some(isPublic));
    return symbols.flatMap((symbol) => {
      const comment = this.#comment(symbol, `${owner}.${symbol.name}`);
      if (!(symbol.flags & ts.SymbolFlags.Method)) {
        const isFixed =
          ts.getCombinedModifierFlags(symbol.declarations?.[0] as ts.Declaration) &
            ts.ModifierFlags.Readonly ||
          (symbol.flags & ts.SymbolFlags.Accessor) === (ts.SymbolFlags.GetAccessor as number);
        return [[`\`${prefix}${isFixed ? 'readonly ' : ''}${this.#property(symbol)}\``, comment]];
      }
      const method = this.checker.getTypeOfSymbol(symbol).getNonNullableType();
      return this.#signatures(method.getCallSignatures()).map((signature) => [
        `\`${prefix}${this.#call(symbol.name, signature)}\``,
        this.#comment(signature) || comment,
      ]);
    });
  }

  #class(name: string, symbol: ts.Symbol): string {
    const statics = this.checker.getTypeOfSymbol(symbol);
    const constructors = this.#signatures(statics.getConstructSignatures()).map((signature) => [
      `\`new ${name}${this.#parameters(signature)}\``,
      this.#comment(signature),
    ]);
    return table(
      ['Member', 'Meaning'],
      [
        ...constructors,
        ...this.#members(name, statics, 'static '),
        ...this.#members(name, this.checker.getDeclaredTypeOfSymbol(symbol)),
      ],
    );
  }

  #typeDefinition(name: string, symbol: ts.Symbol): string {
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    const fields = type.isUnion() ? [] : this.#members(name, type);
    if (fields.length > 0) return table(['Field', 'Meaning'], fields);
    const written = (symbol.declarations?.[0] as ts.HasType).type;
    const text = this.#type(type, written, ts.TypeFormatFlags.InTypeAlias);
    return fenced('ts', `type ${name} = ${text}`);
  }

  #value(name: string, symbol: ts.Symbol): string {
    const type = this.checker.getTypeOfSymbol(symbol);
    const calls = this.#signatures(type.getCallSignatures());
    const lines = calls.map((signature) => `function ${this.#call(name, signature)}`);
    return fenced('ts', lines.join('\n') || `const ${name}: ${this.#type(type)}`);
  }

  #entry(name: string, symbol: ts.Symbol): string {
    const inherited = this.cComments.get(cTypeOf(symbol) ?? '') ?? '';
    const comment =
      this.#comment(symbol, inherited ? undefined : name) || escaped(oneLine(inherited));
    if (symbol.flags & ts.SymbolFlags.Class) return blocks(comment, this.#class(name, symbol));
    const isValue = symbol.flags & ts.SymbolFlags.Value;
    return blocks(comment, (isValue ? this.#value : this.#typeDefinition).call(this, name, symbol));
  }

  /** An entry point's exports, by name. A name that an earlier one has gets a longer heading. */
  module(title: string, file: ts.SourceFile, headings: Set<string>): string {
    const entries = this.#exportsOf(file).map(({ name, symbol }) => {
      const heading = headings.has(anchor(name)) ? `${name} (${title})` : name;
      headings.add(anchor(heading));
      return { name, heading, text: this.#entry(name, symbol) };
    });
    return blocks(
      `## ${title}`,
      entries.map(({ name, heading }) => `[${name}](${anchor(heading)})`).join(' ·\n'),
      entries.map(({ heading, text }) => blocks(`### ${heading}`, text)),
    );
  }
}

/**
 * `entryPoints` gives the source file of each module that users import. A type with no comment takes
 * that of the C type that it stands for, from `cComments`.
 */
export function javascriptReference(
  entryPoints: Record<string, string>,
  cComments: ReadonlyMap<string, string>,
): Reference {
  const program = ts.createProgram(Object.values(entryPoints), {
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    module: ts.ModuleKind.Preserve,
    target: ts.ScriptTarget.ES2022,
    types: [],
  });
  const fileOf = (path: string) => program.getSourceFile(path) as ts.SourceFile;
  const files = Object.values(entryPoints).map(fileOf);
  const writer = new Writer(program.getTypeChecker(), cComments, files);
  const headings = new Set<string>();
  const titles = Object.keys(entryPoints).map((title) => `[\`${title}\`](${anchor(title)})`);
  const text = page(
    'JavaScript reference',
    'the comments in bindings/js/src and include/gait',
    `Everything that the package exports, from ${titles.join(', ')}. The [README](README.md) ` +
      'shows how to use it. Times are in seconds, and angles in radians.',
    'Options and results that come from the C library keep its comments. Read `snake_case` there ' +
      'as `camelCase`. To get a default of `GAIT_AUTO` or `GAIT_NONE`, leave the option out.',
    Object.entries(entryPoints).map(([title, path]) =>
      writer.module(title, fileOf(path), headings),
    ),
  );
  return { pages: { 'bindings/js/REFERENCE.md': text }, faults: [...writer.faults] };
}
