import path from 'node:path';
import envPaths from 'env-paths';

export function findDataFolder(env: NodeJS.ProcessEnv = process.env): string {
  return path.resolve(env.FORGEPILOT_HOME || envPaths('forgepilot', { suffix: '' }).data);
}

export function logFolder(dataFolder: string): string {
  return path.join(dataFolder, 'logs');
}
