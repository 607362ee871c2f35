// The entry of the indexer's threads. Each export is a job for `onThread`.
export { buildSegment } from './store/build-segment';
export * from './symbols/thread-jobs';
