import type { Command } from './registry';

/**
 * The commands that hold each typed word, anywhere, because Chinese has no word starts to index. A command's English id
 * counts too, so that a Chinese window needs no input method. Titles that begin with the text come first, then recent ones.
 */
export function findCommands(commands: Command[], typed: string, recent: string[]): Command[] {
  const query = typed.trim().toLowerCase();
  const words = query.split(/\s+/);
  const rank = ({ id, title }: Command): number => {
    const fit = [title.toLowerCase().startsWith(query), title.toLowerCase().includes(query), true].indexOf(true);
    return fit * (recent.length + 1) + (recent.includes(id) ? recent.indexOf(id) : recent.length);
  };
  return commands
    .filter(({ id, group, title }) => {
      const text = `${group} ${title} ${id.startsWith('/') ? '' : id}`.toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .map((command) => ({ command, rank: rank(command) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ command }) => command);
}
