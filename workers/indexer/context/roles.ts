import path from 'node:path';
import { countLanguages } from '../detection/languages';

/** Tests and documents repeat a request's words more than the code that it is about. */
const SIDE_FILE_SHARE = 0.5;

export const testPaths =
  /(^|\/)(_*[tT]ests?_*|testdata|specs?|e2e|fixtures?)\/|(^|\/)test_|[._-](test|spec)s?\.|[a-z]Tests?\.\w+$/;

/** The first that fits a path counts. */
const sideFiles = [
  {
    paths: /(^|\/)(vendor|third[_-]?party|node_modules)\/|\.min\.\w+$|[.-]lock(\.\w+)?$/i,
    askedFor: /\b(vendor|lock ?file)/i,
  },
  { paths: /(^|\/)(change(s|log)|history|news)(\.(md|rst|txt))?$/i, askedFor: /\bchange ?log/i },
  {
    paths: testPaths,
    askedFor: /\b(tests?|specs?)\b|测试/i,
  },
  {
    paths: /(^|\/)(examples?|samples?|demos?|bench(es|marks?)?)\//i,
    askedFor: /\b(example|sample|demo|benchmark)|示例/i,
  },
  {
    paths: /(^|\/)doc(s|umentation)?\/|\.(mdx?|rst|txt|adoc)$/i,
    askedFor: /\b(docs?|document\w*|readme|guide)\b|文档/i,
  },
];

/** The share of its score that a file keeps: all for code, and for what the title asks for. */
export function shareOf(file: string, title: string): number {
  const kind = sideFiles.find(({ paths }) => paths.test(file));
  const isWanted = kind ? kind.askedFor.test(title) : countLanguages([file]).length > 0;
  return isWanted || title.toLowerCase().includes(path.posix.basename(file).toLowerCase()) ? 1 : SIDE_FILE_SHARE;
}
