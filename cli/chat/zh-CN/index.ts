import type { Catalogue } from '@shared/sentences/translator';
import { approvals } from './approvals';
import { results } from './results';
import { screen } from './screen';

export const phrases: Catalogue = { ...approvals, ...results, ...screen };
