import { countLanguages } from '../detection/languages';

/** Tests and documents repeat a request's words more than the code that it is about. */
const SIDE_FILE_SHARE = 0.5;

/** The first that fits a path counts. */
const sideFiles = [
  {
    path: /(^|\/)(vendor|third[_-]?party|node_modules)\/|\.min\.\w+$|[.-]lock(\.\w+)?$|(^|\/)(change(s|log)|history|news)(\.(md|rst|txt))?$/i,
    askedFor: /\b(vendor|lock ?file|changelog)/i,
  },
  {
    path: /(^|\/)(_*[tT]ests?_*|testdata|specs?|e2e|fixtures?)\/|(^|\/)test_|[._-](test|spec)s?\.|[a-z]Tests?\.\w+$/,
    askedFor: /\b(tests?|specs?)\b|测试/i,
  },
  {
    path: /(^|\/)(examples?|samples?|demos?|bench(es|marks?)?)\//i,
    askedFor: /\b(example|sample|demo|benchmark)|示例/i,
  },
  {
    path: /(^|\/)doc(s|umentation)?\/|\.(mdx?|rst|txt|adoc)$/i,
    askedFor: /\b(docs?|document\w*|readme|guide)\b|文档/i,
  },
];

/** Gives each path the share of its score that it keeps, for what kind of file it is. */
export function sharesFor(title: string): (path: string) => number {
  const kinds = sideFiles.map(({ path, askedFor }) => ({
    path,
    share: askedFor.test(title) ? 1 : SIDE_FILE_SHARE,
  }));
  return (file) =>
    kinds.find(({ path }) => path.test(file))?.share ?? (countLanguages([file]).length > 0 ? 1 : SIDE_FILE_SHARE);
}
