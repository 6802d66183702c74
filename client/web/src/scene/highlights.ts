import { Box3, BoxGeometry, Group, Mesh, MeshBasicMaterial, Vector3 } from "three";
import type { Choice, Selection } from "../control/selection";
import type { Mirror } from "../mirror/mirror";
import type { Status } from "../net/protocol";
import { PLAYER_HEIGHT, PLAYER_WIDTH, type Players } from "./players";
import { extend } from "./shading";
import { type Layer, Order } from "./stage";

const ITEM_SIZE = 0.25;
const COLOURS = [0xffffff, 0x7ff0ff];

/** Two items can merge if the box of one, grown to this size, overlaps the other's own. */
export function mergeBoxSize({ merge_reach: [radius, height] }: Status): Vector3 {
  return new Vector3(radius, height, radius).multiplyScalar(2).addScalar(ITEM_SIZE);
}

/** A tinted box with edges two pixels wide. */
function outline(color: number): Mesh {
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

  constructor(
    private readonly mirror: Mirror,
    private readonly selection: Selection,
    private readonly players: Players,
  ) {}

  update(): boolean {
    const boxes = this.selection.choices.map((choice) => this.boxOf(choice));
    const drawn = JSON.stringify(boxes);
    if (drawn === this.drawn) return false;
    this.drawn = drawn;
    for (const [index, mesh] of this.outlines.entries()) {
      const box = boxes[index]?.expandByScalar(0.005);
      mesh.visible = Boolean(box);
      box?.getCenter(mesh.position);
      box?.getSize(mesh.scale);
    }
    return true;
  }

  private boxOf(choice: Choice): Box3 | null {
    const box = new Box3();
    if (choice.type === "block") {
      const middle = new Vector3(...choice.cell).addScalar(0.5);
      return box.setFromCenterAndSize(middle, new Vector3(1, 1, 1));
    }
    if (choice.type === "player") {
      const middle = this.players.placeOf(choice.name, PLAYER_HEIGHT / 2);
      const size = new Vector3(PLAYER_WIDTH, PLAYER_HEIGHT, PLAYER_WIDTH);
      return middle && box.setFromCenterAndSize(middle, size);
    }
    const row = this.mirror.items.find(choice.id);
    if (row < 0) return null;
    const middle = this.mirror.items.shownAt(row);
    middle.y += ITEM_SIZE / 2;
    return box.setFromCenterAndSize(middle, mergeBoxSize(this.mirror.status));
  }
}
