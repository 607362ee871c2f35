import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { createTranslator, fixedPartsOf, splitSentences } from '@shared/sentences/translator';
import { catalogue } from '@shared/sentences/zh-CN';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';

const root = path.join(import.meta.dirname, '../..');
const translate = createTranslator(catalogue);
const GAP = '\0';
const trim = (text: string): string => text.replace(/^\W+|\W+$/g, '');

/** The texts that an expression can give, as far as the source spells them out. */
function textsOf(node: ts.Node): string[] {
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return [[node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join(GAP)];
  if (ts.isConditionalExpression(node)) return [...textsOf(node.whenTrue), ...textsOf(node.whenFalse)];
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
    return [(textsOf(node.left)[0] ?? GAP) + (textsOf(node.right)[0] ?? GAP)];
  return [];
}

/** The message and the detail of a `new ForgeError`. */
function errorTextsOf(node: ts.Node): string[] {
  if (!ts.isNewExpression(node) || !ts.isIdentifier(node.expression) || node.expression.text !== 'ForgeError')
    return [];
  const [, message, options] = node.arguments ?? [];
  const details = (options && ts.isObjectLiteralExpression(options) ? [...options.properties] : [])
    .filter(ts.isPropertyAssignment)
    .filter(({ name }) => ts.isIdentifier(name) && name.text === 'detail');
  return [message ?? [], details.map(({ initializer }) => initializer)].flat().flatMap(textsOf);
}

function readSource(): { literals: string; errors: { file: string; text: string }[] } {
  const literals: string[] = [];
  const errors: { file: string; text: string }[] = [];
  const files = ['main', 'workers', 'shared']
    .flatMap((folder) =>
      readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) =>
        path.join(folder, name),
      ),
    )
    .filter((file) => file.endsWith('.ts') && !file.startsWith(path.join('shared', 'sentences')));
  for (const file of files) {
    const visit = (node: ts.Node): void => {
      literals.push(...textsOf(node));
      errors.push(...errorTextsOf(node).map((text) => ({ file, text })));
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(file, readFileSync(path.join(root, file), 'utf8'), ts.ScriptTarget.Latest));
  }
  return { literals: literals.join(GAP).split(GAP).map(trim).join(GAP), errors };
}

describe('the Chinese catalogue', () => {
  const { literals, errors } = readSource();

  test("has every sentence of an error's message and detail", () => {
    const missing = errors.flatMap(({ file, text }) =>
      splitSentences(text).flatMap(({ sentence }) => {
        let gaps = 0;
        // A gap before a capital is a whole sentence from elsewhere.
        const english = sentence.replace(/^\0 (?=[A-Z][a-z])/, '').replaceAll(GAP, () => `{${gaps++}}`);
        const isKnown = !/[a-z]/i.test(english) || translate(english) !== english;
        return isKnown ? [] : [`${JSON.stringify(english)}: '…', // from ${file}`];
      }),
    );
    expect(errors.length).toBeGreaterThan(100);
    expect([...new Set(missing)], 'Add these, in Chinese, to the fitting file in shared/sentences/zh-CN/').toEqual([]);
  });

  test('has no entry that the source has lost', () => {
    // An entry may join what the source composes: a stretch may run from the end of one literal into the next.
    const isJoined = (words: string[], at: number): boolean =>
      literals.includes(trim(words.slice(0, at).join(' ')) + GAP) &&
      literals.includes(GAP + trim(words.slice(at).join(' ')));
    const occurs = (part: string): boolean =>
      literals.includes(trim(part)) || part.split(' ').some((_, at, words) => isJoined(words, at));
    const stale = Object.keys(catalogue).filter((english) => !fixedPartsOf(english).every(occurs));
    expect(stale, 'Reword or remove these in shared/sentences/zh-CN/').toEqual([]);
  });

  test('keeps every gap, and has one sentence an entry', () => {
    const gapsOf = (text: string): string[] => [...text.matchAll(/\{(\d)\*?\}/g)].map(([, number = '']) => number);
    for (const [english, chinese] of Object.entries(catalogue)) {
      const inOrder = gapsOf(english).map((_, index) => String(index));
      expect(gapsOf(english), english).toEqual(inOrder);
      expect(gapsOf(chinese).toSorted(), english).toEqual(inOrder);
      expect(splitSentences(english), english).toHaveLength(1);
    }
  });
});

test.each([
  ['The folder /tmp/a does not exist.', '文件夹 /tmp/a 不存在。'],
  ['The folder 项目 does not exist.', '文件夹项目不存在。'],
  ['Nothing was written. Something new. Try again.', '未写入任何内容。Something new. 请重试。'],
  ['The task "Fix it. Try again." belongs to another project.', '任务“Fix it. Try again.”属于另一个项目。'],
  ['"apply" does not apply to this task, which is paused.', '此任务的状态为“已暂停”，不能执行“apply”。'],
  ['There is no branch named "paused".', '没有名为“paused”的分支。'],
  ['There is no task "{0} $&".', '没有任务“{0} $&”。'],
  ['The request is not valid: goal is missing; x is not known.', '请求无效：缺少 goal；无法识别 x。'],
  ['Defines total; has uncommitted changes', '定义了 total；有未提交的改动'],
  [
    'The model server at http://localhost:1 cannot be reached (ECONNREFUSED).',
    '无法连接模型服务 http://localhost:1 (ECONNREFUSED)。',
  ],
  [
    'git push failed: error: no\r\nfatal: main does not exist.\n3 files\n',
    'git push 失败：error: no\r\nfatal: main does not exist.\n3 files\n',
  ],
  ['constructor', 'constructor'],
  ['', ''],
])('translates %j', (english, chinese) => {
  expect(translate(english)).toBe(chinese);
});

test('leaves a long unknown text as it came', () => {
  for (const unit of ['"', '. ', 'a; ', ' ', 'x\n']) {
    const text = unit.repeat(2000);
    expect(translate(text)).toBe(text);
  }
});
