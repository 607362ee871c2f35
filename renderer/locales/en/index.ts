import { app } from './app';
import { history } from './history';
import { hunks } from './hunks';
import { recovery } from './recovery';
import { storage } from './storage';
import { task } from './task';

export const messages = { ...app, ...task, ...hunks, ...history, ...storage, ...recovery };
