const BEAT_MS = 1000;
const SILENT_BEATS = 3;
const LOST_BEATS = 20;
const BUSY_SECONDS = 2;

/**
 * Tells a busy server from a silent one, by a ping each second. It counts beats and not time, so a
 * page that was itself held up does not blame the server.
 */
export class Pulse {
  private unanswered = 0;
  private busySeconds = 0;
  private timer = 0;

  constructor(
    private readonly ping: () => void,
    private readonly onLost: () => void,
  ) {}

  /** Why answers are late, if they are. */
  get delay(): "silent" | "busy" | null {
    if (this.unanswered >= SILENT_BEATS) return "silent";
    return this.busySeconds >= BUSY_SECONDS ? "busy" : null;
  }

  start(): void {
    this.timer = setInterval(() => {
      if (++this.unanswered > LOST_BEATS) this.onLost();
      else this.ping();
    }, BEAT_MS);
  }

  stop(): void {
    clearInterval(this.timer);
    this.unanswered = this.busySeconds = 0;
  }

  /** Any message shows that the server is there. A pong also says how long its engine has been busy. */
  heard(busySeconds = this.busySeconds): void {
    this.unanswered = 0;
    this.busySeconds = busySeconds;
  }
}
