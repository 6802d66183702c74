/** The drawings on the faces of blocks. They explain a part, and do not imitate the game's. */

import { DataArrayTexture, LinearFilter, LinearMipmapLinearFilter } from "three";

const TEXELS = 64;
const GRID = 16;

/** Colours and SVG paths on a grid of 16, painted in order. A path within a path is a hole. */
type Drawing = [colour: string, path: string][];

const [INK, SHADOW, CHALK, RED, DIM_RED] = ["#1e2026", "#0006", "#f4f6f8", "#ff3524", "#5e211d"];
const [FLAME, GOLD] = ["#ff9a26", "#ffe58a"];

const rect = (x: number, y: number, width: number, height: number) =>
  `M${x} ${y}h${width}v${height}h${-width}z`;
const square = (side: number) => rect(8 - side / 2, 8 - side / 2, side, side);
const frame = (width: number) => square(16) + square(16 - 2 * width);
const disc = (radius: number, x = 8, y = 8) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0` +
  `a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;
/** Squares in rows and columns that start at these places. */
const grid = (starts: number[], side: number) =>
  starts.flatMap((x) => starts.map((y) => rect(x, y, side, side))).join("");

const RIM: Drawing[number] = ["#0003", frame(0.6)];
const ARROW = "M8 2.5l4.5 5h-3v6h-3v-6h-3z";
const ARROW_BACK = "M8 13.5l4.5 -5h-3v-6h-3v6h-3z";
const DOUBLE_ARROW = "M8 2.5l4.5 4v2.6l-4.5 -4l-4.5 4v-2.6zM8 7l4.5 4v2.6l-4.5 -4l-4.5 4v-2.6z";
const OVEN = "M3 14v-4a5 4.5 0 0 1 10 0v4z";
const NOTE = "M7.4 3l5 1.5v2.3l-3.6 -1.1v5.3a2.4 2.1 0 1 1 -1.4 -1.9z";
const GRIN = "M3 7l2 -3l2 3zM9 7l2 -3l2 3zM3 9.5h10l-2.5 3.5h-5z";

const DRAWINGS = {
  none: [],
  rim: [RIM],
  frame: [[SHADOW, frame(1.2)]],
  arrow: [RIM, [CHALK, ARROW]],
  arrowLive: [RIM, [RED, ARROW]],
  doubleArrow: [RIM, [CHALK, DOUBLE_ARROW]],
  doubleArrowLive: [RIM, [RED, DOUBLE_ARROW]],
  arrowBack: [RIM, ["#8fd8ea", ARROW_BACK]],
  arrowBackLive: [RIM, [RED, ARROW_BACK]],
  spoutAhead: [[GOLD, "M8 4l6.5 4h-4.5v4h-4v-4h-4.5z"]],
  spoutBelow: [[GOLD, "M5.5 3.5h5l-2.5 9z"]],
  squareMouth: [RIM, [CHALK, square(9)], [INK, square(7)]],
  roundMouth: [RIM, [CHALK, disc(5)], [INK, disc(4)]],
  eye: [RIM, [CHALK, "M1.5 8q6.5 -8 13 0q-6.5 8 -13 0z"], ["#2a9fc4", disc(3)], [INK, disc(1.5)]],
  output: [RIM, [INK, disc(3.6)], [DIM_RED, disc(2.6)]],
  outputLive: [RIM, [INK, disc(3.6)], [RED, disc(2.6)]],
  oven: [RIM, [INK, OVEN + rect(3, 2, 10, 1.4)]],
  ovenLit: [RIM, [INK, rect(3, 2, 10, 1.4)], [FLAME, OVEN], [GOLD, "M5 14l3 -6l3 6z"]],
  recipe: [RIM, ["#3b2d22", grid([2.5, 6.5, 10.5], 3)]],
  recipeLive: [RIM, [RED, grid([2.5, 6.5, 10.5], 3)]],
  glue: [RIM, ["#3f9c3a", disc(6.2)], ["#8fe070", disc(5.2)]],
  bolts: [RIM, [SHADOW, grid([1.6, 12.6], 1.8)]],
  hoops: [["#33363d", rect(0, 2.5, 16, 1.5) + rect(0, 12, 16, 1.5)]],
  lid: [
    ["#33363d", disc(7.2) + disc(6)],
    [CHALK, disc(1.2)],
  ],
  lidOpen: [[INK, disc(7.2)]],
  shell: [RIM, ["#0008", "M0 7h4v3h8v-3h4v1h-3v3h-10v-3h-3z"]],
  note: [
    [SHADOW, frame(1.2)],
    ["#f3dfb6", NOTE],
  ],
  noteLive: [
    [SHADOW, frame(1.2)],
    [RED, NOTE],
  ],
  record: [RIM, [INK, disc(6)], [GOLD, disc(1.8)]],
  rings: [RIM, ["#b0352c", disc(6.5) + disc(4.5) + disc(2.3)]],
  ringsLive: [RIM, [RED, disc(6.5) + disc(4.5) + disc(2.3)]],
  panes: [["#3a2a1e", square(16) + grid([1.5, 8.5], 6)]],
  bulb: [RIM, ["#3a2a26", disc(5)]],
  bulbLit: [RIM, [FLAME, disc(5.6)], ["#fff3c4", disc(4.4)]],
  bolt: [RIM, ["#ffb3a0", "M9.5 2l-5.5 7h3.3l-.8 5l5.5 -7h-3.3z"]],
  grin: [["#4a2508", GRIN]],
  grinLit: [[GOLD, GRIN]],
  lattice: [RIM, ["#0008", grid([2.5, 9], 4.5)]],
  panel: [RIM, ["#0003", square(10)]],
  writing: [["#0009", rect(2.5, 3.5, 11, 1.4) + rect(4, 7.3, 8, 1.4) + rect(3, 11, 10, 1.4)]],
  band: [
    [CHALK, rect(0, 5.5, 16, 5)],
    [INK, "M8 6l2.2 4h-4.4z"],
  ],
  pointer: [RIM, [INK, "M8 .8l4 3.6h-8z"]],
  pointerLive: [RIM, [RED, "M8 .8l4 3.6h-8z"]],
  web: [
    [CHALK, disc(7) + disc(6.5) + disc(4) + disc(3.5)],
    [CHALK, rect(7.75, 0, 0.5, 16) + rect(0, 7.75, 16, 0.5)],
  ],
  minus: [[CHALK, rect(2, 6, 12, 4)]],
  atLeast: [[CHALK, "M3 1l11 4.5l-11 4.5v-2.6l5 -1.9l-5 -1.9zM3 12h11v2.6h-11z"]],
} satisfies Record<string, Drawing>;

const NUMBERS = 16;

/** A drawing's name, or a number from 0 to 15 to be written. */
export type Emblem = keyof typeof DRAWINGS | number;

const NAMES = Object.keys(DRAWINGS);

export function emblemLayer(emblem: Emblem): number {
  return typeof emblem === "number" ? NAMES.length + emblem : NAMES.indexOf(emblem);
}

/** Whether it shines in the shade, as a flame or a signal does. */
export function emblemGlows(emblem: Emblem): boolean {
  return typeof emblem === "string" && /(Lit|Live)$/.test(emblem);
}

/** A layer for each emblem, with its colours multiplied by their opacity. */
export function paintEmblems(): DataArrayTexture {
  const layers = NAMES.length + NUMBERS;
  const canvas = Object.assign(document.createElement("canvas"), {
    width: TEXELS,
    height: TEXELS * layers,
  });
  const pen = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  pen.scale(TEXELS / GRID, TEXELS / GRID);
  for (const drawing of Object.values<Drawing>(DRAWINGS)) {
    for (const [colour, path] of drawing) {
      pen.fillStyle = colour;
      pen.fill(new Path2D(path), "evenodd");
    }
    pen.translate(0, GRID);
  }
  Object.assign(pen, { fillStyle: CHALK, font: "bold 15px sans-serif", textAlign: "center" });
  for (let number = 0; number < NUMBERS; number++) {
    pen.fillText(String(number), 8, GRID * number + 13.4, 14);
  }
  const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
  for (let index = 0; index < data.length; index++) {
    if (index % 4 < 3) data[index] *= data[index | 3] / 255;
  }
  const texture = new DataArrayTexture(new Uint8Array(data.buffer), TEXELS, TEXELS, layers);
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.anisotropy = 4;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
