import type { Command } from 'commander';
import type { BrokerProtocol } from '@shared/api';
import { refuseTooMuch } from '@shared/domain/attachment-rules';
import type { Upload } from '@shared/domain/modes';
import type { Params } from '@shared/rpc/peer';
import { UsageError } from '../exit-codes';
import { readUpload, STANDARD_INPUT } from '../uploads';
import { collect } from './options';

export interface InputOptions {
  title?: string;
  model?: string;
  attach?: string[];
  issue?: string;
  criterion?: string[];
}

type Inputs = Pick<Params<BrokerProtocol, 'tasks.create'>, 'title' | 'profile' | 'attachments' | 'issue' | 'criteria'>;

export function withInputOptions(command: Command): Command {
  return command
    .option('--title <text>', 'its name in lists; the first line of the request by default')
    .option('--model <profile>', 'a saved profile, to serve all of its roles')
    .option('--attach <file>', 'a text file or an image for the model; - is standard input (repeatable)', collect)
    .option('--issue <file>', 'the text of an issue, which the model reads as data; - is standard input')
    .option('--criterion <text>', 'something that must hold when it is done (repeatable)', collect);
}

/** `otherFile` is one that the command itself reads. */
export async function readInputs(options: InputOptions, otherFile?: string): Promise<Inputs> {
  const { title, model: profile, attach = [], issue, criterion: criteria } = options;
  if ([...attach, issue, otherFile].filter((file) => file === STANDARD_INPUT).length > 1)
    throw new UsageError('Standard input can be read only once.', 'Name a file for the others.');
  const attachments: Upload[] = [];
  for (const file of attach) {
    attachments.push(await readUpload(file));
    refuseTooMuch(attachments.map(({ content }) => Buffer.byteLength(content, 'base64')));
  }
  return { title, profile, attachments, criteria, issue: issue === undefined ? undefined : await readUpload(issue) };
}
