import type { Contributor } from '../context/contribution';

export const checkContributions: Contributor = () => Promise.resolve([]);
