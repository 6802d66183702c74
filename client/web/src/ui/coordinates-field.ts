import { type Coordinates, CoordinatesError, readCoordinates } from "../control/coordinates";
import { leaveControl } from "../control/keys";
import type { Viewer } from "../viewer";
import { element, whole, write } from "./dom";

/** A field that flies the camera to the coordinates that are typed or pasted into it. */
export class CoordinatesField {
  readonly input = element("input", {
    type: "text",
    ariaLabel: "Coordinates",
    placeholder: "x y z, x z or a /tp line",
    autocomplete: "off",
    autocapitalize: "off",
    enterKeyHint: "go",
    spellcheck: false,
    oninput: () => this.say(""),
  });
  private readonly problem = element("p", { className: "failed", role: "alert" });
  readonly element = element(
    "form",
    {
      className: "coordinates",
      onsubmit: (event) => {
        event.preventDefault();
        this.go();
      },
    },
    this.input,
    element("button", { className: "primary" }, "Go"),
    this.problem,
  );

  constructor(private readonly viewer: Viewer) {
    viewer.travel.landed.listen((onBlocks) => {
      if (!onBlocks) this.say("The world has no blocks at that x and z.");
    });
  }

  private go(): void {
    const { rig, travel } = this.viewer;
    try {
      const coordinates = readCoordinates(this.input.value, rig.target.toArray());
      this.checkInWorld(coordinates);
      travel.toCoordinates(coordinates);
      this.say("");
      leaveControl();
    } catch (error) {
      if (!(error instanceof CoordinatesError)) throw error;
      this.say(error.message);
    }
  }

  private checkInWorld({ x, y, z }: Coordinates): void {
    const { border, y_min: bottom, y_max: top } = this.viewer.mirror.welcome.world;
    if (Math.max(Math.abs(x), Math.abs(z)) > border) {
      throw new CoordinatesError(`That is beyond the world's border, at ${whole(border)}.`);
    }
    if (y !== null && (y < bottom || y > top + 1)) {
      throw new CoordinatesError(`y is ${y} here, but the world spans ${bottom} to ${top}.`);
    }
  }

  private say(problem: string): void {
    write(this.problem, problem);
    this.input.ariaInvalid = String(problem !== "");
  }
}
