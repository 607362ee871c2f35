// The entry of the indexer's threads. Each export is a job for `onThread`.
export { buildSegment } from './store/build-segment';
export * from './symbols/thread-jobs';

// As in the worker itself: under Electron, a project's .asar file would look like a folder.
Object.assign(process, { noAsar: true });
