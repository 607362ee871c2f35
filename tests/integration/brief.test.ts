import fs from 'node:fs';
import { describeClaim, placeOf } from '@shared/domain/brief-terms';
import { noPatterns } from '@shared/domain/shown-paths';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { indexerOn } from '../support/indexer';
import { says, stall } from '../support/model-server';
import { greeter } from '../support/project';

const inWords = ({ claims }) =>
  claims.map((claim) => [claim.section, claim.subject, describeClaim(claim), placeOf(claim)].join(' | '));

test('detects the facts of a monorepo in several languages, each with its file', async () => {
  const { indexer } = await indexerOn({
    'ReadMe.md': '\uFEFF# Shop\r\n\r\n[![CI](a.svg)](b)\r\n\r\nA **shop** that sells [tea](c)\r\nover the web.\r\n',
    'package.json':
      '\uFEFF{\n// A note\n"scripts": {\n"test": "vitest",\n"postinstall": "node x.js"},\n"dependencies": {"express": "5"}}',
    'packages/web/package.json': '{"name": "web", "description": "The pages.", "dependencies": {"cart": "*"}}',
    'packages/web/src/index.ts': 'export {};\n',
    'packages/cart/package.json': '{"name": "cart", "main": "dist/index.js"}',
    'packages/cart/src/index.ts': 'export {};\n',
    'packages/broken/package.json': '{"name": ',
    'packages/broken/a.js': 'run();\n',
    'pricing/go.mod':
      'module shop/pricing\n\nrequire (\n\tgithub.com/a/money v1.0.0\n\tgithub.com/b/far v1.0.0 // indirect\n)\n',
    'pricing/main.go': '// Package main works out what each tea costs.\npackage main\n',
    'stock/pom.xml': '<project><dependency><artifactId>guava</artifactId></dependency></project>',
    'stock/Main.java': 'class Main {}\n',
    'reports/__init__.py': '"""Monthly reports for the owner."""\nfrom ledger.books import total\n',
    'ledger/books.py': 'total = 1\n'.repeat(1600),
    'private/plan.py': '"""The takeover that nobody may know of."""\n',
    '.env': 'KEY=1\n',
  });
  const scope = indexer.scope({}, { patterns: { ...noPatterns, forbidden: ['private/**'] } });
  const facts = inWords(await indexer.call('gatherBrief', { scope }));
  for (const fact of [
    'purpose |  | A shop that sells tea over the web. | ReadMe.md:5',
    'stack | Express | framework | package.json:6',
    'modules | packages/web/ | 1 file: The pages. | packages/web/package.json:1',
    'modules | pricing/ | 1 file: Package main works out what each tea costs. | pricing/main.go:1',
    'modules | reports/ | 1 file: Monthly reports for the owner. | reports/__init__.py:1',
    'dataFlow |  | entry point | packages/cart/src/index.ts',
    'dataFlow | packages/web/ | uses: packages/cart/ | packages/web/package.json:1',
    'dataFlow | reports/ | uses: ledger/ | reports/__init__.py:2',
    'dependencies | shop/pricing | 1 dependency: github.com/a/money | pricing/go.mod:4',
    'dependencies | stock/pom.xml | 1 dependency: guava | stock/pom.xml:1',
    'build | npm test | runs the tests: vitest | package.json:4',
    'risks |  | No lockfile pins the dependencies | package.json',
    'risks |  | Installing runs a script: node x.js | package.json:5',
    'risks |  | A source file of 1600 lines | ledger/books.py',
    expect.stringMatching(/cannot be read: Line 1 is not valid JSON.* packages\/broken\/package.json$/),
  ])
    expect(facts).toContainEqual(fact);
  const excerpts = await indexer.call('excerptsForBrief', { scope, maxLength: 30_000 });
  expect(JSON.stringify([facts, excerpts])).not.toMatch(/private|takeover|\.env/);
});

test("the model's part is asked for, repaired, verified, cached, renewed at a look, and given to tasks", async () => {
  const writes = (text: string) => {
    const cited = ['greet.js:900', 'invented.js', '.env', '../gitconfig', undefined];
    const claims = cited.map((file) => ({ section: 'purpose', text, file }));
    return says(`Here it is:\n\`\`\`json\n${JSON.stringify({ claims, confidence: 'high' })}\n\`\`\``);
  };
  const [unusable, stopped] = [says('{"claims": []}'), stall()];
  const { client, model, project, run, json } = await startBench({
    files: {
      ...greeter,
      'README.md': 'Greets people, with the key hunter2-hunter2.\n',
      '.env': 'KEY=hunter2-hunter2\n',
    },
    script: {
      summariser: [
        says('Sure!'),
        writes('It greets.'),
        writes('It waves.'),
        unusable,
        unusable,
        unusable,
        stopped.step,
      ],
    },
  });
  const { id: projectId } = await client.call('projects.open', { path: project.root });
  const look = () => client.call('brief.get', { projectId });
  const asked = () => model.requests.filter(({ role }) => role === 'summariser').length;
  const ofModel = ({ claims }) => inWords({ claims: claims.filter(({ source }) => source === 'model') });
  const detected = await look();
  expect(detected).toMatchObject({ written: null, confidence: { level: 'medium', doubts: ['detectedOnly'] } });
  expect([(await look()).gatheredAt, asked()]).toEqual([detected.gatheredAt, 0]);

  expect(await run(['brief', 'write'])).toMatchObject({
    exit: 0,
    stdout: expect.stringContaining('* It greets.  greet.js'),
  });
  expect(model.transcript('summariser')).toContain('it is not one JSON object');
  expect(model.transcript('summariser')).not.toContain('hunter2');
  const written = await look();
  expect(ofModel(written)).toEqual(['purpose |  | It greets. | greet.js']);
  expect(written).toMatchObject({ written: { dropped: 4, outdated: false }, writing: null });

  project.write('README.md', 'Waves at people from a distance.\n');
  await client.runTask({ mode: 'analyze' });
  expect(model.transcript('analyst')).toMatch(/Key files have changed[^]*It greets\. \(greet\.js\)\n- Waves at people/);
  expect(asked()).toBe(2);
  expect(ofModel(await json(['brief']))).toEqual(['purpose |  | It waves. | greet.js']);

  project.write('README.md', 'Nods at people in the street.\n');
  const failed = await json(['brief']);
  expect(failed).toMatchObject({ error: { code: 'MODEL_RESPONSE_INVALID' }, written: { outdated: true } });
  expect([ofModel(failed).length, (await look()).writing, asked()]).toEqual([1, null, 6]);

  await client.call('brief.write', { projectId });
  const { closed } = await stopped.reached;
  await client.call('brief.cancel', { projectId });
  await closed;
  fs.rmSync(project.path('greet.js'));
  expect(ofModel(await look())).toEqual([]);
  expect(await client.call('brief.forget', { projectId })).toMatchObject({ written: null, writing: null, error: null });
});
