import { Color } from "three";

/** Colours are sRGB, as 0xRRGGBB. */
export type Colour = number;

export const DYES: Record<string, Colour> = {
  light_blue: 0x63bdea,
  light_gray: 0xa9adb0,
  white: 0xf1f2ee,
  orange: 0xf58a2e,
  magenta: 0xd25cc6,
  yellow: 0xf8d13f,
  lime: 0x93d63a,
  pink: 0xf59bb8,
  gray: 0x5b6166,
  cyan: 0x23a3ab,
  purple: 0x8c4bc4,
  blue: 0x3f5cc9,
  brown: 0x84573a,
  green: 0x55862f,
  red: 0xd2453c,
  black: 0x292a31,
};

/** Planks, then bark. */
export const WOODS: Record<string, [Colour, Colour]> = {
  dark_oak: [0x5c3f28, 0x43301f],
  pale_oak: [0xe8dcd6, 0x756a64],
  oak: [0xc79b5d, 0x8a6238],
  spruce: [0x8a6540, 0x523a25],
  birch: [0xe2cc96, 0xe4e1d6],
  jungle: [0xb9825c, 0x6d562b],
  acacia: [0xc46a3b, 0x756d62],
  mangrove: [0x8c4038, 0x5f4730],
  cherry: [0xecbcb6, 0x4a2c38],
  bamboo: [0xd3bd5c, 0x8ca03f],
  crimson: [0x863d59, 0x70262c],
  warped: [0x348580, 0x454166],
};

/** An id without its namespace. */
export function withoutNamespace(id: string): string {
  return id.slice(id.indexOf(":") + 1);
}

/** The entry of a table that a name starts with, as `lime_wool` starts with `lime`. */
export function byPrefix<Value>(table: Record<string, Value>, name: string): Value | undefined {
  return Object.entries(table).find(([prefix]) => name.startsWith(`${prefix}_`))?.[1];
}

/** The first row of a table whose pattern a name matches. */
export function byPattern<Row extends [RegExp, ...unknown[]]>(rows: Row[], name: string) {
  return rows.find(([pattern]) => pattern.test(name));
}

/** From 0 up to 1, always the same for the same whole numbers. */
export function scatter(...numbers: number[]): number {
  let mixed = 0x9e3779b9;
  for (const number of numbers) {
    mixed = Math.imul(mixed ^ number, 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
    mixed ^= mixed >>> 13;
  }
  return (mixed >>> 0) / 2 ** 32;
}

export function scatterText(text: string, salt = 0): number {
  return scatter(salt, ...Array.from(text, (letter) => letter.charCodeAt(0)));
}

/** A colour from the hash of a name, for blocks and items that we have no art for. */
export function hashedColour(name: string, saturation: number): Colour {
  return new Color().setHSL(scatterText(name), saturation, 0.56, "srgb").getHex();
}

export function shade(colour: Colour, factor: number): Colour {
  const channel = (shift: number) => Math.min(255, ((colour >> shift) & 255) * factor) << shift;
  return channel(16) | channel(8) | channel(0);
}

export function css(colour: Colour): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}
