import { existsSync } from 'node:fs';
import { listBackups } from '../store/backups';
import { dismissRestoration, readRestoration } from '../store/restoration';
import type { HandlerFactory } from './context';

export const recoveryHandlers: HandlerFactory<'recovery'> = ({ dataFolder }) => ({
  'recovery.notice': ({ place }) => readRestoration(dataFolder, place),
  'recovery.dismiss': ({ place }) => dismissRestoration(dataFolder, place).then(() => null),
  'recovery.overview': async () => {
    const [[newest], restoration] = await Promise.all([listBackups(dataFolder), readRestoration(dataFolder)]);
    return {
      newestBackupAt: newest?.madeAt ?? null,
      restoration: restoration && existsSync(restoration.damagedFile) ? restoration : null,
    };
  },
});
