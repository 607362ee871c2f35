import fs from 'node:fs/promises';
import path from 'node:path';
import type { PredictionsFile } from '@shared/workers/exec-evaluation';
import pLimit from 'p-limit';
import writeFileAtomic from 'write-file-atomic';
import { statOf } from '../files/entry';
import { badFile, readRecords } from './records';

/** The fields that SWE-bench's harness reads. */
interface Prediction {
  instance_id: string;
  model_name_or_path: string;
  model_patch: string | null;
}

const oneAtATime = pLimit(1);

async function readPredictions({ file, model }: PredictionsFile): Promise<Prediction[]> {
  const records = (await statOf(file)) ? await readRecords(file) : [];
  return records.map(({ fields, place }) => {
    const { instance_id: id, model_name_or_path: author } = fields;
    const detail = 'It has not been changed. Name another file for the predictions.';
    if (typeof id !== 'string' || !('model_patch' in fields)) throw badFile(file, `${place} is no prediction`, detail);
    if (author !== model) throw badFile(file, `it holds predictions of ${String(author)}, not of ${model}`, detail);
    return fields as unknown as Prediction;
  });
}

export async function listPredictions(target: PredictionsFile): Promise<{ id: string; isEmpty: boolean }[]> {
  const { file } = target;
  if (!/\.jsonl?$/.test(file))
    throw badFile(file, "SWE-bench's harness goes by the ending", 'Give it a name that ends in .jsonl or .json.');
  await fs.mkdir(path.dirname(file), { recursive: true });
  await fs.access(path.dirname(file), fs.constants.W_OK);
  return (await readPredictions(target)).map((one) => ({ id: one.instance_id, isEmpty: !one.model_patch }));
}

/** The file is replaced whole, so that the harness can read it at any moment, and after a crash. */
export function writePrediction(target: PredictionsFile, id: string, patchFile: string | null): Promise<void> {
  return oneAtATime(async () => {
    const others = (await readPredictions(target)).filter((one) => one.instance_id !== id);
    const patch = patchFile === null ? '' : await fs.readFile(patchFile, 'utf8');
    const all = [...others, { instance_id: id, model_name_or_path: target.model, model_patch: patch }];
    const text = target.file.endsWith('.jsonl')
      ? all.map((one) => JSON.stringify(one)).join('\n')
      : JSON.stringify(all, null, 2);
    // The harness opens it in the system's encoding, and ASCII is the same in all of them.
    const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    await writeFileAtomic(target.file, `${text.replace(/[\u0080-\uffff]/g, escape)}\n`);
  });
}
