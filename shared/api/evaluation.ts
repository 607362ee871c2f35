import Type from 'typebox';
import { CaseResult, Comparison, Evaluation, runFields, SuiteEntry, SwebenchSource } from '../domain/evaluation';
import { MAX_BASELINE_LENGTH } from '../domain/evaluation-terms';
import { anyoneLooks, method } from './define';

/** Any unique prefix of a run's id. */
const evaluationId = Type.String({ minLength: 1, maxLength: 64 });
/** A baseline file's content. */
const text = Type.String({ maxLength: MAX_BASELINE_LENGTH });

// A run goes on in the broker, one at a time for each tenant. Clients follow it by its `revision`.
export const evaluationApi = {
  'evaluation.suite': method({}, Type.Array(SuiteEntry), anyoneLooks),
  /** `scripted` plays the reference solutions, which tests the harness and no model. */
  'evaluation.start': method({ ...runFields, scripted: Type.Optional(Type.Boolean()) }, Evaluation),
  /** Instances that the predictions file already holds are not run again. */
  'evaluation.predict': method({ ...runFields, swebench: SwebenchSource }, Evaluation),
  /** Returns once nothing of the run is at work. */
  'evaluation.cancel': method({ evaluationId }, Evaluation, { needs: 'anyone' }),
  'evaluation.resume': method({ evaluationId }, Evaluation),
  /** With its tasks and their conversations. A predictions file stays. */
  'evaluation.remove': method({ evaluationId }, Type.Null()),

  /** Newest first, a page at a time. `before` is the `createdAt` of the last one that is known. */
  'evaluation.list': method(
    { before: Type.Optional(Type.String({ maxLength: 64 })) },
    Type.Array(Evaluation),
    anyoneLooks,
  ),
  'evaluation.get': method({ evaluationId }, Evaluation, anyoneLooks),
  /** One page, from the position `from`. An empty page is the end. */
  'evaluation.results': method(
    { evaluationId, from: Type.Integer({ minimum: 0 }) },
    Type.Array(CaseResult),
    anyoneLooks,
  ),

  /** Refuses a baseline that is broken or of the other kind, so that no run is paid for in vain. */
  'evaluation.checkBaseline': method({ text, scripted: Type.Boolean() }, Type.Null(), anyoneLooks),
  'evaluation.compare': method({ evaluationId, text }, Comparison, anyoneLooks),
  /** The run as a baseline file. Given the file's present `text`, it keeps the allowances and comments in it. */
  'evaluation.baseline': method({ evaluationId, text: Type.Optional(text) }, Type.String(), anyoneLooks),
};
