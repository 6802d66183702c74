import { drawing } from "./dom";

const POINTS = 150;
const HEIGHT = 40;

/** Lines over the latest samples, on one scale from zero. Each takes its colour from its class. */
export class Plot {
  readonly element: SVGElement;
  private samples: number[][] = [];
  private readonly paths: { area: SVGElement; line: SVGElement }[];

  constructor(
    title: string,
    classes: string[],
    private readonly scale: (value: number) => number = (value) => value,
  ) {
    this.paths = classes.map((name) => ({
      area: drawing("path", { class: `area ${name}` }),
      line: drawing("path", { class: `line ${name}` }),
    }));
    this.element = drawing(
      "svg",
      { class: "plot", viewBox: `0 0 ${POINTS} ${HEIGHT}`, preserveAspectRatio: "none" },
      drawing("title", {}, new Text(title)),
      ...this.paths.flatMap(({ area, line }) => [area, line]),
    );
  }

  clear(): void {
    this.samples = [];
  }

  add(...values: number[]): void {
    if (this.samples.push(values.map(this.scale)) > POINTS) this.samples.shift();
    const samples = this.samples.length > 1 ? this.samples : [this.samples[0], this.samples[0]];
    const top = 1.12 * Math.max(...samples.flat()) || 1;
    for (const [series, { area, line }] of this.paths.entries()) {
      const points = samples.map((sample, index) => {
        const x = (POINTS * index) / (samples.length - 1);
        return `${x.toFixed(1)} ${(HEIGHT * (1 - sample[series] / top)).toFixed(1)}`;
      });
      line.setAttribute("d", `M${points.join("L")}`);
      area.setAttribute("d", `M0 ${HEIGHT}L${points.join("L")}V${HEIGHT}z`);
    }
  }
}
