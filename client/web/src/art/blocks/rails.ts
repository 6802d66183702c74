import { Matrix4 } from "three";
import type { BlockState } from "../../net/protocol";
import type { Colour } from "../colours";
import {
  facing,
  type Model,
  type ModelTable,
  type Part,
  part,
  posed,
  post,
  turned,
} from "../parts";
import { signalLight } from "./wiring";

const STEPS: Record<string, [x: number, z: number]> = {
  north: [0, -1],
  south: [0, 1],
  west: [-1, 0],
  east: [1, 0],
};
const OPPOSITES: Record<string, string> = {
  north: "south",
  south: "north",
  west: "east",
  east: "west",
};
/** The side to which the model of the curve from north to west is turned. */
const CURVES: Record<string, string> = {
  north_west: "north",
  south_west: "west",
  south_east: "south",
  north_east: "east",
};
const CURVE_PIECES = 3;
const BARS_AT = [3.5, 12.5];
const TIMBER = 0x7a5634;
const BAR_COLOURS: Record<string, Colour> = { powered_rail: 0xf2c23d, activator_rail: 0x5a86d6 };
const IRON = 0xc3c8d0;
// It lifts the north end of a flat model by one block.
const SLOPE = new Matrix4().set(1, 0, 0, 0, 0, 1, -1, 1, 0, 0, 1, 0, 0, 0, 0, 1);

/** The steps in x and z from a rail's middle to its two ends. A slope rises towards the second. */
export function trackOf({ block, properties }: BlockState) {
  if (!/^minecraft:(\w+_)?rail$/.test(block)) return null;
  const [first, second] = properties.shape.split("_");
  const rises = first === "ascending";
  return { from: STEPS[rises ? OPPOSITES[second] : first], to: STEPS[second], rises };
}

function sleeper(z: number): Part {
  return part([1.5, 0, z - 1.2, 14.5, 0.6, z + 1.2], TIMBER);
}

function bar(x: number, north: number, south: number, colour: Colour): Part {
  return part([x - 0.7, 0, north, x + 0.7, 1.3, south], colour);
}

/** Short straight pieces, fanned out around the north-west corner. */
function curve(): Part[] {
  const degrees = 90 / CURVE_PIECES;
  const bars = BARS_AT.map((x) => {
    const half = x * Math.tan((degrees * Math.PI) / 360);
    return bar(x, -half, half, IRON);
  });
  return Array.from({ length: CURVE_PIECES }, (_, piece) =>
    turned([sleeper(0), ...bars], "Y", -degrees * (piece + 0.5), [0, 0, 0]),
  ).flat();
}

const rail: Model = ({ shape, powered }, _, name) => {
  if (shape in CURVES) return facing(CURVES[shape], curve());
  const parts = [
    ...[2.7, 8, 13.3].map(sleeper),
    ...BARS_AT.map((x) => bar(x, 0, 16, BAR_COLOURS[name] ?? IRON)),
  ];
  const light = signalLight(powered === "true");
  if (name === "detector_rail") parts.push(part(post(6, 0, 1.1), light));
  else if (powered) parts.push(part([7, 0, 0, 9, 0.9, 16], light));
  const [first, second] = shape.split("_");
  return facing(second, first === "ascending" ? posed(parts, SLOPE) : parts);
};

export const RAILS: ModelTable = [[/^(\w+_)?rail$/, rail]];
