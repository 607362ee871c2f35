// Apart from the schemas, so that thin clients can use them without typebox.

/** What a model can be assigned to. The analyst has the planner's. */
export const modelDuties = ['planner', 'coder', 'reviewer', 'researcher', 'summariser', 'vision', 'embedding'] as const;
export type ModelDuty = (typeof modelDuties)[number];

export const routingStrategies = ['off', 'cost', 'latency', 'capability'] as const;
export type RoutingStrategy = (typeof routingStrategies)[number];

export const DEFAULT_KEY_VARIABLE = 'FORGEPILOT_API_KEY';
/** As a profile's proxy, this ignores the proxy variables. */
export const NO_PROXY = 'none';

/** A local Ollama passes requests for its "cloud" models on to its makers' servers. */
export function isCloudModel(model: string): boolean {
  return /:(.*-)?cloud$/i.test(model);
}
