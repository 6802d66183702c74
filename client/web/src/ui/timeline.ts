import type { Mirror } from "../mirror/mirror";
import type { Connection } from "../net/connection";
import { button } from "./buttons";
import { element, whole, write } from "./dom";
import { Slider } from "./slider";
import { clock, TimelineMarks } from "./timeline-marks";

const WHAT_IF = "What-if: options have changed the recorded run";

/** Scrubs through a recording. */
export class Timeline {
  private readonly slider = new Slider("Timeline", {
    onMove: (tick) => this.seek(tick),
    jumps: true,
  });
  private readonly marks = new TimelineMarks((tick) => this.seek(tick));
  private readonly whatIf = element("p", "what-if", WHAT_IF);
  private readonly position = element("b", "position");
  private readonly end = element("span", "end");
  private readonly restartButton = button("Restart", () => this.restart());
  readonly element = element(
    "section",
    { className: "card timeline", ariaLabel: "Playback" },
    this.whatIf,
    this.marks.element,
    this.position,
    this.slider.element,
    this.end,
    this.restartButton,
    this.marks.tip,
  );
  private seeking = false;
  /** The latest place asked for, while an earlier seek is still under way. */
  private wanted: number | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
  ) {
    mirror.changed.listen(({ fresh }) => {
      if (fresh) this.marks.show(mirror.welcome.marks ?? [], mirror.status.playback?.last ?? 0);
    });
  }

  refresh(): void {
    const { playback, tick } = this.mirror.status;
    const { slider, restartButton } = this;
    this.element.hidden = !playback;
    if (!playback) return;
    this.whatIf.hidden = !playback.what_if;
    slider.element.disabled = !this.connection.canQuery;
    slider.setRange(playback.first, playback.last);
    if (!this.seeking) slider.show(tick);
    const place = `Tick ${whole(slider.value)} of ${whole(playback.last)}`;
    slider.element.title = slider.element.ariaValueText = place;
    write(this.position, clock(slider.value));
    this.position.classList.toggle("seeking", this.seeking);
    write(this.end, clock(playback.last));
    const ended = tick === playback.last && !this.seeking && !slider.held;
    this.end.hidden = ended && this.connection.canQuery;
    restartButton.hidden = !this.end.hidden;
  }

  private async restart(): Promise<void> {
    if (this.restartButton.matches(":focus-visible")) this.slider.element.focus();
    if (await this.seek(this.mirror.status.playback?.first ?? 0)) {
      await this.connection.act("tick unfreeze");
    }
  }

  /** One seek at a time, so that a drag builds no queue. True if this call saw them all succeed. */
  private async seek(tick: number): Promise<boolean> {
    if (!this.connection.canQuery) return false;
    this.wanted = tick;
    if (this.seeking) return false;
    this.seeking = true;
    this.slider.show(tick);
    let ok = true;
    while (this.wanted !== null) {
      const text = `tick seek ${this.wanted}`;
      this.wanted = null;
      const reply = await this.connection.command(text);
      if (!reply.ok) this.connection.acted.send({ text, reply });
      ok &&= reply.ok;
      // Until the frame arrives, the mirror has the old tick and the thumb would jump back to it.
      await this.connection.untilShown(reply);
    }
    this.seeking = false;
    return ok;
  }
}
