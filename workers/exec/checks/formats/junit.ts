import sax from 'sax';
import { linesOf, messageOf, placesIn, type Problem, type Reading } from '../reading';
import { javaTestName } from './jvm';
import { pythonFrames } from './pytest';

type Attributes = Partial<Record<string, string>>;

function describeFailure({ name = '', classname = '', file }: Attributes, message: string, trace: string[]): Problem {
  const frames = pythonFrames(trace);
  const namesFile = /\.[cm]?[jt]sx?$/.test(classname);
  const isClass = /(?:^|\.)[A-Z][\w$]*$/.test(classname);
  return {
    severity: 'error',
    test: isClass ? javaTestName(classname, name) : name,
    testFile: file ?? (namesFile ? classname : frames[0]?.path),
    message: messageOf(linesOf(message)) || messageOf(trace),
    places: frames.length > 0 ? frames.reverse() : placesIn(trace),
  };
}

/** Null for anything else than a whole, well-formed report. Entities of its own are not expanded. */
export function readJunit(xml: string): Reading | null {
  const problems: Problem[] = [];
  const counts = { passed: 0, failed: 0, skipped: 0 };
  let test: { attributes: Attributes; outcome: keyof typeof counts } | undefined;
  let failure: { message: string; trace: string } | undefined;
  const parser = sax.parser(true);
  parser.onopentag = ({ name, attributes }) => {
    const given = attributes as Attributes;
    if (name === 'testcase') test = { attributes: given, outcome: 'passed' };
    if (test?.outcome !== 'passed') return;
    if (name === 'skipped') test.outcome = 'skipped';
    if (name !== 'failure' && name !== 'error') return;
    test.outcome = 'failed';
    failure = { message: given.message ?? '', trace: '' };
  };
  parser.ontext = parser.oncdata = (text) => void (failure && (failure.trace += text));
  parser.onclosetag = (name) => {
    if (test && failure) problems.push(describeFailure(test.attributes, failure.message, linesOf(failure.trace)));
    failure = undefined;
    if (test && name === 'testcase') counts[test.outcome]++;
    if (name === 'testcase') test = undefined;
  };
  parser.onerror = (error) => {
    throw error;
  };
  try {
    parser.write(xml).close();
  } catch {
    return null;
  }
  return counts.passed + counts.failed + counts.skipped > 0 ? { problems, counts: [counts] } : null;
}
