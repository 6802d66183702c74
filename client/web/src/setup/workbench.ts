import { Group, Vector3 } from "three";
import type { Pixel } from "../control/aim";
import type { Layer } from "../scene/stage";
import { Signal } from "../signal";
import type { Viewer } from "../viewer";

const BURST = { reach: 2.5, height: 3, speed: 0.08 };

export type Tool = "burst";

/** The tools that put something into the world where the user clicks. */
export class Workbench implements Layer {
  readonly object = new Group();
  tool: Tool | null = null;
  burst = { items: "", entities: 0 };
  readonly changed = new Signal();

  constructor(private readonly viewer: Viewer) {}

  pickUp(tool: Tool | null): void {
    this.tool = tool;
    this.viewer.stage.canvas.classList.toggle("aiming", tool !== null);
    this.changed.send();
  }

  click(pixel: Pixel): void {
    const point = this.viewer.aim.groundAt(pixel);
    if (!point) return;
    const { reach, height, speed } = BURST;
    const corners = [new Vector3(-reach, height, -reach), new Vector3(reach, 2 * height, reach)];
    const box = corners
      .flatMap((corner) => corner.add(point).toArray())
      .map((part) => part.toFixed(2));
    const { items, entities } = this.burst;
    this.viewer.connection.act(`scatter ${items} ${entities} ${box.join(" ")} speed=${speed}`);
  }

  update(): boolean {
    if (this.tool && !this.viewer.connection.canChange) this.pickUp(null);
    return false;
  }
}
