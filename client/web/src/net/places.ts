/** The answers to a request for places. */

import type { Box, Triple } from "./protocol";

export interface Pile {
  pos: Triple;
  box: Box;
  entities: number;
  items: number;
  /** The id and the name of the item that it has most of. */
  item: string;
  name: string;
}

export interface Farm {
  pos: Triple;
  box: Box;
  description: string;
}

export interface Counter {
  colour: string;
  pos: Triple;
}

/** The first answer has the tick, the piles and the counters; the last has the farms. */
export interface Places {
  type: "places";
  more: boolean;
  tick?: number;
  piles?: Pile[];
  counters?: Counter[];
  farms?: Farm[];
  farms_total?: number;
  /** What the search for farms passed over, and why. */
  notes?: string[];
  /** Why this part of the search gave nothing. */
  failure?: string;
}
