// Which words of a hook's command are code that it runs, as against files that it works on.
import { HOME_FOLDER, PLUGIN_FOLDER } from './hook-rules';

const interpreter =
  /(^|[/\\])(node|tsx|ts-node|bun|deno|python[\d.]*|py|ruby|perl|php|lua|awk|(ba|da|z|k|fi)?sh|pwsh|powershell|env|run)(\.exe)?$/i;
export const scriptName = /\.([cm]?[jt]s|py|rb|php|pl|lua|awk|jq|(ba|z)?sh|ps1|cmd|bat|jar)$/i;
const toolFolder = /(^|\/)\.(claude|cursor|codex|forgepilot|agents)\//;

/** Their positions. It goes by the words alone, so a file that a task creates cannot change the answer. */
export function findScriptWords(words: string[]): number[] {
  let expectsScript = false;
  return words.flatMap((word, at) => {
    if (word.startsWith('-') || /^\w+=/.test(word)) {
      if (/^(-[mep]|--eval|--print)$/.test(word)) expectsScript = false;
      return [];
    }
    const isNamed = scriptName.test(word);
    const isPath = /^[^\s@{][^\s]*[/\\]|^[/$]/.test(word) && !word.includes('://');
    const isScript =
      at === 0
        ? /[/\\]/.test(word)
        : (expectsScript && (isNamed || isPath)) || (isNamed && toolFolder.test(word)) || word.endsWith('.sh');
    // After an option, this word may be its value, with the script still to come.
    expectsScript = interpreter.test(word) || (expectsScript && Boolean(words[at - 1]?.startsWith('-')));
    return isScript ? at : [];
  });
}

/** Whether a script is named from the project's folder, and not by a path of its own. */
export function isProjectWord(word: string): boolean {
  return ![HOME_FOLDER, PLUGIN_FOLDER, '/'].some((start) => word.startsWith(start)) && !/^[a-z]:[/\\]/i.test(word);
}
