import { execFileSync } from 'node:child_process';
import { readText } from '../../../workers/indexer/catalog/content';

const [K1, B] = [1.2, 0.75];

function wordsOf(text: string) {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

/** The baseline: textbook BM25 on the path and text of each tracked file, with names split. */
export function plainBm25(root: string) {
  const paths = execFileSync('git', ['ls-files', '-z'], { cwd: root, encoding: 'utf8', maxBuffer: Infinity });
  const having = new Map<string, number>();
  const files = paths.split('\0').flatMap((path) => {
    const text = readText(root, path);
    if (!text) return [];
    const words = wordsOf(`${path} ${text}`);
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    for (const word of counts.keys()) having.set(word, (having.get(word) ?? 0) + 1);
    return [{ path, counts, length: words.length }];
  });
  const meanLength = files.reduce((sum, { length }) => sum + length, 0) / files.length;

  return (text: string) => {
    const words = wordsOf(text).filter((word) => having.has(word));
    const scored = files.map(({ path, counts, length }) => {
      let score = 0;
      for (const word of words) {
        const [count, others] = [counts.get(word) ?? 0, having.get(word)!];
        const rarity = Math.log(1 + (files.length - others + 0.5) / (others + 0.5));
        score += (rarity * count) / (count + K1 * (1 - B + (B * length) / meanLength));
      }
      return { path, score };
    });
    return scored.sort((one, other) => other.score - one.score).map(({ path }) => path);
  };
}
