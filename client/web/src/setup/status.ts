/** The keys of the status that describe what is being measured. */
export interface SetUpStatus {
  counters: Record<string, { items: number; per_hour: number }>;
}

export const NO_SET_UP: SetUpStatus = { counters: {} };
