import type { BlockState, Box } from "../net/protocol";
import { growsWild } from "./blocks/plants";
import { hashedColour, withoutNamespace } from "./colours";
import { boundsOf, type Facet, facetsOf } from "./facets";
import { blockMaterial, materialOf } from "./materials";
import { collisionModel, ownModel } from "./models";
import { CUBE, part } from "./parts";
import { isClear } from "./patterns";

/** Everything needed to draw a block state. */
export interface Appearance {
  state: BlockState;
  facets: Facet[];
  boxes: Box[];
  /** A full cube that hides what is behind it. */
  opaque: boolean;
  /** It forms one body with equal neighbours, as glass and slabs do. */
  joins: boolean;
  wild: boolean;
  /** Water in or over it is drawn clearer, so that it can be seen. */
  showsThroughWater: boolean;
  /** Two states with the same outline leave the cells around them looking the same. */
  outline: string;
}

const appearances = new WeakMap<BlockState, Appearance>();

export function appearanceOf(state: BlockState): Appearance {
  let appearance = appearances.get(state);
  if (!appearance) {
    appearance = describe(state);
    appearances.set(state, appearance);
  }
  return appearance;
}

/** What a click can hit, from the cell's lowest corner. A lever or the like is one box. */
export function drawnBoxes(state: BlockState): Box[] {
  return appearanceOf(state).boxes;
}

function describe(state: BlockState): Appearance {
  const name = withoutNamespace(state.block);
  const material = materialOf(name) ?? blockMaterial("tile", hashedColour(name, 0.14));
  const own = ownModel(name, state, material);
  const parts = own ?? collisionModel(state, material);
  // What a moving block carries is drawn among the bodies, but a click finds it in its cell.
  const hit = name === "moving_piston" ? [part(CUBE, material)] : parts;
  const thin = !state.boxes.length && hit.length > 0;
  const opaque = state.cube && parts.length > 0 && !isClear(material.pattern);
  const joins = !own && !opaque;
  const showsThroughWater = state.slots > 0 || /rail$|pressure_plate$/.test(name);
  const { fluid, amount, boxes } = state;
  return {
    state,
    facets: facetsOf(parts),
    boxes: thin ? [boundsOf(hit)] : hit.map((one) => boundsOf([one])),
    opaque,
    joins,
    wild: growsWild(name, state),
    showsThroughWater,
    outline: joins ? state.name : [opaque, fluid, amount, !boxes.length, showsThroughWater].join(),
  };
}
