/** Every vendor has a large, a medium and a small model, so one value serves all agents. The smallest is first. */
export const modelSizes = ['small', 'medium', 'large'] as const;
export type ModelSize = (typeof modelSizes)[number];
