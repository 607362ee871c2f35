import type { Contributor } from '../context/contribution';

export const briefContributions: Contributor = () => Promise.resolve([]);
