import { app } from './app';
import { branches } from './branches';
import { history } from './history';
import { hunks } from './hunks';
import { landing } from './landing';
import { recovery } from './recovery';
import { storage } from './storage';
import { task } from './task';

export const messages = { ...app, ...task, ...hunks, ...history, ...storage, ...recovery, ...branches, ...landing };
