/** What a model, a log or an event gets in the place of a secret. */
export const MASK = '[redacted]';

const sensitiveName = /^(\.env.*|.*\.(pem|key)|id_rsa|id_ed25519|credentials|\.npmrc)$/is;
const sensitivePlace = /(^|\/)((\.ssh|\.aws)(\/|$)|\.kube\/config$)/i;
const exampleName = /^(\.env|secrets\.).*\b(example|sample|template|dist)$|^secrets\.(example|sample|template)\./i;

/** Code and prose about secrets. Shell scripts are not among them: `secrets.sh` is where people export theirs. */
const sourceExtensions = new Set(
  `js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi rb php go rs java kt kts scala groovy swift dart c h cc cpp hpp
  m mm cs fs vb ex exs erl hs ml clj lua pl r jl zig proto graphql tf css scss less html md mdx rst adoc`.split(/\s+/),
);

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).toLowerCase();
}

/** A file such as `.env.example`, which shows the form of a sensitive one and is meant to be shared. */
export function isExamplePath(path: string): boolean {
  return exampleName.test(nameOf(path));
}

/** Whether a project-relative path names a file whose content the model must not be shown. */
export function isSensitivePath(path: string): boolean {
  const name = nameOf(path);
  const isSecrets = name.startsWith('secrets.') && !sourceExtensions.has(name.slice(name.lastIndexOf('.') + 1));
  return sensitivePlace.test(path) || ((isSecrets || sensitiveName.test(name)) && !isExamplePath(path));
}
