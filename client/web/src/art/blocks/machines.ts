/** Blocks that act on a signal, or show one. An arrow points the way that things leave. */

import type { Colour } from "../colours";
import type { Emblem } from "../emblems";
import { type BlockMaterial, blockMaterial } from "../materials";
import {
  allOver,
  alongLength,
  CUBE,
  facing,
  type Model,
  type ModelTable,
  onSides,
  type Part,
  part,
  post,
} from "../parts";
import { signalLight } from "./wiring";

const STEEL = 0xc9cdd4;
const TIMBER = blockMaterial("planks", 0xd2a566);

function cube(look: Colour | BlockMaterial, emblems: Part["emblems"]): Part[] {
  return [part(CUBE, look, { emblems })];
}

/** A cube with a front, a back and arrows between them. */
function directed(side: string, look: BlockMaterial, north: Emblem, arrow: Emblem, south: Emblem) {
  const emblems = { ...alongLength(arrow), north, south };
  return facing(side, [part(CUBE, look, { emblems, lengthwise: true })]);
}

const dropper: Model = ({ facing: side, triggered }, material) =>
  directed(side, material, "squareMouth", triggered === "true" ? "arrowLive" : "arrow", "rim");

const dispenser: Model = ({ facing: side, triggered }, material) => {
  const arrow = triggered === "true" ? "doubleArrowLive" : "doubleArrow";
  return directed(side, material, "roundMouth", arrow, "rim");
};

const observer: Model = ({ facing: side, powered }, material) =>
  powered === "true"
    ? directed(side, material, "eye", "arrowBackLive", "outputLive")
    : directed(side, material, "eye", "arrowBack", "output");

const crafter: Model = ({ orientation, triggered, crafting }, material) => {
  const back = crafting === "true" ? "recipeLive" : "recipe";
  const side = orientation.split("_")[0];
  const arrow = triggered === "true" ? "arrowLive" : "arrow";
  const emblems = { ...alongLength(arrow), north: "squareMouth", south: back, up: back } as const;
  return facing(side, [part(CUBE, material, { emblems, lengthwise: true })]);
};

const furnace: Model = ({ facing: side, lit }, material) =>
  facing(side, cube(material, { ...allOver("bolts"), north: lit === "true" ? "ovenLit" : "oven" }));

function pistonPlate(sticky: boolean): Part {
  const edge = sticky ? blockMaterial("plain", 0x6cc254) : TIMBER;
  return part([0, 0, 0, 16, 16, 4], edge, { emblems: { north: sticky ? "glue" : "bolts" } });
}

const piston: Model = ({ facing: side, extended }, material, name) => {
  const out = extended === "true";
  const emblems = { ...alongLength(out ? "arrowLive" : "arrow"), south: "bolts" } as const;
  return facing(side, [
    part([0, 0, 4, 16, 16, 16], material, {
      emblems,
      lengthwise: true,
      covered: out ? [] : ["north"],
    }),
    // The head's arm ends with its own cell, so that it never sticks out behind as it slides.
    out ? part([6.2, 6.2, 0.1, 9.8, 9.8, 4], STEEL) : pistonPlate(name === "sticky_piston"),
  ]);
};

const pistonHead: Model = ({ facing: side, type }) =>
  facing(side, [pistonPlate(type === "sticky"), part([6, 6, 4, 10, 10, 15.95], STEEL)]);

const lamp: Model = ({ lit }) => {
  const on = lit === "true";
  return cube({ ...blockMaterial("plain", on ? 0xffdf85 : 0x7d5637), glows: on }, allOver("panes"));
};

const bulb: Model = ({ lit, powered }, material) => [
  ...cube(material, allOver(lit === "true" ? "bulbLit" : "bulb")),
  ...(powered === "true" ? [part(post(2.5, 16, 16.4), signalLight(true))] : []),
];

/** A core in clear jelly. */
const jelly: Model = (_, material) => [
  part(CUBE, material),
  part(post(10, 3, 13), blockMaterial("plain", material.top)),
];

const carvedPumpkin: Model = ({ facing: side }, material, name) =>
  facing(side, cube(material, { north: name === "jack_o_lantern" ? "grinLit" : "grin" }));

const commandBlock: Model = ({ facing: side }, material) =>
  directed(side, material, "recipe", "arrow", "rim");

export const MACHINES: ModelTable = [
  [/^dropper$/, dropper],
  [/^dispenser$/, dispenser],
  [/^observer$/, observer],
  [/^crafter$/, crafter],
  [/^(furnace|blast_furnace|smoker)$/, furnace],
  [/^(sticky_)?piston$/, piston],
  [/^piston_head$/, pistonHead],
  [/^redstone_lamp$/, lamp],
  [/copper_bulb$/, bulb],
  [/^(slime|honey)_block$/, jelly],
  [/^(carved_pumpkin|jack_o_lantern)$/, carvedPumpkin],
  [/command_block$/, commandBlock],
  [
    /^note_block$/,
    ({ powered }, material) => cube(material, allOver(powered === "true" ? "noteLive" : "note")),
  ],
  [
    /^target$/,
    ({ power }, material) => cube(material, allOver(power === "0" ? "rings" : "ringsLive")),
  ],
  [/^redstone_block$/, (_, material) => cube(material, allOver("bolt"))],
  [/^jukebox$/, (_, material) => cube(material, { ...onSides("frame"), up: "record" })],
  [/^crafting_table$/, (_, material) => cube(material, { ...onSides("frame"), up: "recipe" })],
  [/^tnt$/, (_, material) => cube(material, onSides("band"))],
];
