/** Numbers as people type them. */

// Such as 10,000 or 10 000: one separator throughout, and three digits after each.
const GROUPED = /^[+-]?[1-9]\d{0,2}([,_'’\s])\d{3}(\1\d{3})*(\.\d+)?$/;
const GROUPED_BY_POINTS = /^[+-]?[1-9]\d{0,2}(\.\d{3})+$/;
const DECIMAL_COMMA = /^[+-]?\d*,\d+$/;

/** A number that could be read in two ways, or in none. */
export class SpellingError extends Error {}

/** Without what parts its thousands. Only commas and points are checked here. */
export function readNumber(text: string, whole: boolean): string {
  const grouped = GROUPED.exec(text);
  if (grouped) return text.replaceAll(grouped[1], "");
  if (whole && GROUPED_BY_POINTS.test(text)) {
    const digits = text.replaceAll(".", "");
    throw new SpellingError(`In ${text} the point would start a fraction. Did you mean ${digits}?`);
  }
  if (!text.includes(",")) return text;
  if (whole || !DECIMAL_COMMA.test(text)) {
    const wanted = whole ? "a whole number" : "a number";
    throw new SpellingError(`${text} is not ${wanted}. A comma parts thousands, as in 10,000.`);
  }
  const fraction = text.replace(",", ".");
  throw new SpellingError(
    `A comma parts thousands, so ${text} is unclear. Did you mean ${fraction}?`,
  );
}
