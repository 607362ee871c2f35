import Type from 'typebox';
import { Brief, BriefProgress } from '../domain/brief';
import { nullable } from '../domain/schema';
import { method, readerLooks } from './define';

const projectId = Type.String({ maxLength: 100 });

export const briefApi = {
  /** Never waits for a model. If one has written before and key files have changed, it begins to write again. */
  'brief.get': method({ projectId }, Brief, readerLooks),
  /** Sends the facts and the starts of key files to the summariser. Returns at once; `brief.progress` follows it. */
  'brief.write': method({ projectId }, BriefProgress, { needs: 'read' }),
  /** Returns once the writing is past the step `seen`. Null when it has ended, well or not. */
  'brief.progress': method({ projectId, seen: Type.Integer() }, nullable(BriefProgress), readerLooks),
  /** Stops the writing, and keeps what was there. */
  'brief.cancel': method({ projectId }, Type.Null(), { needs: 'read' }),
  /** Deletes the model's part, so that nothing more is sent until it is asked for again. */
  'brief.forget': method({ projectId }, Brief, { needs: 'edit' }),
};
