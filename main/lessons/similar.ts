import { setImmediate } from 'node:timers/promises';
import { standingOf } from './lessons';
import type { LessonRow } from './tables';

/** A pasted issue can be long, and its start says what it is about. */
const MAX_REQUEST_LENGTH = 4000;
/** The broker answers other clients after indexing this many. */
const LESSONS_PER_TURN = 20;
/** One shared word is chance among the many words of a failure. A person's own lesson has few, and chosen ones. */
const WORDS_NEEDED = { learned: 2, edited: 2, user: 1 };

const commonWords = new Set(
  `the and for with that this from into when then than not are was were has have had can will should must its any all
  use using add make new now also but you your our please instead because before after only does did done there which
  fix fixed change changed changing update file code test check error fail failed failure src lib index`.split(/\s+/),
);

/** Identifiers are split into their parts. Chinese has no spaces, so each pair of characters stands for a word. */
function wordsOf(text: string): string[] {
  const pairs = [...text.matchAll(/(?=(\p{sc=Han}{2}))/gu)].map(([, pair = '']) => pair);
  const words = text
    .replace(/\p{sc=Han}+|(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .match(/\p{L}[\p{L}\d]{2,}/gu);
  const stems = (words ?? []).flatMap((word) => {
    const singular = word.replace(/(?<=..[^s])s$/, '');
    return commonWords.has(word) || commonWords.has(singular) ? [] : singular.replace(/(?<=.{4})(ing|ed|e)$/, '');
  });
  return [...new Set([...stems, ...pairs])];
}

/** The lessons that share rare words with a request, or files with its plan. Best first. */
export async function findSimilar(lessons: LessonRow[], request: string, files: string[]): Promise<LessonRow[]> {
  if (lessons.length === 0) return [];
  const { Index } = await import('flexsearch');
  const index = new Index({ encode: (text: string) => text.split(' '), resolution: 1 });
  for (const [place, lesson] of lessons.entries()) {
    const about = lesson.source === 'user' ? [] : [lesson.advice, lesson.request, ...lesson.files];
    index.add(place, wordsOf([lesson.situation, ...about].join(' ')).join(' '));
    if (place % LESSONS_PER_TURN === LESSONS_PER_TURN - 1) await setImmediate();
  }

  // flexsearch gives no scores, so each word is looked up alone and weighed by its rarity.
  const hits = wordsOf(request.slice(0, MAX_REQUEST_LENGTH)).map(
    (word) => new Set(index.search(word, { limit: lessons.length })),
  );
  const scored = lessons.flatMap((lesson, place) => {
    const weights = hits.flatMap((found) => (found.has(place) ? Math.log(1 + lessons.length / found.size) : []));
    const sharesFile = lesson.files.some((file) => files.includes(file));
    if (weights.length + Number(sharesFile) < WORDS_NEEDED[lesson.source]) return [];
    return { lesson, score: weights.reduce((sum, weight) => sum + weight, Number(sharesFile)) * standingOf(lesson) };
  });
  return scored.sort((one, other) => other.score - one.score).map(({ lesson }) => lesson);
}
