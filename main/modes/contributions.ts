import type { Contributor } from '../context/contribution';

export const modeContributions: Contributor = () => Promise.resolve([]);
