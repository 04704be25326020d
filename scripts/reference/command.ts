/** The command's reference: the help of each subcommand, with the options that they share apart. */
import { execFileSync } from 'node:child_process';
import { anchor, blocks, escaped, fenced, oneLine, page, table } from './markdown.ts';
import type { Reference } from './markdown.ts';

/** The titles of the groups of options that every subcommand has its own of. */
const OWN_TITLES = ['Options', 'Graph'];

/** A group of the help is a title, and options whose descriptions may run over several lines. */
const titleOf = (group: string) => group.slice(0, group.indexOf(':\n'));

function optionsTable(group: string): string {
  const options = group.split(/\n {2}(?=-)/).slice(1);
  const rows = options.map((option) => {
    const [synopsis = '', ...help] = option.split(/\s{2,}/);
    return [`\`${synopsis}\``, escaped(oneLine(help.join(' ')))];
  });
  return table(['Option', 'Meaning (default)'], rows);
}

export function commandReference(program: string): Reference {
  const help = (...words: string[]) =>
    execFileSync(program, [...words, '--help'], { encoding: 'utf8' }).trim();
  const commands = [...help().matchAll(/^ {2}(\w+) {2,}(.*)$/gm)].map(([, name = '', summary]) => {
    const [usage = '', about = '', examples = '', ...groups] = help(name).split('\n\n');
    return { name, summary: summary ?? '', usage, about, examples, groups };
  });
  const isOwn = (group: string) =>
    OWN_TITLES.includes(titleOf(group)) ||
    commands.filter(({ groups }) => groups.includes(group)).length === 1;
  const link = (heading: string) => `[${heading}](${anchor(heading)})`;

  const sections = commands.map(({ name, usage, about, examples, groups }) => {
    const shared = groups.filter((group) => !isOwn(group)).map((group) => link(titleOf(group)));
    return blocks(
      `## gait ${name}`,
      fenced('text', usage.replace('Usage: ', '')),
      escaped(oneLine(about)),
      fenced('text', examples.replace('Examples:\n', '').replace(/^ {2}/gm, '')),
      optionsTable(
        groups
          .filter(isOwn)
          .join('\n')
          .replace(/\n\w.*:$/gm, ''),
      ),
      `It also takes these shared options: ${shared.join(', ')}.`,
    );
  });
  const shared = new Set(commands.flatMap(({ groups }) => groups).filter((group) => !isOwn(group)));
  const text = page(
    'The command',
    'the tables in cli/commands.c',
    'Every subcommand and option, as `gait COMMAND --help` lists them. This page is part of the ' +
      '[reference](README.md).',
    table(
      ['Subcommand', 'Does'],
      commands.map(({ name, summary }) => [link(`gait ${name}`), summary]),
    ),
    sections,
    '## Shared options',
    [...shared].map((group) => blocks(`### ${titleOf(group)}`, optionsTable(group))),
  );
  return { pages: { 'docs/reference/command.md': text }, faults: [] };
}
