import type { Contributor } from '../context/contribution';

export const groupContributions: Contributor = () => Promise.resolve([]);
