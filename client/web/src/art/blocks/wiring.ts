/** What makes and carries a signal: dust, diodes, torches and switches. */

import { Color } from "three";
import { type Colour, shade } from "../colours";
import { blockMaterial } from "../materials";
import {
  COMPASS,
  facing,
  type Model,
  type ModelTable,
  mounted,
  type Part,
  part,
  post,
  turned,
} from "../parts";

const LIVE = 0xff3524;
const DEAD = 0x5e211d;
const WEAKEST = 0xa8261c;
export const LOCKED = 0x8f63dc;
const SIGNAL_MAX = 15;
const STICK = 0x9a7040;
const SLATE = 0x3a3e47;
const STRING = 0xe9e6da;

/** The look of a piece that shows whether there is a signal. */
export function signalLight(on: boolean) {
  return { ...blockMaterial("plain", on ? LIVE : DEAD), glows: on };
}

function glowing(colour: Colour) {
  return { ...blockMaterial("plain", colour), glows: true };
}

const dust: Model = (properties) => {
  const power = Number(properties.power);
  const colour = new Color(WEAKEST).lerp(new Color(LIVE), power / SIGNAL_MAX).getHex();
  const look = power ? glowing(colour) : signalLight(false);
  const line = part([6.5, 0, 0, 9.5, 0.6, 5], look, { covered: ["north", "south"] });
  const climb = part([6.5, 0.6, 0, 9.5, 16.6, 0.6], look);
  const links = COMPASS.filter((side) => properties[side] !== "none").flatMap((side) =>
    facing(side, properties[side] === "up" ? [line, climb] : [line]),
  );
  return [part(post(6, 0, 0.6), look, { emblems: { up: power || "none" } }), ...links];
};

/** A diode's `facing` is the side of its input, and these models have their output to the north. */
function diode(input: string, powered: boolean, colour: Colour, fittings: Part[]): Part[] {
  const base = part([0, 0, 0, 16, 2, 16], colour, {
    emblems: { up: powered ? "pointerLive" : "pointer" },
  });
  return facing(input, turned([base, ...fittings], "Y", 180));
}

/** A bar for each step of its delay. */
const repeater: Model = ({ facing: input, delay, locked, powered }) => {
  const on = powered === "true";
  const bars = Array.from({ length: Number(delay) }, (_, step) =>
    part([4.5, 2, 5.4 + 2.6 * step, 11.5, 4, 7 + 2.6 * step], signalLight(on), {
      covered: ["down"],
    }),
  );
  const lock = [
    part([0.5, 4.5, 7, 15.5, 6.5, 10], LOCKED),
    ...[0.5, 13].map((x) => part([x, 2, 7, x + 2.5, 4.5, 10], SLATE)),
  ];
  return diode(input, on, 0xd2d4d8, locked === "true" ? [...bars, ...lock] : bars);
};

/** A sign for its mode, between its side inputs. */
const comparator: Model = ({ facing: input, mode, powered }) => {
  const [on, subtracts] = [powered === "true", mode === "subtract"];
  return diode(input, on, 0xe6d9bd, [
    part([4.5, 2, 6, 11.5, 4, 13], subtracts ? 0x2f6fd0 : SLATE, {
      emblems: { up: subtracts ? "minus" : "atLeast" },
      covered: ["down"],
    }),
    ...[2.2, 13.8].map((x) =>
      part(post(2.4, 2, 6, x, 9.5), signalLight(on), { covered: ["down"] }),
    ),
  ]);
};

const torch: Model = ({ facing: side, lit }, _, name) => {
  const flame = name.startsWith("soul")
    ? 0x6fe3f5
    : name.startsWith("copper")
      ? 0x8cf0a0
      : 0xffd66b;
  const parts = [
    part(post(2, 0, 8), STICK, { covered: ["up"] }),
    part(post(3.4, 8, 11.4), lit ? signalLight(lit === "true") : glowing(flame)),
  ];
  if (!side) return parts;
  const atWall = parts.map((one) => ({ ...one, box: shifted(one, 3, 7.5) }));
  return facing(side, turned(atWall, "X", -25, [8, 3, 15.5]));
};

function shifted({ box }: Part, up: number, south: number) {
  return box.map((edge, index) => edge + [0, up, south][index % 3] / 16) as Part["box"];
}

const lever: Model = (properties) => {
  const on = properties.powered === "true";
  const handle = [part(post(1.6, 1, 9), STICK), part(post(3, 9, 12), signalLight(on))];
  return mounted(properties, [
    part([5, 0, 3.5, 11, 3, 12.5], 0x7b7f87),
    ...turned(handle, "X", on ? -40 : 40, [8, 1, 8]),
  ]);
};

const button: Model = (properties, material) => {
  const on = properties.powered === "true";
  return mounted(properties, [
    part([4.2, 0, 5.2, 11.8, 0.6, 10.8], on ? signalLight(true) : SLATE),
    part([5, 0.6, 6, 11, on ? 1.2 : 2.6, 10], material),
  ]);
};

const plate: Model = ({ powered, power }, material) => {
  const on = powered === "true" || Number(power) > 0;
  return [
    part(post(14.5, 0, 0.5), on ? signalLight(true) : SLATE),
    part(post(12.5, 0.5, on ? 0.8 : 1.4), material),
  ];
};

const tripwire: Model = (properties) => {
  const look = properties.powered === "true" ? signalLight(true) : STRING;
  const linked = COMPASS.filter((side) => properties[side] === "true");
  // String with one link, or none, still runs through its whole cell.
  const lone = /west|east/.test(linked[0]) ? ["west", "east"] : ["north", "south"];
  return (linked.length > 1 ? linked : lone).flatMap((side) =>
    facing(side, [part([7.6, 1.2, 0, 8.4, 2, 8], look)]),
  );
};

const tripwireHook: Model = ({ facing: side, attached, powered }) => {
  const arm = [
    part([7.2, 4.2, 9, 8.8, 5.8, 15], STICK),
    part([6.2, 4, 5.5, 9.8, 6, 9], signalLight(powered === "true")),
  ];
  const taut = attached === "true";
  return facing(side, [
    part([5.5, 1, 14, 10.5, 10, 16], shade(STICK, 1.25)),
    ...turned(arm, "X", taut ? -22 : 35, [8, 5, 15]),
    ...(taut ? [part([7.6, 1.2, 0, 8.4, 2, 7], STRING)] : []),
  ]);
};

const daylightDetector: Model = ({ inverted, power }) => [
  part([0, 0, 0, 16, 5, 16], 0x6b4c30),
  part(post(13, 5, 6), inverted === "true" ? 0x3b5486 : 0xc9a552, {
    emblems: { up: Number(power) },
  }),
];

export const WIRING: ModelTable = [
  [/^redstone_wire$/, dust],
  [/^repeater$/, repeater],
  [/^comparator$/, comparator],
  [/(^|_)torch$/, torch],
  [/^lever$/, lever],
  [/_button$/, button],
  [/_pressure_plate$/, plate],
  [/^tripwire$/, tripwire],
  [/^tripwire_hook$/, tripwireHook],
  [/^daylight_detector$/, daylightDetector],
];
