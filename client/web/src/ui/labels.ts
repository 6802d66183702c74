import { Box2, Vector2, Vector3 } from "three";
import { pileRadius } from "../art/item-shapes";
import type { Pixel } from "../control/aim";
import type { Choice, Selection } from "../control/selection";
import { isHidden } from "../control/sight";
import type { Mirror } from "../mirror/mirror";
import { PLAYER_HEIGHT, type Players } from "../scene/players";
import type { Rig } from "../scene/rig";
import { swatch } from "./details";
import { element, fill } from "./dom";
import { type Candidate, labelsThatFit } from "./label-room";
import { nearestLabelled } from "./nearest";

const CHOOSE_EVERY_MS = 250;
const PIXELS_PER_LABEL = 45_000;
const LABELS_MIN = 8;
// A label's size in pixels, near enough to keep labels apart without measuring each.
const HEIGHT = 24;
const LIFT = 4;
const LETTER_WIDTH = 6.8;
const PADDING = 30;
const WIDTH_MAX = 240;

type Subject = Extract<Choice, { type: "item" | "player" }>;

/** The names over clumps and players: none over another or through a hill. */
export class Labels {
  readonly element = element("div", "labels");
  private readonly shown = new Map<string, { subject: Subject; tag: HTMLElement }>();
  private stale = true;
  private chosenAt = 0;
  private rules = "";

  constructor(
    private readonly mirror: Mirror,
    private readonly rig: Rig,
    private readonly players: Players,
    private readonly selection: Selection,
  ) {}

  choiceAt({ x, y }: Pixel): Choice | null {
    for (const { subject, tag } of this.shown.values()) {
      const { left, right, top, bottom } = tag.getBoundingClientRect();
      if (x >= left && x <= right && y >= top && y <= bottom) return { ...subject };
    }
    return null;
  }

  update(now: number, sceneChanged: boolean): void {
    const { render_labels, label_min_count } = this.mirror.status.rules;
    const rules = `${render_labels} ${label_min_count}`;
    this.stale ||= sceneChanged || rules !== this.rules;
    this.rules = rules;
    const choosing = this.stale && now - this.chosenAt > CHOOSE_EVERY_MS;
    if (choosing) {
      [this.stale, this.chosenAt] = [false, now];
      this.show(this.choose());
    }
    if (choosing || sceneChanged) this.place();
  }

  /** The selected clumps and the players, and then the other clumps, nearest first. */
  private candidates(): Candidate<Subject>[] {
    const { mirror } = this;
    const thresholds = mirror.labelThresholds();
    const { id, count, kind } = mirror.items.columns;
    const selected = this.selection.items
      .map((item) => mirror.items.find(item.id))
      .filter((row) => row >= 0 && count[row] > thresholds[kind[row]]);
    const first = Number.POSITIVE_INFINITY;
    const ofRow = (row: number, weight: number) =>
      this.candidate({ type: "item", id: id[row] }, weight, pileRadius(count[row]));
    return [
      ...selected.flatMap((row) => ofRow(row, first)),
      ...mirror.status.players.flatMap(({ name }) =>
        this.candidate({ type: "player", name }, first, 0),
      ),
      ...nearestLabelled(mirror, this.rig.camera).flatMap((row) => ofRow(row, count[row])),
    ];
  }

  /** None if it is outside the window. `radius` is that of the pile below the label, in blocks. */
  private candidate(subject: Subject, weight: number, radius: number): Candidate<Subject>[] {
    const anchor = this.anchorOf(subject);
    const point = anchor && this.rig.pixelOf(anchor);
    if (!point) return [];
    const { camera } = this.rig;
    const width = Math.min(PADDING + LETTER_WIDTH * this.textOf(subject).length, WIDTH_MAX);
    const middle = new Vector2(point.x, point.y - LIFT - HEIGHT / 2);
    const label = new Box2().setFromCenterAndSize(middle, new Vector2(width, HEIGHT));
    const pixelsPerBlock =
      (camera.projectionMatrix.elements[5] * innerHeight) / 2 / anchor.distanceTo(camera.position);
    const size = new Vector2(2, 1.5).multiplyScalar(radius * pixelsPerBlock);
    const body = new Box2().setFromCenterAndSize(point.setY(point.y + size.y / 2), size);
    return [{ subject, weight, label, body }];
  }

  private choose(): Subject[] {
    const limit = Math.max(LABELS_MIN, (innerWidth * innerHeight) / PIXELS_PER_LABEL);
    return labelsThatFit(this.candidates(), limit, (subject) => this.isInSight(subject));
  }

  private show(subjects: Subject[]): void {
    const wanted = new Map(subjects.map((subject) => [JSON.stringify(subject), subject]));
    for (const [key, { tag }] of this.shown) {
      if (wanted.has(key)) continue;
      tag.remove();
      this.shown.delete(key);
    }
    for (const [key, subject] of wanted) {
      const tag =
        this.shown.get(key)?.tag ??
        this.element.appendChild(element("div", `label ${subject.type}`));
      this.shown.set(key, { subject, tag });
      fill(tag, subject.type === "player" ? [subject.name] : this.partsOf(subject.id));
    }
  }

  private partsOf(id: number): (HTMLElement | string)[] {
    const { items, kinds } = this.mirror;
    const row = items.find(id);
    const { item, name } = kinds[items.columns.kind[row]];
    const count = element("b", {}, `x${items.columns.count[row]}`);
    return [swatch(item), element("span", {}, name), " ", count];
  }

  private place(): void {
    for (const { subject, tag } of this.shown.values()) {
      const anchor = this.anchorOf(subject);
      const point = anchor && this.rig.pixelOf(anchor);
      tag.hidden = !point;
      if (point) tag.style.translate = `${Math.round(point.x)}px ${Math.round(point.y)}px`;
    }
  }

  private textOf(subject: Subject): string {
    if (subject.type === "player") return subject.name;
    return this.mirror.title(this.mirror.items.find(subject.id));
  }

  private anchorOf(subject: Subject): Vector3 | null {
    if (subject.type === "player") return this.players.placeOf(subject.name, PLAYER_HEIGHT + 0.15);
    const { items } = this.mirror;
    const row = items.find(subject.id);
    if (row < 0) return null;
    return items.shownAt(row).add(new Vector3(0, 1.5 * pileRadius(items.columns.count[row]), 0));
  }

  private isInSight(subject: Subject): boolean {
    const anchor = this.anchorOf(subject);
    if (!anchor || subject.type === "player") return true;
    return !isHidden(this.mirror.blocks, anchor, this.rig.camera.position);
  }
}
