/** Coordinates as users type them, or paste them from the game, a command or a chat. */

import type { Triple } from "../net/protocol";

export interface Coordinates {
  x: number;
  /** Null if only x and z were given. */
  y: number | null;
  z: number;
}

/** What is wrong with the text, as a sentence for the user. */
export class CoordinatesError extends Error {}

const LENGTH_MAX = 2000;
const NUMBER = String.raw`[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?`;
const COORDINATE = new RegExp(`^(~?)(?:(${NUMBER})[df]?)?$`);
const LABELLED = new RegExp(String.raw`\b([xyz])\s*[=:]?\s*(${NUMBER})`, "g");
const SEPARATORS = /[\s,;:/|=()[\]{}"]+/;
const CHUNK = 16;

/** `~` stands for `here`. Throws a `CoordinatesError`. */
export function readCoordinates(typed: string, here: Triple): Coordinates {
  if (typed.length > LENGTH_MAX) throw new CoordinatesError("That is too long for coordinates.");
  const plain = typed.toLowerCase().normalize("NFKC").replace(/[−–—]/g, "-");
  // A selector's numbers are not the place.
  const text = withPlainNumbers(plain.replace(/@\w\[[^\]]*\]/g, "@"));
  if (text.includes("^")) {
    throw new CoordinatesError("A ^ depends on where a player looks. Give x, y and z instead.");
  }
  const words = labelled(text) ?? firstNumbers(text);
  if (words.length < 2 || words.length > 3) {
    const found = words.length ? `This has ${words.length}.` : "This has none.";
    throw new CoordinatesError(`Give two or three numbers: x y z, or x z. ${found}`);
  }
  const [x, y, z] = (words.length === 2 ? [words[0], "~", words[1]] : words).map((word, axis) => {
    const [, relative, number] = COORDINATE.exec(word) ?? [];
    return relative && !number && axis === 1
      ? null
      : Number(number ?? 0) + (relative ? here[axis] : 0);
  }) as [number, number | null, number];
  if (!/^\s*chunk\b/.test(text)) return { x, y, z };
  return { x: CHUNK * (x + 0.5), y: null, z: CHUNK * (z + 0.5) };
}

/** A comma between digits belongs to the number where spaces or slashes part the numbers. */
function withPlainNumbers(text: string): string {
  const inNumbers = /\d,\d/.test(text) && /\d(\s+|\s*[/;]\s*|,\s+)(?:[xyz]\W*)?[-+~]?\d/.test(text);
  if (!inNumbers) return text;
  const marksThousands = !/\d,(?!\d{3}(?!\d))\d/.test(text);
  if (marksThousands) return text.replace(/(?<=\d),(?=\d)/g, "");
  return /\d\s*[/;]/.test(text) ? text.replace(/(?<=\d),(?=\d)/g, ".") : text;
}

/** Such as `x=8 z=-3` or `X: 8, Y: 64, Z: -3`, in any order. */
function labelled(text: string): string[] | null {
  const found = new Map([...text.matchAll(LABELLED)].map(([, axis, number]) => [axis, number]));
  if (!found.has("x") || !found.has("z")) return null;
  return ["x", "y", "z"].flatMap((axis) => found.get(axis) ?? []);
}

function firstNumbers(text: string): string[] {
  // What follows the numbers in brackets is a remark, such as F3's place within the chunk.
  const bare = text.replace(/(?<=\d[\s\])]*)[[(].*/s, "");
  const runs: string[][] = [[]];
  for (const word of bare.split(SEPARATORS).filter(Boolean)) {
    if (COORDINATE.test(word)) runs[runs.length - 1].push(word);
    else runs.push([]);
  }
  const numbers = runs.find((run) => run.length > 1) ?? runs.flat().slice(0, 1);
  const hasRotation = /\b(tp|teleport)\b/.test(bare) && numbers.length === 5;
  return hasRotation ? numbers.slice(0, 3) : numbers;
}
