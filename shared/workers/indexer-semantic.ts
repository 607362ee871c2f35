// SKELETON
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface SemanticProtocol {}
