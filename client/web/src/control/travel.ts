import { Box3, Ray, Vector3 } from "three";
import { DOWN } from "../directions";
import { AIR } from "../mirror/blocks";
import { hitsAlong, uncut } from "../mirror/rays";
import type { BlockState, Box, Triple } from "../net/protocol";
import { Signal } from "../signal";
import { clearArea } from "../ui/clear-area";
import type { Viewer } from "../viewer";
import type { Coordinates } from "./coordinates";

const MARGIN = 2;
const POINT_MARGIN = 3;
const ITEM_IN_CELL = new Vector3(0.5, 0.125, 0.5);

/** Flies the camera to a place, and sees to it that the place shows once its blocks have come. */
export class Travel {
  /** Sends whether there are any blocks at the x and z of the coordinates that were asked for. */
  readonly landed = new Signal<boolean>();
  private trip: { box: Box3; arrive: () => void; begun: boolean } | null = null;

  constructor(private readonly viewer: Viewer) {}

  get underWay(): boolean {
    return this.trip !== null;
  }

  /** To a pile or a farm, of which `cell` must be in sight. */
  toBox(box: Box, cell: Triple): void {
    const place = new Vector3(...cell).add(ITEM_IN_CELL);
    this.setOut(new Box3().setFromArray(box).expandByScalar(MARGIN), () =>
      this.viewer.cutaway.uncover([place]),
    );
  }

  toBlock([x, y, z]: Triple): void {
    this.toCoordinates({ x, y, z });
  }

  /** Whole numbers name a block, which is then selected. Without a height, it finds the ground. */
  toCoordinates({ x, y, z }: Coordinates): void {
    const point = new Vector3(x, y ?? this.viewer.rig.target.y, z);
    const cell = point.clone().floor().toArray();
    const namesBlock = y !== null && [x, y, z].every(Number.isInteger);
    if (namesBlock) point.addScalar(0.5);
    this.setOut(around(point), () => {
      const ground = this.groundOf(cell);
      if (y === null && ground !== null) this.toCoordinates({ x, y: ground + 0.01, z });
      else if (namesBlock && !this.isAir(cell)) this.showBlock(cell);
      else this.viewer.cutaway.uncover([point]);
      if (y !== null || ground === null) this.landed.send(ground !== null);
    });
  }

  update(): void {
    const { rig, subscription } = this.viewer;
    const { trip } = this;
    if (trip && !trip.begun) {
      // Only now, since the panels may have changed with the click that started the trip.
      trip.begun = true;
      rig.frame(trip.box, clearArea(), true);
    } else if (trip && subscription.arrived && !rig.flying) {
      this.trip = null;
      const wentElsewhere = trip.box.distanceToPoint(rig.target) > rig.distance;
      if (!wentElsewhere) trip.arrive();
      rig.touched = true; // so that it stays here if the server restarts
    }
  }

  private setOut(box: Box3, arrive: () => void): void {
    this.viewer.driver.release();
    this.trip = { box, arrive, begun: false };
  }

  private showBlock(cell: Triple): void {
    const [x, y, z] = cell;
    this.viewer.cutaway.uncover([new Vector3(x + 0.5, y + 1.01, z + 0.5)], y + 1);
    this.viewer.selection.choose({ type: "block", cell });
  }

  private isAir(cell: Triple): boolean {
    const { blocks } = this.viewer.mirror;
    return uncut(blocks).stateAt(...cell) === blocks.palette[AIR];
  }

  /** The height of the highest block or fluid in a cell's column. */
  private groundOf([x, , z]: Triple): number | null {
    const { blocks, welcome } = this.viewer.mirror;
    const { y_min: bottom, y_max: top } = welcome.world;
    const ray = new Ray(new Vector3(x + 0.5, top + 1.5, z + 0.5), DOWN);
    const filling = (state: BlockState): Box[] =>
      state.fluid || state.boxes.length ? [[0, 0, 0, 1, 1, 1]] : [];
    const [hit] = hitsAlong(uncut(blocks), ray, top - bottom + 2, filling);
    return hit?.point.y ?? null;
  }
}

function around(point: Vector3): Box3 {
  return new Box3().setFromPoints([point]).expandByScalar(POINT_MARGIN);
}
