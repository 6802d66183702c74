import type { Box, Triple } from "../net/protocol";

export interface SetUp {
  drops: { item: string; per_hour: number; box: Box }[];
  feeds: { item: string; per_hour: number; pos: Triple }[];
  /** `wool` is the block that makes a hopper count by facing it. An attached counter has none. */
  counters: { colour: string; pos: Triple; wool: Triple | null }[];
  gauges: { box: Box }[];
  unlisted: number;
}

/** A rate that lasts, or why there is none. */
export interface Rate {
  per_hour: number | null;
  why_none: string | null;
  incomplete: string | null;
  margin?: number;
}

export interface Flow {
  window: [first: number, last: number];
  inflow_per_hour: number | null;
  full_feed: boolean;
  delivered: Rate;
  only_loaded: boolean;
  counters: Record<string, Rate>;
  gauges: Rate[];
  warnings: string[];
}

/** The keys of the status that describe what is being measured. */
export interface SetUpStatus {
  counters: Record<string, { items: number; per_hour: number }>;
  feeds?: { offered: number; accepted: number }[];
  gauges?: { items: number }[];
  set_up: SetUp | null;
  rates: { since: number; first_at: number; flow: Flow | null } | null;
  backed_up: Triple[];
}

export const NO_SET_UP: SetUpStatus = { counters: {}, set_up: null, rates: null, backed_up: [] };
