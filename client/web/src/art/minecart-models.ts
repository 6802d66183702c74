import { Matrix4 } from "three";
import type { Colour } from "./colours";
import { onSides, type Part, part, posed, post, turned, walls } from "./parts";

const IRON = 0x8d939e;
const DARK = 0x33363d;

/** Walls around the middle of the cell, this many sixteenths long and wide. */
function tub(length: number, width: number, low: number, high: number, colour: Colour): Part[] {
  const pose = new Matrix4().makeScale(length / 16, 1, width / 16);
  pose.setPosition(0.5 - length / 32, 0, 0.5 - width / 32);
  return posed(walls(1.3, low, high, colour), pose);
}

/** Three squares, turned against each other, make it round enough. */
function wheel(x: number, z: number): Part[] {
  const square = part([x - 1.5, 0.8, z - 0.8, x + 1.5, 3.8, z + 0.8], DARK);
  return [0, 30, 60].flatMap((degrees) => turned([square], "Z", degrees, [x, 2.3, z]));
}

const WAGON = [
  part([0.8, 2, 3.6, 15.2, 3.2, 12.4], 0x5d626c),
  ...tub(15.7, 11, 3.2, 9.5, IRON),
  ...[3.5, 12.5].flatMap((x) => [...wheel(x, 2.9), ...wheel(x, 13.1)]),
];
const LOADS: Record<string, Part[]> = {
  "minecraft:hopper_minecart": [part(post(8, 3.2, 9.7), DARK), ...tub(10, 10, 9.7, 13, 0x555b66)],
  "minecraft:chest_minecart": [
    part(post(9, 3.2, 10.5), 0xbd8840),
    part(post(8.8, 10.5, 11), DARK),
    part(post(9, 11, 13.8), 0xcf9a4e),
  ],
  "minecraft:furnace_minecart": [
    part(post(9, 3.2, 13.8), 0x74787f, { emblems: onSides("oven") }),
    part(post(2.6, 13.8, 16), DARK),
  ],
  "minecraft:tnt_minecart": [part(post(9, 3.2, 14), 0xd6352b, { emblems: onSides("band") })],
};

/** It stands in the middle of the unit cube's floor, and runs along x. */
export function minecartModel(type: string): Part[] {
  return [...WAGON, ...(Object.hasOwn(LOADS, type) ? LOADS[type] : [])];
}
