import picomatch from 'picomatch';

const sensitiveGlobs = [
  '**/.env*',
  '**/*.{pem,key}',
  '**/{id_rsa,id_ed25519,credentials,.npmrc}',
  '**/secrets.{json,yaml,yml,toml,env,txt,ini,properties,xml}',
  '**/{.ssh,.aws}/**',
  '**/.kube/config',
];

const matchesSensitiveGlob = picomatch(sensitiveGlobs, {
  dot: true,
  nocase: true,
  ignore: ['**/.env*.{example,sample,template}'],
});

/** Whether a project-relative path names a file whose content the model must not be shown. */
export function isSensitivePath(path: string): boolean {
  return matchesSensitiveGlob(path);
}
