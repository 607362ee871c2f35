import { afterAll } from 'vitest';
import { save } from './recorder.js';

afterAll(save);
