/* eslint-disable @typescript-eslint/no-empty-object-type -- SKELETON */
export interface AgentContextProtocol {}

export interface ContextHostProtocol {}
