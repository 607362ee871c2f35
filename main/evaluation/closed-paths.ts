import path from 'node:path';
import { distPath, installRoot } from '@shared/node/installation';

/** By task, while an evaluation drives it: where its commands could otherwise read the answers. */
export const closedPaths = new Map<string, string[]>();

/** Wherever an installation holds the hidden tests: as source, in its history, bundled, compiled or packed. */
export function placesOfSuite(): string[] {
  if (installRoot.endsWith('.asar')) return [installRoot];
  const inRoot = ['main/evaluation/suite', '.git', '.runtime/compile-cache', 'release'];
  return [distPath('broker'), distPath('desktop'), ...inRoot.map((place) => path.join(installRoot, place))];
}
