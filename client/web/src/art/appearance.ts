import type { BlockState, Box } from "../net/protocol";
import { hashedColour, withoutNamespace } from "./colours";
import { blockMaterial, materialOf } from "./materials";
import { growsWild, modelOf, type Part } from "./models";

/** Everything needed to draw a block state. */
export interface Appearance {
  state: BlockState;
  parts: Part[];
  /** A full cube that hides what is behind it. */
  opaque: boolean;
  /** Its top colour hangs over its sides, as turf does. */
  fringed: boolean;
  wild: boolean;
}

const appearances = new WeakMap<BlockState, Appearance>();

export function appearanceOf(state: BlockState): Appearance {
  let appearance = appearances.get(state);
  if (!appearance) {
    const name = withoutNamespace(state.block);
    const material = materialOf(name) ?? blockMaterial("tile", hashedColour(name, 0.14));
    appearance = {
      state,
      parts: modelOf(name, state, material),
      opaque: state.cube && material.pattern !== "glass",
      fringed: /^(grass_block|podzol|mycelium)$/.test(name),
      wild: growsWild(name, state),
    };
    appearances.set(state, appearance);
  }
  return appearance;
}

/** The boxes that a click can hit, from the cell's lowest corner. */
export function drawnBoxes(state: BlockState): Box[] {
  return appearanceOf(state).parts.map((part) => part.box);
}
