import type { BlockState, Box } from "../net/protocol";
import { CONTAINERS } from "./blocks/containers";
import { FITTINGS } from "./blocks/fittings";
import { MACHINES } from "./blocks/machines";
import { plantModel } from "./blocks/plants";
import { RAILS } from "./blocks/rails";
import { WIRING } from "./blocks/wiring";
import { byPattern } from "./colours";
import type { BlockMaterial } from "./materials";
import { allOver, type Part, part, post } from "./parts";

const UNSEEN = /^(.*air|water|lava|bubble_column|light|structure_void|moving_piston)$/;
const MODELS = [...WIRING, ...RAILS, ...MACHINES, ...CONTAINERS, ...FITTINGS];

/** Undefined for a block that is drawn well enough by its collision boxes. */
export function ownModel(name: string, state: BlockState, material: BlockMaterial) {
  if (UNSEEN.test(name)) return [];
  const model = byPattern(MODELS, name)?.[1];
  if (model) return model(state.properties, material, name);
  return state.boxes.length ? undefined : plantModel(name, state);
}

export function collisionModel({ block, boxes }: BlockState, material: BlockMaterial): Part[] {
  if (!boxes.length) return [part(post(12, 0, 1), material)];
  const emblem = /(trapdoor|_grate|spawner)$/.test(block) ? "lattice" : "none";
  return boxes.map((box) => ({
    ...material,
    // A wall stops things half a block above its top.
    box: box.with(4, Math.min(box[4], 1)) as Box,
    emblems: allOver(emblem),
  }));
}
