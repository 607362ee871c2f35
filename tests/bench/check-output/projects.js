// Tiny projects that fail in known ways. Each test suite has one test that passes, two that fail and one that is skipped.

const sum =
  'export function add(a, b) {\n  return a - b;\n}\n\nexport function boom() {\n  throw new TypeError("no fuel");\n}\n';

function javaScriptTests(imports, equal) {
  return `${imports}

describe('sum', () => {
  it('adds zero', () => {
    ${equal('add(1, 0)', 1)};
  });
  it('adds two (numbers)', () => {
    ${equal('add(1, 2)', 3)};
  });
  it.skip('adds later', () => {});
});

it('explodes', () => {
  boom();
});
`;
}

const expects = (actual, expected) => `expect(${actual}).toBe(${expected})`;
const asserts = (actual, expected) => `assert.strictEqual(${actual}, ${expected})`;
const importSum = "import { add, boom } from '../src/sum.js';";
const esm = { 'package.json': '{"name": "sample", "type": "module"}', 'src/sum.js': sum };

const rust = (body) => ({
  'Cargo.toml': '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': `pub fn add(a: i32, b: i32) -> i32 {
    let unused = 1;
    ${body}
}

#[cfg(test)]
mod tests {
    #[test]
    fn adds_zero() { assert_eq!(super::add(1, 0), 1); }
    #[test]
    fn adds_two() { assert_eq!(super::add(1, 2), 3); }
    #[test]
    fn explodes() { panic!("no fuel"); }
    #[test]
    #[ignore]
    fn adds_later() {}
}
`,
});

const go = (body) => ({
  'go.mod': 'module example.com/sample\n\ngo 1.21\n',
  'sum/sum.go': `package sum\n\nfunc Add(a, b int) int {\n\treturn ${body}\n}\n`,
  'sum/sum_test.go': `package sum

import "testing"

func TestAddsZero(t *testing.T) { Add(1, 0) }

func TestAddsTwo(t *testing.T) {
	t.Run("small numbers", func(t *testing.T) {
		t.Errorf("got %d, want 3", Add(1, 2))
	})
}

func TestAddsLater(t *testing.T) { t.Skip("later") }

func TestExplodes(t *testing.T) {
	panic("no fuel")
}
`,
});

const java = (body) => ({
  'src/main/java/sample/Sum.java': `package sample;\n\nclass Sum {\n  static int add(int a, int b) {\n    return ${body};\n  }\n}\n`,
  'src/test/java/sample/SumTest.java': `package sample;

import org.junit.*;

public class SumTest {
  @Test public void addsZero() { Assert.assertEquals(1, Sum.add(1, 0)); }
  @Test public void addsTwo() { Assert.assertEquals(3, Sum.add(1, 2)); }
  @Test public void explodes() { throw new IllegalStateException("no fuel"); }
  @Ignore @Test public void addsLater() {}
}
`,
  'pom.xml': `<project><modelVersion>4.0.0</modelVersion>
<groupId>sample</groupId><artifactId>sample</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build>
</project>`,
  'settings.gradle': "rootProject.name = 'sample'\n",
  'build.gradle':
    "plugins { id 'java' }\nrepositories { mavenLocal(); mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n",
});

/** `runs` are command lines by the name of their recording, and `reports` are the files that the last one leaves. */
export const projects = [
  {
    files: {
      ...esm,
      'test/sum.test.js': javaScriptTests(
        `import assert from 'node:assert'; import { describe, it } from 'node:test';\n${importSum}`,
        asserts,
      ),
    },
    runs: {
      'node-spec': 'node --test --test-reporter=spec',
      'node-tap': 'node --test --test-reporter=tap',
      'node-junit': 'node --test --test-reporter=junit',
      'node-coverage':
        'node --test --experimental-test-coverage --test-reporter=spec --test-reporter-destination=stdout --test-reporter=lcov --test-reporter-destination=lcov.info',
    },
    reports: { 'node-lcov': 'lcov.info' },
  },
  {
    files: { ...esm, 'test/sum.test.js': "import '../src/missing.js';\n" },
    runs: { 'node-spec-load': 'node --test --test-reporter=spec', 'node-tap-load': 'node --test --test-reporter=tap' },
  },
  {
    files: {
      ...esm,
      'test/sum.test.js': javaScriptTests(`// Globals.\n${importSum}`, expects),
      'test/load.test.js': "import '../src/missing.js';\n",
    },
    runs: { vitest: 'vitest run --globals', 'vitest-json': 'vitest run --globals --reporter=json' },
    reports: { 'vitest-report': '.vitest/json/output.json' },
  },
  {
    files: {
      'package.json': '{"name": "sample"}',
      'src/sum.js': `${sum.replaceAll('export ', '')}module.exports = { add, boom };\n`,
      'test/sum.test.js': javaScriptTests("// Globals.\nconst { add, boom } = require('../src/sum.js');", expects),
      'test/load.test.js': "require('../src/missing.js');\n",
    },
    runs: {
      'jest-json': 'jest --runInBand --json',
      jest: 'jest --runInBand --coverage --coverageReporters=text --coverageReporters=json-summary --coverageReporters=cobertura',
    },
    reports: { 'jest-summary': 'coverage/coverage-summary.json', 'jest-cobertura': 'coverage/cobertura-coverage.xml' },
  },
  {
    files: {
      ...esm,
      'test/sum.test.js': javaScriptTests(`import { describe, expect, it } from 'bun:test';\n${importSum}`, expects),
    },
    runs: { bun: 'bun test --coverage' },
  },
  {
    files: {
      'tsconfig.json': '{"compilerOptions": {"strict": true, "noEmit": true, "lib": ["es5"], "types": []}}',
      'src/sum.ts':
        'export const total: number = "3";\n\nexport const f: (a: string) => void = (a: number) => missing;\n',
    },
    runs: { tsc: 'tsc -p .', 'tsc-pretty': 'tsc -p . --pretty' },
  },
  {
    files: {
      'eslint.config.mjs': "export default [{ rules: { 'no-undef': 'error', 'no-unused-vars': 'warn' } }];\n",
      'src/sum.js': 'const unused = 1;\nmissing();\n',
      'src/broken.js': 'const = ;\n',
    },
    runs: { eslint: 'eslint src', 'eslint-json': 'eslint src --format json' },
  },
  {
    files: {
      'sums.py': 'def add(a, b):\n    return a - b\n\n\ndef boom():\n    raise TypeError("no fuel")\n',
      'tests/test_sums.py': `import pytest
from sums import add, boom


class TestSum:
    @pytest.mark.parametrize("b", [0, 2])
    def test_adds(self, b):
        assert add(1, b) == 1 + b

    @pytest.mark.skip
    def test_adds_later(self):
        pass


def test_explodes():
    boom()
`,
    },
    runs: { 'pytest-quiet': 'python3 -m pytest -q --tb=short', pytest: 'python3 -m pytest --junitxml=junit.xml' },
    reports: { 'pytest-junit': 'junit.xml' },
  },
  { files: { 'tests/test_sums.py': 'import missing\n' }, runs: { 'pytest-load': 'python3 -m pytest' } },
  { files: rust('a - b'), runs: { 'cargo-test': 'cargo test' } },
  { files: rust('"three"'), runs: { 'cargo-build': 'cargo build', 'cargo-json': 'cargo build --message-format=json' } },
  {
    files: go('a - b'),
    runs: {
      'go-test': 'go test ./...',
      'go-verbose': 'go test -v ./...',
      'go-json': 'go test -json ./...',
      'go-cover': 'go test -run Zero -coverprofile=coverage.out ./...',
    },
    reports: { 'go-profile': 'coverage.out' },
  },
  { files: go('missing'), runs: { 'go-build': 'go test ./...', 'go-vet': 'go vet ./...' } },
  {
    files: java('a - b'),
    runs: { maven: 'mvn --batch-mode --no-transfer-progress test', gradle: 'gradle --no-daemon test' },
    reports: {
      'maven-junit': 'target/surefire-reports/TEST-sample.SumTest.xml',
      'gradle-junit': 'build/test-results/test/TEST-sample.SumTest.xml',
    },
  },
  {
    files: java('missing'),
    runs: { 'maven-build': 'mvn --batch-mode --no-transfer-progress test', 'gradle-build': 'gradle --no-daemon test' },
  },
];
