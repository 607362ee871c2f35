import { expect, test } from 'vitest';
import { keysOf } from '../../workers/indexer/context/request';
import { forEachWord } from '../../workers/indexer/context/words';

function wordsOf(text: string) {
  const [bytes, words] = [Buffer.from(text), [] as string[]];
  forEachWord(bytes, (_key, start, end) => words.push(bytes.toString('utf8', start, end)));
  return words.join(' ');
}

test.each([
  ['HTTPServer.getURLs()', 'HTTP Server HTTPServer get URLs getURLs'],
  ['__init__ x 0xdeadbeef 10px utf8 E1101', 'init utf utf8 E1101'],
  ['ONE_TWO_THREE_FOUR_FIVE', 'ONE TWO THREE FOUR FIVE'],
  ['发票金额，错 in Москва', '发票 票金 金额 错 in Москва'],
])('the words of %s', (text, words) => expect(wordsOf(text)).toBe(words));

test.each([
  'maxSize MAX_SIZE max-sizes',
  'parse parser parsing parsed',
  'ship shipping Ships',
  'query queries',
  'validate validation validators',
  'Москва МОСКВА',
])('%s are the same to the index', (spellings) => {
  expect(new Set(spellings.split(' ').map((word) => keysOf(word).join())).size).toBe(1);
});
