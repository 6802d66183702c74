import { type Box3, BoxGeometry, Group, Mesh, MeshBasicMaterial, Vector3 } from "three";
import { boxOf } from "../control/choice-box";
import type { Choice } from "../control/selection";
import type { Status } from "../net/protocol";
import { ITEM_SIZE } from "../net/protocol";
import type { Viewer } from "../viewer";
import { extend } from "./shading";
import { type Layer, Order } from "./stage";

const COLOURS = [0xffffff, 0x7ff0ff];

/** Two items can merge if the box of one, grown to this size, overlaps the other's own. */
export function mergeBoxSize({ merge_reach: [radius, height] }: Status): Vector3 {
  return new Vector3(radius, height, radius).multiplyScalar(2).addScalar(ITEM_SIZE);
}

/** A tinted box with edges two pixels wide. */
function outline(color: number): Mesh<BoxGeometry, MeshBasicMaterial> {
  const material = new MeshBasicMaterial({ color, transparent: true, depthWrite: false });
  extend(material, {
    shared: "varying vec2 vFace;",
    vertex: { begin_vertex: "vFace = uv;" },
    fragment: {
      color_fragment: `
        vec2 pixels = (0.5 - abs(vFace - 0.5)) / fwidth(vFace);
        diffuseColor.a = mix(1.0, 0.2, smoothstep(1.0, 2.0, min(pixels.x, pixels.y)));`,
    },
  });
  return Object.assign(new Mesh(new BoxGeometry(), material), { renderOrder: Order.marks });
}

/** Outlines what is selected: for an item, its merge box. */
export class Highlights implements Layer {
  private readonly outlines = COLOURS.map(outline);
  readonly object = new Group().add(...this.outlines);
  private drawn = "";

  constructor(private readonly viewer: Viewer) {}

  update(): boolean {
    const { choices } = this.viewer.selection;
    const boxes = choices.map((choice) => this.outlineOf(choice));
    const drawn = JSON.stringify(boxes);
    if (drawn === this.drawn) return false;
    this.drawn = drawn;
    for (const [index, mesh] of this.outlines.entries()) {
      const box = boxes[index]?.expandByScalar(0.005);
      mesh.visible = Boolean(box);
      // A block may have been reached inside a machine, by its coordinates or by the keyboard.
      mesh.material.depthTest = choices[index]?.type !== "block";
      box?.getCenter(mesh.position);
      box?.getSize(mesh.scale);
    }
    return true;
  }

  private outlineOf(choice: Choice): Box3 | null {
    const box = boxOf(this.viewer, choice);
    if (!box || choice.type !== "item") return box;
    const size = mergeBoxSize(this.viewer.mirror.status);
    return box.setFromCenterAndSize(box.getCenter(new Vector3()), size);
  }
}
