import type { Contributor } from '../context/contribution';

export const lessonContributions: Contributor = () => Promise.resolve([]);
