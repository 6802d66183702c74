/** What models are made of, and the ways to turn them. */

import { MathUtils, Matrix4 } from "three";
import type { Box } from "../net/protocol";
import type { Colour } from "./colours";
import type { Emblem } from "./emblems";
import { type BlockMaterial, blockMaterial } from "./materials";

export type Side = "up" | "down" | "west" | "east" | "north" | "south";
export type Properties = Record<string, string>;

/** A box of a model. A model stands in the unit cube, and faces north until it is turned. */
export interface Part extends BlockMaterial {
  box: Box;
  /** Each is stretched over its side. Those on the top and the bottom point north. */
  emblems?: Partial<Record<Side, Emblem>>;
  /** The emblems on the west and the east point north too, and not up. */
  lengthwise?: boolean;
  /** The sides that other parts cover. */
  covered?: Side[];
  pose?: Matrix4;
}

export type Model = (properties: Properties, material: BlockMaterial, name: string) => Part[];
/** The first row whose pattern matches a block's name counts. */
export type ModelTable = [names: RegExp, model: Model][];

export const CUBE: Box = [0, 0, 0, 16, 16, 16];
export const COMPASS = ["north", "west", "south", "east"] as const;

/** A part whose box is given in sixteenths of a block. */
export function part(box: Box, look: Colour | BlockMaterial, more: Partial<Part> = {}): Part {
  const material = typeof look === "number" ? blockMaterial("plain", look) : look;
  return { ...material, box: box.map((edge) => edge / 16) as Box, ...more };
}

/** An upright box with a square base. */
export function post(width: number, low: number, high: number, x = 8, z = 8): Box {
  return [x - width / 2, low, z - width / 2, x + width / 2, high, z + width / 2];
}

export const WALL_SIDES: Side[] = ["north", "south", "west", "east"];

/** Four walls along the edges of the cell, in the order of WALL_SIDES. */
export function walls(thickness: number, low: number, high: number, look: Colour | BlockMaterial) {
  const far = 16 - thickness;
  const covered: Side[] = ["north", "south"];
  return [
    part([0, low, 0, 16, high, thickness], look),
    part([0, low, far, 16, high, 16], look),
    part([0, low, thickness, thickness, high, far], look, { covered }),
    part([far, low, thickness, 16, high, far], look, { covered }),
  ];
}

export function onSides(emblem: Emblem): Part["emblems"] {
  return { north: emblem, south: emblem, west: emblem, east: emblem };
}

export function allOver(emblem: Emblem): Part["emblems"] {
  return { ...onSides(emblem), up: emblem, down: emblem };
}

/** Around a north-south axis. */
export function alongLength(emblem: Emblem): Part["emblems"] {
  return { up: emblem, down: emblem, west: emblem, east: emblem };
}

export function posed(parts: Part[], pose: Matrix4): Part[] {
  return parts.map((one) => ({ ...one, pose: one.pose ? pose.clone().multiply(one.pose) : pose }));
}

/** Anticlockwise as seen from the axis's positive end, about a pivot in sixteenths. */
export function turned(parts: Part[], axis: "X" | "Y" | "Z", degrees: number, pivot = [8, 8, 8]) {
  const [x, y, z] = pivot.map((place) => place / 16);
  const pose = new Matrix4()
    .makeTranslation(x, y, z)
    .multiply(new Matrix4()[`makeRotation${axis}`](MathUtils.degToRad(degrees)))
    .multiply(new Matrix4().makeTranslation(-x, -y, -z));
  return posed(parts, pose);
}

/** Turns a model's north to a side. */
export function facing(side: string, parts: Part[]): Part[] {
  if (side === "up" || side === "down") return turned(parts, "X", side === "up" ? 90 : -90);
  return turned(parts, "Y", 90 * (COMPASS as readonly string[]).indexOf(side));
}

/** Turns a model's top to a side. */
export function upright(side: string, parts: Part[]): Part[] {
  return facing(side, turned(parts, "X", -90));
}

/** Puts a model that stands on the floor where a lever's or a button's states say. */
export function mounted({ face, facing: side }: Properties, parts: Part[]): Part[] {
  if (face === "wall") return upright(side, parts);
  return facing(side, face === "ceiling" ? turned(parts, "Z", 180) : parts);
}
