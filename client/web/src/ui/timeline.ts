import type { Mirror } from "../mirror/mirror";
import type { Connection } from "../net/connection";
import { paintTrack } from "./buttons";
import { element, whole, write } from "./dom";

const TICKS_PER_SECOND = 20;

/** Scrubs through a recording. */
export class Timeline {
  private readonly track = element("input", { type: "range", ariaLabel: "Timeline", step: "1" });
  private readonly position = element("b");
  private readonly end = element("span");
  readonly element = element("div", "card timeline", this.position, this.track, this.end);
  private held = false;
  private seeking = false;
  /** The latest place asked for, while an earlier seek is still under way. */
  private wanted: number | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
  ) {
    this.track.oninput = () => this.seek(this.track.valueAsNumber);
    this.track.onpointerdown = () => {
      this.held = true;
    };
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => {
        this.held = false;
      });
    }
  }

  refresh(): void {
    const { playback, tick } = this.mirror.status;
    this.element.hidden = !playback;
    if (!playback) return;
    this.track.disabled = !this.connection.canQuery;
    this.track.min = String(playback.first);
    this.track.max = String(playback.last);
    if (!this.held && !this.seeking) this.track.valueAsNumber = tick;
    paintTrack(this.track);
    write(this.position, clock(this.track.valueAsNumber));
    write(this.end, clock(playback.last));
    this.track.title = `Tick ${whole(this.track.valueAsNumber)} of ${whole(playback.last)}`;
  }

  /** One seek at a time, so that a drag builds no queue. */
  private async seek(tick: number): Promise<void> {
    this.wanted = tick;
    if (!this.seeking) {
      this.seeking = true;
      while (this.wanted !== null) {
        const text = `tick seek ${this.wanted}`;
        this.wanted = null;
        const reply = await this.connection.command(text);
        if (!reply.ok) this.connection.acted.send({ text, reply });
      }
      this.seeking = false;
    }
  }
}

/** The game time at a tick, as 1:02:03 or 2:03. */
function clock(tick: number): string {
  const seconds = Math.floor(tick / TICKS_PER_SECOND);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (part: number) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}
