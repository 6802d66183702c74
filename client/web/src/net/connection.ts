import { decode, encode } from "@msgpack/msgpack";
import { Meter } from "../meter";
import type { Mirror } from "../mirror/mirror";
import { Signal } from "../signal";
import type { Places } from "./places";
import type { Message, Piece, Reply, View } from "./protocol";
import { Pulse } from "./pulse";
import { hello, openSocket } from "./socket";
import { Tokens } from "./token";

export type State = "connecting" | "live" | "cut off" | "server full" | "locked" | "refused";

const RETRY_MS_MIN = 250;
const RETRY_MS_MAX = 3000;

const failure = (message: string): Reply => ({ ok: false, message, data: {} });
const NOT_SENT = failure("The command was not sent, as the page is cut off from the server.");
const NO_ANSWER = failure("The command got no answer; it may have run. Look before you repeat it.");
const NEEDS_TOKEN = failure("A command needs the server's token: choose Enter token.");

/** The socket: it feeds the mirror, carries commands, and reconnects. */
export class Connection {
  state: State = "connecting";
  /** The server's message, if it refused us. */
  refusal = "";
  view: View | null = null;
  readonly tokens = new Tokens();
  readonly pulse = new Pulse(
    () => this.send({ type: "ping" }),
    () => this.retry(),
  );
  readonly opening = new Signal();
  readonly changed = new Signal();
  readonly acted = new Signal<{ text: string; reply: Reply }>();
  readonly placesFound = new Signal<Places>();
  readonly decoding = new Meter();
  private socket: WebSocket | null = null;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  /** Who waits for the frame of which revision. */
  private readonly awaitingFrames = new Map<() => void, number>();
  private pieces: Piece[] = [];
  private frames = 0;
  private commands = 0;
  private retryMs = RETRY_MS_MIN;
  private retryTimer = 0;

  constructor(private readonly mirror: Mirror) {
    this.tokens.adopted.listen(() => {
      this.connect();
      this.setState("connecting");
    });
  }

  /** Whether queries and pace commands can work. */
  get canQuery(): boolean {
    return this.state === "live" && this.mirror.welcome.can_command;
  }

  /** Whether commands that change the world can work. */
  get canChange(): boolean {
    return this.canQuery && !this.mirror.status.playback;
  }

  /** Whether only a better token stands between the user and a command. */
  get needsToken(): boolean {
    return this.state === "locked" || (this.state === "live" && !this.canQuery);
  }

  connect(): void {
    this.disconnect();
    const socket = openSocket();
    socket.onopen = () => {
      this.opening.send();
      this.send(hello(this.tokens.held, this.view));
    };
    socket.onmessage = (event) => this.receive(event.data);
    socket.onclose = () => this.retry();
    this.socket = socket;
    this.pulse.start();
  }

  look(view: View): void {
    this.view = view;
    this.send({ type: "view", view });
  }

  /** The answers come through `placesFound`. False if the request could not be sent. */
  askForPlaces(): boolean {
    return this.state === "live" && this.send({ type: "places" });
  }

  command<Data>(text: string): Promise<Reply<Data>> {
    return new Promise<Reply>((resolve) => {
      if (this.needsToken) return resolve(NEEDS_TOKEN);
      const id = ++this.commands;
      const sent = this.state === "live" && this.send({ type: "command", id, text });
      if (sent) this.waiting.set(id, resolve);
      else resolve(NOT_SENT);
    }) as Promise<Reply<Data>>;
  }

  /** Runs a command from a control, and shows its reply to the user. */
  async act(text: string): Promise<Reply> {
    const reply = await this.command(text);
    this.acted.send({ text, reply });
    return reply;
  }

  /** Waits until the mirror shows what a command did, or the connection ends. */
  async untilShown({ revision = 0 }: Reply): Promise<void> {
    if (this.state !== "live" || this.mirror.status.revision >= revision) return;
    await new Promise<void>((resume) => this.awaitingFrames.set(resume, revision));
  }

  private send(message: object): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(encode(message));
    return true;
  }

  private receive(data: ArrayBuffer): void {
    const message = this.decoding.time(() => decode(data) as Message);
    this.pulse.heard(message.type === "pong" ? message.busy_seconds : undefined);
    if (message.type === "frame") {
      this.pieces.push(message);
      if (!message.more) this.finishFrame();
    } else if (message.type === "reply") {
      this.waiting.get(message.id)?.(message);
      this.waiting.delete(message.id);
    } else if (message.type === "places") {
      this.placesFound.send(message);
    } else if (message.type === "welcome") {
      this.tokens.granted(message.can_command ? "command" : "watch");
      this.mirror.reset(message);
    } else if (message.type === "error") {
      this.takeRefusal(message.code, message.message);
    }
  }

  private takeRefusal(code: string, message: string): void {
    if (code === "full") {
      this.retry("server full");
      return;
    }
    this.disconnect();
    this.refusal = message;
    if (code === "token") this.tokens.granted("none");
    this.setState(code === "token" ? "locked" : "refused");
  }

  private finishFrame(): void {
    this.decoding.time(() => this.mirror.apply(this.pieces.splice(0)));
    this.decoding.endRound();
    this.send({ type: "ack", frames: ++this.frames });
    this.resumeUpTo(this.mirror.status.revision);
    this.retryMs = RETRY_MS_MIN;
    if (this.state !== "live") this.setState("live");
  }

  private resumeUpTo(shown: number): void {
    for (const [resume, revision] of this.awaitingFrames) {
      if (revision > shown) continue;
      this.awaitingFrames.delete(resume);
      resume();
    }
  }

  private retry(state: State = "cut off"): void {
    this.disconnect();
    this.setState(state);
    this.retryTimer = setTimeout(() => this.connect(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, RETRY_MS_MAX);
  }

  private disconnect(): void {
    clearTimeout(this.retryTimer);
    this.pulse.stop();
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    for (const resolve of this.waiting.values()) resolve(NO_ANSWER);
    this.waiting.clear();
    this.resumeUpTo(Number.POSITIVE_INFINITY);
    this.tokens.access = null;
    this.pieces = [];
    this.frames = 0;
  }

  private setState(state: State): void {
    this.state = state;
    this.changed.send();
  }
}
